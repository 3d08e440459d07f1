"""The few requests of CalDAV (RFC 4791, 6638 and 6764) that Jarvis needs.

The `caldav` package is not used: its requests share no deadline, and its HTTP library replaces urllib3 for all others.
"""

import re
from datetime import UTC, datetime
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit
from xml.etree.ElementTree import Element, fromstring

from pydantic import BaseModel

from jarvis.services.remote import Deadline, HttpResponse, Login, Trouble, request
from jarvis.skills.calendar import ical

MULTI_STATUS = 207

_NAMES = {
    "d": "DAV:",
    "c": "urn:ietf:params:xml:ns:caldav",
    "cs": "http://calendarserver.org/ns/",
    "oc": "http://owncloud.org/ns",
}
_XMLNS = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in _NAMES.items())
_DESCRIBE = f"""<d:propfind {_XMLNS}><d:prop><d:resourcetype/><d:displayname/><d:current-user-principal/><d:owner/>
<d:current-user-privilege-set/><c:calendar-home-set/><c:calendar-user-address-set/><c:schedule-default-calendar-URL/>
<c:supported-calendar-component-set/><oc:owner-principal/></d:prop></d:propfind>"""
_QUERY = f"""<c:calendar-query {_XMLNS}><d:prop><d:getetag/><c:calendar-data/></d:prop><c:filter>
<c:comp-filter name="VCALENDAR"><c:comp-filter name="VEVENT"><c:time-range start="{{:%Y%m%dT%H%M%SZ}}"/>
</c:comp-filter></c:comp-filter></c:filter></c:calendar-query>"""
_MAY_WRITE = {f"{{DAV:}}{name}" for name in ("all", "write", "write-content", "bind")}
_USUAL_NAMES = {"personal", "default", "calendar", "home"}


class Resource(NamedTuple):
    """Some iCalendar text, unfolded. On a CalDAV server it is one event, with its repeats."""

    text: str
    url: str = ""
    etag: str = ""


class Account(BaseModel):
    url: str
    """Of the folder of its calendars, or of the one calendar that was connected."""
    principal: str = ""
    default: str = ""
    addresses: list[str] = []


class Listed(NamedTuple):
    name: str
    url: str
    is_writable: bool


class CalDav:
    def __init__(self, deadline: Deadline, login: Login | None) -> None:
        self._deadline, self._login = deadline, login

    def account(self, url: str) -> Account | None:
        """None if there is no CalDAV at this address."""
        if (answer := self._send("PROPFIND", url, _DESCRIBE, {"Depth": "0"})).status != MULTI_STATUS:
            if answer.status == 401 and self._login:
                raise Trouble("refused")
            return None
        is_a_calendar = any(_holds_events(each) for _, each in _responses(answer))
        url, principal = answer.url, _link(answer, "d:current-user-principal")
        if principal and (about := self._send("PROPFIND", principal, _DESCRIBE, {"Depth": "0"})).status == MULTI_STATUS:
            answer = about
        addresses = fromstring(answer.body).iterfind(".//c:calendar-user-address-set/d:href", _NAMES)
        return Account(
            url=url if is_a_calendar else _link(answer, "c:calendar-home-set") or url,
            principal=principal,
            default=_link(answer, "c:schedule-default-calendar-URL"),
            addresses=[each.text for each in addresses if each.text],
        )

    def calendars(self, account: Account) -> list[Listed]:
        """The one for new events comes first: the server's default, else the user's own before a shared one."""
        answer = self._send("PROPFIND", account.url, _DESCRIBE, {"Depth": "1"}).check()
        default = _link(answer, "c:schedule-default-calendar-URL") or account.default  # The inbox has it.

        def rank(found: tuple[str, Element]) -> tuple[object, ...]:
            url, each = found
            owner = each.findtext(".//oc:owner-principal", "", _NAMES) or each.findtext(".//d:owner/d:href", "", _NAMES)
            is_shared = each.find(".//d:resourcetype/cs:shared", _NAMES) is not None
            is_anothers = is_shared or _last(owner) != _last(account.principal)
            is_usual = _USUAL_NAMES & {_last(url).lower(), _name(url, each).lower()}
            return _last(url) != _last(default), is_anothers, not is_usual, url

        found = sorted(((url, each) for url, each in _responses(answer) if _holds_events(each)), key=rank)
        return [Listed(_name(url, each), url, _is_writable(each)) for url, each in found]

    def events(self, calendar: str, since: datetime) -> list[Resource]:
        answer = self._send("REPORT", calendar, _QUERY.format(since.astimezone(UTC)), {"Depth": "1"}).check()
        return [
            Resource(ical.tidy(text), url, response.findtext(".//d:getetag", "", _NAMES))
            for url, response in _responses(answer)
            if (text := response.findtext(".//c:calendar-data", "", _NAMES))
        ]

    def add(self, calendar: str, uid: str, text: str) -> None:
        self._put(f"{calendar.rstrip('/')}/{quote(uid)}.ics", text, {"If-None-Match": "*"})

    def replace(self, old: Resource, text: str | None) -> None:
        """With no text it is deleted. Either is refused if someone has changed it since it was read."""
        if text:
            self._put(old.url, text, {"If-Match": old.etag})
        else:
            self._send("DELETE", old.url, "", {"If-Match": old.etag}).check()

    def _put(self, url: str, text: str, condition: dict[str, str]) -> None:
        self._send("PUT", url, text, {"Content-Type": "text/calendar; charset=utf-8", **condition}).check()

    def _send(self, method: str, url: str, body: str, headers: dict[str, str]) -> HttpResponse:
        is_a_change = method in ("PUT", "DELETE")
        self._deadline.has_sent_a_change |= is_a_change
        headers = {"Content-Type": "application/xml; charset=utf-8", **headers}
        answer = request(self._deadline, method, url, self._login, content=body, headers=headers)
        if is_a_change and answer.status == 403:
            raise Trouble("forbidden")
        return answer


def _responses(answer: HttpResponse) -> list[tuple[str, Element]]:
    body = re.sub(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]", b" ", answer.body)  # XML refuses these.
    if (root := fromstring(body)).tag != "{DAV:}multistatus":
        raise Trouble("nonsense")
    return [(answer.link(each.findtext("d:href", "", _NAMES)), each) for each in root.iterfind("d:response", _NAMES)]


def _holds_events(response: Element) -> bool:
    kinds = [kind.get("name") for kind in response.iterfind(".//c:comp", _NAMES)]
    return response.find(".//d:resourcetype/c:calendar", _NAMES) is not None and (not kinds or "VEVENT" in kinds)


def _is_writable(response: Element) -> bool:
    """A server need not say."""
    privileges = {each.tag for each in response.iterfind(".//d:current-user-privilege-set/d:privilege/*", _NAMES)}
    return not privileges or bool(privileges & _MAY_WRITE)


def _name(url: str, response: Element) -> str:
    """For one with no name, Radicale gives its path."""
    name = response.findtext(".//d:displayname", "", _NAMES)
    return ical.plain(_last(url) if unquote(url).rstrip("/").endswith(f"/{name}") or not name.strip() else name)


def _last(url: str) -> str:
    return unquote(urlsplit(url.strip()).path).rstrip("/").rpartition("/")[2]


def _link(answer: HttpResponse, name: str) -> str:
    href = fromstring(answer.body).findtext(f".//{name}/d:href", "", _NAMES)
    return href and answer.link(href)
