"""Following one utterance frame by frame: where it starts, pauses and goes on."""

import math

import numpy as np

from jarvis.audio.pcm import FRAME, FRAME_SECONDS, Samples
from jarvis.core.messages import Paused, Silence, Sustained, Voiced

# In frames of 10 ms.
TO_START = 8
TO_GO_ON = 5
TO_SUSTAIN = 90
TAIL = 12
"""A word's last consonant may come this long after a gap, and be too brief to count as going on."""
BREATH = 25
PRE_ROLL = 35
QUICK_PAUSE, SLOW_PAUSE = 4, 30
"""A short request is transcribed at the least pause. A long one has many, and each pass costs more."""
SHORT_REQUEST = 350
SILENCE_REPORT = 4
LONGEST = 6000
WAKE_WORD = 30, 100
"""Its shortest and longest."""
WAKE_WORD_END = 30
"""It may be recognized this long before it is over."""
AFTER_WAKE_WORD = 25


class Utterance:
    def __init__(self, since: int, reach_back: bool = False) -> None:
        self._since, self._reach_back = since, reach_back
        self._frames: list[Samples] = []
        self._origin = 0
        self._breath_start = self._last_speech = -BREATH - 1
        self._start: int | None = None
        self._earliest = self._end = 0
        self._fresh_speech = self._speech = self._quiet = 0
        self._speaking = False
        self.closed = False

    def feed(self, position: int, frame: Samples, is_speech: bool, now: float) -> list[object]:
        index = len(self._frames)
        self._origin = position - index * FRAME
        self._frames.append(frame)
        if index - self._last_speech > BREATH:
            self._breath_start, self._fresh_speech = index, 0
        if is_speech and (self._reach_back or position >= self._since):
            self._last_speech = index
        if position < self._since:
            return []
        if index >= LONGEST:
            return self.close(now)
        return self._on_speech(index) if is_speech else self._on_quiet(now)

    def _on_speech(self, index: int) -> list[object]:
        self._fresh_speech += 1
        reports: list[object] = []
        if not self._speaking:
            is_tail = self._start is not None and index - self._end <= TAIL
            if not is_tail and self._fresh_speech < (TO_START if self._start is None else TO_GO_ON):
                self._quiet += 1
                return []
            self._speaking = True
            if self._start is None:
                self._start = self._breath_start
            elif self._was_only_the_wake_word(self._start):
                self._earliest, self._start = self._end + TAIL, index - TO_GO_ON + 1
            reports.append(Voiced(self._origin + self._start * FRAME))
        self._quiet, self._end = 0, index + 1
        self._speech += 1
        return [*reports, Sustained()] if self._speech == TO_SUSTAIN else reports

    def _was_only_the_wake_word(self, start: int) -> bool:
        """Left in, it may be misheard as part of the request."""
        woke = (self._since - self._origin) // FRAME
        is_around_the_wake = start + WAKE_WORD[0] <= woke and self._end <= woke + WAKE_WORD_END
        return is_around_the_wake and self._end - start <= WAKE_WORD[1] and self._quiet >= AFTER_WAKE_WORD

    def _on_quiet(self, now: float) -> list[object]:
        self._quiet += 1
        if not self._speaking:
            return [] if self._quiet % SILENCE_REPORT else [Silence(self._quiet * FRAME_SECONDS)]
        is_short = self._end - (self._start or 0) < SHORT_REQUEST
        return [self._pause(now)] if self._quiet >= (QUICK_PAUSE if is_short else SLOW_PAUSE) else []

    def _pause(self, now: float) -> Paused:
        self._speaking, self._fresh_speech = False, 0
        pcm = np.concatenate(self._frames[max((self._start or 0) - PRE_ROLL, self._earliest) :]).tobytes()
        over = max(len(self._frames), self._end + TAIL)
        return Paused(pcm, self._origin + over * FRAME, now - self._quiet * FRAME_SECONDS)

    def close(self, now: float) -> list[object]:
        self.closed = True
        return [self._pause(now), Silence(math.inf)] if self._speaking else [Silence(math.inf)]
