"""Taking his own voice out of the microphone."""

from collections import deque
from collections.abc import Callable

import numpy as np

from jarvis.audio.doubt import Doubt
from jarvis.audio.pcm import FRAME, Samples, to_samples, to_signal
from jarvis.audio.tape import Heard
from jarvis.core.messages import RATE

Canceller = Callable[[Samples, Samples], Heard]
"""From a frame of the microphone and a frame of the speaker."""

TAIL_FRAMES = 60
MOST_LEAD_FRAMES = 30
MONITOR_HOLD_FRAMES = 8
"""A speaker's monitor may be as late as the echo itself, so the microphone waits this long for it."""
# For looking for the wake word in what was played: how much is kept, how late it counts, and the detector's delay.
KEPT_FRAMES, LATELY_FRAMES, AFTER_FRAMES = 300, 120, 30
_SILENCE = np.zeros(FRAME, np.int16)


class EchoCanceller:
    """Two cancellers side by side: a linear one that spares the user's voice, and WebRTC's, which spares no echo."""

    def __init__(self) -> None:
        from pywebrtc_audio import AudioProcessor

        from jarvis.audio.kalman import KalmanFilter

        self._webrtc = AudioProcessor(RATE, echo_cancellation=True)
        self._linear = KalmanFilter()
        self._doubt = Doubt()

    def __call__(self, near: Samples, far: Samples) -> Heard:
        heard, played = to_signal(near), to_signal(far)
        voice, strict = self._linear.subtract_echo(heard, played), self._webrtc.process(near, far)
        if self._doubt.may_be_echo(heard, played, self._linear.estimate, self._linear.has_moved):
            strict = _SILENCE
        return Heard(to_samples(voice), strict, to_samples(heard - voice))


class EchoPath:
    """Pairs each frame of the microphone with the frame that was handed to the speaker at about that time.

    The pairing stays fixed for as long as both streams run smoothly, because a canceller must learn the delay anew
    whenever it moves. `captured` and `played` are called by the devices' threads.
    """

    def __init__(self, canceller: Canceller) -> None:
        self._canceller = canceller
        self._references: deque[tuple[int, Samples]] = deque(maxlen=1000)
        self._captured_samples = 0
        self._cleaned_frames = 0
        self._next_frame: int | None = None
        self._tail = 0
        self._held = np.zeros(0, np.int16)
        self._paired: deque[Samples] = deque(maxlen=KEPT_FRAMES)
        self.is_monitored = False
        """What is `played` is the speaker's monitor, which has other programs' sound as well as his own."""

    def monitor(self, on: bool) -> None:
        if on != self.is_monitored:
            self.is_monitored = on
            self.realign()

    @property
    def _hold_frames(self) -> int:
        return MONITOR_HOLD_FRAMES if self.is_monitored else 0

    def realign(self) -> None:
        self._next_frame = None

    def captured(self, samples: int) -> None:
        self._captured_samples += samples

    def played(self, reference: Samples) -> None:
        now, frame = self._captured_samples // FRAME - self._hold_frames, self._next_frame
        # As early as can be, since an echo that seems to come before its cause can't be cancelled.
        if frame is None:
            frame = now
        elif not now <= frame <= now + MOST_LEAD_FRAMES:
            frame = now + 1
        self._references.append((frame, reference))
        self._next_frame = frame + 1

    def clean(self, block: Samples) -> Heard:
        if self.is_monitored or len(self._held):
            block = np.concatenate([self._held, block])
            block, self._held = np.split(block, [max(len(block) - self._hold_frames * FRAME, 0)])
        if not len(block) or (not self._references and not self._tail):
            self._cleaned_frames += len(block) // FRAME
            return Heard(block, block, np.zeros_like(block))
        frames = [self._clean_frame(frame) for frame in block.reshape(-1, FRAME)]
        return Heard(*np.concatenate(frames, axis=1))

    def has_just_played(self, detector: Callable[[Samples], bool]) -> bool:
        """Whether the wake word came from the speaker. After a stutter, the cancellers let a moment of echo through."""
        found = [detector(frame) for frame in (*self._paired, *[_SILENCE] * AFTER_FRAMES)]
        return any(found[-LATELY_FRAMES - AFTER_FRAMES :])

    def _clean_frame(self, near: Samples) -> Heard:
        far = _SILENCE
        while self._references and self._references[0][0] <= self._cleaned_frames:
            far = self._references.popleft()[1]
        self._cleaned_frames += 1
        self._paired.append(far)
        self._tail = TAIL_FRAMES if np.count_nonzero(far) else max(self._tail - 1, 0)
        return self._canceller(near, far) if self._tail else Heard(near, near, _SILENCE)
