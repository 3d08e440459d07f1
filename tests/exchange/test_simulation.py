import gc
import inspect
import itertools
import textwrap

import pytest

from jarvis.exchange import dictation, ringing, step, turns
from jarvis.exchange.draft import Draft
from tests.exchange import simulation
from tests.exchange.judge import Broken

SEEDS = range(150)


def test_whatever_happens_and_whatever_the_stages_do_every_rule_holds():
    judges = [simulation.check(seed).judge for seed in SEEDS]
    endings = [judge.endings for judge in judges]
    assert sum(judge.phrases_typed for judge in judges) > len(SEEDS) / 2
    assert all(sum(judge.rings.endings[end] for judge in judges) > len(SEEDS) / 2 for end in ("answered", "kept"))
    for outcome in ("finished", "interrupted", "cancelled", "failed"):
        assert sum(ending[outcome] for ending in endings) > len(SEEDS) / 2


def test_a_seed_replays_step_for_step():
    first, second = simulation.check(7), simulation.check(7)
    assert first.steps == second.steps > 50 and (first.now, first.exchange) == (second.now, second.exchange)


def test_exchanges_leave_nothing_for_the_garbage_collector():
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        world = simulation.check(3)
        gc.collect()
        assert world.steps > 50 and not [each for each in gc.garbage if type(each).__module__.startswith("jarvis")]
    finally:
        gc.set_debug(0)
        gc.garbage.clear()


@pytest.mark.parametrize(
    ("owner", "name", "without", "rule"),
    [
        (ringing, "_is_known", lambda ring: True, "a ring is heard or kept"),
        (turns, "made_early", lambda request: request, "no yes before its question"),
        (dictation, "UNNOTICED_SECONDS", 0, "what is dictated is no request"),
    ],
)
def test_it_notices_a_lost_ring_an_early_yes_and_a_dictated_request(owner, name, without, rule, monkeypatch):
    monkeypatch.setattr(owner, name, without)
    assert any(simulation.broken_rule(seed, simulation.plan(seed)) == rule for seed in SEEDS)


GUARDS = {
    "the epoch": (Draft, "accept", "envelope.epoch != self.exchange.epoch", "False", "nothing stale"),
    "a dropped task": (Draft, "accept", " or envelope.task != task.number", "", "nothing stale"),
    "a repeated report": (Draft, "accept", "envelope.sequence <= task.reports", "False", "no tool twice"),
    "tools in a pause": (step, "_answer", "phase.overheard is not None", "False", "no tool in a pause"),
    "a guess": (
        step,
        "_hear_out",
        "delivery.synthesize_next(draft, guess)",
        "turns.work_through(draft, guess, holds_tools=False)",
        "no tool for a guess",
    ),
    "a cancelled turn's end": (step, "_cancel", "reply and not reply.is_guess", "False", "one done a request"),
    "the last keys": (dictation, "advance", "not dictation.untyped", "True", "a dictation is typed to its end"),
    "a phrase that goes on": (
        dictation,
        "_type_what_is_ready",
        "not phrase.is_over or ",
        "",
        "each phrase once, in order",
    ),
    "the deadlines": (step, "overdue_at", "exchange.progress_at", "math.inf", "back to idle"),
}


@pytest.mark.parametrize("guard", GUARDS)
def test_the_simulation_fails_without_the_guard_on(guard, monkeypatch):
    owner, name, condition, without, rule = GUARDS[guard]
    function = getattr(owner, name)
    source, made = textwrap.dedent(inspect.getsource(function)), {}
    assert source.count(condition) == 1
    exec(source.replace(condition, without), function.__globals__, made)
    monkeypatch.setattr(owner, name, made[name])

    seeds = (seed for seed in range(10 * len(SEEDS)) if simulation.broken_rule(seed, simulation.plan(seed)) == rule)
    # A stage's luck goes by its epoch, so some runs can't lose an early action. Two seeds get a try.
    runs = ((seed, simulation.shrink(seed, simulation.plan(seed))) for seed in itertools.islice(seeds, 2))
    seed, shrunk = next(run for run in runs if len(run[1]) < simulation.ACTIONS_A_RUN / 2)
    assert simulation.broken_rule(seed, shrunk) == rule
    with pytest.raises(Broken, match=rule):
        simulation.check(seed)
