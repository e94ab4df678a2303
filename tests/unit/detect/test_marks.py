from buzz.delivery.outbox import Outbox
from buzz.delivery.readers import readers
from buzz.models.feedback import Mark
from buzz.models.times import HOUR, TICK
from tests.support.planted import NOW, OUTLETS, burst, chatter, real_burst, warm_world

READERS = """
- {name: ann, email: ann@example.com, alerts_per_day: 0, priority: high, categories: [sports]}
- {name: bob, email: bob@example.com}
"""


def mark(world, kind, story, subscriber="ann", **fields):
    made = Mark(id=f"{kind}-{story}", kind=kind, subscriber=subscriber, at=world.now, story=story, **fields)
    world.ledger.feedback = world.ledger.feedback.added(made)
    return made


def story_of(world, entries):
    docs = world.detector.grouper.window.docs
    return world.ledger.stories().story_of(docs[entries[0].id].entry.angle)


def test_a_follower_alone_gets_a_turn_past_every_bar_and_budget():
    def later_alerts(following):
        world = warm_world("alerts: {budget: 1}", READERS)
        (first,) = world.run(real_burst())
        if following:
            mark(world, "follow", first.story)
        turn = burst("volcano island airport evacuated ferries", NOW + 7 * HOUR, OUTLETS[:4])
        return world, world.run(chatter(NOW + HOUR, NOW + 8 * HOUR), turn)

    assert later_alerts(following=False)[1] == []
    world, (alert,) = later_alerts(following=True)
    (ann, bob), book, outbox = readers(world.config), world.ledger.stories(), Outbox()
    assert "evacuated" in alert.headline and ann.wants(alert, book) and not bob.wants(alert, book)
    outbox.follow(ann)
    outbox.take_alert(alert, "payload", ann, alert.at, book)
    assert len(outbox.queues["email"].pending) == 1 and not outbox.spent


def test_a_mute_covers_what_the_model_would_join_though_grouping_has_not():
    world = warm_world("stories: {likeness: 0.9}", READERS)
    first, other = real_burst(), burst("senate passes pension bill", NOW)
    world.run(first, other)
    muted = mark(world, "mute", story_of(world, first), "bob")
    piece = burst("volcano erupts island ash", NOW + 7 * HOUR, own_words=1)
    world.run(piece)
    assert story_of(world, piece) != story_of(world, first)
    covered = world.ledger.stories().marked(muted)
    assert story_of(world, piece) in covered and story_of(world, other) not in covered


def test_marks_do_not_sway_grouping_and_corrections_outlast_it():
    worlds = warm_world(), warm_world()
    first, other = real_burst(), burst("senate passes pension bill", NOW)
    turn = burst("volcano erupts island evacuated", NOW + 7 * HOUR)
    for world in worlds:
        world.run(first, other, turn)
    plain, marked = worlds
    assert story_of(plain, first) == story_of(plain, turn) != story_of(plain, other)
    angle = marked.detector.grouper.window.docs[turn[0].id].entry.angle
    mark(marked, "mute", story_of(marked, other))
    mark(marked, "split", story_of(marked, first), other=angle, span=(turn[0].at, turn[-1].at))
    mark(marked, "join", story_of(marked, first), other=story_of(marked, other), span=(NOW, NOW + TICK))
    for world in worlds:
        world.run(chatter(NOW + 8 * HOUR, NOW + 18 * HOUR))
    assert marked.ledger.stories().regrouped_at > NOW + 8 * HOUR
    assert story_of(marked, first) == story_of(marked, other) != story_of(marked, turn)
    assert marked.ledger.stories().grouped.stories == plain.ledger.stories().stories


def test_a_mute_stays_with_both_parts_when_the_storys_own_id_is_split_off():
    world = warm_world()
    first, turn = real_burst(), burst("volcano erupts island evacuated", NOW + 7 * HOUR)
    world.run(first, turn)
    story = story_of(world, first)
    angles = tuple(world.ledger.stories().angles_of(story))
    muted = mark(world, "mute", story, angles=angles)
    mark(world, "split", next(angle for angle in angles if angle != story), other=story, span=(NOW, NOW))
    assert story_of(world, first) != story_of(world, turn)
    assert world.ledger.stories().marked(muted) == {story_of(world, first), story_of(world, turn)}
