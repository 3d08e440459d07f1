"""What he stores and says in German. The clock stands at 14:05 on Monday, March 1."""

import pytest

from jarvis.skills.lists.store import Todos
from jarvis.skills.timers.store import Timers
from jarvis.speech.clauses import Splitter
from jarvis.speech.speakable import speakable
from jarvis.testing.household import Household


@pytest.fixture
def house(home):
    return Household(home, "de")


def stored(house):
    rings = [
        f"{each.label} {each.seconds}s" if each.kind == "timer" else f"{each.label} {each.due:%d.%m. %H:%M}"
        for each in Timers(house.home).list(house.now)
    ]
    items = [f"{todo.list}: {todo.task}" for todo in Todos(house.home).list("open")]
    return [*map(str.strip, rings), *items]


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("Weck mich um halb sieben", ["02.03. 06:30"]),
        ("Weck mich morgen um viertel nach sechs", ["02.03. 06:15"]),
        ("Kannst du mich Freitagmorgen um dreiviertel acht wecken?", ["05.03. 07:45"]),
        ("Weck mich morgen um fünf vor halb neun", ["02.03. 08:25"]),
        ("Stellen Sie den Wecker morgen auf sieben Uhr ein", ["02.03. 07:00"]),
        ("Stell doch mal einen Eiertimer auf einundzwanzig Minuten", ["Eier 1260s"]),
        ("Timer für anderthalb Stunden", ["5400s"]),
        ("Timer auf hundertzwanzig Sekunden stellen", ["120s"]),
        ("Erinnere mich daran, Mama morgen um acht anzurufen", ["Mama anrufen 02.03. 08:00"]),
        ("Erinnere mich morgen Mittag um halb zwölf ans Essen", ["Essen 02.03. 11:30"]),
        ("Erinnere mich am 15.10. um 9 an den TÜV", ["TÜV 15.10. 09:00"]),
        ("Erinnere mich um 19 Uhr zwei Tabletten zu nehmen", ["zwei Tabletten nehmen 01.03. 19:00"]),
        (
            "Erinnere mich in zehn Minuten, dass ich alle Fenster schließen muss",
            ["alle Fenster schließen 01.03. 14:15"],
        ),
        ("Weck mich am 25. um sechs und um sieben", ["25.03. 06:00", "25.03. 07:00"]),
        ("Weck mich am 25. um 6 abends und um 7 morgens", ["25.03. 07:00", "25.03. 18:00"]),
        ("Stell einen Wecker für zwanzig Minuten", ["01.03. 14:25"]),
        ("Stell einen Wecker auf 18 Uhr, um mich an den Kuchen zu erinnern", ["Kuchen 01.03. 18:00"]),
        ("Füge Milch und Eier zur Einkaufsliste hinzu", ["Einkauf: Milch", "Einkauf: Eier"]),
        ("Zelt und Schlafsack auf die Campingliste", ["Camping: Zelt", "Camping: Schlafsack"]),
        ("Setz Reisewecker auf die Urlaubsliste", ["Urlaub: Reisewecker"]),
        ("Setz Milch, ich meine Sahne auf die Einkaufsliste", ["Einkauf: Sahne"]),
        ("Setz Milch, äh ich meine, Sahne auf die Einkaufsliste", ["Einkauf: Sahne"]),
        ("Die Butter ist alle", ["Einkauf: Butter"]),
        ("Erinnere mich daran, morgen um 8 Uhr", []),
        ("Stell keinen Wecker auf sieben", []),
        ("Mein Wecker war um sieben", []),
        ("Ich habe Milch auf die Einkaufsliste gesetzt", []),
    ],
)
def test_he_stores_what_was_meant(house, said, kept):
    house.say(said)
    assert sorted(stored(house)) == sorted(kept)


def test_a_corrected_hour_keeps_its_day(house):
    house.say("Weck mich am Donnerstag um acht Uhr morgens")
    assert house.say("Nein, um halb sechs abends") == "Der Wecker klingelt am Donnerstag um 17:30 Uhr."
    assert stored(house) == ["04.03. 17:30"]


def test_the_article_tells_one_alarm_from_all(house):
    house.say("Weck mich morgen um sechs und um sieben")
    assert house.say("Schalte den Wecker aus").endswith("?") and len(stored(house)) == 2
    house.say("Schalte alle gespeicherten Wecker aus")
    assert stored(house) == []


def test_a_task_is_ticked_off_by_its_participle(house):
    house.say("Schreib Miete bezahlen auf meine To-do-Liste")
    assert house.say("Ich habe die Miete bezahlt") == "Ich habe Miete bezahlen auf der Aufgabenliste abgehakt."
    assert stored(house) == []


def test_a_fact_in_a_dass_clause_is_told_as_a_sentence(house):
    house.say("Merk dir, dass der Ersatzschlüssel im Schuppen liegt")
    assert house.say("Wo ist der Ersatzschlüssel?") == "Du hast mir gesagt: „der Ersatzschlüssel liegt im Schuppen“."


def test_a_date_is_read_in_one_piece_and_as_an_ordinal():
    splitter = Splitter()
    pieces = [*splitter.feed("Es klingelt am 3. März um 1:05 Uhr. Gut."), *splitter.flush()]
    assert [speakable(piece, "de") for piece in pieces] == ["Es klingelt am dritten März um ein Uhr 5.", "Gut."]
