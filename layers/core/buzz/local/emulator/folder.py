"""A data folder: the bucket's objects as files, and under `local/` the tables, queues and logs.

moto forgets everything at exit. So what a call names is loaded from the folder just before it, and what it changed
is saved just after. A kill then leaves what a crash between two AWS calls leaves, which every stage survives.
"""

from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, cast

import msgspec

from buzz.adapters.aws.bucket import FolderBucket
from buzz.adapters.stores.feedback_store import KEY as FEEDBACK_KEY
from buzz.local.emulator.calls import Call
from buzz.local.emulator.database import Database
from buzz.local.emulator.layout import LOCAL
from buzz.local.emulator.session import backend
from buzz.models.clock import TrustedTime
from buzz.models.errors import BuzzError

CLOCK = "clock"
_TRUSTED = "trusted_time"
_ITEM = dict[str, dict[str, Any]]


class DataFolder:
    """Open in one process at a time; another waits its turn. With `write=False` the folder may be read-only."""

    def __init__(self, path: Path, bucket: str, *, write: bool = True) -> None:
        self.path = path
        self._bucket = bucket
        self._files = FolderBucket(path)
        self._database = Database(path, write)
        self._loaded_objects: set[str] = set()
        self._loaded_rows: set[tuple[str, str]] = set()
        self._changed_objects: set[str] = set()
        self._changed_rows: set[tuple[str, str]] = set()
        self._saved_messages: set[tuple[str, str]] = set()

    def note(self, name: str) -> Any:
        found = self._database.execute("SELECT value FROM notes WHERE name = ?", (name,))
        return found[0][0] if found else None

    def set_note(self, name: str, value: int | bytes | None) -> None:
        """Kept by the next `save`."""
        self._database.execute("REPLACE INTO notes VALUES (?, ?)", (name, value))

    def expire_rows(self, now: int) -> int:
        """What DynamoDB's TTL does, but by the trusted time, which is returned: this clock may be wrong."""
        noted = self.note(_TRUSTED)
        trusted = (msgspec.msgpack.decode(noted, type=TrustedTime) if noted else TrustedTime()).after(now)
        self.set_note(_TRUSTED, msgspec.msgpack.encode(trusted))
        self._database.execute("DELETE FROM rows WHERE expires < ?", (trusted.at,))
        return trusted.at

    def resume(self) -> None:
        """Queue what was waiting or in flight."""
        for id, queue, body, sent in self._database.execute("SELECT * FROM messages ORDER BY rowid"):
            message = backend("sqs").send_message(queue, body)
            message.id, message.sent_timestamp = id, sent
            self._saved_messages.add((queue, id))

    def expire(self, prefix: str, before: int) -> None:
        """What a lifecycle rule does in S3."""
        for path in (self.path / key for key in self._files.keys(prefix)):
            if path.stat().st_mtime < before:
                path.unlink()

    def before(self, call: Call) -> None:
        if call.service == "dynamodb":
            self._load_rows(call.row_keys())
        elif call.operation == "ListObjectsV2":
            self._load_objects(self._files.keys(call.params.get("Prefix", "")))
        elif call.service == "s3":
            self._load_objects(call.object_keys())

    def after(self, call: Call) -> None:
        if call.service == "dynamodb":
            self._changed_rows.update(call.row_keys())
        elif call.service == "s3":
            self._changed_objects.update(call.object_keys())

    def save(self) -> None:
        for key in self._changed_objects:
            self._save_object(key)
        for table, key in self._changed_rows:
            self._save_row(table, key)
        self._save_messages()
        self._database.commit()
        self._changed_objects.clear()
        self._changed_rows.clear()

    def compact(self) -> None:
        """Leaves no trace of replaced rows and deleted messages in the database's free pages or its log."""
        self.save()
        self._database.execute("VACUUM")
        self._database.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self._database.close()

    def _load_objects(self, keys: Iterable[str]) -> None:
        for key in keys:
            # Commands and `buzz serve` write feedback straight to the folder, also while the stack runs.
            if key not in self._loaded_objects or key == FEEDBACK_KEY:
                self._loaded_objects.add(key)
                if (body := self._files.get(self._inside(key))) is not None:
                    backend("s3").put_object(self._bucket, key, body)

    def _save_object(self, key: str) -> None:
        path = self.path / self._inside(key)
        if stored := backend("s3").get_object(self._bucket, key):
            path.parent.mkdir(parents=True, exist_ok=True)
            whole = self.path / LOCAL / "object.part"
            whole.write_bytes(stored.value)
            whole.replace(path)
        else:
            path.unlink(missing_ok=True)

    def _inside(self, key: str) -> str:
        if ".." in Path(key).parts or Path(key).is_absolute():
            raise BuzzError(f"the key {key!r} leads out of {self.path}")
        return key

    def _load_rows(self, keys: Iterable[tuple[str, str]]) -> None:
        for key in keys:
            if key not in self._loaded_rows:
                self._loaded_rows.add(key)
                if found := self._database.execute("SELECT item FROM rows WHERE tab = ? AND pk = ?", key):
                    with suppress(msgspec.DecodeError):  # a damaged row is an absent one, as in `DynamoTable`
                        backend("dynamodb").put_item(key[0], msgspec.msgpack.decode(found[0][0], type=_ITEM))

    def _save_row(self, table: str, key: str) -> None:
        if found := backend("dynamodb").get_item(table, {"pk": {"S": key}}):
            item = {name: {value.type: value.value} for name, value in found.attrs.items()}
            expires = int(item["expires"]["N"]) if "expires" in item else None
            values = table, key, msgspec.msgpack.encode(item), expires
            self._database.execute("REPLACE INTO rows VALUES (?, ?, ?, ?)", values)
        else:
            self._database.execute("DELETE FROM rows WHERE tab = ? AND pk = ?", (table, key))

    def _save_messages(self) -> None:
        queues = backend("sqs").queues.items()
        held = {(name, message.id): message for name, queue in queues for message in queue._messages}
        gone = self._saved_messages - held.keys()
        new = [(key[1], key[0], m.body, m.sent_timestamp) for key, m in held.items() if key not in self._saved_messages]
        self._database.executemany("DELETE FROM messages WHERE queue = ? AND id = ?", gone)
        self._database.executemany("INSERT INTO messages VALUES (?, ?, ?, ?)", new)
        self._saved_messages = set(held)


def stopped_clock(folder: Path) -> int | None:
    """Where a simulated clock stood when the folder was last worked in; None if the clock was real."""
    with closing(DataFolder(folder, "", write=False)) as opened:
        return cast("int | None", opened.note(CLOCK))
