"""What a data folder holds beside the bucket's objects."""

OUTBOX = "outbox"  # one file for each email
LOCAL = "local"
STATE = f"{LOCAL}/state.sqlite"  # tables and queues
LOGS = f"{LOCAL}/logs"  # YYYY-MM-DD.jsonl by UTC day, the records that CloudWatch would hold

# All that buzz writes there. The state is last, since it is what marks the folder as buzz's.
TOP_LEVEL = (
    *("aggregates", "alerts", "archive", "config", "dashboard.html", "events", "inbox", "rejected", "reports"),
    *("feedback", "feeds", "forgotten", "kept-history", "own", "sightings", "stories", "work", OUTBOX, LOCAL),
)
