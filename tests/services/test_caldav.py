"""Accounts as people have them: on a real Radicale, and on a stand-in for what it doesn't do."""

import threading

import pytest

from jarvis.core.errors import JarvisError
from tests.services.calendars import CHOIR, DENTIST, PASSWORD, Radicale, apache, ics, serving
from tests.services.fakes import Canned

GUESTS = (
    "ATTENDEE;CN=Anna:mailto:anna@example.org\nATTENDEE;CN=Bob:mailto:bob@example.org\nATTENDEE:mailto:c@example.org"
)


@pytest.fixture
def shared(tmp_path, connect, monkeypatch):
    monkeypatch.setattr("jarvis.services.remote.PATIENCE_SECONDS", 60)
    with serving((running := Radicale(tmp_path)).command, running.url):
        running.http.request("MKCALENDAR", "diary/").raise_for_status()
        running.add_birthdays_and_bobs_family()
        connect("calendar", running.url, "--user", "anna", typed=PASSWORD)
        yield running


def test_a_new_event_goes_to_her_own_calendar_unless_she_names_another(ask, shared):
    assert ask("What's on tomorrow?") == 'Tomorrow: "Picnic" at 10:00.'
    assert ask("What's on my diary calendar tomorrow?") == "You have nothing planned tomorrow."
    assert ask("Add tea to my calendar tomorrow at 4") == 'Add "Tea" to diary, tomorrow at 16:00?'
    ask("Yes")
    assert "SUMMARY:Tea" in shared.text and "Tea" not in shared.http.get("bobs/").text

    assert ask("Add lunch to the family calendar on Sunday at 1") == 'Add "Lunch" to Family, on Sunday at 13:00?'
    ask("Yes")
    assert "SUMMARY:Lunch" in shared.http.get("bobs/").text and "Lunch" not in shared.text
    assert "only read the calendar Birthdays" in ask("Add cake to the birthdays calendar on Sunday")


def test_the_time_can_be_corrected_before_the_yes(ask, radicale):
    ask("Add tea to my calendar tomorrow at 4")
    assert ask("No, at 5") == 'Add "Tea" to diary, tomorrow at 17:00?'
    ask("Yes")
    assert radicale.text.count("SUMMARY:Tea") == 1 and "DTSTART:20270326T160000Z" in radicale.text


@pytest.mark.parametrize("request_", ["Cancel my dentist appointment", "Move the dentist to Monday"])
def test_the_question_says_who_will_be_told(ask, radicale, connect, request_):
    connect("calendar", radicale.url, "--user", "anna", "--email", "anna@example.org", typed=PASSWORD)
    radicale.put(f"{DENTIST}\nORGANIZER:mailto:anna@example.org\n{GUESTS}")
    assert ask(request_).endswith("the server may tell Bob and c@example.org?")


def test_a_meeting_that_another_organizes_is_not_moved(ask, radicale):
    radicale.put(f"{DENTIST}\nORGANIZER;CN=Bob:mailto:bob@example.org\n{GUESTS}")
    before = radicale.text
    assert "organized by Bob" in ask("Move the dentist to Monday")
    ask("Yes")
    assert radicale.text == before


def test_cancelling_the_first_of_a_changed_run_leaves_the_later_ones_changed(ask, radicale):
    later = "UID:c\nSUMMARY:Choir\nDTSTART;TZID=Europe/Paris:20270329T200000\nDURATION:PT1H"
    radicale.put(CHOIR, f"{later}\nRECURRENCE-ID;RANGE=THISANDFUTURE;TZID=Europe/Paris:20270329T190000")
    assert "left it alone" in ask("Move choir to 9 pm")
    ask("Cancel choir on Monday")
    assert ask("Yes") == 'Cancelled "Choir", on Monday at 20:00.'
    assert "nothing" in ask("What's on Monday?")
    ask("Move choir to 9 pm")
    ask("Yes")
    assert [ask(f"What's on April {day}?")[-6:] for day in (5, 12)] == ["21:00.", "20:00."]


@pytest.mark.real
def test_from_a_bare_host_through_a_redirect_to_a_digest_login(ask, radicale, connect, tmp_path):
    with apache(tmp_path, radicale) as url:
        with pytest.raises(JarvisError, match="refused my token or password"):
            connect("calendar", url, "--user", "anna", "--name", "personal", typed="wrong")
        assert "read and changed" in connect("calendar", url, "--user", "anna", "--name", "personal", typed=PASSWORD)
        ask("Move the dentist to Monday")
        ask("Yes")
    assert {line.split()[0] for line in (tmp_path / "log").open()} == {"-", "Digest"}
    assert "DTSTART:20270329T080000Z" in radicale.text


class Account(Canned):
    """Six calendars, the fifth of them the default, with nothing at the bare address. All answer together, or none."""

    def __init__(self):
        super().__init__()
        self.together, self.broken, self.location = threading.Barrier(6), "", "/dav/"

    def answer(self, path, query):
        def about(href, properties):
            return f"<response><href>{href}</href><propstat><prop>{properties}</prop></propstat></response>"

        if path == "/.well-known/caldav":
            return 302, b"", {"Location": self.location}
        if path == "/dav/":
            body = about(path, "<current-user-principal><href>/anna/</href></current-user-principal>")
        elif path == "/anna/":
            body = about(path, "<c:calendar-home-set><href>/all/</href></c:calendar-home-set>")
        elif path == "/all/":
            default = "<c:schedule-default-calendar-URL><href>/all/5/</href></c:schedule-default-calendar-URL>"
            kind = "<resourcetype><c:calendar/></resourcetype><displayname>Book {}</displayname>"
            body = about("/all/inbox/", default) + "".join(about(f"/all/{n}/", kind.format(n)) for n in "123456")
        elif path.startswith("/all/"):
            self.together.wait(30)
            if path == self.broken:
                return 500, b""
            body = about(f"{path}e", f"<c:calendar-data>{ics(DENTIST.replace('Dentist', path[5]))}</c:calendar-data>")
        else:
            return 404, b""
        return 207, f'<multistatus xmlns="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav">{body}</multistatus>'.encode()


def test_an_accounts_calendars_are_fetched_together_and_one_that_fails_hides_no_other(ask, connect, monkeypatch):
    monkeypatch.setattr("jarvis.services.remote.PATIENCE_SECONDS", 60)
    with Account() as account:
        account.broken = "/all/2/"
        connect("calendar", account.url, "--user", "anna", typed="secret")
        answer = ask("What's on tomorrow?")
        assert answer.count("at 10:00") == 5 and "The calendar Book 2 reports a fault" in answer
        assert "to Book 5," in ask("Add tea to my calendar tomorrow at 4")


def test_the_password_does_not_follow_a_redirect_to_another_site(connect):
    with Account() as account, Canned(401) as other:
        account.location = other.url.replace("127.0.0.1", "localhost")
        with pytest.raises(JarvisError, match="another site"):
            connect("calendar", account.url, "--user", "anna", typed="secret")
    assert other.requests and other.logins == []
