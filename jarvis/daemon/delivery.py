"""Getting a reply's clauses synthesized and played, in order, and knowing how far he got."""

import base64
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from jarvis.core.messages import Finished, Hold, LastPiece, Piece, Play, Sounding, Speech, Synthesize
from jarvis.daemon.backstage import Backstage
from jarvis.daemon.crew import Task

Sink = Literal["speaker", "browser", "text"]

AHEAD_SECONDS = 8.0
"""Synthesis stays this far ahead: enough for no gap, and little to waste when he is interrupted."""


@dataclass
class Line:
    text: str
    offset: int
    unsent: list[Speech] = field(default_factory=list)
    made_seconds: float = 0.0
    seconds: float = 0.0
    """Of its whole sound: an estimate while that is still being made."""
    is_released: bool = False
    """On disk, and so allowed out."""

    @property
    def end(self) -> int:
        return self.offset + len(self.text)


def heard_offset(line: Line, fraction: float) -> int:
    """Where a cut falls in a line that was played up to `fraction`: after the last whole word."""
    if fraction >= 0.95:
        return line.end
    ends = [word.end() for word in re.finditer(r"\S+", line.text) if word.end() <= fraction * len(line.text)]
    return line.offset + max(ends, default=0)


class Delivery:
    def __init__(
        self,
        backstage: Backstage,
        sink: Sink,
        emit: Callable[..., None],
        on_first_speech: Callable[[], None],
        on_out: Callable[[int | None], None],
        rings: bool = False,
    ) -> None:
        self._backstage, self.sink, self._emit, self._rings = backstage, sink, emit, rings
        self._on_first_speech, self._on_out = on_first_speech, on_out
        self._voice: Task | None = None
        self._foreseen: Line | None = None
        self._play: Task | None = None
        self._synthesized = self._sent = 0
        self._sounding = -1
        self._sounding_since = 0.0
        self._held_at: float | None = None
        self._is_written = self._is_sent = False
        self._alarms: list[Callable[[], None]] = []
        self.lines: list[Line] = []
        self.is_out = False
        """All of it has reached the user."""

    @property
    def has_sounded(self) -> bool:
        return self._sounding >= 0

    @property
    def is_playing(self) -> bool:
        return self._play is not None

    @property
    def is_held(self) -> bool:
        return self._held_at is not None

    @property
    def recent_text(self) -> str:
        return "".join(line.text for line in self.lines[max(self._sounding - 1, 0) : self._sounding + 1])

    @property
    def heard(self) -> int:
        """How many characters of the reply have reached the user."""
        if self.sink != "speaker":
            return self.lines[self._sent - 1].end if self._sent else 0
        if not self.has_sounded:
            return 0
        line = self.lines[self._sounding]
        return heard_offset(line, ((self._held_at or time.monotonic()) - self._sounding_since) / line.seconds)

    def add(self, text: str) -> Line:
        """Synthesis starts at once, even for a guess."""
        if (line := self._foreseen) and line.text.strip() == text.strip():
            self._foreseen, line.text = None, text
            return line
        self._forget_the_foreseen()
        self.lines.append(line := Line(text, self.lines[-1].end if self.lines else 0))
        self._synthesize()
        return line

    def foresee(self, text: str) -> None:
        """Synthesizes a first line that `add` has yet to confirm."""
        if self._foreseen or not self.lines:
            self._foreseen = self.add(text)

    def _forget_the_foreseen(self) -> None:
        if self._foreseen:
            self.drop()
            self._foreseen, self._voice, self._synthesized, self.lines = None, None, 0, []

    def release(self, line: Line) -> None:
        line.is_released = True
        self._send()

    def close(self) -> None:
        """No more lines will come."""
        self._forget_the_foreseen()
        self._is_written = True
        self._send()

    def drop(self) -> None:
        if self._voice:
            self._voice.drop()

    def hold(self, on: bool) -> None:
        now = time.monotonic()
        self._sounding_since += now - (self._held_at or now)
        self._held_at = now if on else None
        if self._play:
            self._play.tell(Hold(on))

    def interpose(self, text: str, on_sounding: Callable[[], None]) -> None:
        """Rings and says `text` at the end of the current sentence, and then goes on."""
        self._alarms.append(on_sounding)
        number = -len(self._alarms)

        def on_speech(report: Finished) -> None:
            if self._play:
                self._play.tell(Piece(number, report.result, alarm=True))

        self._backstage.crew.give("voice", Synthesize(text, self._backstage.language), on_speech)

    def _synthesize(self) -> None:
        if self.sink == "text" or self._voice or self._synthesized == len(self.lines):
            return
        ahead = sum(line.seconds for line in self.lines[self._sounding + 1 :])
        if self.sink == "browser" or ahead < AHEAD_SECONDS:
            is_awaited = self.sink == "speaker" and not self._synthesized
            order = Synthesize(self.lines[self._synthesized].text, self._backstage.language, is_awaited)
            self._voice = self._backstage.crew.give("voice", order, self._on_speech)

    def _on_speech(self, report: Speech | Finished) -> None:
        line, speech = self.lines[self._synthesized], report if isinstance(report, Speech) else report.result
        if speech.pcm:
            line.unsent.append(speech)
        line.made_seconds += speech.seconds
        line.seconds = line.made_seconds + speech.seconds_to_come
        if isinstance(report, Finished):
            self._voice, self._synthesized = None, self._synthesized + 1
        self._send()
        self._synthesize()

    def _send(self) -> None:
        while self._sent < len(self.lines) and (line := self.lines[self._sent]).is_released:
            while line.unsent:
                self._send_speech(line, line.unsent.pop(0))
            if self.sink != "text" and self._sent == self._synthesized:
                return
            self._sent += 1
        if self._is_written and self._sent == len(self.lines) and not self._is_sent:
            self._is_sent = True
            if self._play:
                self._play.tell(LastPiece())
            else:
                self._finish(None)

    def _send_speech(self, line: Line, speech: Speech) -> None:
        if self._backstage.machine.state != "speaking":
            self._on_first_speech()
        if self.sink == "browser":
            pcm = base64.b64encode(speech.pcm).decode()
            self._emit("audio", public=False, offset=line.offset, length=len(line.text), rate=speech.rate, pcm=pcm)
            return
        first = not self._play
        self._play = self._play or self._backstage.crew.give("play", Play(), self._on_play)
        if first and self._held_at:
            self._play.tell(Hold(True))
        ends_sentence = line.text.rstrip().endswith(tuple(".!?…"))
        self._play.tell(Piece(self._sent, speech, ends_sentence, alarm=self._rings and first))

    def _on_play(self, report: Any) -> None:
        match report:
            case Sounding(number) if number < 0:
                self._alarms[-number - 1]()
            case Sounding(number) if number != self._sounding:
                line = self.lines[number]
                self._sounding, self._sounding_since = number, self._held_at or time.monotonic()
                self._emit("playing", offset=line.offset, length=len(line.text), seconds=round(line.seconds, 3))
                self._synthesize()
            case Finished(position):
                self._finish(position)

    def _finish(self, position: int | None) -> None:
        self._play, self.is_out = None, True
        self._on_out(position)
