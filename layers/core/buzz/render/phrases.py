"""Text in the reader's language. The English stands where it is used, and `locales/` holds its translations."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, reduce
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

import polib

from buzz.models.errors import Reason

LANGUAGES = ("en", "zh")
LOCALES = Path(__file__).with_name("locales")
PO_HEADER = {"Content-Type": "text/plain; charset=UTF-8", "Plural-Forms": "nplurals=1; plural=0;"}


@dataclass(frozen=True)
class Phrases:
    """Translates a text and fills in its named values. Call an instance `say`: that is how its texts are found."""

    language: str

    def __call__(self, text: str, /, **values: object) -> str:
        return _catalogue(self.language).gettext(text).format_map(values)

    def ngettext(self, one: str, many: str, /, n: int, **values: object) -> str:
        return _catalogue(self.language).ngettext(one, many, n).format(n=n, **values)

    def pgettext(self, context: str, text: str, /, **values: object) -> str:
        """For English that is translated differently elsewhere."""
        return _catalogue(self.language).pgettext(context, text).format_map(values)

    def reason(self, error: Exception) -> str:
        """An error that was raised without a `Reason` has only its English."""
        given = error.args[0] if error.args else None
        return self(given.template, **given.values) if isinstance(given, Reason) else str(error)

    def join(self, names: Iterable[str]) -> str:
        return self.pgettext("between names", ", ").join(names)

    def labelled(self, label: str, text: str) -> str:
        return self.pgettext("punctuation", "{label}: {text}", label=label, text=text)

    def aside(self, text: str, note: str) -> str:
        """The text, with any note in brackets."""
        return self.pgettext("punctuation", "{text} ({note})", text=text, note=note) if note else text

    def clauses(self, *clauses: str) -> str:
        return self.pgettext("punctuation", "; ").join(filter(None, clauses))

    def sentences(self, sentences: Iterable[str]) -> str:
        first, *rest = [sentence for sentence in sentences if sentence] or [""]
        return reduce(lambda a, b: self.pgettext("sentences", "{first} {second}", first=a, second=b), rest, first)


def po_files(language: str) -> list[Path]:
    return sorted(LOCALES.glob(f"{language}/LC_MESSAGES/*.po"))


@cache
def _catalogue(language: str) -> NullTranslations:
    """All of a language's files as one, compiled in memory so that no built file can go stale."""
    merged = polib.POFile()
    merged.metadata = PO_HEADER
    for path in po_files(language):
        merged.extend(polib.pofile(str(path), encoding="utf-8"))
    return GNUTranslations(BytesIO(merged.to_binary())) if merged else NullTranslations()
