"""The base of every group of settings."""

from typing import Annotated
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from pydantic import AfterValidator, BaseModel, ConfigDict


class Section(BaseModel):
    """Give each field a `description`: `buzz init` and the configuration page are written from them."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


def zone_name(name: str) -> str:
    """The IANA spelling of a time zone's name, given in any letter case."""
    try:
        return ZoneInfo(name).key
    except (ZoneInfoNotFoundError, ValueError, OSError):
        for known in available_timezones():
            if known.lower() == name.lower():
                return known
    raise ValueError(f"{name!r} is not a time zone; write one like Asia/Shanghai")


ZoneName = Annotated[str, AfterValidator(zone_name)]
