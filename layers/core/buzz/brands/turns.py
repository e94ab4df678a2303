"""Which of a story's turns are a group's."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from buzz.brands.records import BrandTurn
from buzz.briefing.account import StoryAccount
from buzz.briefing.records import outlets_of

_JUDGED_BY = 200  # of a story's items, evenly drawn


def turns_about(account: StoryAccount, names_it: Callable[[str, str], bool]) -> Iterator[BrandTurn]:
    """Those that name the group, or all if most of the story's headlines do. `names_it` takes a headline and source."""
    items = account.items[:: len(account.items) // _JUDGED_BY + 1]
    is_its_story = 2 * sum(names_it(item.headline, item.source) for item in items) > len(items)
    for turn in account.turns:
        if is_its_story or any(names_it(turn.headline, source) for source in turn.sources):
            yield BrandTurn(
                at=turn.at,
                headline=turn.headline,
                url=turn.url,
                message_id=turn.message_id,
                story=account.story,
                sources=len(outlets_of(turn)),
                weight=turn.weight,
            )


def size_of(turn: BrandTurn) -> float:
    return turn.weight * turn.sources


def main_turns(turns: Iterable[BrandTurn], most: int | None) -> Sequence[BrandTurn]:
    """The biggest, in time order."""
    biggest = sorted(turns, key=lambda turn: (-size_of(turn), turn.at, turn.message_id))[:most]
    return sorted(biggest, key=lambda turn: (turn.at, turn.message_id))
