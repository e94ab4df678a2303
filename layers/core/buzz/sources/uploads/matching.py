"""Sorts an upload's rows into new, changed and repeated ones, and gives each the id under which it counts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple

from msgspec.structs import replace

from buzz.models.item import Item
from buzz.sources.records.items import REPLACES, item_record
from buzz.sources.records.versions import has_derived_id
from buzz.sources.uploads.marks import Marks, id_cells, marks_of

_FIRST_ROW = 2  # rows are numbered from 0, from 1, or from under the header
_BARE_DATE = 900  # midnight, in any zone, is a multiple of this
_UNLIKELY_EDITS = 3  # so many edits among consecutive ids, and hardly a row unchanged


class Row(NamedTuple):
    item: Item
    stated_id: str = ""  # the cell of the column that is read as `message_id`
    timeless: bool = False  # its time moves from one upload to the next

    @property
    def is_lasting(self) -> bool:
        """Whether an earlier upload may have it under another time."""
        return bool(self.stated_id) or self.timeless or self.item.channel != "own"


def stored_marks(item: Item) -> Marks:
    return marks_of(item, id_cells(item)[0], lasting=item.channel != "own" or not has_derived_id(item))


class Matching:
    """One source's rows, against `known`, which it keeps up to date. `tally` counts each row once."""

    def __init__(self, known: dict[str, Marks], sent_at: int) -> None:
        self.known, self._sent_at = known, sent_at
        self.tally: Counter[str] = Counter()
        self.renumbered = 0  # rows whose id belongs to another row
        self.new: list[Item] = []
        self._items: dict[str, Item] = {}
        self._sightings: list[Item] = []
        self._stored_at = {identity: marks.at for identity, marks in known.items()}
        self._edited: set[str] = set()

    @property
    def items(self) -> list[Item]:
        """What is to be sent. Repeats are too: their heat may be new, or an earlier upload may have been cut short."""
        return [*self._items.values(), *self._sightings]

    def record(self, item: Item) -> dict[str, Any]:
        edited = item.message_id in self._edited and not item.seen_at
        return item_record(item) | ({REPLACES: self._stored_at[item.message_id]} if edited else {})

    def add_file(self, rows: Sequence[Row]) -> None:
        self._sightings += (row.item for row in rows if row.item.seen_at)
        self.tally["repeated"] += sum(bool(row.item.seen_at) for row in rows)
        tagged = [(row, row.stated_id or id_cells(row.item)[0]) for row in rows if not row.item.seen_at]
        marked = [(row, marks_of(row.item, tag, lasting=row.is_lasting)) for row, tag in tagged]
        index = _Index(self.known)
        renumbered = _is_renumbered(marked, [tag for _, tag in tagged if tag], index)
        # First the rows that are surely known, so that an alike row cannot take their place.
        index.taken = {same.id for row, marks in marked if (same := index.same(row, marks, renumbered))}
        for row, marks in marked:
            if same := index.same(row, marks, renumbered):
                self._take_known(row, marks, same, by_id=bool(row.stated_id) and not renumbered)
            elif same := index.alike(row, marks, renumbered):
                self._take_known(row, marks, same, by_id=False)
            else:
                self.renumbered += bool(row.stated_id and index.holder(row, marks))
                marks.id = next(identity for identity in _ids_for(marks) if identity not in self.known)
                self.new.append(self._keep(row.item, marks))
                self.tally["new"] += 1
            index.add(self.known[same.id if same else marks.id])

    def _take_known(self, row: Row, marks: Marks, known: Marks, *, by_id: bool) -> None:
        at = marks.at if by_id and not row.timeless else known.at
        edited = by_id and (marks.content, at) != (known.content, known.at)
        changed = edited or marks.rating not in (None, known.rating) or marks.is_own > known.is_own
        if at < known.at:
            self.tally.update(["repeated", "outdated"])
            return
        self.tally["changed" if changed else "repeated"] += 1
        if changed:
            self._edited |= {known.id} & self._stored_at.keys()
            self._keep(row.item, replace(marks, id=known.id, at=at, lasting=marks.lasting or known.lasting))
        elif known.id not in self._items:
            # An item that had no id of the export's own keeps this one, or it would pass for any alike row again.
            lasting = known.lasting or marks.lasting or (bool(marks.tag) and not known.tag)
            self._keep(row.item, replace(known, tag=known.tag or marks.tag, lasting=lasting))

    def _keep(self, item: Item, marks: Marks) -> Item:
        marks.sent_at = self._sent_at
        self.known[marks.id] = marks
        self._items[marks.id] = item = replace(item, message_id=marks.id, produced_at=marks.at)
        return item


