import json
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jarvis.core import files
from jarvis.core.errors import JarvisError
from jarvis.memory import conversation_file
from jarvis.memory.conversation import Conversations

SAMPLE = Path(__file__).parents[1] / "fixtures" / "formats" / "conversation-1.jsonl"


@pytest.fixture
def log(home):
    return Conversations(home)


def exchange(log, request, *clauses):
    conversation = log.current(datetime.now(), 8)
    log.add_user(conversation, request, request, "room")
    for clause in clauses:
        log.add_clause(conversation, request, clause)
    return conversation


def texts(log, limit=None):
    return [message["text"] for message in log.transcript(limit)]


@pytest.mark.parametrize("save", [bytes, lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n\r\n")])
def test_the_first_format_still_opens(log, save):
    files.replace(log.path("old"), save(SAMPLE.read_bytes()))
    found = log.transcript(conversation="old")
    assert [(m["role"], m["text"], m["interrupted"]) for m in found] == [
        ("user", "What is left to do?", False),
        ("assistant", "Two things. The café", True),
        ("assistant", "Your tea is ready.", False),
    ]
    assert found[0]["at"] == 1772434805000 and found[1]["tools"][0]["result"] == "1. Café\n2. Stamps"


def test_a_forgotten_turn_is_in_no_view_and_the_turns_around_it_are_whole(log):
    files.replace(log.path("old"), SAMPLE.with_name("conversation-1-forgotten.jsonl").read_bytes())
    assert [(m["role"], m["text"]) for m in log.transcript(conversation="old")] == [
        *(("user", "Hello"), ("assistant", "Good morning.")),
        *(("user", "Forget my PIN"), ("assistant", "I have forgotten it.")),
    ]


def test_a_file_from_a_newer_jarvis_is_refused_and_kept(log):
    files.replace(log.path("new"), '{"type": "conversation", "version": 2}\n')
    with pytest.raises(JarvisError, match="newer Jarvis"):
        log.turns("new")


def test_a_restart_resumes_and_a_long_silence_closes(log, home):
    first = exchange(log, "Hello", "Hi.")
    assert Conversations(home).current(datetime.now() + timedelta(hours=7), 8) == first
    second = Conversations(home).current(datetime.now() + timedelta(hours=8.1), 8)
    assert second != first and log.followed(second) == first and texts(log) == []
    assert log.current(datetime.now() + timedelta(days=9), 8) == second
    assert log.close() == second and log.open_id() is None and log.ids() == [first, second]


def test_a_torn_line_loses_nothing_else(log):
    conversation = exchange(log, "One", "First.")
    with log.path(conversation).open("ab") as file:
        file.write('{"type": "clause", "turn": "One", "text": "Café'.encode()[:-1])
    exchange(log, "Two", "Second.")
    assert texts(log) == ["One", "First.", "Two", "Second."]


def test_a_hand_edit_is_seen_at_once_and_nonsense_is_passed_over(log):
    path = log.path(exchange(log, "One", "Frist."))
    odd = ["a note", "[1]", '{"turn": 3}', '{"type": "cut", "turn": "One", "offset": "x", "at": 1}', "[" * 5000]
    undated = '{"type": "user", "turn": "mine", "text": "By hand"}'
    files.replace(path, path.read_text().replace("Frist", "First") + "\n".join([*odd, undated]))
    exchange(log, "Two", "Second.")
    assert texts(log) == ["One", "First.", "By hand", "Two", "Second."] and "a note" in path.read_text()


@pytest.mark.parametrize("pointer", ["", "../../config/x", "gone"])
def test_a_lost_conversation_is_replaced_by_a_new_one(log, pointer):
    exchange(log, "One")
    files.replace(log.folder / "open", pointer)
    exchange(log, "Two")
    assert texts(log) == ["Two"] and len(log.ids()) == 2


def test_after_a_cut_he_can_repeat_or_go_on(log):
    conversation = exchange(log, "Count", "One here. ", "Two there. ", "Three.")
    assert (log.last_reply(), log.unheard()) == ("One here. Two there. Three.", "")
    log.add_cut(conversation, "Count", 13)
    exchange(log, "Stop")
    assert texts(log) == ["Count", "One here. Two", "Stop"]
    assert (log.last_reply(), log.unheard()) == ("One here. Two there.", "Two there. Three.")


def test_a_timer_that_rings_within_a_reply_does_not_split_it(log):
    conversation = exchange(log, "Count", "One. ")
    log.add_clause(conversation, "timer", "Ding.")
    log.add_clause(conversation, "Count", "Two.")
    assert texts(log, 2) == ["One. Two.", "Ding."]


@pytest.mark.parametrize("kind", ["user", "clause"])
def test_a_turn_reads_no_more_of_a_long_conversation_than_of_a_short_one(log, monkeypatch, kind):
    parsed, counts = [], []
    monkeypatch.setattr(conversation_file.files, "decode", lambda line: parsed.append(line) or line.decode())
    for length in (100, 5000):
        lines = (json.dumps({"type": kind, "turn": str(n), "text": f"Number {n}"}) for n in range(length))
        files.replace(log.path("long"), "\n".join(lines))
        parsed.clear()
        assert log.turns("long", last=12)[-1].id == str(length - 1)
        counts.append(len(parsed))
    assert counts[0] == counts[1] < 100


@given(st.lists(st.text(max_size=30), max_size=8), st.integers(1, 40))
def test_reading_backwards_finds_every_record(tmp_path, written, block_bytes):
    path = tmp_path / "log.jsonl"
    path.write_text("".join(json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in written))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(conversation_file, "BLOCK_BYTES", block_bytes)
        assert [record["text"] for record in conversation_file.newest_first(path)] == written[::-1]
