"""The four requests of CalDAV (RFC 4791) that Jarvis needs.

The `caldav` package is not used because it installs a hook that replaces urllib3 whenever Python starts.
"""

from datetime import UTC, datetime
from typing import NamedTuple
from urllib.parse import quote, urljoin
from xml.etree import ElementTree

from jarvis.services.remote import Deadline, HttpResponse, Trouble, request

MULTI_STATUS = 207

_NAMES = {"d": "DAV:", "c": "urn:ietf:params:xml:ns:caldav"}
_XMLNS = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in _NAMES.items())
_DESCRIBE = f"""<d:propfind {_XMLNS}><d:prop><d:resourcetype/><d:current-user-principal/><c:calendar-home-set/>
<c:supported-calendar-component-set/></d:prop></d:propfind>"""
_QUERY = f"""<c:calendar-query {_XMLNS}><d:prop><d:getetag/><c:calendar-data/></d:prop><c:filter>
<c:comp-filter name="VCALENDAR"><c:comp-filter name="VEVENT"><c:time-range start="{{:%Y%m%dT%H%M%SZ}}"/>
</c:comp-filter></c:comp-filter></c:filter></c:calendar-query>"""


class Resource(NamedTuple):
    """Some iCalendar text. On a CalDAV server it is one event, with its repeats."""

    text: str
    url: str = ""
    etag: str = ""


class CalDav:
    def __init__(self, deadline: Deadline, login: tuple[str, str] | None) -> None:
        self._deadline, self._login = deadline, login

    def calendars(self, url: str) -> list[str]:
        """The calendar at this address, or all those of the account there. Empty if it is not CalDAV."""
        if (answer := self._send("PROPFIND", url, _DESCRIBE, {"Depth": "0"})).status != MULTI_STATUS:
            return []
        if found := _calendars_in(answer):
            return found
        if not _link(answer, "c:calendar-home-set") and (principal := _link(answer, "d:current-user-principal")):
            answer = self._send("PROPFIND", principal, _DESCRIBE, {"Depth": "0"}).check()
        folder = _link(answer, "c:calendar-home-set") or url
        return sorted(_calendars_in(self._send("PROPFIND", folder, _DESCRIBE, {"Depth": "1"}).check()))

    def events(self, calendar: str, since: datetime) -> list[Resource]:
        answer = self._send("REPORT", calendar, _QUERY.format(since.astimezone(UTC)), {"Depth": "1"}).check()
        return [
            Resource(text, url, response.findtext(".//d:getetag", "", _NAMES))
            for url, response in _responses(answer)
            if (text := response.findtext(".//c:calendar-data", "", _NAMES))
        ]

    def add(self, calendar: str, uid: str, text: str) -> None:
        self._put(f"{calendar.rstrip('/')}/{quote(uid)}.ics", text, {"If-None-Match": "*"})

    def replace(self, old: Resource, text: str) -> None:
        """Refused if someone has changed it since it was read, as is `delete`."""
        self._put(old.url, text, {"If-Match": old.etag})

    def delete(self, old: Resource) -> None:
        self._send("DELETE", old.url, "", {"If-Match": old.etag}).check()

    def _put(self, url: str, text: str, condition: dict[str, str]) -> None:
        self._send("PUT", url, text, {"Content-Type": "text/calendar; charset=utf-8", **condition}).check()

    def _send(self, method: str, url: str, body: str, headers: dict[str, str]) -> HttpResponse:
        self._deadline.has_sent_a_change |= method in ("PUT", "DELETE")
        headers = {"Content-Type": "application/xml; charset=utf-8", **headers}
        return request(self._deadline, method, url, content=body, headers=headers, auth=self._login)


def _responses(answer: HttpResponse) -> list[tuple[str, ElementTree.Element]]:
    if (root := ElementTree.fromstring(answer.body)).tag != "{DAV:}multistatus":
        raise Trouble("nonsense")
    return [
        (_absolute(answer, each.findtext("d:href", "", _NAMES)), each) for each in root.iterfind("d:response", _NAMES)
    ]


def _calendars_in(answer: HttpResponse) -> list[str]:
    """Not those that hold only tasks."""
    return [
        url
        for url, response in _responses(answer)
        if response.find(".//d:resourcetype/c:calendar", _NAMES) is not None
        and "VEVENT" in ([kind.get("name") for kind in response.iterfind(".//c:comp", _NAMES)] or ["VEVENT"])
    ]


def _link(answer: HttpResponse, name: str) -> str:
    href = ElementTree.fromstring(answer.body).findtext(f".//{name}/d:href", "", _NAMES)
    return href and _absolute(answer, href)


def _absolute(answer: HttpResponse, href: str) -> str:
    """A server behind a proxy may name itself with http, and the password must not follow it there."""
    url = urljoin(answer.url, href.strip())
    return url.replace("http://", "https://", 1) if answer.url.startswith("https") and url.startswith("http:") else url
