"""`allowance.py ALERTS.jsonl...`: what a subscriber's `alerts_per_day` lets through, beside first come, first served.

Each file is what `buzz backtest --alerts` wrote, and is offered to a new subscriber.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

from buzz.config.interests import Interests
from buzz.delivery.allowance import Offer, bar_of, earns_place, offer_of, recent_offers
from buzz.models.alert import Alert
from buzz.models.times import DAY

Alerts = list[Alert]


def sent_ids(alerts: Alerts, places: int, first_come: bool) -> set[str]:
    sent: dict[str, int] = {}
    offers: list[Offer] = []
    for alert in alerts:
        now = alert.at
        spent, offers = [at for at in sent.values() if now - at < DAY], recent_offers(offers, now)
        offer = offer_of(alert, Interests(), now)
        if len(spent) < places if first_come else earns_place(offer, bar_of(alert), places, spent, offers):
            sent[alert.alert_id] = now
        offers.append(offer)
    return set(sent)


def figures(spans: list[Alerts], places: int, first_come: bool) -> dict[str, Any]:
    """`strongest`: the UTC days whose highest-scoring alert was sent. `top`: the share sent of each day's top few."""
    by_day: dict[tuple[int, int], list[bool]] = defaultdict(list)
    for number, alerts in enumerate(spans):
        sent = sent_ids(alerts, places, first_come)
        for alert in sorted(alerts, key=lambda alert: -alert.score):
            by_day[number, alert.at // DAY].append(alert.alert_id in sent)
    days = list(by_day.values())
    top = [was_sent for day in days for was_sent in day[:places]]
    return {
        "days": len(days),
        "sent": sum(map(sum, days)),
        "strongest": sum(day[0] for day in days),
        "top": round(sum(top) / len(top), 2),
    }


if __name__ == "__main__":
    files = [
        [Alert.from_record(json.loads(line)) for line in Path(name).read_bytes().splitlines()] for name in sys.argv[1:]
    ]
    for budget in (3, 5, 10) if any(files) else sys.exit(__doc__):
        for rule in ("first come", "buzz"):
            print(json.dumps({"alerts_per_day": budget, "rule": rule, **figures(files, budget, rule != "buzz")}))
