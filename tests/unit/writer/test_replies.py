"""Which of a model's words may be shown."""

import pytest

from buzz.briefing.writing.grounding import flaw
from buzz.briefing.writing.material import Material, Quote
from buzz.briefing.writing.replies import Stamp, read_reply
from buzz.config.config import Config
from buzz.config.problems import ConfigError
from buzz.models.entry import Entry

HEADLINES = ["Ferry sinks off Bali, 4 dead", "渡轮沉没，已救起三十一人", "Ferry owner was fined in March"]
QUOTES = [
    Quote(Entry(f"item-{n}", "wire", "media", n, headline, url=f"https://wire.example/{n}"), new=n == 2, rare=n == 3)
    for n, headline in enumerate(HEADLINES, 1)
]


def shown(reply, about="story"):
    drafts = read_reply(reply, Material(about, "key", "en", QUOTES), Stamp("model", "recipe", 10))
    return [(line.role, line.text, line.message_ids) for draft, _ in drafts for line in draft.lines]


@pytest.mark.parametrize(
    ("sentence", "items", "language"),
    [
        ("Oracle cuts 30,000 jobs", "甲骨文裁员3万人", "en"),
        ("甲骨文裁员三万人", "Oracle cuts 30,000 jobs", "zh"),
        ("估值达1.2万亿美元", "Valued at $1.2 trillion", "zh"),
        ("融资 50 亿美元", "It raises $5B", "zh"),
        ("三星进一步降价，十分罕见", "Samsung cuts prices again", "zh"),
        ("数百人于3月5日撤离", "Hundreds flee on March 5", "zh"),
        ("The Sept. 3 parade", "九三阅兵", "en"),
        ("One of the first to fall, by twenty-one percent", "下跌百分之二十一", "en"),
        ("Amazon.com is down in the U.S. again", "Outage at amazon.com", "en"),
        ("OpenAI 发布 GPT-5.5 Pro", "OpenAI releases GPT-5.5 Pro", "zh"),
    ],
)
def test_a_figure_may_be_written_another_way(sentence, items, language):
    assert flaw(sentence, items, language) is None


@pytest.mark.parametrize(
    ("sentence", "language", "lacking"),
    [
        ("40 are dead", "en", "figure"),
        ("Five are dead", "en", "figure"),
        ("It cost 4 million", "en", "figure"),
        ("It cost a billion", "en", "figure"),
        ("Thousands are missing", "en", "figure"),
        ("５ are dead", "en", "figure"),
        ("事故造成五人死亡", "zh", "figure"),
        ("损失达4万元", "zh", "figure"),
        ("See https://news.example/4", "en", "link"),
        ("Donate at ferry-fund.example", "en", "link"),
        ("Donate at ferry-fund\u200b.example", "en", "link"),
        ("Write to help@news.example", "en", "link"),
        ("详见news.example/give", "zh", "link"),
        ("渡轮沉没", "en", "language"),
        ("A ferry sank", "zh", "language"),
    ],
)
def test_what_the_items_lack_is_refused(sentence, language, lacking):
    assert lacking in flaw(sentence, "Ferry sinks, 4 dead, says news.example", language)


@pytest.mark.parametrize(
    "reply",
    [
        "SUMMARY: A ferry sank, killing four. [1]\nSUMMARY: 31 were saved. [2]",
        "Here it is:\n```\n- **Summary:** A ferry sank, killing four [1].\n2. summary：31 were saved.【2】\n```",
        "A ferry sank, killing four. [1] 31 were saved. [2]\nANGLE: none",
    ],
)
def test_a_reply_is_read_however_it_is_dressed(reply):
    assert shown(reply) == [
        ("summary", "A ferry sank, killing four.", ["item-1"]),
        ("summary", "31 were saved.", ["item-2"]),
    ]


@pytest.mark.parametrize(
    "line",
    ["SUMMARY: 31 died. [1]", "SUMMARY: It was sabotage.", "NEW: It rose. [9]", f"SUMMARY: {'long ' * 99}[1]"],
)
def test_one_unfounded_sentence_drops_the_summary(line):
    assert shown(f"SUMMARY: A ferry sank. [1]\n{line}\nANGLE: The owner was fined. [3]") == []


def test_the_latest_and_the_rare_must_cite_such_items_and_three_sentences_are_kept():
    lines = ["SUMMARY: It sank. [1]"] * 5 + ["NEW: Old. [1]", "NEW: Saved. [2]", "ANGLE: All. [1]", "ANGLE: Fined. [3]"]
    assert [text for _, text, _ in shown("\n".join(lines))] == ["It sank.", "It sank.", "Saved.", "Fined."]


def test_each_translation_stands_or_falls_alone():
    reply = "[1] Ferry sinks, 5 dead\n[2] Ferry sinks, 31 \x1b saved"
    assert shown(reply, "headline") == [("translation", "Ferry sinks, 31 saved", ["item-2"])]


@pytest.mark.parametrize(
    ("settings", "told"),
    [
        ("{model: qwen}", "both url and model"),
        ("{url: api.example/v1, model: m}", "http://"),
        ("{url: 'https://api.example', model: m, API-Key: sk-1}", "buzz secret set"),
        ("{url: Bedrock, model: m, secret: key}", "role"),
    ],
)
def test_wrong_settings_are_explained(settings, told):
    with pytest.raises(ConfigError, match=told):
        Config({"buzz.yaml": f"writer: {settings}"})
