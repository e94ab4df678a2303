"""Who may see the user's own data. Every door asks here."""

from dataclasses import dataclass

from buzz.models.alert import Alert
from buzz.models.forecast import FORECASTS


@dataclass(frozen=True)
class Audience:
    """Everyone sees the news. `own` has the names, case folded, of the own sources that are seen too; None is all."""

    own: frozenset[str] | None = frozenset()

    def sees(self, channel: str | None, source: str) -> bool:
        return channel != "own" or self.own is None or source.casefold() in self.own

    @property
    def sees_forecasts(self) -> bool:
        """Those from kept history, whose figures tell of the history itself."""
        return self.sees("own", FORECASTS)

    def sees_alert(self, alert: Alert) -> bool:
        """An alert that counts one own item is private as a whole, since its words and figures may rest on it."""
        return not alert.own_items or all(self.sees("own", source) for source in alert.sources)


PUBLIC = Audience()
EVERYTHING = Audience(None)
