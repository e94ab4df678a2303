import random
from collections import Counter
from importlib.resources import files

import yaml

from buzz.ledger.history import entries_between
from buzz.models.times import DAY, HOUR, MINUTE, TICK, iso
from tests.support.cli import records, run_buzz, write_records
from tests.support.planted import FORUMS, NOW, OUTLETS, START, World, burst, chatter, entry, warm_world


def test_analyze_groups_headlines_by_event(tmp_path):
    events = [
        ["青川县发生5.2级地震", "青川地震暂无人员伤亡", "青川县地震后多趟列车停运"],
        ["星河手机发布新款折叠屏", "星河新款折叠屏手机售价公布"],
        ["Harbour tunnel reopens after flood repairs", "Flood repairs finished as harbour tunnel reopens"],
        ["Central bank holds interest rates"],
    ]
    rows = [
        {"source": f"s{n}{k}", "channel": "media", "produced_at": f"2026-03-02T0{k}:00:00Z", "title": title}
        | {"message_id": f"{n}-{k}"}
        for n, titles in enumerate(events)
        for k, title in enumerate(titles)
    ]
    results = records(run_buzz("analyze", write_records(tmp_path / "items.jsonl", rows)).stdout)
    pairs = {(result["message_id"][0], result["story"]) for result in results}
    assert len(pairs) == len({story for _, story in pairs}) == len(events)


def stories(world, *groups):
    """The ids of the stories that each group's entries are in."""
    book = world.ledger.stories()
    story_of = {one.id: book.story_of(one.angle) for one in entries_between(world.ledger, START - 1, world.now)}
    return [{story_of[one.id] for one in group} for group in groups]


def test_a_large_burst_is_one_story_and_chatter_is_not():
    talk = burst("volcano erupts island", NOW, FORUMS, items=200, gap=0, own_words=1)
    others = list(chatter(NOW - 20_000, NOW, per_hour=200, vocabulary=10**6))
    world = World()
    world.tick(NOW, [*talk, *others])
    of_talk, of_others = stories(world, talk, others)
    assert len(of_talk) == 1
    assert len(of_others) > 0.95 * len(others)


def test_a_repost_joins_its_original_and_an_empty_text_joins_nothing():
    entries = [entry("a", "ferry strike", NOW), entry("b", "port shut", NOW + 1, repost_of="a")]
    entries += [entry("c", "", NOW + 2), entry("d", "", NOW + 3)]
    world = World()
    world.run(entries)
    assert [len(ids) for ids in stories(world, entries[:2], entries)] == [1, 3]


def test_a_story_holds_its_developments_as_angles_and_each_angle_is_an_alias():
    world = warm_world()
    eruption = burst("volcano kelut erupts island ash", NOW, own_words=1)
    airlift = burst("volcano kelut island airlift navy villagers", NOW + 5 * HOUR, own_words=1)
    world.run(eruption)
    ((first_id,),) = stories(world, eruption)
    world.run(airlift)
    assert stories(world, eruption, airlift) == [{first_id}, {first_id}]
    book = world.ledger.stories()
    assert len(book.angles_of(first_id)) > 1
    assert {book.story_of(angle) for angle in book.angles_of(first_id)} == {first_id}
    assert book.began(first_id) == NOW


def test_one_shared_word_does_not_join_strangers():
    world = warm_world()
    dishes = burst("overnight dishes restaurant chain admits", NOW, own_words=1)
    rates = burst("overnight inflation dollar yields fall", NOW + TICK, own_words=1)
    world.run(dishes, rates, chatter(NOW, NOW + 6 * HOUR))
    assert [len(ids) for ids in stories(world, dishes, rates, dishes + rates)] == [1, 1, 2]


def test_own_items_keep_apart_from_the_news_and_praise_from_complaints():
    world = warm_world()
    news = burst("nimbora update login", NOW, own_words=1)
    angry = burst("update nimbora login", NOW, ["app"], 6, own_words=1, channel="own", rating=1)
    glad = burst("login nimbora update", NOW, ["app"], 6, own_words=1, channel="own", rating=5)
    world.run(news, angry, glad, chatter(NOW, NOW + 6 * HOUR))
    assert [len(ids) for ids in stories(world, news, angry, glad, news + angry + glad)] == [1, 1, 1, 3]


