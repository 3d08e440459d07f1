"""Where a calendar's password and its last copy are kept."""

import hashlib
import re
from pathlib import Path
from typing import TYPE_CHECKING

from jarvis.core.home import Home

if TYPE_CHECKING:
    from jarvis.settings.services import Calendar


def password_name(calendar: str) -> str:
    return f"CALENDAR_{re.sub(r'[^A-Z0-9]', '_', calendar.upper())}_PASSWORD"


def copy_file(home: Home, calendar: "Calendar") -> Path:
    digest = hashlib.sha256(f"{calendar.source} {calendar.user}".encode()).hexdigest()[:16]
    return home.state / "calendars" / f"{digest}.json"
