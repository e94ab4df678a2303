"""The dashboard in headless Chromium: served, behind the token, and as the offline file."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

import pytest

from buzz.api.loopback import LoopbackServer
from buzz.queries.stored_data import StoredData
from tests.support.browser import Browser
from tests.support.dashboard import FAIR, TOKEN, dashboard_stack

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("dashboard")]

FOCUSED = "document.activeElement"
OPEN_NOTE = "document.querySelector(':popover-open')"


@contextmanager
def running(server):
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with server:
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with dashboard_stack(tmp_path_factory.mktemp("data")) as stack:
        yield stack


@pytest.fixture(scope="module")
def site(stack):
    with running(LoopbackServer(0, lambda: StoredData.of(stack.services), repr)) as address:
        yield address


@pytest.fixture(scope="module")
def file(stack, tmp_path_factory):
    path = tmp_path_factory.mktemp("sent") / "dashboard.html"
    path.write_bytes(stack.services.bucket.get("dashboard.html"))
    return path.as_uri()


@pytest.fixture
def function_url(stack):
    """The web function behind a port, with requests and replies mapped as a function URL maps them."""

    class Handler(BaseHTTPRequestHandler):
        def invoke(self):
            path, _, query = self.path.partition("?")
            event = {
                "rawPath": path,
                "rawQueryString": query,
                "queryStringParameters": dict(parse_qsl(query)),
                "headers": {name.lower(): value for name, value in self.headers.items()},
                "cookies": self.headers.get("cookie", "").split("; "),
                "requestContext": {"http": {"method": self.command}},
                "body": self.rfile.read(int(self.headers.get("content-length", 0))).decode(),
            }
            reply = stack.invoke("web", event)
            self.send_response(reply["statusCode"])
            for name, value in (*reply["headers"].items(), *(("Set-Cookie", one) for one in reply.get("cookies", ()))):
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply["body"].encode())

        do_GET = do_POST = invoke

    with running(ThreadingHTTPServer(("127.0.0.1", 0), Handler)) as address:
        yield address


@pytest.fixture(scope="module")
def story(stack):
    return json.loads(stack.services.bucket.get("reports/latest.json"))["stories"][0]


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    browser = Browser(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture
def browser(chromium):
    """Afterwards the page must have raised nothing and run nothing from outside."""
    yield chromium
    assert chromium.seen("Runtime.exceptionThrown") == []
    assert chromium.value("window.hacked") is None


def shows(heading):
    return f"document.querySelector('.view:not([hidden]) h1').textContent === {json.dumps(heading)}"


@pytest.mark.parametrize(
    "view",
    [
        *("{site}/", "{site}/story/{id}?lang=zh", "{site}/search?q=onerror", "{site}/brands?lang=zh"),
        *("{site}/brands/items", "{site}/events", "{site}/events?view=table&lang=zh", "{site}/events/place?city=北京"),
        *("{site}/sources", "{site}/?day=soon", "{file}#story={id}"),
    ],
)
def test_a_view_fits_a_phone_and_passes_the_accessibility_checker(browser, site, file, story, view):
    browser.open(view.format(site=site, file=file, id=story["story"]), width=390)
    asked = {one["request"]["url"] for one in browser.seen("Network.requestWillBeSent")}
    assert len([address for address in asked if not address.startswith("data:")]) == 1
    assert browser.violations() == []
    browser.value("document.querySelectorAll('details').forEach(one => one.open = true)")
    assert browser.value("[innerWidth, document.documentElement.scrollWidth]") == [390, 390]


def test_it_passes_the_checker_on_a_wide_dark_screen(browser, site):
    browser.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": "dark"}])
    browser.open(site)
    found = browser.violations()
    browser.call("Emulation.setEmulatedMedia", features=[])
    assert found == []


def test_a_reader_searches_opens_a_story_copies_its_link_and_goes_back_by_keyboard(browser, site, story):
    browser.open(site)
    browser.press(*["Tab"] * 7)
    browser.type("harbour")
    browser.press("Enter")
    browser.until("location.search === '?q=harbour'")
    browser.focus(".results .outside")
    browser.press("Tab", "Enter")
    browser.until(shows(story["headline"]))

    browser.value("navigator.clipboard.writeText = async text => { window.copied = text; }")
    browser.focus("[data-copy]")
    browser.press("Enter")
    browser.until("document.querySelector('.actions output').textContent === 'Copied'")
    assert browser.value("copied") == f"{site}/story/{story['story']}"
    browser.press("Tab", "End", "ArrowLeft")
    assert browser.texts(".readout") == ["Mar 5 07:00 · Items an hour 11"]

    browser.focus("[rel=next]")
    browser.press("Enter")
    browser.until(f"location.search === '?page=2' && {FOCUSED}.id === 'items'")
    browser.value("history.go(-2)")
    browser.until("document.querySelector('[name=q]').value === 'harbour'")


def test_ticked_words_are_drawn_and_kept_in_the_address(browser, site):
    browser.open(site)
    browser.click("#keywords input")
    drawn = browser.texts("#keywords .legend [data-name]:not([hidden])")
    browser.open(browser.value("location.href"))
    assert browser.texts("#keywords .legend [data-name]:not([hidden])") == drawn
    assert len(drawn) == len(browser.texts("#keywords .line:not([hidden])")) == 3


def test_a_term_is_explained_and_nothing_sticks_on_a_phone(browser, site):
    browser.open(site, width=390)
    browser.tap(".story .term.broad")
    browser.until(f"{OPEN_NOTE}?.textContent.includes('The media report it')")
    browser.tap("h1")
    browser.until(f"!{OPEN_NOTE}")
    browser.tap(".plot")
    browser.until(f"{FOCUSED}.matches('.plot') && document.querySelector('.readout').textContent")
    browser.tap("#keywords h2")
    browser.until("!document.querySelector('.readout').textContent")


def test_the_heat_map_works_by_keyboard(browser, site):
    browser.open(f"{site}/events")
    browser.focus(".scales .term.surge")
    browser.press("Tab", "ArrowRight")
    assert "上海" in browser.texts(".readout")[0] and FAIR in browser.texts(".readout")[0]
    browser.press("Tab")
    assert not browser.value(f"Boolean({FOCUSED}.closest('.heat'))")
    browser.focus(".heat [tabindex='0']")
    browser.press("Enter")
    browser.until("location.pathname === '/events/place'")
    assert browser.texts(".event h3") == [FAIR]


@pytest.mark.parametrize("link", ["/#story={id}", "/story/{id}?page=2"])
def test_a_deep_link_survives_signing_in(browser, function_url, story, link):
    browser.call("Network.clearBrowserCookies")
    browser.open(function_url + link.format(id=[story["story"], *story["merged"]][-1]), width=390)
    assert browser.violations() == []
    for typed, outcome in (("wrong", "document.querySelector('[role=alert]')"), (TOKEN, shows(story["headline"]))):
        browser.focus("[name=token]")
        browser.type(typed)
        browser.press("Enter")
        browser.until(outcome)
    assert browser.value("location.search") == "".join(link.partition("?")[1:])


def test_the_offline_file_follows_links_with_the_focus(browser, file, story):
    browser.open(file)
    assert browser.texts("img, b, [onclick], [onmouseover], [onerror]") == []
    links = browser.value("[...document.links].map(link => link.getAttribute('href'))")
    assert all(link.startswith(("https://", "#")) for link in links)
    browser.focus(".story h3 a")
    browser.press("Enter")
    browser.until(f"{shows(story['headline'])} && {FOCUSED}.matches('h1')")
    browser.value("history.back()")
    browser.until(f"{FOCUSED}.matches('.story h3 a')")

    browser.click(".tabs [href='#events']")
    browser.until(shows("Events"))
    browser.click(".heat td a")
    browser.until(f"{shows('上海')} && {FOCUSED}.matches('tr')")
    assert FAIR in browser.texts(".view:not([hidden]) .event h3")


def test_an_alert_s_link_opens_its_story_in_the_offline_file_by_any_alias(browser, file, story):
    for name in [story["story"], *story["merged"][-1:]]:
        browser.open(f"{file}#story={name}")
        assert browser.value(shows(story["headline"]))
    browser.open(file + '#story="]<x>%')
    assert browser.value("document.getElementById('gone').checkVisibility()")
