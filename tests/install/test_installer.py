"""install.sh itself, with stand-ins for the programs that it drives."""

import os
import pty
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "install.sh"
TOOLS = "bash env cat cp dirname flock ln mkdir mktemp mv readlink rm setsid"

# Each writes its command line to $CALLS, and fails if that line starts with $BROKEN.
LOGGER = '#!/bin/sh\necho "${0##*/} $*" >>"$CALLS"\ncase "${0##*/} $*" in "${BROKEN:-none}"*) exit 1;; esac\n'
STAND_INS = {
    "mpv": "",
    "jarvis": "",
    "apt-get": "",
    "systemctl": "",
    "sudo": 'exec "$@"',
    "id": 'echo "$USER_ID"',
    "uv": """case "$*" in *"${REFUSED:-none}"*) echo "$REFUSAL" >&2; exit 1;; esac
    case "$*" in
        "python install"*) mkdir -p "$4/cpython/bin" && cp "$STAND_INS/fetched" "$4/cpython/bin/python3";;
        venv*) mkdir -p "$5/bin" && cp "$STAND_INS/jarvis" "$5/bin";;
        *fish]) mkdir -p "${5%/bin/python}/lib/python/site-packages/PySide6";;
    esac""",
}


class Machine:
    def __init__(self, root):
        self.home, self.path, self.log = root / "a home", root / "bin", root / "calls"
        self.command = self.home / ".local/bin/jarvis"
        self.path.mkdir()
        for tool in TOOLS.split():
            (self.path / tool).symlink_to(shutil.which(tool))
        for name, body in STAND_INS.items():
            (self.path / name).write_text(LOGGER + body)
            (self.path / name).chmod(0o755)
        # Every library loads, so the one thing missing is pactl.
        (self.path / "python3").write_text(f'#!/bin/sh\necho "{self.path}/python3"')
        (self.path / "python3").chmod(0o755)

    def install(self, *options, typed=None, **variables):
        self.log.write_text("")
        given = {"HOME": self.home, "PATH": self.path, "STAND_INS": self.path, "CALLS": self.log, "USER_ID": "1000"}
        keyboard, terminal = pty.openpty()
        os.write(keyboard, (typed or "").encode())
        streams = (terminal, terminal) if typed else (subprocess.DEVNULL, subprocess.PIPE)
        try:
            return subprocess.run(
                [SCRIPT, *options],
                env=given | variables,
                stdin=streams[0],
                stdout=streams[1],
                stderr=subprocess.PIPE,
                text=True,
            )
        finally:
            os.close(keyboard)
            os.close(terminal)

    def ran(self, start):
        return [line for line in self.log.read_text().splitlines() if line.startswith(start)]


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_an_install_links_the_command_checks_itself_and_starts_the_service(machine):
    assert machine.install(JARVIS_MODELS='/my "models"').returncode == 0
    assert machine.command.is_file()
    assert machine.ran("jarvis")[:2] == ["jarvis setup --small", "jarvis doctor exchange"]
    assert machine.log.read_text().splitlines()[-1] == "jarvis setup"
    assert machine.ran("systemctl --user enable") and machine.ran("systemctl --user restart")
    units = machine.home / ".config/systemd/user"
    assert {unit.name for unit in (SCRIPT.parent / "systemd").iterdir()} < {unit.name for unit in units.iterdir()}
    assert (units / "jarvis.env").read_text() == 'JARVIS_MODELS="/my \\"models\\""\n'


@pytest.mark.parametrize(
    ("locale", "typed", "option"),
    [("fr_CA.UTF-8", "\n", " --language fr"), ("de_DE", "x\nde, en\n", " --language de, en"), ("fr_FR", "", "")],
)
def test_a_first_install_proposes_the_locales_language_to_someone_who_can_answer(machine, locale, typed, option):
    assert machine.install("--small", typed=typed and typed + "n\n" * 5, LANG=locale).returncode == 0
    assert machine.ran("jarvis setup") == [f"jarvis setup --small{option}"]


