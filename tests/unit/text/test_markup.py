import pytest

from buzz.text.markup import strip_html


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<p>One</p>\n\n<P class=lead>Two<br/>Three</P>", "One\nTwo\nThree"),
        ("Read <a href=\"/?a>b\" title='x'>this</a>&hellip; &#x4e2d;&#25991;", "Read this… 中文"),
        ("<style>p {color: red}</style><!-- <b>hidden</b> -->Shown<script>if (a<b) go()</script>", "Shown"),
        ('<mp-card data-id="1">Card</mp-card><o:p></o:p>', "Card"),
        ("&lt;b&gt; is a tag", "<b> is a tag"),
    ],
)
def test_markup_goes(markup, text):
    assert strip_html(markup) == text


@pytest.mark.parametrize("text", ["a < b", "a<b and c>d", "List<String>", "<3 AT&T", "/?a=1&copy=2", "<红楼梦>重拍"])
def test_plain_text_stays(text):
    assert strip_html(text) == text


def test_deep_nesting_is_no_obstacle():
    assert strip_html("<div>" * 50_000 + "core") == "core"
