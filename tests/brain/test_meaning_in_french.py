"""French by meaning, on the real multilingual model. The wordings are model-written, and none is a training example."""

import pytest

from jarvis.core import files
from jarvis.memory.facts import Facts
from jarvis.skills import catalog
from jarvis.skills.lists.store import Todos
from jarvis.skills.timers.store import Timers
from jarvis.testing.household import Household
from jarvis.times.words import split

pytestmark = pytest.mark.real

TAKEN = {
    "vous auriez l'heure s'il vous plaît": "Il est 14 h 05.",
    "j'aimerais savoir l'heure qu'il est à Montréal": "Montréal : il est 9 h 05.",
    "le premier mai c'est quel jour de la semaine": "C'est le samedi 1 mai.",
    "c'est quoi le nom de cette chanson": "C'est Sinnerman, de Nina Simone.",
    "merci beaucoup pour ton aide": "Je vous en prie.",
    "est-ce que j'ai raté un truc": "Vous n'avez rien manqué.",
    "il faudrait que tu notes des piles sur la liste de courses": "J'ai créé la liste courses, avec des piles.",
    "je voudrais commencer une liste pour le camping": "J'ai créé la liste camping.",
    "quel est le résultat de quinze fois six": "Ça fait 90.",
    "j'aurais besoin d'une minuterie de vingt minutes": "Minuteur de 20 minutes lancé.",
    "tu veux bien déclencher un minuteur": "Pour combien de temps ?",
    "je dois être debout demain à cinq heures": "L'alarme sonnera demain à 5 h 00.",
    "il faudrait que tu me rappelles d'appeler maman demain à midi": (
        "Je vous le rappellerai demain à 12 h 00 : appeler maman."
    ),
}
FOR_THE_MODEL = """
à quelle heure ouvre la banque; tu as une heure à me donner; quel jour passent les poubelles; on est combien demain;
monte le chauffage; le café est trop fort; tu es vraiment fort; ne baisse pas le volume; qui a coupé le son;
est-ce que tu as monté le son; j'ai baissé le son; j'adore ce morceau; on passe à table; je change de chanson;
je dois faire une pause; la batterie de la voiture est à plat; comment dit-on merci en allemand;
n'ajoute pas de beurre à la liste de courses; je ne veux pas que tu vides la liste de courses;
est-ce que je dois vider la liste de courses; je veux plus de lait sur la liste de courses;
envoie la liste de courses à Paul; comment on supprime une alarme; je viens de mettre un minuteur;
faut-il mettre un minuteur; je me suis réveillée à cinq heures; garde le réveil de sept heures;
il faut plus que tu me réveilles à six heures; je voudrais un réveil à sept heures s'il fait beau;
j'aimerais annuler toutes les alarmes sauf celle de sept heures"""


@pytest.fixture
def house(home, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    return Household(home, "fr")


@pytest.mark.parametrize("said", TAKEN)
def test_another_wording_is_understood(house, said):
    examples = {example for rule in catalog.built_in("fr").rules if rule.wordings for example in rule.wordings.examples}
    assert " ".join(split(said)) not in examples
    assert house.say(said) == TAKEN[said]


@pytest.mark.parametrize("said", [said.strip() for said in FOR_THE_MODEL.split(";")])
def test_a_question_a_negation_or_a_word_too_many_goes_to_the_model(house, said):
    assert house.say(said) is None and not house.calls


@pytest.mark.parametrize(
    ("said", "called"),
    [
        ("la musique est trop faible", ("set_volume", {"change": 10})),
        ("le volume est beaucoup trop fort", ("set_volume", {"change": -10})),
        ("tu peux éteindre le son", ("set_volume", {"mute": True})),
        ("tu peux rallumer le son", ("set_volume", {"mute": False})),
        ("tu peux mettre le morceau d'après", ("media", {"action": "next"})),
        ("on peut revenir à la chanson d'avant", ("media", {"action": "previous"})),
    ],
)
def test_opposites_are_told_apart(house, said, called):
    house.say(said)
    assert house.calls == [called]


def test_only_what_was_named_is_deleted(house):
    house.say("ajoute du lait et du pain à la liste de courses")
    house.say("tu veux bien retirer le lait de la liste de courses")
    assert house.say("j'aimerais écouter la liste de courses") == "Une seule chose sur la liste courses : du pain."
    assert [todo.task for todo in Todos(house.home).list()] == ["du pain"]
    house.say("réveille-moi demain à six heures")
    house.say("réveille-moi demain à huit heures")
    house.say("j'aimerais supprimer l'alarme de huit heures")
    assert [alarm.due.hour for alarm in Timers(house.home).list()] == [6]


def test_an_alarm_with_no_time_is_asked_about_and_its_article_is_no_hour(house):
    assert house.say("il me faudrait un nouveau réveil").endswith("?") and not Timers(house.home).list()


@pytest.mark.parametrize(
    ("question", "fact"),
    [
        ("est-ce que j'ai un animal de compagnie", "mon chien s'appelle Rex"),
        ("quels aliments dois-je éviter", "je suis allergique aux cacahuètes"),
        ("où est mon véhicule", "la voiture est garée au niveau trois"),
    ],
)
def test_a_fact_saved_in_french_is_recalled_by_its_meaning(house, question, fact):
    files.replace(house.home.soul_file, "- language: fr\n")
    for told in (
        "mon chien s'appelle Rex", "je suis allergique aux cacahuètes", "la voiture est garée au niveau trois",
        "le code du portail est 4172", "ma sœur habite à Lyon", "les passeports sont dans le tiroir du bureau",
        "Léo chausse du 32", "le plombier s'appelle Martin",
    ):  # fmt: skip
        assert house.say(f"retiens que {told}")
    assert Facts(house.home, language="fr").recall(question, 3)[0].content.casefold() == fact.casefold()
