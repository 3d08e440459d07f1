"""Making a model's or a document's words safe for a line, and for a file's name."""

import os
import re
import unicodedata
from collections.abc import Iterator
from itertools import count
from pathlib import Path

UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
"""Controls, line separators, marks of text direction, and what no encoding can carry."""


def one_line(text: str, longest: int) -> str:
    line = " ".join(UNPRINTABLE.sub(" ", text).split())
    return line if len(line) <= longest else line[: longest - 1].rstrip() + "…"


def slug(text: str) -> str:
    """A few words joined by hyphens. It can't name another folder."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", text[:200]).lower())
    return "-".join(words[:8])[:48].rstrip("-") or "untitled"


def unused(path: Path) -> Path:
    """The path itself if nothing is there, or else with the first number that makes it so."""
    numbered = (path.with_name(f"{path.stem}-{n}{path.suffix}") if n > 1 else path for n in count(1))
    return next(each for each in numbered if not os.path.lexists(each))


def texts_in(value: object) -> Iterator[str]:
    """Of a JSON value."""
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from texts_in(inner)
    else:
        yield str(value)
