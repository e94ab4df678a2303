"""Copies of the baselines in the bucket, for readers of a folder, which has no state table, and of past days."""

from buzz.adapters.aws.bucket import ReadableBucket, WritableBucket
from buzz.adapters.stores.codec import pack_cached, unpack_cached
from buzz.adapters.stores.config_store import config_hash
from buzz.adapters.stores.report_store import WORKING_FILES
from buzz.config.config import Config
from buzz.ledger.baseline import STEP, Baseline

FORMAT = 1
_SLOTS = 64  # sixteen days' worth. They are used in turn, so nothing needs deleting


def write_baseline(bucket: WritableBucket, baseline: Baseline, config: Config) -> None:
    bucket.put(_key(baseline.end), pack_cached(_header(baseline.start, baseline.end, config), baseline))


def read_baseline(bucket: ReadableBucket, start: int, end: int, config: Config) -> Baseline | None:
    """One of other hours, or made with another configuration, counts as absent."""
    return unpack_cached(_key(end), bucket.get(_key(end)), Baseline, _header(start, end, config))


def _header(start: int, end: int, config: Config) -> str:
    return f"{FORMAT} {config_hash(config)} {start} {end}"


def _key(end: int) -> str:
    return f"{WORKING_FILES}baseline-{end // STEP % _SLOTS:02}"
