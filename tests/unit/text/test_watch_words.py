import pytest

from buzz.config.config import Config
from buzz.config.problems import ConfigError
from buzz.text.watch.watch_list import WatchList
from tests.support.cli import CASES, run_buzz


def finds(lines, text, **files):
    return bool(WatchList(Config({"frequency_words.txt": lines, **files})).labels_of_text(text))


def test_an_accent_is_ignored_in_the_word_and_in_the_text():
    result = run_buzz("match", CASES / "watch-accents.txt", "Nestlé signs a Pokemon licence")
    assert result.stdout.split() == ["Drinks", "Games"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Nestle", "NESTLE\u0301"),
        ("Skoda", "Škoda"),
        ("Orsted", "Ørsted"),
        ("Weissbier", "Weißbier"),
        ("L'Oreal", "L’Oréal"),
        ("Coca-Cola", "Coca Cola"),
        ("Istanbul", "İSTANBUL"),
        ("Citroën", "Ｃｉｔｒｏｅｎ"),
        ("ソニー", "ｿﾆｰ"),
        ("西贝", "西貝"),
        ("乾照光电", "乾照光電"),
    ],
)
def test_spellings_find_each_other(one, other):
    assert finds(one, f"关于{other}的消息")
    assert finds(other, f"About {one}, again")


def test_folding_keeps_different_words_apart():
    assert not finds("Nestle", "A village nestled in the hills")
    assert not finds("caf", "café")
    assert not finds("バス", "パス")
    assert not finds("мой", "мои")


def test_patterns_exclusions_and_aliases_ignore_accents_too():
    assert finds("/pok[eé]mon go/", "Pokémon GO")
    assert finds("/nestlé/", "Nestle")
    assert not finds("coffee\n!Nescafe", "Nescafé coffee")
    assert finds("Nestle", "雀巢涨价", **{"aliases.txt": "Nestlé = 雀巢"})


@pytest.mark.parametrize(
    ("word", "name", "everyday"),
    [
        ("理想", "理想L9改款曝光", "这次考试成绩不理想"),
        ("理想", "蔚来、小鹏和理想公布成绩单", "年轻人的理想与现实"),
        ("理想", "理想很丰满，理想汽车却降价了", "理想的周末怎么过"),
        ("苹果", "蘋果又挤牙膏", "烟台苹果迎来丰收"),
        ("苹果", "苹果要做折叠屏", "每天吃苹果有什么好处"),
        ("小米", "小米回应质疑", "小米粥怎么熬"),
        ("统一", "统一回应涨价传闻", "两地统一了收费标准"),
        ("Apple", "Why regulators keep coming after Apple", "How to bake an apple with honey"),
        ("Apple", "Apple Delays Its Next Headset", "Apple pie recipes for the autumn"),
        ("Apple", "apple just broke my iphone", "A weekend in the Big Apple"),
        ("Target", "Thieves keep returning to Target in Ohio", "Banks Are An Easy Target"),
        ("Shell", "Shell profits fall", "Shell fragments found after artillery fire"),
    ],
)
@pytest.mark.parametrize("form", ["{}\n@name", "{} @name", "[G]\n＠ Name\n{}", "{} @名称 => label"])
def test_a_group_can_ask_for_its_word_as_a_name(form, word, name, everyday):
    assert finds(word, everyday)
    assert finds(form.format(word), name)
    assert not finds(form.format(word), everyday)


def test_only_the_groups_own_words_must_be_names():
    assert finds("Apple\n+recall\n@name", "Apple issues a recall")
    assert not finds("Apple\n!rumour\n@name", "Apple denies a rumour")
    assert finds("Apple\niPhone\n@name", "I dropped my iphone")
    assert finds("理想 @name\n李想", "对话李想")


def test_a_pattern_cannot_be_a_name():
    with pytest.raises(ConfigError, match=":2: @name applies to a word"):
        finds("[G]\n/apples?/ @name", "")


@pytest.mark.parametrize("spellings", [("GPT4", "GPT-4", "GPT 4"), ("ceasefire", "cease-fire"), ("歼35", "歼-35")])
def test_hyphens_come_and_go(spellings):
    assert all(finds(word, f"On {other} today") for word in spellings for other in spellings)


def test_a_hyphen_does_not_join_different_words():
    assert not finds("resign", "They re-sign the striker")
    assert not finds("GPT4", "GPT-40")


@pytest.mark.parametrize(
    "link", ["https://example.com/tesla-cuts", "www.tesla.com", "t.co/tesla", "http://a.cn/s?q=特斯拉"]
)
def test_a_word_in_a_link_is_no_mention(link):
    assert not finds("Tesla\n特斯拉", f"Look: {link} today")
    assert finds("Tesla", f"{link}，Tesla") and finds(link, f"Look: {link}")
