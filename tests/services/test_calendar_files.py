"""Calendars as their programs export them. It is Thursday, March 25, in Paris."""

import pytest
from icalendar.parser import Contentline

from tests.services.calendars import CHOIR, DENTIST, HOLIDAY, ics
from tests.services.fakes import Canned

NOTHING = "You have nothing planned tomorrow."
INVITED = """ORGANIZER:mailto:bob@example.org
ATTENDEE;PARTSTAT={}:mailto:anna@example.org
ATTENDEE;PARTSTAT={}:mailto:c@example.org"""


def fixed_zone(name, offset):
    rule = f"BEGIN:STANDARD\nDTSTART:16010101T000000\nTZOFFSETFROM:{offset}\nTZOFFSETTO:{offset}\nEND:STANDARD"
    return f"BEGIN:VTIMEZONE\nTZID:{name}\n{rule}\nEND:VTIMEZONE\n"


def call_at_nine(zone, title="Call"):
    return f"UID:{title}\nSUMMARY:{title}\nDTSTART;TZID={zone}:20270326T090000"


@pytest.mark.parametrize(
    ("zone", "time"),
    [
        ('"(UTC-08:00) Pacific Time (US & Canada)"', "17:00"),
        ('"(UTC+02:00) Helsinki, Kyiv, Riga, Sofia, Tallinn, Vilnius"', "8:00"),
        ('"(GMT+00:00) Dublin, Edinburgh, Lisbon, London"', "10:00"),
        ("Eastern Time (US & Canada)", "14:00"),
        ("Eastern Standard Time", "14:00"),
        ("GMT+0530", "4:30"),
        ("/mozilla.org/20070129_1/America/New_York", "14:00"),
    ],
)
def test_a_zone_that_is_only_named_is_found(ask, in_a_file, zone, time):
    in_a_file(ics(call_at_nine(zone)))
    assert ask("What's on tomorrow?") == f'Tomorrow: "Call" at {time}.'


@pytest.mark.parametrize("zone", ["Customized Time Zone", '"(UTC-03:00) Atlantis"', "Europe", "../x"])
def test_an_event_that_cannot_be_placed_is_named_on_the_days_that_it_may_fall_on(ask, in_a_file, zone):
    in_a_file(ics(call_at_nine(zone) + "\nRRULE:FREQ=WEEKLY"))
    answer = ask("What's on tomorrow?")
    assert 'the time of "Call" in personal' in answer and "nothing planned" not in answer
    assert ask("What's on Tuesday?") == "You have nothing planned on Tuesday."
    assert "nothing in your calendar" not in ask("What's next?")


def test_two_feeds_each_keep_their_own_zone_of_one_name(ask, connect, tmp_path):
    for name, offset in {"East": "+0300", "West": "-0500"}.items():
        text = ics(call_at_nine("Customized Time Zone", name), top=fixed_zone("Customized Time Zone", offset))
        (tmp_path / name).write_text(text)
        connect("calendar", str(tmp_path / name), "--name", name)
    assert ask("What's on tomorrow?") == 'Tomorrow: "East" at 7:00 and "West" at 15:00.'


@pytest.mark.parametrize(
    ("start", "until"),
    [
        ("DTSTART;TZID=Europe/Paris:20270322T180000", "20270326"),
        ("DTSTART;TZID=America/New_York:20270322T130000", "20270326T130000"),
        ("DTSTART;VALUE=DATE:20270322", "20270325T230000Z"),
        ("DTSTART;VALUE=DATE:20270322", "20270326T050000Z"),
        ("DTSTART;VALUE=DATE:20270322", "20270326T225959Z"),
        ("DTSTART;VALUE=DATE:20270322", "20270327T035959Z"),
    ],
)
def test_a_series_has_its_last_day_and_no_more(ask, in_a_file, start, until):
    in_a_file(ics(f"UID:a\nSUMMARY:Course\n{start}\nRRULE:FREQ=DAILY;UNTIL={until}"))
    assert '"Course"' in ask("What's on tomorrow?")
    assert ask("What's on Saturday?") == "You have nothing planned on Saturday."


@pytest.mark.parametrize("uid", ["UID:", "UID:same", "X-NO:uid"])
def test_two_events_with_one_uid_are_both_told(ask, in_a_file, uid):
    in_a_file(ics(*(call_at_nine("UTC", title).replace(f"UID:{title}", uid) for title in ("One", "Two"))))
    assert ask("What's on tomorrow?") == 'Tomorrow: "One" at 10:00 and "Two" at 10:00.'


def test_an_earlier_edition_of_an_event_is_not_told(ask, in_a_file):
    in_a_file(
        ics(
            DENTIST.replace("T09", "T14") + "\nSEQUENCE:2",
            DENTIST,
            DENTIST.replace("T09", "T14").replace("Dentist", "Teeth"),
        )
    )
    assert ask("What's on tomorrow?") == 'Tomorrow: "Dentist" at 15:00.'


def test_what_the_owner_declined_is_left_out_and_what_a_guest_declined_is_not(ask, in_a_file):
    mine = f"{call_at_nine('Europe/Paris', 'Sales')}\n{INVITED.format('DECLINED', 'ACCEPTED')}"
    in_a_file(ics(mine, f"{DENTIST}\n{INVITED.format('ACCEPTED', 'DECLINED')}", top="X-WR-CALNAME:Anna@example.org\n"))
    assert ask("What's next?").startswith('Next is "Dentist"')


def test_the_owners_address_can_be_given(ask, connect, tmp_path):
    (path := tmp_path / "a.ics").write_text(ics(f"{DENTIST}\n{INVITED.format('DECLINED', 'ACCEPTED')}"))
    connect("calendar", str(path), "--email", "anna@example.org")
    assert ask("What's on tomorrow?") == NOTHING


