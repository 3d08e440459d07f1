import shutil
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jarvis.core import files
from jarvis.core.models import embedding_folder
from jarvis.memory import embedding, failures, recall
from jarvis.memory.facts import Fact, Facts
from jarvis.memory.matching import Unclear

FORMATS = Path(__file__).parents[1] / "fixtures/formats"
FROZEN = (FORMATS / "facts-1.md").read_text()
PEANUTS = Fact("I'm allergic to peanuts", "health", date(2027, 3, 25))
SISTER = Fact("My sister's birthday is March 3", "family", date(2027, 3, 26))

OTHERS = {
    "I like to listen to {}": "jazz,opera,techno,blues,podcasts,folk songs,Bach,reggae,the radio,film scores",
    "My favourite food with {} is a simple one": "rice,lentils,salmon,tofu,eggs,pasta,chicken,mushrooms,beans,cheese",
    "I went to {} on holiday": "Peru,Norway,Japan,Crete,Quebec,Kenya,Wales,Vietnam,Sicily,Iceland",
    "My {} is in the hall cupboard": "passport,drill,umbrella,tent,spare key,toolbox,iron,torch,suitcase,ladder",
    "I want to learn {}": "Rust,Spanish,the cello,welding,chess,pottery,sailing,statistics,knitting,to juggle",
    "My colleague {} works on billing": "Tom,Priya,Chen,Olga,Sam,Ines,Karl,Yuki,Ahmed,Lea",
    "I play {} at the weekend": "tennis,football,poker,golf,squash,darts,badminton,Go,rugby,cricket",
    "My {} needs replacing soon": "laptop,mattress,bike chain,phone,kettle,router,doormat,toothbrush,coat,printer",
    "I can't stand {}": "loud bars,cold coffee,horror films,early flights,queues,spam,wasps,small talk,olives,traffic",
    "The {} bill is paid monthly": "water,gas,phone,internet,gym,insurance,electricity,parking,streaming,storage",
    "I grow {} on the balcony": "basil,tomatoes,mint,chillies,lavender,thyme,radishes,roses,strawberries,sage",
    "I am reading a book about {}": "Rome,bees,Linux,whales,money,sleep,volcanoes,maps,typography,Mars",
    "My {} appointment is usually on a Tuesday": "dentist,barber,physio,bank,optician,garage,massage,tax,vet,tailor",
    "I prefer my {} to be dark blue": "shirts,terminal,curtains,notebooks,socks,car,towels,wallpaper,mugs,pens",
    "I use {} every day": "Vim,Firefox,tmux,Git,Signal,Python,Docker,a standing desk,a paper diary,headphones",
    "My neighbour lent me a {}": "saw,novel,trailer,cake tin,hose,projector,kayak,shovel,camera,heater",
    "I drink {} in the evening": "green tea,cocoa,red wine,cider,water,rooibos,stout,lemonade,kefir,tonic",
    "I once worked as a {}": "waiter,courier,tutor,lifeguard,cashier,translator,roadie,gardener,clerk,guide",
    "The {} club meets on Thursdays": "book,running,film,chess,camera,choir,climbing,quiz,cycling,drama",
    "I am saving up for a {}": "piano,van,sofa,telescope,new roof,sabbatical,canoe,heat pump,watch,workshop",
}


def written(home, content):
    files.replace(Facts(home).path, content)
    return Facts(home)


def recalled(home, query, limit=5):
    return [fact.content for fact in Facts(home).recall(query, limit)]


@pytest.mark.real
def test_the_allergy_and_the_sister_are_found_among_200_other_memories(home, monkeypatch):
    others = [frame.format(word) for frame, words in OTHERS.items() for word in words.split(",")]
    assert len(others) == 200
    for content in [*others[:100], PEANUTS.content, SISTER.content, "My dog is called Rex", *others[100:]]:
        Facts(home).add(content)
    assert recalled(home, "What food allergies did I mention?")[0] == PEANUTS.content
    assert recalled(home, "anything about my family?")[0] == SISTER.content
    monkeypatch.setattr(recall, "KEYWORD_WEIGHT", 0)
    assert recalled(home, "do I have pets?")[0] == "My dog is called Rex"
    assert SISTER.content in recalled(home, "anything about my family?")


@pytest.mark.parametrize(
    "saved",
    [
        FROZEN,
        FROZEN.encode("utf-16"),
        FROZEN.replace("to peanuts <!-- 2027-03-25 -->", "<!-- 2027-03-25 --> to peanuts"),
        FROZEN.replace("\n", " \r\n\r\n").encode("utf-8-sig"),
        FROZEN.replace("\n- ", "\n  * ").replace("## Health", "### HEALTH:"),
        FROZEN.replace("\n- ", "\n") + "---\n<!--\nnot a fact\n-->",
    ],
)
def test_memories_read_the_same_however_they_were_saved(home, saved):
    assert written(home, saved).list() == [SISTER, PEANUTS]


def test_front_matter_is_no_fact(home):
    files.replace(Facts(home).path, "---\ntags: [private]\naliases:\n  - Me\n---\n- I like tea\n")
    assert [fact.content for fact in Facts(home).list()] == ["I like tea"]


