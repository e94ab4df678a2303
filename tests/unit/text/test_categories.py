import json
import subprocess
import sys

import pytest
from msgspec.structs import replace

from buzz.config.interests import CATEGORIES
from buzz.config.problems import ConfigError
from buzz.stages.config_checks import checked_config
from buzz.stories.subjects import subject_of
from buzz.text import bundled
from buzz.text.analyzer import Analyzer
from tests.support.cli import run_buzz
from tests.support.text import config_of, entry_of, item_of


def subject(title, files=None, **fields):
    entry = Analyzer(config_of(**files)).analyze(item_of(title, **fields)) if files else entry_of(title, **fields)
    return entry.category, entry.routine


@pytest.mark.parametrize(
    ("category", "english", "chinese"),
    [
        ("politics", "Senate Democrats block the spending bill", "某省原副省长被双开"),
        ("world", "Ceasefire talks stall as troops mass", "两国外长会晤后宣布停火"),
        ("business", "Shares slide after weak earnings", "沪指收跌，银行股领跌"),
        ("tech", "Ransomware gang hits Linux servers", "新款折叠屏手机换上自研芯片"),
        ("science", "Astronomers spot a wandering black hole", "考古队发现恐龙化石"),
        ("health", "Measles outbreak spreads as vaccinations fall", "流感病例增多，疾控提醒打疫苗"),
        ("sports", "Striker's hat-trick seals the playoff", "國足絕殺晉級世界盃"),
        ("entertainment", "Sequel tops the box office", "新剧定档，主演亮相红毯"),
        ("games", "Roguelike comes to Xbox", "这款手游今日公测"),
        ("society", "Police arrest man after stabbing", "男子酒驾被刑拘"),
        ("lifestyle", "Five dessert recipes for the weekend", "秋天的穿搭和妆容"),
        ("weather", "Typhoon makes landfall", "寒潮来袭，多地降温"),
        (None, "Something else entirely", "这到底是怎么回事"),
    ],
)
def test_a_headline_gives_its_category(category, english, chinese):
    assert subject(english) == subject(chinese) == (category, False)


def test_some_names_count_only_with_their_capitals():
    assert subject("A long night for the Jets")[0] == "sports"
    assert subject("A long night for the jets")[0] is None


def test_a_link_a_feeds_tag_or_a_sources_tag_speaks_where_the_words_do_not():
    title = "Nobody saw this one coming"
    assert subject(title, url="https://example.com/sport/2026/nobody-saw")[0] == "sports"
    assert subject(title, url="https://tech.example.com/1.html")[0] == "tech"
    assert subject(title, url="https://example.com/1/sport?from=/health/")[0] is None
    assert subject(title, tags=("Life & Style",))[0] == "lifestyle"
    tagged = {"sources_yaml": "- {name: wire, url: 'https://example.com/feed', tags: [游戏]}"}
    assert subject(title, tagged, source="wire")[0] == "games"
    assert subject("Typhoon makes landfall", tagged, source="wire")[0] == "weather"


@pytest.mark.parametrize(
    ("title", "routine"),
    [
        ("The new iPad is $70 off right now", True),
        ("The best Black Friday laptop deals", True),
        ("Wordle today: hints for puzzle 900", True),
        ("Tuesday briefing: what you need to know", True),
        ("A股收评：三大指数小幅收涨", True),
        ("科技早报｜今天的五件事", True),
        ("Warehouse workers strike on Black Friday", False),
        ("Central bank slashes rates to a record low", False),
        ("【快讯】新款手机今日发布", False),
        ("Two chipmakers agree a merger deal", False),
        ("Council plans to save £40m by closing libraries", False),
        ("Start-up once worth billions is sold for just $15 million", False),
        ("Shares are 20% off their peak after profit warning", False),
        ("联合早报：两国恢复直航", False),
        ("某公司盘后发布公告：董事长被立案", False),
    ],
)
def test_deals_puzzles_and_round_ups_are_routine_and_news_is_not(title, routine):
    assert subject(title)[1] is routine


@pytest.mark.parametrize(
    "feed",
    [
        "<rss><channel><item><title>Nobody saw it</title><category>Ann Lee</category>"
        "<category><![CDATA[Cricket]]></category></item></channel></rss>",
        '<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>Nobody saw it</title><category term="Ann Lee"/>'
        '<category term="17" label="Cricket"/></entry></feed>',
        '{"items": [{"id": "1", "title": "Nobody saw it", "tags": ["Ann Lee", 3, "Cricket", "Cricket"]}]}',
    ],
)
def test_a_feeds_categories_reach_the_item_and_its_story(tmp_path, feed):
    (tmp_path / "feed").write_text(feed)
    item = run_buzz("parse", tmp_path / "feed", "--kind", "feed").stdout
    assert json.loads(item)["tags"] == ["Ann Lee", "Cricket"]
    (tmp_path / "items.jsonl").write_text(item)
    assert json.loads(run_buzz("analyze", tmp_path / "items.jsonl").stdout)["category"] == "sports"


