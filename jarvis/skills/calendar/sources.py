"""The owner's calendars: files, feeds and CalDAV servers, with a copy of each for when it can't be reached."""

import hashlib
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from pydantic import AwareDatetime, BaseModel, ValidationError

from jarvis import languages
from jarvis.core import files, keys
from jarvis.core.errors import JarvisError
from jarvis.core.home import Home
from jarvis.services.remote import LONGEST_ANSWER_BYTES, Deadline, Service, ServiceError, Trouble, request
from jarvis.settings.services import Calendar
from jarvis.skills.calendar.caldav import CalDav, Resource

PAST_KEPT = timedelta(days=90)
"""How far back a CalDAV server is asked."""

_WHOLE_CALENDAR = re.compile(r"^BEGIN:VCALENDAR.*END:VCALENDAR", re.DOTALL | re.MULTILINE | re.IGNORECASE)


class Copy(BaseModel):
    at: AwareDatetime
    resources: list[Resource]
    writable_url: str = ""
    """Where new events go. Only CalDAV has one."""


def password_name(calendar: str) -> str:
    return f"CALENDAR_{re.sub(r'[^A-Z0-9]', '_', calendar.upper())}_PASSWORD"


class CalendarSource:
    def __init__(self, home: Home, name: str, settings: Calendar, language: str, password: str | None = None) -> None:
        self.name = name
        self._home, self._settings, self._language = home, settings, language
        password = keys.load(home).get(password_name(name), "") if password is None else password
        self._login = (settings.user, password) if settings.user else None
        self._service = Service(languages.say(language, "calendar.service", name=name), "calendar", language)
        digest = hashlib.sha256(f"{settings.source} {settings.user}".encode()).hexdigest()[:16]
        self._copy_file = home.state / "calendars" / f"{digest}.json"

    def fetch(self, now: datetime) -> Copy:
        if self._settings.is_file:
            return Copy(at=now, resources=[self._read_file()])
        copy = self._service.attempt(lambda deadline: self._download(deadline, now))
        with suppress(OSError):  # A full disk costs only the answer offline.
            files.replace(self._copy_file, copy.model_dump_json())
        return copy

    def last_copy(self) -> Copy | None:
        with suppress(ValidationError, OSError):
            return Copy.model_validate_json(self._copy_file.read_bytes())
        return None

    def forget(self) -> None:
        self._copy_file.unlink(missing_ok=True)

    def change(self, write: Callable[[CalDav], None], now: datetime) -> None:
        self._service.attempt(lambda deadline: write(CalDav(deadline, self._login)))
        with suppress(ServiceError):  # So that the copy has the change.
            self.fetch(now)

    def _read_file(self) -> Resource:
        path = self._home.config / Path(self._settings.source).expanduser()
        if path.is_file() and (whole := _WHOLE_CALENDAR.search(files.read_text(path, LONGEST_ANSWER_BYTES))):
            return Resource(whole[0])
        problem = "calendar.not_a_calendar" if path.exists() else "calendar.no_file"
        raise JarvisError(languages.say(self._language, problem, name=self.name, path=path))

    def _download(self, deadline: Deadline, now: datetime) -> Copy:
        url, server = self._settings.source, CalDav(deadline, self._login)
        if self._settings.may_be_caldav and (calendars := server.calendars(url)):
            resources = [resource for each in calendars for resource in server.events(each, now - PAST_KEPT)]
            return Copy(at=now, resources=resources, writable_url=calendars[0])
        text = request(deadline, "GET", url, auth=self._login).check().body.decode("utf-8-sig", errors="replace")
        if not (whole := _WHOLE_CALENDAR.search(text)):
            raise Trouble("nonsense")
        return Copy(at=now, resources=[Resource(whole[0])])
