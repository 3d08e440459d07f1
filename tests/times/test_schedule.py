from datetime import UTC, datetime, timedelta
from itertools import islice
from zoneinfo import TZPATH

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jarvis.core.errors import JarvisError
from jarvis.memory.routines import written
from jarvis.times import parse_schedule, read_period, read_when
from jarvis.times.zone import local_now

NOW = datetime(2027, 3, 3, 14, tzinfo=UTC)  # A Wednesday.


def rings(schedule, count, form="%a %H:%M"):
    return ", ".join(f"{each:{form}}" for each in islice(schedule.after(NOW), count))


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("every weekday at 8", "Thu 08:00, Fri 08:00, Mon 08:00"),
        ("Weekdays 8AM", "Thu 08:00, Fri 08:00, Mon 08:00"),
        ("Mon–Fri at 8 o'clock", "Thu 08:00, Fri 08:00, Mon 08:00"),
        ("at 08:00:00, from monday to friday", "Thu 08:00, Fri 08:00, Mon 08:00"),
        ("daily at 7h30", "Thu 07:30, Fri 07:30, Sat 07:30"),
        ("every day at 7.30 p.m.", "Wed 19:30, Thu 19:30, Fri 19:30"),
        ("every day at 12 am and 12 pm", "Thu 00:00, Thu 12:00, Fri 00:00"),
        ("at 9, 12, 17", "Wed 17:00, Thu 09:00, Thu 12:00"),
        ("every evening at 8", "Wed 20:00, Thu 20:00, Fri 20:00"),
        ("every night at 2", "Thu 02:00, Fri 02:00, Sat 02:00"),
        ("every Friday night at midnight", "Fri 00:00, Fri 00:00, Fri 00:00"),  # As the first release ran it.
        ("weekends at noon", "Sat 12:00, Sun 12:00, Sat 12:00"),
        ("every Tuesday and Thurs at 9 and 18:15", "Thu 09:00, Thu 18:15, Tue 09:00"),
        ("fri-mon at 10", "Fri 10:00, Sat 10:00, Sun 10:00"),
        ("every 4 hours from 9 to 17 on weekdays", "Wed 17:00, Thu 09:00, Thu 13:00"),
        ("every hour 10-12", "Thu 10:00, Thu 11:00, Thu 12:00"),
        ("every half hour between 9am and 10am", "Thu 09:00, Thu 09:30, Thu 10:00"),
        ("every 5 hours", "Wed 15:00, Wed 20:00, Thu 00:00"),
        ("every month on the 1st at 9", "Thu 09:00, Sat 09:00, Tue 09:00"),
        ("on the last day of the month at 9", "Wed 09:00, Fri 09:00, Mon 09:00"),
    ],
)
def test_a_routines_schedule_is_read_as_people_write_it(phrase, expected):
    assert rings(parse_schedule(phrase), 3) == expected


@pytest.mark.parametrize(
    ("phrase", "why"),
    [
        ("", "no time of day"),
        ("every morning", "no time of day"),
        ("soonish", '"soonish"'),
        ("tomorrow at 8", '"tomorrow"'),
        ("every day at 25:00", '"25:00"'),
        ("every day at 13 pm", '"pm"'),
        ("every other monday at 9", "needs its first day"),
        ("every day at 9 until Friday", "no date with its year"),
        ("every day from 9 to 17", '"to"'),
        ("every day at 8 30", '"30"'),
        ("weekly at 9", "which day of the week"),
        ("monthly at 9", "which day of the month"),
        ("every 0 minutes", '"minutes"'),
        ("every hour from 9 to 5", "ends before"),
        ("every morning and evening at 8", "am or pm"),
        ("every day at 8 " * 50, "200 characters"),
    ],
)
def test_a_doubtful_schedule_is_refused_and_never_guessed(phrase, why):
    with pytest.raises(JarvisError, match=why):
        parse_schedule(phrase)


REPEATS = [
    ("on the first of every month at 9", "le premier de chaque mois à 9 h", "1/4 9, 1/5 9, 1/6 9, 1/7 9"),
    ("monthly on the 31st at 9", "le dernier jour de chaque mois à 9 h", "31/3 9, 30/4 9, 31/5 9, 30/6 9"),
    ("on the 1st and 15th of every month at 9", "tous les mois le 1er et le 15 à 9 h", "15/3 9, 1/4 9, 15/4 9, 1/5 9"),
    ("the last Friday of each month at 9", "chaque dernier vendredi du mois à 9 h", "26/3 9, 30/4 9, 28/5 9, 25/6 9"),
    ("every 3 months on the 2nd at 9", "tous les 3 mois le 2 à 9 h", "2/4 9, 2/7 9, 2/10 9, 2/1 9"),
    ("every year on May 3rd at 9", "tous les ans le 3 mai à 9 h", "3/5 9, 3/5 9, 3/5 9, 3/5 9"),
    ("every other Thursday at 7 pm", "un jeudi sur deux à 19 h", "4/3 19, 18/3 19, 1/4 19, 15/4 19"),
    ("every two weeks on Monday at 9", "tous les quinze jours le lundi à 9 h", "8/3 9, 22/3 9, 5/4 9, 19/4 9"),
    ("every other day at 9", "tous les deux jours à 9 h", "4/3 9, 6/3 9, 8/3 9, 10/3 9"),
    ("every 5 hours", "toutes les 5 heures", "3/3 19, 4/3 0, 4/3 5, 4/3 10"),
    ("every 2 hours until 7 pm", "toutes les 2 heures jusqu'à 19 h", "3/3 16, 3/3 18"),
    ("every hour for 3 hours", "toutes les heures pendant 3 heures", "3/3 15, 3/3 16, 3/3 17"),
    ("every 4 hours from 9 to 5", "toutes les 4 heures de 9 h à 17 h", "3/3 17, 4/3 9, 4/3 13, 4/3 17"),
    ("every day at 9 until Friday", "tous les jours à 9 h jusqu'à vendredi", "4/3 9, 5/3 9"),
    ("every day at 9 for three days", "tous les jours à 9 h pendant trois jours", "4/3 9, 5/3 9, 6/3 9"),
    ("every day except Sunday at 9", "tous les jours sauf le dimanche à 9 h", "4/3 9, 5/3 9, 6/3 9, 8/3 9"),
    ("weekdays at 9 except the 5th", "en semaine à 9 h sauf le 5", "4/3 9, 8/3 9, 9/3 9, 10/3 9"),
    ("every day at 9 starting Monday", "tous les jours à 9 h à partir de lundi", "8/3 9, 9/3 9, 10/3 9, 11/3 9"),
    ("every Friday night at midnight", "tous les vendredis soir à minuit", "6/3 0, 13/3 0, 20/3 0, 27/3 0"),
    ("on Mondays at 9", "le lundi à 9 h", "8/3 9, 15/3 9, 22/3 9, 29/3 9"),
]  # fmt: skip


