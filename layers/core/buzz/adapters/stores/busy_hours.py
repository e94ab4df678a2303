"""Shortcuts to busy hours. Their summaries are stored, so that a cold start need not make them again."""

import zlib

from buzz.adapters.aws.bucket import S3Bucket
from buzz.adapters.stores.codec import pack_cached, unpack_cached
from buzz.adapters.stores.hour_files import skim
from buzz.adapters.stores.report_store import WORKING_FILES
from buzz.briefing.hours import HourSummary
from buzz.briefing.period_reader import Kept
from buzz.briefing.scope import Test
from buzz.config.config import Config
from buzz.models.entry import Entry
from buzz.models.times import HOUR
from buzz.text.watch.watch_list import WatchList

FORMAT = 3
_SLOTS = 100  # more than the longest curve has hours. They are used in turn, so nothing needs deleting


class StoredBusyHours:
    """A summary of another format or hour, or made with other settings, counts as absent."""

    def __init__(self, bucket: S3Bucket, config: Config, own: bool) -> None:
        """For the user's own data, or else for the news."""
        self._bucket, self._own = bucket, own
        settings = config.settings.model_dump_json(include={"heat", "bursts"})
        self._settings = zlib.crc32(settings.encode(), WatchList(config).version)

    def load(self, hour: int) -> Kept | None:
        key = self._key(hour)
        return unpack_cached(key, self._bucket.get(key), tuple[int, HourSummary], self._header(hour))

    def save(self, kept: Kept) -> None:
        hour = kept[1].hour
        self._bucket.put(self._key(hour), pack_cached(self._header(hour), kept))

    def matching(self, hour: int, holds: Test) -> tuple[int, list[Entry]]:
        entries = skim(self._bucket, hour)
        half = [(entry, seen) for entry in entries if ((seen := entry.glimpse()).channel == "own") is self._own]
        return len(half), [entry.whole() for entry, seen in half if holds(seen)]

    def _header(self, hour: int) -> str:
        return f"{FORMAT} {self._settings} {hour}"

    def _key(self, hour: int) -> str:
        return f"{WORKING_FILES}{'own' if self._own else 'hour'}-{hour // HOUR % _SLOTS:02}"
