"""Headlines go in as items, and come out as events, changes and alerts. The clock starts on 1 April, at 10:00."""

from contextlib import contextmanager

import pytest
from openpyxl import load_workbook

from buzz.adapters.stores.event_store import read_changes, read_demand
from buzz.config.config import Config
from buzz.delivery.city_news import city_changes
from buzz.delivery.readers import readers
from buzz.models.alert import alert_from
from buzz.models.times import DAY, HOUR
from buzz.render.messages.alert import alert_message
from tests.integration.events.test_radar import GIG, STORM, running
from tests.support.cli import run_buzz
from tests.support.pipeline import fold, item

PLANNERS = """
- {name: south, email: s@example.com, cities: [深圳]}
- {name: east, email: e@example.com, cities: [上海, Lisbon]}
"""
READERS = [one for one in readers(Config({"subscribers.yaml": PLANNERS})) if one.subscriber.cities]


@contextmanager
def following():
    with running(("process", "detect", "radar"), subscribers_yaml=PLANNERS) as radar:
        yield radar


def publish(radar, *headlines, after=HOUR, **fields):
    """Returns the radar's alerts."""
    now = radar.stack.now + after
    radar.stack.move_clock(now)
    fields = {"channel": "media", "url": f"https://wire.example/{now}"} | fields
    fold(radar.stack, *(item(f"{now}-{n}", text, now - 60, **fields) for n, text in enumerate(headlines)))
    radar.stack.invoke("radar")
    return [alert_from(alert) for alert in radar.alerts() if "event_id" in alert]


def told(alert):
    return [reader.name for reader in READERS if reader.wants(alert)]


def test_a_provinces_stopped_trains_reach_the_planner_of_its_city_once_and_end_with_the_news():
    with following() as radar:
        (alert,) = publish(radar, "2日广东省内所有列车停运")
        assert (told(alert), alert.start, alert.end) == (["south"], "2026-04-02", "2026-04-02")
        message = alert_message(alert, "en", READERS[0].zone)
        assert message.subject == "From the news, unconfirmed, 广东: 2日广东省内所有列车停运"
        assert publish(radar, "广东省内高铁全部停运") == publish(radar) == []
        (event,) = radar.events
        assert (event["title"], event["start"]) == ("【据新闻，未经证实】2日广东省内所有列车停运", "2026-04-02")
        assert "from_the_news" in event["flags"] and len(event["news"][0]["urls"]) == 2
        assert {row["state"] for row in read_demand(radar.bucket)["coverage"]} <= {"none"}
        (over,) = publish(radar, "广东铁路陆续恢复运行", after=DAY)
        assert (told(over), over.status, over.event_id) == (["south"], "lifted", event["event_id"])
        assert [one["status"] for one in radar.events] == ["lifted"]


def test_the_news_joins_an_official_warning_and_is_still_told():
    with following() as radar:
        radar.poll("nmc", STORM, kind="nmc")
        (official,) = radar.alerts()
        (alert,) = publish(radar, "受台风影响，深圳机场今日航班全部取消")
        (event,) = radar.events
        assert (event["title"], event["status"], alert.event_id) == (STORM["title"], "scheduled", official["event_id"])
        assert [(one["kind"], one["start"]) for one in event["news"]] == [("flights", "2026-04-01")]


def test_a_concert_that_the_news_calls_off_is_marked_and_goes_in_the_digest():
    with following() as radar:
        radar.poll("a", GIG, GIG | {"listing_id": "h", "title": "林未晚演唱会"})
        since = radar.stack.now + 1
        assert publish(radar, "云知遥上海演唱会宣布取消", "2026上海桨板马拉松将于5月10日举行") == []
        changes = city_changes(read_changes(radar.bucket, since), READERS[1])["上海"]
        assert [(one["change"], one["title"], one["start"][:10]) for one in changes] == [
            ("cancelled", "【据新闻，未经证实】云知遥演唱会", "2026-05-01"),
            ("new", "【据新闻，未经证实】2026上海桨板马拉松将于5月10日举行", "2026-05-10"),
        ]
        assert {one["title"]: one["status"] for one in radar.events}["林未晚演唱会"] == "scheduled"


