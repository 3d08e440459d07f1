"""Standing permissions, which "yes, always" adds to: the commands under `allow` in config.toml, and the `open` folders.

A folder's rule ends in a slash, and a command's that he writes ends in $.
"""

from collections.abc import Sequence

from jarvis import settings
from jarvis.core.errors import JarvisError
from jarvis.core.home import Home
from jarvis.tools.results import Wording


def rules(home: Home) -> list[str]:
    return [_shown(key, rule) for key, rule in _stored(home)]


def add(home: Home, new: Sequence[str]) -> None:
    wanted = [*_stored(home), *(("open", rule[:-1]) if _is_folder(rule) else ("allow", rule) for rule in new)]
    for key in {"open" if _is_folder(rule) else "allow" for rule in new}:
        _save(home, key, wanted)


def remove(home: Home, which: str) -> str:
    """`which` is a rule's number, from 1, or its text."""
    stored = _stored(home)
    for number, (key, rule) in enumerate(stored, 1):
        if which in (str(number), rule, rule.removesuffix(" $"), _shown(key, rule)):
            _save(home, key, [other for other in stored if other != (key, rule)])
            return _shown(key, rule)
    raise JarvisError(f"There is no rule {which[:200]}: `jarvis permissions` lists them by number.")


def offer(say: Wording, new: Sequence[str]) -> list[str]:
    """What "yes, always" would do."""
    folders = [*dict.fromkeys(_spoken(rule) for rule in new if _is_folder(rule))]
    commands = [rule for rule in new if not _is_folder(rule)]
    return [
        *([say("consent.always_many" if commands[1:] else "consent.always_one")] if commands else []),
        *([say("consent.always_folder", folders=say.series(folders))] if folders else []),
    ]


def added(say: Wording, new: Sequence[str]) -> list[str]:
    return [
        say("consent.folder_opened", folder=_spoken(rule))
        if _is_folder(rule)
        else say("consent.rule_added", command=rule.removesuffix(" $"))
        for rule in dict.fromkeys(new)
    ]


def _stored(home: Home) -> list[tuple[str, str]]:
    commands = settings.load(home).commands
    return [*(("allow", rule) for rule in commands.allow), *(("open", folder) for folder in commands.open)]


def _save(home: Home, key: str, stored: Sequence[tuple[str, str]]) -> None:
    settings.save(home, "commands", key, [*dict.fromkeys(rule for each, rule in stored if each == key)])


def _shown(key: str, rule: str) -> str:
    return f"read {rule}" if key == "open" else rule


def _is_folder(rule: str) -> bool:
    return rule.endswith("/")


def _spoken(folder: str) -> str:
    return folder.removeprefix("~/").removesuffix("/")
