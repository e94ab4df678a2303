import json
import time
from urllib.parse import quote
from xml.sax.saxutils import escape

import pytest

from buzz.adapters.aws.secrets import write_secret
from buzz.models.errors import BuzzError
from buzz.models.times import HOUR
from buzz.sources.polling.quota import Usage
from buzz.stages.fetch import fetch
from tests.support.sites import START, collecting, entry, rss

TOKEN = "s3cret/token"


def test_the_quota_holds_and_high_priority_gets_its_share_even_when_it_asks_last(site):
    sources = [{"name": f"low{n}", "url": f"{site.url}/low", "priority": "low"} for n in range(8)]
    sources.append({"name": "high", "url": f"{site.url}/high", "priority": "high", "interval_minutes": 20})
    site.pages |= {"/low": rss(1), "/high": rss(2)}
    with collecting(*sources, host_quotas={"127.0.0.1": 10}) as collector:
        for source in sources:
            collector.stack.invoke("fetch", {"source": source["name"]})
        collector.poll(minutes=59)
        assert "quota of 10 requests an hour" in collector.health("low7")["last_error"]
        assert (len(site.asked("/high")), len(site.asked("/low")), len(site.visits)) == (3, 5, 9)
        collector.poll(minutes=3)
        assert collector.health("low7")["state"] == "healthy"


def test_two_functions_that_race_for_the_last_request_make_one(site):
    site.pages["/feed"] = rss(1)
    sources = [{"name": name, "url": f"{site.url}/feed", "robots": False} for name in "ab"]
    with collecting(*sources, host_quotas={"127.0.0.1": 1}) as collector:
        services, rivals = collector.stack.services, ["b"]

        def interleave(params, **_):
            if rivals and params["Item"]["pk"]["S"].startswith("host#usage"):
                fetch(services, rivals.pop())

        services.client("dynamodb").meta.events.register("before-parameter-build.dynamodb.PutItem", interleave)
        fetch(services, "a")
        assert [item["source"] for item in collector.poll()] == ["b"]
    assert len(site.visits) == 1


def test_a_doubled_invocation_polls_once(site):
    site.pages["/feed"] = rss(1)
    with collecting({"url": f"{site.url}/feed"}) as collector:
        collector.stack.invoke("dispatch")
        assert len(collector.poll()) == 1
    assert len(site.asked("/feed")) == 1


@pytest.mark.slow
@pytest.mark.parametrize("moment", ["before-call", "after-call"])
def test_nothing_is_lost_whichever_call_a_fetch_dies_at(site, moment):
    site.pages["/feed"] = rss(1, 2)
    sources = [{"name": f"s{n}", "url": f"{site.url}/feed", "robots": False} for n in range(8)]
    with collecting(*sources) as collector:
        services, countdown = collector.stack.services, [-1]
        services.config()

        def die(**_):
            countdown[0] -= 1
            if countdown[0] == 0:
                raise BuzzError("died")

        for service in ("dynamodb", "sqs"):
            services.client(service).meta.events.register(moment, die)
        for number, source in enumerate(sources, 1):
            countdown[0] = number
            with pytest.raises(BuzzError, match="died"):
                fetch(services, source["name"])
        assert len({item["message_id"] for item in collector.poll(minutes=3)}) == 2 * len(sources)
        assert {collector.health(source["name"])["state"] for source in sources} == {"healthy"}


def test_a_regular_poll_of_a_host_with_room_writes_no_row_for_it(site):
    site.pages["/feed"] = rss(1)
    with collecting({"url": f"{site.url}/feed"}) as collector:
        collector.poll()
        state = collector.stack.services.state
        before = state.get("host#usage#127.0.0.1", Usage)
        collector.poll(minutes=60)
        assert before and state.get("host#usage#127.0.0.1", Usage) == before
    assert len(site.asked("/feed")) > 2


def test_prepaid_and_counted_requests_together_keep_to_the_quota(site):
    times = []

    def hop(visit):
        times.append(time.time())
        left = int(visit.query["left"])
        return (302, {"Location": f"/feed?left={left - 1}"}, "") if left else rss(len(times))

    site.pages["/feed"] = hop
    sources = ({"name": name, "url": f"{site.url}/feed?left=4", "robots": False} for name in "ab")
    with collecting(*sources, host_quotas={"127.0.0.1": 30}, quiet_cap_minutes=15) as collector:
        collector.poll()
        collector.poll(minutes=180)
    assert 20 < max(sum(start <= at < start + HOUR for at in times) for start in times) <= 30


