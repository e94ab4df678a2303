"""Several uploads in turn: what counts once, what is an edit, and what the summary says."""

import json
import re
import time

import pytest

from buzz.adapters.aws.bucket import FolderBucket
from buzz.cli.target import Target
from buzz.local.emulator import template
from buzz.models.times import DAY, HOUR, iso
from tests.support.cli import records, run_buzz, write_config, write_records
from tests.support.pipeline import NOW, archived, fold, folding_stack
from tests.support.sites import collecting, entry, rss

MAPPED = "--map", "message_id=id"


def ago(hours, now=NOW):
    return iso(now - int(hours * HOUR) - 7)


def write_table(path, header, rows):
    path.write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]), "utf-8")
    return path


def outcome(result):
    found = re.search(r"(\d+) new, (\d+) changed, (\d+) repeated, (\d+) set aside", result.stderr)
    return tuple(map(int, found.groups()))


class Deployed:
    """`buzz ingest --stack`, against the local stack."""

    def __init__(self, stack, folder):
        self.stack, self.folder = stack, folder

    def ingest(self, header, rows, *more, source="app", folded=True):
        path = write_table(self.folder / "export.csv", header, rows)
        result = run_buzz("ingest", path, "--source", source, "--stack", template.STACK, *more)
        if folded:
            fold(self.stack)
        return outcome(result)

    def stored(self, field="content"):
        return sorted(row.get(field) for row in archived(self.stack.services.bucket))


@pytest.fixture
def deployed(tmp_path, monkeypatch):
    with folding_stack() as stack:
        monkeypatch.setattr(Target, "session", stack.session)
        monkeypatch.setattr(Target, "outputs", stack.template.outputs)
        yield Deployed(stack, tmp_path)


@pytest.mark.parametrize("folded", [True, False])
@pytest.mark.parametrize("was", [1, 4, 24 * 200])
def test_an_edited_review_is_changed_and_counts_once(deployed, was, folded):
    header, other = "id,date,author,stars,text", (70011, ago(5), "lantern", 4, "Handy")
    first, second = [other, (70012, ago(was), "otter", 5, "Lovely")], [other, (70012, ago(1), "otter", 1, "Broken")]
    assert deployed.ingest(header, first, *MAPPED, folded=folded) == (2, 0, 0, 0)
    assert deployed.ingest(header, [*second, (9, "soon", "x", 1, "y")], *MAPPED) == (0, 1, 1, 1)
    assert deployed.ingest(header, second, *MAPPED) == (0, 0, 2, 0)
    if was > 1:
        assert deployed.ingest(header, first, *MAPPED) == (0, 0, 2, 0)
    assert deployed.stored("rating") == [1, 4]


def test_stars_that_alone_have_changed_need_no_id(deployed):
    for stars, expected in ((5, (1, 0, 0, 0)), (1, (0, 1, 0, 0))):
        assert deployed.ingest("date,stars,text", [(ago(2), stars, "Kettle")]) == expected
    assert deployed.stored("rating") == [1]


@pytest.mark.parametrize("folded", [True, False])
@pytest.mark.parametrize("author", ["author", "nobody"])
@pytest.mark.parametrize("mapped", [MAPPED, ()])
def test_ids_that_only_number_the_rows_overwrite_nothing(deployed, mapped, author, folded):
    def export(names):
        return [(n, ago(ord(name) - 90), f"user {name}", f"Question {name}") for n, name in enumerate(names, 1)]

    header = f"id,date,{author},text"
    assert deployed.ingest(header, export("abc"), *mapped, folded=folded) == (3, 0, 0, 0)
    assert deployed.ingest(header, export("def"), *mapped, folded=folded) == (3, 0, 0, 0)
    assert deployed.ingest(header, export("fgcha"), *mapped) == (2, 0, 3, 0)
    assert deployed.ingest(header, export("def") + export("ij"), *mapped) == (2, 0, 3, 0)
    assert deployed.stored() == [f"Question {name}" for name in "abcdefghij"]


