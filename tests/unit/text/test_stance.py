import pytest

from buzz.models.times import HOUR, iso
from tests.support.cli import records, run_buzz, write_config, write_records

WATCHED = "\n\n".join(f"[{name}]\n{name}" for name in ("Acme", "Globex", "星澜", "青柚", "refund"))
START = 1_772_000_000


def analysed(tmp_path, texts, settings="", **fields):
    rows = [
        {
            "message_id": str(n),
            "source": f"s{n}",
            "channel": "media",
            "produced_at": iso(START + n * HOUR),
            "title": text,
        }
        | fields
        for n, text in enumerate(texts)
    ]
    config = write_config(tmp_path / "config", frequency_words_txt=WATCHED, buzz_yaml=settings)
    return records(run_buzz("analyze", write_records(tmp_path / "items.jsonl", rows), "--config", config).stdout)


@pytest.mark.parametrize(
    ("headline", "bad_for"),
    [
        ("Acme sues Globex over stolen designs", ["Globex"]),
        ("Acme sued by Globex over stolen designs", ["Acme"]),
        ("Acme wins trial over fatal crash", []),
        ("Acme recalls kettles after fires", ["Acme"]),
        ("Acme unveils a quieter kettle", []),
        ("Man arrested after brawl at Acme store", []),
        ("星澜起诉青柚侵权", ["青柚"]),
        ("星澜遭青柚起诉", ["星澜"]),
        ("星澜承认部分产品是翻新机", ["星澜"]),
        ("男子造谣星澜被判赔十万元", []),
        ("星澜发布新款手机", []),
    ],
)
def test_a_headline_is_bad_for_the_one_who_suffers(tmp_path, headline, bad_for):
    (row,) = analysed(tmp_path, [headline])
    assert [name for name, stance in row["stance"].items() if stance == "neg"] == bad_for


def test_a_plain_headline_in_a_scandal_is_bad_and_a_launch_beside_it_is_not(tmp_path):
    plain, launch = "Inside the Acme kettle factory", "Acme unveils a new toaster series"
    scandal = [f"Acme kettle factory {text}" for text in ("raided by regulator", "scandal grows", "faces lawsuit")]
    assert analysed(tmp_path, [plain])[0]["stance"] == {"Acme": "neu"}
    assert [row["stance"]["Acme"] for row in analysed(tmp_path, [*scandal, plain, launch])[-2:]] == ["neg", "neu"]


def test_a_rivals_name_in_a_bad_review_is_no_complaint_about_the_rival(tmp_path):
    reviews = ["Terrible app, Globex is better", "It crashes daily. We had Globex before", "太难用了，还不如青柚"]
    rows = analysed(
        tmp_path, [*reviews, "Acme keeps crashing", "Acme. Why.", "I demand a refund"], channel="own", rating=1
    )
    assert [stance for row in rows for stance in row["stance"].values()] == ["pos", "neu", "pos", "neg", "neu", "neg"]
    (ours,) = analysed(tmp_path, ["Acme. Why."], "brands: {ours: [Acme]}", channel="own", rating=1)
    assert ours["stance"] == {"Acme": "neg"}


def test_a_negation_reaches_through_its_clause_and_a_mended_fault_is_praise(tmp_path):
    expected = {
        "Never had any problem": "neu",
        "I have never once had a single crash with it": "neu",
        "从来没让我失望过": "neu",
        "the update fixed the crash": "pos",
        "更新后终于修复了闪退": "pos",
        "They still haven't fixed the crash": "neg",
        "Please get this crash fixed": "neg",
        "闪退问题还没解决": "neg",
        "I can't open it and it is terrible": "neg",
        "not only slow but terrible": "neg",
    }
    assert [row["tone"] for row in analysed(tmp_path, expected, channel="own")] == list(expected.values())


def test_a_long_crisis_does_not_make_an_unrelated_headline_bad(tmp_path):
    crisis = [f"Acme recall scandal: regulator raids plant {number}" for number in range(30)]
    assert analysed(tmp_path, [*crisis, "Acme sponsors the harbour marathon"])[-1]["stance"] == {"Acme": "neu"}
