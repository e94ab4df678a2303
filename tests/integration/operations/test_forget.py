import gzip
import json
import random
import shutil
from datetime import date

import pytest
import time_machine

from buzz.adapters.aws.bucket import FolderBucket
from buzz.adapters.aws.sharded_rows import SHARD_BYTES, get_sharded, put_sharded
from buzz.adapters.stores.alert_log import alerted_days, read_records, rewrite_alerts
from buzz.adapters.stores.drafts import add_drafts, read_drafts
from buzz.adapters.stores.learned_words import read_learned, write_learned
from buzz.adapters.stores.set_aside import Rejected, set_aside
from buzz.adapters.stores.stored_history import counts_key
from buzz.briefing.writing.drafts import Draft
from buzz.local.emulator.stack import LocalStack
from buzz.local.rounds import open_to_read, settle
from buzz.models.learned import LearnedWord
from buzz.models.times import DAY, HOUR, TICK, from_iso, hour_of, iso
from buzz.sources.records.messages import envelopes
from tests.support.cli import run_buzz, write_records
from tests.support.delivery import alert as alert_record
from tests.support.forgetting import AUTHOR, FILES, HERS, burst, counted, files_holding, past
from tests.support.pipeline import NOW, archived, item, rejected


def collect(data, hers):
    with LocalStack(FILES, start=NOW, data=data) as stack:
        stack.save_each_call = False
        for records in (past(hers), burst(hers), []):
            stack.send(map(json.dumps, records))
            settle(stack)
            stack.move_clock(stack.now + TICK)
    return data


@pytest.fixture(scope="module")
def with_her(tmp_path_factory):
    return collect(tmp_path_factory.mktemp("with"), hers=True)


@pytest.fixture(scope="module")
def never(tmp_path_factory):
    return collect(tmp_path_factory.mktemp("never"), hers=False)


@pytest.fixture
def data(with_her, tmp_path):
    with time_machine.travel(NOW + 4 * TICK):
        yield shutil.copytree(with_her, tmp_path / "data")


def forget(data, *filters):
    return run_buzz("forget", *(filters or ("--author", AUTHOR.upper())), "--yes", "--data", data)


def ids_in(data):
    return {record["message_id"] for record in archived(FolderBucket(data))}


def counted_in(data):
    with open_to_read(data) as stack:
        return counted(stack.services)


def test_an_author_leaves_no_byte_and_the_counts_follow(data, never):
    before = {name.split("/")[0] for name in files_holding(data)}
    assert before >= {"aggregates", "archive", "local", "rejected", "reports", "sightings", "stories", "work"}
    result = forget(data)
    assert result.stdout == "Forgot 4 items and 1 set-aside row.\n"
    assert "messages that were already sent" in result.stderr
    assert files_holding(data) == []
    assert counted_in(data) == counted_in(never)
    assert [json.loads(row.original)["author"] for row in rejected(FolderBucket(data))] == ["Writer 1"]
    assert "forget" not in run_buzz("status", "--data", data).stdout


def test_an_alert_loses_her_link_and_goes_with_its_headline(data):
    def alerts():
        bucket = FolderBucket(data)
        return [alert for day in alerted_days(bucket) for alert in read_records(bucket, day)]

    first, *_ = alerts()
    other = next(link for link in first["links"] if link["headline"] != first["headline"])
    [record] = (one for one in burst() if one["title"] == other["headline"])
    forget(data, "--id", record["message_id"])
    assert alerts()[0]["links"] == [link for link in first["links"] if link != other]
    assert files_holding(data, [other["headline"].lower()]) == []
    forget(data, "--id", first["message_id"])
    assert first["alert_id"] not in [alert["alert_id"] for alert in alerts()]
    assert files_holding(data, [first["headline"].lower()]) == []


