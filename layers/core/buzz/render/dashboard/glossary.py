"""What the dashboard's terms mean, for the note that opens where one stands."""

from buzz.render.phrases import Phrases


def meanings(say: Phrases) -> dict[str, str]:
    return {
        "broad": say("The media report it, and it is in posts or on hot lists too."),
        "organic": say("People lead it, in their own words. The media are behind."),
        "trending": say("It has places on hot lists. That shows attention, not what people say."),
        "media": say("Several outlets report it independently, with little talk."),
        "pr": say("Most of its items read like advertising, or its reports are copies of one text with little talk."),
        "coordinated": say("Most of its items are near-copies from few sources or accounts."),
        "thin": say("Fewer than three voices so far: too few to judge."),
        "emerging": say("Rising, with a fair chance of being listed again tomorrow."),
        "peaking": say("At or near its height, or likely to be listed again tomorrow."),
        "fading": say("Past its height, and not likely to be listed again tomorrow."),
        "outlook": say("The chance that tomorrow's briefing lists it again."),
        "shape": say(
            "A spike has most of its items within eight hours. A slow burn is spread wider. "
            "A recurring story comes in waves."
        ),
        "buzz": say("How far a word stands above its usual count, in standard deviations: now, and at its highest."),
        "usual": say("The items that this source would normally bring in the same hours."),
        "state": say(
            "Quiet: it answers, with nothing new. Stale: nothing new for too long. "
            "Failing: polls end in errors. Blocked: the site refuses them. "
            "Missed entries: its list turned over between two polls."
        ),
        "share": say("This group's part of the items of all the groups in its table."),
        "impact": say("An estimate from 0 to 100. A crowd of 1,000 is 50, and one of 100,000 is 90."),
        "heat_level": say("A size class, from 1 upwards, by crowd and attention, weighted by organiser and scope."),
        "demand": say(
            "Extra arrivals plus departures, from 0 to 100: 1,000 are 50, 10,000 are 70 and 100,000 are 90. "
            "What has no figure adds nothing."
        ),
        "disruption": say("The day's worst weather or traffic trouble, from 0 to 100. It is never set against demand."),
        "surge": say("A day far above what is usual for the city, or a holiday's peak day."),
    }
