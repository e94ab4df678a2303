import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.events import event_of, events_of

BEIJING = "+08:00"


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("2019.05.25 - 05.26", "2019-05-25", "2019-05-26"),
        ("2019.12.30-01.02", "2019-12-30", "2020-01-02"),
        ("2018 .10. 18--10.19", "2018-10-18", "2018-10-19"),
        ("2018. 10.31    19：30", "2018-10-31T19:30", None),
        ("2017/04/24---2017/04/26", "2017-04-24", "2017-04-26"),
        ("2026-05-01~05-03", "2026-05-01", "2026-05-03"),
        ("2026-05-01 19:30-22:00", "2026-05-01T19:30", "2026-05-01T22:00"),
        ("2026.05.01 周五 22:00-02:00", "2026-05-01T22:00", "2026-05-02T02:00"),
        ("2026年5月1-3日", "2026-05-01", "2026-05-03"),
        ("二〇二六年五月一日", "2026-05-01", "2026-05-01"),
        ("2026年5月1日22时至次日5时", "2026-05-01T22:00", "2026-05-02T05:00"),
        ("2026年3月5日(星期四)下午2时至5时30分", "2026-03-05T14:00", "2026-03-05T17:30"),
        ("12月31日14时至2026年1月1日4时", "2025-12-31T14:00", "2026-01-01T04:00"),
        ("26日上午", "2025-12-26", "2025-12-26"),
        ("30日至2日", "2025-12-30", "2026-01-02"),
        ("1月3日、4日", "2026-01-03", "2026-01-04"),
        ("今天（12月27日）", "2025-12-27", "2025-12-27"),
        ("今（27）日凌晨5时许", "2025-12-27T05:00", None),
        ("明晚8点半", "2025-12-28T20:30", None),
        ("下周三", "2025-12-31", "2025-12-31"),
        ("May 25-26, 2019", "2019-05-25", "2019-05-26"),
        ("30 Dec - 2 January 2027", "2026-12-30", "2027-01-02"),
        ("Mon, May 25, 2026, 7-9 pm", "2026-05-25T19:00", "2026-05-25T21:00"),
        ("25/05/2026", "2026-05-25", "2026-05-25"),
        ("25.-27.05.2026", "2026-05-25", "2026-05-27"),
        ("25th May 2026 at 7.30pm", "2026-05-25T19:30", None),
        ("25-May-26", "2026-05-25", "2026-05-25"),
        ("20260501", "2026-05-01", "2026-05-01"),
        ("46000", "2025-12-09", "2025-12-09"),
        ("2026-05-01T11:00:00Z", "2026-05-01T19:00", None),
    ],
)
def test_free_text_gives_the_start_and_end(text, start, end):
    event = event_of(date_text=text, city="北京", published_at="2025-12-27")
    expected = [moment + f":00{BEIJING}" * ("T" in moment) if moment else None for moment in (start, end)]
    assert [event.start, event.end] == expected
    assert event.flags == ()


@pytest.mark.parametrize(
    ("row", "flag", "start"),
    [
        ({"start": "2026-07-24", "end": "1970-07-29"}, "end_before_start", "2026-07-24"),
        ({"date_text": "2026.5.26-5.25"}, "end_before_start", "2026-05-26"),
        ({"start": "2026-07-24", "end": "soon"}, "unreadable_end", "2026-07-24"),
        ({"date_text": "常年"}, "no_fixed_date", None),
        ({"date_text": "2026年2月30日"}, "unreadable_date", None),
        ({"date_text": "01/02/2026"}, "ambiguous_date", None),
        ({"date_text": "26.05.01"}, "ambiguous_date", None),
        ({}, "no_date", None),
    ],
)
def test_a_bad_date_is_flagged_and_its_listing_kept(row, flag, start):
    event = event_of(city="上海", **row)
    assert (event.flags, event.start, event.end) == ((flag,), start, None)


