"""The bucket, in S3 or as a folder that holds a copy of it."""

import mimetypes
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, NamedTuple, Protocol, cast
from uuid import uuid4

from botocore.exceptions import ClientError

from buzz.adapters.aws.batches import chunks
from buzz.models.errors import BuzzError, Conflict

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client

_MAX_DELETES = 1000


@dataclass(frozen=True)
class Stored:
    body: bytes
    etag: str


class ObjectInfo(NamedTuple):
    key: str
    size: int
    etag: str = ""  # a folder has none


class ReadableBucket(Protocol):
    def open(self, key: str) -> IO[bytes] | None:
        """The object as a stream, or None if there is none."""

    def get(self, key: str) -> bytes | None: ...

    def keys(self, prefix: str) -> Iterator[str]:
        """In sorted order."""

    def listing(self, prefix: str) -> Iterator[ObjectInfo]:
        """In sorted order."""

    def folders(self, prefix: str) -> list[str]:
        """The sorted names of those directly under a prefix that ends in a slash."""


class WritableBucket(ReadableBucket, Protocol):
    def put(self, key: str, body: bytes) -> None: ...

    def get_stored(self, key: str) -> Stored | None: ...

    def replace(self, key: str, body: bytes, read: Stored | None) -> None:
        """Raises Conflict unless the object is still as it was read; None stands for absent."""

    def delete(self, keys: Iterable[str]) -> None: ...


class S3Bucket:
    def __init__(self, client: "S3Client", name: str) -> None:
        self._client = client
        self.name = name

    def open(self, key: str) -> IO[bytes] | None:
        reply = self._get(key)
        return cast("IO[bytes]", reply["Body"]) if reply else None

    def get(self, key: str) -> bytes | None:
        stored = self.get_stored(key)
        return stored.body if stored else None

    def get_stored(self, key: str, known: Stored | None = None) -> Stored | None:
        """The object with its ETag. `known` itself comes back, without a download, if it is still current."""
        try:
            reply = self._get(key, **({"IfNoneMatch": known.etag} if known else {}))
        except ClientError as error:
            if error_code(error) == "304":
                return known
            raise
        return Stored(reply["Body"].read(), reply["ETag"]) if reply else None

    def put(self, key: str, body: bytes) -> None:
        self._put(key, body)

    def replace(self, key: str, body: bytes, read: Stored | None) -> None:
        try:
            self._put(key, body, **({"IfMatch": read.etag} if read else {"IfNoneMatch": "*"}))
        except ClientError as error:
            if error_code(error) in ("PreconditionFailed", "ConditionalRequestConflict"):
                raise Conflict(f"{key} changed while it was being rewritten") from error
            raise

    def keys(self, prefix: str) -> Iterator[str]:
        return (found.key for found in self.listing(prefix))

    def listing(self, prefix: str) -> Iterator[ObjectInfo]:
        return (
            ObjectInfo(found["Key"], found["Size"], found["ETag"]) for found in self._list("Contents", Prefix=prefix)
        )

    def folders(self, prefix: str) -> list[str]:
        return [
            found["Prefix"][len(prefix) : -1] for found in self._list("CommonPrefixes", Prefix=prefix, Delimiter="/")
        ]

    def delete(self, keys: Iterable[str]) -> None:
        for batch in chunks(keys, _MAX_DELETES):
            objects: Any = [{"Key": key} for key in batch]
            reply = self._client.delete_objects(Bucket=self.name, Delete={"Objects": objects, "Quiet": True})
            if failed := reply.get("Errors"):
                raise BuzzError(f"could not delete {failed[0]['Key']}: {failed[0].get('Message')}")

    def _list(self, part: str, **wanted: Any) -> Iterator[Any]:
        for page in self._client.get_paginator("list_objects_v2").paginate(Bucket=self.name, **wanted):
            yield from cast(dict[str, Any], page).get(part, ())

    def _get(self, key: str, **conditions: Any) -> Any:
        try:
            return self._client.get_object(Bucket=self.name, Key=key, **conditions)
        except self._client.exceptions.NoSuchKey:
            return None

    def _put(self, key: str, body: bytes, **conditions: Any) -> None:
        kind, compression = mimetypes.guess_type(key)
        content_type = f"{kind}; charset=utf-8" if kind and not compression else "application/octet-stream"
        self._client.put_object(Bucket=self.name, Key=key, Body=body, ContentType=content_type, **conditions)


class FolderBucket:
    """A replay's output, or the bucket inside a local data folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def open(self, key: str) -> IO[bytes] | None:
        path = self.folder / key
        return path.open("rb") if path.is_file() else None

    def get(self, key: str) -> bytes | None:
        path = self.folder / key
        return path.read_bytes() if path.is_file() else None

    def keys(self, prefix: str) -> Iterator[str]:
        return iter(sorted(key for key, _ in self._files(prefix)))

    def listing(self, prefix: str) -> Iterator[ObjectInfo]:
        return iter(sorted(ObjectInfo(key, file.stat().st_size) for key, file in self._files(prefix)))

    def folders(self, prefix: str) -> list[str]:
        return sorted(entry.name for entry in self._entries(prefix) if entry.is_dir())

    def put(self, key: str, body: bytes) -> None:
        path = self.folder / key
        path.parent.mkdir(parents=True, exist_ok=True)
        part = path.with_name(f".{uuid4().hex}.part")  # another process may be reading, or writing the same key
        part.write_bytes(body)
        part.replace(path)

    def get_stored(self, key: str) -> Stored | None:
        return None if (body := self.get(key)) is None else Stored(body, "")

    def replace(self, key: str, body: bytes, read: Stored | None) -> None:
        if self.get_stored(key) != read:
            raise Conflict(f"{key} changed while it was being rewritten")
        self.put(key, body)

    def delete(self, keys: Iterable[str]) -> None:
        for key in keys:
            (self.folder / key).unlink(missing_ok=True)

    def _files(self, prefix: str) -> Iterator[tuple[str, os.DirEntry[str]]]:
        parent = prefix[: prefix.rfind("/") + 1]
        for entry in self._entries(parent):
            if (key := parent + entry.name).startswith(prefix) and not entry.name.startswith("."):
                yield from self._files(f"{key}/") if entry.is_dir() else [(key, entry)]

    def _entries(self, parent: str) -> list[os.DirEntry[str]]:
        return list(os.scandir(path)) if (path := self.folder / parent).is_dir() else []


def error_code(error: ClientError) -> str:
    return str(error.response.get("Error", {}).get("Code"))
