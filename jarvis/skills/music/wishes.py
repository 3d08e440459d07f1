"""What the words after "play" may mean. There are often several readings, and only the library can choose."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Literal, NamedTuple

from jarvis import languages
from jarvis.languages.spelling import fold

Kind = Literal["any", "artist", "album", "track", "genre", "playlist", "station", "podcast", "news"]

MOST_WORDS = 40
MOST_BYS = 5


class Wish(NamedTuple):
    """With no name, anything of that kind will do."""

    name: str = ""
    kind: Kind = "any"
    by: str = ""
    """The artist, or the album that a track is on."""


def of(wish: Wish, language: str) -> list[Wish]:
    """Its name as it is, and then, if that is all that is known, what else those words may mean."""
    if wish != Wish(wish.name) or not wish.name:
        return [wish]
    text = " ".join(re.sub(r"""[,.?"«»“”]|!(?!\w)""", " ", fold(wish.name)).replace(" 's", "'s").split()[:MOST_WORDS])
    found = [wish]
    for said in dict.fromkeys((text, re.sub(languages.words(language, "music.around"), "", text))):
        found += _read(said, "", language)
        for head, owner in _halves(said, language):
            found += _read(head, owner, language)
            # In "River from the album Blue by Joni Mitchell", the song and its album are enough to go by.
            names_an_album = re.search(rf"\b(?:{languages.words(language, 'music.parts')['album']})\b", head)
            for title, album in _halves(head, language) if names_an_album else ():
                found += (each for each in _read(title, album, language) if each.name and each.kind in ("any", "track"))
    # "Play some music" asks for no song of that name.
    return [each for each in found if not (each.name or each.by)][:1] or list(dict.fromkeys(found))


def likeliest(wish: Wish, language: str) -> Wish:
    """With no library to go by: a reading that knows its kind, with the fewest words left in its names."""
    readings = [each for each in of(wish, language) if each.kind not in ("artist", "genre") or not each.name]
    telling = [each for each in readings if each.kind != "any" or not each.name]
    best = min(telling, key=lambda each: len(each.name + each.by), default=None)
    best = best or next((each for each in readings if each.by), wish)
    return Wish(_as_said(best.name, wish.name), best.kind, _as_said(best.by, wish.name))


def _as_said(folded: str, said: str) -> str:
    place = fold(said).find(folded)
    return said[place : place + len(folded)] if place >= 0 and len(fold(said)) == len(said) else folded


def without_a_by(wish: Wish) -> list[Wish]:
    """As in "So What Miles Davis", or the other way round."""
    words = wish.name.split() if wish == Wish(wish.name) else []
    halves = [(" ".join(words[:place]), " ".join(words[place:])) for place in range(1, len(words[:MOST_WORDS]))]
    return [Wish(name, by=by) for pair in halves for name, by in (pair, pair[::-1])]


def _halves(said: str, language: str) -> Iterator[tuple[str, str]]:
    """What stands before a word such as "by", and whose that is."""
    for word in islice(re.finditer(rf"(?<= )(?:{languages.words(language, 'music.by')})(?=\S)", said), MOST_BYS):
        head, by = said[: word.start() - 1], said[word.end() :]
        for owner in dict.fromkeys((by, re.sub(languages.words(language, "music.around_an_owner"), "", by))):
            yield head, owner


def _read(text: str, by: str, language: str) -> Iterator[Wish]:
    for kind, pattern in _patterns(language):
        if (found := pattern.fullmatch(text)) and not (by and "by" in pattern.groupindex):
            yield Wish(found.groupdict().get("name") or "", kind, found.groupdict().get("by") or by)


@cache
def _patterns(language: str) -> list[tuple[Kind, re.Pattern[str]]]:
    parts = {"name": "?P<name>.+?", "by": "?P<by>.+?"}
    parts |= {name: f"?:{part}" for name, part in languages.words(language, "music.parts").items()}

    def whole(pattern: str) -> str:
        return re.sub(r"(?<!\?P)<(\w+)>", lambda part: f"({whole(parts[part[1]])})", pattern)

    return [(kind, re.compile(whole(pattern))) for kind, pattern in languages.words(language, "music.readings")]
