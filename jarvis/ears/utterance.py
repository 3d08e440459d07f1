"""Following one utterance frame by frame: where it starts, pauses and goes on."""

import math

import numpy as np

from jarvis.audio.pcm import FRAME, FRAME_SECONDS, Samples
from jarvis.audio.talkers import CLEAR_LEAD_DB, Talkers
from jarvis.core.messages import Paused, Report, Silence, Sustained, Voiced
from jarvis.ears.caller import Caller

TO_START_FRAMES = 8
TO_GO_ON_FRAMES = 5
TO_SUSTAIN_FRAMES = 90
TAIL_FRAMES = 12
"""A word's last consonant may come this long after a gap, and be too brief to count as going on."""
BREATH_FRAMES = 25
PRE_ROLL_FRAMES = 35
QUICK_PAUSE_FRAMES, SLOW_PAUSE_FRAMES = 2, 10
"""A short request is transcribed at the least pause. In a long one a pass costs more, so brief gaps are let by."""
SHORT_REQUEST_FRAMES = 350
SILENCE_REPORT_FRAMES = 4
ENDING_FRAMES, ENDING_TAIL_FRAMES = 50, 20
"""How it sounded is judged this far into a pause, when the words are known and a reflex has been answered."""
LONGEST_FRAMES, LONGEST_AFTER_WAKE_WORD_FRAMES = 5500, 4500
LONGEST_AMONG_OTHERS_FRAMES, LONGEST_AMONG_LOUD_OTHERS_FRAMES = 2000, 700
AMONG_OTHERS_PAUSE_FRAMES, AMONG_OTHERS_PRE_ROLL_FRAMES = 15, 60
"""The caller is then known by half a second's level, which rises and falls late."""
WAKE_WORD_LENGTH_FRAMES = 30, 100
"""Its shortest and longest."""
WAKE_WORD_END_FRAMES = 10, 30
"""It is usually over, and surely over, this long after it was recognized."""

ALONE = Talkers()


class Utterance:
    def __init__(self, since: int, after_wake_word: bool = False) -> None:
        self._since, self._after_wake_word = since, after_wake_word
        self._frames: list[Samples] = []
        self._caller, self._talkers = Caller(), ALONE
        self._origin = 0
        self._breath_start = self._last_speech = -BREATH_FRAMES - 1
        self._start: int | None = None
        self._earliest = self._end = 0
        self._fresh_speech = self._speech = self._quiet = 0
        self._speaking = False
        self.closed = False

    def feed(
        self, position: int, frame: Samples, is_speech: bool, now: float, talkers: Talkers = ALONE
    ) -> list[Report]:
        index = len(self._frames)
        self._origin, self._talkers = position - index * FRAME, talkers
        self._frames.append(frame)
        if self._after_wake_word and index == self._woke + WAKE_WORD_END_FRAMES[0]:
            self._caller.wake_word_is_over()
        is_speech &= self._caller.feed(frame, talkers, has_paused=self._start is not None and not self._speaking)
        if index - self._last_speech > BREATH_FRAMES:
            if self._start is None and self._began_with_the_wake_word(self._breath_start):
                self._earliest = self._last_speech + TAIL_FRAMES
            self._breath_start, self._fresh_speech = index, 0
        if is_speech and (self._after_wake_word or self._is_gated or position >= self._since):
            self._last_speech = index
        if index < self._woke + (WAKE_WORD_END_FRAMES[0] if self._began_with_the_wake_word(self._breath_start) else 0):
            return []
        if self._is_too_long(index):
            return self.close(now, ran_on=talkers.others_db is not None)
        return self._on_speech(index) if is_speech else self._on_quiet(now)

    def close(self, now: float, ran_on: bool = False) -> list[Report]:
        self.closed = True
        return [self._pause(now, ran_on), Silence(math.inf)] if self._speaking else [Silence(math.inf)]

    def ending(self) -> Samples | None:
        """The speech so far, once in each long pause. Not among others, whose voices would be judged too."""
        if self._start is None or len(self._frames) != self._end + ENDING_FRAMES or self._talkers.others_db is not None:
            return None
        first = max(self._start - PRE_ROLL_FRAMES, self._earliest)
        return np.concatenate(self._frames[first : self._end + ENDING_TAIL_FRAMES])

    @property
    def _woke(self) -> int:
        return (self._since - self._origin) // FRAME

    @property
    def _is_gated(self) -> bool:
        return self._talkers.can_be_told_apart

    def _began_with_the_wake_word(self, start: int) -> bool:
        return self._after_wake_word and 0 <= start <= min(self._woke - WAKE_WORD_LENGTH_FRAMES[0], self._last_speech)

    def _is_too_long(self, index: int) -> bool:
        if self._talkers.others_db is None:
            return index >= (LONGEST_AFTER_WAKE_WORD_FRAMES if self._after_wake_word else LONGEST_FRAMES)
        longest = (
            LONGEST_AMONG_LOUD_OTHERS_FRAMES if self._talkers.lead_db < CLEAR_LEAD_DB else LONGEST_AMONG_OTHERS_FRAMES
        )
        return self._start is not None and index - max(self._start, self._woke) >= longest

    def _on_speech(self, index: int) -> list[Report]:
        self._fresh_speech += 1
        reports: list[Report] = []
        if not self._speaking:
            is_tail = self._start is not None and index - self._end <= TAIL_FRAMES
            if not is_tail and self._fresh_speech < (TO_START_FRAMES if self._start is None else TO_GO_ON_FRAMES):
                self._quiet += 1
                return []
            self._speaking = True
            if self._start is None:
                self._start = self._breath_start
            elif self._was_only_the_wake_word(self._start):
                self._earliest, self._start = self._end + TAIL_FRAMES, index - TO_GO_ON_FRAMES + 1
            reports.append(Voiced(self._origin + self._start * FRAME))
        self._quiet, self._end = 0, index + 1
        self._speech += 1
        return [*reports, Sustained()] if self._speech == TO_SUSTAIN_FRAMES else reports

    def _was_only_the_wake_word(self, start: int) -> bool:
        is_around_the_wake = self._began_with_the_wake_word(start) and self._end <= self._woke + WAKE_WORD_END_FRAMES[1]
        return is_around_the_wake and self._end - start <= WAKE_WORD_LENGTH_FRAMES[1] and self._quiet >= BREATH_FRAMES

    def _on_quiet(self, now: float) -> list[Report]:
        self._quiet += 1
        if not self._speaking:
            return [] if self._quiet % SILENCE_REPORT_FRAMES else [Silence(self._quiet * FRAME_SECONDS)]
        is_short = self._end - (self._start or 0) < SHORT_REQUEST_FRAMES
        enough = AMONG_OTHERS_PAUSE_FRAMES if self._is_gated else QUICK_PAUSE_FRAMES if is_short else SLOW_PAUSE_FRAMES
        return [self._pause(now)] if self._quiet >= enough else []

    def _pause(self, now: float, ran_on: bool = False) -> Paused:
        self._speaking, self._fresh_speech = False, 0
        start = self._start or 0
        first = max(start - (AMONG_OTHERS_PRE_ROLL_FRAMES if self._is_gated else PRE_ROLL_FRAMES), self._earliest)
        samples = self._caller.sound(self._frames, first)
        over = max(len(self._frames), self._end + TAIL_FRAMES)
        woke_at = (self._woke - first) * FRAME if self._began_with_the_wake_word(start) else None
        return Paused(
            samples.tobytes(), self._origin + over * FRAME, now - self._quiet * FRAME_SECONDS, woke_at, ran_on
        )
