"""Lets each id's latest version through to the fold, once the earlier ones are out of the ledger and the archive.

The fingerprint is written first, and names the times of the earlier versions until they are gone. The new version
stays in the inbox until it is saved. So whichever fold comes next finishes an edit that died.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import islice, zip_longest

from msgspec import structs

from buzz.ledger.busy.tasks import Offer, Rounds
from buzz.ledger.removal import Removal
from buzz.ledger.store import Ledger
from buzz.ledger.versions import is_outdated, renamed, under_own_id
from buzz.models.arrival import Arrival
from buzz.models.times import hour_of, slot_of
from buzz.models.version import Fingerprint, Version, time_of


class Edits:
    def __init__(self, ledger: Ledger, rounds: Rounds, removal: Removal) -> None:
        self._ledger, self._rounds, self._removal = ledger, rounds, removal

    def sift(self, arrivals: Sequence[Arrival]) -> tuple[list[Arrival], dict[str, int], int]:
        """The arrivals that are not outdated, when each id with a version counts, and how many were edited."""
        waiting = [arrival for arrival in arrivals if arrival.version]
        offered: list[Arrival] = []
        held: dict[str, Fingerprint] = {}
        while waiting:
            held |= self._offer(waiting)
            sources = self._stored_sources(waiting, held)
            others = [self._under_own_id(arrival, held[arrival.entry.id], sources) for arrival in waiting]
            offered += (arrival for arrival, other in zip(waiting, others, strict=True) if not other)
            waiting = list(filter(None, others))
        kept = [arrival for arrival in offered if not is_outdated(arrival, held[arrival.entry.id])]
        edited = {identity: one for identity, one in held.items() if isinstance(one, Version) and one.replaces}
        if edited:
            self._drop_earlier(edited)
        kept += (arrival for arrival in arrivals if not arrival.version)
        return kept, {identity: time_of(fingerprint) for identity, fingerprint in held.items()}, len(edited)

    def _offer(self, arrivals: Sequence[Arrival]) -> dict[str, Fingerprint]:
        versions: dict[str, list[Version]] = defaultdict(list)
        for arrival in arrivals:
            assert arrival.version
            versions[arrival.entry.id].append(arrival.version)
        width = self._rounds.width
        shares = (dict(islice(versions.items(), first, None, width)) for first in range(width))
        return self._rounds.run([Offer(share) for share in shares if share]).fingerprints

    def _stored_sources(self, arrivals: Sequence[Arrival], held: Mapping[str, Fingerprint]) -> dict[str, str]:
        """For the ids that two sources may well share, where an earlier release's fingerprint names no source."""
        entries = (arrival.entry for arrival in arrivals if arrival.version and not arrival.version.named)
        unnamed = {entry.id for entry in entries if entry.channel == "own" or entry.id.isdecimal()}
        times = [at for identity in unnamed if isinstance(at := held[identity], int)]
        busy, sources = self._ledger.busy, dict[str, str]()
        for start in {slot_of(at) if hour_of(at) in busy else hour_of(at) for at in times}:
            stored = self._ledger.slot(start) if hour_of(start) in busy else self._ledger.working_set(start)
            sources |= {entry.id: entry.source for entry in stored.entries if entry.id in unnamed}
        return sources

    def _under_own_id(self, arrival: Arrival, held: Fingerprint, sources: Mapping[str, str]) -> Arrival | None:
        entry = arrival.entry
        if sources.get(entry.id, entry.source) != entry.source and not arrival.seed:
            return renamed(arrival, f"{entry.source}-{entry.id}")
        return under_own_id(arrival, held)

    def _drop_earlier(self, edited: Mapping[str, Version]) -> None:
        for column in zip_longest(*(version.replaces for version in edited.values())):
            times = {identity: at for identity, at in zip(edited, column, strict=True) if at}
            self._removal.drop_entries(times)
            self._removal.relink_copies(times)
            self._ledger.unarchive(times)
            self._ledger.note_edits(set(map(hour_of, times.values())))
        self._ledger.claim({identity: structs.replace(version, replaces=()) for identity, version in edited.items()})
