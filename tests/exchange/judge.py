"""What must hold of any run. The judge sees only effects, and never the exchange itself."""

import math
import re
from collections import Counter
from pathlib import Path

from fsm.table import MAY_RUN
from jarvis.core import messages as m
from jarvis.core.turn import Request
from jarvis.exchange import effects, events

_HEADER, *_ROWS = map(str.split, (Path(__file__).parents[1] / "fixtures/transitions.txt").read_text().splitlines())
TABLE = {(row[0], event): target for row in _ROWS for event, target in zip(_HEADER, row[1:], strict=True)}
DICTATES_ON_SECONDS = 600
_RING = re.compile(r"<(\w+)>")
_TURN = re.compile(r"[0-9a-f]{12}")


class Broken(AssertionError):
    def __init__(self, rule, detail=""):
        super().__init__(f"{rule}: {detail}")
        self.rule = rule


def require(holds, rule, detail=""):
    if not holds:
        raise Broken(rule, detail)


class RingJudge:
    """Every ring is heard or kept."""

    def __init__(self):
        self.open, self.known, self.endings = {}, set(), Counter()
        self._stale = set()

    def come_due(self, due):
        self.open |= {each.id: each for each in due}
        self._stale |= {each.id for each in due if each.late_seconds and each.kind != "reminder"}

    def hear(self, text):
        self.known.update(_RING.findall(text))

    def begin_to_play(self, piece):
        names = _RING.findall(piece.speech.pcm.decode())
        require(self._stale.isdisjoint(names), "nothing stale", names)
        if piece.tune and piece.tune.name != "reminder":
            self.known.update(names[:1])

    def see(self, effect):
        match effect:
            case effects.RingsBegan(ids):
                require(self._stale.isdisjoint(ids), "nothing stale", ids)
            case effects.RingsShown(_, text):
                self.hear(text)
            case effects.RingsAnswered(ids) | effects.RingsMissed(ids):
                is_kept = isinstance(effect, effects.RingsMissed)
                require(is_kept or self.known >= set(ids), "a ring is heard or kept", ids)
                for name in ids:
                    require(self.open.pop(name, None), "one end a ring", name)
                    self.endings["kept" if is_kept else "answered"] += 1


