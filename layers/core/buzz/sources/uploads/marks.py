"""What a row is known again by, in the next export."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from msgspec import Struct

from buzz.models.item import Item
from buzz.sources.records.versions import content_digest, digest
from buzz.sources.uploads.tables import header_key

_NUMBER = "(?:id|no|nr|num|number|#|ref|reference|key|号|號|编号|編號|单号|單號|号码)"
_THINGS = (
    "ticket|case|issue|incident|request|review|comment|feedback|message|msg|post|conversation|chat|response|record"
    "|complaint|工单|工單|评论|評論|评价|反馈|消息|留言|会话|投诉|问题|记录|受理|流水"
)
# Headers of the columns that tell alike rows apart, the surest first. Only the first two are never row numbers.
_ID_COLUMNS = tuple(
    map(
        re.compile,
        (
            f".*(?:{_THINGS}){_NUMBER}|ticket|case|工单",
            f"[ug]uid|ref|reference|单号|(?:order|订单|訂單){_NUMBER}",
            "id|key|编号|編號|no|nr|number|#|row|index|序号|序號|行号",
        ),
    )
)
_MAY_NUMBER_ROWS = 2


class Marks(Struct, array_like=True, gc=False):
    """The register of uploads stores it by position. It holds no text but the id."""

    id: str
    at: int
    said: int  # a digest, as are the next three
    author: int  # 0 without one, as is `tag`
    tag: int  # of the export's own id for the row
    content: int
    rating: float | None
    is_own: bool
    lasting: bool = False  # its next version may have another time, so the archive alone could not find it
    sent_at: int = 0

    @property
    def alike(self) -> tuple[int, int, int]:
        return self.said, self.author, self.at


def marks_of(item: Item, tag: str, *, lasting: bool) -> Marks:
    said: tuple[object, ...] = item.title, item.content
    if not (item.title.strip() or item.content.strip()):
        further = {name: value for name, value in item.labels.items() if header_key(name) != "channel"}
        said = item.rating, item.url, sorted(pair for pair in further.items() if _rank_of(pair[0]) is None)
    author = digest(item.author) if item.author else 0
    parts = digest(said), author, digest(tag) if tag else 0, content_digest(item)
    return Marks(item.message_id, item.produced_at, *parts, item.rating, item.channel == "own", lasting)


def id_cells(item: Item) -> tuple[str, bool]:
    """The cells of its surest id columns, and whether such a column may only number the rows."""
    further: Mapping[str, Any] = item.extra | item.labels
    ranked = [
        (rank, id_text(cell))
        for name, cell in further.items()
        if (rank := _rank_of(name)) is not None and cell is not None
    ]
    best = min((rank for rank, _ in ranked), default=None)
    return " ".join(sorted(cell for rank, cell in ranked if rank == best)), best == _MAY_NUMBER_ROWS


def id_text(cell: object) -> str:
    """Without the `.0` that a data frame gives the whole numbers of a column with a gap."""
    return re.sub(r"^(\d+)\.0$", r"\1", str(cell))


@lru_cache(2000)
def _rank_of(header: str) -> int | None:
    return next((rank for rank, names in enumerate(_ID_COLUMNS) if names.fullmatch(header_key(header))), None)
