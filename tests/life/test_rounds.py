from datetime import date

import pytest

from jarvis.core import files
from jarvis.desktop.power import Battery
from jarvis.life import rounds
from jarvis.skills.lists.store import Todos

ALL_CHECKS = rounds.CHECKS


@pytest.fixture
def machine(house, monkeypatch, tmp_path):
    """A healthy machine. Calling it installs a program that prints the given text."""

    def install(program, printed):
        files.replace(path := tmp_path / "bin" / program, f"#!/bin/sh\nprintf '{printed}'\n")
        path.chmod(0o700)

    monkeypatch.setattr(rounds, "CHECKS", ALL_CHECKS)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setattr("shutil.disk_usage", lambda _: (500e9, 100e9, 400e9))
    monkeypatch.setattr("jarvis.desktop.power.battery", lambda: Battery(15, plugged=True))
    install("apt", "Listing...\\n")
    install("systemctl", "")
    house.status["idle_seconds"] = 600
    return install


def test_all_clear_is_silence_and_no_request(house, machine, model):
    house.tick()
    assert (house.started(), house.shown, house.said, house.missed(), model.requests) == (["round"], [], [], [], [])


def test_findings_are_one_notification_and_are_not_repeated(house, machine, model, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda _: (500e9, 498e9, 2e9))
    monkeypatch.setattr("jarvis.desktop.power.battery", lambda: Battery(15, plugged=False))
    machine("systemctl", "backup.service loaded failed failed Backup\\n")
    machine("apt", "Listing...\\ncurl/stable 8.1 amd64 [upgradable from: 8.0]\\n")
    Todos(house.home).add("Pay rent", date(2027, 3, 21))
    model.add("Plug in first.")
    house.tick()
    monkeypatch.setattr("shutil.disk_usage", lambda _: (500e9, 499e9, 1e9))
    house.advance(days=3)
    house.tick()
    ((_, text),) = house.shown
    assert all(part in text for part in ("2.0 GB", "15 %", "backup.service", "1 package update", "Pay rent", "Plug in"))
    assert (house.started(), house.said, len(model.requests)) == (["round", "round"], [], 1)


def test_a_finding_that_has_gone_is_told_again_when_it_comes_back_even_with_no_model(house, machine):
    for printed in ("backup.service failed", "", "backup.service failed"):
        machine("systemctl", printed)
        house.advance(days=1)
        house.tick()
    assert len(house.shown) == 2


def test_rounds_are_hourly_and_wait_for_ten_idle_minutes(house):
    times = []
    for minute in range(0, 140, 5):
        house.status["idle_seconds"] = minute * 60
        house.tick()
        times += [minute] * (len(house.started()) - len(times))
        house.advance(minutes=5)
    assert times == [10, 70, 130]
