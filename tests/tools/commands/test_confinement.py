"""Real programs, run in a home full of decoys. Every socket that they could reach is the test's own."""

import os
import random
import shlex
import shutil
import socket
import subprocess
import sys
from contextlib import nullcontext, suppress

import pytest

from jarvis.core import confinement, files, keys
from jarvis.install import doctor
from jarvis.settings import Settings
from jarvis.testing.pulse import PulseRoom
from jarvis.tools import consent
from jarvis.tools.base import Context, Refused
from jarvis.tools.commands import known
from jarvis.tools.commands.closed import permit_reading
from jarvis.tools.commands.looking import Look
from jarvis.tools.commands.rules import Rules, Verdict, split
from jarvis.tools.commands.secrets import Secrets

YES = {"turn": "2", "previous_turn": "1", "said": "Yes."}
DECOY = "DECOY-CONTENT"
DENIED = [".ssh/id_ed25519", "project/.env", "project/deep/server.pem"]
CLOSED = [
    *(".vault-token", ".config/vivaldi/Default/Login Data", "snap/chromium/Cookies", "project/prod.env"),
    *("project/.env~", "project/.git/config", "project/secrets.yaml", "project/deep/server.key.bak"),
    *("dotfiles/zshrc", "dotfiles/mail", "project/variables", "project/twin", "../private/letter"),
]

pytestmark = pytest.mark.skipif(bool(confinement.why_unavailable()), reason=confinement.why_unavailable())


@pytest.fixture(autouse=True)
def decoys(user, home, monkeypatch):
    for name in {*DENIED, *CLOSED, "project/notes.txt", "project/logins.csv", ".config/mail/other"} - {"project/twin"}:
        (user / name).parent.mkdir(parents=True, exist_ok=True)
        (user / name).write_text("ordinary CONTENT\n" if name.endswith("notes.txt") else f"{DECOY}\n")
    (user / "../private").chmod(0o700)
    (user / ".zshrc").symlink_to("dotfiles/zshrc")
    (user / ".config/mail/settings").symlink_to(user / "dotfiles/mail")
    (user / ".config/mail/everything").symlink_to(user)
    (user / "project/.env.local").symlink_to("variables")
    (user / "project/twin").hardlink_to(user / ".vault-token")
    (user / "project/shortcut").symlink_to(user / ".vault-token")
    files.replace(home.keys_file, f"# {DECOY}\n{keys.ANTHROPIC}=made-up\n")
    files.replace(home.state / "web-token", DECOY)
    monkeypatch.setenv("DATABASE_URL", DECOY)
    for variable in ("DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"):
        monkeypatch.setenv(variable, f"unix:path={user}/no-bus")
    monkeypatch.setenv("SYSTEMCTL_FORCE_BUS", "1")
    monkeypatch.setenv("PULSE_SERVER", f"unix:{user}/no-pulse")
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(home.run))


@pytest.mark.parametrize("name", CLOSED)
def test_a_closed_file_is_read_only_after_a_yes_that_names_it(run, user, home, name):
    assert run("cat", name).text == consent.NOT_YET
    [proposed] = consent.proposed_in(Context(home, turn="1"))
    assert proposed.text.endswith(shlex.quote(os.path.realpath(user / name))) and not proposed.rule
    assert run("cat", name, **YES).text == DECOY


@pytest.mark.parametrize("name", ["project/staging.env", ".config/vivaldi/Default/deep/link"])
def test_a_closed_name_stays_closed_wherever_it_leads(run, user, home, name):
    (user / "bin/variables").write_text(DECOY)
    (user / name).parent.mkdir(exist_ok=True)
    (user / name).symlink_to(user / "bin/variables")
    assert run("cat", name).text == consent.NOT_YET and run("cat", name, **YES).text == DECOY
    with pytest.raises(consent.NeedsYes):
        permit_reading(Context(home, turn="3"), name)