@pytest.mark.parametrize("column", ["Ticket ID", "工单号", "id", "Case Number"])
@pytest.mark.parametrize("parts", [[(1, 41), (21, 61)], [(21, 61), (1, 41)], [(31, 61), (1, 31)]])
def test_sixty_alike_tickets_are_sixty_however_the_exports_overlap(deployed, column, parts):
    for part in (*parts, (1, 61)):
        said = deployed.ingest(f"{column},date,subject", [(n, "2026-03-09", "Cannot log in") for n in range(*part)])
    assert said == (0, 0, 60, 0)
    assert len(deployed.stored()) == 60


def test_two_sources_whose_message_ids_start_at_one(deployed):
    for source in ("chat", "sms"):
        rows = [(n, ago(n), f"Question {n} by {source}") for n in (1, 2, 3)]
        assert deployed.ingest("Message ID,date,content", rows, source=source) == (3, 0, 0, 0)
    assert deployed.stored("message_id") == ["chat-1", "chat-2", "chat-3", "sms-1", "sms-2", "sms-3"]


def test_a_row_whose_time_is_relative_stays_where_it_was_first_put(deployed):
    assert deployed.ingest("date,text", [("3 hours ago", "Kettle")]) == (1, 0, 0, 0)
    times = deployed.stored("produced_at")
    deployed.stack.move_clock(NOW + 2 * DAY)
    assert deployed.ingest("date,text", [("3 hours ago", "Kettle")]) == (0, 0, 1, 0)
    assert deployed.stored("produced_at") == times


def test_rows_that_were_stored_under_bare_ids_or_as_public_do_not_double(deployed):
    stored = {"source": "app", "produced_at": ago(3)}
    fold(
        deployed.stack, stored | {"message_id": "1", "content": "One"}, stored | {"channel": "media", "content": "Two"}
    )
    assert deployed.ingest("Message ID,date,text", [(1, ago(3), "One")]) == (0, 0, 1, 0)
    assert deployed.ingest("date,text,Channel", [(ago(3), "Two", "Media")]) == (0, 1, 0, 0)
    assert deployed.stored("channel") == ["own", "own"]


def test_an_edit_shows_in_search_and_reports_of_a_folder(tmp_path):
    now, data = int(time.time()), ("--data", tmp_path / "data")
    for hours, stars, text in ((50, 5, "Kettle is lovely"), (1, 1, "Kettle has wiped my notes")):
        path = write_table(tmp_path / "a.csv", "id,date,stars,text", [(70012, ago(hours, now), stars, text)])
        said = outcome(run_buzz("ingest", path, "--source", "app", *MAPPED, *data))
    assert said == (0, 1, 0, 0)
    assert [row["rating"] for row in records(run_buzz("search", "Kettle", "--json", *data).stdout)] == [1]
    bucket = FolderBucket(tmp_path / "data")
    assert not [key for key in bucket.keys("reports/daily/") if b"lovely" in bucket.get(key)]


def dry(path, *more, expect=0):
    result = run_buzz("ingest", path, "--dry-run", "--data", path.parent / "data", *more, expect=expect)
    return result.stderr if expect else records(result.stdout)


def test_a_channel_column_is_a_label_unless_it_is_asked_for(tmp_path):
    table = write_table(tmp_path / "a.csv", "date,text,Channel", [(ago(1), "Hello", "Community")])
    export = write_records(tmp_path / "a.jsonl", [{"date": ago(1), "text": "Hello", "Channel": "Community"}])
    conf = write_config(tmp_path / "conf", sources_yaml="- {name: app, channel: media}")
    for path in (table, export):
        (row,) = dry(path, "--source", "app")
        assert (row["channel"], row["labels"]) == ("own", {"Channel": "Community"})
        asked = ("--map", "channel=Channel"), ("--channel", "media"), ("--config", conf)
        assert [dry(path, "--source", "app", *how)[0]["channel"] for how in asked] == ["community", "media", "media"]


