import json
from contextlib import contextmanager, suppress

import pytest
import yaml

from buzz.adapters.stores.event_store import read_changes, read_demand, read_events
from buzz.adapters.stores.inbox import LISTINGS_PREFIX
from buzz.config.config import Config
from buzz.delivery.readers import readers
from buzz.local.demo.made_up_events import event_pages, event_sources
from buzz.local.emulator.stack import LocalStack
from buzz.models.alert import alert_from
from buzz.models.times import DAY, HOUR, iso
from buzz.sources.records.messages import envelopes
from tests.faults.injection import Crash, CrashAt, Injector, NoFaults
from tests.support.events import NOW
from tests.support.sites import Site

FAIR = {"listing_id": "f", "title": "全球风筝博览会", "city": "潍坊", "start": "2026-04-18", "end": "2026-04-20"}
FAIR |= {"attendance": 80_000}
GIG = {"listing_id": "g", "title": "云知遥演唱会", "city": "上海", "start": "2026-05-01T19:30"}
STORM = {"listing_id": "44030041600000_20260401090000", "title": "深圳市发布台风橙色预警", "start": "2026-04-01T09:00"}
ZONE = "timezone: Asia/Shanghai\n"


class Radar:
    def __init__(self, stack):
        self.stack = stack

    def put(self, source, *listings, kind="damai", ago=0):
        """A whole poll, as the process function leaves it."""
        notes = {"kind": kind, "listed": [row["listing_id"] for row in listings if "listing_id" in row]}
        (body,) = envelopes("listings", source, listings, self.stack.now - ago, notes)
        self.bucket.put(f"{LISTINGS_PREFIX}{self.stack.now}-{source}-{ago}.json", body.encode())

    def poll(self, source, *listings, **more):
        """Returns the changes that it brings."""
        self.stack.move_clock(self.stack.now + HOUR)
        self.put(source, *listings, **more)
        self.stack.invoke("radar")
        return [(change["change"], change["title"]) for change in read_changes(self.bucket, self.stack.now - 1)]

    @property
    def bucket(self):
        return self.stack.services.bucket

    @property
    def events(self):
        return read_events(self.bucket)["events"]

    def inject(self, plan, interleave=None):
        injector = Injector(self.stack, plan, interleave)
        self.stack.cold_start()  # a client takes its hooks when it is made
        return injector

    def alerts(self):
        found = []
        while messages := self.stack.receive("notify"):
            found += [json.loads(message["body"])["alert"] for message in messages]
            self.stack.delete("notify", messages)
        return found


@contextmanager
def running(functions=("radar",), environment=None, **files):
    files = {"buzz.yaml": ZONE} | {name.replace("_yaml", ".yaml"): text for name, text in files.items()}
    with LocalStack(files, start=NOW, functions=functions, environment=environment or {}) as stack:
        yield Radar(stack)


def test_an_event_keeps_its_id_through_its_life():
    with running() as radar:
        assert radar.poll("a", FAIR) == [("new", FAIR["title"])]
        (first,) = radar.events
        assert radar.poll("b", FAIR | {"listing_id": "x", "title": "第九届风筝展"}) == []
        assert radar.poll("a", FAIR | {"venue": "鲁台会展中心"}) == [("changed", FAIR["title"])]
        later = FAIR | {"venue": "鲁台会展中心", "start": "2026-06-01", "end": "2026-06-03"}
        assert radar.poll("a", later) == [("postponed", FAIR["title"])]
        assert radar.poll("a", FAIR, ago=2 * HOUR) == []  # an old poll that came late
        assert radar.poll("a", later | {"status": "已取消"}) == [("cancelled", FAIR["title"])]
        (last,) = radar.events
        assert (last["event_id"], last["listings"], last["start"]) == (first["event_id"], ["f", "x"], "2026-06-01")
        assert (last["first_seen"], last["changed_at"]) == (first["first_seen"], iso(radar.stack.now))
        assert read_demand(radar.bucket)["cities"] == []
        assert json.loads(radar.bucket.get("events/daily/2026-04-01.json"))["events"] == [last]


def test_leaving_a_calendar_cancels_but_leaving_a_search_does_not():
    with running() as radar:
        radar.poll("search", GIG)
        radar.poll("calendar", FAIR, GIG, kind="ical")
        assert radar.poll("search", GIG | {"listing_id": "other"}) == []
        assert radar.poll("calendar", kind="ical") == []
        assert radar.poll("calendar", GIG, kind="ical") == [("cancelled", FAIR["title"])]
        assert radar.poll("calendar", FAIR, GIG, kind="ical") == [("changed", FAIR["title"])]


