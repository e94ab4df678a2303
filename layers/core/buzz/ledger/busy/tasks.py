"""The fold's work in pieces. The tasks of one round share no object or row, and each is safe to run again."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct

from buzz.config.config import Config
from buzz.ledger.busy.sampling import draw_sample
from buzz.ledger.busy.slots import summary_of
from buzz.ledger.hour import HourChange
from buzz.ledger.reposts import RepostLink, RepostSearch
from buzz.ledger.store import Ledger
from buzz.ledger.versions import latest
from buzz.models.arrival import Arrival
from buzz.models.entry import Entry
from buzz.models.times import slots_of
from buzz.models.version import Fingerprint, Version


class Done(Struct, omit_defaults=True):
    """What tasks found, added together."""

    times: dict[str, int] = {}  # the ids that count at another time than was claimed
    new: int = 0
    replaced: int = 0
    moved: list[Arrival] = []  # repeats with another rank or heat
    signed: list[Entry] = []  # as stored
    links: list[RepostLink] = []
    flagged: int = 0
    fingerprints: dict[str, Fingerprint] = {}

    def add(self, other: "Done") -> None:
        self.times |= other.times
        self.fingerprints |= other.fingerprints
        self.new += other.new
        self.replaced += other.replaced
        self.moved += other.moved
        self.signed += other.signed
        self.links += other.links
        self.flagged += other.flagged


class Claim(Struct, tag=True):
    """A fingerprint does not say that an item is done, only at which time its identity counts.

    So it can be written first, and a fold that died afterwards still finds its own items.
    """

    times: dict[str, int]

    def run(self, ledger: Ledger, config: Config) -> Done:
        known = ledger.times_of(self.times)
        ledger.claim({identity: at for identity, at in self.times.items() if identity not in known})
        return Done(times={identity: at for identity, at in known.items() if at != self.times[identity]})


class Offer(Struct, tag=True):
    """Claims ids whose items have versions."""

    versions: dict[str, list[Version]]

    def run(self, ledger: Ledger, config: Config) -> Done:
        known = ledger.fingerprints(self.versions)
        held = {identity: latest(known.get(identity), offers) for identity, offers in self.versions.items()}
        ledger.claim({identity: one for identity, one in held.items() if one != known.get(identity)})
        return Done(fingerprints=held)


class Archive(Struct, tag=True):
    hour: int
    lines: list[bytes]

    def run(self, ledger: Ledger, config: Config) -> Done:
        ledger.archive_hour(self.hour, self.lines)
        return Done()


class Take(Struct, tag=True):
    """Merges items into a slot."""

    slot: int
    arrivals: list[Arrival]
    carried: list[Entry]  # from the hour's working set, while that was whole
    generation: int

    def run(self, ledger: Ledger, config: Config) -> Done:
        change = HourChange(ledger.slot(self.slot))
        entries = change.working_set.entries
        if self.carried:
            entries[:] = {entry.id: entry for entry in (*entries, *self.carried)}.values()
        known = {entry.id for entry in entries}
        moved = change.add_items(self.arrivals, self.generation)
        if new := [entry for entry in entries if entry.id not in known]:
            draw_sample(new, entries, ledger.baseline())
        if change.items or self.carried:
            ledger.save_slot(change.working_set)
        # The known ones too: a fold that died may have saved them before it looked for their copies.
        arrived = {arrival.entry.id for arrival in self.arrivals}
        signed = signatures_of(entry for entry in entries if entry.id in arrived)
        return Done(new=len(new), replaced=change.replaced, moved=moved, signed=signed)


class Search(Struct, tag=True):
    """Looks for the entries' originals and copies in some busy hours, oldest first."""

    hours: list[int]
    signed: list[Entry]

    def run(self, ledger: Ledger, config: Config) -> Done:
        search, done = RepostSearch(self.signed, config), Done()
        for hour in self.hours:
            done.links += search.links(filter(None, map(ledger.slot_signatures, slots_of(hour))))
        return done


class Count(Struct, tag=True):
    """Flags a slot's copies, and summarises it."""

    slot: int
    originals: dict[str, str]

    def run(self, ledger: Ledger, config: Config) -> Done:
        change = HourChange(ledger.slot(self.slot))
        if flagged := change.flag_reposts(self.originals):
            ledger.save_slot(change.working_set)
        if change.working_set.entries:
            ledger.save_summary(self.slot, summary_of(change.working_set, config))
        return Done(flagged=flagged)


class Revise(Struct, tag=True):
    """Takes entries out of a slot, and gives others another original or none. `Count` must follow."""

    slot: int
    dropped: set[str] = set()
    originals: dict[str, str | None] = {}

    def run(self, ledger: Ledger, config: Config) -> Done:
        change = HourChange(ledger.slot(self.slot))
        change.drop(self.dropped)
        if self.originals:
            change.relink(self.originals)
        if change.revised:
            if not change.working_set.entries:  # which `Count` passes over
                ledger.save_summary(self.slot, summary_of(change.working_set, config))
            ledger.save_slot(change.working_set)
        return Done()


class Copies(Struct, tag=True):
    """Finds a slot's copies of some items."""

    slot: int
    originals: set[str]

    def run(self, ledger: Ledger, config: Config) -> Done:
        entries = ledger.slot(self.slot).entries
        return Done(signed=signatures_of(entry for entry in entries if entry.repost_of in self.originals))


Task = Claim | Offer | Archive | Take | Search | Count | Revise | Copies


class Shards(NamedTuple):
    """`run` gives each share of a round to a shard, and returns when all are done."""

    number: int
    run: Callable[[Sequence[Sequence[Task]]], Sequence[Done]]


class Rounds:
    """Deals a round's tasks out. Even a lone one goes to a shard, if there are any: a slot takes much memory."""

    def __init__(self, ledger: Ledger, config: Config, shards: Shards | None) -> None:
        self._ledger, self._config, self._shards = ledger, config, shards
        self.width = shards.number if shards else 1

    def run(self, tasks: Sequence[Task]) -> Done:
        shares = [tasks[first :: self.width] for first in range(min(self.width, len(tasks)))]
        if self._shards and self.width > 1 and shares:
            return _together(self._shards.run(shares))
        return run_tasks(tasks, self._ledger, self._config)


def run_tasks(tasks: Sequence[Task], ledger: Ledger, config: Config) -> Done:
    return _together([task.run(ledger, config) for task in tasks])


def _together(parts: Sequence[Done]) -> Done:
    done = Done()
    for part in parts:
        done.add(part)
    return done


def signatures_of(entries: Iterable[Entry]) -> list[Entry]:
    """With no more than the search for reposts needs."""
    signed = (entry for entry in entries if entry.signature)
    return [
        Entry(one.id, "", one.channel, one.at, "", signature=one.signature, repost_of=one.repost_of) for one in signed
    ]
