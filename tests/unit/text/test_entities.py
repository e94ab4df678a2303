import pytest

from tests.support.text import analyzer_of, entry_of, item_of


def entities(text):
    return [(entity.text, entity.type) for entity in entry_of(text).entities]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("林晓楠在杭州会见查理·卓别林", [("林晓楠", "PER"), ("杭州", "LOC"), ("查理·卓别林", "PER")]),
        ("深圳星澜电子有限公司起诉腾讯", [("深圳星澜电子有限公司", "ORG"), ("腾讯", "ORG")]),
        ("《长夜将尽》上映，《反垄断法》修订", [("长夜将尽", "PRODUCT")]),
        ("華為發佈 Mate 60 Pro", [("華為", "ORG"), ("Mate 60 Pro", "PRODUCT")]),
        ("ＩＢＭ发布《雾港：归来》", [("ＩＢＭ", "ORG"), ("雾港：归来", "PRODUCT")]),
        ("城市的嘉宾办了银行卡，政策惠及商业银行", []),
        ("Senator Okafor met Maria Delgado in Kenya", [("Okafor", "PER"), ("Maria Delgado", "PER"), ("Kenya", "LOC")]),
        ("Brightwater Holdings buys land near Otter Lake", [("Brightwater Holdings", "ORG"), ("Otter Lake", "LOC")]),
        ("Microsoft Cuts Prices As Sarah Whitfield Takes Over", [("Microsoft", "ORG"), ("Sarah Whitfield", "PER")]),
        ("Tariffs hit the U.S. and the Bank of Ghana", [("U.S.", "LOC"), ("Bank of Ghana", "ORG")]),
        ("A jury heard from Anna Okafor-Reed today", [("Anna Okafor-Reed", "PER")]),
        ("Prices rise in March as windows break", []),
    ],
)
def test_entities_are_given_as_written(text, expected):
    assert entities(text) == expected


def test_a_surname_alone_is_the_same_person():
    found = entry_of(content="Maria Delgado resigned on Monday. Critics blamed Delgado for the delay.").entities
    assert [(entity.text, entity.term) for entity in found] == [("Maria Delgado", "delgado"), ("Delgado", "delgado")]


@pytest.mark.parametrize(
    ("word", "firm", "everyday"),
    [
        ("苹果", "苹果发布新款手机", "今年烟台苹果丰收，果农笑了"),
        ("苹果", "库克称苹果将涨价", "每天吃一个苹果有好处"),
        ("小米", "小米汽车开始交付", "小米熬粥最养胃"),
        ("apple", "Apple shares fall", "Apple pie recipes for autumn"),
    ],
)
def test_a_firm_is_kept_apart_from_the_everyday_word(word, firm, everyday):
    assert [entity.type for entity in entry_of(firm).entities if entity.term == word] == ["ORG"]
    assert word not in entry_of(everyday).terms
    assert any(term.startswith(f"{word}(") for term in entry_of(everyday).terms)
    assert "ORG" not in {entity.type for entity in entry_of(everyday).entities}


@pytest.mark.parametrize(
    "line", ["云雀盒子, PRODUCT", "云雀盒子 PRODUCT", "云雀盒子\tproduct", "云雀盒子，产品", "云雀盒子;10;PRODUCT"]
)
def test_the_users_dictionary_names_entities(line):
    entry = analyzer_of(dictionary_txt=line).analyze(item_of("云雀盒子降价"))
    assert [(entity.text, entity.type) for entity in entry.entities] == [("云雀盒子", "PRODUCT")]


def test_a_common_name_still_outranks_a_word_as_common():
    assert entry_of(content="经济和中国").keywords == ("中国", "经济")
