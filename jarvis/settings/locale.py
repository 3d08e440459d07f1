"""How times and measures are given. Left at "auto", they follow the session's locale."""

import os
import re
from typing import Any, Literal

from pydantic import field_validator

from jarvis import languages
from jarvis.settings.section import Section

_TWELVE_HOUR_LOCALES = re.compile(r"en_(US|CA|AU|NZ|IN|PH|SG|HK)|es_(US|MX|CO)|hi_IN|ko_KR|ar_")


class Locale(Section):
    clock: Literal["auto", "12", "24"] = "auto"
    """The 12-hour or the 24-hour clock. auto follows the session's locale."""
    units: Literal["auto", "metric", "imperial"] = "auto"
    """Metric or imperial measures. auto follows the session's locale."""

    @field_validator("clock", mode="before")
    @classmethod
    def _with_or_without_quotes(cls, given: Any) -> str:
        return str(given).lower().removesuffix("h")

    def has_24_hours(self, language: str) -> bool:
        if self.clock != "auto":
            return self.clock == "24"
        if not languages.words(language, "times.has_am_and_pm"):
            return True
        name = session_locale("LC_TIME")
        return "_" in name and not _TWELVE_HOUR_LOCALES.match(name)

    @property
    def is_metric(self) -> bool:
        return "_US" not in session_locale("LC_MEASUREMENT") if self.units == "auto" else self.units == "metric"


def session_locale(category: str) -> str:
    """From the environment, since the locale that it names need not be installed."""
    return os.environ.get("LC_ALL") or os.environ.get(category) or os.environ.get("LANG", "")
