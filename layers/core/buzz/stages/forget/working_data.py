"""Brings what detect keeps beside the ledger in line with it, once the items have left."""

from collections.abc import Callable

from msgspec import structs

from buzz.adapters.aws import shards
from buzz.adapters.aws.batches import chunks
from buzz.adapters.aws.sharded_rows import drop_stale_shards
from buzz.adapters.services import Services
from buzz.adapters.stores.commit_row import COMMIT_KEY, read_commit
from buzz.adapters.stores.stored_history import BASELINE_KEY, counts_key
from buzz.adapters.stores.stored_ledger import StoredLedger
from buzz.adapters.stores.story_book import write_book
from buzz.adapters.stores.story_links import read_links, write_links
from buzz.alerts.complaints.counting import Counted, count_new
from buzz.alerts.complaints.step import ComplaintState
from buzz.ledger.baseline import Baseline
from buzz.models.order import Order
from buzz.models.times import hour_of
from buzz.stories.book import KnownStory
from buzz.text.stance.judge import Stances

_HOURS_AT_ONCE = 50


def prune_stories(services: Services, ledger: StoredLedger, order: Order, beat: Callable[[], None]) -> None:
    """A story goes with its last item, and otherwise begins and ends with those that are left."""
    book, oldest = ledger.stories().grouped, min(ledger.touched, default=0)

    def is_affected(known: KnownStory) -> bool:
        """Of a story whose first hours have expired, nothing can be said."""
        return oldest <= known.began and any(hour_of(known.began) <= hour <= known.fed for hour in order.hours)

    if not (affected := set(filter(is_affected, (*book.stories.values(), *book.parts.values())))):
        return
    start, end = hour_of(min(known.began for known in affected)), max(known.fed for known in affected)
    spans: dict[str, tuple[int, int]] = {}
    for hour in sorted(hour for hour in ledger.touched if start <= hour <= end):
        beat()
        for entry in ledger.entries(hour):
            spans[entry.angle] = spans.get(entry.angle, (entry.at,))[0], entry.at

    def pruned(stories: dict[str, KnownStory]) -> dict[str, KnownStory]:
        kept = dict(stories)
        for story, known in stories.items():
            if known in affected:
                if times := [at for angle in known.angles for at in spans.get(angle, ())]:
                    kept[story] = structs.replace(known, began=min(times), fed=max(times))
                else:
                    del kept[story]
        return kept

    stories = pruned(book.stories)
    gone = {angle for known in affected if spans.keys().isdisjoint(known.angles) for angle in known.angles}
    links = read_links(services.bucket)
    if len(pairs := [link for link in links.pairs if gone.isdisjoint((link.chinese, link.english))]) < len(links.pairs):
        write_links(services.bucket, structs.replace(links, pairs=tuple(pairs)))
    joined = tuple(story for story in book.joined if story in stories)
    write_book(services.bucket, structs.replace(book, stories=stories, parts=pruned(book.parts), joined=joined))


def recount(services: Services, ledger: StoredLedger, order: Order, beat: Callable[[], None]) -> None:
    """Complaints are tallied anew, and the next tick makes the baseline anew."""
    ledger.save_baseline(Baseline())
    # An hour's row outlives its working set by days.
    services.state.delete_many(map(counts_key, sorted(order.hours - ledger.touched.keys())))
    drop_stale_shards(services.state, [BASELINE_KEY])
    # An edit may have moved an item, whose words are then in an earlier value of any hour's row.
    for hours in chunks(sorted(order.hours | ledger.touched.keys()), _HOURS_AT_ONCE):
        beat()
        drop_stale_shards(services.state, map(counts_key, hours))
    services.bucket.delete(list(services.bucket.keys(shards.PREFIX)))
    if row := read_commit(services.state):
        before = row.value.complaints
        nothing = Counted(watched_since=before.counted.watched_since)
        stances = Stances((), services.config(), ledger.stories().feedback)
        counted, _ = count_new(nothing, ledger, stances, 0, services.now(), services.config())
        spikes = {topic: spike for topic, spike in before.spikes.items() if topic in counted.tallies}
        services.state.replace(COMMIT_KEY, structs.replace(row.value, complaints=ComplaintState(counted, spikes)), row)
