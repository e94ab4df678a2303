import random
import zlib
from collections import defaultdict

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from buzz.dates.numbers import in_digits
from buzz.ledger import reposts
from buzz.ledger.reposts import RepostSearch
from buzz.ledger.reposts_table import SignatureTable
from buzz.models.times import DAY, HOUR, hour_of
from buzz.text.reposts.signature import split_signature
from tests.support.text import NOON, config_of, entry_of

CONFIG = config_of()
WORDS = "港口货轮工人合同码头航线价格仓库海关订单司机铁路风暴保险燃油吊车客户账单灯塔渔船"
WORDS = [WORDS[at : at + 2] for at in range(0, len(WORDS), 2)]


def article(seed, clauses=40):
    pick = random.Random(seed)
    return ["".join(pick.sample(WORDS, 5)) + "。" for _ in range(clauses)]


def fold(batches, config=CONFIG):
    """Each copy's original, after the batches arrive in turn."""
    hours, originals = defaultdict(dict), {}
    for batch in batches:
        new = [msgspec.structs.replace(entry) for entry in batch]
        for entry in new:
            hours[hour_of(entry.at)][entry.id] = entry
        tables = [SignatureTable.unpack(SignatureTable.build(hours[hour].values()).pack()) for hour in sorted(hours)]
        for link in RepostSearch(new, config).links(tables):
            assert link.copy_id not in originals
            originals[link.copy_id] = hours[hour_of(link.copy_at)][link.copy_id].repost_of = link.original_id
    return originals


def is_repost(first, second, config=CONFIG, later=HOUR):
    pair = [entry_of(name="first", **first), entry_of(name="second", at=NOON + later, **second)]
    return fold([pair[:1], pair[1:]], config) == {"second": "first"}


def test_the_same_cleaned_address_is_a_repost():
    first = {"title": "台风登陆", "url": "https://www.news.example/a/1?utm_source=x"}
    assert is_repost(first, {"title": "学校停课", "url": "http://news.example/a/1/"})
    assert not is_repost(first, {"title": "学校停课", "url": "http://news.example/a/2"})
    assert not is_repost(*({"title": title, "url": "https://news.example/"} for title in ("台风登陆", "学校停课")))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("程序员必须掌握的10个调试技巧", "【原创首发】程序员必须掌握的十个调试技巧"),
        ("程序员必须掌握的10个调试技巧", "原创首发：程序员必须掌握的 10 个调试技巧！"),
        ("程序员必须掌握的10个调试技巧", "原创首发程序员必须掌握的１０个调试技巧（图）_某某新闻网"),
        ("港口去年吞吐量达3.5万吨", "港口去年吞吐量達三萬五千噸"),
        ("暴雨致多条铁路线路停运旅客滞留车站", "暴雨致多条铁路线路临时停运旅客滞留车站"),
        ("Three ferries collide in thick fog near harbour", "BREAKING: 3 Ferries Collide In Thick Fog Near Harbour"),
    ],
)
def test_titles_that_differ_only_in_form_are_reposts(first, second):
    assert is_repost({"title": first}, {"title": second})


@pytest.mark.parametrize(
    ("frame", "one", "other"),
    [
        ("山区发生{}级地震，救援队伍连夜赶赴灾区展开搜救工作", "5.1", "6.1"),
        ("高速公路发生多车追尾事故造成{}人受伤，交警提醒司机减速慢行", "三", "五"),
        ("{}发布暴雨红色预警，全市中小学停课，地铁公交暂停运营", "广州", "深圳"),
        ("{}发布暴雨红色预警，全县中小学停课，公交客运暂停运营", "蒲洼县", "岚溪县"),
        ("原副局长{}涉嫌严重违纪违法，正在接受纪律审查和监察调查", "王建军", "李志强"),
        ("Coach {} resigns after long losing streak leaves club facing relegation battle", "Okafor", "Delgado"),
        ("{} Resigns After Long Losing Streak Leaves Club Facing Relegation Battle", "Okafor", "Delgado"),
        ("Heavy floods in {} force schools and railway lines to close as rivers burst banks", "Spain", "Italy"),
    ],
)
def test_titles_that_differ_in_a_number_place_or_name_are_not(frame, one, other):
    titles = [{"title": frame.format(word)} for word in (one, other)]
    assert not is_repost(*titles)
    assert is_repost(*({**title, "content": "".join(article(1))} for title in titles))


def test_an_edited_body_is_a_repost_under_another_title():
    text = "".join(article(1))
    edited = text.replace("。", " ").replace("灯塔", "塔楼")
    assert is_repost({"title": "港口罢工", "content": text}, {"title": "航运停摆", "content": edited})
    assert not is_repost({"title": "港口罢工", "content": text}, {"title": "航运停摆", "content": "".join(article(2))})