def test_item_records_keep_their_channel_and_id(tmp_path):
    record = {"message_id": "7", "source": "wire", "channel": "media", "produced_at": ago(1), "title": "Hello"}
    path = write_records(tmp_path / "a.jsonl", [record])
    assert dry(path) == [record | {"content": ""}]
    assert json.dumps(dry(path, "--source", "tickets")).count('"channel": "own"') == 1


def test_a_source_column_does_not_make_rows_a_public_sources(tmp_path):
    path = write_table(tmp_path / "a.csv", "date,text,Source", [(ago(1), "Hello", "forum")])
    conf = "--config", write_config(tmp_path / "conf", sources_yaml="- {name: forum, channel: community}")
    assert "--source NAME" in dry(path, *conf, expect=2)
    assert [(row["source"], row["channel"]) for row in dry(path, *conf, "--source", "desk")] == [("desk", "own")]
    assert dry(path, *conf, "--map", "source=Source")[0]["channel"] == "community"


def test_a_row_that_was_set_aside_keeps_its_uploads_source_when_it_is_retried(deployed):
    row = {"source": "forum", "channel": "community", "produced_at": ago(1), "content": "Hello"}
    path = write_records(deployed.folder / "a.jsonl", [row, row | {"message_id": 1.5}])
    assert outcome(run_buzz("ingest", path, "--source", "desk", "--stack", template.STACK)) == (1, 0, 0, 1)
    run_buzz("redrive", "--stack", template.STACK)
    fold(deployed.stack)
    assert (deployed.stored("source"), deployed.stored("channel")) == (["desk"] * 2, ["own"] * 2)


@pytest.mark.parametrize(
    ("channel", "others", "kept"),
    [("own", [], "It wiped my notes"), ("own", [2], "It wiped my notes"), ("media", [2], "It is lovely")],
)
@pytest.mark.parametrize("edited_at", ["2026-03-02T01:00:01Z", "2026-03-02T03:00:01Z"])
def test_only_an_own_feed_takes_an_edit(site, channel, others, kept, edited_at):
    def feed(title, at):
        return rss(entry(1, title, guid="9100", pubDate=at), *others)

    site.pages["/feed"] = feed("It is lovely", "2026-03-02T01:00:01Z")
    with collecting({"url": f"{site.url}/feed", "channel": channel}) as collector:
        sent = [collector.poll()]
        site.pages["/feed"] = feed("It wiped my notes", edited_at)
        sent.append(collector.poll(minutes=15))
    with folding_stack() as stack:
        for batch in (*sent, sent[0]):
            fold(stack, *batch)
        assert sorted(row["title"] for row in archived(stack.services.bucket)) == [
            kept,
            *["Story number 2"] * len(others),
        ]


def test_an_id_that_a_data_frame_wrote_with_a_point_is_the_same_id(deployed):
    assert deployed.ingest("id,date,text", [("70011", ago(2), "Lovely")], *MAPPED) == (1, 0, 0, 0)
    assert deployed.ingest("id,date,text", [("70011.0", ago(1), "Broken")], *MAPPED) == (0, 1, 0, 0)


def test_the_search_index_notices_an_edit_that_leaves_the_size_as_it_was(deployed):
    bucket, sizes = deployed.stack.services.bucket, set()
    for word in ("wxq", "qxw"):
        deployed.ingest("id,date,text", [(70011, ago(24 * 60), f"Teapot {word}")], *MAPPED)
        sizes |= {found.size for found in bucket.listing("archive/")}
        for _ in range(2):
            assert records(run_buzz("search", word, "--since", "9999d", "--json", "--stack", template.STACK).stdout)
            deployed.stack.move_clock(deployed.stack.now + DAY)
            deployed.stack.run("index")
    assert len(sizes) == 1
    assert ["outdated" in key for key in bucket.keys("work/search/")] == [False]
