"""How often was a word mentioned, and in which items?"""

from collections.abc import Callable
from functools import partial
from itertools import islice

from buzz.adapters.stores.archive_scan import first_archived_hour
from buzz.adapters.stores.report_store import aggregates_key, reported_days
from buzz.briefing.quotes import samples_of
from buzz.briefing.records import Sample
from buzz.briefing.word_history import WordHistory, mentions_by_day, word_history
from buzz.models.times import DAY, HOUR, day_of, day_start, hour_of
from buzz.queries.mention_scan import WordScan
from buzz.queries.periods import TimeSpan
from buzz.queries.stored_data import StoredData
from buzz.text.words.terms import term_of

SAMPLE_HOURS = 48


def mentions_over_time(
    data: StoredData, word: str, span: TimeSpan, in_time: Callable[[], bool] = lambda: True
) -> WordHistory:
    """Once `in_time` is false, the older days are told from the aggregates alone, as are any before the archive."""
    archived_from = first_archived_hour(data.bucket)
    scan, term = WordScan(data, [word], span, in_time), term_of(word, data.config)
    mentioned = mentions_by_day(scan.mentions(), data.config)
    read = partial(data.word_day, term=term)
    zone = data.config.zone
    searched_from = (
        span.end if archived_from is None else max(scan.complete_from, day_start(day_of(archived_from, zone), zone))
    )
    return word_history(word, term, span, mentioned, searched_from, reported_days(data.bucket), read, data.config)


def bytes_read_a_day(data: StoredData, now: int) -> int:
    """What the aggregates of a day weigh, going by yesterday."""
    return len(data.bucket.get(aggregates_key(day_of(now - DAY, data.config.zone))) or b"")


def newest_mentions(
    data: StoredData, word: str, limit: int, now: int, in_time: Callable[[], bool] = lambda: True
) -> list[Sample]:
    span = TimeSpan(hour_of(now) - SAMPLE_HOURS * HOUR, hour_of(now) + HOUR)
    scan = WordScan(data, [word], span, in_time)
    entries = (mention.entry for mention in scan.mentions() if not mention.entry.blacklisted)
    return samples_of("keyword", word, list(islice(entries, limit)))
