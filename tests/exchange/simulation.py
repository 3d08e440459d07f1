"""Drives the pure exchange on virtual time. `python -m tests.exchange.simulation SEED` replays a run, shrunk."""

import heapq
import itertools
import math
import random
import sys
from dataclasses import replace

from fsm.machine import Refused
from fsm.table import DEADLINE_SECONDS
from jarvis.core import messages as m
from jarvis.core.turn import Request
from jarvis.exchange import effects, inputs
from jarvis.exchange import step as core
from jarvis.exchange.policy import Policy
from jarvis.exchange.state import Exchange
from tests.exchange import stages
from tests.exchange.judge import Broken, Judge, require

ACTIONS_A_RUN = 40
DAY_SECONDS = 24 * 3600
LONGEST_TAIL_SECONDS = 6 * 3600
"""Enough for a full queue in which every request runs into a deadline, and for a ring that waits out a call."""
WEIGHTS = {
    "wake": 8, "speak": 8, "press": 3, "cancel": 2, "ask": 4, "hear": 1, "say": 1, "hang_up": 1, "ring": 1,
    "answer_ring": 2, "change_room": 2, "fill_disk": 0.3, "dream": 0.5, "lose_speaker": 0.3, "reset": 0.3,
    "flood": 0.01, "dictate": 1, "move_focus": 0.3,
}  # fmt: skip
ROOMS = [{}] * 8 + [
    {"other_sound": True},
    {"in_call": True},
    {"barge_in": "wake"},
    {"barge_in": "off"},
    {"push_to_talk": True},
    {"followup_seconds": 0},
    {"hears": False, "muted": True, "microphone_problem": "Muted."},
    {"hears": False, "microphone_problem": "No microphone."},
    {"speaker_problem": "No speaker."},
]


class Words:
    """A language in which each sentence says what it is."""

    codes = ("en",)

    def judge(self, text):
        return next((word for word in reversed(text.split()) if word in ("unsure", "unfinished")), "complete")

    def continues(self, first, second):
        return second.startswith("and ")

    def join(self, first, second):
        return f"{first} {second}"

    def interjection(self, text):
        return {"stop": "stop", "mm-hm": "backchannel"}.get(text.partition(" ")[0])

    def answers_a_ring(self, text):
        return text.startswith(("stop", "snooze"))

    def more_rings(self, count, language):
        return f"And {count} more."

    def clauses(self, text):
        return (text,)

    def opens_dictation(self, text):
        return "" if text.startswith("dictate") else None

    def dictated(self, phrase, before):
        return m.Dictated(before.held + phrase, held="." * bool(phrase), is_last=phrase.startswith("stop"))


POLICY = Policy(Words(), DEADLINE_SECONDS, 1.2, 6, 8, "voice", barge_in_fallback=True, push_to_talk=False)


