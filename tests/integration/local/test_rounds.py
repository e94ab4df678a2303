"""What one `buzz run` fetches, and what it says of the rest."""

import json
import time

import pytest
import time_machine

from buzz.adapters.aws.bucket import FolderBucket
from buzz.models.times import HOUR, iso
from tests.support.cli import records, run_buzz, write_config
from tests.support.pipeline import archived
from tests.support.sites import START, Site, entry, rss


@pytest.fixture
def site():
    with Site() as running:
        yield running


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Sleeping moves it on."""
    with time_machine.travel(START) as moved:
        monkeypatch.setattr(time, "sleep", moved.shift)
        yield moved


@pytest.fixture
def run(site, tmp_path):
    def run(paths, **fetch):
        """`paths` has each source's path, or its entry, by its name."""
        entries = (
            {"name": name, **(one if isinstance(one, dict) else {"url": site.url + one})} for name, one in paths.items()
        )
        files = {"sources_yaml": json.dumps(list(entries)), "buzz_yaml": json.dumps({"fetch": fetch})}
        return run_buzz("run", "--data", tmp_path / "data", "--config", write_config(tmp_path / "conf", **files)).stderr

    return run


def states(tmp_path):
    return [one["state"] for one in records(run_buzz("sources", "--json", "--data", tmp_path / "data").stdout)]


def feeds(site, count):
    """Their paths by name, and the times at which they are asked for."""
    asked = []
    site.pages |= {f"/{n}": lambda _, n=n: asked.append(time.time()) or rss(n) for n in range(count)}
    return {f"feed{n}": f"/{n}" for n in range(count)}, asked


def test_a_run_waits_out_a_crawl_delay_for_each_feed(site, run, tmp_path):
    paths, asked = feeds(site, 3)
    site.pages["/robots.txt"] = "User-agent: *\nCrawl-delay: 30"
    said = run(paths)
    assert len(asked) == 3 and 30 <= asked[1] - asked[0] < 35 and 30 <= asked[2] - asked[1] < 35
    assert "1 of 3 sources so far. The next is in" in said and "Sources due: 3, polled: 3." in said
    assert states(tmp_path) == ["healthy"] * 3


def test_it_waits_for_a_minute_s_quota_and_names_what_an_hour_s_leaves(site, run, tmp_path):
    paths, asked = feeds(site, 9)
    said = run(paths | {"a-dead-one": "/gone"}, host_requests_per_minute=4, host_requests_per_hour=9)
    assert len(asked) == 7 and all(later - earlier > 59 for earlier, later in zip(asked, asked[4:], strict=False))
    assert "Sources due: 10, polled: 7." in said and "says why: a-dead-one." in said
    assert "quota of 9 requests an hour): feed7, feed8." in said
    assert states(tmp_path) == [*["healthy"] * 7, "waiting", "waiting", "failing"]
    assert "feed7, feed8" in run_buzz("status", "--json", "--data", tmp_path / "data").stdout


def test_a_gap_is_told_by_the_run_and_by_status(site, run, clock, tmp_path):
    for first in (0, 71):
        site.pages["/feed"] = rss(*(entry(n, pubDate=iso(START - HOUR + 30 * n)) for n in range(first, first + 20)))
        said = run({"wire": "/feed"})
        clock.shift(20 * 60)
    assert "A gap in wire: entries from between 2026-03-02T03:09:30Z and 2026-03-02T03:35:30Z" in said
    assert states(tmp_path) == ["gap"]
    assert "wire has a gap" in run_buzz("status", "--data", tmp_path / "data").stdout


def titles_by_source(tmp_path):
    return sorted((one["source"], one["title"][-1]) for one in archived(FolderBucket(tmp_path / "data")))


@pytest.mark.parametrize("earlier_release", [False, True])
def test_a_renamed_source_counts_what_it_still_lists_once(site, run, tmp_path, earlier_release):
    rows = {"kind": "json", "url": f"{site.url}/rows", "fields": {"title": "t"}}
    site.pages |= {"/feed": rss(1, 2), "/rows": [{"t": "A post without id or date, 8"}]}
    run({"old": "/feed", "list": rows})
    if earlier_release:
        path = tmp_path / "data/config/config.json"
        path.write_text(json.dumps({"format": 1, "files": json.loads(path.read_text())["files"]}))
    site.pages["/feed"] = site.pages["/feed/"] = rss(3, 1, 2)
    assert "New items: 1." in run({"new": "/feed", "table": rows})
    run({})
    assert "New items: 0." in run({"newer": "/feed/"} | {"rows": rows})
    assert titles_by_source(tmp_path) == [("list", "8"), ("new", "3"), ("old", "1"), ("old", "2")]


def test_one_link_on_two_sites_is_a_repost_even_under_a_name_that_was_passed_on(site, run, tmp_path):
    site.pages |= {"/one": rss(1), "/other": rss(1)}
    run({"a": "/one"})
    assert "New items: 1." in run({"b": "/one", "a": "/other"})
    assert len({one["message_id"] for one in archived(FolderBucket(tmp_path / "data"))}) == 2