@pytest.mark.parametrize(("english", "french", "expected"), REPEATS)
def test_any_repeat_that_people_say_comes_round_when_they_mean(english, french, expected):
    for text, language in ((english, "en"), (french, "fr")):
        assert rings(read_when(text, language).schedule(NOW, "reminder"), 4, "%-d/%-m %-H") == expected


@pytest.mark.parametrize("phrase", [english for english, _, _ in REPEATS if "hour" not in english])
def test_a_routine_is_written_in_words_that_always_mean_the_same(phrase):
    schedule = parse_schedule(phrase, NOW)
    assert parse_schedule(written(schedule)) == schedule


@pytest.mark.parametrize(
    ("english", "french", "days"),
    [
        ("until the 11th", "jusqu'au 11", "3/3 11/3"),
        ("for two weeks", "pendant deux semaines", "3/3 16/3"),
        ("next week", "la semaine prochaine", "8/3 14/3"),
        ("this weekend", "ce week-end", "6/3 7/3"),
        ("from the 20th to the 2nd", "du 20 au 2", "20/3 2/4"),
        ("from Friday to Monday", "de vendredi à lundi", "5/3 8/3"),
        ("Friday's", "de vendredi", "5/3 5/3"),
        ("Friday next week", "vendredi de la semaine prochaine", "12/3 12/3"),
        ("a week on Friday", "vendredi en huit", "12/3 12/3"),
        ("in two months", "dans deux mois", "3/5 3/5"),
        ("the 2nd of this month", "le 2 de ce mois", "2/3 2/3"),
        ("the end of the month", "à la fin du mois", "31/3 31/3"),
        ("last Friday", "vendredi dernier", "26/2 26/2"),
        ("three days ago", "il y a trois jours", "28/2 28/2"),
    ],
)
def test_the_days_that_some_words_cover(english, french, days):
    for text, language in ((english, "en"), (french, "fr")):
        assert " ".join(f"{end:%-d/%-m}" for end in read_period(text, language).stretch(NOW.date())) == days


def test_a_date_asked_about_in_the_past_tense_is_the_last_such_day():
    assert str(read_when("the 4th of January").day(NOW.date(), is_past=True)) == "2027-01-04"
    assert str(read_when("the 4th of January").day(NOW.date())) == "2028-01-04"


def test_a_skipped_stretch_can_be_opened_for_one_day_and_a_ring_moved_twice():
    thursday = datetime(2027, 3, 4, 7)
    away = parse_schedule("daily at 7").skipping(thursday, thursday + timedelta(3))
    friday = thursday + timedelta(1)
    back = away.resuming(friday, friday).moving(friday, friday.replace(hour=8))
    assert rings(back.moving(friday.replace(hour=8), friday.replace(hour=9)), 2) == "Fri 09:00, Mon 07:00"


def test_the_time_follows_the_computers_zone_with_no_restart(tmp_path, monkeypatch):
    link = tmp_path / "localtime"
    with monkeypatch.context() as patch:
        patch.setenv("TZ", f":{link}")
        for zone, hours in (("Asia/Tokyo", 9), ("America/Lima", -5)):
            link.unlink(missing_ok=True)
            link.symlink_to(f"{TZPATH[0]}/{zone}")
            assert local_now().utcoffset() == timedelta(hours=hours)
    local_now()


WORDS = ["every", "day", "at", "8", "99", "8:30", "pm", "hours", "from", "to", "mon", "-", "month", "1st", "night", "٣"]
WORDS += ["other", "except", "until", "for", "2", "weeks", "last", "year", "february", "30", "times", "starting"]


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=8).map(" ".join), st.sampled_from([None, NOW]))
def test_any_phrase_is_refused_in_a_sentence_or_comes_round(phrase, now):
    try:
        schedule = parse_schedule(phrase, now)
    except JarvisError as error:
        assert "every weekday at 8:00" in str(error)
    else:
        assert schedule.until or next(schedule.after(NOW))
