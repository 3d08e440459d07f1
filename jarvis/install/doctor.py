"""`jarvis doctor`: every check, in the order in which a fault is best mended."""

from collections.abc import Callable, Collection, Iterable, Iterator

from jarvis.core import skills
from jarvis.core.errors import JarvisError, explain
from jarvis.core.findings import Finding, failure
from jarvis.core.home import Home
from jarvis.install.checks import exchange, folders, running, servers, sound

CHECKS: dict[str, Callable[[Home], Iterable[Finding]]] = {
    "settings": folders.settings,
    "soul": folders.soul,
    "reflexes": folders.reflexes,
    "routines": folders.routines,
    "permissions": folders.permissions,
    "confinement": folders.confined_commands,
    "disk": folders.disk,
    "clock": running.clock,
    "models": folders.models,
    "wake": sound.wake,
    "audio": sound.server,
    "microphone": sound.microphone,
    "speaker": sound.speaker,
    "daemon": running.daemon,
    "brain": servers.brain,
    "tools": servers.tools,
    "wyoming": servers.speech,
    **{getattr(module, "NAME", name): module.check for name, module in skills.modules("doctor").items()},
    "exchange": exchange.exchange,
}


def examine(home: Home, names: Collection[str] = ()) -> Iterator[tuple[str, Finding]]:
    """The findings of the named checks, or of all. A fault that trips several checks is told once."""
    if unknown := [name for name in names if name not in CHECKS]:
        raise JarvisError(f"There is no check named {unknown[0]}: choose among {', '.join(CHECKS)}.")
    told = set()
    for name in names or CHECKS:
        for finding in _findings(name, home):
            if finding not in told:
                told.add(finding)
                yield name, finding


def _findings(name: str, home: Home) -> Iterator[Finding]:
    try:
        yield from CHECKS[name](home)
    except JarvisError as error:
        yield failure(str(error))
    except OSError as error:
        yield failure(explain(error))
    except Exception as error:  # A broken environment is just when the other checks are wanted.
        yield failure(f"This check crashed with {error!r}: run ./install.sh again, which mends the environment.")
