"""A stack with something for every view of the dashboard, and markup wherever outside text can hold it."""

import html
from contextlib import contextmanager

from buzz.adapters.aws.secrets import write_secret
from buzz.local.emulator.stack import LocalStack
from buzz.models.times import HOUR, TICK
from buzz.sources.records.messages import envelopes
from tests.support.briefing import HOSTILE, NOW, Stream

TOKEN = "a long token"
MARKUP = html.escape(HOSTILE)  # plain tags are stripped when an item comes in
BAD_LINKS = ["javascript:window.hacked=1", " JaVaScRiPt:window.hacked=1", "data:text/html,<script>1</script>"]
QUOTING_LINK = 'https://herald.example/a"onmouseover="window.hacked=1'
FAIR = "第十届国际汽车展览会"
LISTINGS = [
    {"title": FAIR, "city": "上海", "start": "2026-03-10", "end": "2026-03-14", "venue": "国家会展中心"},
    {"title": f"演唱会 {HOSTILE}", "city": "北京", "start": "2026-03-08", "venue": HOSTILE, "url": BAD_LINKS[0]},
    {"title": "马拉松", "city": "</script><b>X", "start": "2026-03-09"},
    {"title": "深秋音乐节", "city": "成都", "start": "2026-10-24"},
]
PLANNED = [
    {"title": "劳动节假期", "start": "2026-05-01", "end": "2026-05-05"},
    {"title": "欢乐跑", "category": "sports", "city": "上海", "start": "2026-05-05", "attendance": 3000},
    {"title": "全球风筝展", "city": "上海", "start": "2026-05-07", "attendance": 40_000},
    {"title": "宠物用品展", "city": "上海", "start": "2026-05-06"},
    {"title": "宠物用品展", "city": "上海", "start": "2026-05-20"},
    {"title": "周杰伦世界巡回演唱会", "city": "北京", "start": "2026-05-16", "end": "2026-05-17"},
    {"title": "昨夜的比赛", "category": "sports", "city": "北京", "start": "2026-03-04", "attendance": 50_000},
]
BRIDGE = [4, 15, 30, 11]  # its items in each of the last hours
SILENT_HOURS = 3  # which end 20 hours before the report


@contextmanager
def dashboard_stack(folder, listings=LISTINGS, notes=None):
    stream = Stream().chatter(hours=20, per_hour=2).chatter(hours=26, per_hour=2, end=NOW - (20 + SILENT_HOURS) * HOUR)
    stream.story("bridge", "harbour bridge collapse", BRIDGE)
    stream.story("final", "football league final coach goal", [2, 4])
    for number, link in enumerate([*BAD_LINKS, QUOTING_LINK]):
        source = f"<b onclick='x'>{number}"
        stream.add(f"{MARKUP} {stream.word()}", NOW - HOUR - number, source, url=link, content=MARKUP * 2)
    stream.add(f"Acme {'w' * 150} {MARKUP}", NOW - 100)
    stream.add("Acme recalls its kettles", NOW - 30 * HOUR)
    files = {"frequency_words.txt": "[<i>Rivals]\nacme\n\n[Bridges]\nbridge"}
    with LocalStack(files, start=NOW, data=folder, functions=["process", "detect"]) as stack:
        stack.save_each_call = False
        write_secret(stack.services, "web-token", TOKEN)
        stack.send([*stream.bodies(), *envelopes("listings", "planner", listings, NOW, notes)])
        stack.advance(NOW + TICK)
        stack.invoke("radar")
        stack.invoke("report")
        yield stack
