"""Names as they sound, since a recognizer spells them freely: "ACDC", "Byork", "blink one eighty two"."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from anyascii import anyascii

from jarvis import languages
from jarvis.times.numbers import whole_numbers
from jarvis.times.words import Words

LONGEST_CHARACTERS = 200

# How well what was said fits a name, from 0 to 1.
SAME, SOUNDS_THE_SAME, PART_OF_IT, SURE, WORTH_ASKING = 1.0, 0.98, 0.94, 0.9, 0.75
NOT_QUITE_SURE = 0.89
ONLY_VOWELS_DIFFER = 0.8
"""A name with the same consonants is sure from here on."""

_BRACKETS = re.compile(r"[(\[][^)\]]*[)\]]| - .*\b(?:remaster|live|version|edit|mix|mono|stereo).*", re.IGNORECASE)
_GUESTS = re.compile(r"\s(?:feat|ft|featuring)\b\.?\s|;", re.IGNORECASE)
_PARTNERS = re.compile(r"\s(?:&|and|et|with|/)\s|,\s", re.IGNORECASE)
_BAND = re.compile(r"\s(?:trio|quartet|quintet|sextet|band|orchestra|ensemble|group|experience)$", re.IGNORECASE)
_CLOSE_SOUNDS = str.maketrans(
    dict(zip("æɑɒɔɛəɐᵻɨʊwjɹʁɾʔŋɲzɡøœ", "aoooeɪɪɪɪuuirrttnnsgʌʌ", strict=True))
    | dict.fromkeys("ɚɜ", "ɪr")
    | dict.fromkeys(" -ˈˌːʲ\u0329", "")
)
_VOWELS = str.maketrans("", "", "aeiouyɪʌ")


class Key(NamedTuple):
    spelling: str
    sound: str


@lru_cache(maxsize=4096)
def key(name: str, language: str) -> Key:
    if not (words := _words(name[:LONGEST_CHARACTERS], language)):
        return Key(name.strip(), name.strip())  # Some are all signs, as "!!!" is.
    return Key("".join(words), _sound(" ".join(words), language))


def _words(name: str, language: str) -> list[str]:
    text = anyascii(name).lower().replace("'", "").replace("&", " and ").replace("+", " and ")
    text = re.sub(r"(?<=[a-z])!(?=[a-z])", "i", re.sub(r"\$(?=[a-z])|(?<=[a-z])\$", "s", text))
    same = languages.words(language, "music.same_words")
    words = [same.get(word, word) for word in re.findall(r"[a-z]+|\d+", text)]
    if len(words) > 1 and words[0] in languages.words(language, "music.articles"):
        del words[0]
    return list(_with_digits(Words(words, language if language in languages.known() else languages.FALLBACK)))


def _with_digits(words: Words) -> Iterator[str]:
    place = 0
    while word := words[place]:
        place, number = max(whole_numbers(words, place), default=(place + 1, None))
        yield word if number is None else str(number)


def _sound(words: str, language: str) -> str:
    from piper import espeakbridge

    _start_espeak()
    espeakbridge.set_voice("en-us" if language == "en" or language not in languages.known() else language)
    phonemes = "".join(clause[0] for clause in espeakbridge.get_phonemes(words))
    return re.sub(r"(.)(?=\1)", "", re.sub(r"\([a-z-]+\)", "", phonemes).translate(_CLOSE_SOUNDS))


@cache
def _start_espeak() -> None:
    from piper.phonemize_espeak import EspeakPhonemizer

    EspeakPhonemizer()


def likeness(said: Key, name: Key) -> float:
    from rapidfuzz.distance.Levenshtein import normalized_similarity

    if said.spelling == name.spelling:
        return SAME
    if said.sound == name.sound:
        return SOUNDS_THE_SAME
    numbers = [re.sub(r"\D", "", each.spelling) for each in (said, name)]
    if all(numbers) and numbers[0] != numbers[1]:
        return 0  # The fifth symphony is not nearly the ninth.
    near = max(normalized_similarity(said.spelling, name.spelling), normalized_similarity(said.sound, name.sound))
    if near >= ONLY_VOWELS_DIFFER and said.sound.translate(_VOWELS) == name.sound.translate(_VOWELS):
        near = max(near, SURE)
    return min(near, (SURE + PART_OF_IT) / 2)


def is_in(said: str, name: str, language: str, *, is_called_a_station: bool) -> bool:
    """Whether the words are in the name, as "Radio 4" is in "BBC Radio 4". One word alone may be chance."""
    words, its = _words(said, language), _words(name, language)
    return bool(words) and f" {' '.join(words)} " in f" {' '.join(its)} " and (is_called_a_station or len(words) > 1)


def shortest(name: str) -> str:
    return _GUESTS.split(_BRACKETS.sub("", name))[0].strip() or name


def ways_to_say(name: str, *, is_artist: bool = False) -> dict[str, float]:
    """Each with the best fit that it can be: "So What (Live)" is also "So What", and John Coltrane is "Coltrane"."""
    short = _BRACKETS.sub("", name).strip()
    whole = [name, shortest(name)]
    parts = []
    if is_artist:
        whole.append(" ".join(reversed(short.split(", "))))
        members = [each for guest in _GUESTS.split(short) for each in _PARTNERS.split(_BAND.sub("", guest))]
        parts = [*members, *(words[-1] for member in members[:1] if len(words := member.split()) in (2, 3))]
    fits = dict.fromkeys(parts, PART_OF_IT) | dict.fromkeys(whole, SAME)
    return {way: fit for way, fit in fits.items() if way.strip()}
