"""What a data folder holds beside the bucket's objects."""

OUTBOX = "outbox"  # one file for each email
LOCAL = "local"
STATE = f"{LOCAL}/state.sqlite"  # tables and queues
LOGS = f"{LOCAL}/logs"  # YYYY-MM-DD.jsonl by UTC day, the records that CloudWatch would hold
