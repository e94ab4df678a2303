import time
from types import SimpleNamespace

import pytest

from buzz.models.times import DAY, HOUR, iso
from tests.support.sites import LOGIN_PAGE, START, collecting, entry, rss, source_files


def titles(records):
    return [record["title"] for record in records]


def hot_list(*words, **heats):
    return {"ok": 1, "data": {"realtime": [{"word": word, "num": heats.get(word, 5)} for word in words]}}


def test_the_first_poll_is_backlog_and_later_ones_bring_only_news(site):
    site.pages["/feed"] = rss(1, 2)
    with collecting({"url": f"{site.url}/feed"}) as collector:
        first = collector.poll()
        assert [(item["backlog"], item["first_seen"]) for item in first] == [(True, iso(START))] * 2
        assert collector.poll() == []
        site.pages["/feed"] = rss(3, 1, 2)
        (new,) = collector.poll(minutes=15)
        assert (new["title"], "backlog" in new) == ("Story number 3", False)
        assert collector.health()["state"] == "healthy"
    assert len(site.asked("/feed")) == 2
    assert len(site.asked("/robots.txt")) == 1


def test_an_unchanged_feed_answers_304_and_its_recent_items_are_not_read(site):
    validators = {"ETag": '"v1"', "Last-Modified": "Mon, 02 Mar 2026 03:00:00 GMT"}
    site.pages["/feed"] = lambda visit: (304, {}, "") if "if-none-match" in visit.headers else (200, validators, rss(1))
    with collecting({"url": f"{site.url}/feed"}) as collector:
        collector.poll()
        calls = []
        collector.stack.session.events.register("before-parameter-build", lambda params, **_: calls.append(str(params)))
        collector.stack.cold_start()
        collector.stack.advance(START + 15 * 60)
        assert any("source#status" in call for call in calls)
        assert not any("source#memory" in call or "MessageBody" in call for call in calls)
        assert collector.health()["interval_minutes"] == 30
    asked = site.asked("/feed")[1].headers
    assert [asked["if-none-match"], asked["if-modified-since"]] == list(validators.values())


def test_a_few_new_items_are_remembered_without_a_write_of_their_own(site):
    site.pages["/feed"] = rss(0)
    with collecting({"url": f"{site.url}/feed"}) as collector:
        puts = []
        collector.stack.session.events.register(
            "before-parameter-build.dynamodb.PutItem", lambda params, **_: puts.append(params["Item"]["pk"]["S"])
        )
        collector.poll()
        for number in range(1, 41):
            site.pages["/feed"] = rss(*range(number, max(number - 5, -1), -1))
            assert titles(collector.poll(minutes=15)) == [f"Story number {number}"]
            if number % 7 == 0:
                collector.stack.cold_start()
        assert 2 <= sum(key.startswith("source#memory") for key in puts) <= 4

        site.pages["/feed"] = rss(*range(42))
        collector.stack.push(source_files({"url": f"{site.url}/feed", "interval_minutes": 20}))
        assert titles(collector.poll()) == ["Story number 41"]


def test_a_poll_reads_neither_the_configuration_nor_its_row_more_than_it_must(site, monkeypatch):
    monkeypatch.setattr("buzz.adapters.services.time", SimpleNamespace(time=time.time, monotonic=time.time))
    site.pages["/feed"] = rss(1)
    with collecting({"url": f"{site.url}/feed"}) as collector:
        stack, calls = collector.stack, []
        stack.session.events.register(
            "before-parameter-build", lambda model, **_: calls.append((stack.current_function, model.name))
        )
        collector.poll()
        calls.clear()
        stack.advance(START + 15 * 60)
        assert ("fetch", "PutItem") in calls and ("fetch", "GetObject") not in calls
        assert calls.count(("dispatch", "BatchGetItem")) == 1