def test_a_warning_alerts_once_again_when_worse_and_when_lifted():
    with running() as radar:
        mild = STORM | {"listing_id": "51010041600000_20260401090000", "title": "成都市发布大雾黄色预警"}
        worse = {
            "listing_id": "44030041600000_20260401120000",
            "title": "深圳市发布台风红色预警",
            "start": "2026-04-01T12:00",
        }
        sent = []
        for warnings in ([STORM, mild], [STORM], [worse], []):
            radar.poll("nmc", *warnings, kind="nmc")
            sent.append(
                [(alert["kind"], alert["city"], alert["severity"], alert["status"]) for alert in radar.alerts()]
            )
        assert sent == [
            [("new", "深圳", "severe", "scheduled")],
            [],
            [("update", "深圳", "extreme", "scheduled")],
            [("update", "深圳", "extreme", "lifted")],
        ]
        assert radar.events == []


def test_a_province_wide_warning_alerts_those_who_follow_one_of_its_cities():
    followers = yaml.safe_dump(
        [{"name": city, "email": "a@example.com", "cities": [city]} for city in ("Changsha", "Xian")]
    )
    with running() as radar:
        radar.poll(
            "nmc", {"listing_id": "w", "title": "湖南省发布暴雨红色预警", "start": "2026-04-01T09:00"}, kind="nmc"
        )
        (alert,) = radar.alerts()
    assert [reader.wants(alert_from(alert)) for reader in readers(Config({"subscribers.yaml": followers}))] == [
        True,
        False,
    ]


def test_a_warning_that_stays_listed_outlasts_its_first_day_without_a_second_alert():
    with running() as radar:
        radar.poll("nmc", STORM, kind="nmc")
        radar.stack.advance(NOW + 2 * DAY)
        assert (len(radar.events), len(radar.alerts())) == (1, 1)


def test_an_override_takes_effect_without_new_listings_and_lasts():
    with running() as radar:
        radar.poll("a", FAIR, FAIR | {"listing_id": "k", "title": "鸢都纸鸢节"})
        ids = [event["event_id"] for event in radar.events]
        radar.stack.push({"buzz.yaml": ZONE, "event_overrides.yaml": yaml.safe_dump({"merge": [ids]})})
        radar.stack.advance(radar.stack.now + DAY)
        (event,) = radar.events
        assert event["event_id"] in ids
        assert [change["change"] for change in read_changes(radar.bucket, 0)] == ["new", "new", "merged"]


def test_a_saved_correction_reaches_the_published_calendar_and_the_digests_changes():
    with running() as radar:
        radar.poll("a", FAIR | {"attendance": None})
        assert {row["arrivals"] for row in read_demand(radar.bucket)["cities"]} == {0}
        learned = "[{city: Weifang, category: exhibition, event: 风筝博览会, travellers: 30000}]"
        radar.stack.push({"buzz.yaml": ZONE, "event_corrections.yaml": learned})
        radar.stack.advance(radar.stack.now + DAY)
        assert sum(row["arrivals"] for row in read_demand(radar.bucket)["cities"]) == 30_000
        assert [change["major"] for change in read_changes(radar.bucket, 0)] == [False, True]
        assert [change["size_is_unknown"] for change in read_changes(radar.bucket, 0)] == [True, False]


def test_time_alone_retires_an_event_and_brings_a_far_one_into_view():
    with running() as radar:
        assert radar.poll("a", FAIR, GIG | {"start": "2027-04-15"}) == [("new", FAIR["title"])]
        radar.stack.move_clock(NOW + 21 * DAY)
        radar.stack.invoke("radar")
        assert [event["title"] for event in radar.events] == [GIG["title"]]
        assert read_changes(radar.bucket, NOW + DAY)[0]["change"] == "new"


def test_a_tick_without_listings_or_news_is_three_lists_and_a_read():
    with running() as radar:
        assert "idle_until" in radar.stack.invoke("radar")
        assert read_events(radar.bucket) is None
        radar.poll("a", FAIR)
        injector = radar.inject(NoFaults())
        assert radar.stack.invoke("radar") == {"idle_until": NOW + 14 * HOUR}
        cold = injector.plan.calls
        radar.stack.invoke("radar")
        assert injector.plan.calls - cold == 4


def test_bad_listings_are_set_aside_and_the_rest_kept():
    with running() as radar:
        radar.bucket.put(f"{LISTINGS_PREFIX}0-broken.json", b"{")
        radar.poll("a", FAIR, {"city": "上海"}, "text")
        (key,) = radar.bucket.keys("rejected/radar/")
        assert (len(radar.events), len(radar.bucket.get(key).splitlines())) == (1, 3)
        assert not list(radar.bucket.keys(LISTINGS_PREFIX))


