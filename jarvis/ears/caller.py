"""Which of an utterance's sound is the caller's, while others talk. The margins were tuned on the tuning half."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from jarvis.audio.pcm import Samples
from jarvis.audio.talkers import SYLLABLE_FRAMES, Loudness, Talkers

WORD_FRAMES = 50
"""Another's loudest syllable may reach the caller's level, but seldom for this long."""
TO_GO_ON_DB = 3.0
"""Once the caller has paused, it takes this much more to be them again."""
SYLLABLE_DB, SYLLABLE_TO_WORD_FRAMES = 1.0, 30
"""A syllable is the caller's if it is this far above the floor, and a word reaches the floor this soon."""
SOFT_BEFORE_FRAMES, SOFT_AFTER_FRAMES = 20, 30
"""Only the vowels stand out, so this much around them is kept. No more: a recognizer follows the first voice."""


class Caller:
    def __init__(self) -> None:
        self._syllable, self._word = Loudness(), Loudness(WORD_FRAMES)
        self._syllables_db: list[float] = []
        self._words_db: list[float] = []
        self._peak_db = self._floor_db = -math.inf
        self._request_start = 0

    def feed(self, frame: Samples, talkers: Talkers, has_paused: bool) -> bool:
        """Whether it is loud enough to be the caller's."""
        self._syllables_db.append(self._syllable(frame))
        self._words_db.append(level_db := self._word(frame))
        self._peak_db = max(self._peak_db, level_db)
        self._floor_db = talkers.request_floor_db(self._peak_db)
        return level_db > self._floor_db + (TO_GO_ON_DB if has_paused else 0)

    def wake_word_is_over(self) -> None:
        """Its level must not linger, and make a request of what the others say next."""
        self._word, self._peak_db, self._request_start = Loudness(WORD_FRAMES), -math.inf, len(self._words_db)

    def sound(self, frames: list[Samples], first: int) -> Samples:
        """From the `first` of the frames fed. What lies between the phrases is silenced, and what follows cut off."""
        if self._floor_db == -math.inf:
            return np.concatenate(frames[first:])
        words_db = np.pad(self._words_db, (0, SYLLABLE_TO_WORD_FRAMES - 1), "edge")
        is_in_a_word = sliding_window_view(words_db, SYLLABLE_TO_WORD_FRAMES).max(axis=1) > self._floor_db
        is_kept = np.zeros(len(frames), bool)
        for at in np.flatnonzero(is_in_a_word & (np.array(self._syllables_db) > self._floor_db + SYLLABLE_DB)):
            is_wake_word = at < self._request_start + SYLLABLE_FRAMES // 3
            is_kept[max(at - SOFT_BEFORE_FRAMES, 0) : at + (1 if is_wake_word else SOFT_AFTER_FRAMES)] = True
        return (np.array(frames) * is_kept[:, None])[first : len(np.trim_zeros(is_kept, "b"))].ravel()
