import base64
import json
from datetime import UTC

import pytest

from buzz.adapters.aws.secrets import write_secret
from buzz.adapters.stores.report_store import aggregates_key
from buzz.api.routes import words
from buzz.local.emulator.stack import LocalStack
from buzz.models.times import DAY, TICK, day_of
from tests.support.briefing import NOW, Stream

TOKEN = "a long token & 令牌"
PATHS = ["/", "/api/report", "/api/words", "/api/trend", "/api/samples", "/archive/"]


def request(stack, path, method="GET", token=TOKEN, query=None, **more):
    headers = {"authorization": f"Bearer {token}"} if token is not None else {}
    event = {"rawPath": path, "requestContext": {"http": {"method": method}}, "headers": headers, **more}
    return stack.invoke("web", {**event, "queryStringParameters": query})


def test_it_is_closed_until_a_token_is_set():
    with LocalStack({}, start=NOW, functions=[]) as stack:
        assert {request(stack, path, token="")["statusCode"] for path in PATHS} == {403}


@pytest.fixture(scope="class")
def stack():
    with LocalStack({}, start=NOW, functions=["process", "detect"]) as stack:
        write_secret(stack.services, "web-token", TOKEN)
        stack.send(Stream().story("bridge", "harbour bridge collapse", [3, 6]).bodies())
        stack.advance(NOW + TICK)
        stack.invoke("report")
        yield stack


class TestWithToken:
    @pytest.mark.parametrize("token", [None, "", "wrong", TOKEN[:-1]])
    def test_nothing_is_served_without_it(self, stack, token):
        for path in PATHS:
            reply = request(stack, path, token=token, query={"word": "bridge"}, cookies=["__Host-buzz="])
            assert reply["statusCode"] == 401 and "bridge" not in reply["body"]

    def test_a_browser_signs_in_once(self, stack):
        def sign_in(form):
            return request(stack, "/", "POST", None, body=base64.b64encode(form).decode(), isBase64Encoded=True)

        assert sign_in(b"token=wrong")["statusCode"] == sign_in(b"\xff")["statusCode"] == 401
        reply = sign_in(b"token=a+long+token+%26+%E4%BB%A4%E7%89%8C")
        cookie, _, attributes = reply["cookies"][0].partition(";")
        assert reply["statusCode"] == 303 and "HttpOnly" in attributes and "token" not in cookie
        assert "harbour bridge collapse" in request(stack, "/", token=None, cookies=[cookie])["body"]
        page = request(stack, "/dashboard.html", token=None, cookies=[cookie])
        assert page["body"].encode() == stack.services.bucket.get("dashboard.html")

    def test_hot_words_a_trend_and_samples(self, stack):
        def get(path, **query):
            return json.loads(request(stack, path, query=query)["body"])

        assert "bridge" in [keyword["word"] for keyword in get("/api/words")["keywords"]]
        assert [hour["count"] for hour in get("/api/trend", word="Bridges")["hours"][-3:]] == [3, 6, 0]
        trend = get("/api/trend", word="bridge")
        assert trend["items"] == len(get("/api/search", q="bridge")["items"]) == 9
        samples = get("/api/samples", word="bridge", limit="7")["samples"]
        assert len(samples) == 7 and samples[0]["at"] > samples[-1]["at"]
        assert get("/api/samples", word="zebra")["samples"] == []

    def test_a_trend_too_long_to_download_in_time_is_refused(self, stack, monkeypatch):
        day = aggregates_key(day_of(NOW - DAY, UTC))
        stack.services.bucket.put(day, b"{}\n".rjust(1000))
        monkeypatch.setattr(words, "MAX_TREND_BYTES", 20_000)
        replies = [request(stack, "/api/trend", query={"word": "bridge", "days": days}) for days in ("20", "21")]
        stack.services.bucket.delete([day])
        assert [reply["statusCode"] for reply in replies] == [200, 400]
        assert "more than 20 days" in replies[1]["body"]

    def test_the_bucket_s_files_are_not_served(self, stack):
        reply = request(stack, "/config/config.json")
        assert reply["statusCode"] == 404 and "no such path" in reply["body"]

    @pytest.mark.parametrize(
        ("path", "method", "query", "status"),
        [
            ("/api/words", "PUT", {}, 405),
            ("/api/config", "GET", {}, 404),
            ("/api/trend", "GET", None, 400),
            ("/api/trend", "GET", {"word": "x" * 101}, 400),
            ("/api/trend", "GET", {"word": "x", "days": "1000"}, 400),
            ("/api/samples", "GET", {"word": "x", "limit": "-1"}, 400),
        ],
    )
    def test_a_wrong_request_gets_a_reason(self, stack, path, method, query, status):
        reply = request(stack, path, method, query=query)
        assert reply["statusCode"] == status and json.loads(reply["body"])["error"]
