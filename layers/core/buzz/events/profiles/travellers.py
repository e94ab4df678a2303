"""How many of a crowd come from out of town, and how many of those fly. The shares are rules of thumb."""

from buzz.events.profiles.attendance import NO_ATTENDANCE, rough_crowd
from buzz.events.profiles.evidence import explain
from buzz.events.profiles.traits import is_tour_stop
from buzz.models.errors import Reason
from buzz.models.event import CROWDS, Event

# By scope: the share of a crowd from out of town, and the share of those who fly.
_SHARES = {
    "city": (0.03, 0.1),
    "province": (0.15, 0.1),
    "national": (0.35, 0.3),
    "continental": (0.45, 0.4),
    "global": (0.5, 0.5),
    None: (0.08, 0.2),
}
# Where trains carry few people over long distances.
_FLYING_COUNTRIES = ("US", "CA", "AU", "NZ", "BR", "SG", "AE")
_FLYING_MORE = 1.5


def add_travellers(event: Event, out_of_town: tuple[float, Reason] | None) -> None:
    """`out_of_town` is a share that is known, with its evidence. Without an attendance the travellers stay unknown."""
    if event.category not in CROWDS and not event.attendance:
        return
    usual_share, flying, usual_why = _usual_shares(event)
    if event.airports:
        event.air_share = round(flying * (_FLYING_MORE if event.country in _FLYING_COUNTRIES else 1), 2)
        explain(event, "air_share", usual_why)
    if out_of_town or event.attendance:
        event.out_of_town, why = out_of_town or (usual_share, usual_why)
        explain(event, "out_of_town", why)
    if not event.attendance or event.out_of_town is None:
        explain(event, "travellers", Reason("attendance is unknown"))
        return
    event.travellers = round(event.attendance * event.out_of_town)
    people, share = event.attendance, event.out_of_town
    explain(event, "travellers", Reason("{people:,} people, {share:.0%} from out of town", people=people, share=share))


def up_to_date(event: Event) -> Event:
    """Earlier releases stored a guess from the title's form as an attendance, and the first stored no travellers."""
    why = event.evidence.get("attendance", "")
    if why.startswith("estimate") and "seats" not in why:
        event.attendance = None
        explain(event, "attendance", NO_ATTENDANCE)
        if not event.evidence.get("travellers", "").startswith("learned"):
            event.travellers = None
            event.evidence.pop("travellers", None)
    if "travellers" not in event.evidence:
        add_travellers(event, None)
    return event


def rough_travellers(event: Event) -> float:
    """The travellers or, where they are unknown, a guess for a history to correct. It is never shown."""
    if event.travellers is not None:
        return event.travellers
    return rough_crowd(event) * (_usual_shares(event)[0] if event.out_of_town is None else event.out_of_town)


def _usual_shares(event: Event) -> tuple[float, float, Reason]:
    if is_tour_stop(event):
        return *_SHARES["province"], Reason("estimate: one stop of a tour draws mostly from its region")
    return *_SHARES.get(event.scope, _SHARES[None]), Reason("estimate: scope {scope}", scope=event.scope or "unknown")
