import os
import subprocess

import pytest

from fsm import record


def test_a_reader_keeps_the_whole_old_word_while_a_new_one_is_written(tmp_path):
    record.write(tmp_path, record.Record("transcribing", 1, 1, 1))
    with (tmp_path / "state").open() as reader:
        record.write(tmp_path, record.Record("idle", 1, 1, 2))
        assert (reader.read(), (tmp_path / "state").read_text()) == ("transcribing", "idle")


@pytest.mark.parametrize("content", [b"", b"\xff\0", b"state=idle epoch=-1 owner=1 since=1", b"state=idle epoch=1"])
def test_a_damaged_record_is_told_from_a_missing_one(tmp_path, content):
    assert record.read(tmp_path) is None
    (tmp_path / "state.rec").write_bytes(content)
    with pytest.raises(record.DamagedRecord):
        record.read(tmp_path)


def test_the_word_counts_only_while_its_writer_lives(tmp_path):
    assert record.current_word(tmp_path) == "stopped"
    lock = record.take_lock(tmp_path)
    record.write(tmp_path, record.Record("speaking", 7, os.getpid(), 1))
    record.mark_stopped(tmp_path)
    assert record.current_word(tmp_path) == "speaking"
    os.close(lock)
    assert record.current_word(tmp_path) == "stopped"
    record.mark_stopped(tmp_path)
    assert (tmp_path / "state").read_text() == "stopped" and record.read(tmp_path)[:2] == ("stopped", 7)


def test_a_dead_daemons_word_is_not_shown_while_the_next_one_starts(tmp_path):
    (dead := subprocess.Popen(["true"])).wait()
    record.write(tmp_path, record.Record("idle", 7, dead.pid, 1))
    lock = record.take_lock(tmp_path)
    assert record.current_word(tmp_path) == "stopped"
    record.swap_in(tmp_path / "state.rec", record.Record("stopped", 8, os.getpid(), 2).line())
    assert record.current_word(tmp_path) == "stopped"
    os.close(lock)
