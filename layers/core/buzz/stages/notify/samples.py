"""Trying channels with a sample message, outside the outbox."""

import uuid
from collections.abc import Iterable, Iterator, Sequence

from buzz.adapters.aws.subscriptions import subscription_failures, sync_subscriptions
from buzz.adapters.http.channels import Channel
from buzz.adapters.services import Services
from buzz.delivery.outcome import NotSent
from buzz.delivery.readers import Reader
from buzz.render.messages.sample import sample_message


def channels_of(readers: Iterable[Reader]) -> list[Channel]:
    return [Channel(reader, name) for reader in readers for name in reader.channels]


def unconfirmed(services: Services) -> dict[tuple[str, str], str]:
    """What keeps email from arriving, by subscriber and channel, as of the last look at the subscriptions."""
    return {(one["subscriber"], one["channel"]): one["reason"] for one in subscription_failures(services)}


def send_samples(services: Services, channels: Sequence[Channel]) -> Iterator[tuple[Channel, NotSent | None]]:
    """An address that has not confirmed is invited again."""
    sync_subscriptions(services, invite_again=[channel.reader for channel in channels if not channel.chat])
    waiting = unconfirmed(services)
    for channel in channels:
        message = sample_message(channel.reader, services.now())
        try:
            if reason := waiting.get((channel.reader.name, channel.name)):
                raise NotSent("lasting", reason)
            for part in channel.parts(message):
                channel.send(services, message, part, uuid.uuid4().hex)
        except NotSent as error:
            yield channel, error
        else:
            yield channel, None