def test_a_small_install_leaves_out_the_large_download(machine):
    assert machine.install("--small").returncode == 0
    assert machine.ran("jarvis setup") == ["jarvis setup --small"]


def test_with_no_systemd_and_no_sound_card_it_succeeds_and_says_how_to_go_on(machine):
    (machine.path / "systemctl").unlink()
    done = machine.install(BROKEN="jarvis doctor microphone")
    assert done.returncode == 0
    assert "jarvis run" in done.stdout and "export PATH" in done.stdout


@pytest.mark.parametrize("broken", ["uv pip", "jarvis setup", "jarvis doctor exchange"])
def test_a_failed_upgrade_leaves_the_working_install(machine, broken):
    machine.install()
    working = machine.command.resolve()
    done = machine.install(BROKEN=broken)
    assert done.returncode == 1 and "untouched" in done.stderr
    assert machine.command.resolve() == working and working.is_file()
    assert len(list(working.parents[2].glob("environment-*"))) == 1
    assert not machine.ran("systemctl")


def test_an_upgrade_mends_a_broken_environment_and_old_ones_do_not_pile_up(machine):
    for _ in range(3):
        machine.install()
        broken = machine.command.resolve()
        broken.unlink()
    assert machine.install().returncode == 0
    assert machine.command.is_file()
    assert len(list(broken.parents[2].glob("environment-*"))) == 2


def test_uninstalling_removes_the_program_and_keeps_the_memory(machine):
    machine.install("--fish")
    fact = machine.home / ".local/share/jarvis/memory/FACTS.md"
    fact.parent.mkdir()
    fact.write_text("- I like tea.")
    assert machine.install("--uninstall").returncode == 0
    assert machine.ran("systemctl --user disable --now")
    assert [path for path in machine.home.rglob("*") if not path.is_dir()] == [fact]


def test_another_program_named_jarvis_is_neither_replaced_nor_removed(machine):
    machine.command.parent.mkdir(parents=True)
    machine.command.write_text("mine")
    assert "remove or rename it" in machine.install().stderr
    machine.install("--uninstall")
    assert machine.command.read_text() == "mine"


@pytest.mark.parametrize(
    ("user", "typed", "installs"),
    [("0", None, True), ("1000", None, False), ("1000", "n\nn\n", False), ("1000", "y\nn\n", True)],
)
def test_system_packages_are_installed_only_for_root_or_after_a_yes(machine, user, typed, installs):
    done = machine.install(typed=typed, USER_ID=user)
    assert done.returncode == 0
    assert any("pulseaudio-utils" in line for line in machine.ran("apt-get install")) == installs
    assert ("As root, run: apt-get install" in done.stderr) != installs


@pytest.mark.parametrize(("typed", "installs"), [("n\ny\n", True), ("n\nn\n", False), (None, False)])
def test_a_missing_mpv_is_offered_and_never_installed_unasked(machine, typed, installs):
    (machine.path / "mpv").unlink()
    assert machine.install(typed=typed, USER_ID="0").returncode == 0
    assert any(line.endswith("mpv mpv-mpris") for line in machine.ran("apt-get install")) == installs


def test_on_a_desktop_it_offers_the_fish_and_the_key_and_ends_with_a_talk(machine):
    machine.install(typed="y\ny\n", USER_ID="0", DISPLAY=":9")
    assert machine.ran("uv pip")[0].endswith(",fish]")
    assert (machine.home / ".config/autostart/jarvis-fish.desktop").exists()
    assert machine.ran("jarvis key") and machine.ran("jarvis doctor --talk")


def test_an_upgrade_keeps_the_fish_until_told_otherwise(machine):
    machine.install("--fish")
    machine.install()
    assert machine.ran("uv pip")[0].endswith(",fish]")
    machine.install("--no-fish")
    assert not list(machine.home.rglob("*.desktop"))


