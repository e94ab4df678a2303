import json
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from buzz.adapters.aws.secrets import write_secret
from buzz.models.times import HOUR, TICK
from tests.support.briefing import NOW, Stream
from tests.support.cli import run_buzz
from tests.support.delivery import WHOLE, DeliveryStack, files

TOKEN = "a long token"
HOST = "buzz.example"
SUBJECTS = {
    "bridge": ("harbour bridge collapse", [6, 9]),
    "final": ("football league final coach goal", [4, 6]),
    "kettle": ("Acme recalls kettles", [3, 5]),
}


class Site:
    """A stack on a data folder, with its doors."""

    def __init__(self, stack, folder):
        self.stack, self.folder = stack, folder
        stories = self.report()["stories"]
        self.ids = {
            name: next(one["story"] for one in stories if text in one["headline"])
            for name, (text, _) in SUBJECTS.items()
        }

    def buzz(self, *args, expect=0):
        return run_buzz(*args, "--data", self.folder, expect=expect)

    def report(self):
        return json.loads(self.buzz("report", "--json").stdout)

    def ask(self, address, form=None, token=TOKEN, **headers):
        parts = urlsplit(address)
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        headers |= {"host": HOST, "accept": "text/html"} | ({"authorization": f"Bearer {token}"} if token else {})
        event = {"rawPath": parts.path, "queryStringParameters": dict(parse_qsl(parts.query)), "headers": headers}
        event |= {"requestContext": {"http": {"method": "GET" if form is None else "POST"}}}
        return self.stack.invoke("web", event | {"body": urlencode(form or {})})

    def marks(self):
        return [json.loads(line) for line in self.buzz("feedback", "--json").stdout.splitlines()]

    def next_tick(self):
        self.stack.advance(self.stack.now + TICK)

    def digest_for(self, name):
        self.stack.advance(NOW + HOUR + TICK)
        return self.stack.mail_to(name)[-1].body


@pytest.fixture
def site(tmp_path):
    stream = Stream().chatter(hours=4, per_hour=2)
    for name, (text, curve) in SUBJECTS.items():
        stream.story(name, text, curve)
    stream.story("ticket", "secret login outage", [5], ["helpdesk"], channel="own")
    people = [{"name": name, "digest_times": ["09:00"]} for name in ("owner", "li")]
    people[1] |= {"email": "li@example.com", "language": "zh"}
    config = files(*people, words="[Acme]\nacme") | {"sources.yaml": "[]"}
    stack = DeliveryStack(config, start=NOW, functions=WHOLE, data=tmp_path, BUZZ_WEB_URL=f"https://{HOST}/")
    with stack:
        write_secret(stack.services, "web-token", TOKEN)
        stack.send(stream.bodies())
        stack.advance(NOW + 2 * TICK)
        yield Site(stack, tmp_path)