def test_days_whose_working_sets_have_expired_are_written_again(data, never, tmp_path):
    never = shutil.copytree(never, tmp_path / "never")
    for folder in (data, never):
        with LocalStack(None, start=NOW + 3 * TICK, data=folder) as stack:
            stack.save_each_call = False
            for days in range(1, 62, 6):
                stack.move_clock(NOW + days * DAY)
                stack.run("detect")
                stack.run("report", {"digests": False})
        assert not list(folder.glob("work/hours/*"))

    def stories(folder):
        """Without their angles: an item never changes its own, and her words counted when that was chosen."""
        lines = gzip.decompress((folder / "stories/date=2026-03-10/stories.jsonl.gz").read_bytes()).splitlines()
        return [
            story | {"aliases": [], "angles": [], "items": [one | {"angle": ""} for one in story["items"]]}
            for story in map(json.loads, lines)
        ]

    forget(data)
    assert files_holding(data) == []
    assert counted_in(data) == counted_in(never)
    assert stories(data) == stories(never)


def test_what_waits_or_was_derived_goes_too(data):
    def waiting(name):
        return item(name, "Zanzibar marmalade again", author=AUTHOR)

    with LocalStack(None, start=NOW + 3 * TICK, data=data, functions=["process"]) as stack:
        services, bucket = stack.services, stack.services.bucket
        stack.send(envelopes("items", "wire", [waiting("inbox"), item("stays1")], NOW))
        stack.drain()
        stack.send([json.dumps(waiting("queued")), json.dumps(item("stays2", "Walnut prize"))])
        dead = services.queue("BUZZ_ITEM_DEAD_LETTERS")
        dead.send(envelopes("items", "wire", [waiting("dead"), item("stays3", "Copper fair")], NOW))
        write_learned(bucket, [LearnedWord(word, NOW - 2 * DAY, 1) for word in ("橘子酱", "电子榨菜")])
        draft = {
            "about": "story",
            "language": "en",
            "at": NOW,
            "recipe": "",
            "newest": NOW,
            "generation": 1,
            "lines": [],
        }
        add_drafts(bucket, [Draft(key=key, read=[key], **draft) for key in ("her5", "burst0")])
        reply = b"<rss><item><title>Zanzibar marmalade arrived broken</titl"
        set_aside(bucket, "fetch", [Rejected("forum", "not XML", reply), Rejected("wire", "not XML", b"<rss")], NOW)
    damaged = data / "archive/date=2026-03-10/12.jsonl.gz"
    damaged.write_bytes(damaged.read_bytes()[:-4])
    forget(data)
    assert files_holding(data) == []
    bucket = FolderBucket(data)
    assert [word.word for word in read_learned(bucket)] == ["电子榨菜"]
    assert [draft.key for draft in read_drafts(bucket, NOW, NOW)] == ["burst0"]
    assert b"<rss" in [row.original for row in rejected(bucket)]
    run_buzz("redrive", "--data", data)
    assert {"stays1", "stays2", "stays3"} <= ids_in(data)


def test_a_feed_or_an_old_copy_does_not_bring_an_item_back_but_an_upload_does(data, with_her, tmp_path):
    forget(data)
    hers = burst()[-1]
    with LocalStack(None, data=data) as stack:
        stack.send(envelopes("items", "forum", [hers, {**hers, "rank": 1, "seen_at": iso(stack.now)}], stack.now))
        settle(stack)
    run_buzz("rebuild", with_her, "--data", data)
    forget(data, "--id", "nothing")  # which compacts the queue's pages
    assert files_holding(data) == []
    run_buzz("ingest", write_records(tmp_path / "new.jsonl", [{**hers, "title": "Corrected"}]), "--data", data)
    assert [one["title"] for one in archived(FolderBucket(data)) if one["source"] == "forum"] == ["Corrected"]


def test_a_wrong_upload_is_undone_with_its_bad_rows(data, tmp_path):
    def upload(source, text):
        rows = f"id,date,text\n1,2026-03-09 10:00,{text}\n2,2026-03-10 10:00,{text} too\n3,never,{text} undated\n"
        (path := tmp_path / "export.csv").write_text(rows)
        run_buzz("ingest", path, "--source", source, "--map", "message_id=id", "--data", data)

    upload("tickets", "Pistachio")
    upload("reviews", "Rhubarb")
    assert forget(data, "--source", "reviews", "--id", "1").stdout.startswith("Forgot 1 item and 0 set")
    assert forget(data, "--source", "Tickets", "--until", "2026-03-09").stdout.startswith("Forgot 1 item and 0 set")
    assert forget(data, "--source", "tickets").stdout.startswith("Forgot 1 item and 1 set")
    assert files_holding(data, ["pistachio"]) == []
    assert b"Rhubarb undated" in b"".join(row.original for row in rejected(FolderBucket(data)))
    upload("tickets", "Gooseberry")
    texts = [one["content"] for one in archived(FolderBucket(data)) if one["channel"] == "own"]
    assert sorted(texts) == ["Gooseberry", "Gooseberry too", "Rhubarb too"]