class _Index:
    """The known items, by all that a row may find one by."""

    def __init__(self, known: dict[str, Marks]) -> None:
        self._known = known
        self.taken: set[str] = set()  # each by one row of the file
        self._by_tag: dict[int, str] = {}
        self._by_cells: dict[tuple[object, int], str] = {}
        self._alike: dict[object, list[str]] = defaultdict(list)
        self._unmatched: dict[object, Iterator[str]] = {}
        for marks in known.values():
            self.add(marks)
        self.taken.clear()

    def add(self, marks: Marks) -> None:
        self.taken.add(marks.id)
        self._by_tag.setdefault(marks.tag, marks.id)
        self._by_cells[marks.alike, marks.tag] = marks.id
        self._alike[marks.alike].append(marks.id)

    def holder(self, row: Row, marks: Marks) -> Marks | None:
        """The item that has the row's id. An earlier release, or a producer, may have left its source off."""
        names = [marks.id, row.stated_id, f"{row.item.source}-{row.stated_id}"] if row.stated_id else []
        names += [self._by_tag.get(marks.tag, "")] if marks.tag else []
        return next(filter(None, map(self._known.get, names)), None)

    def same(self, row: Row, marks: Marks, renumbered: bool) -> Marks | None:
        found = self._known.get(self._by_cells.get((marks.alike, marks.tag), ""))
        if found and found.alike == marks.alike:  # unless it was edited since
            return found
        if row.stated_id:
            holders = self._known.get(_tagged_id(marks)), self.holder(row, marks)
            return next((one for one in holders if one and _is_version(marks, one, renumbered)), None)
        named = filter(None, map(self._known.get, (marks.id, _tagged_id(marks))))
        return next((one for one in named if one.tag == marks.tag and one.said == marks.said), None)

    def alike(self, row: Row, marks: Marks, renumbered: bool) -> Marks | None:
        """An item with the same text, author and time, unless both have ids of the export's own, which differ."""
        named = None if row.stated_id else self._known.get(marks.id)
        if named and (not marks.is_own or not marks.tag or (renumbered and named.id not in self.taken)):
            return named
        ids = self._alike.get(marks.alike, ())
        if not marks.tag or not ids:
            return self._known[ids[0]] if ids else None
        free = (one for one in ids if one not in self.taken and (renumbered or not self._known[one].tag))
        return self._known.get(next(self._unmatched.setdefault(marks.alike, free), ""))


def _is_version(row: Marks, known: Marks, renumbered: bool) -> bool:
    """Whether a row is a version of the item that has its id. Another author's other words never are."""
    if renumbered:
        return row.alike == known.alike
    return row.said == known.said or not (row.author and known.author) or row.author == known.author


def _is_renumbered(marked: Sequence[tuple[Row, Marks]], tags: Sequence[str], index: _Index) -> bool:
    """Whether the file's ids only number its rows, so that one id is another row's in another export."""
    if not tags or not all(tag.isdecimal() and len(tag) < 10 for tag in tags):
        return False
    numbers = set(map(int, tags))
    if max(numbers) - min(numbers) >= 2 * len(numbers):
        return False
    from_the_top, votes = min(numbers) <= min(_FIRST_ROW, len(numbers)), Counter(_compared(marked, index))
    if not any(row.stated_id for row, _ in marked):
        may_number = id_cells(marked[0][0].item)[1]
        no_two_alike = len({marks.alike for _, marks in marked}) == len(marked)
        unproven = from_the_top and may_number and no_two_alike and not votes["same"]
        return unproven or (from_the_top and votes["other"] + votes["same author"] > 0)
    doubted = votes["other"] + (votes["same author"] if votes["same author"] >= _UNLIKELY_EDITS else 0)
    return doubted > votes["same"] and (from_the_top or doubted >= _UNLIKELY_EDITS)


def _compared(marked: Iterable[tuple[Row, Marks]], index: _Index) -> Iterator[str]:
    """How each row compares with the known item, or the earlier row, that has its id."""
    first: dict[int, Marks] = {}
    for row, marks in marked:
        if marks.tag and (other := index.holder(row, marks) or first.setdefault(marks.tag, marks)) is not marks:
            same_moment = marks.at == other.at and marks.at % _BARE_DATE and marks.author == other.author
            if marks.said == other.said or same_moment:
                yield "same"
            else:
                yield "same author" if marks.author and marks.author == other.author else "other"


def _tagged_id(marks: Marks) -> str:
    return f"{marks.id}-{(marks.tag ^ marks.author) % 16**10:010x}"


def _ids_for(marks: Marks) -> Iterator[str]:
    yield marks.id
    yield (tagged := _tagged_id(marks))
    yield f"{tagged}-{(marks.said ^ marks.at) % 16**10:010x}"
    yield from (f"{tagged}-{number}" for number in count(2))