def outcome(plan):
    with running() as radar:
        radar.poll("a", FAIR)
        radar.put("a", FAIR | {"status": "cancelled"}, GIG, {"bad": 1}, ago=-1)
        radar.put("nmc", STORM, kind="nmc")
        injector = radar.inject(plan)
        with suppress(Crash):
            radar.stack.invoke("radar")
        injector.plan = NoFaults()
        radar.stack.cold_start()
        radar.stack.invoke("radar")
        files = {key: radar.bucket.get(key) for key in radar.bucket.keys("events/")}
        return (
            files,
            list(radar.bucket.keys("work/listings")),
            list(radar.bucket.keys("rejected/")),
            {a["alert_id"] for a in radar.alerts()},
        )


@pytest.mark.slow
def test_a_crash_before_or_after_any_call_changes_nothing():
    clean = outcome(counting := NoFaults())
    assert len(clean[3]) == 1
    assert counting.calls > 12
    for call in range(1, counting.calls + 1):
        for when in ("before", "after"):
            assert outcome(CrashAt(call, when)) == clean, (call, when)


@pytest.mark.slow
def test_a_second_run_in_the_middle_of_the_first_loses_nothing():
    class Overlap(NoFaults):
        def __init__(self, at):
            super().__init__()
            self.at = at

        def before_call(self):
            super().before_call()
            return "interleave" if self.calls == self.at else None

    for call in range(1, 16):
        with running() as radar:

            def other_run(radar=radar):
                radar.put("b", GIG)
                radar.stack.invoke("radar")

            radar.put("a", FAIR)
            injector = radar.inject(Overlap(call), other_run)
            radar.stack.invoke("radar")
            radar.stack.invoke("radar")
            assert injector.plan.calls > call
            assert len(radar.events) == len(read_changes(radar.bucket, 0)) == 2, call


def test_mentions_and_search_results_count_as_attention():
    with Site() as site:
        site.pages["/search"] = {"searchInformation": {"totalResults": "2500000"}}
        settings = f"events: {{search_url: '{site.url}/search?q={{query}}&key={{key}}', searches_per_day: 1}}"
        secret = {"BUZZ_SECRET_SEARCH_KEY": "k"}
        with running(("process", "detect", "radar"), secret, buzz_yaml=ZONE + settings) as radar:
            titles = ("云知遥上海演唱会今日开票", "云知遥演唱会官宣上海站", "云知遥发布新专辑", "上海演唱会市场火热")
            radar.stack.send(json.dumps({"source": "news", "title": t, "produced_at": iso(NOW - 60)}) for t in titles)
            radar.stack.advance(NOW + 600)
            radar.poll("a", GIG, GIG | {"listing_id": "later", "title": "岚与鹿演唱会", "start": "2026-06-01"})
            radar.poll("a", GIG)
            assert [(event["mentions"], event["search_results"]) for event in radar.events] == [
                (2, 2_500_000),
                (0, None),
            ]
        assert [visit.query for visit in site.visits] == [{"q": "云知遥演唱会", "key": "k"}]


def test_polled_sources_reach_the_calendar_and_a_dead_one_is_not_a_quiet_day():
    with Site() as site:
        site.pages = {path: body for path, (_, body) in event_pages(NOW).items()}
        site.pages["/police/"] = (
            '<html><a href="/">首页</a><a href="1.html">关于龙舟赛期间采取交通管制的通告</a></html>'
        )
        site.pages["/police/1.html"] = (
            "<html><h1>通告</h1><p>4月9日8时至12时，滨江路封闭。</p><p>2026年3月30日</p></html>"
        )
        police = {"name": "police", "kind": "notices", "url": f"{site.url}/police/", "city": "长沙"}
        sources = yaml.safe_dump([*event_sources(site.url), police])
        with running(("dispatch", "fetch", "process", "radar"), sources_yaml=sources) as radar:

            def states(city):
                radar.stack.run("dispatch")
                radar.stack.run("radar")
                return {
                    row["category"]: row["state"]
                    for row in read_demand(radar.bucket)["coverage"]
                    if row["city"] == city
                }

            assert states("长沙") == dict.fromkeys(
                ("meeting", "exhibition", "sports", "concert"), "none"
            ) | dict.fromkeys(("weather", "traffic", "holiday"), "covered")
            assert {event["category"] for event in radar.events} == states("长沙").keys()
            assert [event["start"] for event in radar.events if event["city"] == "长沙"] == [
                "2026-04-09T08:00:00+08:00"
            ]
            site.pages["/police/"] = (403, {}, "")
            radar.stack.move_clock(NOW + 2 * DAY)
            assert states("长沙")["traffic"] == "stale"
