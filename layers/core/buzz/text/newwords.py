"""Learning the words that jieba splits: frequent runs of fragments that seldom occur apart."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from buzz.config.config import Config
from buzz.models.entry import Entry
from buzz.models.learned import LearnedWord
from buzz.models.times import HOUR
from buzz.text.userlists import vetoed_words

MAX_WORDS = 5000
MAX_WORDS_A_DAY = 50
MAX_CANDIDATES = 200_000
MIN_VOICES = 3
MIN_COHESION = 0.7


@dataclass(slots=True)
class _Candidate:
    items: int = 0
    voices: set[str] = field(default_factory=set)  # up to MIN_VOICES


def learn_words(
    entries: Iterable[Entry], known: Sequence[LearnedWord], starts: int, config: Config
) -> list[LearnedWord]:
    """The whole new list. Words learned now come into force at `starts`."""
    candidates: dict[str, _Candidate] = {}
    terms: Counter[str] = Counter()
    times: set[int] = set()
    for entry in entries:
        times.add(entry.at // HOUR)
        if entry.repost_of or entry.blacklisted:
            continue
        terms.update(term for term in entry.terms if not term.isascii())
        for run in entry.runs:
            candidate = candidates.setdefault(run, _Candidate())
            candidate.items += 1
            if len(candidate.voices) < MIN_VOICES:
                candidate.voices.add(entry.voice)
        if len(candidates) > MAX_CANDIDATES:
            strongest = sorted(candidates.items(), key=lambda pair: -pair[1].items)[: MAX_CANDIDATES // 2]
            candidates = dict(strongest)
        if len(terms) > MAX_CANDIDATES:
            terms = Counter(dict(terms.most_common(MAX_CANDIDATES // 2)))
    hours = max(times) - min(times) + 1 if times else 1
    taken = {word.word for word in known} | vetoed_words(config)
    found = _cohesive(candidates, terms, config.settings.text.new_word_items)
    new = [LearnedWord(word, starts, round(items / hours, 3)) for word, items in found.items() if word not in taken]
    room = MAX_WORDS_A_DAY - sum(word.starts == starts for word in known)
    return _bounded([*known, *new[: max(room, 0)]], terms)


def _cohesive(candidates: dict[str, _Candidate], terms: Counter[str], least: int) -> dict[str, int]:
    """Words with their items, the most frequent first."""
    before: Counter[str] = Counter()
    after: Counter[str] = Counter()
    for run, candidate in candidates.items():
        if len(pieces := run.split()) == 2:
            before[pieces[0]] += candidate.items
            after[pieces[1]] += candidate.items
    words: dict[str, int] = {}
    for run, candidate in sorted(candidates.items(), key=lambda pair: (-pair[1].items, -len(pair[0]), pair[0])):
        if candidate.items < least:
            break
        pieces = run.split()
        # The rarest piece decides: 菜 is common, but 预制 seldom stands without it.
        uses = min(terms[piece] if len(piece) > 1 else max(before[piece], after[piece]) for piece in pieces)
        word = "".join(pieces)
        is_part = any(word in other or other in word for other in words)
        if len(candidate.voices) >= MIN_VOICES and candidate.items >= MIN_COHESION * uses and not is_part:
            words[word] = candidate.items
    return words


def _bounded(words: list[LearnedWord], terms: Counter[str]) -> list[LearnedWord]:
    """Past the limit, the oldest words that are out of use go."""
    kept = sorted(words, key=lambda word: (word.word not in terms, -word.starts, word.word))[:MAX_WORDS]
    return sorted(kept, key=lambda word: (word.starts, word.word))
