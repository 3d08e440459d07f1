"""API keys. They are read when needed and never put into the environment, where children would inherit them."""

import io
import json
import os
import re
from collections.abc import Mapping

from jarvis.core import files, shared_file
from jarvis.core.errors import JarvisError
from jarvis.core.home import Home

ANTHROPIC = "ANTHROPIC_API_KEY"
ANTHROPIC_URL = "ANTHROPIC_BASE_URL"
ANTHROPIC_WORKSPACE = "ANTHROPIC_WORKSPACE_ID"
OPENAI = "OPENAI_API_KEY"
GEMINI = "GEMINI_API_KEY"
OPENROUTER = "OPENROUTER_API_KEY"
LOCAL = "LOCAL_API_KEY"
LIMIT_BYTES = 64 * 1024

_KNOWN = (ANTHROPIC, ANTHROPIC_URL, ANTHROPIC_WORKSPACE, OPENAI, GEMINI, OPENROUTER, LOCAL)
_SECRET = re.compile(r"^ANTHROPIC_|(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?)(_|$)", re.IGNORECASE)
_COLON = re.compile(r"^([ \t]*\w+)[ \t]*:[ \t]", re.MULTILINE)
_BARE_KEY = re.compile(r"^[ \t]*(?=sk-ant-)", re.MULTILINE)
_WRAPPING = " \t\n\r\u00a0\u200b\ufeff“”‘’"


def load(home: Home, trying: Mapping[str, str] | None = None) -> dict[str, str]:
    """What `.env` holds, and for a known name that it lacks, the environment's value. `trying` overrides both."""
    inherited = {name: value for name in _KNOWN if (value := os.environ.get(name, "").strip(_WRAPPING))}
    entries = _entries(files.read_text(home.keys_file, LIMIT_BYTES))
    keys = inherited | {name: value for name, value, _ in entries if name and value}
    keys |= {name: value.strip(_WRAPPING) for name, value in (trying or {}).items()}
    for name in _KNOWN:
        if name in keys:
            _check(
                name,
                keys[name],
                "paste it again" if trying else f"correct it in {home.keys_file} or in the environment",
            )
    return keys


def save(home: Home, name: str, value: str) -> None:
    """Sets one key, and keeps the other lines."""
    value = value.strip(_WRAPPING)
    if name.endswith("_PASSWORD"):  # Unlike a key, it may hold anything.
        value = json.dumps(value, ensure_ascii=False)
    else:
        _check(name, value, "paste it again")
    _rewrite(home, name, f"{name}={value}\n")


def remove(home: Home, name: str) -> None:
    _rewrite(home, name, "")


def _rewrite(home: Home, name: str, line: str) -> None:
    def changed(text: str) -> str:
        others = "".join(source for other, _, source in _entries(text) if other != name).rstrip("\n")
        return f"{others}\n{line}".lstrip("\n")

    if home.keys_file.exists():
        home.keys_file.chmod(0o600)
    shared_file.rewrite(home.keys_file, LIMIT_BYTES, changed)


def without_keys(environ: Mapping[str, str]) -> dict[str, str]:
    """An environment fit for a child: nothing named like a secret."""
    return {name: value for name, value in environ.items() if not _SECRET.search(name)}


def _entries(text: str) -> list[tuple[str, str, str]]:
    """Name, value and source text of each entry. A comment or a title has no name."""
    from dotenv.parser import parse_stream

    text = text.replace("\u00a0", " ")
    text = _BARE_KEY.sub(f"{ANTHROPIC}=", _COLON.sub(r"\1=", text))
    entries = []
    for entry in parse_stream(io.StringIO(text)):
        name = (entry.key or "").strip(_WRAPPING).upper()
        if entry.error and (known := next((n for n in _KNOWN if n in entry.original.string.upper()), None)):
            name, value = known, entry.original.string.strip() + " "  # Refused by `load`, replaced by `save`.
        else:
            value = (entry.value or "").strip(_WRAPPING)
        entries.append((name, value, entry.original.string))
    return entries


def _check(name: str, value: str, fix: str) -> None:
    if not re.fullmatch(r"[!#-&(-~]{1,4096}", value):
        raise JarvisError(f"{name} is empty or has a space, a stray quote or an accent in it: {fix}.")


def unwrapped(pasted: str, variable: str) -> str:
    """The value, also from a line of a shell's profile."""
    if not (value := pasted.strip().removeprefix("export ").removeprefix(f"{variable}=").strip("\"'")):
        raise JarvisError("No key was given, so nothing has changed: run this again and paste one.")
    return value
