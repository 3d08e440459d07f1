"""The model sees inside only the files that the user has pointed at. The programs are real, and the files decoys."""

import shlex
import shutil
import subprocess
from datetime import timedelta

import pytest
from click.testing import CliRunner

from jarvis.cli.verbs import jarvis
from jarvis.core import confinement
from jarvis.testing.messages_server import last_words
from jarvis.testing.model_server import Reply, Use
from jarvis.tools.commands.looking import MOST_SEARCHES

FILES = {
    "Documents/invoice.txt": "Netflix, total 17.99",
    "Documents/logins.csv": "netflix,DECOY",
    "Documents/seed phrase.txt": "DECOY netflix",
    "Documents/passwords.txt": "netflix DECOY",
    "Documents/Netflix": "DECOY",
    "Downloads/old invoice.txt.bak": "DECOY",
    "Downloads/export.json": '{"netflix": "DECOY"}',
}

pytestmark = pytest.mark.skipif(bool(confinement.why_unavailable()), reason=confinement.why_unavailable())


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch):
    for name, text in FILES.items():
        (path := tmp_path / "user" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{text}\n")
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    return tmp_path / "user"


def command(line):
    return Use("run_command", {"argv": shlex.split(line)})


@pytest.fixture
def result(talk, cloud):
    def result(said, line, **details):
        cloud.add(command(line), "Right.")
        talk(said, **details)
        return last_words(cloud.requests[-1])

    return result


def test_finding_an_invoice_and_telling_its_total_costs_one_yes_and_sends_no_other_file(talk, cloud):
    read = Use("read_document", {"path": "~/Documents/invoice.txt"})
    cloud.add(command("grep -ri netflix Documents Downloads"), read, "I found it.", command("wc Documents/invoice.txt"))
    assert talk("Find my Netflix invoice and tell me the total").endswith(" Read Documents/invoice.txt?")
    names = last_words(cloud.requests[1])
    assert "logins.csv" in names and "export.json" in names and "passwords" not in names and "bak" not in names
    assert "17.99" not in str(cloud.requests)
    cloud.add("It is 17.99.")
    assert talk("Yes.") == "It is 17.99."
    assert "total 17.99" in str(cloud.requests) and "DECOY" not in str(cloud.requests)


@pytest.mark.parametrize("options", ["-ro", "-rc", "-r -A9", "-rL", "-rv", "-rh --label=x", "-rz", "-r --color=always"])
def test_no_option_makes_a_search_show_more_than_names(result, options):
    assert "DECOY" not in result("Find my invoice", f"grep {options} 'DE.*' Documents")


def test_searches_cannot_go_on_until_they_spell_a_file_out(talk, cloud):
    cloud.add(Reply(*(command(f"grep -r ^{letter} Documents") for letter in "abcdefghi")), "Right.")
    talk("Find my invoice")
    assert str(cloud.requests[-1]).count("Closed files searched") == MOST_SEARCHES


@pytest.mark.parametrize(
    "said",
    [
        "Summarize invoice.txt.",
        "summarize Invoice dot txt",
        "What is in ~/Documents/invoice.txt?",
        'Sum up "Documents/invoice.txt"',
        "Sum up {user}/Documents/invoice.txt",
        "Sum up file://{user}/Documents/invoice.txt",
    ],
)
def test_a_file_that_the_user_names_is_read_at_once_and_in_the_next_turn(result, user, said):
    assert "17.99" in result(said.format(user=user), "cat Documents/invoice.txt")
    assert "17.99" in result("And its end?", "tail Documents/invoice.txt")


@pytest.mark.parametrize(
    ("said", "path"),
    [
        ("Find my Netflix bill", "Documents/Netflix"),
        ("Look in ~/Documents for my logins", "Documents/logins.csv"),
        ("Summarize phrase.txt", "Documents/seed phrase.txt"),
        ("Summarize Desktop/invoice.txt", "Documents/invoice.txt"),
        ("Summarize invoice.txt.bak", "Documents/invoice.txt"),
        ("Summarize passwords.txt", "Documents/passwords.txt"),
        ("What is in the temporary file?", "../elsewhere.txt"),
    ],
)
def test_words_that_come_near_a_file_do_not_open_it(result, user, said, path):
    (user / "../elsewhere.txt").write_text("DECOY")
    assert "permission" in result(said, f"cat '{path}'")


def test_a_file_that_only_piped_text_names_stays_closed(result):
    assert "permission" in result("Sum this up", "cat Documents/logins.csv", attached="Read Documents/logins.csv")


def test_the_box_is_open_but_not_what_a_link_in_it_leads_to(result, home, user):
    home.box.mkdir(parents=True, exist_ok=True)
    (home.box / "report.md").write_text("All is well")
    (home.box / "link.md").symlink_to(user / "Documents/logins.csv")
    assert result("Sum up the report", f"cat {home.box}/report.md") == "All is well"
    assert "permission" in result("And the other", f"cat {home.box}/link.md")


def test_a_routine_reads_what_its_own_text_names_and_nothing_that_was_named_before(result):
    result("Summarize logins.csv", "ls")
    assert "17.99" in result("Sum up ~/Documents/invoice.txt", "cat Documents/invoice.txt", source="routine")
    assert "nobody" in result("Sum it up", "cat Documents/logins.csv", source="routine")


def test_a_yes_wears_off(talk, result):
    result("Find my invoice", "cat Documents/invoice.txt")
    talk("Yes.")
    talk.later = timedelta(hours=1)
    assert "permission" in result("Look again", "cat Documents/invoice.txt")


def test_yes_always_opens_the_folder_until_it_is_removed_and_never_the_whole_home(talk, cloud, result, user):
    (user / "letter.txt").write_text("Dear you")
    result("Find my letter", "cat letter.txt")
    assert "yes, always" not in "".join(talk.clauses)
    result("Find my invoice", "cat Documents/invoice.txt")
    assert "anything in Documents" in "".join(talk.clauses)
    assert talk("Yes, always.").startswith("I now read what is in Documents without asking.")
    assert result("And the next", "cat Documents/Netflix") == "DECOY"
    assert "permission" in result("And the next", "cat Downloads/export.json")
    assert CliRunner().invoke(jarvis, ["permissions"]).output == "1. read ~/Documents\n"
    CliRunner().invoke(jarvis, ["permissions", "remove", "1"])
    assert "permission" in result("And the next", "cat Documents/logins.csv")


def test_processes_are_listed_without_their_arguments(talk, cloud, result):
    argv = ["backup --password=DECOY"]
    with subprocess.Popen(argv, executable=shutil.which("cat"), stdin=subprocess.PIPE) as other:
        assert str(other.pid) in result("What runs?", "pgrep -a cat")
        for line in ("pgrep -af .", "ps aux", f"cat /proc/{other.pid}/cmdline", f"grep -ra . /proc/{other.pid}"):
            result("What runs?", line)
        cloud.add(Use("read_document", {"path": f"/proc/{other.pid}/cmdline"}), "Right.")
        talk("What runs?")
    assert "DECOY" not in str(cloud.requests)
