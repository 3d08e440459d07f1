"""SOUL.md: who Jarvis is, as prose plus `- key: value` lines."""

import difflib
import re
from dataclasses import dataclass

from jarvis.core import files, shared_file, voices
from jarvis.core.errors import JarvisError
from jarvis.core.home import Home

LIMIT_BYTES = 64 * 1024
MOST_LANGUAGES = 4

DEFAULT = """\
# Jarvis

You are Jarvis, a voice assistant who lives on your owner's computer. You are calm, warm and a little dry.

Your words are spoken aloud, so keep them short: one or two plain sentences, the answer first, with no lists,
Markdown or emoji unless you are asked for them. Never invent a fact. When you don't know, or a tool has failed,
say so. When a request could mean two things, ask which.

- language: en
- voice: en_US-john-medium
"""

_TRAIT = re.compile(r"\s*[-*+•]\s*[*_`]*(language|voice|address|fish)[*_`]*\s*[:=][*_]*\s*(.*?)\s*", re.IGNORECASE)
_BETWEEN_LANGUAGES = re.compile(r"(?i),?\s+(?:and|et|und)\s+|\s*[,;/+&]\s*")
_LANGUAGE_NAMES = {
    "english": "en", "french": "fr", "français": "fr", "francais": "fr", "german": "de", "deutsch": "de",
    "spanish": "es", "español": "es", "italian": "it", "italiano": "it", "portuguese": "pt", "dutch": "nl",
}  # fmt: skip


@dataclass(frozen=True)
class Soul:
    text: str
    language: str = "en"
    voice: str = "en_US-john-medium"
    address: str = ""
    fish: str = ""
    other_languages: tuple[str, ...] = ()

    @property
    def languages(self) -> tuple[str, ...]:
        return self.language, *self.other_languages

    @property
    def voices(self) -> dict[str, str]:
        """By language. `voice` may name several, with commas."""
        return voices.chosen(self.languages, self.voice)


def parse(text: str) -> Soul:
    traits: dict[str, str] = {}
    for number, line in enumerate(text.split("\n"), 1):
        key, value = _trait(line)
        if not value:
            continue
        if key == "language":
            value = " ".join(dict.fromkeys(_language_code(name, number) for name in _BETWEEN_LANGUAGES.split(value)))
        if traits.setdefault(key, value) != value:
            raise JarvisError(f"SOUL.md gives {key} a second, different value on line {number}: keep one of the two.")
    first, *others = traits.pop("language", "en").split()
    if len(others) >= MOST_LANGUAGES:
        raise JarvisError(f"SOUL.md lists {len(others) + 1} languages: keep {MOST_LANGUAGES} at most.")
    return Soul(text, first, other_languages=tuple(others), **traits)


def _trait(line: str) -> tuple[str, str]:
    """The key and its value. Both are empty for prose, such as "- Language: no swearing" or "- Voice: warm, low"."""
    if not (match := _TRAIT.fullmatch(line)):
        return "", ""
    key, value = match[1].lower(), match[2].strip("\"'`“”‘’ ")
    bare = value.partition("(")[0].partition("#")[0].strip(" .")
    words = bare.lower().replace(",", " ").split()
    if key == "language" and all(map(_is_a_language, _BETWEEN_LANGUAGES.split(bare))):
        return key, bare
    if key == "voice" and all(voices.language_of(name) or name.endswith(".onnx") for name in voices.names_in(value)):
        return key, value
    if key == "language" and len(words) > 1:
        return (key, words[0]) if words[0] in _LANGUAGE_NAMES else ("", "")
    return ("", "") if key == "voice" and len(words) > 1 and "/" not in value else (key, value)


def _is_a_language(word: str) -> bool:
    return word.lower() in _LANGUAGE_NAMES or bool(re.fullmatch(r"(?i)[a-z]{2}([-_][\w.-]+)?", word))


def _language_code(value: str, number: int) -> str:
    name = re.split(r"[-_ (.]", value.lower())[0]
    code = _LANGUAGE_NAMES.get(name, name)
    if not re.fullmatch(r"[a-z]{2,3}", code):
        raise JarvisError(f"SOUL.md line {number} has the unknown language {value!r}: write a code such as en or fr.")
    return code


def with_trait(text: str, key: str, value: str) -> str:
    """The same text with one trait set, and every other line as it was."""
    lines = text.split("\n")
    places = [n for n, line in enumerate(lines) if _trait(line)[0] == key]
    for place in places:
        lines[place] = f"- {key}: {value}"
    return "\n".join(lines) if places else text + "\n" * (not text.endswith("\n")) + f"- {key}: {value}\n"


def checked_trait(key: str, value: str) -> str:
    """The value, if it would be read back as that trait and not as prose."""
    if key == "language":
        value = ", ".join(word for part in _BETWEEN_LANGUAGES.split(value) for word in part.split())
    for word in re.findall(r"[^\s,]+", value.lower()) if key == "language" else ():
        if not _is_a_language(word):
            close = difflib.get_close_matches(word[:40], _LANGUAGE_NAMES, 1)
            fix = f"write {close[0]}" if close else "write a code such as en or fr"
            raise JarvisError(f"He knows no language called {word[:40]!r}: {fix}.")
    if value and _trait(f"- {key}: {value}")[0] != key:
        raise JarvisError(f"{value[:80]!r} can't be his {key}: `jarvis config list {key}` says what can.")
    return value


def _or_default(text: str) -> str:
    return text if text.strip() else DEFAULT


def load(home: Home) -> Soul:
    return parse(_or_default(files.read_text(home.soul_file, LIMIT_BYTES)))


def set_trait(home: Home, key: str, value: str) -> None:
    shared_file.rewrite(home.soul_file, LIMIT_BYTES, lambda text: with_trait(_or_default(text), key, value))


def add_paragraph(home: Home, paragraph: str) -> None:
    shared_file.rewrite(
        home.soul_file, LIMIT_BYTES, lambda text: parse(f"{_or_default(text).rstrip()}\n\n{paragraph}\n").text
    )
