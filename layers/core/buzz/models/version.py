"""What tells apart two items that come under one id."""

from msgspec import Struct


class Version(Struct, frozen=True, array_like=True, gc=False):
    """Fingerprints store it by position: add fields at the end, with a default."""

    at: int  # produced_at
    source: int  # a digest, as are the next two
    author: int  # 0 where it is not compared
    content: int
    sent_at: int = 0  # 0 for history, which is older than anything that was sent
    named: bool = False  # the id begins with its source, so no other source has it by chance
    editable: bool = False  # a later version takes its place; otherwise the first stays
    polled: bool = False  # its time may be only that of the poll
    lasting: bool = False  # its fingerprint never expires
    replaces: tuple[int, ...] = ()  # the times of earlier versions that may still be stored

    @property
    def order(self) -> tuple[int, int, int]:
        return self.at, self.sent_at, self.content


# Where an id names its source and its item cannot be edited, the time at which it counts says enough.
Fingerprint = int | Version


def time_of(fingerprint: Fingerprint) -> int:
    return fingerprint if isinstance(fingerprint, int) else fingerprint.at
