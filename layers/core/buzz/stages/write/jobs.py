"""What there is to write, the most urgent first: complaint spikes, the digests that are next, the latest report."""

import hashlib
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple

import msgspec

from buzz.adapters.aws.batches import chunks
from buzz.adapters.services import Services
from buzz.adapters.stores.alert_log import alerts_between, read_alerts
from buzz.adapters.stores.busy_hours import StoredBusyHours
from buzz.adapters.stores.drafts import read_drafts
from buzz.adapters.stores.outbox_rows import read_outboxes
from buzz.adapters.stores.report_store import OWN, read_stored_report
from buzz.adapters.stores.stored_history import StoredHistory
from buzz.alerts.complaints.tally import Topic
from buzz.briefing.period_reader import Kept
from buzz.briefing.records import Report
from buzz.briefing.tallies import Tally, by_story
from buzz.briefing.writing.drafts import About, Draft, newest_drafts
from buzz.briefing.writing.material import Material, Quote, complaint_quotes, may_send, story_quotes
from buzz.delivery.readers import Reader, readers
from buzz.delivery.schedule import covered, due_time, news_scope, news_start
from buzz.ledger.counts import credible_entries
from buzz.models.alert import Alert
from buzz.models.audience import PUBLIC
from buzz.models.clock import CLOCK_SLACK
from buzz.models.times import DAY, HOUR, MINUTE, hours_between
from buzz.queries.reporter import Reporters
from buzz.render.report_json import read_report
from buzz.text.language import language_of
from buzz.text.stance.judge import Stances
from buzz.text.watch.watch_list import WatchList

AHEAD = 30 * MINUTE  # of a digest
REST = 3 * HOUR  # between two writings of a story that no digest waits for
_LOOK_EVERY = 15 * MINUTE  # while a digest is near
_STORY_SPAN = 2 * DAY
_COMPLAINT_HOURS = 6  # the last of a spike
_HEADLINES_AT_ONCE = 8


class WritingJob(NamedTuple):
    material: Material
    urgent: bool  # it may use all of the day's tokens


class _ReadOnlyBusyHours(StoredBusyHours):
    def save(self, kept: Kept) -> None:
        """The report stage is their one writer."""


