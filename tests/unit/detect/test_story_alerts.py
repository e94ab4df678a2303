import copy

import msgspec
import pytest

from buzz.alerts.detector import Detector
from buzz.config.config import Config
from buzz.delivery.readers import readers
from buzz.ledger.bursts import surprise
from buzz.ledger.history import entries_between
from buzz.models.times import DAY, HOUR, MINUTE, TICK
from buzz.render.phrases import Phrases
from buzz.render.reasons import why_in_figures
from buzz.render.verdicts import verdict_text
from buzz.stories import window
from tests.support.planted import (
    FORUMS,
    NOW,
    OUTLETS,
    START,
    World,
    burst,
    chatter,
    entry,
    real_burst,
    subjects,
    warm_world,
)

EVERYWHERE = [*OUTLETS, *FORUMS]


def test_an_alert_carries_numbers_that_add_up():
    (alert,) = warm_world().run(burst("volcano erupts island", NOW, [*OUTLETS[:4], *FORUMS[:2]], gap=0))
    why = alert.why
    assert (alert.at, alert.kind, alert.verdict) == (NOW, "new", "broad")
    assert (alert.media_items, alert.community_items, why["count"], why["sources"]) == (4, 2, 6, 6)
    assert set(alert.terms) == {"volcano", "erupts", "island"}
    assert why["surprise"] == pytest.approx(surprise(why["weighted_count"], why["usual"]), rel=0.05)
    assert alert.score >= why["bar"]
    assert len({link.source for link in alert.links}) == 5
    assert "in 6 items" in why_in_figures(alert, Phrases("en"))
    assert "6 个来源" in why_in_figures(alert, Phrases("zh"))
    assert verdict_text(alert.verdict, alert.verdict_evidence, Phrases("en")) == (
        "broad: 4 media items from 4 sources; 2 community posts from 2 voices"
    )


def test_while_items_keep_coming_a_turn_waits_two_ticks_unless_its_priority_is_high():
    world = warm_world()
    world.tick(NOW, chatter(NOW - TICK, NOW))
    weak = burst("ferry strike port", NOW + TICK, OUTLETS[:4], gap=0)
    alerts = world.run(weak, disaster(NOW + TICK))
    assert [(name, alert.priority, alert.at - NOW) for name, alert in zip(subjects(alerts), alerts, strict=True)] == [
        ("quake", "high", TICK),
        ("ferry", "normal", 3 * TICK),
    ]


def disaster(at):
    return burst("quake kills dozens coast", at, [f"outlet{n}" for n in range(14)], gap=0, category="world")


