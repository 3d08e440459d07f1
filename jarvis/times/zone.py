"""The computer's time zone, which may change while he runs."""

import os
import time
from datetime import datetime, tzinfo
from functools import lru_cache


def local_now() -> datetime:
    """The time in the machine's own zone, with that zone's rules for clock changes."""
    setting = os.environ.get("TZ", "")
    try:
        file = os.stat(setting.removeprefix(":") or "/etc/localtime")
    except OSError:
        return datetime.now(_zone(setting))
    return datetime.now(_zone(setting, file.st_ino, file.st_mtime_ns))


@lru_cache(maxsize=1)
def _zone(*stamp: object) -> tzinfo:
    import tzlocal

    time.tzset()  # For `astimezone()`, anywhere in this process.
    return tzlocal.reload_localzone()
