"""SNS subscriptions follow the configuration, and each gets only its own email."""

import json
import time
from itertools import pairwise

from moto.sns.models import SNSBackend

from buzz.adapters.stores.outbox_rows import delivery_failures
from buzz.local.emulator.session import backend
from buzz.models.times import DAY, HOUR
from tests.support.chat_server import KINDS, channel_entry
from tests.support.cli import run_buzz, write_config
from tests.support.delivery import MONDAY, DeliveryStack, alert, files

ANN = {"name": "ann", "email": "Ann@example.com", "tags": "tech"}
BO = {"name": "bo", "email": "bo@example.com", "tags": "sport"}


def subscriptions(stack):
    sns = stack.services.client("sns")
    listed = sns.list_subscriptions_by_topic(TopicArn=stack.services.environment["BUZZ_TOPIC"])["Subscriptions"]
    return {
        one["Endpoint"]: sns.get_subscription_attributes(SubscriptionArn=one["SubscriptionArn"])["Attributes"]
        for one in listed
    }


def receivers(stack, email):
    policies = {address: json.loads(found["FilterPolicy"]) for address, found in subscriptions(stack).items()}
    return [
        address
        for address, policy in policies.items()
        if all(email.attributes.get(name) in values for name, values in policy.items())
    ]


def test_subscriptions_follow_the_configuration_and_filter_by_subscriber():
    me = {"name": "me", "email": "owner@example.com"}
    with DeliveryStack(files(ANN, BO, me), BUZZ_DELIVERY="live") as stack:
        stack.run("notify")
        stack.tell(alert(1, MONDAY))
        assert [receivers(stack, email) for email in stack.emails] == [["ann@example.com"], ["owner@example.com"]]
        assert sorted(subscriptions(stack)) == ["ann@example.com", "bo@example.com", "owner@example.com"]
        stack.push(files(ANN | {"email": "ann@example.org"}))
        stack.run("notify")
        assert sorted(subscriptions(stack)) == ["ann@example.org", "owner@example.com"]
        assert delivery_failures(stack.services) == []


def test_someone_who_unsubscribed_is_reported_and_not_invited_again():
    with DeliveryStack(files(ANN), BUZZ_DELIVERY="live") as stack:
        stack.run("notify")
        arn = subscriptions(stack)["ann@example.com"]["SubscriptionArn"]
        stack.services.client("sns").unsubscribe(SubscriptionArn=arn)
        stack.move_clock(MONDAY + DAY)
        stack.run("notify")
        assert "ann@example.com" not in subscriptions(stack)
        (failure,) = delivery_failures(stack.services)
    assert (failure["subscriber"], failure["state"]) == ("ann", "unconfirmed")


def test_email_waits_until_its_reader_has_confirmed():
    with DeliveryStack(files(ANN), BUZZ_DELIVERY="live") as stack:
        stack.run("notify")
        (pending,) = (one for one in backend("sns").subscriptions.values() if one.endpoint == "ann@example.com")
        pending.arn, confirmed = "PendingConfirmation", pending.arn
        stack.move_clock(MONDAY + DAY)
        stack.run("notify")
        stack.tell(alert(1, stack.now))
        assert not stack.mail_to("ann")
        pending.arn = confirmed
        stack.advance(stack.now + HOUR)
        assert len(stack.mail_to("ann")) == 1


def test_a_rush_of_email_to_one_address_stays_under_ten_a_second_with_three_functions_at_work(monkeypatch):
    clock, published = [1000.0], []
    monkeypatch.setattr(time, "monotonic", lambda: clock[0])
    monkeypatch.setattr(time, "sleep", lambda seconds: clock.__setitem__(0, clock[0] + seconds))
    config = files(*({"name": f"desk-{n}", "email": "desk@example.com"} for n in range(6)))
    with DeliveryStack(config, BUZZ_DELIVERY="live") as stack:
        monkeypatch.setattr(SNSBackend, "publish", lambda *_, **__: published.append(clock[0]) or "id")
        stack.tell(alert(1, MONDAY), alert(2, MONDAY))
    assert len(published) == 12
    assert all(later - earlier > 1 / 3 for earlier, later in pairwise(published))


