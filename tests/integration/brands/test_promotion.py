"""Promotion is marked alike at every door, and heads neither an alert nor a story."""

import json
import shutil

import pytest

from buzz.adapters.aws.bucket import FolderBucket
from buzz.config.config import Config
from buzz.local.emulator.stack import LocalStack
from buzz.models.times import DAY, HOUR, TICK, from_iso, iso
from buzz.queries.mention_scan import GroupScan
from buzz.queries.periods import TimeSpan
from buzz.queries.stored_data import StoredData
from buzz.render.phrases import Phrases
from buzz.render.verdicts import verdict_text
from tests.support.cli import records, run_buzz, write_config, write_records
from tests.support.planted import FORUMS, NOW, burst, real_burst, subjects, warm_world

START = from_iso("2026-03-04T00:00:00Z")
SLOGAN = "云麦全新代言人林澈氛围感拉满"


def listed(name, title, hours=1.0, source="hotlist", rank=25, **fields):
    at = iso(START + int(hours * HOUR))
    item = {"message_id": name, "source": source, "channel": "community", "produced_at": at}
    return item | {"title": title, "rank": rank} | fields


def reported(name, title, hours):
    return listed(name, title, hours, "herald", None, channel="media")


def marked(folder, items):
    lines = records(run_buzz("analyze", write_records(folder / "items.jsonl", items)).stdout)
    return {line["message_id"] for line in lines if line["promotional"]}


@pytest.mark.parametrize(
    ("title", "fields", "promotional"),
    [
        (SLOGAN, {}, True),
        ("林澈新剧打戏封神了", {}, True),
        ("Our new blender is here #ad", {"rank": None}, True),
        ("Sponsored: five ways to sleep better", {"rank": None, "channel": "media"}, True),
        ("【广告】云麦面包第二件半价", {"rank": None}, True),
        ("Search engine puts more sponsored content in its results #adtech", {"rank": None}, False),
        ("Regulator bans influencer's posts that lacked #ad", {"rank": None}, False),
        ("云麦在杭州开出第一家门店", {}, False),
        ("云麦代言人林澈去世", {}, False),
        ("云麦代言人林澈塌房", {}, False),
        ("地震救援现场的天花板", {}, False),
        ("明星代言新规下月施行", {}, False),
        (SLOGAN, {"channel": "media"}, False),
        (SLOGAN, {"channel": "own"}, False),
    ],
)
def test_what_reads_as_promotion(tmp_path, title, fields, promotional):
    assert bool(marked(tmp_path, [listed("one", title) | fields])) is promotional


def test_praise_alone_is_marked_only_low_on_a_list(tmp_path):
    assert [marked(tmp_path, [listed("one", "林澈古装造型惊艳了", rank=rank)]) for rank in (2, 30)] == [set(), {"one"}]


def test_a_campaign_on_two_platforms_is_no_coverage(tmp_path):
    assert marked(tmp_path, [listed("one", SLOGAN), listed("two", SLOGAN, 2, "videos")]) == {"one", "two"}


def test_later_coverage_clears_an_item_at_every_door_even_if_it_does_not_name_the_brand(tmp_path):
    items = [
        listed("bought", "云麦面包全新代言人太好嗑"),
        listed("earned", "林澈出任云麦滑雪世界杯形象大使"),
        reported("report", "林澈出任滑雪世界杯形象大使", 4),
    ]
    assert marked(tmp_path, items[:2]) == {"bought", "earned"}
    assert marked(tmp_path, items) == {"bought"}

    files, folder, now = {"frequency_words.txt": "云麦"}, tmp_path / "data", START + DAY + 2 * HOUR
    with LocalStack(files, start=now, data=folder, functions=["process", "detect"]) as stack:
        stack.send(map(json.dumps, items))
        stack.advance(now + TICK)
        stack.invoke("index")

    def scanned():
        data = StoredData(FolderBucket(folder), lambda: Config(files))
        return {one.entry.id: one.promotional for one in GroupScan(data).mentions(TimeSpan(START, START + 2 * HOUR))}

    assert scanned() == {"bought": True, "earned": False}
    shutil.rmtree(folder / "work" / "hours")
    assert scanned() == {"bought": True, "earned": False}


def test_promotion_heads_no_story_and_gives_the_verdict_pr(tmp_path):
    items = [
        listed("ad1", "林澈代言云麦燕麦面包氛围感拉满"),
        listed("ad2", "林澈代言云麦燕麦面包太好嗑", 1.1),
        listed("ad3", "林澈代言云麦燕麦面包惊艳", 1.2),
        listed("plain", "林澈 云麦燕麦面包", 1.3),
        listed("lone", "苏禾新剧打戏封神了", 2),
        reported("news", "港口工人结束为期三天的罢工", 3),
    ]
    run_buzz("backtest", write_records(tmp_path / "items.jsonl", items), "--reports", tmp_path / "reports")
    report = json.loads((tmp_path / "reports" / "2026-03-04.json").read_text("utf-8"))
    stories = {story["message_id"]: story for story in report["stories"]}
    assert set(stories) == {"plain", "news"}
    assert not {"ad1", "ad2", "ad3"} & {angle["message_id"] for angle in report["angles"]}
    evidence = stories["plain"] | {"talk_items": 4}
    assert [verdict_text(evidence["verdict"], evidence, Phrases(language)) for language in ("en", "zh")] == [
        "PR: 3 of 4 items read like advertising, with no independent coverage",
        "疑似推广：4 条内容中 3 条像广告，且没有独立报道",
    ]


@pytest.mark.parametrize(("title", "alerts"), [("云麦在杭州开出第一家门店", 1), (SLOGAN, 0)])
def test_a_bought_place_at_the_top_of_a_list_raises_no_alert(tmp_path, title, alerts):
    items = write_records(tmp_path / "items.jsonl", [listed("one", title, rank=3)])
    config = write_config(tmp_path / "config", frequency_words_txt="云麦")
    assert len(records(run_buzz("backtest", items, "--config", config).stdout)) == alerts


@pytest.mark.parametrize("settings", ["", "alerts: {detector: buzz_score, buzz_score: 3}"])
@pytest.mark.parametrize("forums", [1, 4])
def test_a_burst_of_paid_posts_raises_no_alert_where_the_same_unpaid_ones_do(settings, forums):
    def told(label):
        posts = burst("blender kitchen smoothie", NOW, FORUMS[:forums], items=16, authors=16, gap=10)
        for post in posts:
            post.headline += label
        return set(subjects(warm_world(settings).run(posts, real_burst())))

    assert (told(""), told(" #ad")) == ({"volcano", "blender"}, {"volcano"})
