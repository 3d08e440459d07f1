"""The owner's calendars: files, feeds and CalDAV servers, with a copy of each for when it can't be reached."""

import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from pydantic import AwareDatetime, BaseModel, ValidationError

from jarvis import languages
from jarvis.core import files, keys
from jarvis.core.errors import JarvisError, explain
from jarvis.core.home import Home
from jarvis.services.remote import LONGEST_ANSWER_BYTES, Deadline, Login, Service, ServiceError, Trouble, request
from jarvis.settings.services import Calendar
from jarvis.skills.calendar import ical
from jarvis.skills.calendar.caldav import Account, CalDav, Listed, Resource
from jarvis.skills.calendar.stored import copy_file, password_name

PAST_KEPT = timedelta(days=90)
"""How far back a CalDAV server is asked."""
MOST_FETCHED_TOGETHER = 16

_WHOLE_CALENDAR = re.compile(r"^BEGIN:VCALENDAR.*END:VCALENDAR\n", re.DOTALL | re.MULTILINE | re.IGNORECASE)
_STAMP = re.compile(r"\nDTSTAMP.*")


class Collection(BaseModel):
    """One calendar. An account has several."""

    name: str
    url: str = ""
    """Only CalDAV has one."""
    is_writable: bool = False
    at: AwareDatetime | None = None
    """When its resources were read, if ever."""
    resources: list[Resource] = []
    problem: str = ""
    """Why they could not be read this time."""


class Copy(BaseModel):
    collections: list[Collection]
    account: Account | None = None
    found_at: AwareDatetime | None = None
    """When the account was looked for. That takes several requests, so it is done once a day."""
    scheme: str = ""


class CalendarSource:
    def __init__(self, home: Home, name: str, settings: Calendar, language: str, password: str | None = None) -> None:
        self.name, self.settings = name, settings
        self._home, self._language = home, language
        password = keys.load(home).get(password_name(name), "") if password is None else password
        self._login = Login(settings.source, settings.user, password) if settings.user else None
        self._copy_file = copy_file(home, settings)

    def read(self, now: datetime) -> Copy:
        """As it is now, or else as it last was, and why."""
        last = Copy(collections=[Collection(name=self.name)])
        with suppress(ValidationError, OSError):
            last = Copy.model_validate_json(self._copy_file.read_bytes())
        try:
            return self.fetch(now, last)
        except (JarvisError, OSError) as error:
            for each in last.collections:
                each.problem = explain(error) if isinstance(error, OSError) else error.sentence(self._language)
            return last

    def fetch(self, now: datetime, last: Copy | None = None) -> Copy:
        if self.settings.is_file:
            return Copy(collections=[Collection(name=self.name, at=now, resources=[self._read_file()])])
        service, last = self._service(self.name), last or Copy(collections=[])
        if last.found_at and timedelta() <= now - last.found_at < timedelta(1):
            copy = last.model_copy()
            if self._login:
                self._login.scheme = last.scheme
        else:
            copy = Copy(collections=[], account=service.attempt(self._find_account), found_at=now)
        if account := copy.account:
            copy.collections = service.attempt(lambda deadline: self._collections(deadline, account, last, now))
        else:
            copy.collections = [Collection(name=self.name, at=now, resources=[service.attempt(self._download)])]
        copy.scheme = self._login.scheme if self._login else ""
        with suppress(OSError):  # A full disk costs only the answer offline.
            files.replace(self._copy_file, copy.model_dump_json())
        return copy

    def change(self, name: str, write: Callable[[CalDav], None], now: datetime) -> None:
        self._service(name).attempt(lambda deadline: write(CalDav(deadline, self._login)))
        self.read(now)  # So that the copy has the change.

    def _read_file(self) -> Resource:
        path = self._home.config / Path(self.settings.source).expanduser()
        data = ical.unfolded(files.read_bytes(path, LONGEST_ANSWER_BYTES)) if path.is_file() else b""
        if whole := _whole(files.decode(data, path)):
            return whole
        problem = "calendar.not_a_calendar" if path.exists() else "calendar.no_file"
        raise JarvisError(languages.say(self._language, problem, name=self.name, path=path))

    def _download(self, deadline: Deadline) -> Resource:
        body = request(deadline, "GET", self.settings.source, self._login).check().body
        if whole := _whole(ical.unfolded(body).decode("utf-8-sig", errors="replace")):
            return whole
        raise Trouble("nonsense")

    def _find_account(self, deadline: Deadline) -> Account | None:
        """None for a feed."""
        url, server = self.settings.source, CalDav(deadline, self._login)
        if not self.settings.may_be_caldav:
            return None
        if account := server.account(url):
            return account
        if urlsplit(url).path.strip("/"):
            with suppress(Trouble):
                self._download(deadline)
                return None
        return server.account(urljoin(url, "/.well-known/caldav")) if self._login else None

    def _collections(self, deadline: Deadline, account: Account, last: Copy, now: datetime) -> list[Collection]:
        server, old = CalDav(deadline, self._login), {each.url: each for each in last.collections}

        def fetched(listed: Listed) -> Collection:
            try:
                resources = self._service(listed.name).attempt(
                    lambda _: server.events(listed.url, now - PAST_KEPT), deadline
                )
            except ServiceError as error:
                kept = old.get(listed.url) or Collection(**listed._asdict())
                return kept.model_copy(update={"problem": str(error)})
            return Collection(**listed._asdict(), at=now, resources=resources)

        if not (calendars := server.calendars(account)):
            raise Trouble("no_calendars")
        with ThreadPoolExecutor(MOST_FETCHED_TOGETHER) as pool:
            return list(pool.map(fetched, calendars))

    def _service(self, name: str) -> Service:
        return Service(languages.say(self._language, "calendar.service", name=name), "calendar", self._language)


def _whole(text: str) -> Resource | None:
    """Without its stamps, which Google writes anew at each download, so that the same events are the same text."""
    whole = _WHOLE_CALENDAR.search(ical.tidy(text))
    return Resource(_STAMP.sub("", whole[0])) if whole else None