def test_the_interval_doubles_to_a_cap_and_shrinks_back(site):
    site.pages["/feed"] = 500, {}, "oops"
    with collecting({"url": f"{site.url}/feed"}) as collector:
        collector.poll()
        assert (collector.health()["state"], collector.health()["last_error"]) == (
            "failing",
            "HTTP 500 Internal Server Error",
        )
        intervals = []
        for number in range(9):
            intervals.append(collector.health()["interval_minutes"])
            if number >= 5:
                site.pages["/feed"] = rss(entry(number, pubDate=""))
            collector.poll(intervals[-1])
        assert intervals == [30, 60, 120, 240, 360, 360, 60, 30, 15]
        assert (collector.health()["state"], collector.health()["last_error"]) == ("healthy", None)


@pytest.mark.parametrize("wait", ["7200", "Mon, 02 Mar 2026 06:00:00 GMT"])
def test_retry_after_is_kept(site, wait):
    site.pages["/feed"] = 429, {"Retry-After": wait}, ""
    with collecting({"url": f"{site.url}/feed"}) as collector:
        collector.poll()
        site.pages["/feed"] = rss(1)
        assert collector.poll(minutes=119) == []
        assert len(collector.poll(minutes=1)) == 1


def test_each_trouble_gets_its_own_state_and_the_rest_goes_on(site):
    old_cache = {"status": "cache", "updatedTime": (START - 3 * DAY) * 1000, "items": [{"title": "旧闻"}]}
    site.pages |= {
        "/robots.txt": "User-agent: buzz\nDisallow: /forbidden",
        "/healthy": rss(1),
        "/quiet": rss(entry(1, pubDate=iso(START - 10 * HOUR))),
        "/frozen": rss(*(entry(n, pubDate=iso(START - 60 * DAY - n * HOUR)) for n in range(5))),
        "/monthly": rss(*(entry(n, pubDate=iso(START - n * 30 * DAY)) for n in range(1, 5))),
        "/api/s": old_cache,
        "/wall": LOGIN_PAGE,
        "/refusing": (403, {}, ""),
        "/broken": b"<rss><channel><item><title>\xff half",
        "/loop": (301, {"Location": "/loop"}, ""),
    }
    expected = {
        "healthy": "healthy",
        "quiet": "quiet",
        "frozen": "stale",
        "monthly": "quiet",
        "wall": "blocked",
        "refusing": "blocked",
        "forbidden": "blocked",
        "broken": "failing",
        "loop": "failing",
        "gone": "failing",
    }
    sources = [{"name": name, "url": f"{site.url}/{name}"} for name in expected]
    with collecting(*sources, {"name": "cache", "kind": "newsnow", "url": site.url, "list": "weibo"}) as collector:
        assert collector.health("healthy")["state"] == "waiting"
        cached = [item for item in collector.poll() if item["source"] == "cache"]
        assert {name: collector.health(name)["state"] for name in expected} == expected
        assert collector.health("cache")["state"] == "stale"
        assert cached[0]["produced_at"] == iso(START - 3 * DAY)
        kept = {rejected.origin: rejected.original for rejected in collector.set_aside()}
        assert kept == {"wall": LOGIN_PAGE.encode(), "broken": site.pages["/broken"]}
    assert not site.asked("/forbidden")


def test_a_site_whose_robots_file_fails_is_not_asked(site):
    site.pages |= {"/robots.txt": (503, {}, ""), "/feed": rss(1)}
    with collecting({"url": f"{site.url}/feed"}) as collector:
        assert collector.poll() == []
        assert "robots.txt" in collector.health()["last_error"]


def test_an_oversize_reply_is_set_aside(site):
    site.pages["/feed"] = lambda _: iter([b"HTTP/1.0 200 OK\r\n\r\n<rss>", b"x" * 1_100_000])
    with collecting({"url": f"{site.url}/feed"}, max_reply_mb=1) as collector:
        collector.poll()
        (rejected,) = collector.set_aside()
        assert "larger than 1 MB" in rejected.reason
        assert rejected.original.startswith(b"<rss>xxx")


