"""Email through the user's own SMTP server."""

import smtplib
import socket
import ssl
import threading
from base64 import b64encode
from contextlib import closing, suppress
from email.message import EmailMessage

from buzz.adapters.tls import tls_context
from buzz.config.channels import EmailSettings
from buzz.delivery.outcome import FailureKind, NotSent
from buzz.text.concealment import Concealer
from buzz.text.plain import one_line

_STEP_SECONDS = 10
_TALK_SECONDS = 20  # after the greeting; a socket's own timeout starts again with each reply


def send_by_smtp(settings: EmailSettings, password: str | None, email: EmailMessage) -> None:
    """Raises NotSent."""
    try:
        with closing(_connected(settings)) as server:
            watchdog = threading.Timer(_TALK_SECONDS, _cut, [server])
            watchdog.start()
            try:
                _talk(server, settings, password, email)
            finally:
                watchdog.cancel()
    except (OSError, UnicodeError) as error:  # smtplib's and ssl's errors are OSErrors
        kind, reason = _failure(error, settings)
        # AUTH sends the password in Base64, alone or after the user's name.
        logins = (password or "", f"\0{settings.user or settings.sender}\0{password}")
        concealer = Concealer(password, *(b64encode(login.encode()).decode() for login in logins))
        raise NotSent(kind, f"{settings.host} {concealer.text(reason)}") from None


def _connected(settings: EmailSettings) -> smtplib.SMTP:
    # Left to itself, smtplib would look this machine's name up, which can take long.
    host, own_name = str(settings.host), str(settings.sender).rpartition("@")[2]
    if settings.encryption == "tls":
        return smtplib.SMTP_SSL(host, settings.port, own_name, timeout=_STEP_SECONDS, context=tls_context())
    return smtplib.SMTP(host, settings.port, own_name, timeout=_STEP_SECONDS)


def _talk(server: smtplib.SMTP, settings: EmailSettings, password: str | None, email: EmailMessage) -> None:
    if settings.encryption == "starttls":
        server.starttls(context=tls_context())
    if password:
        server.login(settings.user or str(settings.sender), password)
    server.send_message(email)
    with suppress(OSError):  # it has the email, however it takes its leave
        server.quit()


def _cut(server: smtplib.SMTP) -> None:
    with suppress(OSError):
        if connection := server.sock:
            connection.shutdown(socket.SHUT_RDWR)


def _failure(error: Exception, settings: EmailSettings) -> tuple[FailureKind, str]:
    match error:
        case smtplib.SMTPRecipientsRefused():
            return _refusal("the recipient", *next(iter(error.recipients.values())))
        case smtplib.SMTPAuthenticationError():
            kind, reason = _refusal("the login", error.smtp_code, error.smtp_error)
            return kind, f"{reason} (many providers want an app password or 授权码, not the account's)"
        case smtplib.SMTPSenderRefused():
            return _refusal("the sender", error.smtp_code, error.smtp_error)
        case smtplib.SMTPDataError():
            kind, reason = _refusal("the email", error.smtp_code, error.smtp_error)
            # Some servers tell only here that the sender is unverified or over its quota.
            return "content" if error.smtp_code == 552 else kind, reason
        case smtplib.SMTPResponseException():
            return _refusal("the connection", error.smtp_code, error.smtp_error)
        case smtplib.SMTPServerDisconnected():
            return "passing", f"hung up or fell silent; is {settings.encryption} right for port {settings.port}?"
        case smtplib.SMTPException():
            return "lasting", f"lacks something: {one_line(str(error), 120)}"
        case ssl.SSLCertVerificationError():
            return "lasting", f"has a bad certificate: {error.verify_message}"
        case ssl.SSLError():
            return "passing", f"did not answer in TLS; is {settings.encryption} right for port {settings.port}?"
        case UnicodeError():
            return "lasting", "was not asked: its name, the user and the password must be in plain ASCII"
    return "passing", f"could not be reached on port {settings.port}: {getattr(error, 'strerror', None) or 'no answer'}"


def _refusal(what: str, code: int, said: bytes | str) -> tuple[FailureKind, str]:
    text = said if isinstance(said, str) else said.decode(errors="replace")
    return "lasting" if code >= 500 else "passing", f"refused {what}: {code} {one_line(text, 120)}"
