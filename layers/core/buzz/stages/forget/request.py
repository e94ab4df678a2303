"""What the user asked to have forgotten. It is never stored, since it holds a name in clear."""

from dataclasses import dataclass
from functools import cached_property

from buzz.models.order import Wanted, hashed, plain_name


@dataclass(frozen=True)
class Request:
    source: str = ""
    author: str = ""
    id: str = ""
    span: tuple[int, int] = Wanted().start, Wanted().end
    typed_span: tuple[str, str] = "", ""  # a length such as 2d gives another span each time that it is read

    @cached_property
    def wanted(self) -> Wanted:
        author, identity = (hashed(text) if text else b"" for text in (plain_name(self.author), self.id))
        return Wanted(plain_name(self.source), author, identity, *self.span)

    @property
    def call(self) -> bytes:
        return hashed(repr((self.wanted.source, self.wanted.author, self.wanted.id, self.typed_span)))