def test_tables_and_profiles_give_the_links(tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    with following() as radar:
        (alert,) = publish(radar, "深圳机场今日关闭")
        (tmp_path / "events").mkdir()
        for name in ("events/latest.json", "events/demand.json"):
            (tmp_path / name).write_bytes(radar.bucket.get(name))
    assert alert.url in run_buzz("events", "show", alert.event_id, "--data", tmp_path).stdout
    run_buzz("events", "list", "--from", "2026-04-01", "--data", tmp_path, "--out", tmp_path / "list.xlsx")
    header, row = load_workbook(tmp_path / "list.xlsx").active.values
    assert row[header.index("links")] == alert.url


def test_english_headlines_give_a_city_and_a_day():
    with following() as radar:
        (alert,) = publish(radar, "Lisbon Airport Closed On Friday For Runway Repairs", "Nice try: flights cancelled")
        assert (told(alert), alert.start, alert.links) == (["east"], "2026-04-03", [radar.events[0]["url"]])


@pytest.mark.parametrize(
    ("headlines", "fields"),
    [
        (["深圳明天或停运列车", "深圳机场关闭？不实", "去年深圳地铁停运两天", "深圳将实行五停", "深圳解除五停"], {}),
        (["Lisbon airport could be closed tomorrow", "Lisbon airport was closed yesterday", "苏永康演唱会取消"], {}),
        (["深圳机场今日关闭"], {"channel": "own"}),
        (["深圳机场今日关闭"], {"channel": "community"}),
    ],
)
def test_guesses_denials_the_past_posts_and_own_data_make_no_event(headlines, fields):
    with following() as radar:
        assert publish(radar, *headlines, **fields) == []
        assert not (radar.bucket.get("events/latest.json") and radar.events)


@pytest.mark.parametrize(
    "headlines",
    [
        ["深圳地铁集团取消发行中期票据", "上海取消地铁单程票押金", "Lisbon Airport shares halted ahead of bid"],
        ["上海楼市高速增长中断", "上海关闭落户绿色通道", "《封城之夜》上海首映", "上海封城四周年"],
        ["深圳ZH9101航班因故障取消", "深圳机场星巴克门店关闭", "深圳一楼盘停工停产", "上海地铁人民广场站3号口封闭"],
        ["深圳机场停车场关闭", "上海高铁新区融资中断", "Lisbon Airport car park closed", "Metro editor axed in Lisbon"],
        ["上海马拉松取消现场领物", "云知遥上海演唱会门票将于4月8日开售", "Poll in Lisbon shows mayor cancelled plans"],
    ],
)
def test_company_news_figures_of_speech_and_small_things_make_no_event(headlines):
    with following() as radar:
        assert publish(radar, *headlines) == []
        assert not (radar.bucket.get("events/latest.json") and radar.events)


@pytest.mark.parametrize(
    ("headline", "first", "last"),
    [
        ("深圳地铁全线停运 恢复时间待定", "04-01", "04-01"),
        ("深圳机场今日关闭 预计明日恢复", "04-01", "04-01"),
        ("Lisbon airport closed until power is restored", "04-01", "04-01"),
        ("Lisbon ferries suspended until Friday", "04-01", "04-03"),
        ("Lisbon airport to close on May 1", "05-01", "05-01"),
    ],
)
def test_a_closure_is_told_with_its_own_days_whatever_is_said_of_its_end(headline, first, last):
    with following() as radar:
        (alert,) = publish(radar, headline)
        assert (alert.status, alert.start, alert.end) == ("scheduled", f"2026-{first}", f"2026-{last}")


def test_a_closure_that_goes_on_is_told_once_and_a_second_one_is_told_too():
    with following() as radar:
        alerts = publish(radar, "深圳机场关闭")
        assert publish(radar, "深圳机场今日仍关闭", after=DAY) == []
        alerts += publish(radar, "深圳机场恢复运行")
        assert publish(radar, "大雾致深圳机场关闭") == []  # a late report
        alerts += (
            publish(radar, "深圳机场再次关闭") + publish(radar) + publish(radar, "深圳机场已恢复") + publish(radar)
        )
        assert publish(radar, "大雾致深圳机场再次关闭") == []
        assert [alert.status for alert in alerts] == ["scheduled", "lifted"] * 2
        assert (alerts[2].headline, len({alert.alert_id for alert in alerts})) == ("深圳机场再次关闭", 4)


def test_news_that_leaves_a_warning_is_not_told_again():
    with following() as radar:
        radar.poll("nmc", STORM, kind="nmc")
        assert len(publish(radar, "深圳地铁今日停运")) == 2
        assert publish(radar, "深圳因暴雨地铁今日停运") == []
        assert len(radar.events) == 2


def test_a_postponed_concert_stays_one_event_when_its_listing_takes_the_new_day():
    with following() as radar:
        radar.poll("a", GIG)
        publish(radar, "云知遥上海演唱会将于5月1日举行")
        publish(radar, "云知遥上海演唱会延期至6月6日")
        radar.poll("a", GIG | {"start": "2026-06-06T19:30"})
        assert [one["start"][:10] for one in radar.events] == ["2026-06-06"]