def test_a_date_without_a_year_takes_the_titles_or_says_that_it_is_assumed():
    titled, bare = (event_of(title=title, date_text="10月29日", city="济南") for title in ("2023泉水节", "泉水节"))
    assert (titled.start, titled.flags) == ("2023-10-29", ())
    assert (bare.start, bare.flags) == ("2026-10-29", ("date_assumed",))


def test_a_cited_law_does_not_lend_its_year():
    text = "根据2021年4月29日修订的法律，12月14日4时至14时，临江大道禁止通行。\n2025年12月1日"
    assert event_of(title="广州交通管制", text=text).start == "2025-12-14T04:00:00+08:00"


def test_a_closing_day_is_the_last_of_the_stated_length():
    event = event_of(title="茶博会闭幕", text="为期4天的茶博会19日在南宁闭幕。", published_at="2025-09-19")
    assert (event.start, event.end) == ("2025-09-16", "2025-09-19")


def test_a_time_is_local_to_its_city():
    assert event_of(start="2026-07-01 20:00", city="London").start == "2026-07-01T20:00:00+01:00"
    assert event_of(start="2026-07-02T01:00:00Z", city="Chicago").start == "2026-07-01T20:00:00-05:00"


@pytest.mark.parametrize(
    ("title", "text", "expected"),
    [
        (
            "关于召开某省第十四届人民代表大会第三次会议的决定",
            "（2025年11月28日某省人大常委会第十九次会议通过）\n会议于2026年1月20日在南京召开。",
            ("meeting", "南京", "2026-01-20", None),
        ),
        (
            "第九届灯具博览会筹备就绪",
            "组委会3月2日举行发布会。报名3月20日截止，展会将于4月8日至10日在浙江义乌举办。",
            ("exhibition", "金华", "2026-04-08", "2026-04-10"),
        ),
        (
            "港口论坛改期",
            "原定于4月3日在大连举行的论坛延期至5月9日举行。",
            ("meeting", "大连", "2026-05-09", "2026-05-09"),
        ),
        (
            "关于花展期间采取临时交通管制的通告",
            "花展于4月1日至20日举行。\n一、4月4日8时至18时，海淀区香山路禁止货车通行。\n"
            "二、4月5日8时至20时，香山南路封闭。\n北京市公安局\n2026年3月25日",
            ("traffic", "北京", "2026-04-04T08:00:00+08:00", "2026-04-05T20:00:00+08:00"),
        ),
        (
            "关于南京路交通管制的通告",
            "具体时间另行通知。\n上海市公安局\n2026年3月25日",
            ("traffic", "上海", None, None),
        ),
        (
            "港口论坛开幕",
            "新华社北京3月3日电 为期三天的论坛2日在法国巴黎开幕。",
            ("meeting", "Paris", "2026-03-02", "2026-03-04"),
        ),
    ],
)
def test_a_notice_gives_the_date_and_city_of_its_event_and_not_its_own(title, text, expected):
    event = event_of(title=title, text=text, published_at="2026-03-03")
    assert (event.category, event.city, event.start, event.end) == expected


PIECES = "2026 12 31 0 24 99 年 月 日 号 时 分 点 半 至 - . / : T Z + "
PIECES += "上午 晚 今天 次日 下周 三 十 ( ) 、 may pm to 为期 天 第 届 ٣ ² \n 电"
SCRAPS = st.lists(st.sampled_from([*PIECES.split(" "), " "]), max_size=14).map("".join)


@given(st.lists(st.tuples(SCRAPS, SCRAPS, SCRAPS, st.sampled_from(["weather", "traffic", ""])), min_size=5, max_size=9))
def test_no_scrap_of_a_date_loses_a_listing_or_gives_an_end_before_the_start(scraps):
    rows = [
        {"title": f"活动{a}", "category": category, "start": a, "end": b, "text": b + c + a, "published_at": c}
        for a, b, c, category in scraps
    ]
    events = events_of(*rows)
    assert sum(len(event.listings) for event in events) == len(rows)
    assert all(event.end[:10] >= event.start[:10] for event in events if event.end)
