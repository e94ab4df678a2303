"""Hot lists and mapped sources, on generated replies."""

import json

import pytest

from buzz.models.errors import BadInput
from buzz.sources.refusals import Blocked
from tests.support.sites import LOGIN_PAGE, parsed, read

BAIDU_ROWS = [{"word": "置顶", "isTop": True}, {"word": "寒潮", "hotScore": "90"}]
WEIBO_CARDS = [
    {"desc": "置顶", "pic": "img_search_stick.png"},
    {"desc": "广告", "promotion": {"id": 1}},
    {"desc": "寒潮", "desc_extr": "剧集 90"},
]
REPLIES = [
    (
        "weibo",
        {"ok": 1, "data": {"realtime": [{"word": "广告", "is_ad": 1}, {"word": "寒潮", "realpos": 1, "num": 90}]}},
    ),
    ("weibo", {"ok": 1, "data": {"cards": [{"card_group": WEIBO_CARDS}]}}),
    ("weibo", '<html><ul class="list_a"><li><a><strong>1</strong><span>寒潮<em>90</em></span></a></li></ul></html>'),
    ("zhihu", {"data": [{"target": {"title_area": {"text": "寒潮"}, "metrics_area": {"text": "0.009 万热度"}}}]}),
    ("baidu", {"data": {"cards": [{"content": BAIDU_ROWS}]}}),
    ("baidu", f"<html><!--s-data:{json.dumps({'cards': [{'content': [{'content': BAIDU_ROWS}]}]})}--></html>"),
    ("toutiao", {"status": "success", "data": [{"ClusterIdStr": "7", "Title": "寒潮", "HotValue": "90"}]}),
    ("bilibili", {"code": 0, "list": [{"keyword": "寒潮", "heat_score": 90}]}),
    ("bilibili", {"code": 0, "data": {"list": [{"bvid": "BV1", "title": "寒潮", "stat": {"view": 90}}]}}),
    ("dailyhot", {"code": 200, "data": [{"id": 0, "title": "寒潮", "hot": 90}]}),
]


@pytest.mark.parametrize(("kind", "reply"), REPLIES, ids=[kind for kind, _ in REPLIES])
def test_each_form_gives_title_rank_and_heat_without_placed_rows(kind, reply):
    assert [(item["title"], item["rank"], item["heat"]) for item in parsed(reply, kind)] == [("寒潮", 1, 90)]


@pytest.mark.parametrize(("kind", "key"), [("newsnow", "items"), ("dailyhot", "data")])
def test_an_aggregators_entry_keeps_its_identity_when_it_moves(kind, key):
    def ids(*titles):
        rows = [{"id": n, "title": title, "url": f"https://a.example/?band_rank={n}"} for n, title in enumerate(titles)]
        return {item["title"]: item["message_id"] for item in parsed({"code": 200, key: rows}, kind)}

    assert ids("寒潮", "暴雨") == ids("暴雨", "寒潮")


@pytest.mark.parametrize(
    ("kind", "reply", "error", "reason"),
    [
        ("weibo", {"ok": -100}, Blocked, "ok=-100"),
        ("weibo", LOGIN_PAGE, Blocked, "login"),
        ("zhihu", {"error": {"name": "AuthenticationError"}}, Blocked, "AuthenticationError"),
        ("bilibili", {"code": -352}, Blocked, "-352"),
        ("bilibili", {"code": -500}, BadInput, "-500"),
        ("dailyhot", {"code": 200, "data": []}, BadInput, "empty"),
        ("dailyhot", "<html><title>Error</title></html>", BadInput, "web page"),
        ("toutiao", {"status": "success", "data": [{"Name": "改版"}]}, BadInput, "no 'ClusterIdStr'"),
        ("mastodon", {"error": "This method requires an authenticated user"}, BadInput, "form"),
    ],
)
def test_a_refusal_and_a_changed_format_are_told_apart(kind, reply, error, reason):
    with pytest.raises(error, match=reason) as caught:
        read(reply, kind)
    assert caught.type is error


def test_json_by_paths_templates_and_fixed_text():
    row = {"id": 7, "标题": "<em>寒潮</em>来了", "pub-date": 1772413200000, "n": "1.2万", "tags": [{"name": "天气"}]}
    fields = {"title": "标题", "produced_at": "pub-date", "heat": "n", "url": "/t/{id}", "author": "=气象台"}
    fields |= {"content": "tags.0.name", "comments": "tags[*].name", "message_id": "id"}
    assert parsed({"data": {"list": [row]}}, "json", rows="$.data.list", fields=fields, ranked=True) == [
        {
            "message_id": "s-7",
            "source": "s",
            "channel": "media",
            "produced_at": "2026-03-02T01:00:00Z",
            "title": "寒潮来了",
            "content": "天气",
            "url": "https://site.example/t/7",
            "author": "气象台",
            "comments": ("天气",),
            "rank": 1,
            "heat": 12000,
        }
    ]


PAGE = """<html><meta charset="gb2312"><base href="/news/"><table><tr><th>标题</th></tr>
<tr data-id="1"><td><a href="1.html?utm_source=x">寒潮<b>预警</b></a></td><td class="at">[02-28]</td></tr>
<tr data-id="2"><td><a href="2.html">车展开幕</a></td><td class="at">23:10</td></tr>
</table><a class="next" href="?p=2">下一页</a></html>""".encode("gbk")


def test_html_by_selectors():
    fields = {"title": "a", "url": "a", "produced_at": ".at", "message_id": "@data-id"}
    reading = read(PAGE, "html", rows="tr", fields=fields, next="a.next", timezone="Asia/Shanghai")
    assert [[found.record[name] for name in fields] for found in reading.found] == [
        ["寒潮预警", "https://site.example/news/1.html", "2026-02-27T16:00:00Z", "s-1"],
        ["车展开幕", "https://site.example/news/2.html", "2026-03-01T15:10:00Z", "s-2"],
    ]
    assert reading.page.next.url == "https://site.example/news/?p=2"


def test_rows_that_all_link_to_the_same_place_stay_apart():
    page = '<html><li><a href="#">One</a></li><li><a href="#">Two</a></li></html>'
    assert len({item["message_id"] for item in parsed(page, "html", rows="li", fields={"title": "a", "url": "a"})}) == 2


@pytest.mark.parametrize(
    ("kind", "reply", "rows", "reason"),
    [
        ("html", PAGE, "li", "nothing on the page matches 'li'"),
        ("html", PAGE, "tr", "none of the 3 rows"),
        ("html", LOGIN_PAGE, "li", "login page"),
        ("json", {"result": []}, "data", "no list of rows at 'data'; the reply has result"),
    ],
    ids=range(4),
)
def test_a_map_that_no_longer_fits_is_a_failure_and_not_a_quiet_source(kind, reply, rows, reason):
    with pytest.raises(BadInput, match=reason):
        read(reply, kind, rows=rows, fields={"title": "h2"})
