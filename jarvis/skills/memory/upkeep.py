"""A forgotten fact can be put back for a while, and then its last copy goes."""

import time

from jarvis.core.home import Home
from jarvis.memory import forgetting
from jarvis.memory.facts import LIMIT_BYTES, Facts
from jarvis.memory.sheet import Sheet
from jarvis.tools import undo

UNDOABLE_SECONDS = 600


def run(home: Home) -> None:
    mark = forgetting.mark(home)
    if mark.exists() and time.time() - mark.stat().st_mtime > UNDOABLE_SECONDS:
        mark.unlink()
        facts = Sheet(Facts(home).path, LIMIT_BYTES)
        undo.keep_only(home, facts.path, set(facts.lines))
