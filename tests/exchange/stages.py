"""Simulated stages. A task may be slow, die, repeat a report, or go on reporting after it was dropped or killed.

Whatever a task makes carries the mark of where it came from, so that the judge can tell stale work by itself.
"""

import itertools
import math
import random

from jarvis.core import messages as m
from jarvis.core.turn import Answer, Proposal, Request, ToolCall, ToolResult
from jarvis.exchange.inputs import FromStage

BYTES_A_SECOND = 16
SAYINGS = (
    ["complete"] * 6 + ["unsure"] * 2 + ["unfinished", "stop", "mm-hm", "snooze", "and more", "", "echo", "dictate"]
)
SILENCES = (0.5, 0.9, 1.3, 2.5, 5.1)


class Task:
    def __init__(self, world, stage, order):
        self.world, self.stage, self.epoch, self.number, self.order = world, stage, order.epoch, order.task, order.body
        self.chance = chance = random.Random(f"{world.seed} {stage} {order.epoch} {order.task}")
        self.slowness = chance.choice([1] * 17 + [10, 10, 100])
        self.reports_to_live = chance.randrange(3) if chance.random() < 0.02 else math.inf
        self.is_wanted, self.is_over = True, False
        self._sequence = itertools.count(1)
        self._free_at = world.now
        self.start()

    def start(self):
        pass

    def told(self, instruction):
        pass

    def stop(self):
        """Dropped or killed. What it has sent, or is about to, may still arrive."""
        self.is_wanted = False
        self._is_late = self.chance.random() < 0.5

    def report(self, body, after_seconds=0.01):
        if self.is_over:
            return
        self._free_at = max(self._free_at, self.world.now) + after_seconds * self.slowness
        if (sequence := next(self._sequence)) > self.reports_to_live:
            self.is_over = True
            if self.chance.random() < 0.5:
                return  # It hangs, and nothing says so.
            body = m.Failed(f"The {self.stage} stage crashed.")
        self.is_over |= isinstance(body, m.Finished)
        report = FromStage(self.stage, m.Envelope(self.epoch, self.number, body, sequence))
        for delay in (0, self.chance.random()) if self.chance.random() < 0.03 else (0,):
            self.world.at(self._free_at + delay, self._arrive, report)

    def finish(self, result=None, after_seconds=0.01):
        self.report(m.Finished(result), after_seconds)

    def _arrive(self, report):
        if self.is_wanted or self._is_late:
            self.world.feed(report)


class Watch(Task):
    def start(self):
        if self.order.seconds is not None:
            self.world.at(self.world.now + self.order.seconds, self.finish, m.NobodySpoke())

    def hear_speech(self):
        self.finish(m.SpeechStarted(self.world.position))


class Record(Task):
    def start(self):
        pauses = self.chance.choice([0, 1, 1, 1, 1, 1, 2, 5])
        for pause in range(pauses):
            self.report(m.Voiced(self.world.position), 0.2)
            if self.chance.random() < 0.1:
                self.report(m.Sustained(), 0.9)
            pcm = f"{self.chance.choice(SAYINGS)}|e{self.epoch}p{pause}t{self.number}".encode()
            self.report(m.Paused(pcm, self.world.position + m.RATE, self.world.now), 0.7)
            if self.chance.random() < 0.3:
                self.report(m.Silence(0.2), 0.2)
                self.report(m.Silence(0.35), 0.3)
                if self.order.with_intonation:
                    self.report(m.Intonation(self.chance.choice([0.01, 0.5, 0.99])), 0.2)
        self._silences = iter(SILENCES)
        self._keep_quiet()

    def _keep_quiet(self):
        if self.is_wanted and (seconds := next(self._silences, None)):
            self.report(m.Silence(seconds), 0.4)
            self.world.at(self._free_at, self._keep_quiet)

    def told(self, instruction):
        self.report(m.Silence(math.inf))
        self.finish()


class Transcribe(Task):
    def start(self):
        saying, _, mark = self.order.pcm.decode().partition("|")
        text = {"": "", "echo": self.world.judge.last_played}.get(saying, f"{saying} {mark}")
        self.finish(m.Transcript(text), 0.3)


class Think(Task):
    def start(self):
        self._steps = enumerate(self.chance.choices(["clause", "clause", "tool"], k=self.chance.randrange(4)))
        if self.chance.random() < 0.2:
            self.report(m.Foreseen(f"{self.order.turn} {self.chance.randrange(2)}."), 0.3)
        self._go_on()

    def _go_on(self):
        for number, step in self._steps:
            if step == "tool":
                self._call = ToolCall(f"{self.order.turn} {number}", "tool", {})
                self.report(m.AboutToAct(self._call), 0.3)
                return
            self.report(m.Clause(f"{self.order.turn} {number}. "), 0.3)
        ending = self.chance.choice([{}] * 7 + [{"stop": True}, {"failure": "No."}, {"question": (Proposal("rm"),)}])
        self.finish(Answer(**ending))

    def told(self, instruction):
        self.world.judge.tool_runs(self.order.turn, self._call.id)
        self.report(m.Acted(self._call, ToolResult("done")), 0.2)
        self._go_on()


class Synthesize(Task):
    def start(self):
        speech = m.Speech(BYTES_A_SECOND // 2, self.order.text.encode())
        if self.order.in_parts:
            self.report(m.Speech(speech.rate, speech.pcm, seconds_to_come=speech.seconds), 0.1)
        self.finish(m.Synthesized(speech), 0.1)


class Play(Task):
    def start(self):
        self._pieces, self._is_held, self._is_busy, self._is_complete = [], False, False, False

    def told(self, instruction):
        match instruction:
            case m.Piece():
                self._pieces.append(instruction)
            case m.Hold(on):
                self._is_held = on
            case m.LastPiece():
                self._is_complete = True
        if not self._is_busy:
            self._play_next()

    def _finish_piece(self, piece):
        if self.is_wanted:
            self.world.judge.rings.hear(piece.speech.pcm.decode())
        self._play_next()

    def _play_next(self):
        self._is_busy = bool(self._pieces) and self.is_wanted and not self._is_held
        if self._is_busy:
            piece = self._pieces.pop(0)
            self.report(m.Sounding(piece.number))
            self.world.judge.rings.begin_to_play(piece)
            seconds = piece.speech.seconds + (piece.tune.after_seconds + 2 if piece.tune else 0)
            self.world.at(self.world.now + seconds, self._finish_piece, piece)
        elif self._is_complete and not self._pieces:
            self.finish(m.PlayedOut(self.world.position))


TASKS = {
    m.Watch: Watch,
    m.Record: Record,
    m.Transcribe: Transcribe,
    Request: Think,
    m.Synthesize: Synthesize,
    m.Play: Play,
}
