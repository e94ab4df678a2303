"""Which alerts get the few places of a subscriber's `alerts_per_day`.

A place stays taken for 24 hours. So an alert gets one only if enough are left for the stronger alerts that are to be
expected meanwhile, going by what this subscriber was lately offered. Only the order of scores counts, not their scale.
An alert of high priority takes any free place, and some are kept for those alone.
"""

from collections.abc import Sequence

from msgspec import Struct

from buzz.config.interests import Interests
from buzz.models.alert import Alert
from buzz.models.times import DAY, HOUR

REMEMBER_SECONDS = 7 * DAY
MAX_OFFERS = 300
SHORTEST_PAST = 12 * HOUR  # a new subscriber's first hour says little of the rate of a day
KEPT_SHARE = 0.2  # of the places, for alerts of high priority
SLACK = 1  # stronger alerts that may be expected to find no place
OUTSTANDING_PER_DAY = 1
# With less than a day of offers, an alert can be the strongest so far and still be weak.
CLEAR_OF_BAR = 1.3


class Offer(Struct, frozen=True, array_like=True):
    at: int
    score: float
    subject: str
    is_turn: bool  # only the scores of one subject's turns, or of its bursts, are on one scale
    is_update: bool
    is_high: bool


def offer_of(alert: Alert, interests: Interests, now: int) -> Offer:
    score = alert.score * interests.weight(alert.categories, alert.terms, alert.sources)
    return Offer(now, score, alert.subject, bool(alert.desks), alert.kind == "update", alert.priority == "high")


def bar_of(alert: Alert) -> float:
    return float(alert.why.get("bar", 0))


def recent_offers(offers: Sequence[Offer], now: int) -> list[Offer]:
    return [offer for offer in offers if now - offer.at < REMEMBER_SECONDS][-MAX_OFFERS:]


def earns_place(offer: Offer, bar: float, places: int, spent: Sequence[int], offers: Sequence[Offer]) -> bool:
    """`bar` is the detector's. `spent` are the times of the last 24 hours' places. Both lists are oldest first."""
    left = places - len(spent) - 1  # if this one is sent
    if offer.is_high:
        return left >= 0
    if left < _kept_for_high(offer, places, offers):
        return False
    now = offer.at
    past = now - offers[0].at if offers else 0
    stronger_per_day = _share_stronger(offer, offers) * len(offers) * DAY / max(past, SHORTEST_PAST)
    if stronger_per_day < OUTSTANDING_PER_DAY:
        return left > 0 or past >= DAY or offer.score >= CLEAR_OF_BAR * bar
    # Until each taken place comes back, and then this one, those that are free must do for the stronger alerts.
    waits = [(at + DAY - now) / DAY for at in (*spent, now)]
    return left > 0 and all(stronger_per_day * wait <= left + back + SLACK for back, wait in enumerate(waits))


def _kept_for_high(offer: Offer, places: int, offers: Sequence[Offer]) -> int:
    """Someone's only place, or one that words and complaints could have, is kept only if such alerts do come."""
    is_expected = (places > 1 and offer.subject in ("story", "watch")) or any(other.is_high for other in offers)
    return max(int(KEPT_SHARE * places), 1) if is_expected else 0


def _share_stronger(offer: Offer, offers: Sequence[Offer]) -> float:
    """No place is kept from a new story for the sake of an ordinary update."""
    alike = [other for other in offers if (other.subject, other.is_turn) == (offer.subject, offer.is_turn)]
    stronger = [
        other
        for other in alike
        if other.is_high or (other.score > offer.score and (offer.is_update or not other.is_update))
    ]
    return len(stronger) / len(alike) if alike else 0
