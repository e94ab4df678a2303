"""What the search page draws."""

from markupsafe import Markup

from buzz.briefing.totals import Total
from buzz.render.dashboard.charts import Axis, Series, even_axis
from buzz.render.search import curve_labels
from buzz.render.wording import Wording
from buzz.text.plain import one_line
from buzz.text.search import SearchQuery
from buzz.text.watch.folding import folded


def marked(text: str, query: SearchQuery) -> Markup:
    """The text, with what the query matches in it marked."""
    text = one_line(text)
    letters = list(map(folded, text))  # one character may fold to several
    origins = [at for at, part in enumerate(letters) for _ in part]
    shown, done = Markup(""), 0
    for first, last in sorted(query.spans("".join(letters)), key=lambda span: (span[0], -span[1])):
        start, end = max(origins[first], done), origins[last - 1] + 1
        if start < end:
            shown += Markup("{}<mark>{}</mark>").format(text[done:start], text[start:end])
            done = end
    return shown + text[done:]


def curve(total: Total, words: Wording) -> tuple[Axis, Series]:
    counts = list(total.curve.values())
    return even_axis(curve_labels(total, words), [count is None for count in counts]), Series(
        words.say("Items"), counts
    )
