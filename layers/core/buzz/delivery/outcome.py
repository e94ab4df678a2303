"""How an attempt to send can fail."""

from typing import Literal

from buzz.models.errors import BuzzError

# passing: try again later. lasting: the channel needs mending. content: the channel works, but not for this text.
FailureKind = Literal["passing", "lasting", "content"]


class NotSent(BuzzError):
    """The text is the reason, and never holds a secret."""

    def __init__(self, kind: FailureKind, reason: str, wait: int = 0, doubtful: bool = False) -> None:
        super().__init__(reason)
        self.kind = kind
        self.wait = wait  # seconds that the service asked for
        self.doubtful = doubtful  # taken for passing only because it is not known to last
