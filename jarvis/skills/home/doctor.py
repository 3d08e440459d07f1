"""The doctor's check of the home."""

from collections.abc import Iterator

from jarvis import settings
from jarvis.core import keys
from jarvis.core.errors import Problem
from jarvis.core.findings import Finding, note, ok
from jarvis.core.home import Home
from jarvis.settings.services import HOME_TOKEN
from jarvis.skills.home.devices import Inventory


def check(home: Home) -> Iterator[Finding]:
    if not (url := settings.load(home).home.url):
        return
    if not (token := keys.load(home).get(HOME_TOKEN)):
        raise Problem("home.no_token")
    (found := inventory(url, token)).save(home)
    if found.devices:
        yield ok(f"Home Assistant answers, with {len(found.devices)} exposed devices.")
    else:
        yield note("Home Assistant exposes no device: choose some under Settings, Voice assistants, Expose.")


def inventory(url: str, token: str) -> Inventory:
    from jarvis.services.remote import require_extra

    require_extra("home", "websockets")
    from jarvis.skills.home.link import talk

    return talk(url, token, "en", lambda link: link.inventory())
