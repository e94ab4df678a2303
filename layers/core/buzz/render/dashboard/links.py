"""The address of each view: a path where the dashboard is served, and a fragment in the offline file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from urllib.parse import quote, urlencode

_OF_READER = ("lang", "reader")
_OF_REPORT = ("day", "tag", "word", "watch", "category", "exclude_category", "routine", "muted", "view")
_REPORT_PATHS = ("/", "/turns", "/week")


def anchor(**parts: object) -> str:
    """The id of a place in a page, such as `story=ID`."""
    return urlencode({name: value for name, value in parts.items() if value}, quote_via=quote)


@dataclass(frozen=True)
class FileLinks:
    served = False

    def tab(self, name: str) -> str:
        return f"#{name}"

    def story(self, story: str) -> str:
        return f"#{anchor(story=story)}"

    def source(self, name: str) -> str:
        return f"#{anchor(source=name)}"

    def place(self, city: str, date: str | None = None) -> str:
        return f"#{anchor(city=city, date=date)}"

    def events_as(self, table: bool) -> str:
        return "#events-table" if table else "#events"

    def month(self, month: date | None) -> str:
        return f"#month={month:%Y-%m}" if month else "#events"


@dataclass(frozen=True)
class SiteLinks:
    """Knows the address that was asked for. The language and the reader in it go along with every link."""

    path: str = "/"
    asked: Mapping[str, str] = field(default_factory=dict)
    signed_in: bool = False
    failed: bool = False  # then the day and the filters may be what was wrong, and links leave them behind
    served = True

    def to(self, path: str, /, **query: object) -> str:
        return "?".join(filter(None, [path, anchor(**{name: self.asked.get(name) for name in _OF_READER} | query)]))

    def here(self, **changes: object) -> str:
        """This view with other parameters. None takes one away."""
        return self.to(self.path, **{**self.asked, **changes})

    def tab(self, name: str) -> str:
        path = "/" if name == "briefing" else f"/{name}"
        return self.to(path, **(self._of_report if path in _REPORT_PATHS else {}))

    def story(self, story: str, **changes: object) -> str:
        """From a report it carries the day and the scope, so that the story is told as that report tells it."""
        return self.to(f"/story/{quote(story, safe='')}", **{**self._of_report, **changes})

    def feedback(self, story: str, item: str = "") -> str:
        """With the key of the signed link that the reader came by, if any."""
        return self.to(f"/feedback/{quote(story, safe='')}", key=self.asked.get("key"), item=item)

    def source(self, name: str) -> str:
        return f"{self.tab('sources')}#{anchor(source=name)}"

    def place(self, city: str, date: str | None = None) -> str:
        return self.to("/events/place", city=city, date=date)

    def events_as(self, table: bool) -> str:
        return self.here(view="table" if table else None, page=None)

    def month(self, month: date | None) -> str:
        return self.here(month=month and f"{month:%Y-%m}", since=None, page=None)

    @property
    def _of_report(self) -> dict[str, str | None]:
        is_of_report = self.path in _REPORT_PATHS or self.path.startswith("/story/")
        return {name: self.asked.get(name) for name in _OF_REPORT if is_of_report and not self.failed}