def test_a_long_crawl_delay_spaces_a_hosts_sources(site):
    site.pages |= {"/robots.txt": "User-agent: *\nCrawl-delay: 120", "/feed": rss(1)}
    with collecting(*({"name": name, "url": f"{site.url}/feed"} for name in "ab")) as collector:
        assert len(collector.poll()) == 1
        assert collector.poll(minutes=1) == []
        assert len(collector.poll(minutes=1)) == 1


def test_referer_and_contact_are_sent(site):
    with collecting(
        {"url": f"{site.url}/feed", "referer": "https://a.example/"}, contact="ops@example.com"
    ) as collector:
        collector.poll()
    headers = site.asked("/feed")[0].headers
    assert headers["referer"] == "https://a.example/"
    assert (
        headers["user-agent"]
        == "buzz/0.1 (+https://www.rfc-editor.org/rfc/rfc9309; self-hosted trend monitor; ops@example.com)"
    )


def test_a_secret_from_ssm_reaches_its_site_and_nothing_else(site, other_site):
    echoed = entry(1, link="https://news.example/1?key=s3cret%2Ftoken", description=f"for {TOKEN}")
    site.pages |= {
        "/echo": rss(echoed),
        "/error": (500, {}, f"bad key {TOKEN}"),
        "/away": (302, {"Location": f"{other_site.url}/x?key=s3cret%2Ftoken"}, ""),
    }
    sources = [{"name": name[1:], "url": site.url + name + "?key={secret}", "secret": "key"} for name in site.pages]
    with collecting(*sources, allow_private=["127.0.0.1"]) as collector:
        collector.poll()
        assert "buzz secret set key" in collector.health("echo")["last_error"]
        write_secret(collector.stack.services, "key", TOKEN)
        shown = [collector.poll(minutes=1), collector.set_aside(), [collector.health(one["name"]) for one in sources]]
    assert site.asked("/echo")[0].query == {"key": TOKEN}
    assert all(shown)
    assert "s3cret" not in repr(shown)
    assert not other_site.visits


@pytest.mark.parametrize(
    ("secret", "echo"),
    [
        ("e", "e"),
        ("k9z", "k9z"),
        ("me:7", "7"),
        ("a/b c+é", "a%2fb+c%2B%C3%A9"),
        ("a/b&c", "a%252Fb%2526c"),
        ("a&b", "a&amp;b"),
    ],
)
def test_a_secret_of_any_length_or_spelling_is_masked_and_spoils_no_other_text(site, secret, echo):
    site.pages["/feed"] = rss(entry(1, "Vitamin e sells in Leeds", link=f"https://news.example/1?key={quote(secret)}"))
    site.pages["/dates"] = rss(entry(2, pubDate=escape(f"key {echo} expired")))
    sources = [{"name": path[1:], "url": site.url + path + "?key={secret}", "secret": "key"} for path in site.pages]
    with collecting(*sources, environment={"BUZZ_SECRET_KEY": secret}) as collector:
        found = {item["source"]: item for item in collector.poll()}
        assert "key *** expired" in collector.health("dates")["last_error"].replace("[secret]", "***")
    assert found["feed"]["title"] == "Vitamin e sells in Leeds"
    assert found["feed"]["url"] == "https://news.example/1?key=[secret]"


def test_a_next_link_to_another_host_gets_no_token(site, other_site):
    site.pages["/api"] = {"rows": [{"t": "First post"}], "next": f"{other_site.url}/api"}
    other_site.pages["/api"] = {"rows": [{"t": "Second post"}]}
    source = {"kind": "json", "url": f"{site.url}/api", "rows": "rows", "next": "next", "fields": {"title": "t"}}
    environment = {"BUZZ_SECRET_MY_KEY": TOKEN}
    with collecting(source | {"secret": "my-key"}, environment=environment, allow_private=["127.0.0.1"]) as collector:
        assert len(collector.poll()) == 2
    assert site.asked("/api")[0].headers["authorization"] == f"Bearer {TOKEN}"
    assert TOKEN not in json.dumps([visit.headers for visit in other_site.visits])


def test_an_idle_dispatch_says_when_the_next_source_is_due(site):
    site.pages["/feed"] = rss(1)
    with collecting(
        {"url": f"{site.url}/feed"}, {"name": "off", "url": site.url, "enabled": False}, {"name": "own"}
    ) as collector:
        assert collector.stack.run("dispatch") == {"started": 1}
        assert collector.stack.run("dispatch") == {"idle_until": START + 900}