@pytest.mark.parametrize("start", [0, 17, 250])
def test_an_excerpt_is_a_repost_from_anywhere_in_the_whole(start):
    whole = article(1, 280)
    excerpt = {"title": "航运停摆", "content": "".join(whole[start : start + 9])}
    assert is_repost({"title": "港口罢工", "content": "".join(whole)}, excerpt)


def test_a_quotation_or_a_shared_footer_is_no_repost():
    footer = article(9, 9)
    one, other = ("".join(article(seed, 8) + footer) for seed in (1, 2))
    assert not is_repost({"title": "港口罢工", "content": one}, {"title": "航运停摆", "content": other})


def test_a_columns_name_over_different_articles_is_no_repost():
    assert not is_repost(*({"title": "港口周刊", "content": "".join(article(seed))} for seed in (1, 2)))


def test_the_window_is_a_setting():
    same = {"title": "台风登陆学校停课"}
    assert is_repost(same, same, later=3 * DAY)
    assert not is_repost(same, same, later=3 * DAY + 1)
    assert is_repost(same, same, config_of(buzz_yaml="reposts: {days: 4}"), later=3 * DAY + 1)


def test_the_users_own_data_has_no_reposts():
    complaint = {"content": "更新以后一直闪退", "channel": "own", "url": "https://app.example/page"}
    assert not is_repost(complaint, complaint)
    assert is_repost(*[{**complaint, "channel": "community"}] * 2)


@given(st.randoms(use_true_random=False), st.integers(1, 6))
def test_the_order_of_arrival_does_not_decide_what_is_a_repost(shuffler, size):
    pick = random.Random(size)
    titles = [" ".join(WORDS[start : start + length]) for start in (0, 1, 10) for length in (8, 9, 10)]
    entries = [entry_of(pick.choice(titles), name=f"n{n}", at=NOON + pick.randrange(9) * DAY // 2) for n in range(14)]
    at_once = fold([entries])
    shuffler.shuffle(entries)
    in_batches = fold([entries[at : at + size] for at in range(0, len(entries), size)])
    assert at_once
    assert in_batches.keys() == at_once.keys()


@pytest.mark.parametrize("alike", [True, False])
def test_a_flood_takes_a_bounded_number_of_comparisons(monkeypatch, alike):
    comparisons = []
    monkeypatch.setattr(reposts, "is_copy", lambda *_: comparisons.append(1) or alike)
    post = entry_of("台风登陆学校停课")
    flood = [msgspec.structs.replace(post, id=f"n{n:04}", at=NOON + n) for n in range(600)]
    assert len(fold([flood[300:], flood[:300]])) == (599 if alike else 0)
    assert len(comparisons) <= (600 if alike else 600 * 10 * reposts.MAX_MISSES)


def test_a_table_of_another_format_matches_nothing():
    entry = entry_of("台风登陆学校停课")
    table = SignatureTable.unpack(msgspec.msgpack.encode([99, "another layout"]))
    assert list(RepostSearch([entry], CONFIG).links([table])) == []


def test_signatures_stay_the_same_between_releases():
    """A change to these fields needs a new signature FORMAT."""
    entry = entry_of("港口罢工 Dockers strike", "".join(article(1)), url="https://news.example/1")
    rest = split_signature(entry.signature)[1]
    first_fields = msgspec.msgpack.encode(msgspec.msgpack.decode(rest)[:6])
    assert zlib.crc32(entry.signature.removesuffix(rest) + first_fields) == 3816845078


@pytest.mark.parametrize(
    ("title", "copied"),
    [("暴雨致多条铁路线路临时停运旅客滞留车站", True), ("暴雨致三条铁路线路停运旅客滞留车站", False)],
)
def test_a_signature_that_was_stored_without_a_headline_is_still_compared(title, copied):
    stored = entry_of("暴雨致多条铁路线路停运旅客滞留车站", name="old")
    stored.signature = bytes.fromhex(
        "0105d7b7e4052dcfef31452ef937f0be599cf7e3e6be960000c412686034653ed8dca5642cd63a864c1221fec3c400c400c400"
    )
    assert bool(fold([[stored], [entry_of(title, name="new", at=NOON + HOUR)]])) is copied


STRIKE, STRIKE_ZH = "Port workers end strike after pay deal", "港口工人达成加薪协议后结束罢工"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (STRIKE, f"{STRIKE} - Example Herald"),
        (f"{STRIKE} | Harbourside", f"{STRIKE} – The Northern Example Gazette"),
        (f"{STRIKE} - example.co.uk", f"{STRIKE} | Business | Channel 9 News"),
        (STRIKE.title(), f"{STRIKE.title()} - The New York Times"),
        (STRIKE, f"Analysis: {STRIKE} (Reuters)"),
        (STRIKE, f"Morning Brief | {STRIKE}"),
        (f"{STRIKE_ZH} - 示例新闻网", f"{STRIKE_ZH}_北京日报"),
        (f"【财经早餐】{STRIKE_ZH}", f"海港观察丨{STRIKE_ZH}"),
        (STRIKE_ZH, f"记者调查：{STRIKE_ZH}（示例晚报）"),
    ],
)
def test_a_publisher_or_a_column_makes_no_new_item(first, second):
    assert is_repost({"title": first}, {"title": second})


