"""A stream in which one customer has a part everywhere, and a search for what is left of her."""

import base64
import json
import re
import zlib
from contextlib import suppress

from buzz.adapters.stores import archive
from buzz.adapters.stores.stored_history import StoredHistory
from buzz.models.times import DAY, HOUR, MINUTE, iso
from tests.faults.scenario import BURST
from tests.support.pipeline import NOW, archived, item

AUTHOR = "Philippa Quenneville"
HERS = "quenneville", "zanzibar", "marmalade", "橘子酱"
FILES = {
    "buzz.yaml": json.dumps({"bursts": {"warm_up_hours": 2}}),
    "frequency_words.txt": "[Kerrig]\nkerrig",
    "sources.yaml": "[]",
    "event_sources.yaml": "[]",
}
_CHATTER = "Orchard violin museum", "Glacier bakery tunnel", "Falcon copper lantern", "Meadow quartz saddle"


def past(hers=True):
    ages = 27 * HOUR, 26 * HOUR, 7 * HOUR, 6 * HOUR, 5 * HOUR
    others = [
        item(f"old{age}-{n}", f"{title} {age // HOUR}", NOW - age + n, f"outlet{n}", author=f"Writer {n}")
        for age in ages
        for n, title in enumerate(_CHATTER)
    ]
    own = [
        _hers("her1", "Zanzibar marmalade arrived broken", NOW - 26 * HOUR, rank=4),
        _hers("her1", "Zanzibar marmalade arrived broken", NOW - 26 * HOUR, rank=1, seen_at=iso(NOW - 6 * HOUR)),
        _hers("her2", "我的橘子酱到现在还没有发货", NOW - 3 * DAY),
        _hers("her3", "Marmalade order from Zanzibar", NOW - 90 * DAY),
        {**_hers("her4", "Zanzibar refund", NOW), "produced_at": "marmalade"},
    ]
    return [*others, {"source": "outlet1", "title": "No time at all", "author": "Writer 1"}, *own * hers]


def burst(hers=True):
    others = [item(f"burst{n}", title, NOW + n * 10, f"outlet{n}") for n, title in enumerate(BURST[:6])]
    own = _hers("her5", "Kerrig volcano ash in Norvale ruins my Zanzibar marmalade", NOW + MINUTE)
    return [*others, *[own] * hers]


def _hers(name, title, at, **more):
    return item(name, title, at, "forum", channel="community", author=AUTHOR, url=f"https://f.example/{name}", **more)


def holds(body, words=HERS, depth=3):
    """Whether any of the words is in the bytes: plain, escaped, packed at any offset, or in base64."""
    spellings = [form for word in words for form in (word.encode(), json.dumps(word)[1:-1].encode())]
    if any(form in body.lower() for form in spellings):
        return True
    inner = [base64.b64decode(found) for found in re.findall(rb'_base64": ?"([^"]*)"', body)]
    for found in re.finditer(rb"\x1f\x8b\x08|\x78[\x01\x5e\x9c\xda]", body) if depth else ():
        with suppress(zlib.error):
            inner.append(zlib.decompressobj(47).decompress(body[found.start() :]))
    return any(holds(part, words, depth - 1) for part in inner)


def files_holding(folder, words=HERS):
    files = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return [str(path.relative_to(folder)) for path in files if holds(path.read_bytes(), words)]


def counted(services):
    """What must equal that of a run which never had her items."""
    bucket, history = services.bucket, StoredHistory(services)
    stored = {hour: counts for hour in history.refresh().touched if (counts := history.counts(hour))}
    stored |= {prefix: archived(bucket, prefix) for prefix in (archive.ITEMS, archive.SIGHTINGS)}
    stored |= {key: bucket.get(key) for key in bucket.keys("aggregates/")}
    stored |= {key: json.loads(bucket.get(key))["summary"]["items"] for key in bucket.keys("reports/daily/")}
    return stored | {"usual": history.baseline().means, "story records": list(bucket.keys("stories/"))}
