"""Written text as a person would read it aloud. The transcript keeps the original."""

import html
import re
import unicodedata

from jarvis import languages
from jarvis.languages.grammar import any_of
from jarvis.speech import signs
from jarvis.speech.figures import spell_figures

_CODE_BLOCK = re.compile(r"^[ \t]*(`{3,}|~{3,})[^`\n]*(?:\n.*?(?:^[ \t]*\1+[ \t\r]*$|\Z)|\Z)", re.DOTALL | re.MULTILINE)
_URL = re.compile(r"<?\b(?:https?://(?:[^\s/@]+@)?(?:www\.)?|www\.)([\w-]+(?:\.[\w-]+)*)(?:\S*[^\s.,;:!?)\"'*])?")
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_MARKUP = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in (
        (r"!?\[([^\[\]\n]*)\]\((?:[^()\s]|\([^()\s]*\))*(?: \"[^\"\n]*\")?\)", r"\1"),  # links and images
        (r"\[\^?\d+\]", ""),  # footnote marks
        (r"<sup>(-?\d+)</sup>", r"^\1"),
        (r"</?(?:b|i|u|em|strong|br|p|code|sub|sup|ul|ol|li)\s*/?>", " "),
        (r"^[ \t|:=*_-]+$", ""),  # rules, and the line under a table's head
        (r"^[ \t]*(?:(?:#{1,6}|>+(?! [-$€£]?\d)|[-*+•]|\[[ xX]\])[ \t]+)+", ""),  # headings, quotes, bullets
        (r"^[ \t*]*(\d{1,2})[.)]\**[ \t]+", r"\1, "),
        (r"^[ \t]*\||\|[ \t]*$", ""),
        (r"[ \t]?\|", ","),
        (r"(?<=\d) ?\*\* ?(?=-?\d)(?!.*\*\*)", "^"),
        (r"(?<=[\d)]) \* (?=[-\d(])|(?<=\d) ?\* ?(?=\d)", " × "),
        (r"[*`]|~~", ""),
        (r"[\u0023\d]\ufe0f?\u20e3|(?<!\S)[:;]-?[()DP](?!\S)", ""),  # keycaps and smileys
    )
]
_DOTTED = [short for each in languages.words_of_all("speech.spoken") for short in each if short.count(".") > 1]
_SHORTHAND = re.compile(rf"[&≈→]|\b(?:{'|'.join(map(re.escape, _DOTTED))}|[A-Za-z]{{1,6}}\.(?= \w))")
_GESTURES = any_of(" ".join(languages.words_of_all("speech.gestures")))
_GESTURE = re.compile(rf"(?<![*\w])(?<![^\W\d] )\*(?i:{_GESTURES})(?: [^\W\d]+){{0,2}}\*(?!\*)")
"""A stage direction, such as *sighs*. After another word, it is a stressed word."""


def speakable(text: str, language: str) -> str:
    """Empty when there is nothing to say. A language with no folder only loses its markup."""
    words = languages.words(language, "speech.spoken") if language in languages.known() else {}
    text = _CODE_BLOCK.sub(words.get("code", ""), text.replace("\r\n", "\n"))
    text = _GESTURE.sub("", text)
    for pattern, replacement in _MARKUP:
        text = pattern.sub(replacement, text)
    text = _URL.sub(lambda url: _address(url[1], words), html.unescape(text))
    text = _EMAIL.sub(lambda email: _address(email[0], words), text)
    text = re.sub(r"[^\S\n]", " ", text.replace("_", " "))
    if words:
        text = signs.spell_signs(spell_figures(signs.one_spelling(text), language), words)
    text = _SHORTHAND.sub(lambda short: f" {words[short[0]]} " if short[0] in words else short[0], text)
    text = "".join(filter(_is_spoken, text))
    lines = [" ".join(line.split()) for line in text.split("\n") if any(letter.isalnum() for letter in line)]
    # A list item or a heading has no full stop, yet a reader pauses after it.
    paused = [line + "." * line[-1].isalnum() for line in lines[:-1]]
    return re.sub(r" (?=[,.!?](?: |$))", "", " ".join(paused + lines[-1:]))


def _address(address: str, words: dict[str, str]) -> str:
    return re.sub(r"[.@]", lambda mark: f" {words[mark[0]]} " if words else mark[0], address)


def _is_spoken(letter: str) -> bool:
    """The synthesizer would read out the name of an emoji."""
    if letter in "\n°^":
        return True
    kind = unicodedata.category(letter)
    return kind not in ("So", "Sk") and kind[0] != "C" and letter not in "\ufe0e\ufe0f"
