"""Whatever the state of the index, a search gives what a plain scan with the watch words' matcher gives."""

from hypothesis import given
from hypothesis import strategies as st

from buzz.adapters.stores.search_index.layout import FORMAT
from buzz.adapters.stores.search_index.upkeep import Upkeep
from buzz.config.config import Config
from buzz.models.times import DAY, HOUR
from buzz.queries.search.items import item_page
from buzz.queries.search.request import SearchRequest
from buzz.text.search import searched_text, tokens
from buzz.text.watch.watch_list import WatchList
from tests.support.archives import START, add_to_archive, data_in, item

FILES = {"aliases.txt": "Apple = 苹果\nNew York = 纽约"}
WORDS = "Apple apple's 蘋果 苹 果汁 纽约 new york NEAR AND c++ c at&t 17 iPhone17 ｉＰｈｏｎｅ"
WORDS += " Nestlé nestle 台风 风台 🔥 % ソニー мой"
words = st.sampled_from(WORDS.split())
texts = st.lists(st.tuples(words, st.sampled_from(["", " ", " ", "-", ", ", "，", "\n", "<b>"])), max_size=6).map(
    lambda parts: "".join(word + gap for word, gap in parts)
)
items = st.lists(st.tuples(texts, texts, texts, st.sampled_from([0, 1, 30, 49, 24 * 14])), min_size=1, max_size=25)
terms = st.lists(words, min_size=1, max_size=2).map(" ".join)


def scan(records, wanted, unwanted):
    rules = [*(f"+{term}" for term in wanted), *(f"!{term}" for term in unwanted)]
    watch = WatchList(Config({**FILES, "frequency_words.txt": "\n".join(rules)}))
    texts = ("\n".join([record["title"], record["content"], *record["comments"]]) for record in records)
    found = [record for record, text in zip(records, texts, strict=True) if watch.labels_of_text(text)]
    return [name for _, name in sorted(((one["produced_at"], one["message_id"]) for one in found), reverse=True)]


def all_pages(data, query, in_time):
    search, found, cursor = SearchRequest.read(data, query), [], None
    while True:
        page = item_page(data, search, 3, cursor, in_time)
        found += [one.message_id for one in page.items]
        if not (cursor := page.next):
            return found


@given(items, st.integers(0, 25), st.lists(terms, min_size=1, max_size=2), st.lists(terms, max_size=1), st.booleans())
def test_a_search_equals_a_plain_scan(tmp_path_factory, rows, indexed, wanted, unwanted, in_time):
    records = [
        item(number, f"{title}.", START + hour * HOUR + number % 2, content=f"{body}.", comments=[comment])
        for number, (title, body, comment, hour) in enumerate(rows)
    ]
    folder = add_to_archive(tmp_path_factory.mktemp("data"), records[:indexed])
    data = data_in(folder, FILES)
    upkeep = Upkeep(data.bucket, START + 14 * DAY)
    for planned in upkeep.missing():
        upkeep.write(planned)
    add_to_archive(folder, records[indexed:])  # late, or too recent for the index
    query = " ".join([*(f'"{term}"' for term in wanted), *(f'-"{term}"' for term in unwanted)])
    assert all_pages(data, query, lambda: in_time) == scan(records, wanted, unwanted)


def test_stored_tokens_change_only_with_the_format():
    filed = " ".join(tokens(searched_text(["<b>Straße</b> Ørsted's café-bar, 臺灣蘋果ｉＰｈｏｎｅ17 ｿﾆｰ Мой 🔥"])))
    assert (FORMAT, filed) == (1, "strasse orsted s cafe bar 台 湾 苹 果 iphone 17 ソ ニ ー мой 🔥")
