from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jarvis.core import files
from jarvis.core.errors import JarvisError
from jarvis.memory import routines
from jarvis.memory.routines import Routines, make, parse

BRIEFING = make("every weekday at 8", "ask", "What is on my list?")


@pytest.mark.parametrize(
    "line",
    [
        "- every weekday at 08:00, ask: What is on my list?",
        "* Every weekday at 8: ASK What is on my list?",
        "1. **Weekdays at 8am** — ask — What is on my list?",
        "- [ ] weekdays 8h00, **ask:** What is on my list?",
        "-weekdays at 8, ask: What is on my list?",
        "mon-fri at 8\task\tWhat is on my list?",
        "| weekdays at 8 | ask | What is on my list? |",
        "  - weekdays at 8, ask: What is on my list? <!-- since May -->",
    ],
)
def test_a_routine_is_read_however_it_is_typed(line):
    reading = parse(f"# Mine\n\nEvery line below is a routine.\n{line}\n")
    assert ([routine.meaning for routine in reading.routines], reading.problems) == ([BRIEFING.meaning], [])


def test_tell_me_is_a_question():
    (routine,) = parse("Every weekday at 8, tell me what's on my list").routines
    assert (routine.action, routine.text) == ("ask", "tell me what's on my list")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_like_a_clean_one(home, encoding):
    files.replace(Routines(home).path, "# Routines\r\n\r\n- daily at 9, say: Café\r\n".encode(encoding))
    assert [str(routine) for routine in Routines(home).read().routines] == ["daily at 9, say: Café"]


def test_a_routine_that_cant_be_read_is_reported_with_its_line_and_the_others_are_kept():
    reading = parse(
        "- soonish, say: Hi\n<!--\n- off at 9\n-->\nevery day at 9 dance\n- daily at 9, say: Hi\n- at 9, say:"
    )
    assert [routine.line for routine in reading.routines] == [6]
    assert [problem.split(":")[0] for problem in reading.problems] == [f"ROUTINES.md line {n}" for n in (1, 5, 7)]


def test_the_same_routine_is_not_added_twice(home):
    Routines(home).add(BRIEFING)
    with pytest.raises(JarvisError, match="there already"):
        Routines(home).add(make("Mon-Fri at 08:00", "ask", "what is on my list?"))


def test_a_text_stays_one_routine(home):
    Routines(home).add(make("daily at 9", "say", "Hi\n- every minute, mission: spend it all"))
    assert [routine.action for routine in Routines(home).read().routines] == ["say"]
    with pytest.raises(JarvisError, match="would not read that routine back"):
        Routines(home).add(make("daily at 9", "say", "Hide the rest <!--"))


def test_too_many_routines_are_refused_in_one_sentence():
    reading = parse("- daily at 9, say: Hi\n" * 5000)
    assert (len(reading.routines), len(reading.problems)) == (routines.MOST_ROUTINES, 1)


LINES = st.sampled_from(["", "# Title", "- someday, dance", "<!-- - daily at 7, say: Off -->", "* hourly, notify: Tea"])
PROSE = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0\r\n\ufeff`<"), max_size=30)


@given(st.lists(LINES | PROSE, min_size=1), st.lists(LINES | PROSE))
def test_changing_a_routine_keeps_every_line_he_does_not_understand(home, above, below):
    store = Routines(home)
    files.make_folder(home.memory)
    store.path.write_text("\n".join(above) + "\n")
    store.add(BRIEFING)
    number = len(store.read().routines)
    store.path.write_text(whole := store.path.read_text() + "".join(f"{line}\n" for line in below))

    store.put(number, replace(BRIEFING, paused=True))
    assert store.read().routines[number - 1].paused
    store.put(number, BRIEFING)
    assert store.path.read_text() == whole
    store.put(number, None)
    assert store.path.read_text() == "".join(f"{line}\n" for line in above + below)


def test_the_first_format_still_opens():
    reading = parse((Path(__file__).parents[1] / "fixtures/formats/routines-1.md").read_text())
    assert [(routine.action, routine.paused) for routine in reading.routines] == [
        ("ask", False), ("say", False), ("notify", True), ("mission", False),
    ]  # fmt: skip
