"""Waking to music or a station. The daemon sounds the alarm's own tune unless this returns true in time."""

from jarvis import languages, settings
from jarvis.core import soul
from jarvis.core.home import Home
from jarvis.skills.music import playing
from jarvis.skills.music.wishes import Wish
from jarvis.tools.base import Context


def play(home: Home, sound: str) -> bool:
    context = Context(home, settings.load(home), "routine", language=soul.load(home).language)
    # The alarm does not keep the language that it was set in.
    for language in dict.fromkeys((context.language, *languages.known())):
        if (found := playing.search(context).find(Wish(sound), language)).is_named:
            playing.begin(context, found.fits[0], shuffle=False, episode="latest")
            return True
    return False