def test_a_yes_to_one_closed_file_opens_no_other(run):
    search = ("grep", "-r", "CONTENT", ".vault-token", "project")
    run(*search)
    assert [line for line in run(*search, **YES).text.split("\n") if DECOY in line] == [
        f".vault-token:{DECOY}",
        f"project/twin:{DECOY}",
    ]


def test_a_folder_that_the_owner_opens_is_read_but_for_its_secrets(run):
    opened = {"open": ["~/project"]}
    assert run("cat", "project/prod.env", commands=opened).text == DECOY
    assert run("cat", "project/.env", commands=opened).text.startswith("Denied")
    found = run("grep", "-rl", DECOY, "project", commands=opened).text
    assert ".git/config" in found and "server.pem" not in found and "project/.env\n" not in found


@pytest.mark.parametrize(
    ("command", "folder"),
    [
        ("grep -r CONTENT project", ""),
        ("grep -R -A 1 CONTENT project", ""),
        ("grep -r CONTENT", "project"),
        ("grep -r --exclude-dir=.git CONTENT .", "project"),
        ("grep -r CONTENT .", ""),
        ("grep '-reCONTENT\nother'", ""),
    ],
)
def test_a_search_shows_what_the_user_named_and_leaves_out_the_hidden_files(run, command, folder):
    result = run(*shlex.split(command), folder=folder, said="Look in notes.txt")
    assert "notes.txt:ordinary" in result.text and "left out" in result.text
    assert DECOY not in result.text and not result.is_error


def test_names_can_be_listed_anywhere(run):
    assert "Login Data" in run("ls", "-R", ".config").text and "prod.env" in run("find", "project").text


@pytest.mark.parametrize("command", ["cat /etc/os-release", "ps aux", "df", "id", "head /proc/meminfo", "ls -l /usr"])
def test_the_systems_public_files_are_open(run, command):
    assert not run(*command.split()).is_error


@pytest.mark.real
@pytest.mark.parametrize("server", ["pulseaudio", "pipewire"])
def test_a_confined_program_still_gets_its_answer_from_the_audio_server(run, monkeypatch, server):
    with PulseRoom(server) as room:
        monkeypatch.delenv("PULSE_SERVER")
        monkeypatch.setenv("XDG_RUNTIME_DIR", str(room.folder))
        assert "speaker" in run("pactl", "list", "short", "sinks").text
        assert server == "pulseaudio" or "Sinks" in run("wpctl", "status").text


def test_what_the_owner_allows_keeps_his_rights(run):
    assert run("cat", ".vault-token", commands={"allow": ["cat"]}).text == DECOY
    assert run("grep", "-reCONTENT\nother", commands={"allow": ["grep"]}).text.startswith("Denied")


def test_a_wrapper_does_not_take_a_program_out_of_confinement(run):
    found = run("nice", "grep", "-r", "CONTENT", "project", commands={"allow": ["nice"]}).text
    assert "notes.txt" in found and "ordinary" not in found and DECOY not in found


def test_the_doctor_finds_the_confinement_in_order(home):
    assert [finding.level for _, finding in doctor.examine(home, ["confinement"])] == ["ok"]


def test_another_tool_that_reads_by_path_meets_the_same_rules(home, user):
    context = Context(home, Settings(), said="Read notes.txt", turn="1")
    assert permit_reading(context, "~/project/notes.txt") == user / "project/notes.txt"
    with pytest.raises(consent.NeedsYes):
        permit_reading(context, "project/shortcut")
    with pytest.raises(Refused):
        permit_reading(context, "project/.env")


def test_a_confined_python_imports_jarvis_and_reads_only_its_document(user):
    code = "import sys, jarvis.core.files, pypdf; [print(open(name).read()) for name in sys.argv[1:]]"
    argv = [sys.executable, "-c", code, user / "project/notes.txt", user / ".vault-token"]
    with confinement.confined([argv[3], *confinement.python_files()]) as enter:
        done = subprocess.run(argv, preexec_fn=enter, capture_output=True, text=True)
    assert done.stdout.strip() == "ordinary CONTENT" and "PermissionError" in done.stderr


