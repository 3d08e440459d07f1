"""Asking a service that may be down, slow or senseless. Whatever it does, one sentence comes back in time."""

import re
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import cache
from importlib.util import find_spec
from typing import Any, Literal, NamedTuple, TypeVar
from urllib.parse import urljoin, urlsplit

import httpx2

from jarvis import languages
from jarvis.core.errors import JarvisError
from jarvis.core.files import MEGABYTE
from jarvis.settings.brain import is_on_this_machine

PATIENCE_SECONDS = 4.0
LONGEST_ANSWER_BYTES = 32 * MEGABYTE
MOST_REDIRECTS = 10

T = TypeVar("T")
Cause = Literal[
    "down", "slow", "unconfirmed", "certificate", "refused", "not_admin", "missing", "busy", "conflict", "too_large",
    "nonsense", "forbidden", "elsewhere", "no_calendars", "too_old",
]  # fmt: skip

_PROBLEM_OF_STATUS: dict[int, Cause] = {401: "refused", 403: "refused", 404: "missing", 412: "conflict", 429: "busy"}
certificates = cache(httpx2.create_ssl_context)


class Trouble(Exception):
    """Raised inside `Service.attempt`, which puts it into words."""

    def __init__(self, problem: Cause) -> None:
        self.problem = problem


class ServiceError(JarvisError):
    pass


class Deadline:
    def __init__(self) -> None:
        self._at = time.monotonic() + PATIENCE_SECONDS
        self.has_sent_a_change = False
        """From then on, a failure may leave the change made."""

    def seconds_left(self) -> float:
        if (seconds := self._at - time.monotonic()) <= 0:
            raise TimeoutError
        return seconds


@dataclass(frozen=True)
class Service:
    name: str
    """As it starts a sentence. Never its address, which may be a secret."""
    kind: str
    """The word after `jarvis connect`."""
    language: str

    def attempt(self, work: Callable[[Deadline], T], within: Deadline | None = None) -> T:
        """In a thread, since no timeout covers the look-up of a host's name.

        An attempt `within` another gives up a little sooner, so that the other can still tell what it has.
        """
        outcome: Future[T] = Future()
        deadline = within or Deadline()

        def run() -> None:
            try:
                outcome.set_result(work(deadline))
            except Exception as error:
                outcome.set_exception(error)

        threading.Thread(target=run, daemon=True).start()
        try:
            return outcome.result(0.9 * within.seconds_left() if within else PATIENCE_SECONDS)
        except JarvisError:
            raise
        except Exception as error:
            is_in_doubt = deadline.has_sent_a_change and not isinstance(error, Trouble)
            raise self.error("unconfirmed" if is_in_doubt else _problem(error)) from error

    def error(self, problem: Cause) -> ServiceError:
        return ServiceError(languages.say(self.language, f"services.{problem}", service=self.name, kind=self.kind))


def _problem(error: BaseException) -> Cause:
    if isinstance(error, Trouble):
        return error.problem
    if isinstance(error, TimeoutError | httpx2.TimeoutException):
        return "slow"
    if isinstance(error, OSError | httpx2.NetworkError | httpx2.ProxyError):
        return "certificate" if "CERTIFICATE_VERIFY_FAILED" in str(error) else "down"
    return "nonsense"


def require_extra(extra: str, module: str) -> None:
    if not find_spec(module):
        raise JarvisError(f"That needs the {extra} extra: run ./install.sh again, which adds it.")


class HttpResponse(NamedTuple):
    url: str
    """Where it came from, after any redirect."""
    status: int
    body: bytes
    headers: Mapping[str, str] = {}

    def link(self, href: str) -> str:
        """A server behind a proxy may name itself with http, and the password must not follow it there."""
        url = urljoin(self.url, href.strip())
        return (
            url.replace("http://", "https://", 1) if self.url.startswith("https") and url.startswith("http:") else url
        )

    def check(self) -> "HttpResponse":
        if self.status >= 300:
            raise Trouble(_PROBLEM_OF_STATUS.get(self.status, "busy" if self.status >= 500 else "nonsense"))
        return self


@dataclass
class Login:
    site: str
    """The address that the owner gave."""
    user: str
    password: str = field(repr=False)
    scheme: str = ""
    """Not known until the server has been asked without it: Basic would show a Digest server the password."""

    def auth(self, url: str) -> httpx2.Auth | None:
        """Only for the same site, where www.example.org and dav.example.org are one."""
        given, host = (urlsplit(each).hostname or "" for each in (self.site, url))
        parent = given.partition(".")[2]
        site = parent if re.fullmatch(r"(.+\.)?[^.]{4,}\.[a-z.]+", parent) else given
        if not self.scheme or not f".{host}".endswith(f".{site}"):
            return None
        return (httpx2.DigestAuth if self.scheme == "digest" else httpx2.BasicAuth)(self.user, self.password)


def request(deadline: Deadline, method: str, url: str, login: Login | None = None, **options: Any) -> HttpResponse:
    """Redirects are followed here, as the library would make a GET of a PROPFIND, and drop the login."""
    for _ in range(MOST_REDIRECTS):
        answer = _request(deadline, method, url, auth=(auth := login and login.auth(url)), **options)
        if 300 <= answer.status < 400 and "location" in answer.headers:
            url = answer.link(answer.headers["location"])
            options.pop("params", None)
        elif login and login.scheme != "digest" and "digest " in answer.headers.get("www-authenticate", "").lower():
            login.scheme = "digest"
        elif login and not login.scheme and (answer.status not in (404, 405) or url.startswith("https")):
            login.scheme = "basic"  # Some servers show a stranger less, and don't ask who he is.
        elif login and not auth and answer.status == 401:
            raise Trouble("elsewhere")
        else:
            return answer
    raise Trouble("nonsense")


def _request(deadline: Deadline, method: str, url: str, **options: Any) -> HttpResponse:
    # A proxy named in the environment would take a local request off the machine.
    with (
        httpx2.Client(trust_env=not is_on_this_machine(url), verify=certificates()) as client,
        client.stream(method, url, timeout=deadline.seconds_left(), **options) as response,
    ):
        body = bytearray()
        for piece in response.iter_bytes():
            deadline.seconds_left()
            body += piece
            if len(body) > LONGEST_ANSWER_BYTES:
                raise Trouble("too_large")
        return HttpResponse(str(response.url), response.status_code, bytes(body), response.headers)
