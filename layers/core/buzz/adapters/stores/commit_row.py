"""The detector's row, also as formats 1 and 2 stored it. It is apart from `old_formats`, since it needs numpy."""

from msgspec import Struct, field, structs

from buzz.adapters.aws.table import DynamoTable, VersionedRow
from buzz.alerts.desks import GENERAL
from buzz.alerts.detector import DetectorState
from buzz.alerts.policy import PolicyState
from buzz.alerts.tick import Commit
from buzz.alerts.told import Told

COMMIT_KEY = "detector"


class _OldTold(Struct, array_like=True):
    story: str
    first_at: int
    at: int
    score: float
    peak: float = 0
    terms: dict[str, int] = {}
    angle: str = ""
    headline: str = ""

    def as_told(self, desk: str) -> Told:
        return Told(self.at, "", self.story, self.angle, self.headline, self.score, desks=(desk,))


class _OldDesk(Struct):
    told: list[_OldTold] = []


class _StoredDetector(DetectorState):
    stories: _OldDesk | None = None
    other_desks: dict[str, tuple[list[int], _OldDesk]] = field(default_factory=dict)


class StoredCommit(Commit):
    detector: _StoredDetector = field(default_factory=_StoredDetector)

    def current(self) -> Commit:
        """Formats 1 and 2 kept what was told by desk, and not in the policy."""
        fields = structs.asdict(self.detector)
        general, others = fields.pop("stories"), fields.pop("other_desks")
        if general or others:
            desks = {GENERAL: general or _OldDesk(), **{name: desk for name, (_, desk) in others.items()}}
            told = (one.as_told(name) for name, desk in desks.items() for one in desk.told)
            fields["policy"] = PolicyState(sorted(told, key=lambda one: one.at), desks=list(desks))
        return structs.replace(Commit(**structs.asdict(self)), detector=DetectorState(**fields))


def read_commit(table: DynamoTable) -> VersionedRow[Commit] | None:
    row = table.get(COMMIT_KEY, StoredCommit)
    return VersionedRow(row.value.current(), row.version) if row else None