def alarm_invitations(stack, monkeypatch):
    """moto confirms at once. Here the owner never does, and the list gets the hour of each invitation."""
    subscribe, hours = SNSBackend.subscribe, []

    def invite(*details):
        subscription = subscribe(*details)
        subscription.arn = "PendingConfirmation"
        hours.append((stack.now - MONDAY) // HOUR)
        return subscription

    monkeypatch.setattr(SNSBackend, "subscribe", invite)
    return hours


def test_an_unconfirmed_alarm_subscription_is_reported_and_invited_again_a_few_times(monkeypatch):
    with DeliveryStack(files(), BUZZ_DELIVERY="live") as stack:
        hours = alarm_invitations(stack, monkeypatch)
        backend("sns").subscribe(stack.template.outputs["AlarmTopic"], "owner@example.com", "email")  # by the deploy
        for day in range(12):
            stack.move_clock(MONDAY + day * DAY)
            stack.run("notify")
        (failure,) = delivery_failures(stack.services)
        assert (failure["subscriber"], failure["channel"], failure["state"]) == ("owner", "alarms", "unconfirmed")
        assert hours == [0, 48, 96, 144]
        for subscription in backend("sns").subscriptions.values():
            subscription.arn = "arn:confirmed"
        stack.move_clock(stack.now + HOUR)
        stack.run("notify")
        assert delivery_failures(stack.services) == []


def test_an_owner_who_left_the_alarms_is_told_so_and_not_invited(monkeypatch):
    with DeliveryStack(files(), BUZZ_DELIVERY="live") as stack:
        stack.run("notify")
        sns = stack.services.client("sns")
        (alarms,) = sns.list_subscriptions_by_topic(TopicArn=stack.template.outputs["AlarmTopic"])["Subscriptions"]
        sns.unsubscribe(SubscriptionArn=alarms["SubscriptionArn"])
        hours = alarm_invitations(stack, monkeypatch)
        for day in (1, 4):
            stack.move_clock(MONDAY + day * DAY)
            stack.run("notify")
        assert ([failure["channel"] for failure in delivery_failures(stack.services)], hours) == (["alarms"], [])


def configured(tmp_path):
    texts = files(ANN | {"channels": [channel_entry(kind) for kind in KINDS], "language": "zh"}, BO)
    return write_config(tmp_path / "config", **{name.replace(".", "_"): text for name, text in texts.items()})


def test_notify_test_sends_a_sample_and_says_what_failed(chats, tmp_path, monkeypatch):
    for name, value in chats.secrets.items():
        monkeypatch.setenv(name, value)
    chats.failing = {"wecom": "gone"}
    options = ("--config", configured(tmp_path), "--data", tmp_path / "data", "--subscriber", "ann")
    result = run_buzz("notify", "test", *options, expect=1)
    assert "ann, wecom:wecom: failed: error 93000" in result.stdout
    assert "1 of 7 channels failed" in result.stderr
    assert all("发给 ann 的测试消息" in chats.texts[kind][0] for kind in KINDS[1:])
    (written,) = (tmp_path / "data" / "outbox").iterdir()
    assert "发给 ann 的测试消息" in written.read_text("utf-8")


def test_a_dry_run_prints_each_message_and_needs_no_secret_or_data(tmp_path):
    options = ("--config", configured(tmp_path), "--data", tmp_path / "data")
    printed = run_buzz("notify", "test", "--dry-run", *options).stdout
    assert printed.count("[buzz] 发给 ann 的测试消息") == 7
    assert "=== bo, email ===\n[buzz] Test message for bo" in printed
    assert not (tmp_path / "data").exists()
    assert "there are: ann, bo" in run_buzz("notify", "test", "--subscriber", "cy", *options, expect=2).stderr