def test_too_old_a_python_is_refused_before_anything_is_made(machine, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.version_info = (3, 10)")
    done = machine.install(PYTHON=sys.executable, PYTHONPATH=tmp_path)
    assert done.returncode == 1 and "Python 3.11 or later" in done.stderr
    assert not machine.home.exists()


def make_python_too_new(machine, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.version_info = (3, 15)")
    (machine.path / "python3").write_text(f'#!/bin/sh\nPYTHONPATH={tmp_path} exec {sys.executable} "$@"')


def add_python(path):
    path.write_text('#!/bin/sh\necho "$0"')
    path.chmod(0o755)


def test_where_python3_is_too_new_an_older_one_beside_it_is_used(machine, tmp_path):
    make_python_too_new(machine, tmp_path)
    add_python(machine.path / "python3.13")
    assert machine.install().returncode == 0
    assert f"--python {machine.path}/python3.13 " in machine.ran("uv venv")[0]


def test_where_there_is_only_too_new_a_python_another_is_fetched_once(machine, tmp_path):
    make_python_too_new(machine, tmp_path)
    failed = machine.install(BROKEN="uv python")
    assert failed.returncode == 1 and "python3 is 3.15" in failed.stderr and "network" not in failed.stderr
    add_python(machine.path / "fetched")
    for fetches in (1, 0):
        assert machine.install().returncode == 0
        assert len(machine.ran("uv python install")) == fetches
        assert "jarvis/app/python/cpython/bin/python3 " in machine.ran("uv venv")[0]


# As uv and pip word them.
NO_BUILD = [
    "Because pyside6-essentials==6.12.1 has no wheels with a matching platform tag (e.g., `manylinux_2_36_aarch64`)",
    "ERROR: ResolutionImpossible: for help visit https://pip.pypa.io/en/latest/topics/dependency-resolution/",
]


@pytest.mark.parametrize("refusal", NO_BUILD)
def test_where_the_fish_has_no_build_he_is_installed_without_it_and_told_why(machine, refusal):
    done = machine.install("--fish", REFUSED="fish]", REFUSAL=refusal)
    assert done.returncode == 0 and machine.command.is_file()
    assert "The fish extra is left out: a package has no build for this machine" in done.stdout
    assert any(call.endswith("[web]") for call in machine.ran("uv pip"))
    assert not list(machine.home.rglob("*.desktop"))


@pytest.mark.parametrize(
    ("refusal", "cause"),
    [
        (NO_BUILD[0], "no build for this machine"),
        ("Failed to fetch: `http://127.0.0.1:9/simple/numpy/`", "check the network"),
        ("Failed to download `numpy`: No space left on device (os error 28)", "disk is full"),
    ],
)
def test_a_failed_install_names_its_true_cause(machine, refusal, cause):
    done = machine.install(REFUSED="pip install", REFUSAL=refusal)
    assert done.returncode == 1 and cause in done.stderr
    assert ("network" in done.stderr) == ("network" in cause)


def test_on_macos_it_says_in_one_sentence_that_it_can_not_work(machine):
    (machine.path / "uname").write_text("#!/bin/sh\necho Darwin")
    (machine.path / "uname").chmod(0o755)
    done = machine.install()
    assert done.returncode == 1 and "Linux only" in done.stderr and done.stderr.count("\n") == 1
    assert not machine.home.exists()


def test_a_local_brain_is_offered_beside_the_key(machine):
    machine.install(typed="l\n", USER_ID="0")
    assert machine.ran("jarvis brain") and not machine.ran("jarvis key")


def test_with_no_uv_and_no_ensurepip_it_names_debians_package(machine):
    (machine.path / "uv").unlink()
    (machine.path / "python3").write_text(
        f'#!/bin/sh\ncase "$2" in *ensurepip) exit 1;; *sep=*) echo 3.12;; *) echo "{machine.path}/python3";; esac'
    )
    done = machine.install()
    assert done.returncode == 1 and "python3.12-venv" in done.stderr
