"""Finding a kind by its name. A kind's module is imported only when a source uses it."""

import importlib
from collections.abc import Mapping
from zoneinfo import ZoneInfo

from pydantic import ValidationError

from buzz.config.config import Config
from buzz.config.sources import Source
from buzz.models.errors import WrongCall
from buzz.sources.kind import Kind

_BUILT_IN = {
    "feed": "feeds.feed:Feed",
    "json": "mapped.json_api:JsonApi",
    "html": "mapped.html_list:HtmlList",
    "hackernews": "communities.hackernews:HackerNews",
    "reddit": "communities.reddit:Reddit",
    "mastodon": "communities.mastodon:Mastodon",
    "bluesky": "communities.bluesky:Bluesky",
    "v2ex": "communities.v2ex:V2ex",
    "discourse": "communities.discourse:Discourse",
    "lobsters": "communities.lobsters:Lobsters",
    "weibo": "hotlists.weibo:Weibo",
    "zhihu": "hotlists.zhihu:Zhihu",
    "baidu": "hotlists.baidu:Baidu",
    "toutiao": "hotlists.toutiao:Toutiao",
    "bilibili": "hotlists.bilibili:Bilibili",
    "newsnow": "hotlists.aggregators:NewsNow",
    "dailyhot": "hotlists.aggregators:DailyHot",
}


def kind_names() -> list[str]:
    return [*_BUILT_IN, *_event_kinds()]


def find_kind(name: str) -> type[Kind]:
    """A built-in kind, or a plug-in given as `module:Class`."""
    if name in _BUILT_IN:
        return _load(f"buzz.sources.{_BUILT_IN[name]}")
    if ":" in name:
        return _load(name)
    if found := _event_kinds().get(name):
        return _load(found)
    raise WrongCall(f"{name!r} is not a kind of source; use one of {', '.join(kind_names())}, or module:Class")


def open_kind(source: Source, config: Config, now: int, secret: str = "") -> Kind:
    try:
        kind = find_kind(source.kind)(source, zone_of(source, config), now, secret)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}".removeprefix(": Value error, ")
        raise WrongCall(f"the options of the kind {source.kind} are wrong: {cause}") from error
    kind.months_ahead = config.settings.events.months_ahead
    return kind


def zone_of(source: Source, config: Config) -> ZoneInfo:
    return ZoneInfo(source.timezone) if source.timezone else config.zone


def _event_kinds() -> Mapping[str, str]:
    from buzz.sources.events.kinds import KINDS

    return KINDS


def _load(path: str) -> type[Kind]:
    module, _, name = path.partition(":")
    try:
        kind = getattr(importlib.import_module(module), name)
    except Exception as error:  # a plug-in's import can raise anything
        raise WrongCall(f"the plug-in {path} cannot be loaded: {error}") from error
    if not (isinstance(kind, type) and issubclass(kind, Kind)):
        raise WrongCall(f"the plug-in {path} is not a subclass of buzz.sources.kind.Kind")
    return kind
