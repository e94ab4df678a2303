from buzz.models.times import HOUR
from tests.support.briefing import MEDIA, NOW, Stream

POINT = "Who pays ferry fares for nurses commuting after the harbour bridge collapse?"


def angles_among(*posts):
    stream = Stream().chatter()
    for source in MEDIA:
        stream.add("Harbour bridge collapses after a cargo ship hits its pier", NOW - 2 * HOUR, source, "bridge")
    for title, fields in posts:
        stream.add(title, NOW - HOUR, "forum", "bridge", **fields)
    return [sample["headline"] for sample in stream.report()["samples"] if sample["about"] == "free_angle"]


def test_a_point_that_no_outlet_has_is_given_once():
    assert angles_among((POINT, {"author": "ann"}), (f"So {POINT}", {"author": "bo"})) == [POINT]


def test_a_question_on_a_hot_list_counts_and_a_tag_does_not():
    tag = "Harbour bridge collapse divers sonar wreckage salvage crane"
    assert angles_among((POINT, {"rank": 3}), (tag, {"rank": 1})) == [POINT]


def test_echoes_strays_and_links_to_articles_are_no_free_angles():
    echo, stray = "Why did a cargo ship hit the harbour bridge pier?", "Which dentist fits a cheap porcelain bridge?"
    assert angles_among((echo, {}), (stray, {}), (POINT, {"url": "https://www.nytimes.com/ferries"})) == []


def test_a_short_english_post_needs_two_words_of_its_own():
    point, rewording = (
        "The harbour bridge had no fenders on its pier, an audit said",
        "A cargo ship rams the harbour bridge and it collapses",
    )
    assert angles_among((point, {"author": "ann"}), (rewording, {"author": "bo"})) == [point]


def test_an_offer_is_no_free_angle():
    offer = "Black Friday deal: 40% off this harbour bridge model kit, the lowest price I have seen"
    assert angles_among((offer, {"author": "ann"})) == []