class World:
    def __init__(self, seed, trace=None):
        self.seed, self.now, self.judge, self.steps = seed, 0.0, Judge(), 0
        self.exchange, self.policy = Exchange.starting(0, 0, 0.0), POLICY
        self._trace, self._agenda, self._order = trace, [], itertools.count()
        self._tasks, self._timer, self._disk_is_full_until = {}, None, 0.0
        self.feed(inputs.Cleared(0))

    @property
    def position(self):
        return round(self.now * m.RATE)

    def at(self, when, function, *arguments):
        heapq.heappush(self._agenda, (when, next(self._order), function, arguments))

    def run(self, until):
        """Returns whether everything that was to happen has."""
        while self._agenda and self._agenda[0][0] <= until:
            self.now, _, function, arguments = heapq.heappop(self._agenda)
            function(*arguments)
        return not self._agenda

    def feed(self, happening):
        """As the daemon's runner does."""
        self.steps += 1
        self.judge.now = self.now
        stepped = core.step(self.exchange, happening, self.policy, self.now)
        needs_disk = any(isinstance(effect, effects.Store) and effect.is_required for effect in stepped.effects)
        if needs_disk and self.now < self._disk_is_full_until:
            stepped = core.step(self.exchange, happening, replace(self.policy, store_problem="Disk full."), self.now)
        self.exchange = stepped.exchange
        if self._trace:
            self._trace(f"{self.now:9.3f}  {happening}" + "".join(f"\n{'':13}{each}" for each in stepped.effects))
        for effect in stepped.effects:
            self.judge.see(effect)
            self._perform(effect)

    def _perform(self, effect):
        match effect:
            case effects.Tell(_, m.Envelope(epoch, number, m.Drop())):
                self._tasks.pop((epoch, number)).stop()
            case effects.Tell(_, m.Envelope(epoch, number, instruction)):
                self._tasks[epoch, number].told(instruction)
            case effects.Give(stage, order, is_hint=False):
                self._tasks[order.epoch, order.task] = stages.TASKS[type(order.body)](self, stage, order)
            case effects.KillBusy():
                while self._tasks:
                    self._tasks.popitem()[1].stop()
            case effects.Changed(event="cancel", epoch=epoch):
                seconds = random.Random(f"{self.seed} {epoch}").choice([0.01, 0.1, 0.1, 0.5, 5])
                self.at(self.now + seconds, self.feed, inputs.Cleared(epoch))
            case effects.Type():
                seconds = random.Random(f"{self.seed} {self.steps}").choice([0.05, 0.05, 0.5, 5])
                self.at(self.now + seconds, self._finish_typing, self.judge.epoch)
            case effects.RingsBegan(ids):
                chance = random.Random(f"{self.seed} {ids}")
                ready = inputs.RingsReady(ids, is_too_quiet=chance.random() < 0.1)
                self.at(self.now + chance.choice([0.05, 0.05, 2]), self.feed, ready)
            case effects.SetTimer(at):
                self._timer = effect
                self.at(max(at, self.now), self._go_off, effect)

    def _finish_typing(self, epoch):
        self.judge.typing_ends(epoch)
        self.feed(inputs.Typed(epoch))

    def _go_off(self, timer):
        if timer is self._timer:
            self.feed(inputs.TimeUp())

    # What the household does. `number` is the action's own, and settles its details.

    def wake(self, number):
        self.judge.dictated_at = -math.inf
        self.feed(inputs.Wake(self.position))

    def speak(self, number):
        for task in list(self._tasks.values()):
            if isinstance(task, stages.Watch):
                task.hear_speech()

    def press(self, number):
        self.judge.dictated_at = -math.inf
        self.feed(inputs.Press())

    def dictate(self, number):
        self.judge.dictated_at = -math.inf
        self.feed(inputs.Dictate())

    def move_focus(self, number):
        if self.judge.dictated_in is not None:  # Perhaps long after that dictation.
            self.feed(inputs.CannotType(self.judge.dictated_in, "The focus moved."))

    def cancel(self, number):
        self.feed(inputs.Cancel())

    def ask(self, number):
        request = Request("typed", "", "routine" if number % 5 == 0 else "terminal", history=None if number % 7 else ())
        self._send(inputs.Ask(number, request, quiet=number % 2 == 0))

    def hear(self, number):
        self._send(inputs.Hear(number, b"complete|browser" if number % 4 else b"|"))

    def say(self, number):
        self._send(inputs.Say(number, ("One. ", "Two.")))

    def flood(self, number):
        for more in range(70):
            self.ask(number * 100 + more)

    def _send(self, request):
        self.judge.clients.add(request.client)
        self.judge.replies_before[request.client] = self.judge.replies
        self.feed(request)

    def hang_up(self, number):
        if clients := sorted(self.judge.clients):
            self.feed(inputs.HangUp(clients[number % len(clients)]))

    def ring(self, number):
        chance, names = random.Random(number), [f"{number}x{more}" for more in range([1, 1, 1, 3, 7][number % 5])]
        due = [
            inputs.Due(name, chance.choice(m.TUNES), f"<{name}>", late_seconds=chance.choice([0] * 9 + [DAY_SECONDS]))
            for name in names
        ]
        self.judge.rings.come_due(due)
        self.feed(inputs.RingsDue(tuple(due)))

    def answer_ring(self, number):
        """On the page, or by a tool."""
        ids, is_on_the_page = tuple(self.judge.rings.open), number % 2 == 0
        if is_on_the_page:
            self.judge.rings.known.update(ids)
        self.feed(inputs.RingsStopped(ids, were_shown=is_on_the_page))

    def change_room(self, number):
        self.policy = replace(POLICY, **ROOMS[number % len(ROOMS)])
        self.feed(inputs.PolicyChanged())

    def fill_disk(self, number):
        self._disk_is_full_until = self.now + 5

    def dream(self, number):
        if self.judge.state == "idle":
            self.feed(inputs.DreamBegins())
            self.at(self.now + number % 30, self.feed, inputs.DreamEnds())

    def lose_speaker(self, number):
        self.feed(inputs.SpeakerGone())

    def reset(self, number):
        self.feed(inputs.Reset())


def plan(seed):
    """(time, action, number), with gaps from none at all to longer than an exchange."""
    chance, now, actions = random.Random(seed), 0.0, []
    for action in chance.choices(list(WEIGHTS), list(WEIGHTS.values()), k=ACTIONS_A_RUN):
        now += chance.choice([0, 0.05, 0.5, 2, 4, 10]) * chance.random() * 2
        actions.append((now, action, chance.randrange(10**9)))
    return actions


def simulate(seed, actions, trace=None):
    """Raises `Broken` if a rule does not hold."""
    world = World(seed, trace)
    for when, action, number in actions:
        world.at(when, getattr(world, action), number)
    try:
        has_ended = world.run(until=max([0, *(when for when, *_ in actions)]) + LONGEST_TAIL_SECONDS)
    except Refused as refusal:
        raise Broken("only pairs in the table", refusal) from refusal
    except Broken:
        raise
    except Exception as error:
        raise Broken("no crash", repr(error)) from error
    require(has_ended, "back to idle", "it goes on for ever")
    world.judge.nothing_more_happens()
    return world


def broken_rule(seed, actions):
    try:
        simulate(seed, actions)
    except Broken as broken:
        return broken.rule
    return None


def shrink(seed, actions):
    """The fewest of the actions that break the same rule: ever shorter stretches are left out."""
    rule, size = broken_rule(seed, actions), len(actions)
    while size:
        for start in reversed(range(0, len(actions), size)):
            if broken_rule(seed, fewer := actions[:start] + actions[start + size :]) == rule:
                actions = fewer
        size //= 2
    return actions


def check(seed):
    """The world after that seed's run. A failure says how to replay it."""
    try:
        return simulate(seed, plan(seed))
    except Broken as broken:
        broken.add_note(f"Shrunk to {shrink(seed, plan(seed))}.\nReplay: python -m tests.exchange.simulation {seed}")
        raise


if __name__ == "__main__":
    seed = int(sys.argv[1])
    simulate(seed, shrink(seed, plan(seed)) if broken_rule(seed, plan(seed)) else plan(seed), print)