def test_a_review_of_ones_own_is_never_routine():
    assert subject("The promo code does not work", channel="own")[1] is False


def test_users_extend_a_category_add_one_and_mark_more_as_routine():
    own = "科技: Nimbora\nCars:\n  words: [BYD, electric car]\n  sections: motoring\nroutine: [lunch menu]\n"
    files = {"categories_yaml": own}
    assert subject("NIMBORA shares slide after weak earnings", files) == ("tech", False)
    assert subject("Electric cars lift profits", files) == ("cars", False)
    assert subject("A quiet year so far", files, url="https://example.com/motoring/1") == ("cars", False)
    assert subject("A quiet year so far", files, tags=("cars",)) == ("cars", False)
    assert subject("理想汽车发布财报", {"categories_yaml": "cars: 汽车"})[0] == "cars"
    assert subject("This week's lunch menu", files)[1] is True


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("tech:\n  wrods: [a]", "2: tech.wrods is not a setting; did you mean words?"),
        ("cars:\nwords: [BYD]", "2: words: this belongs under a category's name"),
        ("tech: [a1]\n科技: [b2]", "tech and 科技 are one category"),
        ("a/b: [c3]", "at most 30 letters or digits"),
        ("cars: []", "cars lists no words, hints or sections"),
        ("cars: [BYD]\ntech:\n  - byd", "byd is also a word of cars"),
        ("cars: ['---']", "holds no letter"),
        ("cars: 比亚迪 蔚来", "holds a space"),
        ("- cars", "expected lines of the form"),
    ],
)
def test_a_mistake_in_the_file_is_named(text, problem):
    with pytest.raises(ConfigError) as caught:
        checked_config({"categories.yaml": text})
    assert str(caught.value).startswith("categories.yaml:")
    assert problem in str(caught.value)


def test_a_story_takes_what_most_of_its_items_say_even_if_they_were_stored_without_a_category():
    titles = ["Striker signs for a record fee", "Fans queue to see the new striker", "Club's shares jump", "Wow"]
    entries = [entry_of(title, name=title) for title in titles]
    stored_earlier = [replace(entry, category=None) for entry in entries]
    assert subject_of(entries, config_of()) == subject_of(stored_earlier, config_of()) == (("sports",), False)
    assert subject_of([], config_of()) == ((), False)


def test_one_deal_among_the_news_does_not_make_a_story_routine():
    deal, *news = (entry_of(title) for title in ("New iPad is $50 off", "Apple shows a new iPad", "New iPad is out"))
    assert subject_of([deal, *news], config_of()) == (("tech",), False)
    assert subject_of([deal], config_of()) == (("tech",), True)


@pytest.mark.parametrize("name", ["en", "zh", "sections"])
def test_the_lists_name_each_category_and_no_other(name):
    headings = {heading.removesuffix(" hints") for heading in bundled.sections(f"categories/{name}")}
    assert headings - {"misleading"} == {*CATEGORIES, "routine"}


def test_a_storys_subject_needs_no_jieba():
    code = "import sys, buzz.stories.subjects; sys.exit('jieba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def told_by_outlets(*titles, **fields):
    entries = [entry_of(title, source=f"outlet-{number}", **fields) for number, title in enumerate(titles)]
    return subject_of(entries, config_of()).categories


def test_a_story_has_each_category_that_several_outlets_give_it():
    crime = ["Police arrest chief after stabbing", "Police charge chief with murder"]
    both = "Police arrest chief for murder as shares slide"
    assert told_by_outlets(*crime, both, both) == ("society", "business")
    assert told_by_outlets(*crime, both) == ("society",)


def test_the_trade_press_adds_its_beat_but_never_sets_the_first_category():
    assert told_by_outlets(*["两国外长会晤后宣布停火"] * 2, url="https://cls.cn/1", rank=1) == ("world", "business")
    assert told_by_outlets(*["这到底是怎么回事"] * 2, url="https://cls.cn/1", rank=1) == ()


def test_an_own_review_has_no_news_category():
    title = "Crashed during the Premier League final and I missed the goal"
    review = entry_of(title, channel="own", rating=1)
    assert entry_of(title, channel="community", rating=1).category == "sports" and review.category is None
    assert not subject_of([replace(review, category="sports")], config_of()).categories
