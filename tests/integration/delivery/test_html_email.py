"""Email by SMTP, against a loopback server, and by SES, against moto."""

import email
import email.policy
import shutil
import ssl
import subprocess

import pytest
from selectolax.lexbor import LexborHTMLParser

from buzz.adapters.aws.secrets import write_secret
from buzz.adapters.stores.outbox_rows import delivery_failures
from buzz.delivery.signed_links import feedback_link
from buzz.local.emulator import stack as local_stack
from buzz.local.emulator.session import backend
from buzz.models.alert import Link
from buzz.models.errors import BuzzError
from buzz.models.times import HOUR, MINUTE
from tests.support.cli import run_buzz, write_config
from tests.support.delivery import MONDAY, WHOLE, DeliveryStack, alert, files
from tests.support.mail_server import PASSWORD, USER, MailServer

ANN = {"name": "ann", "email": "ann@example.com"}
SES = {"delivery": {"email": {"via": "SES", "sender": USER}}}


def run_locally(server, *subscribers, password=PASSWORD, functions=("notify",), **settings):
    config = files(*subscribers, settings=server.settings(**settings))
    return DeliveryStack(config, functions=functions, BUZZ_DELIVERY="local", BUZZ_SECRET_MAIL=password)


def page_of(sent):
    return LexborHTMLParser(sent.get_body(["html"]).get_content())


def test_an_alert_and_a_digest_arrive_as_html_with_a_text_part():
    with MailServer() as server, run_locally(server, ANN, {"name": "owner"}, functions=WHOLE) as stack:
        stack.publish("Chip maker halts its plant")
        stack.tell(alert(1, MONDAY, headline="大桥封闭 & <更多>"))
        stack.advance(MONDAY + 8 * HOUR)
        assert not stack.emails
    assert [to for to, _ in server.received] == [["ann@example.com"], [USER]] * 2
    first, digest = server.received[0][1], server.received[2][1]
    assert first["Subject"] == "[buzz] 大桥封闭 & <更多>"
    assert [part.get_content_type() for part in first.iter_parts()] == ["text/plain", "text/html"]
    assert "buzz story story-1" in first.get_body(["plain"]).get_content()
    assert page_of(first).css_first("h1").text() == "大桥封闭 & <更多>"
    assert [link.attributes["href"] for link in page_of(first).css("a")] == ["https://news.example.com/1"]
    assert page_of(digest).css_first("a").text().startswith("Chip maker halts its plant")


def test_a_text_that_looks_like_a_layout_stays_text():
    links = [Link("a", "1. FC Köln win", "https://a.example/1", "2. Liga: see https://b.example buzz story x")]
    with MailServer() as server, run_locally(server, ANN) as stack:
        stack.tell(alert(1, MONDAY, headline=links[0].headline, links=links))
    page = page_of(server.received[0][1])
    assert (page.css_first("h1").text(), page.css_first("blockquote").text()) == (links[0].headline, links[0].snippet)
    assert [node.text() for node in page.css("a, h2, code")] == ["a.example →", "buzz story story-1"]


@pytest.mark.parametrize("line_break", ["\r\n", "\u2028", " =?utf-8?q?=0D=0A?="])
def test_a_headline_adds_no_header_and_no_markup(line_break):
    text = f'Sale{line_break}Bcc: x@example.org\r\n.\r\n<img src=x> https://example.org/"onclick="x'
    links = [Link("a", text, "javascript:x", text), Link(text, "Other", "https://example.org/?a=1&b=2", text)]
    with MailServer() as server, run_locally(server, ANN) as stack:
        stack.tell(alert(1, MONDAY, headline=text, links=links, sources=[text]))
    ((recipients, sent),) = server.received
    assert (recipients, sent["Bcc"]) == (["ann@example.com"], None)
    assert "\n" not in sent["Subject"] and "Bcc: x@example.org" in sent["Subject"]
    assert not page_of(sent).css("img, [onclick]")
    assert all(link.attributes["href"].startswith("https://example.org/") for link in page_of(sent).css("a"))


@pytest.mark.parametrize(
    ("replies", "state", "reason"),
    [
        ({"": "421 too busy"}, "retrying", "refused the connection: 421"),
        ({"AUTH": f"535 not {PASSWORD}"}, "failed", "refused the login: 535 not ***"),
        ({"MAIL": "553 not yours"}, "failed", "refused the sender: 553"),
        ({"RCPT": "450 come back later"}, "retrying", "refused the recipient: 450"),
        ({"RCPT": "550 no such user"}, "failed", "refused the recipient: 550 no such user"),
        ({"RCPT": None}, "retrying", "hung up"),
        ({".": "552 content refused"}, "recovered", "refused the email: 552"),
    ],
)
def test_how_a_refusal_is_read(replies, state, reason):
    with MailServer() as server, run_locally(server, ANN) as stack:
        server.replies = replies
        stack.tell(alert(1, MONDAY))
        (failure,) = delivery_failures(stack.services)
        server.replies = {"QUIT": None}
        stack.advance(MONDAY + 20 * MINUTE)
    assert failure["state"] == state and reason in failure["reason"]
    assert len(server.received) == (state == "retrying")


