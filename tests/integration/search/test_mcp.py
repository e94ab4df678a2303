"""`buzz mcp`, through the SDK's own client."""

import asyncio
import json
import os
import sys

import pytest
from mcp import Client, StdioServerParameters

from buzz.api.assistant.server import mcp_server
from buzz.api.assistant.tools import Tools
from buzz.cli.target import Target


def talk(server, ask):
    async def run():
        async with Client(server) as client:
            return await ask(client)

    return asyncio.run(run())


@pytest.fixture(scope="module")
def call(folder):
    server = mcp_server(Tools(Target(folder, None, None).stored))

    def call(tool, **arguments):
        result = talk(server, lambda client: client.call_tool(tool, arguments))
        return result.content[0].text if result.is_error else json.loads(result.content[0].text)

    return call


def test_the_command_speaks_on_standard_input_and_output(folder):
    async def ask(client):
        return (await client.list_tools()).tools, await client.call_tool("search", {"query": "bridge", "since": "1d"})

    args = ["-c", "from buzz.cli.main import main; main()", "mcp", "--data", str(folder)]
    tools, found = talk(StdioServerParameters(command=sys.executable, args=args, env=dict(os.environ)), ask)
    assert [tool.name for tool in tools] == ["briefing", "search", "topic", "story", "trend", "brands", "events"]
    assert all(tool.annotations.read_only_hint and len(tool.description) > 100 for tool in tools)
    assert len({item["message_id"] for item in found.structured_content["items"]}) == 20


def test_a_briefing_leads_to_a_story_with_links(call):
    top = call("briefing", limit=1)["stories"][0]
    story = call("story", id=top["story"], limit=5)
    assert story["item_count"] == 60 and len(story["items"]) == 5
    assert all(row["url"].startswith("https://") for row in (top, *story["angles"], *story["items"]))
    assert call("story", id=top["story"], cursor=story["next"])["items"][0] not in story["items"]


def test_an_answer_is_bounded_and_says_where_it_goes_on(call):
    first = call("search", query="bridge", limit=10**6)
    rest = call("search", query="bridge", cursor=first["next"])
    assert (len(first["items"]), len(rest["items"]), rest["next"]) == (50, 10, None)


def test_trend_brands_and_events(call):
    trend = call("trend", word="bridge")
    assert trend["days"]["2026-03-05"] == trend["total_count"] > 0 and trend["newest"][0]["url"]
    (brand,) = call("brands")["brands"]
    assert (brand["group"], brand["items"]) == ("Bridges", 60)
    assert [event["city"] for event in call("events")["events"]] == ["潍坊", "上海"]


def test_a_wrong_call_gets_its_reason(call):
    assert "is not a time" in call("search", query="bridge", since="some day")
    assert "no story id" in call("story", id="../config")
    assert "they run from" in call("briefing", day="2020-01-01")