@pytest.mark.parametrize("answer", ["", "n\n"])
def test_without_a_yes_it_only_shows(data, answer):
    def contents():
        return {path: path.read_bytes() for path in data.rglob("*") if path.is_file()}

    before = contents()
    shown = run_buzz("forget", "--author", AUTHOR, "--data", data, stdin=answer, expect=1).stderr
    for line in ("Found 4 items", "Source forum: 4", "Day 2026-03-09: 1", "marmalade arrived", "nothing was removed"):
        assert line in shown
    assert contents() == before


def test_a_yes_removes(data):
    run_buzz("forget", "--id", "her1", "--data", data, stdin="y\n")
    assert {"her1", "her2"} & ids_in(data) == {"her2"}


@pytest.mark.parametrize("filters", [(), ("--author", " ", "--source", "forum"), ("--since", "soonish")])
def test_a_wrong_call_removes_nothing(data, filters):
    run_buzz("forget", *filters, "--yes", "--data", data, expect=2)
    assert "her1" in ids_in(data)


def test_a_private_customer_leaves_complaints_digests_and_the_weekly_brand_report(tmp_path):
    monday = from_iso("2026-03-16T07:00:00Z")
    files = FILES | {
        "subscribers.yaml": "[{name: desk, email: desk@example.com, own: [tickets], brand_report: monday,"
        " review_summary: monday}]"
    }

    def ticket(name, text, at, **more):
        return item(name, text, at, "tickets", channel="own", **{"author": name, "rating": 1, **more})

    usual = [ticket(f"fine{n}", f"Kerrig works well {n}", monday - n * 9 * HOUR, rating=5) for n in range(2, 30)]
    angry = [ticket(f"angry{n}", f"Kerrig login fails with error {n}", monday - n) for n in range(12)]
    hers = [
        ticket(f"her{n}", "Kerrig login fails with error, Zanzibar marmalade lost, call 13800138000", at, author=AUTHOR)
        for n, at in enumerate((monday - 20, monday - 10 * HOUR))
    ]
    with LocalStack(files, start=monday, data=(data := tmp_path / "data")) as stack:
        stack.save_each_call = False
        for records in (usual, angry + hers, []):
            stack.send(map(json.dumps, records))
            settle(stack)
            stack.move_clock(stack.now + HOUR + TICK)
        stack.advance(stack.now + HOUR)
    [weekly] = data.glob("own/reports/brands/*.json")
    before, held = json.loads(weekly.read_text())["brands"][0]["items"], files_holding(data)
    assert {name.split("/")[0] for name in held} >= {"alerts", "outbox", "own", "work"}
    assert str(weekly.relative_to(data)) in held
    forget(data)
    assert files_holding(data, [*HERS, "13800138000"]) == []
    assert json.loads(weekly.read_text())["brands"][0]["items"] == before - 1


def test_a_ticket_is_found_by_an_id_column_that_was_not_mapped(data, tmp_path):
    rows = "工单号,创建时间,内容\n903,2026-03-10 10:00,充电器坏了\n917,2026-03-10 10:01,屏幕碎了\n"
    (path := tmp_path / "export.csv").write_text(rows, "utf-8")
    for source in ("tickets", "chats"):
        run_buzz("ingest", path, "--source", source, "--data", data)
    forget(data, "--source", "tickets", "--id", "903")
    left = {(one["source"], one["content"]) for one in archived(FolderBucket(data)) if one["channel"] == "own"}
    assert left == {("tickets", "屏幕碎了"), ("chats", "屏幕碎了"), ("chats", "充电器坏了")}


