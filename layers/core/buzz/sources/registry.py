"""Finding a kind by its name. A kind's module is imported only when a source uses it."""

import importlib
from zoneinfo import ZoneInfo

from pydantic import ValidationError

from buzz.config.config import Config
from buzz.config.sources import Source
from buzz.models.errors import WrongCall
from buzz.sources.kind import Kind

_BUILT_IN = {
    "feed": "sources.feeds.feed:Feed",
    "json": "sources.mapped.json_api:JsonApi",
    "html": "sources.mapped.html_list:HtmlList",
    "hackernews": "sources.communities.hackernews:HackerNews",
    "reddit": "sources.communities.reddit:Reddit",
    "mastodon": "sources.communities.mastodon:Mastodon",
    "bluesky": "sources.communities.bluesky:Bluesky",
    "v2ex": "sources.communities.v2ex:V2ex",
    "discourse": "sources.communities.discourse:Discourse",
    "lobsters": "sources.communities.lobsters:Lobsters",
    "appstore": "sources.app_store:AppStore",
    "weibo": "sources.hotlists.weibo:Weibo",
    "zhihu": "sources.hotlists.zhihu:Zhihu",
    "baidu": "sources.hotlists.baidu:Baidu",
    "toutiao": "sources.hotlists.toutiao:Toutiao",
    "bilibili": "sources.hotlists.bilibili:Bilibili",
    "newsnow": "sources.hotlists.aggregators:NewsNow",
    "dailyhot": "sources.hotlists.aggregators:DailyHot",
    "ical": "events.sources.ical:Ical",
    "schema": "events.sources.schema_org:SchemaOrg",
    "notices": "events.sources.notices:Notices",
    "table": "events.sources.listing_table:Table",
    "cap": "events.sources.cap:Cap",
    "nws": "events.sources.cap:Nws",
    "nmc": "events.sources.china_weather:Nmc",
    "weathercn": "events.sources.china_weather:WeatherCn",
    "gdacs": "events.sources.gdacs:Gdacs",
    "damai": "events.sources.tickets:Damai",
    "ticketmaster": "events.sources.tickets:Ticketmaster",
    "espn": "events.sources.fixtures:Espn",
    "thesportsdb": "events.sources.fixtures:TheSportsDb",
    "openfootball": "events.sources.fixtures:OpenFootball",
    "open511": "events.sources.roads:Open511",
    "wzdx": "events.sources.roads:Wzdx",
    "holidaycn": "events.sources.holidays:HolidayCn",
}
# The kinds that take over where a source says `yields: listings`.
_FOR_LISTINGS = {"json": "events.sources.mapped:JsonListings", "html": "events.sources.mapped:HtmlListings"}


def kind_names() -> list[str]:
    return list(_BUILT_IN)


def find_kind(name: str) -> type[Kind]:
    """A built-in kind, or a plug-in given as `module:Class`."""
    if name in _BUILT_IN:
        return _load(f"buzz.{_BUILT_IN[name]}")
    if ":" in name:
        return _load(name)
    raise WrongCall(f"{name!r} is not a kind of source; use one of {', '.join(kind_names())}, or module:Class")


def open_kind(source: Source, config: Config, now: int, secret: str = "") -> Kind:
    try:
        kind = find_kind(source.kind)(source, zone_of(source, config), now, secret)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}".removeprefix(": Value error, ")
        raise WrongCall(f"the options of the kind {source.kind} are wrong: {cause}") from error
    if kind.yields == "listings" and source.kind in _FOR_LISTINGS:
        kind = _load(f"buzz.{_FOR_LISTINGS[source.kind]}")(source, kind.zone, now, secret)
    kind.months_ahead = config.settings.events.months_ahead
    return kind


def zone_of(source: Source, config: Config) -> ZoneInfo:
    return ZoneInfo(source.timezone) if source.timezone else config.zone


def _load(path: str) -> type[Kind]:
    module, _, name = path.partition(":")
    try:
        kind = getattr(importlib.import_module(module), name)
    except Exception as error:  # a plug-in's import can raise anything
        raise WrongCall(f"the plug-in {path} cannot be loaded: {error}") from error
    if not (isinstance(kind, type) and issubclass(kind, Kind)):
        raise WrongCall(f"the plug-in {path} is not a subclass of buzz.sources.kind.Kind")
    return kind
