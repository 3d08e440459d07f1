"""The room, the fake model server, and one clock for what is said and what is answered.

The room is a private PulseAudio server with noise at -55 dBFS. Its two null sinks are recorded all the time. A clip is
found in the room's recording by cross-correlation, and a sound is any sample of the speaker's above -40 dBFS.
"""

import math
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from bench import clips
from bench.assistants import Assistant, Jarvis, Pipecat
from bench.clips import Clip
from bench.replies import Replies
from bench.report import Trial, timeline
from jarvis.audio.cues import cue
from jarvis.audio.pcm import Signal, to_signal
from jarvis.testing.pulse import PulseRoom
from jarvis.testing.recording import AUDIBLE, RATE

NOISE_DBFS = -55
ANSWER_PATIENCE_SECONDS = 15
FIRST_ANSWER_PATIENCE_SECONDS = 40
LATE_ANSWER_SECONDS = 1.5
CUES = [to_signal(cue(name, RATE)) for name in ("chime", "waiting")]
CUE_LIKENESS = 0.9
# Enough of the recording to tell a cue from speech, and for a late block to be put at its true time.
HINDSIGHT_SECONDS = 0.25


class Said(NamedTuple):
    start: float
    end: float


class Studio:
    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="jarvis-bench-")))
            self.room = stack.enter_context(PulseRoom(noise_dbfs=NOISE_DBFS))
            self.replies = Replies()
            self.server = stack.enter_context(self.replies.server)
            self.microphone = stack.enter_context(self.room.record("room"))
            self.speaker = stack.enter_context(self.room.record("speaker"))
            self._stack = stack.pop_all()
        self._variables = {**self.room.variables, "ANTHROPIC_BASE_URL": self.server.url}
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def jarvis(self, settings: str = "") -> Jarvis:
        return Jarvis(Path(tempfile.mkdtemp(dir=self.folder)), self._variables, settings)

    def pipecat(self) -> Pipecat:
        return Pipecat(Path(tempfile.mkdtemp(dir=self.folder)), self._variables)

    def say(self, clip: Clip, wake: bool = False) -> float:
        """Plays it to its end. Returns a time before it, for `when`."""
        began = time.monotonic()
        self.room.play(np.concatenate([clips.wake_word(), clip.signal]) if wake else clip.signal)
        return began

    def when(self, clip: Clip, began: float) -> Said:
        """This takes processor time, so ask once the thing being timed is over."""
        start = self.microphone.locate(clip.signal, began)
        return Said(start, start + clip.seconds)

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

    def exchange(self, assistant: Assistant, clip: Clip, patience_seconds: float = ANSWER_PATIENCE_SECONDS) -> Trial:
        """One request, timed from its last sound to the first of the answer, which is then cut off."""
        began = self.say(clip, wake=isinstance(assistant, Jarvis))
        answered = math.inf
        if assistant.wait_for(began, "playing", patience_seconds):
            deadline = time.monotonic() + 2
            while answered == math.inf and time.monotonic() < deadline:
                time.sleep(HINDSIGHT_SECONDS)
                answered = self.first_answer(began + HINDSIGHT_SECONDS)  # Not the last sound of a cancelled reply.
        assistant.hush()
        said = self.when(clip, began)
        heard = assistant.requests(began)
        clauses, timings = assistant.events(began, "clause"), assistant.events(began, "timings")
        return {
            "assistant": assistant.name,
            "clip": clip.name,
            "said": clip.text,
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
        weather = next(clip for clip in clips.commands() if clip.name == "whats-the-weather")
        trial = self.exchange(assistant, weather, FIRST_ANSWER_PATIENCE_SECONDS)
        if trial["ms"] == math.inf:
            print(f"  {assistant.name} did not answer the warm-up: {', '.join(trial['events'])}")
        self.wait_for_silence()
        assistant.calm_down()

    def hush_for_good(self, assistant: Assistant) -> None:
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
