"""Whether this machine is fast enough for the chosen models: the voice says a request, and the recognizer hears it."""

import time
from collections.abc import Callable, Iterator

from jarvis.audio.pcm import from_bytes, resample
from jarvis.core import soul
from jarvis.core.errors import JarvisError
from jarvis.core.home import Home
from jarvis.core.messages import RATE
from jarvis.install.checks.exchange import REQUESTS
from jarvis.settings import Settings
from jarvis.speech.recognizer import Expected
from jarvis.stages.parts import Parts

SLOW_HEARING_SECONDS = 1.5
SLOW_VOICE_SHARE = 0.5
"""Of the time that the sound lasts. A slower voice must make most of a sentence before it starts."""
TRIES = 2


def measure(home: Home, settings: Settings, notify: Callable[[str], None]) -> tuple[float | None, float | None]:
    """The seconds to hear a request, and to make a second of speech. None for what is not timed."""
    if settings.stt.server and settings.voice.server:
        return None, None
    who = soul.load(home)
    parts, request = (
        Parts(home, settings, who.voice, languages=who.languages),
        REQUESTS.get(who.language, REQUESTS["en"]),
    )
    try:
        voice = parts.synthesizer(who.voices[who.language])
        speech = voice.synthesize(request)
        share = None if settings.voice.server else _best_seconds(lambda: voice.synthesize(request)) / speech.seconds
        if settings.stt.server:
            return None, share
        transcriber, samples = parts.transcriber(notify), resample(from_bytes(speech.pcm), speech.rate, RATE)
        return _best_seconds(lambda: transcriber.transcribe(samples, who.languages, Expected())), share
    except JarvisError as error:
        notify(f"The models were not timed. {error}")
        return None, None


def judge(hearing_seconds: float | None, voice_share: float | None) -> Iterator[str]:
    if hearing_seconds is not None:
        took = f"a short request takes {hearing_seconds:.1f} s"
        fix = 'set a smaller `model` under [stt] in config.toml, such as "tiny", then run `jarvis setup`'
        is_slow = hearing_seconds > SLOW_HEARING_SECONDS
        yield f"This machine is too slow to hear ({took}): {fix}." if is_slow else f"Hearing keeps up: {took}."
    if voice_share is not None:
        took = f"a second of speech takes {voice_share:.2f} s"
        fix = "choose a `medium` or `low` voice in SOUL.md, then run `jarvis setup`"
        is_slow = voice_share > SLOW_VOICE_SHARE
        yield f"This machine is too slow for its voice ({took}): {fix}." if is_slow else f"The voice keeps up: {took}."


def _best_seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(TRIES):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)
