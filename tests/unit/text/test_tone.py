import pytest

from tests.support.text import entry_of


@pytest.mark.parametrize(
    ("text", "tone"),
    [
        ("新版本太好用了，很满意", "pos"),
        ("又闪退了，真是垃圾", "neg"),
        ("这个手机不好用，我不喜欢", "neg"),
        ("不贵，很喜欢", "pos"),
        ("快递到了[怒]", "neg"),
        ("快递到了😍", "pos"),
        ("客车坠崖致三人遇难", "neg"),
        ("会议将于周三在市政府召开", "neu"),
        ("I love this update, it's amazing", "pos"),
        ("Not happy with the update", "neg"),
        ("The app keeps crashing", "neg"),
        ("The council meets on Wednesday", "neu"),
    ],
)
def test_tone(text, tone):
    assert entry_of(content=text).tone == tone


def test_one_word_does_not_colour_a_long_report():
    report = (
        "市政府今天召开会议，讨论地铁线路的规划和车站的位置，方案包括三条线路和二十个车站，工程分为两期，存在延期风险。"
    )
    assert entry_of(content=report).tone == "neu"
