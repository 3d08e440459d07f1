"""What has begun to play."""

from dataclasses import dataclass
from typing import Any

from jarvis.skills.music.wishes import Wish
from jarvis.tools.results import Result, Wording


def described(wish: Wish, say: Wording, *, with_kind: bool = False) -> str:
    name = say("music.by", name=wish.name, by=wish.by) if wish.by else wish.name
    return say(f"music.the_{wish.kind}", name=name) if with_kind or wish.kind in ("any", "album", "playlist") else name


@dataclass(frozen=True)
class MusicStarted(Result):
    wish: Wish
    is_shuffled: bool = False

    def reply(self, say: Wording) -> str:
        return say("music.shuffling" if self.is_shuffled else "music.playing", what=described(self.wish, say))


@dataclass(frozen=True)
class PlayingEpisode(Result):
    podcast: str
    title: str
    from_seconds: float

    def reply(self, say: Wording) -> str:
        return say("music.resuming" if self.from_seconds else "music.episode", name=self.podcast, title=self.title)

    def topic(self) -> dict[str, Any]:
        return {"podcast": self.podcast}
