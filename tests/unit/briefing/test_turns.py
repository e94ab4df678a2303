"""A story is headed by its news, and its timeline says when each fact was first reported."""

from buzz.models.times import HOUR, iso
from tests.support.briefing import COMMUNITY, MEDIA, NOW, Stream

PREVIEW = "Velmora central bank is expected to raise interest rates tomorrow"
DECISION = "Velmora central bank raises interest rates to a record nine percent"
RESIGNS = "Finance minister Tarnow resigns in protest after the Velmora rate decision"


def told(*angles):
    stream = Stream().chatter()
    for angle, title, hours_ago, sources in angles:
        for number, source in enumerate(sources):
            stream.add(title, NOW - hours_ago * HOUR + 60 * number, source, angle)
    report = stream.join(*dict.fromkeys(angle for angle, *_ in angles)).report()
    story = report["stories"][0]
    return story, [(one["headline"], one["at"]) for one in report["angles"] if one["story"] == story["story"]]


def test_a_wider_preview_does_not_head_the_result():
    story, _ = told(("before", PREVIEW, 14, (*MEDIA, *COMMUNITY[:1])), ("after", DECISION, 3, MEDIA))
    assert story["headline"] == DECISION


def test_yesterday_s_result_does_not_head_today_s_turn_though_more_outlets_repeat_it():
    yesterday = ("rate", DECISION, 32, (*MEDIA, *COMMUNITY))
    story, _ = told(yesterday, ("echo", DECISION, 20, MEDIA), ("quits", RESIGNS, 3, MEDIA))
    assert story["headline"] == RESIGNS


def test_a_later_headline_is_not_shown_at_the_time_of_its_angle_s_first_item():
    _, turns = told(("rate", PREVIEW, 9, MEDIA[:1]), ("rate", DECISION, 5, MEDIA), ("quits", RESIGNS, 1, MEDIA[:3]))
    assert turns == [(DECISION, iso(NOW - 5 * HOUR)), (RESIGNS, iso(NOW - HOUR))]


def test_a_fact_that_is_told_again_is_one_turn_at_its_first_time():
    _, turns = told(("rate", DECISION, 15, MEDIA[:3]), ("again", DECISION, 4, MEDIA))
    assert turns == [(DECISION, iso(NOW - 15 * HOUR))]


def test_no_source_is_named_first_where_an_earlier_item_may_have_been():
    decision = ("rate", DECISION, 3, (*MEDIA, *COMMUNITY))
    assert told(decision)[0]["origin_known"]
    assert not told(("early", "Interest rates at nine percent shock borrowers", 14, MEDIA[3:4]), decision)[0][
        "origin_known"
    ]
