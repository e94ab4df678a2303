"""Tells the index that archived items are about to change or go.

A segment knows an hour by its object's size. That grows with each new item, but an edit may leave it as it was.
"""

from collections.abc import Collection, Mapping
from contextlib import closing

from buzz.adapters.aws.bucket import WritableBucket
from buzz.adapters.stores.search_index.layout import is_readable, outdated_key, period_of, stored_segments
from buzz.adapters.stores.search_index.segment import read_segment


def outdate(bucket: WritableBucket, changed: Mapping[str, Collection[str]]) -> None:
    """`changed` has the ids by hour stamp. Those hours are read in full until their segment is made again."""
    for key in filter(is_readable, stored_segments(bucket)):
        hours = {stamp: ids for stamp, ids in changed.items() if stamp.startswith(period_of(key))}
        if hours and (segment := read_segment(bucket, key)):
            with closing(segment):
                bucket.put(outdated_key(key), segment.packed_without(hours))
            bucket.delete({key} - {outdated_key(key)})