def test_outside_text_cannot_steer_the_terminal(data):
    with LocalStack(None, data=data) as stack:
        stack.send([json.dumps(item("x\x1b[2J", "Odd\x1b[1m", source="odd", author="Eve\x1b]0;\x07\u202e"))])
        settle(stack)
    shown = run_buzz("forget", "--source", "odd", "--data", data, expect=1).stderr
    assert "Found 1 item " in shown and not set(shown) & set("\x1b\x07\u202e")


def test_no_hour_keeps_the_shards_of_an_earlier_count(data):
    key = counts_key(hour_of(NOW - 7 * HOUR))  # she has no item there now
    with LocalStack(None, data=data, functions=()) as stack:
        table = stack.services.state
        counts = get_sharded(table, key, dict)
        for value in (*(random.Random(seed).randbytes(SHARD_BYTES * 2) for seed in range(2)), counts):
            put_sharded(table, key, value, NOW + DAY)
        assert len(table.get_many(shards := [f"{key}#{side}#{n}" for side in (0, 1) for n in (0, 1)], bytes)) == 4
    forget(data)
    with open_to_read(data) as stack:
        assert stack.services.state.get_many(shards, bytes) == {}
        assert get_sharded(stack.services.state, key, dict) == counts


def review(text, at):
    return item("app-7", text, at, "app", channel="own", author="Ana", rating=1)


@pytest.mark.parametrize("moved", [0, 45 * DAY])
@pytest.mark.parametrize("on_a_stack", [False, True])
def test_an_edit_past_the_retention_reaches_its_days_report_and_story_record(tmp_path, moved, on_a_stack):
    with LocalStack(FILES, start=NOW, data=tmp_path) as stack:
        stack.save_each_call = False
        stack.send(map(json.dumps, [review("Quokka teapot is lovely", NOW - HOUR), *burst(hers=False)]))
        settle(stack)
        stack.move_clock(NOW + 45 * DAY)
        stack.send([json.dumps(review("Wombat teapot leaks", NOW - HOUR + moved))])
        if on_a_stack:  # where only the functions run
            stack.drain()
            stack.run("detect")
            stack.run("report", {"digests": False})
        else:
            settle(stack)
    with time_machine.travel(NOW + 45 * DAY + TICK):
        if on_a_stack:
            assert "1 old day; run `buzz rebuild`" in " ".join(run_buzz("status", "--data", tmp_path).stdout.split())
            run_buzz("rebuild", "--data", tmp_path)
        assert "outdated" not in run_buzz("status", "--data", tmp_path).stdout
    kept = ("own/", "stories/")
    assert not [name for name in files_holding(tmp_path, ["quokka"]) if name.startswith(kept)]
    day = iso(NOW + moved)[:10]
    assert {f"own/reports/daily/{day}.json", f"stories/date={day}/stories.jsonl.gz"} <= set(
        files_holding(tmp_path, ["wombat"])
    )
    assert json.loads((tmp_path / "reports/daily/2026-03-10.json").read_text())["summary"]["items"] == 6


def test_an_edited_item_leaves_the_alert_and_the_weekly_report_that_quote_its_earlier_text(tmp_path):
    monday = from_iso("2026-03-16T07:00:00Z")
    files = FILES | {"subscribers.yaml": "[{name: owner, brand_report: monday}]"}
    quoting = alert_record(
        1, monday, message_id="app-7", headline="Kerrig quokka is awful", sources=["app"], own_items=1
    )
    with LocalStack(files, start=monday, data=tmp_path) as stack:
        stack.save_each_call = False
        stack.send([json.dumps(review(quoting["headline"], monday - DAY))])
        settle(stack)
        stack.advance(monday + 2 * HOUR)
        stack.move_clock(monday + 16 * DAY)
        stack.send([json.dumps(review("Kerrig is fine now", stack.now))])
        settle(stack, digests=False)
        rewrite_alerts(stack.services.bucket, date(2026, 3, 16), [quoting])
    [weekly] = tmp_path.glob("own/reports/brands/*.json")
    assert "quokka" in weekly.read_text()
    with time_machine.travel(monday + 16 * DAY + TICK):
        forget(tmp_path, "--author", "Ana")
    assert not [name for name in files_holding(tmp_path, ["quokka"]) if name.startswith(("own", "alerts", "stories"))]
