"""`buzz story`, from the working sets and, once those are gone, from the lasting records."""

import json
import shutil

import pytest

from buzz.adapters.aws.bucket import FolderBucket
from buzz.adapters.stores.story_book import read_book, write_book
from buzz.briefing import timelines
from buzz.config.config import Config
from buzz.local.emulator.stack import LocalStack
from buzz.models.times import DAY, HOUR, TICK
from buzz.queries.search.items import item_page
from buzz.queries.search.request import SearchRequest
from buzz.queries.stored_data import StoredData
from buzz.queries.story import story_account
from buzz.stories.book import KnownStory, StoryBook
from tests.support.briefing import HOSTILE, MEDIA, NOW, Stream
from tests.support.cli import run_buzz

DEVELOPMENTS = {
    NOW - 50 * HOUR: "Diner complains that Velmora Kitchen serves frozen dishes as fresh",
    NOW - 26 * HOUR: "Restaurant chain files a lawsuit against the blogger Tarnow",
    NOW - 2 * HOUR: "Founder offers a public apology and refunds to every guest",
}


def planted():
    stream = Stream().chatter(hours=2)
    stream.add(HOSTILE, NOW - 90)
    for at, title in DEVELOPMENTS.items():
        for number, source in enumerate(MEDIA[:3]):
            stream.add(title, at + 600 * number, source)
    return stream


def searched_stories(data):
    found = item_page(data, SearchRequest.read(data, "", channels=["media"]), 100).items
    return {item.message_id: item.story for item in found}


def angles_of(data, stream):
    items = [item for item in stream.items if item.title in DEVELOPMENTS.values()]
    stories = searched_stories(data)
    return list(dict.fromkeys(stories[item.message_id] for item in items))


def fold_as_one_story(stack, stream):
    """The grouping is given, so that these tests do not depend on it."""
    stack.send(stream.bodies())
    stack.advance(stack.now + TICK)
    write_book(stack.services.bucket, StoryBook())
    angles = angles_of(StoredData.of(stack.services), stream)
    write_book(stack.services.bucket, StoryBook({angles[0]: KnownStory(tuple(angles), min(DEVELOPMENTS), NOW)}))
    return angles


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    folder = tmp_path_factory.mktemp("live")
    with LocalStack({}, start=NOW, data=folder, functions=["process", "detect"]) as stack:
        angles = fold_as_one_story(stack, planted())
        stack.invoke("report")
    return folder, angles


def without(folder, name, tmp_path):
    shutil.copytree(folder, tmp_path / "copy", ignore=lambda parent, _: [name] if parent == str(folder) else [])
    return tmp_path / "copy"


def story(folder, name):
    return json.loads(run_buzz("story", name, "--json", "--data", folder).stdout)


def test_a_story_unfolds_across_days_under_any_of_its_ids(live):
    folder, angles = live
    told = story(folder, angles[0])
    assert [angle["headline"] for angle in told["angles"]] == list(DEVELOPMENTS.values())
    assert all((angle["items"], angle["sources"]) == (3, list(MEDIA[:3])) for angle in told["angles"])
    assert (told["story"], told["aliases"], told["item_count"], len(told["items"])) == (angles[0], angles[1:], 9, 9)
    assert story(folder, f" {angles[2].upper()} ") == story(folder, f"flood-{angles[1]}-0") == told


@pytest.mark.parametrize("gone", ["work", "stories"])
def test_the_records_or_the_working_sets_are_each_enough(live, tmp_path, gone):
    folder, angles = live
    copy, told = without(folder, gone, tmp_path), story(folder, angles[0])
    for name in angles:
        again = story(copy, name)
        for angle in (*again["angles"], *told["angles"]):
            angle["weight"] = None  # a day's record weighs a turn without the days around it
        assert all(again[field] == told[field] for field in ("story", "aliases", "angles", "items", "source_times"))
    assert angles_of(StoredData(FolderBucket(copy), lambda: Config({})), planted()) == angles[:1]


@pytest.mark.parametrize(("language", "title"), [("en", "How it unfolded"), ("zh", "事件经过")])
def test_it_prints_the_angles_and_then_the_items(live, language, title):
    text = run_buzz("story", live[1][1], "--data", live[0], "--language", language).stdout
    unfolded = text.partition(title)[2]
    assert unfolded.index("complains") < unfolded.index("lawsuit") < unfolded.index("apology")
    assert unfolded.count("lawsuit") == 4


def test_a_single_item_is_a_story_and_its_text_does_not_steer_the_terminal(live):
    item = next(item for item in planted().items if item.title == HOSTILE)
    data = StoredData(FolderBucket(live[0]), lambda: Config({}))
    name = searched_stories(data)[item.message_id]
    text = run_buzz("story", name, "--data", live[0]).stdout
    assert "[bold red]x[/]" in text and "\x1b" not in text


def test_wrong_ids_and_damaged_records_are_named(live, tmp_path):
    assert "no story id" in run_buzz("story", "../config", "--data", live[0], expect=2).stderr
    for name in ("0123456789ab", "ffff0123456789", "00000123456789"):
        assert f"no story {name}" in run_buzz("story", name, "--data", live[0], expect=1).stderr
    copy = without(live[0], "work", tmp_path)
    min(copy.glob("stories/*/*")).write_bytes(b"\x1f\x8bcut")
    assert "stories.jsonl.gz is damaged" in run_buzz("story", live[1][0], "--data", copy, expect=1).stderr


def test_a_late_item_does_not_take_apart_a_story_that_the_book_has_forgotten():
    with LocalStack({}, start=NOW, functions=["process", "detect"]) as stack:
        stream = planted()
        angles = fold_as_one_story(stack, stream)
        stack.invoke("report")
        stack.move_clock(NOW + 4 * DAY)
        for at in DEVELOPMENTS:
            stream.add(f"{stream.word()} {stream.word()} {stream.word()}", at + 1)
        stack.send(stream.bodies())
        stack.advance(stack.now + TICK)
        write_book(stack.services.bucket, StoryBook())
        stack.invoke("report")
        assert not read_book(stack.services.bucket).stories
        assert story_account(StoredData.of(stack.services), angles[2]).account.item_count == 9


def test_a_busy_story_keeps_its_count_and_says_that_its_items_are_a_sample(tmp_path, monkeypatch):
    monkeypatch.setattr(timelines, "MAX_LISTED", 1)
    with LocalStack({}, start=NOW, data=tmp_path / "busy", functions=["process", "detect"]) as stack:
        angles = fold_as_one_story(stack, planted())
        stack.invoke("report")
    for folder in (tmp_path / "busy", without(tmp_path / "busy", "work", tmp_path)):
        assert "A sample of 3 of its 9 items" in run_buzz("story", angles[0], "--data", folder).stdout
