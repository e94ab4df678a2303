"""What a reader types into a search box, and the tokens under which the index files a text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import regex

from buzz.config.config import Config
from buzz.models.errors import Reason, WrongCall
from buzz.text.markup import strip_html
from buzz.text.normalise import HAN, is_han
from buzz.text.watch.folding import folded, unaccented
from buzz.text.watch.word_finder import LETTER, Spelling
from buzz.text.words.aliases import Aliases
from buzz.text.words.forms import noun_forms
from buzz.text.words.unspaced import words_in
from buzz.text.words.userlists import dictionary_words

MAX_QUERY_LENGTH = 300
MAX_TERMS = 40

_QUOTES = '"“”„«»「」『』'
_PARTING = rf"\s,;:?!|、。—(){{}}\[\]<>《》〈〉【】{_QUOTES}"
_TERM = re.compile(
    rf"(?P<minus>[-−]|\bNOT +)?(?:[{_QUOTES}](?P<phrase>[^{_QUOTES}]*).?|['‘](?P<single>[^'‘]+)'(?!\w)"
    rf"|(?P<word>https?://\S+|\||(?:[^{_PARTING}]|(?<=\d)[,:](?=\d))+))"
)
# What is left stays, as in C++, C#, .NET and 5%.
_AROUND_WORD = re.compile(r"^#(.+?)#?$|^(?:[-–'‘*~]|\.{2,})+|[-–'‘*~.]+$")
_OR, _AND = ("OR", "|", "或", "或者"), ("AND", "&", "+", "和", "与", "且")
_UNSPACED_OR = re.compile(rf"(?<=\w\w)或者?(?![者将许被成因是])(?=[{HAN}a-z0-9]{{2}})")
# Chinese is filed by the character, so that a word is found however a segmenter would have cut the sentence.
_TOKEN = regex.compile(rf"{LETTER}+|\d+|[^\x00-\x7f\s\p{{P}}]")


@dataclass(frozen=True)
class AllOf:
    parts: Sequence["Condition"]

    def found_in(self, searched: str) -> bool:
        return all(part.found_in(searched) for part in self.parts)


@dataclass(frozen=True)
class AnyOf:
    parts: Sequence["Condition"]

    def found_in(self, searched: str) -> bool:
        return any(part.found_in(searched) for part in self.parts)


Condition = Spelling | AllOf | AnyOf


class _Typed(NamedTuple):
    text: str
    quoted: bool
    minus: bool


class _Term(NamedTuple):
    exact: Condition
    loose: Condition
    reading: str


class SearchQuery:
    """Decides for every door whether a text matches. All words must be there; OR joins the two beside it."""

    def __init__(self, text: str, config: Config) -> None:
        if len(text) > MAX_QUERY_LENGTH:
            raise WrongCall(Reason("the query is longer than {most} characters", most=MAX_QUERY_LENGTH))
        choices = _choices(list(_typed(text)))
        if sum(map(len, choices)) > MAX_TERMS:
            raise WrongCall(Reason("the query has more than {most} words", most=MAX_TERMS))
        self._aliases = Aliases(config)
        self._listed = {*self._aliases, *(folded(word.spelling) for word in dictionary_words(config))}
        wanted = [choice for choice in choices if not choice[0].minus]
        unwanted = [self._term(choice[0]) for choice in choices if choice[0].minus]
        terms = [_either([self._term(typed) for typed in choice]) for choice in wanted]
        self.text = " ".join(typed.text for choice in wanted for typed in choice)
        self.quoted = any(typed.quoted for choice in wanted for typed in choice)
        self.wanted: list[Condition] = [term.loose for term in terms]
        self.exact: list[Condition] = [term.exact for term in terms]  # the same, in the forms that were typed
        self._unwanted = AnyOf([term.loose for term in unwanted])
        self._join_words({at: one.text for at, (one, *others) in enumerate(wanted) if not (others or one.quoted)})
        readings = [f"({term.reading})" if " OR " in term.reading and terms[1:] else term.reading for term in terms]
        is_plain = readings == [_shown(choice[0]) for choice in wanted]
        reading = " ".join([" + ".join(readings), *(f"-{one.reading}" for one in unwanted)])
        self.reading = "" if is_plain or reading == text.strip() else reading  # empty where it is obvious
        # A plain Chinese word has no other form. Knowing so saves a second walk through the archive.
        has_one_form = all(typed.quoted for choice in wanted for typed in choice) or (is_plain and is_han(self.text))
        self.may_be_inexact = not has_one_form

    def also_find(self, phrases: Iterable[str]) -> None:
        """Each will do in place of all the wanted words, though not as an exact match."""
        spellings = [Spelling(phrase, exact=True) for phrase in phrases]
        self.wanted, self.may_be_inexact = [AnyOf([term, *spellings]) for term in self.wanted], True

    def matches(self, searched: str) -> bool:
        return AllOf(self.wanted).found_in(searched) and not self._unwanted.found_in(searched)

    def is_exact(self, searched: str) -> bool:
        """Of a text that matches."""
        return not self.may_be_inexact or AllOf(self.exact).found_in(searched)

    def spans(self, searched: str) -> list[tuple[int, int]]:
        """Where the wanted words stand, in order. They may overlap."""
        return sorted(span for spelling in _spellings(AllOf(self.wanted)) for span in spelling.spans(searched))

    def _term(self, typed: _Typed) -> _Term:
        if typed.quoted:
            spelling = Spelling(typed.text, exact=True)
            return _Term(spelling, spelling, _shown(typed))
        word = folded(typed.text)
        sides = [words_in(side, self._listed) or [side] for side in _UNSPACED_OR.split(word)]
        exact = AnyOf([Spelling(word, exact=True), *map(Spelling, self._aliases.spellings(word)[1:])])
        if sides == [[word]]:
            return _Term(exact, self._in_any_form(word), typed.text)
        parted = [AllOf(list(map(self._in_any_form, side))) for side in sides]
        # Folding keeps each character's place, so the reading can have the reader's own capitals and script.
        shown = [[typed.text[(at := word.find(part)) : at + len(part)] for part in side] for side in sides]
        return _Term(exact, AnyOf([self._in_any_form(word), *parted]), " OR ".join(map(" + ".join, shown)))

    def _in_any_form(self, word: str) -> AnyOf:
        spellings = (spelling for form in noun_forms(word) for spelling in self._aliases.spellings(form))
        return AnyOf(list(map(Spelling, dict.fromkeys(spellings))))

    def _join_words(self, words: dict[int, str]) -> None:
        """Words side by side may be written as one, as `cease fire` is, and all of them may together have an alias."""
        for (at, first), (then, second) in pairwise(words.items()):
            if then == at + 1 and min(len(first), len(second)) > 1 and (first + second).isascii():
                joined = self._in_any_form(folded(first + second))
                self.wanted[at], self.wanted[then] = (AnyOf([self.wanted[n], joined]) for n in (at, then))
        if len(words) > 1 and (aliases := list(map(Spelling, self._aliases.spellings(" ".join(words.values()))[1:]))):
            for at in words:
                self.wanted[at], self.exact[at] = AnyOf([self.wanted[at], *aliases]), AnyOf([self.exact[at], *aliases])


def searched_text(parts: Iterable[str]) -> str:
    """A title, a body and comments, whole. A phrase does not run from one into the next."""
    return folded("\n".join([strip_html(part) for part in parts if part]))


def tokens(searched: str) -> list[str]:
    """Those of a spelling's forms stand in a row among those of every text that matches it.

    >>> tokens("新款iphone17, at&t")
    ['新', '款', 'iphone', '17', 'at', 't']
    """
    return _TOKEN.findall(searched)


def _typed(query: str) -> Iterator[_Typed]:
    for found in _TERM.finditer(unaccented(query)):
        text = _AROUND_WORD.sub(r"\1", found["word"]) if found["word"] else found["phrase"] or found["single"] or ""
        if text.strip():
            yield _Typed(text.strip(), not found["word"], bool(found["minus"]))


def _choices(typed: list[_Typed]) -> list[list[_Typed]]:
    """Each has the terms that OR joins. A small `or` counts only between all words, unlike in `deal or no deal`."""
    either = (*_OR, "or") if all(one.text == "or" for one in typed[1::2]) else _OR
    choices: list[list[_Typed]] = []
    joins = False
    for one in typed:
        if len(typed) > 1 and not (one.quoted or one.minus) and one.text in (*either, *_AND):
            joins = one.text in either
        elif joins and choices and not (one.minus or choices[-1][0].minus):
            choices[-1].append(one)
            joins = False
        else:
            choices.append([one])
            joins = False
    return choices


def _either(terms: list[_Term]) -> _Term:
    exact, loose, readings = zip(*terms, strict=True)
    return _Term(AnyOf(exact), AnyOf(loose), " OR ".join(readings))


def _shown(typed: _Typed) -> str:
    return f'"{typed.text}"' if typed.quoted else typed.text


def _spellings(condition: Condition) -> Iterator[Spelling]:
    if isinstance(condition, Spelling):
        yield condition
    else:
        yield from (spelling for part in condition.parts for spelling in _spellings(part))