@pytest.mark.parametrize(
    "lines",
    [
        "DTSTART;TZID=Asia/Tokyo;VALUE=DATE:20270327\nDTEND;TZID=Asia/Tokyo;VALUE=DATE:20270328",
        "DTSTART;TZID=Tokyo Standard Time:20270327T000000\nDURATION:P1D\nX-MICROSOFT-CDO-ALLDAYEVENT:TRUE",
        "DTSTART:20270327\nDTEND:20270327",
    ],
)
def test_a_whole_day_is_that_day_in_any_zone(ask, in_a_file, lines):
    in_a_file(ics(f"UID:f\nSUMMARY:Fair\n{lines}"))
    assert ask("What's on tomorrow?") == NOTHING
    assert ask("What's on Saturday afternoon?") == 'On Saturday: "Fair" all day.'


def test_an_occurrence_that_thunderbird_moved_is_at_its_new_time(ask, in_a_file):
    moved = DENTIST.replace("T09", "T14") + "\nRECURRENCE-ID:20270326T090000Z\nDURATION:PT0S"
    in_a_file(ics(DENTIST.replace("0326", "0319") + "\nRRULE:FREQ=WEEKLY", moved))
    assert ask("What's on tomorrow?") == 'Tomorrow: "Dentist" at 15:00.'


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data.replace(b"PRODID", b"REFRESH-INTERVAL;VALUE=DURATION:P1H\r\nPRODID"),
        lambda data: data.replace(b"TZID:Mine", b"TZID:Mine\r\nTZID:Other"),
        lambda data: data.replace(b"\xc3\xa9", b"\xc3\r\n \xa9"),
        lambda data: data.replace(b"\r\n", b"  \r\n"),
        lambda data: data.replace(b"PRODID", b"a line of no kind\r\nX-WR-TIMEZONE:\r\nPRODID"),
        lambda data: data.replace(b"END:VEVENT", b"BEGIN:VALARM\r\nSUMMARY:Ring\r\nEND:VALARM\r\nEND:VEVENT"),
    ],
)
def test_a_blemish_costs_nothing_in_a_file_or_a_feed(ask, connect, tmp_path, damage):
    file, feed = (
        damage(ics(call_at_nine("Mine", t), top=fixed_zone("Mine", "+0200")).encode()) for t in ("Café", "Thé")
    )
    (tmp_path / "a.ics").write_bytes(file)
    connect("calendar", str(tmp_path / "a.ics"))
    with Canned(body=feed) as server:
        connect("calendar", f"{server.url}/b.ics", "--name", "feed")
        assert ask("What's on tomorrow?") == 'Tomorrow: "Café" at 8:00 and "Thé" at 8:00.'


@pytest.mark.parametrize(
    "line", ["RRULE:FREQ=DAILY;INTERVAL=0", "RRULE:FREQ=SOMETIMES", "EXDATE:never", "DTEND:20271399", "DURATION:long"]
)
def test_a_bad_event_is_named_and_hides_no_other(ask, in_a_file, line):
    in_a_file(ics(f"{call_at_nine('UTC')}\n{line}", DENTIST))
    assert ask("What's on tomorrow?").startswith('Tomorrow: "Dentist" at 10:00. I can\'t work out the time of "Call"')


def test_with_a_calendar_unread_he_does_not_say_that_there_is_nothing(ask, in_a_file, connect, tmp_path):
    in_a_file(ics())
    (work := tmp_path / "work.ics").write_text(ics(DENTIST))
    connect("calendar", str(work), "--name", "work")
    work.write_text("<html>")
    answer = ask("What's on tomorrow?")
    assert "nothing planned" not in answer and "The calendar work is not a whole" in answer


def test_the_event_of_that_name_goes_before_one_that_mentions_it(ask, in_a_file):
    in_a_file(ics(call_at_nine("UTC", "Call the dentist about the bill"), DENTIST.replace("0326", "0610")))
    assert ask("When is my dentist appointment?").startswith('Next is "Dentist", on Thursday, June 10')


@pytest.mark.parametrize(
    ("request_", "answer"),
    [
        ("Where is my dentist appointment?", 'Next is "Dentist", tomorrow at 10:00, at "Rue Haute".'),
        ("Where is the choir?", 'Next is "Choir", on Monday at 19:00, and it names no place.'),
        ("What's my first meeting tomorrow?", 'Your first is "Call", tomorrow at 9:00.'),
        ("When does my last meeting end tomorrow?", 'Your last is "Dentist", tomorrow at 10:00, until 10:30.'),
        ("How many days until my holiday?", '"Holiday" is in 5 days, on Tuesday.'),
        ("Am I free tomorrow at 3?", "You have nothing planned tomorrow at 15:00."),
        ("What's on this weekend?", "You have nothing planned on Saturday or on Sunday."),
    ],
)
def test_a_question_about_one_event_is_answered_with_no_model(ask, in_a_file, request_, answer):
    in_a_file(ics(DENTIST, CHOIR, HOLIDAY, call_at_nine("Europe/Paris")))
    assert ask(request_) == answer


def test_a_feed_is_parsed_once_although_its_stamps_change(ask, connect, monkeypatch):
    parsed, parts = [], Contentline.parts
    monkeypatch.setattr(Contentline, "parts", lambda line: parsed.append(line) or parts(line))
    with Canned(body=ics(call_at_nine("UTC", "Once")).encode()) as feed:
        connect("calendar", f"{feed.url}/a.ics")
        assert "Once" in ask("What's on tomorrow?") and parsed
        parsed.clear()
        feed.body = feed.body.replace(b"DTSTAMP:202701", b"DTSTAMP:202702")
        assert "Once" in ask("What's on tomorrow?") and not parsed
