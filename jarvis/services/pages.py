"""Fetching one web page, with no cookie kept and no script run."""

from functools import partial
from typing import NamedTuple

import httpx2

from jarvis import languages
from jarvis.core.files import MEGABYTE
from jarvis.services.remote import Cause, Deadline, Service, ServiceError, Trouble, certificates
from jarvis.settings.brain import is_on_this_machine

LIMIT_BYTES = 10 * MEGABYTE
MOST_REDIRECTS = 5

_SUFFIXES = {"text/html": ".html", "application/xhtml+xml": ".html", "application/pdf": ".pdf"}
_WORDED_FOR_A_PAGE = ("down", "refused", "missing", "too_large", "nonsense")


class Page(NamedTuple):
    body: bytes = b""
    suffix: str = ""
    moved_to: str = ""
    """The address on another site that it redirects to, which is not followed."""


class _Site(Service):
    def error(self, problem: Cause) -> ServiceError:
        """A service's own sentences would send the user to `jarvis connect`."""
        if problem in _WORDED_FOR_A_PAGE:
            return ServiceError(languages.say(self.language, f"pages.{problem}", site=self.name))
        return super().error(problem)


def fetch(address: str, language: str) -> Page:
    return _Site(languages.say(language, "pages.site"), "", language).attempt(partial(_fetch, address))


def _fetch(address: str, deadline: Deadline) -> Page:
    url, headers = httpx2.URL(address), {"User-Agent": "Jarvis (a personal assistant, reading for its owner)"}
    # A proxy named in the environment would take a local request off the machine.
    with httpx2.Client(trust_env=not is_on_this_machine(address), verify=certificates(), headers=headers) as client:
        for _ in range(MOST_REDIRECTS + 1):
            with client.stream("GET", url, timeout=deadline.seconds_left()) as response:
                if not response.next_request:
                    return _page(response, deadline)
                if _site(moved_to := response.next_request.url) != _site(url):
                    return Page(moved_to=str(moved_to))
                url = moved_to
    raise Trouble("nonsense")


def _site(url: httpx2.URL) -> tuple[str, int | None]:
    return url.host.removeprefix("www."), url.port


def _page(response: httpx2.Response, deadline: Deadline) -> Page:
    if (status := response.status_code) >= 300:
        raise Trouble("missing" if status in (404, 410) else "busy" if status >= 500 else "refused")
    body = bytearray()
    for piece in response.iter_bytes():
        deadline.seconds_left()
        body += piece
        if len(body) > LIMIT_BYTES:
            raise Trouble("too_large")
    suffix = _SUFFIXES.get(response.headers.get("content-type", "").partition(";")[0].strip().lower(), "")
    if response.charset_encoding and suffix != ".pdf":  # The header outranks the page, and a byte order mark says so.
        return Page(
            body.decode(response.encoding or "utf-8", "replace").removeprefix("\ufeff").encode("utf-8-sig"), suffix
        )
    return Page(bytes(body), suffix)
