"""Who is talking in the room: the caller, who woke him, and others, such as a radio. They are told apart by level.

The margins were tuned on the benchmark's tuning half, with a reader 6 to 18 dB under the caller.
"""

import math
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jarvis.audio.pcm import FRAME, Samples, level_db
from jarvis.audio.tape import Heard

SYLLABLE_FRAMES = 15
WAKE_WORD_FRAMES = 120
WAKE_WORD_TAIL_FRAMES = 30
HUSH_FRAMES = 48
"""Of those around the wake word. People stop talking for it, and a radio seldom pauses for so long just then."""

LEAST_OVER_USUAL_DB = 5.5
"""If the wake word is no further above the others' usual level, level says nothing."""
CLEAR_LEAD_DB = 8.0
"""If it is no further above their peaks, they may be the caller, who spoke just before and then called louder."""
SAME_VOICE_DB, AROUND_SAME_VOICE_FRAMES = 5.0, 40
"""Earlier speech this near the wake word's level may have been the caller's, as after a call that he missed."""

# The floor of a request.
FLOOR_SHARE = 0.25
"""Of the way from the others' usual level to the wake word's."""
BELOW_REQUEST_DB, BELOW_OTHERS_DB = 6.0, 1.0

UNASKED_DB = 7.0, 9.0
"""How far above the others' peaks, and how far below the wake word, the caller's speech must reach."""

STIR_DB = 8.0
"""Until the room is this far above its quietest, no speech detector runs."""
FAINT_DB = 8.0
SILENT_DB = 15.0
PEAK_PERCENTILE, USUAL_PERCENTILE = 98, 70

# Frames of the others' speech.
ENOUGH_FRAMES, REMEMBERED_FRAMES = 250, 1500
FAINT_RUN_FRAMES = 400
"""Someone who turns away has finished by then, so faint speech that runs on for longer is another's."""

# Frames in a row with no speech.
REQUEST_OVER_FRAMES = 100
GONE_FRAMES, UNSURE_GONE_FRAMES = 500, 200


class Talkers(NamedTuple):
    """Levels of syllables in dBFS, as `Loudness` gives them."""

    caller_db: float | None = None
    others_db: float | None = None
    """Both are peaks."""
    usual_db: float = -math.inf
    """The others'. It depends far less on who they are."""
    have_hushed: bool = False
    are_mostly_faint: bool = False
    """But for speech at the caller's own level, which `usual_db` then leaves out. Only a request counts on it."""

    @property
    def lead_db(self) -> float:
        """Infinite if nobody else talks, or if no wake word has told the caller's level."""
        return math.inf if self.caller_db is None or self.others_db is None else self.caller_db - self.others_db

    @property
    def _stands_clear(self) -> bool:
        return self.lead_db >= CLEAR_LEAD_DB or self.are_mostly_faint

    @property
    def can_be_told_apart(self) -> bool:
        if self.others_db is None or (self.have_hushed and not self._stands_clear):
            return False
        return self.caller_db is None or self.caller_db - self.usual_db >= LEAST_OVER_USUAL_DB

    def request_floor_db(self, request_db: float) -> float:
        """Within a request that has so far peaked at that level, a louder half second is the caller's."""
        if self.others_db is None or not self.can_be_told_apart:
            return -math.inf
        if self.caller_db is None:
            return self.others_db - BELOW_OTHERS_DB
        floor_db = self.usual_db + FLOOR_SHARE * (self.caller_db - self.usual_db)
        return floor_db if self._stands_clear else min(floor_db, request_db - BELOW_REQUEST_DB)

    def unasked_floor_db(self, for_anyone: bool = False) -> float:
        """Only louder speech may interrupt him, or follow up, with no wake word."""
        above, below = UNASKED_DB
        if self.others_db is None:
            return -math.inf
        if for_anyone:
            return self.others_db + above
        if self.caller_db is None or self.lead_db < CLEAR_LEAD_DB:
            return math.inf
        return max(self.others_db + above, self.caller_db - below)


class Loudness:
    """Call it with each frame, for the level of the last so many."""

    def __init__(self, frames: int = SYLLABLE_FRAMES) -> None:
        self._powers = deque([0.0] * frames, frames)

    def __call__(self, frame: Samples) -> float:
        self._powers.append(10 ** (level_db(frame) / 10))
        return 10 * math.log10(sum(self._powers) / len(self._powers))


class _Spoken(NamedTuple):
    position: int
    level_db: float


class _RequestSoFar:
    """The speech that runs on from a wake word. It shows up others who were silent before it."""

    def __init__(self, woke_at: int, caller_db: float) -> None:
        self._begins_at, self._caller_db = woke_at + WAKE_WORD_TAIL_FRAMES * FRAME, caller_db
        self._peak_db = -math.inf
        self.faint: list[_Spoken] = []
        """Since it was last loud."""

    def add(self, spoken: _Spoken) -> None:
        if spoken.position >= self._begins_at:
            # Its own peak, because many people say the wake word louder than the rest.
            self._peak_db = min(max(self._peak_db, spoken.level_db), self._caller_db)
            self.faint = [*self.faint, spoken] if spoken.level_db < self._peak_db - FAINT_DB else []


