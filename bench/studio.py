"""The room, the fake model server, and one clock for what is said and what is answered.

The room is a private PulseAudio server with noise at -55 dBFS. Its two null sinks are recorded all the time. A clip is
found in the room's recording by cross-correlation, and a sound is any sample of the speaker's above -40 dBFS.

An underrun is digital silence of 15 ms or more with sound on both sides, unless a new clause begins where it ends. A
voice's own pauses are never that clean. An answer starts where its speech starts and then runs on with no underrun
for 1.2 s, or to its end.
"""

import math
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from bench import clips
from bench.assistants import Assistant, Jarvis, Pipecat
from bench.clips import Clip
from bench.replies import Replies
from bench.report import Trial, timeline
from jarvis.audio.cues import cue
from jarvis.audio.pcm import Samples, Signal, to_samples, to_signal
from jarvis.testing.pulse import PulseRoom
from jarvis.testing.recording import AUDIBLE, RATE

NOISE_DBFS = -55
BEFORE_SECONDS, AFTER_SECONDS = 0.35, 0.1
ANSWER_PATIENCE_SECONDS = 15
FIRST_ANSWER_PATIENCE_SECONDS = 40
LONGEST_EXCHANGE_SECONDS = 40
LATE_ANSWER_SECONDS = 1.5
CUES = [to_signal(cue(name, RATE)) for name in ("chime", "waiting")]
CUE_LIKENESS = 0.9
# Enough of the recording to tell a cue from speech, and for a late block to be put at its true time.
HINDSIGHT_SECONDS = 0.25
DIGITAL_SILENCE = 1.5 / 32768
SHORTEST_UNDERRUN_SECONDS = 0.015
CLAUSE_START_SECONDS = 0.25
"""How far a clause's sound may be from its event."""
UNBROKEN_SECONDS = 1.2


class Span(NamedTuple):
    start: float
    end: float


def in_the_room(signal: Signal) -> Samples:
    """As his recording of it would be, with the room's noise in it and around it."""
    signal = np.concatenate([clips.silence(BEFORE_SECONDS), signal, clips.silence(AFTER_SECONDS)])
    return to_samples(signal + np.random.default_rng(0).normal(0, 10 ** (NOISE_DBFS / 20), len(signal)))


@contextmanager
def core_taken() -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as loop:
        try:
            yield
        finally:
            loop.kill()


