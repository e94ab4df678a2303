"""Everything outside that a stage uses, wired in one place."""

import os
import time
from collections.abc import Callable, Mapping
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar, cast

from buzz.adapters.aws.bucket import S3Bucket, Stored
from buzz.adapters.aws.queue import Queue
from buzz.adapters.aws.table import DynamoTable
from buzz.adapters.gc_tuning import collect_rarely
from buzz.adapters.stores.config_store import CONFIG_KEY, unpack_config
from buzz.config.config import Config

if TYPE_CHECKING:
    import boto3

T = TypeVar("T")

_CONFIG_CHECK_SECONDS = 60


class Services:
    """One per function container. `environment` holds the `BUZZ_*` variables that `template.yaml` sets."""

    def __init__(self, environment: Mapping[str, str] = os.environ, session: "boto3.Session | None" = None) -> None:
        collect_rarely()
        self.environment = dict(environment)
        self._make_client = _client_maker(session)
        self._warm: dict[object, Any] = {}
        self._pushed: Stored | None = None
        self._config: Config | None = None
        self._config_checked = 0.0

    def now(self) -> int:
        return int(time.time())

    def client(self, service: str) -> Any:
        return self.warm(("client", service), lambda: self._make_client(service))

    def warm(self, key: object, make: Callable[[], T]) -> T:
        """A value that lasts while the container does. A cold start must give the same results without it."""
        if key not in self._warm:
            self._warm[key] = make()
        return cast(T, self._warm[key])

    @cached_property
    def bucket(self) -> S3Bucket:
        return S3Bucket(self.client("s3"), self.environment["BUZZ_BUCKET"])

    @cached_property
    def state(self) -> DynamoTable:
        return DynamoTable(self.client("dynamodb"), self.environment["BUZZ_STATE_TABLE"])

    @cached_property
    def fingerprints(self) -> DynamoTable:
        return DynamoTable(self.client("dynamodb"), self.environment["BUZZ_FINGERPRINT_TABLE"])

    @cached_property
    def items(self) -> Queue:
        return self.queue("BUZZ_ITEM_QUEUE")

    @cached_property
    def outbox(self) -> Queue:
        return self.queue("BUZZ_OUTBOX_QUEUE")

    def queue(self, variable: str) -> Queue:
        return Queue(self.client("sqs"), self.environment[variable])

    def config(self, *, fresh: bool = False) -> Config:
        """The pushed configuration, else the bundled one. The same object comes back until a push changes it."""
        if self._config and not fresh and time.monotonic() - self._config_checked < _CONFIG_CHECK_SECONDS:
            return self._config
        pushed = self.bucket.get_stored(CONFIG_KEY, self._pushed)
        if self._config is None or pushed is not self._pushed:
            self._config = unpack_config(pushed.body if pushed else None, self.environment.get("BUZZ_TIME_ZONE", "UTC"))
            self._pushed = pushed
        self._config_checked = time.monotonic()
        return self._config

    def last_run(self) -> int | None:
        """When the folder was last run, during a single local run."""
        return int(text) if (text := self.environment.get("BUZZ_LAST_RUN")) else None

    def site(self) -> str | None:
        """The address at which readers reach the dashboard, ending in a slash."""
        address = self.config().settings.delivery.dashboard or self.environment.get("BUZZ_WEB_URL")
        return address.rstrip("/") + "/" if address else None

    @property
    def config_version(self) -> str:
        """Of the configuration last read; empty for the bundled one."""
        return self._pushed.etag if self._pushed else ""

    def confirm_config(self, version: str | None) -> None:
        """Another function's look at the configuration spares this one its own."""
        if version == self.config_version:
            self._config_checked = time.monotonic()


def _client_maker(session: "boto3.Session | None") -> Callable[[str], Any]:
    import boto3  # slow to import, and a command that reads a data folder needs none
    from botocore.config import Config as ClientConfig

    config = ClientConfig(retries={"mode": "standard", "max_attempts": 5}, connect_timeout=5, read_timeout=30)
    return partial((session or boto3).client, config=config)
