"""The stack's email subscriptions: those for news follow the configuration, and the one for alarms is watched."""

from collections.abc import Collection
from typing import Any

from botocore.exceptions import BotoCoreError, ClientError
from msgspec import Struct, field, json

from buzz.adapters.aws.bucket import error_code
from buzz.adapters.aws.email import address_of_reader, is_deployed, owner_address
from buzz.adapters.services import Services
from buzz.config.delivery import OWNER
from buzz.delivery.readers import EMAIL, Reader, readers
from buzz.models.clock import not_ahead
from buzz.models.times import DAY, HOUR, iso

ALARMS = "alarms"  # as a channel of the owner
_KEY = "delivery#subscriptions"
_INVITATION_SECONDS = 2 * DAY  # for which its link works
_MOST_REMINDERS = 3
_WAITING = "has not confirmed the email from AWS Notifications, and gets nothing until then"
_GONE = "has unsubscribed, or never confirmed; `buzz notify test` invites them again"
_NO_ALARMS = "has not confirmed the email from “buzz alarms”, so no alarm arrives; `buzz notify test` sends it again"


class AlarmSubscription(Struct, frozen=True):
    confirmed: bool = False
    missing_since: int = 0
    invited: int = 0
    reminders: int = 0


class Subscriptions(Struct):
    checked: int = 0
    wanted: list[str] = []
    # Addresses that buzz subscribed. Each is invited once, so that one who unsubscribes is left in peace.
    invited: list[str] = []
    problems: dict[str, tuple[int, str]] = {}  # by address: since when, and what
    alarms: AlarmSubscription = field(default_factory=AlarmSubscription)


def sync_subscriptions(services: Services, invite_again: Collection[Reader] | None = None) -> int:
    """Subscribe new addresses and drop those that left. Returns when it is next due without a change.

    With `invite_again`, those readers and the owner's alarms get a new invitation unless they have confirmed.
    """
    now = services.now()
    if not is_deployed(services):
        return now + DAY
    config = services.config()
    by_sns = readers(config) if config.settings.delivery.email.via == "sns" else []
    wanted = sorted({address_of_reader(services, reader) for reader in by_sns if EMAIL in reader.channels})
    row = services.state.get(_KEY, Subscriptions)
    state = row.value if row else Subscriptions()
    state.checked = not_ahead(state.checked, now)
    if invite_again is not None or state.wanted != wanted or now >= _next_check(state):
        listed = _listed(services, services.environment["BUZZ_TOPIC"])
        kept = [address for address in state.invited if address in wanted or not _drop(services, listed.get(address))]
        problems, again = {}, {address_of_reader(services, reader) for reader in invite_again or ()}
        for address in wanted:
            if problem := _follow(services, address, listed.get(address), kept, address in again):
                problems[address] = state.problems.get(address, (now,))[0], problem
        state = Subscriptions(
            now, wanted, kept, problems, _watch_alarms(services, state.alarms, invite_again is not None)
        )
        services.state.put(_KEY, state)
    return _next_check(state)


def awaits_confirmation(services: Services, reader: Reader) -> bool:
    """SNS would drop their email. Where a queue or the like reads the topic too, publishing must not wait."""
    address, row = address_of_reader(services, reader), services.state.get(_KEY, Subscriptions)
    if row and address in row.value.wanted and address not in row.value.problems:
        return False
    try:
        listed = _listed(services, services.environment["BUZZ_TOPIC"])
    except (ClientError, BotoCoreError):
        return False
    return listed.get(address) == "PendingConfirmation" and all("@" in endpoint for endpoint in listed)


def subscription_failures(services: Services) -> list[dict[str, Any]]:
    row = services.state.get(_KEY, Subscriptions)
    state = row.value if row else Subscriptions()
    found = [
        (reader.name, EMAIL, *problem)
        for reader in readers(services.config())
        if EMAIL in reader.channels and (problem := state.problems.get(address_of_reader(services, reader)))
    ]
    found += [(OWNER, ALARMS, state.alarms.missing_since, _NO_ALARMS)] if state.alarms.missing_since else []
    return [
        {"subscriber": name, "channel": channel, "state": "unconfirmed", "since": iso(since), "reason": reason}
        | {"pending": 0, "held": 0}
        for name, channel, since, reason in found
    ]


def _watch_alarms(services: Services, before: AlarmSubscription, again: bool) -> AlarmSubscription:
    """An invitation that lapses is sent again, a few times. An owner who unsubscribed is left in peace."""
    topic, now = services.environment.get("BUZZ_ALARM_TOPIC"), services.now()
    if not topic:  # a newer command on an older stack
        return before
    listed = _listed(services, topic)
    if any(arn.startswith("arn:") for arn in listed.values()):  # the user may have sent alarms elsewhere
        return AlarmSubscription(confirmed=True)
    is_open = listed.get(owner_address(services)) == "PendingConfirmation"
    reminders = _MOST_REMINDERS if before.confirmed and not is_open else before.reminders
    invited = not_ahead(before.invited, now) or (now if is_open else 0)
    if again or (reminders < _MOST_REMINDERS and now - invited >= _INVITATION_SECONDS):
        sns = services.client("sns")
        reply = sns.subscribe(TopicArn=topic, Protocol="email", Endpoint=owner_address(services))
        if reply["SubscriptionArn"].startswith("arn:"):
            return AlarmSubscription(confirmed=True)
        invited, reminders = now, reminders + 1
    return AlarmSubscription(False, before.missing_since or now, invited, reminders)


def _follow(services: Services, address: str, arn: str | None, invited: list[str], again: bool) -> str | None:
    """Invite the address if it is due, and say what keeps email from it."""
    is_owner = address == owner_address(services)
    confirmed = arn is not None and arn.startswith("arn:")
    if not confirmed and (again or not (is_owner or address in invited)):
        policy = {"subscriber": [OWNER]} if is_owner else {"recipient": [address]}
        try:
            arn = services.client("sns").subscribe(
                TopicArn=services.environment["BUZZ_TOPIC"],
                Protocol="email",
                Endpoint=address,
                Attributes={"FilterPolicy": json.encode(policy).decode()},
            )["SubscriptionArn"]
        except ClientError as error:
            if error_code(error) != "InvalidParameter":
                raise
            return "SNS refuses this address"
    if not (is_owner or address in invited):
        invited.append(address)
    return _GONE if arn in (None, "Deleted") else None if str(arn).startswith("arn:") else _WAITING


def _drop(services: Services, arn: str | None) -> bool:
    """False if it is to be tried again, as for an open invitation, which SNS does not let anyone withdraw."""
    if arn and arn.startswith("arn:"):
        try:
            services.client("sns").unsubscribe(SubscriptionArn=arn)
        except ClientError:  # nothing is published for it any more, so it can wait
            return False
    return arn != "PendingConfirmation"


def _listed(services: Services, topic: str) -> dict[str, str]:
    """Each address's subscription: its ARN, else `PendingConfirmation`, else `Deleted`."""
    paginator = services.client("sns").get_paginator("list_subscriptions_by_topic")
    pages = paginator.paginate(TopicArn=topic)
    found = [(one["Endpoint"].lower(), one["SubscriptionArn"]) for page in pages for one in page["Subscriptions"]]
    return dict(sorted(found))


def _next_check(state: Subscriptions) -> int:
    return state.checked + (HOUR if state.problems or state.alarms.missing_since else DAY)