def _faint_rest(levels_db: NDArray[np.float64], caller_db: float) -> NDArray[np.float64] | None:
    """Without what may have been the caller's, if enough is left and it is clearly under them."""
    is_loud = levels_db > caller_db - SAME_VOICE_DB
    rest_db = levels_db[np.convolve(is_loud, np.ones(2 * AROUND_SAME_VOICE_FRAMES + 1), "same") == 0]
    is_faint = len(rest_db) >= ENOUGH_FRAMES and np.percentile(rest_db, PEAK_PERCENTILE) <= caller_db - CLEAR_LEAD_DB
    return rest_db if is_faint else None


class TalkerTracker:
    """Speech that goes on while he listens to nobody is the others'. It keeps levels, and no sound."""

    def __init__(self, is_speech: Callable[[Samples], bool]) -> None:
        self._is_speech, self._loudness = is_speech, Loudness()
        self._lock = threading.Lock()
        self._quietest_db = math.inf
        self._recent_db = deque([-math.inf], maxlen=WAKE_WORD_FRAMES)
        self._others: deque[_Spoken] = deque(maxlen=REMEMBERED_FRAMES)
        self._request: _RequestSoFar | None = None
        self._caller_db: float | None = None
        self._others_db: float | None = None
        """Worked out when it is asked for, and None again whenever it is out of date."""
        self._usual_db, self._are_mostly_faint = -math.inf, False
        self._listeners = self._quiet_frames = 0
        self._recent_quiet: deque[bool] = deque(maxlen=WAKE_WORD_FRAMES + WAKE_WORD_TAIL_FRAMES)
        self._tail_frames, self._have_hushed = 0, False

    @property
    def talkers(self) -> Talkers:
        with self._lock:
            return self._talkers()

    def feed(self, position: int, heard: Heard) -> None:
        """Whole frames, which start at that position."""
        if not (count := len(heard.voice) // FRAME):
            return
        block_db = level_db(heard.voice)
        self._quietest_db = min(self._quietest_db + count / 100, block_db)  # It rises by 1 dB a second.
        with self._lock:
            if block_db < self._quietest_db + STIR_DB and not self._others:
                self._recent_db.extend([block_db] * count)
                self._on_quiet(count)
                return
            for at in range(0, len(heard.voice), FRAME):
                self._on_frame(position + at, heard.voice[at : at + FRAME], bool(heard.echo[at : at + FRAME].any()))

    def woke(self, position: int) -> None:
        with self._lock:
            self._caller_db, self._others_db = max(self._recent_db), None
            self._tail_frames, self._have_hushed = WAKE_WORD_TAIL_FRAMES, False
            self._request = _RequestSoFar(position, self._caller_db)
            self._forget_since(position - WAKE_WORD_FRAMES * FRAME)

    def forget(self) -> None:
        with self._lock:
            self._forget_since(0)

    @contextmanager
    def listening(self, since: int) -> Iterator[None]:
        """What is said from that position on may be meant for him."""
        with self._lock:
            self._listeners += 1
            self._forget_since(since)
        try:
            yield
        finally:
            with self._lock:
                self._listeners -= 1

    def _talkers(self) -> Talkers:
        if self._others_db is None and len(self._others) >= ENOUGH_FRAMES:
            levels_db = np.array([spoken.level_db for spoken in self._others])
            faint_db = None if self._caller_db is None else _faint_rest(levels_db, self._caller_db)
            self._others_db = float(np.percentile(levels_db, PEAK_PERCENTILE))
            self._usual_db = float(np.percentile(levels_db if faint_db is None else faint_db, USUAL_PERCENTILE))
            self._are_mostly_faint = faint_db is not None
        return Talkers(self._caller_db, self._others_db, self._usual_db, self._have_hushed, self._are_mostly_faint)

    def _on_frame(self, position: int, frame: Samples, has_echo: bool) -> None:
        self._recent_db.append(level := self._loudness(frame))
        if has_echo:  # What is left of his own voice may hide the others, or pass for them.
            if (others_db := self._talkers().others_db) is not None:
                self._quiet_frames *= level < others_db - SILENT_DB
                self._on_quiet(1)
        elif not self._is_speech(frame):
            self._on_quiet(1)
        else:
            self._quiet_frames = 0
            self._note_hush(False, 1)
            self._on_speech(_Spoken(position, level))

    def _on_speech(self, spoken: _Spoken) -> None:
        if not self._listeners:
            self._others.append(spoken)
            self._others_db = None
        elif self._request:
            self._request.add(spoken)
            if len(self._request.faint) == FAINT_RUN_FRAMES:
                self._others.extend(self._request.faint[-ENOUGH_FRAMES:])
                self._others_db = self._request = None

    def _on_quiet(self, frames: int) -> None:
        self._quiet_frames += frames
        self._note_hush(True, frames)
        if self._quiet_frames >= REQUEST_OVER_FRAMES:
            self._request = None
        if self._others and self._quiet_frames >= UNSURE_GONE_FRAMES:
            talkers = self._talkers()
            if talkers.others_db is None or talkers.lead_db < CLEAR_LEAD_DB or self._quiet_frames >= GONE_FRAMES:
                self._forget_since(0)

    def _note_hush(self, is_quiet: bool, frames: int) -> None:
        self._recent_quiet.extend([is_quiet] * frames)
        if self._tail_frames > 0:
            self._tail_frames -= frames
            self._have_hushed = self._tail_frames <= 0 and sum(self._recent_quiet) >= HUSH_FRAMES

    def _forget_since(self, position: int) -> None:
        while self._others and self._others[-1].position >= position:
            self._others.pop()
            self._others_db = None