def test_a_hot_entry_is_one_item_and_its_moves_are_sightings(site):
    site.pages["/hot"] = hot_list("甲队", "乙队", "丙队")
    with collecting({"kind": "weibo", "url": f"{site.url}/hot"}) as collector:
        first = {item["title"]: item for item in collector.poll()}
        site.pages["/hot"] = hot_list("甲队", "丙队", "丁队", 丙队=9)
        new, moved = collector.poll(minutes=10)
        assert (new["title"], "backlog" in new, "seen_at" in new) == ("丁队", False, False)
        assert (moved["message_id"], moved["produced_at"]) == (first["丙队"]["message_id"], iso(START))
        assert (moved["rank"], moved["heat"], moved["seen_at"]) == (2, 9, iso(START + 600))

        site.pages["/hot"] = hot_list("乙队", "戊队")
        collector.stack.move_clock(START + DAY)
        after_outage, back = collector.poll()
        assert (after_outage["title"], after_outage["backlog"]) == ("戊队", True)
        assert (back["title"], back["produced_at"]) == ("乙队", iso(START))
    assert site.asked("/hot")[0].headers["referer"] == "https://weibo.com/"


def test_entries_are_known_again_when_their_link_or_guid_changes(site):
    site.pages["/feed"] = rss(entry(1, guid="a"), entry(2, guid="b"), entry(3, link="", guid="c"))
    with collecting({"url": f"{site.url}/feed"}) as collector:
        collector.poll()
        moved = entry(1, guid="a", link="https://news.example/1?session=9")
        site.pages["/feed"] = rss(moved, entry(2, "Mended", guid="z"), entry(4, guid="b"), entry(3, link="", guid="c"))
        assert titles(collector.poll(minutes=15)) == ["Story number 4"]


def test_an_item_dated_only_today_gets_the_time_that_it_was_first_seen(site):
    site.pages["/feed"] = rss(entry(1, pubDate="2026-03-02"))
    with collecting({"url": f"{site.url}/feed", "timezone": "Asia/Shanghai"}) as collector:
        assert collector.poll()[0]["produced_at"] == "2026-03-01T16:00:00Z"
        site.pages["/feed"] = rss(entry(2, pubDate="2026-03-02"))
        assert collector.poll(minutes=15)[0]["produced_at"] == iso(START + 900)


def test_paging_stops_at_known_items_and_fills_a_gap_that_an_error_left(site):
    numbers, broken = [2, 1], set()

    def page(visit):
        at = int(visit.query["page"])
        return (500, {}, "") if at in broken else [{"id": n, "t": f"Post {n}"} for n in numbers[2 * at - 2 : 2 * at]]

    site.pages["/api"] = page
    source = {"kind": "json", "url": site.url + "/api?page={page}", "fields": {"title": "t", "message_id": "id"}}
    with collecting(source | {"pages": 5}) as collector:
        collector.poll()
        numbers[:0] = [5, 4, 3]
        assert titles(collector.poll(minutes=15)) == ["Post 5", "Post 4", "Post 3"]
        assert [visit.query["page"] for visit in site.asked("/api")] == ["1", "2", "1", "2"]
        numbers[:0] = [9, 8, 7, 6]
        broken.add(2)
        assert titles(collector.poll(minutes=15)) == ["Post 9", "Post 8"]
        broken.clear()
        assert titles(collector.poll(minutes=30)) == ["Post 7", "Post 6"]


def test_a_lone_entry_that_reuses_its_link_is_new_when_its_headline_and_time_are(site):
    with collecting({"url": f"{site.url}/feed", "priority": "high"}) as collector:
        found = []
        for title, minute in (("Ferry late", 1), ("Ferry late", 2), ("Ferry is late", 2), ("Bridge shut", 3)):
            site.pages["/feed"] = rss(entry(0, title, pubDate=iso(START - HOUR + 60 * minute)))
            found += collector.poll(minutes=3)
    assert titles(found) == ["Ferry late", "Bridge shut"] and found[0]["message_id"] != found[1]["message_id"]


def published(numbers, every=60):
    """Newest first. The numbers count from a day before the start."""
    return [entry(n, pubDate=iso(START - DAY + n * every)) for n in reversed(numbers)]


