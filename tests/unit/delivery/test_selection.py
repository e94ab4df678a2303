"""What a digest takes from a report, and how it tells it."""

from datetime import UTC

import pytest
from msgspec.structs import replace

from buzz.briefing.records import Angle, Sample
from buzz.briefing.scope import Scope
from buzz.delivery.channel_queue import Coverage
from buzz.delivery.selection import has_news, selected, with_told
from buzz.models.side import Side
from buzz.models.times import DAY, HOUR, iso
from buzz.render.messages.digest import digest_document
from buzz.render.messages.text import plain_text
from buzz.render.report_json import read_report
from tests.support.briefing import NOW, Stream


def turn(headline, hours_ago, weight=0.5):
    name, at = headline.lower().replace(" ", "-"), iso(NOW - hours_ago * HOUR)
    fields = {"story": "talks", "url": None, "sources": ["herald"], "items": 1, "turn": True}
    return Angle(angle=name, headline=headline, message_id=f"{name}-item", at=at, weight=weight, **fields)


OPEN, DEAL, VOTE = turn("Talks open", 9, 0.9), turn("Deal is agreed", 3, 0.8), turn("Cabinet sets a vote", 1, 0.3)


@pytest.fixture(scope="module")
def day():
    stream = Stream().chatter(hours=4)
    stream.story("talks", "hostage talks cairo", [9, 9]).story("brawl", "football brawl stadium", [5])
    return read_report(stream.report())


def after(day, *turns, **fields):
    """The report once the talks have had these turns. The first still heads them."""
    talks = replace(day.stories[0], headline=OPEN.headline, message_id=OPEN.message_id, **fields)
    return replace(day, stories=[talks, *day.stories[1:]], angles=list(turns))


def digests(*reports, incremental=True):
    since = Coverage(until=NOW - DAY)
    for number, report in enumerate(reports):
        chosen = selected(report, since, incremental)
        since = with_told(Coverage(until=NOW + number), since, [chosen], incremental)
        yield chosen


def text_of(report):
    return plain_text(digest_document([report], "en", UTC).blocks)


@pytest.mark.parametrize(("incremental", "listed"), [(True, ["talks"]), (False, ["talks", "brawl"])])
def test_a_running_story_leads_again_under_its_biggest_new_turn(day, incremental, listed):
    first, second = digests(after(day, OPEN), after(day, OPEN, DEAL, VOTE), incremental=incremental)
    assert text_of(first).count("Talks open\n") == 1
    assert [story.story for story in second.stories] == listed
    text = text_of(second)
    assert "\n1. Deal is agreed\n" in text and "Talks open" not in text
    assert "   - Mar 5 05:00 Deal is agreed (herald)\n   - Mar 5 07:00 Cabinet sets a vote (herald)\n" in text


def test_an_incremental_digest_has_nothing_to_say_without_a_new_turn(day):
    reports = after(day, OPEN), after(day, OPEN), after(day, OPEN, DEAL), after(day, OPEN, DEAL)
    assert list(map(has_news, digests(*reports))) == [True, False, True, False]


def test_a_story_is_headed_by_a_turn_since_the_last_digest_though_an_earlier_one_was_never_told(day):
    chosen = selected(after(day, OPEN, DEAL, VOTE), Coverage(until=NOW - 2 * HOUR, turns=()), True)
    assert (chosen.stories[0].headline, chosen.angles) == (VOTE.headline, [OPEN, DEAL, VOTE])


@pytest.mark.parametrize(("weight", "listed"), [(0.3, ["brawl"]), (0.8, ["talks", "brawl"])])
def test_a_turn_that_the_last_digest_missed_brings_a_told_story_back_only_if_it_is_weighty(day, weight, listed):
    since = Coverage(until=NOW - 2 * HOUR, stories=("talks",), turns=((OPEN.angle, NOW),))
    chosen = selected(after(day, OPEN, replace(DEAL, weight=weight)), since, True)
    assert [story.story for story in chosen.stories] == listed


def test_a_daily_digest_puts_what_it_has_told_already_after_the_news(day):
    since = Coverage(until=NOW - 2 * HOUR, turns=(("talks", NOW), (OPEN.angle, NOW)))
    assert [story.story for story in selected(after(day, OPEN), since).stories] == ["brawl", "talks"]


@pytest.mark.parametrize(
    ("voices", "turns", "listed"),
    [(4, [], False), (4, [turn("Talks open", 30)], False), (3, [VOTE], True), (5, [], True)],
)
def test_a_story_needs_a_turn_in_the_digest_s_hours_or_five_voices(day, voices, turns, listed):
    chosen = selected(after(day, *turns, voices=voices))
    assert ("talks" in [story.story for story in chosen.stories]) == listed


