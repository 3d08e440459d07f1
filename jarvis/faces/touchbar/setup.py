"""Adding the module to the bar's configuration, and taking it out again. All else in those files stays as it is."""

import json
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import tomlkit
from tomlkit.exceptions import TOMLKitError

from jarvis.core import files
from jarvis.core.errors import JarvisError
from jarvis.desktop.programs import Programs

PROGRAMS = ("macarchy-touchbar", "macarchy-dfr")
ID = "jarvis"
WIDGET = f"{ID}.button"
MANIFEST = {
    "schemaVersion": 1,
    "id": ID,
    "name": "Jarvis",
    "version": "1.0.0",
    "kinds": ["touchbar-module"],
    "entryPoints": {"touchbarModule": "touchbar.py"},
    "touchbarModule": {"apiVersion": 1, "order": 50},
}


def add(command: Sequence[str]) -> str:
    """`command` is how the bar runs `jarvis`."""
    program, layouts = _find_bar()
    changes = {
        _plugin() / "touchbar.py": Path(__file__).with_name("module.py").read_text(),
        _plugin() / "manifest.json": json.dumps(MANIFEST, indent=2),
        _plugin() / "command.json": json.dumps(list(command)),
        **_edits(layouts, is_wanted=True),
    }
    for path, text in changes.items():
        files.replace(path, text)
    if Programs().output(program, "reload") is None:
        return f"His button will be on the Touch Bar when {program} next starts."
    return "His button is on the Touch Bar: tap to talk, and hold to cancel."


def remove() -> str:
    if not (_plugin() / "command.json").exists():
        return "His button is not on the Touch Bar."
    program, layouts = _find_bar()
    for path, text in _edits(layouts, is_wanted=False).items():
        files.replace(path, text)
    shutil.rmtree(_plugin())
    Programs().output(program, "reload")
    return "His button is off the Touch Bar."


def _config() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")


def _plugin() -> Path:
    return _config() / "omarchy/plugins" / ID


def _find_bar() -> tuple[str, Path]:
    for program in PROGRAMS:
        if (layouts := _config() / program / "layouts.toml").exists():
            return program, layouts
    raise JarvisError(
        f"There is no {_config() / PROGRAMS[0]}/layouts.toml: install {PROGRAMS[0]} and copy its layouts there,"
        " or see docs/bars.md for tiny-dfr."
    )


def _edits(layouts: Path, *, is_wanted: bool) -> dict[Path, str]:
    """Both files are read before either is written."""
    shell = _config() / "omarchy/shell.json"
    # Omarchy's own shell takes the user's file in place of its defaults, so a new one starts from those.
    defaults = Path(os.environ.get("OMARCHY_PATH") or "/usr/share/omarchy", "config/omarchy/shell.json")
    with _reading(shell):
        text = files.read_text(shell if shell.exists() else defaults, files.MEGABYTE)
        settings = json.loads(text.strip() or '{"version": 1}')
        others = [plugin for plugin in settings.get("plugins", []) if plugin.get("id") != ID]
        settings["plugins"] = [*others, {"id": ID}] if is_wanted else others
    with _reading(layouts):
        document = tomlkit.parse(files.read_text(layouts, files.MEGABYTE))
        for name, layout in document["layouts"].items():
            sides = [side for side in (layout.get("left", []), layout.get("right", [])) if WIDGET in side]
            if not is_wanted:
                for side in sides:
                    side.remove(WIDGET)
            elif not sides and name != "fn":
                layout.setdefault("left", []).insert(0, WIDGET)
    return {shell: json.dumps(settings, indent=2, ensure_ascii=False) + "\n", layouts: tomlkit.dumps(document)}


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, AttributeError, TOMLKitError) as error:
        raise JarvisError(f"{path} is not as the bar expects it ({error}): mend it, and try again.") from None
