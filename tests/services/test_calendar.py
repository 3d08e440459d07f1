"""Files, feeds, and a real Radicale."""

from datetime import timedelta

import pytest

from jarvis import settings
from jarvis.core import files
from jarvis.core.errors import JarvisError
from jarvis.testing.messages_server import MessagesServer
from jarvis.testing.model_server import Reply, Use
from tests.services.calendars import DENTIST, ics
from tests.services.fakes import Canned


def test_events_are_read_with_no_model_and_the_password_is_only_in_env(ask, radicale, home):
    assert ask("What's on tomorrow?") == 'Tomorrow: "Dentist" at 10:00.'
    assert ask("What's next?") == 'Next is "Dentist", tomorrow at 10:00, at "Rue Haute".'
    assert ask("Do I have anything on today?") == "You have nothing planned today."
    assert ask("Could you check my meetings for Tuesday") == 'On Tuesday: "Holiday" all day.'
    assert ask("What's on April 1?") == "You have nothing planned on Thursday, April 1."
    assert "pass#word" not in home.settings_file.read_text()


def test_a_weekly_event_is_right_across_a_change_of_the_clocks(ask, radicale):
    ask.later = timedelta(-14)
    times = [ask(f"What's on {day}?").split(" at ")[-1] for day in ("March 13", "March 20", "March 27", "April 3")]
    assert times == ["15:00.", "14:00.", "14:00.", "15:00."]
    assert "nothing" in ask("What's on April 10?")
    assert all(ask(f"What's on {day}?").endswith('"Choir" at 19:00.') for day in ("March 22", "March 29"))


def test_an_event_is_added_only_after_a_yes(ask, radicale):
    request = "Add lunch with Anna to my calendar on Sunday at 1"
    assert '"Lunch with Anna" to diary, on Sunday at 13:00' in ask(request)
    ask("No.")
    ask(request)
    assert "Lunch" not in radicale.text
    assert ask("Yes.") == 'Added "Lunch with Anna", on Sunday at 13:00.'
    assert "DTSTART:20270328T110000Z" in radicale.text
    assert ask("What's on Sunday?") == 'On Sunday: "Lunch with Anna" at 13:00.'


def test_a_delay_counts_from_the_question_and_not_from_the_yes(ask, radicale):
    ask("Add tea to my calendar in 2 hours")
    ask.later = timedelta(minutes=3)
    assert ask("Yes") == 'Added "Tea", today at 14:00.'


def test_the_question_names_all_that_the_model_would_send(ask, radicale, monkeypatch):
    event = {"title": "Tea", "when": "2027-03-26T16:00", "minutes": 90, "place": "The Mill"}
    with MessagesServer(Reply(Use("add_event", event))) as model:
        monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-ant-test")
        monkeypatch.setenv("ANTHROPIC_BASE_URL", model.url)
        assert 'tomorrow at 16:00, for 1 hour and 30 minutes, at "The Mill"' in ask("Sort out that tea with Anna")
    ask("Yes")
    assert "LOCATION:The Mill" in radicale.text and "DTEND:20270326T163000Z" in radicale.text


def test_he_asks_when_if_that_was_not_said(ask, radicale):
    assert ask("Put the school fair on my calendar") == "When is it?"
    ask("April 2nd")
    ask("Yes")
    assert "DTSTART;VALUE=DATE:20270402" in radicale.text


@pytest.mark.parametrize(
    ("request_", "start", "end"),
    [
        ("Move my dentist appointment to 3 pm", "20270326T140000Z", "20270326T143000Z"),
        ("Move the dentist to Monday", "20270329T080000Z", "20270329T083000Z"),
        ("Reschedule my 10 am appointment tomorrow to Monday at 4", "20270329T140000Z", "20270329T143000Z"),
    ],
)
def test_an_event_is_moved_after_a_yes_and_keeps_its_length(ask, radicale, request_, start, end):
    assert 'ove "Dentist", tomorrow at 10:00' in ask(request_)
    assert start not in radicale.text
    ask("Yes")
    assert f"DTSTART:{start}" in radicale.text and f"DTEND:{end}" in radicale.text


