"""What the dashboard calls the fields of an event's profile, and the codes in it."""

from functools import cache

from buzz.render.phrases import Phrases

CODED_FIELDS = (
    *("organiser_level", "organiser_type", "scope", "audience", "ages", "admission"),
    *("recurrence", "hazard", "severity", "flags"),
)


def weekdays(say: Phrases) -> list[str]:
    """From Monday."""
    return say("Mon Tue Wed Thu Fri Sat Sun").split()


@cache
def field_labels(say: Phrases) -> dict[str, str]:
    """In the order in which they are shown."""
    return {
        "venue": say("Venue"),
        "district": say("District"),
        "province": say("Province"),
        "airports": say("Airports"),
        "organiser": say("Organiser"),
        "organiser_level": say("Organiser's level"),
        "organiser_type": say("Organiser's type"),
        "scope": say.pgettext("dashboard", "Scope"),
        "audience": say("Audience"),
        "ages": say("Ages"),
        "admission": say("Admission"),
        "edition": say("Edition"),
        "recurrence": say("Recurs"),
        "hazard": say("Hazard"),
        "severity": say("Severity"),
        "price": say("Price"),
        "attendance": say("Attendance"),
        "out_of_town": say("From out of town"),
        "travellers": say.pgettext("dashboard", "Travellers"),
        "air_share": say("Of those, by air"),
        "mentions": say("Mentions"),
        "sources": say("Sources"),
        "flags": say("Doubts"),
    }


@cache
def code_labels(say: Phrases) -> dict[str, str]:
    """The page shows any other code as it is, since a later release may add some."""
    return {
        "healthy": say("healthy"),
        "quiet": say("quiet"),
        "waiting": say("not polled yet"),
        "meeting": say("meeting"),
        "exhibition": say("exhibition"),
        "sports": say.pgettext("dashboard", "sports"),
        "school_holiday": say("school holiday"),
        "exam": say("exam"),
        "festival": say("festival"),
        "concert": say.pgettext("dashboard", "concert"),
        "weather": say("weather"),
        "traffic": say("traffic"),
        "holiday": say("holiday"),
        "other": say("other"),
        "postponed": say("postponed"),
        "cancelled": say("cancelled"),
        "lifted": say("lifted"),
        "international": say("international"),
        "national": say("national"),
        "provincial": say("provincial"),
        "local": say("local"),
        "city": say("city"),
        "province": say("Province"),
        "continental": say("continental"),
        "global": say("global"),
        "government": say("government"),
        "industry": say("industry body"),
        "civil": say("civil"),
        "commercial": say("commercial"),
        "business": say("business"),
        "public": say("public"),
        "children": say("children"),
        "youth": say("youth"),
        "adults": say("adults"),
        "seniors": say("seniors"),
        "fixed": say("fixed"),
        "open": say("open"),
        "minor": say.pgettext("dashboard", "minor"),
        "moderate": say.pgettext("dashboard", "moderate"),
        "severe": say("severe"),
        "extreme": say.pgettext("dashboard", "extreme"),
        "unknown": say.pgettext("dashboard", "unknown"),
        "weekly": say.pgettext("profile", "weekly"),
        "monthly": say.pgettext("profile", "monthly"),
        "twice a year": say.pgettext("profile", "twice a year"),
        "annual": say.pgettext("profile", "annual"),
        "biennial": say.pgettext("profile", "biennial"),
        "quadrennial": say.pgettext("profile", "quadrennial"),
        "recurring": say.pgettext("profile", "recurring"),
        "typhoon": say.pgettext("profile", "typhoon"),
        "tornado": say.pgettext("profile", "tornado"),
        "tsunami": say.pgettext("profile", "tsunami"),
        "earthquake": say.pgettext("profile", "earthquake"),
        "volcano": say.pgettext("profile", "volcano"),
        "thunderstorm": say.pgettext("profile", "thunderstorm"),
        "hail": say.pgettext("profile", "hail"),
        "snow": say.pgettext("profile", "snow"),
        "ice": say.pgettext("profile", "ice"),
        "rain": say.pgettext("profile", "rain"),
        "flood": say.pgettext("profile", "flood"),
        "sandstorm": say.pgettext("profile", "sandstorm"),
        "fog": say.pgettext("profile", "fog"),
        "haze": say.pgettext("profile", "haze"),
        "wind": say.pgettext("profile", "wind"),
        "cold": say.pgettext("profile", "cold"),
        "heat": say.pgettext("profile", "heat"),
        "landslide": say.pgettext("profile", "landslide"),
        "wildfire": say.pgettext("profile", "wildfire"),
        "drought": say.pgettext("profile", "drought"),
        "its crowd": say.pgettext("profile", "its crowd"),
        "a guess at its crowd": say.pgettext("profile", "a guess at its crowd"),
        "the model-labelled table of big events": say.pgettext("profile", "the model-labelled table of big events"),
        "the model-labelled table of performers": say.pgettext("profile", "the model-labelled table of performers"),
        "end_before_start": say.pgettext("profile", "it ends before it starts"),
        "unreadable_end": say.pgettext("profile", "unreadable end"),
        "no_date": say.pgettext("profile", "no date"),
        "no_fixed_date": say.pgettext("profile", "no fixed date"),
        "unreadable_date": say.pgettext("profile", "unreadable date"),
        "ambiguous_date": say.pgettext("profile", "ambiguous date"),
        "date_assumed": say.pgettext("profile", "the year or month is assumed"),
        "from_the_news": say("from the news, unconfirmed"),
        "no_city": say.pgettext("profile", "no city"),
        "unknown_city": say.pgettext("profile", "unknown city"),
        "sources_disagree": say.pgettext("profile", "sources disagree on the date"),
        "unreadable_attendance": say.pgettext("profile", "unreadable attendance"),
        "unreadable_out_of_town": say.pgettext("profile", "unreadable share from out of town"),
        "open_ended": say.pgettext("profile", "no end is given"),
    }