@pytest.mark.parametrize("pinned", [[], published([0])])
def test_a_list_that_turned_over_is_a_gap_and_is_polled_sooner_for_a_day(site, pinned):
    site.pages["/feed"] = rss(*published(range(20)))
    with collecting({"url": f"{site.url}/feed"}) as collector:
        collector.poll()
        site.pages["/feed"] = rss(*pinned, *published(range(71, 91)))
        assert len(collector.poll(minutes=15)) == 20
        health = collector.health()
        assert (health["state"], health["interval_minutes"]) == ("gap", 7)
        assert health["last_gap"] == [iso(START - DAY + 19 * 60), iso(START - DAY + 71 * 60)]
        collector.poll(minutes=90)
        assert (collector.health()["state"], collector.health()["interval_minutes"]) == ("quiet", 15)
        collector.stack.move_clock(START + 2 * DAY)
        collector.poll()
        collector.poll(minutes=15)
        assert (collector.health()["last_gap"], collector.health()["interval_minutes"]) == (None, 30)


def test_a_list_that_just_keeps_up_a_ranking_and_a_new_edition_are_no_gap(site):
    def pages(turn):
        numbers = range(20 * turn, 20 * turn + 20)
        return {
            "/full": rss(*published(numbers)),
            "/edition": rss(*(entry(n, pubDate=iso(START - (2 - turn) * DAY)) for n in numbers)),
            "/hot": hot_list(*(f"word {n}" for n in numbers)),
            "/ranked": [{"t": f"Post {n}"} for n in numbers],
        }

    kinds = {"/hot": {"kind": "weibo"}, "/ranked": {"kind": "json", "ranked": True, "fields": {"title": "t"}}}
    site.pages = pages(0)
    with collecting(
        *({"name": path, "url": site.url + path} | kinds.get(path, {}) for path in site.pages)
    ) as collector:
        collector.poll()
        site.pages = pages(1)
        assert len(collector.poll(minutes=15)) == 80
        assert {collector.health(path)["state"] for path in site.pages} == {"healthy", "quiet"}


def test_a_page_that_names_its_feed_is_followed_at_every_poll(site):
    site.pages["/"] = '<html><link rel="alternate" type="application/rss+xml" href="/feed"></html>'
    site.pages["/feed"] = rss(1)
    with collecting({"url": f"{site.url}/"}) as collector:
        assert len(collector.poll()) == 1
        site.pages["/feed"] = rss(2, 1)
        assert titles(collector.poll(minutes=15)) == ["Story number 2"]


def test_a_link_in_content_may_not_lead_to_another_private_host(site, other_site):
    site.pages["/"] = f'<html><link type="application/rss+xml" href="{other_site.url}/feed"></html>'
    with collecting({"url": f"{site.url}/"}) as collector:
        collector.poll()
        assert "private address" in collector.health()["last_error"]
    assert not other_site.visits


def test_a_mended_entry_is_polled_at_once(site):
    site.pages["/feed"] = rss(1)
    with collecting({"url": f"{site.url}/typo"}) as collector:
        collector.poll()
        collector.stack.push(source_files({"url": f"{site.url}/feed"}))
        assert collector.poll(minutes=1)[0]["backlog"]


def test_listings_are_sent_whole_when_they_change_and_once_a_day(site):
    site.pages["/api"] = [{"name": "Book fair", "day": "2026-04-01"}, {"name": "Marathon", "day": "2026-04-05"}]
    source = {
        "kind": "json",
        "url": f"{site.url}/api",
        "yields": "listings",
        "fields": {"title": "name", "start": "day"},
    }
    with collecting(source | {"interval_minutes": 600}) as collector:
        assert sorted(listing["start"] for listing in collector.poll()) == ["2026-04-01", "2026-04-05"]
        assert collector.poll(minutes=1200) == []
        assert len(collector.poll(minutes=600)) == 2
        site.pages["/api"].pop()
        collector.stack.advance(collector.stack.now + 600 * 60)
        (envelope,) = collector.envelopes()
        assert envelope["notes"]["listed"] == [envelope["records"][0]["listing_id"]]