@pytest.mark.parametrize(
    ("frame", "one", "other"),
    [
        ("City council {} plan to build new stadium beside the harbour after long debate", "approves", "rejects"),
        ("Regulator says airline {} be allowed to resume night flights from the city airport", "will", "won't"),
        ("Regulator says airline will {} be allowed to resume night flights from the city airport", "", "not"),
        ("Union members vote {} new pay offer from port owners after weeks of talks", "for", "against"),
        ("Union members {} accept new pay offer from port owners after weeks of talks", "", "may"),
        ("{} in extra time to reach the final of the national cup", "Rovers beat Albion", "Albion beat Rovers"),
        ("Bank moves its main lending rate {} percent as prices keep changing", "from 3 to 4", "from 4 to 3"),
        ("Ferry fire leaves {} dead as rescuers search the harbour through the night", "one", "two"),
        ("Stadium plan goes before the city council after long debate - {}", "mayor agrees", "mayor objects"),
        ("Heavy floods force schools and railway lines to close - {}", "Spain", "Italy"),
        ("{}: Port strike must end before the holiday season begins", "Okafor", "Delgado"),
        ("国内成品油价格今晚24时起{} 私家车加满一箱油费用有变化", "上调", "下调"),
        ("监管部门表示航空公司{}获准恢复市区机场夜间航班运营", "", "未"),
        ("航空公司{}恢复市区机场夜间航班运营旅客可以改签", "", "否认"),
        ("【{}】暴雨红色预警发布全市中小学停课地铁暂停运营", "广州", "深圳"),
        ("{}暴雨红色预警发布全市中小学停课地铁暂停运营", "", "【辟谣】"),
    ],
)
def test_headlines_that_differ_in_what_they_say_are_different_news(frame, one, other):
    assert not is_repost({"title": frame.format(one)}, {"title": frame.format(other)})


@pytest.mark.parametrize(
    ("one", "other", "copied"),
    [
        ("https://news.example/live#post-1", "https://news.example/live#post-2", False),
        ("https://news.example/changes#search", "https://news.example/changes", False),
        ("https://news.example/a#comments", "https://news.example/a", True),
        ("https://out.example/go?t=1&url=https%3A%2F%2Fnews.example%2Fa", "https://news.example/a", True),
    ],
)
def test_an_anchor_names_another_item_and_a_redirect_does_not(one, other, copied):
    assert is_repost({"title": "台风登陆", "url": one}, {"title": "学校停课", "url": other}) is copied


@pytest.mark.parametrize(
    ("written", "digits"),
    [
        ("十五 二十 一百零八 两千 二〇二六", "15 20 108 2000 2026"),
        ("1.5万 一亿三千万 3万亿 百分之五", "15000 130000000 3000000000000 5"),
        ("Twenty-one 1,200 $3m 2 billion 8th 5%", "21 1200 $3000000 2000000000 8 5"),
    ],
)
def test_number_spellings(written, digits):
    assert in_digits(written) == digits


@pytest.mark.parametrize(
    "labels",
    [
        ("Commentary: ", "Opinion | "),
        ("Commentary: ", "Wrenna Tidemark: "),
        ("George Will: ", "Op-Ed: "),
        ("Wrenna Tidemark | ", ""),
        ("Guest view: ", "Column: "),
    ],
)
@pytest.mark.parametrize("column", ["Why the night ferry matters to islanders", "The Night Ferry Is Our Last Lifeline"])
def test_a_column_under_another_label_is_a_copy(labels, column):
    assert is_repost(*({"title": label + column} for label in labels))


@pytest.mark.parametrize(
    "speakers", [("Joe Biden", "Donald Trump"), ("New York", "Opinion"), ("Fact Check", "Opinion")]
)
def test_other_words_before_a_colon_are_part_of_the_news(speakers):
    assert not is_repost(*({"title": f"{speaker}: The night ferry will run all winter"} for speaker in speakers))


def test_a_chinese_column_under_its_writers_name_is_a_copy():
    assert is_repost(*({"title": f"{label}：夜间轮渡关系海岛居民的生计"} for label in ("评论", "胡锡进")))
