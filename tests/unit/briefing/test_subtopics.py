from itertools import pairwise

from buzz.briefing.scope import Scope
from buzz.briefing.subtopics import find_subtopics
from tests.support.briefing import NOW, Stream


def clusters(stream, titles, **options):
    entries = [stream.add(f"{title} {stream.word()}", NOW - 1000 + n) for n, title in enumerate(titles)]
    return [set(cluster.words) for cluster in find_subtopics(entries, stream.config, **options)]


def test_the_number_of_subtopics_follows_the_data():
    stream = Stream()
    for wanted in (1, 4, 9):
        topics = [{stream.word() for _ in range(3)} for _ in range(wanted)]
        found = clusters(stream, [" ".join(sorted(topic)) for topic in topics for _ in range(5)])
        assert sorted(map(sorted, found)) == sorted(map(sorted, topics))


def test_a_chain_of_words_is_split():
    stream = Stream()
    words = [stream.word() for _ in range(24)]
    titles = [f"{one} {other}" for n, (one, other) in enumerate(pairwise(words)) for _ in range(3 if n % 2 else 5)]
    found = clusters(stream, titles)
    assert len(found) > 4
    assert max(map(len, found)) <= 4


def test_a_word_that_goes_with_everything_joins_nothing():
    stream = Stream()
    topics = ["volcano lava", "ferry harbour", "drought wheat", "chess rook"]
    found = clusters(stream, [f"{topic} video" for topic in topics for _ in range(6)])
    assert len(found) == 4


def test_items_with_nothing_in_common_have_no_subtopics():
    stream = Stream()
    assert clusters(stream, [stream.word() for _ in range(20)]) == []
    assert find_subtopics([], stream.config) == []


def test_a_launch_splits_into_battery_life_and_price():
    stream = Stream().chatter()
    stream.story("launch", "星河手机 续航 电池", [3, 4, 3]).story("launch", "星河手机 价格 涨价", [2, 3, 3])
    report = stream.report()
    parts = [set(part["words"]) for part in report["subtopics"] if part["story"] == "launch"]
    assert parts == [{"续航", "电池"}, {"价格", "涨价"}]

    topic = stream.report(Scope(words=("星河手机",)))
    parts = [part for part in topic["subtopics"] if part["story"] is None]
    assert [(set(part["words"]), part["items"]) for part in parts] == [({"续航", "电池"}, 10), ({"价格", "涨价"}, 8)]
    assert all(part["mean_heat"] > 0 and part["words"][0] in part["headline"] for part in parts)