def test_a_pair_of_common_words_can_be_the_surprise():
    apart = [
        entry(f"{word}{n}", f"{word} {word}{n}", START + n * HOUR // 2, OUTLETS[n % 8])
        for word in ("apple", "bank")
        for n in range(60)
    ]
    (alert,) = World().run(chatter(START, NOW), apart, burst("apple bank", NOW, OUTLETS, gap=0, own_words=0))
    assert alert.why["words"] == ["apple", "bank"]


def test_a_top_rank_that_comes_later_adds_to_the_score():
    low = burst("ferry strike port", NOW, OUTLETS[:4], gap=0, rank=50)
    score = warm_world().run(low)[0].score
    world = warm_world(f"alerts: {{least_score: {score + 0.1}, hold_ticks: 1}}")
    assert world.tick(NOW, low) == []
    (alert,) = world.tick(NOW + TICK, sightings=[msgspec.structs.replace(one, rank=1) for one in low])
    assert alert.why["rank"] == 1


def test_a_story_that_only_grows_is_told_once_however_long_it_runs():
    world = warm_world()
    waves = [burst("volcano erupts island", NOW + hours * HOUR, EVERYWHERE, gap=0) for hours in (3, 6, 20, 34)]
    assert len(world.run(burst("volcano erupts island", NOW, OUTLETS[:5], gap=0), *waves)) == 1


def development(words, hours, sources=OUTLETS):
    return burst(f"{words} volcano kelut island", NOW + hours * HOUR, sources, gap=0, own_words=1)


def test_a_development_is_an_update_that_says_what_is_new():
    world = warm_world()
    (first,) = world.run(development("erupts", 0, EVERYWHERE))
    (update,) = world.run(development("airlift", 5))
    assert (update.kind, update.story, update.why["told"]) == ("update", first.story, first.headline)
    assert update.headline.startswith("airlift")
    assert (update.why["words"][0], update.why["recent_sources"]) == ("airlift", 8)


def test_an_alert_quotes_only_items_on_its_fact():
    world = warm_world()
    world.run(development("erupts lava ash", 0, EVERYWHERE))
    (update,) = world.run(development("airlift rescues tourists", 3))
    assert all(link.headline.startswith("airlift") for link in update.links) and update.why["sources"] == 8


def test_a_preview_never_silences_its_outcome():
    def headlines(text, hours):
        found = burst("marlow governor election", NOW + hours * HOUR, OUTLETS, gap=0, own_words=1)
        return [msgspec.structs.replace(one, headline=text) for one in found]

    world = warm_world()
    (preview,) = world.run(headlines("Marlow is set to win the election for governor", 0))
    assert world.run(headlines("Marlow could win the election for governor tonight", 1)) == []
    (outcome,) = world.run(headlines("Marlow wins the election for governor", 2))
    assert (outcome.kind, outcome.headline[:11], outcome.why["told"]) == ("update", "Marlow wins", preview.headline)
    assert world.run(headlines("Marlow has won the election for governor", 3)) == []


def test_a_small_setup_gets_its_big_news_and_nothing_else():
    world = World()
    world.run(chatter(START, NOW, 4, OUTLETS[:4]))
    news = burst("governor resigns corruption inquiry", NOW, OUTLETS[:3], gap=20 * MINUTE, category="politics")
    assert (
        subjects(world.run(chatter(NOW, NOW + 6 * HOUR, 4, OUTLETS[:4]), news))
        == subjects(world.alerts)
        == ["governor"]
    )


def test_one_publishers_feeds_are_one_voice():
    assert warm_world().run(burst("volcano erupts island", NOW, publisher="post.example")) == []


def watching(yaml=""):
    world = warm_world(yaml)
    world.config = Config({"buzz.yaml": yaml, "frequency_words.txt": "[Acme]\nacme"})
    world.detector = Detector(world.ledger, world.config)
    return world


def test_a_watch_group_gets_turns_at_a_lower_bar():
    def told(**more):
        turn = burst("acme opens plant", NOW, OUTLETS[:3], gap=2 * HOUR, **more)
        return watching("alerts: {least_score: 45}").run(chatter(NOW, NOW + 5 * HOUR), turn)

    (alert,) = told(watch=("Acme",))
    assert (alert.subject, alert.watch, alert.desks, told()) == ("watch", ["Acme"], ["watch:Acme"], [])


def test_a_watched_name_in_a_hot_lists_top_five_alerts_on_that_one_item():
    def listed(words, rank, hours=0, source="hot", **more):
        return entry(f"{source} {words}", words, NOW + hours * HOUR, source, rank=rank, watch=("Acme",), **more)

    world, climbing = watching(), listed("acme founder writes open letter", 12, 2)
    (first,) = world.run(
        [listed("acme meals precooked", 2), listed("acme store opens", 6), listed("acme old row", 1, backlog=True)]
    )
    assert (first.headline, first.subject, first.why["rank"]) == ("acme meals precooked", "watch", 2)
    assert world.run([listed("acme meals precooked", 1, 1, "other")], [climbing]) == []
    (second,) = world.tick(NOW + 3 * HOUR, sightings=[msgspec.structs.replace(climbing, rank=1)])
    assert second.headline == climbing.headline


def test_a_crisis_that_holds_a_hot_lists_top_all_day_is_not_told_item_by_item():
    remarks = ("lawyers comment", "diners mock", "rivals cheer", "staff weep", "founder apologises")
    items = [
        entry(words, f"acme precooked meals {words}", NOW + n * HOUR, "hot", rank=rank, watch=("Acme",))
        for n, (words, rank) in enumerate(zip(remarks, (2, 3, 2, 5, 1), strict=True))
    ]
    told = watching().run(*([item] for item in items))
    assert [alert.why["rank"] for alert in told] == [2, 1]


def test_a_desk_chooses_within_its_categories_when_the_general_budget_is_spent():
    world = warm_world(
        "alerts: {budget: 2}", subscribers="[{name: owner}, {name: gadgets, email: g@example.com, categories: tech}]"
    )
    matches = [burst(f"cup{n} final{n} goal{n}", NOW, EVERYWHERE, gap=0, category="sports") for n in (0, 1)]
    chip = burst("chip fab launch", NOW + 2 * HOUR, OUTLETS[:5], gap=0, category="tech")
    deal = burst("tablet discount sale", NOW + 3 * HOUR, EVERYWHERE, gap=0, category="tech", routine=True)
    alerts = world.run(*matches, chip, deal)
    owner, gadgets = readers(world.config)
    assert {alert.category for alert in alerts if owner.wants(alert)} == {"sports"}
    assert [alert.headline.split()[0] for alert in alerts if gadgets.wants(alert)] == ["chip"]


def test_a_desk_spends_no_place_on_an_alert_that_its_readers_would_drop():
    world = warm_world(subscribers="[{name: owner}, {name: gadgets, email: g@example.com, categories: tech}]")
    _, gadgets = readers(world.config)
    # Most of one story's items are sports, though none of its last day's. Another turns to sports after it was told.
    slow = burst("arena screen upgrade", NOW, OUTLETS[:1], items=14, gap=HOUR // 2, own_words=3, category="sports")
    sudden = burst("screen arena upgrade", NOW + 32 * HOUR, EVERYWHERE, gap=0, category="tech")
    begun = burst("erupts volcano kelut island", NOW + 34 * HOUR, OUTLETS[:7], gap=0, own_words=1, category="tech")
    turned = [msgspec.structs.replace(one, category="sports") for one in development("airlift", 39, EVERYWHERE)]
    alerts = world.run(chatter(NOW, NOW + 40 * HOUR), slow, sudden, begun, turned)
    assert [alert.category for alert in alerts] == ["sports", "tech", "sports"]
    assert ["tech" in alert.desks for alert in alerts] == [gadgets.wants(alert) for alert in alerts]


def test_a_day_later_it_knows_which_alerts_went_on_to_spread():
    world = warm_world()
    spreading, alone = burst("ferry strike port", NOW, OUTLETS[:4], gap=0), real_burst(NOW + HOUR)
    world.run(
        spreading, burst("ferry strike port", NOW + 3 * HOUR, OUTLETS[4:]), alone[:4], chatter(NOW, NOW + 26 * HOUR)
    )
    assert [spread for _, spread in world.commit.detector.outcomes] == [True, False]


def stories_every(minutes, count, start=NOW, sources=OUTLETS[:5]):
    times = [start + n * minutes * MINUTE for n in range(count)]
    return [one for at in times for one in burst(f"a{at} b{at} c{at}", at, sources, gap=0)]


def test_places_are_kept_for_high_priority():
    world = warm_world()
    world.run(chatter(NOW, NOW + 15 * HOUR), stories_every(10, 36, sources=OUTLETS[:4]))
    assert len(world.alerts) == 18
    (evening,) = world.run(stories_every(0, 1, NOW + 16 * HOUR, OUTLETS[:4]), disaster(NOW + 16 * HOUR))
    assert evening.priority == "high"


def test_no_24_hours_hold_more_than_the_budget():
    growing = [
        one for n in range(16) for one in stories_every(0, 1, NOW + 2 * n * HOUR, [f"s{k}" for k in range(4 + 3 * n)])
    ]
    times = [alert.at for alert in warm_world("alerts: {budget: 3}").run(growing)]
    assert len(times) > 3
    assert all(later - earlier >= DAY for earlier, later in zip(times, times[3:], strict=False))


def test_the_last_place_goes_to_the_strongest():
    alerts = warm_world("alerts: {budget: 1}").run(stories_every(0, 1), burst("volcano erupts", NOW, OUTLETS, gap=0))
    assert subjects(alerts) == ["volcano"]


def eventful():
    return [
        *chatter(NOW, NOW + 8 * HOUR),
        *stories_every(70, 5),
        *burst("volcano erupts island", NOW + HOUR, EVERYWHERE, items=30, gap=7 * MINUTE, authors=30),
        *burst("casino bonus jackpot", NOW + 2 * HOUR, FORUMS[:1], items=9, authors=9, own_words=0, gap=9 * MINUTE),
    ]


@pytest.mark.parametrize("most", [window.MAX_ITEMS, 150], ids=["bounded by time", "bounded by count"])
def test_a_cold_detector_behaves_like_a_warm_one(most, monkeypatch):
    monkeypatch.setattr(window, "MAX_ITEMS", most)
    warm, cold = warm_world(), warm_world()
    cold.cold = True
    for world in (warm, cold):
        world.run(eventful())
        world.ledger._working_sets = copy.deepcopy(world.ledger._working_sets)  # as a history that reloads its hours
        world.tick(world.now + TICK, [*real_burst(NOW + 3 * HOUR + 1), *burst("ferry strike", world.now - HOUR)])
    assert len(warm.alerts) > 3
    assert (warm.alerts, warm.commit) == (cold.alerts, cold.commit)
    assert list(entries_between(warm.ledger, NOW, NOW + DAY)) == list(entries_between(cold.ledger, NOW, NOW + DAY))


@pytest.mark.parametrize("cut", [NOW + 85 * MINUTE, NOW + 4 * HOUR])
def test_cutting_a_stream_short_leaves_earlier_alerts_unchanged(cut):
    whole = warm_world().run(eventful())
    short = warm_world().run([one for one in eventful() if one.at <= cut], until=cut)
    assert 0 < len(short) < len(whole)
    assert short == [alert for alert in whole if alert.at <= cut]


def test_another_story_about_a_much_quoted_person_is_told():
    quoted = [entry(f"q{n}", f"smith says{n} about{n}", START + n * HOUR // 2, OUTLETS[n % 8]) for n in range(60)]
    world = World()
    world.run(chatter(START, NOW), quoted, burst("smith visits harbour", NOW, gap=0))
    (alert,) = world.run(burst("smith signs treaty", NOW + HOUR, gap=0))
    assert (alert.kind, "treaty" in alert.terms) == ("new", True)
    assert alert.story != world.alerts[0].story
