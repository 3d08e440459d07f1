import os

import pytest
from hypothesis import HealthCheck, settings

from jarvis.core.home import Home

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

MODELS = Home.find().models
OUTSIDE_WORLD = (
    "ANTHROPIC_",
    "OPENAI_",
    "DISPLAY",
    "WAYLAND_DISPLAY",
    "DBUS_",
    "NOTIFY_SOCKET",
    "HYPRLAND_",
    "SWAYSOCK",
    "NIRI_",
)


def pytest_addoption(parser):
    parser.addoption("--real", action="store_true", help="also run the tests with real models and a real audio server")
    parser.addoption("--no-skips", action="store_true", help="a test that skips itself has failed")


def pytest_configure(config):
    config.addinivalue_line("markers", "recognition: depends on Whisper hearing rightly, so CI gives it a second try")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--no-skips") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nA test was skipped, although all that the tests need should be here.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--real"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("real")])
        items[:] = [item for item in items if not item.get_closest_marker("real")]


@pytest.fixture(autouse=True)
def home(request, tmp_path, tmp_path_factory, monkeypatch):
    """Every test gets an empty home, and no key, desktop or audio server. Only `real` tests see the models."""
    for name in list(os.environ):
        if name.startswith(OUTSIDE_WORLD):
            monkeypatch.delenv(name)
    monkeypatch.setenv("JARVIS_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("JARVIS_MODELS", str(MODELS if request.node.get_closest_marker("real") else tmp_path / "models"))
    monkeypatch.setenv("PULSE_SERVER", f"unix:{tmp_path}/no-server")
    monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", f"unix:path={tmp_path}/no-bus")
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path_factory.mktemp("runtime")))
    monkeypatch.setenv("XDG_MUSIC_DIR", str(tmp_path / "Music"))
    return Home.find()
