"""A generated day on which a volcano is news in English, and half an hour later in Chinese."""

import json
import random
import shutil
import subprocess
import sys
from datetime import UTC

import pytest

from buzz.adapters.aws.bucket import FolderBucket
from buzz.adapters.stores.story_book import read_book, write_book
from buzz.adapters.stores.story_records import read_timelines, recorded_book
from buzz.local.emulator.stack import LocalStack
from buzz.local.rounds import settle
from buzz.models.alert import alert_from
from buzz.models.times import DAY, HOUR, MINUTE, day_of, from_iso, iso
from buzz.render.messages.alert import alert_message
from buzz.render.messages.digest import digest_text
from buzz.render.report_json import read_report
from buzz.stories.book import StoryBook
from tests.faults.scenario import BURST, CHINESE_BURST
from tests.support.cli import records, run_buzz, write_config, write_records
from tests.support.delivery import texts_of
from tests.support.encoder import write_encoder

START = from_iso("2026-03-10T07:40:00Z")
WORDS = ["harbour", "orchard", "violin", "glacier", "bakery", "tunnel", "falcon", "museum", "copper", "lantern"]
ONLY_CHINESE = "凯里格火山喷发后当地酒店涨价，茶馆书店改成酒店"


def item(name, at, title, outlet):
    return {"message_id": name, "source": outlet, "channel": "media", "produced_at": iso(at), "title": title}


def day_of_items():
    rng = random.Random(0)
    hours = [START - back * HOUR for back in (7, 6, 5)]
    return [
        *(item(f"old{at}{n}", at + n, " ".join(rng.sample(WORDS, 3)), f"west{n}") for at in hours for n in range(8)),
        *(item(f"en{n}", START + n * MINUTE, title, f"west{n}") for n, title in enumerate(BURST)),
        *(item(f"zh{n}", START + (30 + 3 * n) * MINUTE, title, f"east{n}") for n, title in enumerate(CHINESE_BURST)),
        item("zh-only", START + 50 * MINUTE, ONLY_CHINESE, "east1"),
        *(item(f"ball{n}", START + n * MINUTE, f"城南球队夺得联赛冠军第{n}次", f"east{n}") for n in range(2)),
    ]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("languages")
    settings = "bursts: {warm_up_hours: 2}\n"
    write_config(folder / "off", buzz_yaml=settings)
    write_config(folder / "on", buzz_yaml=f"{settings}meaning: {{model: '{write_encoder(folder / 'model')}'}}")
    write_records(folder / "items.jsonl", day_of_items())
    return folder


@pytest.fixture(scope="module")
def replayed(folder):
    run_buzz("replay", folder / "items.jsonl", "--config", folder / "on", "--out", folder / "data")
    return folder / "data"


def stories(file, config):
    return {row["message_id"]: row["story"] for row in records(run_buzz("analyze", file, "--config", config).stdout)}


def alerts(folder, config, items=None):
    file = write_records(folder / "some.jsonl", items) if items else folder / "items.jsonl"
    run_buzz("backtest", file, "--config", folder / config, "--alerts", folder / "alerts.jsonl")
    return records((folder / "alerts.jsonl").read_text("utf-8"))


def test_only_the_same_news_is_joined_and_only_with_the_setting(folder):
    apart, joined = (stories(folder / "items.jsonl", folder / config) for config in ("off", "on"))
    assert apart["en0"] != apart["zh0"]
    assert joined == {key: apart["en0"] if story == apart["zh0"] else story for key, story in apart.items()}


def test_regrouping_keeps_a_join_even_days_later(folder, tmp_path):
    later = [item(f"later{n}", START + n * 5 * HOUR, f"{WORDS[n % 10]} news {n}", "west0") for n in range(1, 14)]
    joined = stories(write_records(tmp_path / "items.jsonl", day_of_items() + later), folder / "on")
    assert joined["en0"] == joined["zh0"]


def test_own_items_are_never_joined(folder, tmp_path):
    items = [one | {"channel": "own"} if one["message_id"].startswith("zh") else one for one in day_of_items()]
    found = stories(write_records(tmp_path / "items.jsonl", items), folder / "on")
    assert found["en0"] != found["zh0"]


def test_a_joined_story_alerts_once(folder):
    assert [alert["message_id"][:2] for alert in alerts(folder, "off")] == ["en", "zh"]
    assert [alert["message_id"][:2] for alert in alerts(folder, "on")] == ["en"]


def test_it_alerts_once_though_the_second_language_comes_all_at_once(folder):
    sudden = {"produced_at": iso(START + 30 * MINUTE)}
    items = [one | sudden if one["message_id"].startswith("zh") else one for one in day_of_items()]
    assert [len(alerts(folder, config, items)) for config in ("off", "on")] == [2, 1]


def test_other_news_in_the_second_language_waits_one_tick_at_most(folder):
    endings = ("球迷彻夜庆祝", "教练赛后落泪", "队长捧起奖杯", "全城举行巡游", "对手表示祝贺", "门票早已售罄")
    other = [item(f"c{n}", START + 30 * MINUTE, f"城北球队夺冠，{one}", f"east{n}") for n, one in enumerate(endings)]
    items = [one for one in day_of_items() if one["source"].startswith("west")] + other
    off, on = (from_iso(alerts(folder, config, items)[1]["at"]) for config in ("off", "on"))
    assert 0 <= on - off <= 5 * MINUTE