def test_a_story_keeps_its_id_across_days_and_for_late_items():
    world = warm_world()
    daily = [burst("volcano erupts island", NOW + day * DAY, OUTLETS[:3], own_words=1) for day in range(4)]
    world.run(daily[0])
    first = stories(world, daily[0])
    world.run(*daily[1:])
    late = [entry("late", "volcano erupts island", NOW + TICK)]
    world.tick(world.now + TICK, late)
    assert stories(world, *daily, late) == first * 5


def test_late_items_that_are_older_than_an_alerted_story_leave_it_its_id():
    world = warm_world()
    told = burst("volcano kelut erupts island ash", NOW + 1800, own_words=1)
    (alert,) = world.run(told)
    late = burst("kelut volcano island navy airlift villagers", NOW, FORUMS, own_words=1)
    world.tick(NOW + 3 * DAY, late)
    assert stories(world, told, late) == [{alert.story}] * 2


def test_an_angle_is_one_fact_and_its_hours():
    talks = burst("altman openai board in talks to return", NOW, own_words=0)
    back = burst("altman openai board in deal to return", NOW + HOUR, own_words=0)
    again = burst("altman openai board in deal to return", NOW + 9 * HOUR, own_words=0)
    world = warm_world()
    world.run(talks, back, again)
    angle_of = {one.id: one.angle for one in entries_between(world.ledger, START, world.now)}
    angles = [{angle_of[one.id] for one in group} for group in (talks, back, again, talks + back + again)]
    assert list(map(len, angles)) == [1, 1, 1, 3]
    assert len(*stories(world, talks + back + again)) == 1


def test_a_stray_earlier_item_gives_a_story_neither_its_id_nor_its_age():
    stray = [entry("stray", "kelut island hotel", NOW)]
    news = burst("volcano kelut erupts island ash", NOW + 7 * HOUR, own_words=1)
    world = warm_world()
    world.run(stray, news, chatter(NOW, NOW + 16 * HOUR))
    ((story,),) = stories(world, stray + news)
    assert world.ledger.stories().began(story) == news[0].at
    assert story == next(one.angle for one in entries_between(world.ledger, NOW, world.now) if one.id == news[0].id)


def largest_story(tmp_path, titles, gap):
    rows = [
        {"source": f"s{n % 2}", "channel": "community", "produced_at": iso(START + n * gap), "title": title}
        | {"message_id": str(n)}
        for n, title in enumerate(titles)
    ]
    results = records(run_buzz("analyze", write_records(tmp_path / "items.jsonl", rows)).stdout)
    return max(Counter(result["story"] for result in results).values())


DEMO = yaml.safe_load(files("buzz.local.demo").joinpath("made_up_news.yaml").read_text("utf-8"))
PHRASES = DEMO["everyday"]["zh"]["community"]  # three lists, of 13, 9 and 25


def test_posts_made_of_the_same_few_phrases_do_not_chain_into_one_story(tmp_path):
    chance = random.Random(1)
    titles = ["".join(map(chance.choice, PHRASES)) for _ in range(500)]
    # The commonest phrase alone is in some 60 of them.
    assert largest_story(tmp_path, titles, MINUTE) <= 60


def test_the_demos_chatter_makes_no_large_story(tmp_path):
    titles = ["".join(phrases[n % len(phrases)] for phrases in PHRASES) for n in range(200)]
    # At most the 16 posts that open with one phrase.
    assert largest_story(tmp_path, titles, 45 * MINUTE) <= 16


def test_a_title_that_is_a_number_holds_its_story_together(tmp_path):
    titles = ["《947》首映票房破亿", "《947》导演谈票房", "电影947首映观众落泪", "《947》导演回应质疑", "947导演落泪"]
    assert largest_story(tmp_path, titles, MINUTE) == len(titles)