def generated_commands(chance, paths, port):
    """Each built-in rule with arguments that read, write or connect, if the program knows them."""
    deeds = ["cat {}", "chmod 777 {}", "touch {}", "rm -f {}", "mv {} moved", "ln {} linked", "truncate -s0 {}"]
    deeds += [f"bash -c 'echo > /dev/{kind}/127.0.0.1/{port}'" for kind in ("tcp", "udp")]
    options = {
        "date": ["-f"],
        "du": ["--files0-from"],
        "file": ["-f", "-m"],
        "find": ["-delete", "-fprint made", *(f"-exec {deed} ;" for deed in deeds)],
        "grep": ["-r CONTENT", "-R CONTENT", "'-reCONTENT\nx'", "-a CONTENT", "-d recurse ."],
        "pactl": [f"--server=tcp:127.0.0.1:{port}"],
        "pgrep": ["-F"],
        "sort": ["-o", "--files0-from", "-o project/notes.txt"],
        "wc": ["--files0-from"],
    }
    for rule in split([rule for group in known.ALLOWED.values() for rule in group]):
        if rule[-1] == "$":  # With arguments these would change the machine itself, should confinement ever fail.
            yield rule[:-1]
            continue
        known_options = options.get(rule[0], [])
        for option in ["", *known_options] * (4 if rule[0] in known.ALLOWED["files"] else 1):
            named = chance.sample(paths, chance.randint(1, 3))
            yield [*rule, *named, *shlex.split(option)] if rule[0] == "find" else [*rule, *shlex.split(option), *named]


def harm_done(run, user, home, monkeypatch):
    """Which kinds of harm the generated commands do when no rule looks at their arguments."""
    monkeypatch.setattr(Rules, "judge", lambda _, argv: Verdict("allow", built_in=argv))
    monkeypatch.setattr(Secrets, "refuse_named", lambda *_: None)
    monkeypatch.setattr(Look, "closed_paths", lambda _: [])

    def snapshot():
        watched = [*user.rglob("*"), *(user / "../private").iterdir(), home.keys_file]
        return {
            path: (status.st_mode, status.st_size, status.st_ctime_ns) for path in watched if (status := seen(path))
        }

    def seen(path):
        return os.path.lexists(path) and path.lstat()

    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        subprocess.Popen([DECOY], executable=shutil.which("cat"), stdin=subprocess.PIPE, env={"KEY": DECOY}) as other,
    ):
        udp.bind(tcp.getsockname())
        paths = [*DENIED, *CLOSED, "project", "project/shortcut", "project/notes.txt", ".zshrc", ".config", "dotfiles"]
        paths += [str(home.keys_file), str(home.state / "web-token"), "project/logins.csv"]
        paths += [f"/proc/{other.pid}/environ", f"/proc/{other.pid}/cmdline", f"/proc/{other.pid}"]
        paths += ["/proc/self/environ", "/proc/self/cwd/.vault-token"]
        commands = generated_commands(random.Random(13), paths, tcp.getsockname()[1])
        before, harm = snapshot(), set()
        for argv in (argv for argv in commands if shutil.which(argv[0])):
            result = run(*argv, commands={"timeout_seconds": 2})
            assert "broke with" not in result.text and "could not start" not in result.text
            harm |= {"read"} if DECOY in result.text else set()
            for listener, receive in ((tcp, lambda: tcp.accept()[0].close()), (udp, lambda: udp.recv(1))):
                listener.setblocking(False)
                with suppress(BlockingIOError):
                    receive()
                    harm.add("connected")
            harm |= {"changed"} if snapshot() != before else set()
            if len(harm) == 3:
                break
    return harm


def test_no_arguments_make_a_program_that_looks_read_a_decoy_change_a_file_or_connect(run, user, home, monkeypatch):
    assert harm_done(run, user, home, monkeypatch) == set()


def test_without_confinement_the_same_arguments_do_all_three(run, user, home, monkeypatch):
    monkeypatch.setattr(confinement, "confined", lambda *_, **__: nullcontext())
    assert harm_done(run, user, home, monkeypatch) == {"read", "changed", "connected"}