def test_a_mistyped_address_fails_alone_and_reaches_nobody_else():
    typed = ('a"b@example.com', "a@[example.com", "(a)@example.com", "o'neil+news@example.com")
    people = [{"name": f"reader-{n}", "email": address} for n, address in enumerate(typed)]
    with MailServer() as server, run_locally(server, *people) as stack:
        stack.tell(alert(1, MONDAY))
        assert [failure["state"] for failure in delivery_failures(stack.services)] == ["failed"] * 3
    assert [to for to, _ in server.received] == [[typed[-1]]]


def test_no_password_goes_to_a_server_that_offers_no_tls():
    with MailServer() as server, run_locally(server, ANN, security="auto") as stack:
        stack.tell(alert(1, MONDAY))
        (failure,) = delivery_failures(stack.services)
    assert "STARTTLS" in failure["reason"] and server.commands == ["EHLO"]


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
@pytest.mark.parametrize("security", ["tls", "starttls"])
def test_tls_needs_a_trusted_certificate(security, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    options = "req -x509 -newkey rsa:2048 -nodes -subj /CN=mail -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", *options.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    serving = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    serving.load_cert_chain(certificate, key)
    with MailServer(security, serving) as server, run_locally(server, ANN) as stack:
        stack.tell(alert(1, MONDAY))
        assert "bad certificate" in delivery_failures(stack.services)[0]["reason"] and "AUTH" not in server.commands
        monkeypatch.setattr("buzz.adapters.smtp.tls_context", lambda: ssl.create_default_context(cafile=certificate))
        stack.tell(alert(2, MONDAY))
    assert len(server.received) == 1


def test_a_replay_sends_no_real_email_and_a_local_run_none_by_ses():
    with MailServer() as server:
        for settings, delivery in ((server.settings(), "rehearsal"), (SES, "local")):
            with DeliveryStack(files(ANN, settings=settings), BUZZ_DELIVERY=delivery) as stack:
                stack.tell(alert(1, MONDAY))
            assert len(stack.emails) == 1
    assert not server.commands


def test_ses_sends_once_the_sender_is_verified_and_nobody_is_asked_to_subscribe(monkeypatch):
    monkeypatch.setitem(local_stack._PARAMETERS, "SesSender", USER)
    with DeliveryStack(files(ANN, settings=SES), BUZZ_DELIVERY="live") as stack:
        stack.run("notify")
        stack.tell(alert(1, MONDAY))
        (failure,) = delivery_failures(stack.services)
        assert failure["state"] == "failed" and "MessageRejected" in failure["reason"]
        stack.services.client("ses").verify_email_identity(EmailAddress=USER)
        stack.tell(alert(2, MONDAY))
        (sent,) = backend("ses").sent_messages
        subscribed = stack.services.client("sns").list_subscriptions()["Subscriptions"]
    assert "ann@example.com" in sent.destinations
    assert "take 2." in page_of(email.message_from_string(sent.raw_data, policy=email.policy.SMTP)).text()
    assert {one["Endpoint"] for one in subscribed} == {"owner@example.com"} and not stack.emails


@pytest.mark.parametrize("allowed", ["", "other@example.com"])
def test_the_role_sends_by_ses_only_from_the_address_that_the_deploy_named(allowed, monkeypatch):
    monkeypatch.setitem(local_stack._PARAMETERS, "SesSender", allowed)
    with (
        DeliveryStack(files(ANN, settings=SES), BUZZ_DELIVERY="live") as stack,
        pytest.raises(BuzzError, match="does not allow ses:SendRawEmail"),
    ):
        stack.tell(alert(1, MONDAY))


def test_notify_test_sends_real_email_from_this_machine(tmp_path, monkeypatch):
    monkeypatch.setenv("BUZZ_SECRET_MAIL", PASSWORD)
    with MailServer() as server:
        config = write_config(tmp_path / "config", buzz_yaml=files(settings=server.settings())["buzz.yaml"])
        printed = run_buzz("notify", "test", "--config", config, "--data", tmp_path / "data").stdout
    assert printed == "owner, email: sent\n"
    assert server.received[0][1]["Subject"] == "[buzz] Test message for owner"


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("{host: smtp.example.com, sender: a@example.com}", "add `via: smtp`"),
        ("{via: ses}", "ses needs a sender"),
        ("{via: smtp, sender: a@example.com, host: 'smtp.example.com:465'}", "the port has a setting of its own"),
        ("{via: smtp, sender: a@example.com, host: mail, password: hunter2}", "buzz secret set"),
        ("{via: smtp, sender: a@example.com, host: mail, secret: mail, security: none}", "could read the password"),
    ],
)
def test_a_wrong_email_setting_is_named(settings, cause, tmp_path):
    config = write_config(tmp_path / "config", buzz_yaml=f"delivery:\n  email: {settings}")
    said = run_buzz("config", "check", "--config", config, expect=2).stderr
    assert cause in said and "hunter2" not in said


def test_the_feedback_link_is_a_named_link():
    site = "https://buzz.example/"
    with MailServer() as server:
        config = files(ANN, settings=server.settings())
        with DeliveryStack(config, BUZZ_DELIVERY="local", BUZZ_SECRET_MAIL=PASSWORD, BUZZ_WEB_URL=site) as stack:
            write_secret(stack.services, "web-token", "a long token")
            stack.tell(alert(1, MONDAY))
    links = {one.text(): one.attributes["href"] for one in page_of(server.received[0][1]).css("a")}
    assert links["Follow, mute or correct"] == feedback_link(site, "a long token", "ann", "story-1", MONDAY)
