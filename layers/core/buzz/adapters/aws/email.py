"""Email through the stack's SNS topic, or through SES."""

import time
from email.message import EmailMessage

from botocore.exceptions import BotoCoreError, ClientError

from buzz.adapters.aws.bucket import error_code
from buzz.adapters.services import Services
from buzz.config.delivery import OWNER
from buzz.delivery.outcome import NotSent
from buzz.delivery.readers import Reader
from buzz.render.messages.parts import Part
from buzz.text.plain import one_line

MAX_EMAIL_BYTES = 250_000  # of SNS's 256 KiB, attributes included
# SNS suspends a subscription that gets over 10 emails a second, and up to three notify functions run at once.
GAP_SECONDS = 0.4
_LASTING_IN_SNS = {"AuthorizationError", "NotFound", "InvalidParameter"}
_LASTING_IN_SES = {
    "AccessDenied",
    "AccountSendingPausedException",
    "ConfigurationSetSendingPausedException",
    "InvalidParameterValue",
    "MailFromDomainNotVerifiedException",
    "MessageRejected",
}


def send_by_sns(services: Services, reader: Reader, part: Part) -> None:
    address = address_of_reader(services, reader)
    # The template's subscription filters on the name `owner`. The others filter on their own address, which
    # never has to change when subscribers are renamed or share one.
    is_owner = address == owner_address(services)
    attributes = {"subscriber": OWNER} if is_owner else {"subscriber": reader.name, "recipient": address}
    _keep_pace(services)
    try:
        services.client("sns").publish(
            TopicArn=services.environment["BUZZ_TOPIC"],
            Subject=part.subject,
            Message=part.body,
            MessageAttributes={name: {"DataType": "String", "StringValue": text} for name, text in attributes.items()},
        )
    except ClientError as error:
        code = error_code(error)
        raise NotSent("lasting" if code in _LASTING_IN_SNS else "passing", f"SNS answered {code}") from error
    except BotoCoreError as error:
        raise NotSent("passing", "SNS could not be reached") from error


def send_by_ses(services: Services, email: EmailMessage) -> None:
    _keep_pace(services)
    try:
        sender, to = (email[name].addresses[0].addr_spec for name in ("From", "To"))
        services.client("ses").send_raw_email(Source=sender, Destinations=[to], RawMessage={"Data": email.as_bytes()})
    except ClientError as error:
        code, said = error_code(error), one_line(error.response["Error"].get("Message", ""), 200)
        said = "deploy with the sender's address as the parameter SesSender" if code == "AccessDenied" else said
        raise NotSent("lasting" if code in _LASTING_IN_SES else "passing", f"SES answered {code}: {said}") from error
    except BotoCoreError as error:
        raise NotSent("passing", "SES could not be reached") from error


def address_of_reader(services: Services, reader: Reader) -> str:
    return (reader.subscriber.email or owner_address(services)).lower()


def owner_address(services: Services) -> str:
    return services.environment.get("BUZZ_EMAIL", "").lower()


def is_deployed(services: Services) -> bool:
    """Otherwise AWS is the local stack, which writes what SNS would send to the data folder."""
    return services.environment.get("BUZZ_DELIVERY", "live") == "live"


def _keep_pace(services: Services) -> None:
    """Across subscribers, since several may share an address."""
    if is_deployed(services):
        free_at = services.warm("email pace", lambda: [0.0])
        time.sleep(max(free_at[0] - time.monotonic(), 0))
        free_at[0] = time.monotonic() + GAP_SECONDS