def test_he_writes_the_first_format(home):
    for fact in (PEANUTS, SISTER):
        Facts(home).add(fact.content, fact.category, today=fact.saved)
    assert Facts(home).path.read_text() == FROZEN


def test_the_same_fact_is_kept_once_and_a_different_one_is_kept_too(home):
    facts = written(home, FROZEN)
    assert facts.add("i’m  allergic to Peanuts.", "food") == PEANUTS
    for content in ("I'm not allergic to peanuts", "I write C++", "I write C#"):
        facts.add(content)
    assert len(facts.list()) == 5


def test_a_correction_replaces_the_old_fact_in_its_category(home):
    facts = written(home, FROZEN)
    fixed = facts.update(SISTER.id, "My sister's birthday is March 4")
    assert fixed.category == "family" and set(facts.list()) == {PEANUTS, fixed}


def test_forgetting_or_correcting_asks_unless_exactly_one_fact_is_meant(home):
    facts = written(home, "- I like tea\n- Jo likes tea\n- I like tea\n")
    with pytest.raises(Unclear, match="Do you mean"):
        facts.delete("tea")
    with pytest.raises(Unclear, match="No memory matches"):
        facts.correct("coffee", "I like juice")
    facts.delete("I like tea")
    assert facts.path.read_text() == "- Jo likes tea\n"


@given(st.text(min_size=1).filter(lambda text: text.replace("\0", "").split()) | st.sampled_from(["<!--", "## x", "-"]))
def test_any_text_is_one_fact_and_reads_back(home, content):
    fact = written(home, FROZEN).add(content, "health", today=PEANUTS.saved)
    assert set(Facts(home).list()) == {PEANUTS, SISTER, fact}


def test_without_the_model_recall_uses_keywords(home):
    written(home, "- I like peanut soup\n- My sister likes cafés\n" + FROZEN)
    assert recalled(home, "Am I ALLERGIC to a peanut?") == [PEANUTS.content, "I like peanut soup"]
    assert recalled(home, "cafe") == ["My sister likes cafés"]
    assert recalled(home, "health") == [PEANUTS.content]
    assert len(recalled(home, "anything about my family?")) == 2
    assert recalled(home, '" OR (* ^') == recalled(home, "") == []


def test_a_damaged_model_falls_back_to_keywords(home):
    for name in ("model.onnx", "tokenizer.json"):
        files.replace(embedding_folder(home) / name, "half a download")
    written(home, FROZEN)
    assert recalled(home, "peanuts") == [PEANUTS.content]


class Animals:
    """A model that knows one thing: dogs and cats are pets."""

    name = "animals"

    def __init__(self):
        self.seen = []

    def embed(self, text):
        self.seen.append(text)
        about_pets = any(word in text for word in ("pet", "dog", "cat"))
        return bytes([127] * 9 + [0] * 9 if about_pets else [0] * 9 + [127] * 9)


def test_recall_by_meaning_follows_hand_edits_and_embeds_only_new_lines(home, monkeypatch):
    facts, model = written(home, "- My dog is Rex\n- I like tea\n"), Animals()
    assert recalled(home, "pets") == []
    monkeypatch.setattr(embedding, "load", lambda home: model)
    assert recalled(home, "pets") == ["My dog is Rex"]
    model.seen.clear()
    facts.path.write_text("- My cat is Tom\n- I like tea\n")
    assert recalled(home, "pets") == ["My cat is Tom"]
    assert model.seen == ["My cat is Tom", "pets"]
    facts.path.unlink()
    assert recalled(home, "pets") == []


def test_a_large_rebuild_is_spread_out_and_finished_in_the_background(home, monkeypatch):
    monkeypatch.setattr(embedding, "load", lambda home: Animals())
    facts = written(home, "- My dog is Rex\n" + "".join(f"- Fact {n}\n" for n in range(1000)))
    assert recalled(home, "pets") == [] and recalled(home, "dog") == ["My dog is Rex"]
    facts.reindex()
    assert recalled(home, "pets") == ["My dog is Rex"]


@pytest.mark.parametrize("damage", ["deleted", "overwritten", "cut short", "scrambled"])
def test_a_missing_or_damaged_index_is_rebuilt(home, damage):
    written(home, FROZEN).reindex()
    [index] = (home.state / "index").iterdir()
    whole = index.read_bytes()
    if damage == "deleted":
        shutil.rmtree(home.state)
    else:
        ruins = {"overwritten": b"junk" * 99, "cut short": whole[:5000], "scrambled": whole[:4096].ljust(len(whole))}
        index.write_bytes(ruins[damage])
    assert recalled(home, "peanuts") == [PEANUTS.content]


def test_failures_that_come_during_a_dream_wait_for_the_next(home):
    files.replace(failures.path(home), (FORMATS / "failures-1.md").read_text())
    [learned] = failures.pending(home)
    assert learned.startswith("2027-03-25 12:00 calculate failed")
    failures.record(home, "that's\n- wrong")
    failures.clear(home, [learned])
    assert [entry[17:] for entry in failures.pending(home)] == ["that's - wrong"]


def test_only_the_newest_failures_are_kept(home):
    files.replace(failures.path(home), "".join(f"- old {n}\n" for n in range(200)))
    failures.record(home, "new")
    pending = failures.pending(home)
    assert (len(pending), pending[0], pending[-1][17:]) == (200, "old 1", "new")
