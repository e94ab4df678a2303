"""A whole email, with a text part and an HTML part."""

from datetime import UTC, datetime
from email.message import EmailMessage
from email.policy import SMTP

from buzz.render.document import Document, block
from buzz.render.messages.html import html_page
from buzz.render.messages.parts import Part
from buzz.text.plain import one_line

_POLICY = SMTP.clone(cte_type="7bit")


def mime_email(
    message: Document, part: Part, part_id: str, sender: str, to: str, language: str, now: int
) -> EmailMessage:
    email = EmailMessage(_POLICY)
    # `=?` would start an encoded word, which can decode to a line break.
    email["Subject"] = part.subject.replace("=?", "= ?")
    email["From"], email["To"], email["Date"] = f"buzz <{sender}>", to, datetime.fromtimestamp(now, UTC)
    email["Message-ID"] = f"<{part_id}@{sender.rpartition('@')[2]}>"  # the same on a retry, so that a mailbox can tell
    email["Auto-Submitted"] = "auto-generated"  # no out-of-office replies
    if message.is_urgent:
        email["Importance"], email["Priority"], email["X-Priority"] = "high", "urgent", "1"
    email.set_content(part.body)
    heading = one_line(message.subject)
    blocks = [one for one in part.blocks if one != block(heading)]
    email.add_alternative(html_page(heading, blocks, language), subtype="html")
    return email
