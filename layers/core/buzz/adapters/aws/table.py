"""A DynamoDB table of packed rows, read and written by key alone."""

import logging
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import msgspec

from buzz.adapters.aws.batches import chunks, until_done
from buzz.models.errors import Conflict, refuse_newer

if TYPE_CHECKING:
    from mypy_boto3_dynamodb import DynamoDBClient

T = TypeVar("T")

FORMAT = 1
_MAX_GETS = 100
_MAX_WRITES = 25
_COMPRESS_FROM = 900  # a smaller row is one write unit anyway


@dataclass(frozen=True)
class VersionedRow(Generic[T]):
    value: T
    version: int


class DynamoTable:
    """A row is `pk`, a `format` number, a `version` for conditional writes, packed `data` and maybe `expires`.

    Reads are consistent. DynamoDB returns expired rows for days, so `expires` is no more than clean-up.
    A damaged row reads as absent, and the next write replaces it.
    """

    def __init__(self, client: "DynamoDBClient", name: str) -> None:
        self._client = client
        self.name = name
        self._damaged: dict[str, int] = {}  # the version of each row that could not be unpacked

    def get(self, key: str, shape: type[T]) -> VersionedRow[T] | None:
        found = self._client.get_item(TableName=self.name, Key={"pk": {"S": key}}, ConsistentRead=True).get("Item")
        return self._sound(found, shape) if found else None

    def get_many(self, keys: Iterable[str], shape: type[T]) -> dict[str, VersionedRow[T]]:
        rows: dict[str, VersionedRow[T]] = {}

        def read(wanted: list[Any]) -> list[Any]:
            reply = self._client.batch_get_item(RequestItems={self.name: {"Keys": wanted, "ConsistentRead": True}})
            for found in reply["Responses"].get(self.name, ()):
                if row := self._sound(found, shape):
                    rows[found["pk"]["S"]] = row
            left = reply.get("UnprocessedKeys", {}).get(self.name)
            return list(left["Keys"]) if left else []

        for batch in chunks(dict.fromkeys(keys), _MAX_GETS):
            until_done(read, [{"pk": {"S": key}} for key in batch], "reads")
        return rows

    def put(self, key: str, value: object, expires: int | None = None) -> None:
        self._client.put_item(TableName=self.name, Item=_pack(key, value, 0, expires))

    def put_many(self, values: Mapping[str, object], expires: int | None = None) -> None:
        self._write_many({"PutRequest": {"Item": _pack(*pair, 0, expires)}} for pair in values.items())

    def delete_many(self, keys: Iterable[str]) -> None:
        self._write_many({"DeleteRequest": {"Key": {"pk": {"S": key}}}} for key in dict.fromkeys(keys))

    def replace(
        self, key: str, value: T, read: VersionedRow[Any] | None, expires: int | None = None
    ) -> VersionedRow[T]:
        """Write only if the row is still as it was read; None stands for absent."""
        was = read.version if read else self._damaged.pop(key, None)
        version = (was or 0) + 1
        condition: dict[str, Any] = {"ConditionExpression": "attribute_not_exists(pk)"}
        if was is not None:
            condition = {
                "ConditionExpression": "#version = :read" + ("" if was else " OR attribute_not_exists(#version)"),
                "ExpressionAttributeNames": {"#version": "version"},
                "ExpressionAttributeValues": {":read": {"N": str(was)}},
            }
        try:
            self._client.put_item(TableName=self.name, Item=_pack(key, value, version, expires), **condition)
        except self._client.exceptions.ConditionalCheckFailedException as error:
            raise Conflict(f"the row {key} changed while it was being rewritten") from error
        return VersionedRow(value, version)

    def delete(self, key: str) -> None:
        self._client.delete_item(TableName=self.name, Key={"pk": {"S": key}})

    def _write_many(self, requests: Iterable[Any]) -> None:
        def write(batch: list[Any]) -> list[Any]:
            reply = self._client.batch_write_item(RequestItems={self.name: batch})
            return list(reply.get("UnprocessedItems", {}).get(self.name, ()))

        for batch in chunks(requests, _MAX_WRITES):
            until_done(write, list(batch), "writes")

    def _sound(self, found: Mapping[str, Any], shape: type[T]) -> VersionedRow[T] | None:
        key, version = found["pk"]["S"], int(found.get("version", {}).get("N", 0))
        try:
            return VersionedRow(_unpack(found, shape), version)
        except (KeyError, ValueError, zlib.error, msgspec.DecodeError):
            logging.getLogger("buzz").warning("the row %s is damaged, and is begun again", key)
            self._damaged[key] = version
            return None


def _pack(key: str, value: object, version: int, expires: int | None) -> dict[str, Any]:
    data = msgspec.msgpack.encode(value)
    row: dict[str, Any] = {"pk": {"S": key}, "format": {"N": str(FORMAT)}}
    if len(data) >= _COMPRESS_FROM and not isinstance(value, bytes):
        row["zipped"] = {"B": zlib.compress(data)}
    else:
        row["data"] = {"B": data}
    if version:
        row["version"] = {"N": str(version)}
    if expires:
        row["expires"] = {"N": str(expires)}
    return row


def _unpack(row: Mapping[str, Any], shape: type[T]) -> T:
    refuse_newer(f"the row {row['pk']['S']}", int(row["format"]["N"]), FORMAT)
    data = zlib.decompress(row["zipped"]["B"]) if "zipped" in row else row["data"]["B"]
    return msgspec.msgpack.decode(data, type=shape)