def test_an_alert_has_a_headline_in_each_reader_s_language(folder):
    early = [item(f"zh{n}", START - HOUR + n, title, "east0") for n, title in enumerate(CHINESE_BURST[:2])]
    slow = [item(f"en{n}", START + 6 * n * MINUTE, title, f"west{n}") for n, title in enumerate(BURST)]
    (alert,) = alerts(folder, "on", [*day_of_items()[:24], *early, *slow])
    english, chinese = (alert_message(alert_from(alert), language, UTC) for language in ("en", "zh"))
    assert english.subject.removeprefix("[URGENT] ") in BURST
    assert chinese.subject.endswith(tuple(CHINESE_BURST))
    assert "First in Chinese; in English 60 min later" in "\n".join(texts_of(english))


def test_a_story_and_a_digest_say_who_was_first_and_what_only_the_other_carries(folder, replayed):
    story = stories(folder / "items.jsonl", folder / "on")["zh0"]
    report = json.loads((replayed / "reports/latest.json").read_bytes())
    english, chinese = (run_buzz("story", story, "--data", replayed, "--language", one).stdout for one in ("en", "zh"))
    assert english.splitlines()[0].strip() in BURST
    assert chinese.splitlines()[0].strip() in CHINESE_BURST
    for text in (english, digest_text([read_report(report)], "en", UTC)[1]):
        assert "First in English (west0); in Chinese 30 min later" in text
        assert f"Only in Chinese: {ONLY_CHINESE}" in text
    assert "凯里格" in digest_text([read_report(report)], "zh", UTC)[0]


def recorded_sides(data):
    lines = read_timelines(FolderBucket(data), day_of(START, UTC))
    return [(side.story, side.language, side.items, side.only) for line in lines for side in line.languages]


def test_a_join_outlasts_a_gap_of_more_than_a_day(replayed, tmp_path):
    data = shutil.copytree(replayed, tmp_path / "data")
    before = read_book(FolderBucket(data))
    with LocalStack(None, start=START + 30 * HOUR, data=data) as stack:
        stack.send([json.dumps(item("next", stack.now - MINUTE, "Falcon museum reopens", "west0"))])
        settle(stack)
    after = read_book(FolderBucket(data))
    assert before.joined and (after.joined, after.parts.keys()) == (before.joined, before.parts.keys())


def test_a_late_item_leaves_a_forgotten_story_joined(replayed, tmp_path):
    data = shutil.copytree(replayed, tmp_path / "data")
    (data / "work/meaning/links").unlink()
    with LocalStack(None, start=START + 4 * DAY, data=data) as stack:
        write_book(stack.services.bucket, StoryBook(regrouped_at=stack.now))
        stack.send([json.dumps(item("late", START - 3 * HOUR, "Falcon museum reopens", "west0"))])
        settle(stack)
    assert "late" in {
        one.message_id for line in read_timelines(FolderBucket(data), day_of(START, UTC)) for one in line.items
    }
    assert recorded_sides(replayed) and recorded_sides(data) == recorded_sides(replayed)


def test_a_book_that_is_made_again_knows_the_joins_and_their_parts(replayed):
    stored, again = (read(FolderBucket(replayed)) for read in (read_book, recorded_book))
    assert again.joined == stored.joined
    parts = [{frozenset(part.angles) for part in book.parts.values()} for book in (stored, again)]
    assert len(parts[0]) == 2 and parts[0] == parts[1]


def test_search_finds_the_other_language(replayed, tmp_path, monkeypatch):
    def found(*words):
        return {
            row["message_id"][:2] for row in records(run_buzz("search", *words, "--data", replayed, "--json").stdout)
        }

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert found("Kerrig") == found("火山") == found("lava", "ash", "flights", "volcano") == {"en", "zh"}
    assert found("Kerrig", "--exact") == found('"Kerrig"') == found("Kerrig", "-火山") == {"en"}
    assert found("Kerrig", "--source", "east1") == {"zh"}
    assert found("saddle") == set()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda model: (model / "tokenizer.json").unlink(), "lacks tokenizer.json"),
        (lambda model: (model / "model.safetensors").write_text("half a download"), "no encoder that buzz can run"),
        (lambda model: (model / "config.json").write_text('{"model_type": "mpnet"}'), "model_type is mpnet"),
        (lambda model: write_encoder(model, translates=False), "cannot tell a Chinese translation"),
    ],
)
def test_a_wrong_model_is_refused_with_its_cause(folder, tmp_path, spoil, cause):
    spoil(write_encoder(tmp_path / "model"))
    config = write_config(tmp_path / "config", buzz_yaml=f"meaning: {{model: '{tmp_path / 'model'}'}}")
    assert cause in run_buzz("analyze", folder / "items.jsonl", "--config", config, expect=2).stderr


def test_without_the_setting_none_of_the_libraries_is_imported():
    script = (
        "import sys, buzz.cli.read.search, buzz.stages.meaning; from buzz.config.config import Config;"
        "from buzz.stages.backtest import Backtest; Backtest(Config({}));"
        "assert not {'tokenizers', 'safetensors', 'huggingface_hub'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