def test_of_a_series_only_one_occurrence_is_moved_or_cancelled(ask, radicale):
    ask("Move choir to 8 pm")
    assert ask("Yes") == '"Choir" is now on Monday at 20:00.'
    assert ask("What's on Monday?") == 'On Monday: "Choir" at 20:00.'
    ask("Cancel choir on Monday")
    assert ask("Yes") == 'Cancelled "Choir", on Monday at 20:00.'
    assert "nothing" in ask("What's on Monday?")
    assert ask("What's on April 5?").endswith('"Choir" at 19:00.')


def test_a_yes_does_not_cover_an_event_that_was_changed_meanwhile(ask, radicale):
    ask("Cancel my dentist appointment")
    radicale.put(DENTIST.replace("T09", "T15"))
    assert "16:00" in ask("Yes") and ask.answer.question
    assert "Dentist" in radicale.text
    ask("Yes")
    assert "Dentist" not in radicale.text


@pytest.mark.parametrize("request_", ["Cancel my subscription", "Move the money to tomorrow", "What's on TV?"])
def test_what_is_no_event_is_left_to_the_model(ask, radicale, request_):
    assert "jarvis key" in ask(request_, spoken=False)


def test_a_wrong_password_is_not_saved(server, connect, home):
    with pytest.raises(JarvisError, match="refused my token or password"):
        connect("calendar", server.url, "--user", "anna", typed="wrong\n")
    assert settings.load(home).calendars == {} and not home.keys_file.exists()


def test_offline_he_answers_from_the_last_copy_and_says_how_old_it_is(ask, connect, home):
    with Canned(body=ics(DENTIST).encode()) as feed:
        connect("calendar", f"{feed.url}/secret.ics")
        ask("What's on tomorrow?")
    ask.later = timedelta(hours=3)
    answer = ask("What's on tomorrow?")
    assert answer.startswith('Tomorrow: "Dentist" at 10:00. My copy of personal is 3 hours old. ')
    assert "can't be reached" in answer and "secret" not in answer
    connect("calendar", "--remove")
    assert [*home.state.glob("calendars/*")] == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(ask, in_a_file, encoding):
    in_a_file("My calendar\n\n" + ics(DENTIST.replace("Dentist", "Café")).replace("\r", ""), encoding)
    assert ask("What's on tomorrow?") == 'Tomorrow: "Café" at 10:00.'


def test_a_damaged_or_endless_event_costs_only_itself(ask, in_a_file):
    endless = "UID:e\nDTSTART:20200101T000000Z\nRRULE:FREQ=SECONDLY"
    in_a_file(ics(DENTIST, "UID:x\nSUMMARY:Broken\nDTSTART:soon", endless))
    answer = ask("What's on tomorrow?")
    assert answer.startswith('Tomorrow: "Dentist" at 10:00. I can\'t work out the time of "Broken" in personal and "an')


def test_an_events_text_stays_one_short_quotation(ask, in_a_file):
    in_a_file(ics(DENTIST.replace("Dentist", 'Tea"\\nSecond line {time} ' + "and more " * 100)))
    answer = ask("What's on tomorrow?")
    assert answer.count('"') == 2 and "\n" not in answer and "{time}" in answer and len(answer) < 160


def test_a_file_is_never_changed(ask, in_a_file):
    in_a_file(ics(DENTIST))
    assert ask("Cancel my dentist appointment").startswith("I can only read the calendar personal")


def test_a_second_calendar_needs_a_name_and_both_are_told(ask, in_a_file, connect, tmp_path):
    in_a_file(ics(DENTIST))
    (work := tmp_path / "work.ics").write_text(
        ics(DENTIST, DENTIST.replace("UID:d", "UID:r").replace("Dentist", "Review"))
    )
    with pytest.raises(JarvisError, match="give --name"):
        connect("calendar", str(work))
    with pytest.raises(JarvisError, match="letters, digits"):
        connect("calendar", str(work), "--name", "a/b")
    connect("calendar", str(work), "--name", "Work")
    assert ask("What's on tomorrow?") == 'Tomorrow: "Dentist" at 10:00 and "Review" at 10:00.'


def test_in_french(ask, radicale, home):
    files.replace(home.soul_file, "- Language: French\n")
    assert "« Dentist » à 10" in ask("Qu'est-ce que j'ai demain ?")
    ask("Déplace mon rendez-vous chez le dentiste à lundi")
    ask("Oui")
    assert "DTSTART:20270329T080000Z" in radicale.text