class Judge:
    def __init__(self):
        self.state, self.epoch, self.is_paused = "cancelling", 0, False
        self.last_played = ""
        self.endings = Counter()
        self.turn = None
        """The request that has been heard, and is not done."""
        self.clients = set()
        """Those that have had no ending yet."""
        self.rings = RingJudge()
        self.replies, self.replies_before = 0, {}
        """How many requests have had their reply: by now, and when each client sent its own."""
        self.now, self.dictated_at = 0.0, -math.inf
        """The last moment of a dictation that the user has neither ended, nor called him since."""
        self.dictated_in, self.phrases_typed = None, 0
        """The epoch of the last dictation."""
        self._typing, self._last_phrase, self._heard_in = 0, None, {}
        self._done, self._tools, self._shown = set(), set(), set()

    def see(self, effect):
        self.rings.see(effect)
        match effect:
            case effects.Changed(state, event, epoch):
                require(TABLE[self.state, event] == state, "only pairs in the table", (self.state, event, state))
                require(epoch >= self.epoch, "the epoch never falls")
                is_cut_short = state == "idle" and epoch == self.dictated_in and self._typing
                require(not is_cut_short, "a dictation is typed to its end")
                self.state, self.epoch, self.is_paused = state, epoch, event == "pause"
            case effects.Give(stage, m.Envelope(body=order)):
                if isinstance(order, Request):
                    self._see_request(order)
                require(stage in MAY_RUN[self.state], "only stages in the table", (self.state, stage))
                require(stage in ("record", "stt") or self.epoch != self.dictated_in or self.state == "speaking",
                        "a dictation is private", stage)  # fmt: skip
            case effects.BeginTyping(epoch):
                self.dictated_in, self._typing, self.dictated_at = epoch, 0, self.now
            case effects.Type(keys):
                self._see_keys(keys)
            case effects.Tell(_, m.Envelope(body=m.Piece(speech=speech))):
                self.last_played = speech.pcm.decode()
                self._require_fresh(self.last_played, "played")
                if _TURN.match(self.last_played):
                    require(self.last_played.strip() in self._shown, "nothing stale", f"played early: {speech}")
            case effects.Store(turn, event):
                require(turn not in self._done, "nothing stale", f"stored after its end: {effect}")
                if isinstance(event, events.Clause):
                    self._require_fresh(event.text, "stored")
            case effects.Publish(turn, event, client):
                require(turn not in self._done, "one done a request", f"after its end: {effect}")
                self._see_event(turn, event, client)
            case effects.Reject(client):
                self._end_client(client)
            case effects.Answered():
                self.replies += 1

    def _see_request(self, request):
        is_dictated = request.source == "room" and self.now - self.dictated_at < DICTATES_ON_SECONDS
        require(not is_dictated, "what is dictated is no request", request)
        self._last_request = request

    def _see_keys(self, keys):
        if "stop" in keys:
            self.dictated_at = -math.inf
        require(self.epoch == self.dictated_in and self.state != "idle", "keys only in a dictation", keys)
        self._typing += 1
        if mark := re.search(r"e(\d+)p\d+t(\d+)$", keys):
            phrase = int(mark[1]), int(mark[2])
            require(phrase[0] == self.epoch, "nothing stale", f"typed {keys!r}")
            require(not self._last_phrase or phrase > self._last_phrase, "each phrase once, in order", keys)
            self._last_phrase, self.phrases_typed = phrase, self.phrases_typed + 1

    def typing_ends(self, epoch):
        self._typing -= epoch == self.dictated_in

    def _see_event(self, turn, event, client):
        match event:
            case events.Heard(text, source, amends=amends):
                require(self.turn is None, "one done a request", f"{self.turn} had none")
                self._require_fresh_words(turn, text if source == "room" else "", amends)
                self.turn = turn
                has_waited = client is not None and self.replies > self.replies_before[client]
                require(not has_waited or self._last_request.is_early, "no yes before its question", text)
            case events.Clause(text):
                require(not _TURN.match(text) or text.strip() not in self._shown, "nothing said twice", text)
                self._require_fresh(text, "shown")
                self._shown.add(text.strip())
            case events.Done(outcome):
                self._done.add(turn)
                self.endings[outcome] += 1
                self.turn = None if turn == self.turn else self.turn
                if client is not None:
                    self._end_client(client)

    def _require_fresh_words(self, turn, text, amends):
        """A request repeats the words of the one that it amends. All its others were heard in this epoch."""
        epochs = self._heard_in[turn] = [int(epoch) for epoch in re.findall(r"\be(\d+)p\d", text)]
        repeated = self._heard_in[amends] if amends else []
        require(epochs == repeated + [self.epoch] * (len(epochs) - len(repeated)), "nothing stale", text)

    def _end_client(self, client):
        require(client in self.clients, "one done a request", f"client {client} had two")
        self.clients.remove(client)

    def _require_fresh(self, text, verb):
        if made_for := _TURN.match(text):
            require(made_for[0] == self.turn, "nothing stale", f"{verb} {text!r} during {self.turn}")

    def tool_runs(self, turn, call):
        require(turn == self.turn, "no tool for a guess", call)
        require(call not in self._tools, "no tool twice", call)
        require(not self.is_paused, "no tool in a pause", call)
        self._tools.add(call)

    def nothing_more_happens(self):
        require(self.state == "idle", "back to idle", self.state)
        require(not self.turn and not self.clients, "one done a request", f"{self.turn} {self.clients} had none")
        require(not self.rings.open, "one end a ring", self.rings.open)