def test_a_told_story_is_not_called_new_again(day):
    began = iso(NOW - 9 * HOUR)
    first, second = map(text_of, digests(after(day, OPEN, began=began), after(day, OPEN, DEAL, began=began)))
    assert "new ·" in first and "new ·" not in second


@pytest.mark.parametrize(
    ("rank", "weight", "ends"), [(6, 0.1, ("0", "9")), (6, 0.8, ("talks", "8")), (1, 0.1, ("talks", "8"))]
)
def test_in_a_full_digest_a_minor_turn_gives_way_to_a_story_that_was_never_told(day, rank, weight, ends):
    report = after(day, OPEN, replace(DEAL, weight=weight), rank=rank)
    report.stories[1:] = [replace(day.stories[1], story=str(n)) for n in range(10)]
    stories = selected(report, Coverage(NOW - 5 * HOUR, stories=("talks",), turns=((OPEN.angle, NOW),)), True).stories
    assert (len(stories), stories[0].story, stories[-1].story) == (10, *ends)


def test_an_only_turn_is_not_told_beneath_its_headline_in_other_words(day):
    assert "Negotiators meet" not in text_of(selected(after(day, turn("Negotiators meet", 9))))


def test_an_only_new_turn_heads_a_story_whose_headline_rewords_a_told_one(day):
    met = turn("Negotiators meet", 9)
    since = Coverage(until=NOW, turns=((met.angle, NOW),))
    assert "\n1. Deal is agreed\n" in text_of(selected(after(day, met, DEAL), since))


@pytest.mark.parametrize(("places", "said"), [(0, True), (5, False)])
def test_a_story_on_many_hot_lists_is_not_said_to_get_little_talk(day, places, said):
    report = after(day, verdict="media", listed_items=places, hot_lists=places)
    report.summary = replace(day.summary, talk_expected=True)
    assert ("“Talks open”" in text_of(selected(report)).partition("Media and community")[2]) == said


@pytest.mark.parametrize(("known", "line"), [(True, "First in Chinese (zh-wire); in"), (False, "First in Chinese; in")])
def test_the_first_language_names_its_source_only_where_the_origin_is_known(day, known, line):
    same = {"story": "talks", "headline": "Talks open", "message_id": "m", "source": "wire", "url": None, "items": 3}
    sides = [
        Side(language=language, first_at=iso(at), first_source=f"{language}-wire", only=[], **same)
        for language, at in (("zh", NOW - HOUR), ("en", NOW))
    ]
    assert line in text_of(selected(replace(after(day, origin_known=known), languages=sides)))


def test_a_told_story_is_known_after_a_merge(day):
    since = Coverage(until=NOW, stories=("older",), turns=((OPEN.angle, NOW),))
    chosen = selected(after(day, OPEN), since, True, {"older": "talks"}.get)
    assert [story.story for story in chosen.stories] == ["brawl"]


def test_an_outbox_that_remembers_no_turns_repeats_none_from_before_its_last_digest(day):
    since = Coverage(until=NOW - 2 * HOUR, stories=("talks",))
    assert selected(after(day, OPEN, DEAL, VOTE), since, True).angles == [VOTE]


def test_stories_of_one_or_two_voices_are_listed_only_where_there_is_no_other(day):
    assert len(day.stories) > 5 and len(selected(day).stories) == 2
    assert len(selected(read_report(Stream().chatter(hours=4).report())).stories) == 5


def test_a_watch_group_keeps_its_single_items():
    stream = Stream(frequency_words_txt="[Rivals]\nacme").story("plant", "acme plant fire", [5], watch=("Rivals",))
    stream.add("Acme recalls its kettle", NOW - 500, watch=("Rivals",))
    assert len(selected(read_report(stream.report(Scope(watch=("Rivals",))))).stories) == 2


def test_free_angles_and_news_from_elsewhere_are_told_once(day):
    post = {"message_id": "post", "source": "forum", "at": iso(NOW), "snippet": "", "url": None}
    free = Sample(about="free_angle", key="talks", story="talks", headline="Who pays the mediators?", **post)
    outside = replace(day.stories[1], story="fee", message_id="fee", headline="Visa fee", categories=["world", "tech"])
    report = replace(after(day, OPEN), samples=[free], elsewhere=[outside])
    first, second = map(text_of, digests(report, report, incremental=False))
    for line in (
        "- Who pays the mediators? (forum)",
        "Big outside your subjects\n• Visa fee (world, tech · 5 sources)",
    ):
        assert line in first and line not in second


def test_age_and_origin_are_told_only_where_sure_and_a_day_s_counts_say_so(day):
    def entry(**fields):
        return text_of(selected(after(day, **fields))).split("\n\n")[1]

    assert "First on herald" in entry(began=iso(NOW - 2 * HOUR), origin_known=True)
    assert not any(word in entry(began=None, origin_known=False) for word in ("First on", "new ·", "since", "today"))
    assert " (today)\n" in entry(began=iso(NOW - 3 * DAY))