class PendingJobs:
    """As of one moment. `input_hash` is cheap, and changes whenever there may be something new to write."""

    def __init__(self, services: Services, recipe: str, eager: bool) -> None:
        self._services, self._recipe, self._eager = services, recipe, eager
        self._now, self._config = services.now(), services.config()
        self._settings = self._config.settings.writer
        self._readers = [reader for reader in readers(self._config) if reader.subscriber.news]
        halves = ("", OWN) if self._settings.own else ("",)
        self._latest = [report for half in halves if (report := read_stored_report(services.bucket, half=half))]
        alerts = alerts_between(partial(read_alerts, services.bucket), self._now - DAY + 1, self._now + CLOCK_SLACK)
        self._spikes = [alert for alert in alerts if alert.subject == "complaints" and alert.links]
        owed = self._owed() if eager else ()
        self._next = [reader for reader in self._readers if self._is_next(reader) or reader.name in owed]
        self._asked: set[tuple[About, str, str]] = set()

    @property
    def input_hash(self) -> str:
        shown = [(story["message_id"], story["items"]) for report in self._latest for story in report["stories"]]
        digests = [(reader.name, self._now // _LOOK_EVERY) for reader in self._next]
        facts = [self._recipe, self._now // HOUR, shown, digests, [alert.alert_id for alert in self._spikes]]
        return hashlib.sha256(msgspec.json.encode(facts)).hexdigest()[:16]

    def __iter__(self) -> Iterator[WritingJob]:
        for alert in reversed(self._spikes):
            yield from self._on_complaints(alert)
        for box in read_outboxes(self._services, self._next) if self._next else ():
            reader, since = box.reader, covered(box.value.delivered, self._now)
            start = news_start(reader, since, self._now, self._config)
            generation = self._reporters.refresh(self._now).generation
            scope = news_scope(reader, since, generation, self._reporters.history.stories(), self._config)
            for report in self._reporters.for_digest(reader, start + 1, self._now + 1, scope, []):
                yield from self._on_report(report, reader.language, True)
        for latest in self._latest:
            for language in dict.fromkeys([self._config.settings.language, *(one.language for one in self._readers)]):
                yield from self._on_report(read_report(latest), language, False)

    def _is_next(self, reader: Reader) -> bool:
        due = reader.next_digest_time(self._now)
        return due is not None and due - self._now <= AHEAD

    def _owed(self) -> set[str]:
        """Whose digests a single local run is about to send."""
        last_run = self._services.last_run()
        boxes = read_outboxes(self._services, self._readers)
        return {box.reader.name for box in boxes if due_time(box.reader, box.value.digest_time, self._now, last_run)}

    def _on_complaints(self, alert: Alert) -> Iterator[WritingJob]:
        languages = {self._config.settings.language, *(one.language for one in self._readers if one.wants(alert))}
        wanted = [language for language in sorted(languages) if not self._draft("complaints", alert.alert_id, language)]
        if not wanted:
            return
        why, end = alert.why, alert.at
        topic = Topic("source", why["source"]) if "source" in why else Topic("group", why["group"])
        if not PUBLIC.sees_alert(alert):
            topic = topic._replace(within=alert.sources[0])
        if topic.within and not self._settings.own:
            return
        found, stances = [], Stances((), self._config)  # those that say it in their own words
        for hour in reversed(hours_between(end - why["window_minutes"] * MINUTE, end)):
            entries = credible_entries(self._history.entries(hour), self._config)
            found.append(
                [one for one in entries if one.at <= end and topic.holds(one) and topic.is_complaint(one, stances)]
            )
            if sum(map(bool, found)) == _COMPLAINT_HOURS:
                break
        if quotes := complaint_quotes((entry for hour in found for entry in hour), self._settings):
            yield from (WritingJob(Material("complaints", alert.alert_id, one, quotes), True) for one in wanted)

    def _on_report(self, report: Report, language: str, urgent: bool) -> Iterator[WritingJob]:
        """The headlines that a reader could not read come first, being cheap, and those of angles last."""
        book = self._history.stories()
        listed = report.real_stories()[: self._settings.stories]
        shown = [(one, tally) for one in listed if (tally := self._stories.get(book.story_of(one.story)))]
        yield from self._on_headlines([(one.message_id, tally) for one, tally in shown], language, urgent)
        for _, tally in shown:
            material = Material("story", tally.id, language, story_quotes(tally, self._settings))
            if material.quotes and self._is_due(material, urgent) and self._first_time("story", tally.id, language):
                yield WritingJob(material, urgent)
        angles = [(angle.message_id, tally) for one, tally in shown for angle in report.angles_of(one.story)]
        yield from self._on_headlines(angles, language, urgent)

    def _on_headlines(self, shown: Sequence[tuple[str, Tally]], language: str, urgent: bool) -> Iterator[WritingJob]:
        entries = (entry for name, story in shown for entry in story.entries if entry.id == name)
        quotes = [
            Quote(entry)
            for entry in entries
            if may_send(entry, self._settings)
            and entry.terms
            and language_of(entry.headline) != language
            and not self._draft("headline", entry.id, language)
            and self._first_time("headline", entry.id, language)
        ]
        for some in chunks(quotes, _HEADLINES_AT_ONCE):
            yield WritingJob(Material("headline", "", language, some), urgent)

    def _is_due(self, material: Material, urgent: bool) -> bool:
        draft = self._draft("story", material.key, material.language)
        return draft is None or (material.adds_to(draft) and (urgent or self._eager or self._now >= draft.at + REST))

    def _draft(self, about: About, key: str, language: str) -> Draft | None:
        draft = self._drafts.get((about, key, language))
        return draft if draft and draft.recipe == self._recipe else None

    def _first_time(self, about: About, key: str, language: str) -> bool:
        known = (about, key, language) in self._asked
        self._asked.add((about, key, language))
        return not known

    @cached_property
    def _drafts(self) -> dict[tuple[About, str, str], Draft]:
        return newest_drafts(read_drafts(self._services.bucket, self._now - _STORY_SPAN, self._now))

    @cached_property
    def _history(self) -> StoredHistory:
        history = StoredHistory(self._services, WatchList(self._config))
        history.refresh()
        return history

    @cached_property
    def _reporters(self) -> Reporters:
        """No outlook is sent to the model, so this function is not allowed to read the past reports."""
        bucket, config = self._services.bucket, self._config
        stores = _ReadOnlyBusyHours(bucket, config, own=False), _ReadOnlyBusyHours(bucket, config, own=True)
        reporters = Reporters(bucket, self._history, config, stores=stores, corrected=False)
        reporters.refresh(self._now)
        return reporters

    @cached_property
    def _stories(self) -> dict[str, Tally]:
        """Whole, whatever a reader's scope, so that all readers of a language share one writing."""
        hours = hours_between(self._now - _STORY_SPAN, self._now)
        return by_story(self._reporters.angle_hours(hours), self._history.stories())
