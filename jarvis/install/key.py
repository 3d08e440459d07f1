"""`jarvis key`: a key is tried before it is kept."""

from collections.abc import Callable

from jarvis import settings
from jarvis.brain import endpoints
from jarvis.brain.errors import NoBrain, NoCredit, NoWorkspace, Outage
from jarvis.brain.report import check_key
from jarvis.core import keys
from jarvis.core.errors import JarvisError
from jarvis.core.home import Home


def name(home: Home) -> str:
    return endpoints.cloud_key_name(settings.load(home).brain)


def keep(home: Home, pasted: str, ask_for_workspace: Callable[[], str]) -> str:
    """Saves the key, unless its server refuses it, and says how that went."""
    variable = name(home)
    key, workspace = keys.unwrapped(pasted, variable), ""
    try:
        verdict = _verdict(home, key, workspace)
    except NoWorkspace:
        workspace = ask_for_workspace().strip().removeprefix(f"{keys.ANTHROPIC_WORKSPACE}=")
        verdict = _verdict_in_workspace(home, key, workspace)
    keys.save(home, variable, key)
    if workspace:
        keys.save(home, keys.ANTHROPIC_WORKSPACE, workspace)
    elif variable == keys.ANTHROPIC:  # A key that has a workspace of its own is refused along with another's.
        keys.remove(home, keys.ANTHROPIC_WORKSPACE)
    return f"{verdict} It is saved in {home.keys_file}, and counts from his next answer."


def _verdict_in_workspace(home: Home, key: str, workspace: str) -> str:
    try:
        return _verdict(home, key, workspace)
    except NoWorkspace:
        raise JarvisError(
            "That key needs the id of one of its workspaces, so it was not saved: copy it from the Claude Console, "
            "and run `jarvis key --workspace ID`."
        ) from None


def _verdict(home: Home, key: str, workspace: str) -> str:
    try:
        check_key(home, key, workspace)
    except NoWorkspace:
        raise
    except NoBrain:
        raise JarvisError("The server refused that key, so it was not saved: copy it again, whole.") from None
    except NoCredit as error:
        return f"{error} The key itself is good."
    except Outage:
        return "The server does not answer, so `jarvis doctor brain` must try the key later."
    return "The key works."
