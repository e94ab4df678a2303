"""Which groups are set against each other, and each one's share of voice among them."""

from collections.abc import Mapping, Sequence

from buzz.brands.records import BrandShare
from buzz.brands.tally import GroupTally, Tallies
from buzz.config.brands import BrandSettings

RivalSets = Mapping[str | None, Sequence[str]]  # labels by the set's name


def rival_sets(settings: BrandSettings, labels: Sequence[str]) -> RivalSets:
    """The groups that are in no set are compared with each other, under None."""
    sets: dict[str | None, list[str]] = {
        name: [label for label in labels if label in groups] for name, groups in settings.sets.items()
    }
    return sets | {None: [label for label in labels if not any(label in groups for groups in sets.values())]}


def shares_of(label: str, sets: RivalSets, tallies: Tallies, before: Tallies) -> list[BrandShare]:
    shares = []
    for name, groups in sets.items():
        if label in groups:
            now = {group: tallies.get(group, GroupTally()) for group in groups}
            items = {group: tally.items for group, tally in now.items()}
            earlier = {group: before.get(group, GroupTally()).items for group in groups}
            share = BrandShare(
                set=name,
                groups=len(groups),
                items=sum(items.values()),
                before_items=sum(earlier.values()),
                share=_share(label, items),
                before_share=_share(label, earlier),
                earned_share=_share(label, {group: tally.items - tally.promotional for group, tally in now.items()}),
                leads=all(count < items[label] for group, count in items.items() if group != label),
            )
            shares.append(share)
    return shares


def _share(label: str, items: Mapping[str, int]) -> float:
    return round(items[label] / max(sum(items.values()), 1), 4)
