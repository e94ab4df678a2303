import pytest

from buzz.config.config import Config
from buzz.ledger.floods import find_floods
from buzz.ledger.history import entries_between
from buzz.models.times import HOUR
from buzz.render.phrases import Phrases
from buzz.render.verdicts import verdict_text
from buzz.stories.verdicts import judge
from tests.support.planted import FORUMS, NOW, OUTLETS, burst, real_burst, warm_world

CONFIG = Config({})


def reports(count):
    return burst("phone launch", NOW, OUTLETS, items=count, gap=0)


def talk(count):
    return burst("phone launch", NOW + 1, FORUMS, items=count, authors=count, gap=1)


def copies(count):
    first, *others = burst("phone launch", NOW, OUTLETS, items=count, own_words=0, gap=0)
    for other in others:
        other.repost_of = first.id
    return [first, *others]


@pytest.mark.parametrize(
    ("planted", "verdict", "alerts", "evidence"),
    [
        (reports(5) + talk(6), "broad", True, {"media_items": 5, "talk_items": 6}),
        (reports(1) + talk(12), "organic", True, {"voices": 13}),
        (reports(7), "media", True, {"sources": 7, "copies": 1}),
        (copies(7), "pr", False, {"copies": 7, "talk_items": 0}),
        (
            burst("phone launch", NOW, FORUMS[:2], 20, authors=20, own_words=0),
            "coordinated",
            False,
            {"flood_items": 20},
        ),
        (reports(2), "thin", False, {"voices": 2}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_verdict_beside_a_real_burst(planted, verdict, alerts, evidence):
    world = warm_world()
    told = {alert.headline.split()[0]: alert for alert in world.run(planted, real_burst()) if alert.kind == "new"}
    assert set(told) == ({"volcano", "phone"} if alerts else {"volcano"})
    stored = [one for one in entries_between(world.ledger, NOW - 1, NOW + HOUR) if "phone" in one.terms]
    found, numbers = judge(stored, world.ledger.baseline().channels, CONFIG)
    assert found == verdict
    assert numbers.items() >= evidence.items()
    assert verdict_text(found, numbers, Phrases("en")).lower().startswith(verdict)
    assert "条" in verdict_text(found, numbers, Phrases("zh"))


def test_the_same_counts_are_judged_against_each_channels_volume():
    story = reports(3) + talk(6)
    assert judge(story, {"media": 50, "community": 50}, CONFIG)[0] == "broad"
    assert judge(story, {"media": 85, "community": 15}, CONFIG)[0] == "organic"
    assert judge(reports(6) + talk(2), {"media": 20, "community": 80}, CONFIG)[0] == "media"


def test_without_community_nothing_is_concluded_from_its_silence():
    verdict, evidence = judge(copies(7), {"media": 95, "community": 5}, CONFIG)
    assert (verdict, evidence["talk_expected"]) == ("media", False)
    assert verdict_text(verdict, evidence, Phrases("en")).endswith(
        "7 are one text; the sources hold too little community to expect talk"
    )


def test_floods_are_listed_with_their_reason():
    alike = burst("casino bonus jackpot spin claim", NOW, FORUMS[:2], items=14, authors=14, own_words=1)
    few = burst("loan", NOW, FORUMS[:1], items=12, authors=1, own_words=4)
    entries = sorted([*alike, *few, *talk(20), *copies(8)], key=lambda one: one.order)
    assert [(flood.reason, flood.entries) for flood in find_floods(entries, CONFIG)] == [
        ("alike", alike),
        ("few_voices", few),
    ]


def places(count):
    listed = talk(count)
    for entry in listed:
        entry.rank, entry.author = 5, None
    return listed


def test_places_on_hot_lists_are_attention_and_not_people_s_own_words():
    verdict, evidence = judge(places(3), {"media": 50, "community": 50}, CONFIG)
    assert verdict == "trending"
    assert verdict_text(verdict, evidence, Phrases("en")) == "on 3 hot lists; 0 media items"
    assert verdict_text(verdict, evidence, Phrases("zh")) == "上了 3 个热榜；媒体 0 条"


def test_ranked_posts_with_authors_are_still_voices():
    posts = talk(6)
    for entry in posts:
        entry.rank = 5
    assert judge(posts, {"media": 50, "community": 50}, CONFIG)[0] == "organic"


def test_a_sentence_counts_the_sources_of_the_items_that_it_names():
    verdict, evidence = judge(reports(2) + places(1), {"media": 50, "community": 50}, CONFIG)
    assert verdict_text(verdict, evidence, Phrases("en")) == "media: 2 media items from 2 sources; on 1 hot list"
