"""Web addresses. One that a model makes up could carry the user's data out, so only the user's own need no yes."""

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import Field

from jarvis import languages
from jarvis.core.client import Client
from jarvis.core.turn import ToolResult
from jarvis.desktop import applications
from jarvis.desktop.programs import Programs
from jarvis.settings.brain import is_address
from jarvis.tools import consent, own_words
from jarvis.tools.base import Context, Refused, ToolError, declare
from jarvis.tools.commands.secrets import Secrets
from jarvis.tools.reading import excerpt

Address = Annotated[str, Field(min_length=1, max_length=2000)]


@declare("sends", from_stranger=True, only_looks=True)
def read_web_page(context: Context, address: Address) -> ToolResult:
    """Read the text at a web address, such as an article or a PDF. Give the address exactly as the user did."""
    from jarvis.memory import documents
    from jarvis.services import pages

    page = pages.fetch(_permitted(context, address, "read"), context.language)
    if page.moved_to:  # That is another address than the one that was permitted.
        return ToolResult(f"Nothing was read, as it has moved to another site: read {page.moved_to} instead.")
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, f"page{page.suffix}")).write_bytes(page.body)
        try:
            return excerpt(context, documents.read(path))
        except documents.Unreadable:
            raise ToolError(languages.say(context.language, "pages.unreadable")) from None


@declare("sends")
def open_web_page(context: Context, address: Address) -> str:
    """Show a web address or a site in the user's browser. Give the address exactly as the user did."""
    if not (programs := Programs()).has("xdg-open"):
        raise programs.failure("open a web address", "xdg-open")
    url = _permitted(context, address, "open")
    opener = applications.Application("The browser", (), (), ["xdg-open", url], in_terminal=False)
    # The daemon starts it, since a cancel kills whatever descends from this process.
    Client(context.home).call(
        "launch", argv=applications.command_line(opener, programs), environment=programs.environment
    )
    return languages.say(context.language, "pages.opening", site=urlsplit(url).hostname)


def _permitted(context: Context, address: str, verb: str) -> str:
    url = address if "://" in address else f"https://{address}"
    if not is_address(url) or re.search(r"[\s\\]", url) or "@" in urlsplit(url).netloc:
        raise ToolError("That is no web address: give a plain one, such as https://example.org/page.")
    if Secrets(context.home).hide(url) != url:
        raise Refused("Denied: that address holds one of the user's keys.")
    if not any(_is_same(url, given) for given in _users_words(context)):
        asking = languages.say(context.language, f"pages.{verb}", address=url)
        consent.require(context, {verb: url}, asking, retell=verb == "read")
    return url


def _users_words(context: Context) -> Iterator[str]:
    """With a sentence's marks taken off."""
    for said in own_words.lately(context):
        for word in re.split(r'[\s<>"“”«»`]|\]\(', said):
            bare = word.lstrip("(['‘").rstrip(".,;:!?'’")
            yield from (word, bare, bare.removesuffix(")").removesuffix("]"))


def _is_same(url: str, given: str) -> bool:
    """Whole, so that nothing can be added to it. A bare word such as "localhost" is no address."""
    if "://" not in given:
        if not re.match(r"[\w-]+(\.[\w-]+)+|[\w-]+:\d", given):
            return False
        given = f"http://{given}"
    if not is_address(given):
        return False
    wanted, typed = urlsplit(url), urlsplit(given)
    sites = {parts.netloc.lower().removeprefix("www.") for parts in (wanted, typed)}
    is_same_page = (wanted.path.removesuffix("/"), wanted.query) == (typed.path.removesuffix("/"), typed.query)
    is_as_private = wanted.scheme in ("https", typed.scheme)
    return len(sites) == 1 and is_same_page and wanted.fragment in ("", typed.fragment) and is_as_private
