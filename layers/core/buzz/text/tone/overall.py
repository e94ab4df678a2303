"""An item's tone, from its stars, the feelings in it and the news that it brings."""

import math
from collections.abc import Mapping, Sequence

from buzz.models.entry import IN_TITLE, Tone
from buzz.text.tone.charges import charges_in
from buzz.text.tone.feelings import face_score, personal_words
from buzz.text.words.chinese import GUESS
from buzz.text.words.tokens import Text

MAX_TOKENS = 200  # of each part: an article's opening sets its tone
_WORDS_PER_POINT = 15  # an impersonal text needs more tone words the longer it is
_NEWS_IN_BODY = 0.5  # a body names many things in passing


def tone_of(texts: Mapping[int, Text], emoticons: Sequence[str], rating: int | None) -> Tone:
    """Stars decide, unless the words say the opposite."""
    said = _tone_of_words(texts, emoticons)
    if rating in (None, 3):
        return said
    rated: Tone = "neg" if rating in (1, 2) else "pos"
    return rated if said in (rated, "neu") else "neu"


def _tone_of_words(texts: Mapping[int, Text], emoticons: Sequence[str]) -> Tone:
    parts = {place: _words(text) for place, text in texts.items()}
    news, feeling = _scores(parts.get(IN_TITLE, []))
    if abs(news) >= 1 and abs(news + feeling) >= 1:  # a headline that brings news has said what matters
        return "pos" if news + feeling > 0 else "neg"
    rest = (_scores(words) for place, words in parts.items() if place != IN_TITLE)
    score = news + feeling + face_score(emoticons) + sum(felt + _NEWS_IN_BODY * told for told, felt in rest)
    if abs(score) < 1:
        return "neu"
    is_personal = len(emoticons) + sum(map(personal_words, parts.values())) > 1
    if not is_personal and abs(score) < math.sqrt(sum(map(len, parts.values())) / _WORDS_PER_POINT):
        return "neu"
    return "pos" if score > 0 else "neg"


def _words(text: Text) -> list[str]:
    """What jieba only guessed to be a word is read by its characters."""
    return [word for one in text.tokens[:MAX_TOKENS] for word in (one.word if one.tag == GUESS else [one.word])]


def _scores(words: Sequence[str]) -> tuple[float, float]:
    news, feelings = charges_in(words)
    return sum(news.values()), sum(feelings.values())
