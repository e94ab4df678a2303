"""Made-up alerts and news, and a local stack that delivers them."""

import json

import yaml

from buzz.local.emulator.stack import LocalStack
from buzz.models.alert import Alert, Link
from buzz.models.times import from_iso, iso
from buzz.render.messages.text import plain_text
from buzz.sources.records.messages import message_body

MONDAY = from_iso("2026-03-02T00:00:00Z")
WHOLE = ("process", "detect", "report", "notify")

SOURCES = [{"name": f"{tag}-{n}", "channel": "media", "tags": [tag]} for tag in ("tech", "sport") for n in range(4)]


def alert(number, at, **fields):
    """Its record, as it is queued and logged."""
    return typed_alert(number, at, **fields).record()


def typed_alert(number, at, **fields):
    headline = fields.get("headline", f"Harbour bridge closes, take {number}.")
    usual = {
        "alert_id": f"alert-{number}",
        "at": at,
        "kind": "new",
        "subject": "story",
        "story": f"story-{number}",
        "message_id": f"item-{number}",
        "headline": headline,
        "terms": ["bridge"],
        "score": 14.0,
        "sources": ["tech-0", "tech-1"],
        "media_items": 4,
        "community_items": 2,
        "own_items": 0,
        "verdict": "broad",
        "why": {"words": ["bridge"], "count": 6, "usual": 0.3, "window_minutes": 120, "sources": 2, "bar": 10},
        "links": [Link("tech-0", headline, f"https://news.example.com/{number}", "Engineers found a crack.")],
    }
    return Alert(**usual | fields)


def weather(number, at, **fields):
    usual = {"alert_id": f"storm-{number}", "at": iso(at), "kind": "new", "event_id": f"event-{number}"}
    usual |= {"headline": "台风红色预警", "city": "上海", "severity": "extreme", "status": "scheduled"}
    usual |= {"start": "2026-03-02T14:00:00+08:00", "end": None, "airports": ["PVG", "SHA"], "sources": ["nmc"]}
    return usual | {"url": "https://weather.example.com/1"} | fields


def texts_of(document):
    """Each block as plain text."""
    return [plain_text([block]) for block in document.blocks]


def outbox_body(record):
    return message_body({"type": "event_alert" if "event_id" in record else "alert", "alert": record})


def files(*subscribers, settings=None, words=""):
    return {
        "subscribers.yaml": yaml.safe_dump(list(subscribers), allow_unicode=True),
        "sources.yaml": yaml.safe_dump(SOURCES),
        "buzz.yaml": yaml.safe_dump(settings or {}),
        "frequency_words.txt": words,
    }


class DeliveryStack(LocalStack):
    def __init__(self, config, *, start=MONDAY, functions=("notify",), data=None, **environment):
        super().__init__(config, start=start, functions=functions, data=data, environment=environment)

    def tell(self, *records):
        for record in records:
            self.services.outbox.send([outbox_body(record)])
            self.drain()

    def handle(self, record):
        """Invoke notify as the queue would, without the queue. True if the message counts as handled."""
        event = {"Records": [{"messageId": "1", "body": outbox_body(record), "eventSourceARN": "arn:outbox"}]}
        return not self.invoke("notify", event)["batchItemFailures"]

    def publish(self, title, *, tag="tech", at=None, outlets=3):
        """One story from several outlets, each in its own words."""
        endings = ("officials say", "witnesses report", "in first pictures", "as inquiry opens")
        self.send(
            json.dumps(
                {"source": f"{tag}-{n}", "title": f"{title}, {endings[n]}", "produced_at": iso(at or self.now)}
                | {"url": f"https://{tag}-{n}.example.com/{title.replace(' ', '-')}"}
            )
            for n in range(outlets)
        )

    def mail_to(self, name):
        return [email for email in self.emails if email.attributes["subscriber"] == name]


class Death(BaseException):
    pass


class Interruption:
    """Runs `action` once, at the given step among the moments before and after each AWS call of a function."""

    def __init__(self, stack, function):
        self._stack, self._function = stack, function
        self.arm(None, None)
        for moment in ("before-parameter-build", "after-call"):
            stack.session.events.register(moment, self._step)
        stack.cold_start()

    def arm(self, step, action):
        self.steps, self._at, self._action, self.happened = [], step, action, False

    def _step(self, event_name, **_):
        if self._stack.current_function == self._function and not self.happened:
            self.steps.append(event_name)
            if len(self.steps) - 1 == self._at:
                self.happened = True
                self._action()


def die():
    raise Death
