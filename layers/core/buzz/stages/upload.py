"""Compares an upload with what its sources hold already, and sends it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from buzz.adapters.aws.batches import chunks
from buzz.adapters.aws.bucket import ReadableBucket
from buzz.adapters.services import Services
from buzz.adapters.stores import archive
from buzz.adapters.stores.damage import skipping_damage, unpacking
from buzz.adapters.stores.upload_register import Register, read_register, write_register
from buzz.config.config import Config
from buzz.models.errors import BadInput
from buzz.models.item import Item
from buzz.models.times import DAY, iso
from buzz.sources.records.items import parse_record, read_item
from buzz.sources.records.messages import envelopes
from buzz.sources.uploads.marks import Marks
from buzz.sources.uploads.matching import Matching, Row, stored_marks

_HOURS_AT_ONCE = 6
_ON_ITS_WAY = DAY  # so long a stack may take to fold what was sent


class Upload:
    """`files` are the rows of each file, in the order in which they were given."""

    def __init__(self, files: Sequence[Sequence[Row]], bucket: ReadableBucket, config: Config, now: int) -> None:
        self._now = now
        self._registers = {name: read_register(bucket, name) for name in {row.item.source for f in files for row in f}}
        # Of two versions with one time the later upload wins, so no two uploads may have the same stamp.
        stamps = (marks.sent_at for register in self._registers.values() for marks in register.marks)
        self._sent_at = max(now, max((stamp for stamp in stamps if stamp < now + DAY), default=0) + 1)
        known = self._known([row for rows in files for row in rows], bucket, config)
        self._matchings = {source: Matching(known[source], self._sent_at) for source in sorted(self._registers)}
        for rows in files:
            by_source = defaultdict(list)
            for row in rows:
                by_source[row.item.source].append(row)
            for source, of_source in by_source.items():
                self._matchings[source].add_file(of_source)
        matchings = self._matchings.values()
        self.items = [item for matching in matchings for item in matching.items]
        self.new = [item for matching in matchings for item in matching.new]
        self.tally = sum((matching.tally for matching in matchings), Counter[str]())
        self.renumbered = sum(matching.renumbered for matching in matchings)

    def send(self, services: Services, progress: Callable[[list[Item]], Iterable[Item]], *, folds_later: bool) -> None:
        # In order of time, so that each message touches few hours.
        items = sorted(self.items, key=lambda item: (item.produced_at, item.message_id))
        records = (self._matchings[item.source].record(item) for item in progress(items))
        services.items.send(envelopes("items", "ingest", records, self._sent_at, {"upload": True}))
        since = self._now - _ON_ITS_WAY
        for source, matching in self._matchings.items():
            kept = [one for one in matching.known.values() if one.lasting or (folds_later and one.sent_at > since)]
            write_register(services.bucket, source, Register(surveyed=self._registers[source].surveyed, marks=kept))

    def _known(self, rows: Sequence[Row], bucket: ReadableBucket, config: Config) -> dict[str, dict[str, Marks]]:
        unsurveyed = {
            row.item.source for row in rows if row.is_lasting and not self._registers[row.item.source].surveyed
        }
        stamps = {iso(row.item.produced_at)[:13] for row in rows}
        months = archive.months(bucket) if unsurveyed else {stamp[:7] for stamp in stamps}
        listed = {stamp: one.key for month in months for stamp, one in archive.hours_of_month(bucket, month).items()}
        keys = [key for stamp, key in sorted(listed.items()) if unsurveyed or stamp in stamps]
        known: dict[str, dict[str, Marks]] = {source: {} for source in self._registers}
        for item in _archived_items(bucket, keys, known.keys(), config, self._now):
            if (marks := stored_marks(item)).lasting or iso(marks.at)[:13] in stamps:
                known[item.source][marks.id] = marks
        for source, register in self._registers.items():
            register.surveyed |= source in unsurveyed
            for marks in register.marks:
                if marks.at >= known[source].get(marks.id, marks).at:
                    known[source][marks.id] = marks
        return known


def _archived_items(
    bucket: ReadableBucket, keys: Sequence[str], sources: Collection[str], config: Config, now: int
) -> Iterator[Item]:
    def lines_in(key: str) -> list[bytes]:
        lines = []
        with skipping_damage(), unpacking(key):
            for line in archive.each_line(bucket, key):
                if archive.read_line(line).source in sources:
                    lines.append(line)
        return lines

    with ThreadPoolExecutor(_HOURS_AT_ONCE) as pool:
        for some in chunks(keys, _HOURS_AT_ONCE):
            for line in (line for lines in pool.map(lines_in, some) for line in lines):
                with suppress(BadInput):  # a limit may have been lowered since
                    yield read_item(parse_record(line), config, now + DAY)