class Studio:
    def __init__(self, noise_dbfs: float = NOISE_DBFS) -> None:
        self._noise_dbfs = noise_dbfs

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="jarvis-bench-")))
            self.room = stack.enter_context(PulseRoom(noise_dbfs=self._noise_dbfs))
            self.replies = Replies()
            self.server = stack.enter_context(self.replies.server)
            self.microphone = stack.enter_context(self.room.record("room"))
            self.speaker = stack.enter_context(self.room.record("speaker"))
            self._stack = stack.pop_all()
        self._variables = {**self.room.variables, "ANTHROPIC_BASE_URL": self.server.url}
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def jarvis(self, settings: str = "", version: type[Jarvis] = Jarvis) -> Jarvis:
        return version(Path(tempfile.mkdtemp(dir=self.folder)), self._variables, settings)

    def pipecat(self) -> Pipecat:
        return Pipecat(Path(tempfile.mkdtemp(dir=self.folder)), self._variables)

    def say(self, clip: Clip, wake: bool = False) -> float:
        """Plays it to its end. Returns a time before it, for `when`."""
        began = time.monotonic()
        self.room.play(np.concatenate([clips.wake_word(), clip.signal]) if wake else clip.signal)
        return began

    def when(self, clip: Clip, began: float) -> Span:
        """This takes processor time, so ask once the thing being timed is over."""
        start = self.microphone.locate(clip.signal, began)
        return Span(start, start + clip.seconds)

    def first_answer(self, after: float) -> float:
        """When the speaker first made a sound that is not a cue, or infinity."""
        times, samples = self.speaker.timed(after)
        loud = np.flatnonzero(np.abs(samples) > AUDIBLE)
        while len(loud) and (length := _cue_length(samples, loud[0])):
            loud = loud[loud > loud[0] + length]
        return float(times[loud[0]]) if len(loud) else math.inf

    def silent_since(self, start: float, moment: float, seconds: float = 0.3) -> float:
        """When the first silence of that length began, of those that last until `moment`. Never before `start`."""
        times, samples = self.speaker.timed(start)
        edges = np.concatenate([[start], times[np.abs(samples) > AUDIBLE], times[-1:]])
        silences = np.flatnonzero((np.diff(edges) >= seconds) & (edges[1:] > moment))
        return float(edges[silences[0]]) if len(silences) else math.inf

    def underruns(self, assistant: Assistant, began: float) -> list[Span]:
        """In what was answered since then."""
        times, samples = self.speaker.timed(min(self.first_answer(began), time.monotonic()))
        sounding = np.flatnonzero(np.abs(samples) > DIGITAL_SILENCE)
        before_gaps = np.flatnonzero(np.diff(sounding) > SHORTEST_UNDERRUN_SECONDS * RATE)
        gaps = [Span(float(times[sounding[at]]), float(times[sounding[at + 1]])) for at in before_gaps]
        for clause in assistant.events(began, "playing")[1:]:
            off_by = [abs(gap.end - clause["seen"]) for gap in gaps]
            if off_by and min(off_by) < CLAUSE_START_SECONDS:
                del gaps[int(np.argmin(off_by))]
        return gaps

    def unbroken_answer(self, assistant: Assistant, began: float, patience_seconds: float) -> float:
        """Waits for it, and gives its start, or infinity."""
        deadline = time.monotonic() + patience_seconds
        while not assistant.wait_for(began, "playing", HINDSIGHT_SECONDS):
            if time.monotonic() > deadline or assistant.has_given_up(began):
                return math.inf
        start, wait_seconds = math.inf, UNBROKEN_SECONDS
        while wait_seconds > 0 and time.monotonic() < deadline + UNBROKEN_SECONDS:
            time.sleep(wait_seconds + HINDSIGHT_SECONDS)  # Looking sooner would take processor time from the voice.
            looked, start = time.monotonic(), self.first_answer(began)
            for gap in self.underruns(assistant, began):
                start = gap.end if gap.start < start + UNBROKEN_SECONDS else start
            is_silent = not np.any(np.abs(self.speaker.samples(looked - 0.1)) > DIGITAL_SILENCE)
            may_be_in_a_gap = is_silent and not assistant.events(began, "done")
            wait_seconds = 0.01 if may_be_in_a_gap or start == math.inf else start + UNBROKEN_SECONDS - looked
        return start

    def exchange(
        self, assistant: Assistant, clip: Clip, patience_seconds: float = ANSWER_PATIENCE_SECONDS, cut: bool = True
    ) -> Trial:
        """One request, timed from its last sound to the start of the answer, which is then cut off, or heard out."""
        began = self.say(clip, wake=isinstance(assistant, Jarvis))
        # From a moment later, so as not to take the last sound of a cancelled reply.
        answered = self.unbroken_answer(assistant, began + HINDSIGHT_SECONDS, patience_seconds)
        if not cut and answered < math.inf:
            assistant.wait_for(began, "state", LONGEST_EXCHANGE_SECONDS, state="idle")
        assistant.hush()
        said = self.when(clip, began)
        heard = assistant.requests(began)
        clauses, timings = assistant.events(began, "clause"), assistant.events(began, "timings")
        return {
            "assistant": assistant.name,
            "clip": clip.name,
            "said": clip.text,
            "began": said.start,
            "requests": len(heard),
            "cuts": len(assistant.events(said.end + 1, "done", outcome="interrupted")),
            "heard": " ".join(event["text"].strip() for event in heard),
            "reflex": bool(clauses) and not self.replies.gave(clauses[0]["text"]),
            "ms": (answered - said.end) * 1000 if answered > said.end else math.inf,
            "spoke_early": answered <= said.end,
            "heard_ms": (heard[-1]["seen"] - said.end) * 1000 if heard else math.inf,
            "timings": timings[-1]["timings"] if timings else {},
            "events": timeline(assistant.events(began), said.end),
        }

    def warm_up(self, assistant: Assistant) -> None:
        """One exchange with the model, which is not counted."""
        trial = self.exchange(assistant, clips.for_the_model(), FIRST_ANSWER_PATIENCE_SECONDS)
        if trial["ms"] == math.inf:
            print(f"  {assistant.name} did not answer the warm-up: {', '.join(trial['events'])}")
        self.wait_for_silence()
        assistant.calm_down()

    def tidy(self, assistant: Assistant) -> None:
        """Between two trials."""
        if isinstance(assistant, Jarvis):
            assistant.tidy()
        else:
            self._hush_for_good(assistant)
        assistant.calm_down()

    def _hush_for_good(self, assistant: Assistant) -> None:
        """The rest of a request that was cut in two may be answered late, and would pass for the next one's answer."""
        while True:
            began = time.monotonic()
            self.wait_for_silence()
            assistant.calm_down(ANSWER_PATIENCE_SECONDS)
            time.sleep(LATE_ANSWER_SECONDS)
            if not assistant.events(began):
                return
            assistant.hush()

    def wait_for_silence(self) -> None:
        self.speaker.wait_for_silence(time.monotonic(), 0.3)


def _cue_length(samples: Signal, onset: int) -> int:
    """In samples, if the sound at `onset` begins with the waveform of a cue. Otherwise 0."""
    sound = samples[max(onset - RATE // 100, 0) : onset + RATE // 20]
    for known in CUES:
        opening = known[: RATE // 20]
        likeness = np.abs(np.correlate(sound, opening)).max() / np.linalg.norm(sound) / np.linalg.norm(opening)
        if likeness > CUE_LIKENESS:
            return len(known)
    return 0
