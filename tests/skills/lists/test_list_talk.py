"""Talking about the lists with no model. The clock stands on Monday, March 1."""

import pytest

from jarvis.brain.reflex import Reflex
from jarvis.core import files
from jarvis.core.turn import ToolCall
from jarvis.desktop import session
from jarvis.skills.lists.store import Todos
from jarvis.testing.household import Household
from jarvis.tools.base import Context
from jarvis.tools.toolbox import Toolbox

KITCHEN = "call the dentist; Shopping: milk; eggs; soap; Chemist: plasters"
CUISINE = "appeler le dentiste; Courses: du lait; citron vert; savon"

# What is stored before, the turns, and what is stored after. An x marks what is ticked off.
TALKS = {
    "a list is made with its items, and answers to a part of its name": ("", """
        start a list called movies to watch and add The Princess Bride > *
        add Back to the Future to that too > *
        add Pride and Prejudice to my movie list > *
        I need a hardware store list: wood screws, two hinges and primer > *
        make it three hinges > *
        make a packing list, we leave on Friday > MODEL""",
        "Movies to watch: The Princess Bride; Back to the Future; Pride and Prejudice; "
        "Hardware store: wood screws; three hinges; primer"),
    "a list answers to the end of its name, but a new one is new": ("Amy's party: balloons; candles", """
        add hats to the party list > Added hats to your Amy's party list.
        move the candles from the party list to the shopping list > *
        Amy's used the last of the toothpaste > *
        who's used the last of the milk > MODEL
        make a party list with crisps > *""",
        "Amy's party: balloons; hats; Shopping: candles; toothpaste; Party: crisps"),
    "a swap keeps the quantity": ("Shopping: two pounds of turkey; six apples; two pears", """
        change the turkey to beef > *
        take the apples off and put three plums instead > *
        swap the pears for rice > *
        add three lemons and jam > *
        not lemons, limes > *""", "Shopping: two pounds of beef; three plums; rice; three limes; jam"),
    "asking whether it is ticked off ticks nothing": ("Shopping: eggs", """
        did I already check off the eggs > Not yet: you still have eggs on your shopping list.""", "Shopping: eggs"),
    "a repair takes back the item": ("", """
        add bread, no wait, bagels > I've started your shopping list with bagels.""", "Shopping: bagels"),
    "fillers are no part of an item": ("", """
        add um milk and also jam > I've started your shopping list with milk and jam.""", "Shopping: milk; jam"),
    "a quantity or a remark stays with its item": ("Shopping: rice", """
        add one and a half kilos of flour > Added one and a half kilos of flour to your shopping list.
        add tomatoes, the small ones > Added tomatoes, the small ones to your shopping list.
        add red and green peppers > Added red and green peppers to your shopping list.""",
        "Shopping: rice; one and a half kilos of flour; tomatoes, the small ones; red and green peppers"),
    "goods are parted, but not a dish, a title or a task": ("", """
        put milk eggs and macaroni and cheese on the shopping list > *
        add Pride and Prejudice to my reading list > *
        add call Mum and Dad to my to-do list > Added call Mum and Dad to your to-do list.
        add pay the rent and book the vet to my to-do list > *""",
        "call Mum and Dad; pay the rent; book the vet; Shopping: milk; eggs; macaroni and cheese; "
        "Reading: Pride and Prejudice"),
    "items come one by one": ("", """
        we're out of coffee > I've started your shopping list with coffee.
        oh, and bananas > Added bananas to your shopping list.
        six eggs > Added six eggs to your shopping list.
        make that 12 > Added 12 eggs to your shopping list.
        and quince > Added quince to your shopping list.
        add some coffee > You already have coffee on your shopping list.""",
        "Shopping: coffee; bananas; 12 eggs; quince"),
    "a bare item goes to the list in use, but a task is no shopping": (KITCHEN, """
        add butter > Added butter to your shopping list.
        add phone the bank > Added phone the bank to your to-do list.
        what's on the chemist list > Just one thing on your chemist list: plasters.
        add shampoo > Added shampoo to your chemist list.
        no, the shopping list > Added shampoo to your shopping list.""",
        "call the dentist; phone the bank; Shopping: milk; eggs; soap; butter; shampoo; Chemist: plasters"),
    "a day is a due date": ("", """
        add call Sam on Friday to my list > Added call Sam to your to-do list, due on Friday.
        add pay the rent to my list for tomorrow > Added pay the rent to your to-do list, due tomorrow.
        what do I have to do tomorrow > Just one thing on your to-do list: pay the rent.
        add call Jo at 5 pm to my list > MODEL""", "call Sam; pay the rent"),
    "asking changes nothing": (KITCHEN, """
        do we need eggs > Yes, you have eggs on your shopping list.
        do we need butter > No, that isn't on your shopping list.
        what's on my party list > You have no party list.
        what lists do I have > You have lists for Shopping and Chemist, and your to-do list.""", KITCHEN),
    "what is not about his lists is the model's": (KITCHEN, """
        are polar bears on the endangered species list > MODEL
        we're out of time > MODEL
        I need a taxi > MODEL
        do I need a visa > MODEL
        I got the job > MODEL
        I didn't get the eggs > MODEL
        add Sam to my contact list > MODEL
        add me to the list > MODEL
        bananas > MODEL""", KITCHEN),
    "ticking off": (KITCHEN, """
        I got the eggs and the soap > Ticked off eggs and soap on your shopping list.
        untick the soap > Put soap back on your shopping list.
        cross off the dentist > Ticked off call the dentist on your to-do list.
        I got the butter > I can't find butter on the list, so I changed nothing.""",
        "x call the dentist; Shopping: milk; x eggs; soap; Chemist: plasters"),
    "all but one": (KITCHEN, """
        I got everything on the shopping list except the soap > Ticked off milk and eggs on your shopping list.
        clear the ticked items > Removed milk and eggs from your shopping list.""",
        "call the dentist; Shopping: soap; Chemist: plasters"),
    "of several, all go or none": (KITCHEN, """
        take milk and butter off the list > I can't find butter on the list, so I changed nothing.""", KITCHEN),
    "he asks which": ("Shopping: milk; two litres of milk; coconut cream", """
        remove the milk > Do you mean milk or two litres of milk?
        the two litres > Removed two litres of milk from your shopping list.
        add a pint of milk > *
        tick off the milk > Do you mean milk or a pint of milk?
        number 1 > Ticked off milk on your shopping list.
        I got the cream > Do you mean coconut cream?
        no > All right.""", "Shopping: x milk; coconut cream; a pint of milk"),
    "moving, rewording and renaming": (KITCHEN, """
        move soap to the chemist list > Moved soap to your chemist list.
        rename it > What shall I call it?
        pharmacy > It is now your pharmacy list.
        change milk to oat milk > It is now oat milk on your shopping list.
        move the eggs to the party list > Moved eggs to your party list.
        undo > Undone.""", "call the dentist; Shopping: oat milk; eggs; Pharmacy: plasters; soap"),
    "it is what he has just named, and nothing older": (KITCHEN, """
        read the shopping list > You have 3 things on your shopping list: milk, eggs and soap.
        remove the last one > Removed soap from your shopping list.
        read it > You have 2 things on your shopping list: milk and eggs.
        what time is it > *
        empty it > MODEL""", "call the dentist; Shopping: milk; eggs; Chemist: plasters"),
    "he asks which list to clear": (KITCHEN, """
        clear the list > Which list: to-do, Shopping or Chemist?
        shopping > Cleared your shopping list, which held milk, eggs and soap.
        delete the chemist list > Deleted your chemist list, which held plasters.""", "call the dentist"),
    "my tasks are never the list in use": (KITCHEN, """
        add butter > *
        clear my tasks > Cleared your to-do list, which held call the dentist.
        add to my to do list wash the car > Added wash the car to your to-do list.""",
        "wash the car; Shopping: milk; eggs; soap; butter; Chemist: plasters"),
    "going on from what he said": (KITCHEN, """
        do we need butter > No, that isn't on your shopping list.
        add it > Added butter to your shopping list.
        put the soap on the chemist list instead > Moved soap to your chemist list.
        change the eggs to 6 > It is now 6 eggs on your shopping list.
        I cancelled the dentist > MODEL
        I've called the dentist > Ticked off call the dentist on your to-do list.""",
        "x call the dentist; Shopping: milk; 6 eggs; butter; Chemist: plasters; soap"),
    "with no list in use, he asks where something unknown goes": (KITCHEN, """
        add quince to the list > Which list: to-do, Shopping or Chemist?
        shopping > Added quince to your shopping list.""",
        "call the dentist; Shopping: milk; eggs; soap; quince; Chemist: plasters"),
    "a list that is named holds for all the items before it": (KITCHEN, """
        add butter and ham to the party list and take off the eggs > *""",
        "call the dentist; Shopping: milk; soap; Chemist: plasters; Party: butter; ham"),
    "only an answer is an item": ("", """
        add an item > What shall I add?
        one second > All right.
        file the report > Added file the report to your to-do list.""", "file the report"),
    "a long list is heard to its end": ("; ".join("abcdefghijkl"), """
        what's on my list > You have 12 things on your to-do list: a, b, c, d, e, f, g, h, i, j and 2 more.
        read the rest > The rest: k and l.
        read the whole list > You have 12 things on your to-do list: a, b, c, d, e, f, g, h, i, j, k and l.""",
        "; ".join("abcdefghijkl")),
    "he asks about a run that he can't part": ("Shopping: tea", """
        add gochujang rice tempeh natto and jam > Is "gochujang rice tempeh natto" one thing?
        no > Then say them all again, with "and" between them. What shall I add?
        gochujang and rice and jam > Added gochujang, rice and jam to your shopping list.
        add nduja burrata stonebaked pizza > Is "nduja burrata stonebaked pizza" one thing?
        yes > *""", "Shopping: tea; gochujang; rice; jam; nduja burrata stonebaked pizza"),
    "a quantity is changed, after a question too": ("Shopping: milk; eggs; three tins of tomatoes", """
        is there milk on the shopping list > Yes, you have milk on your shopping list.
        make that two litres of milk > It is now two litres of milk on your shopping list.
        change the eggs to half a dozen > It is now half a dozen eggs on your shopping list.
        make it twelve > It is now twelve eggs on your shopping list.
        change the tomatoes to four > It is now four tins of tomatoes on your shopping list.
        make the tomatoes two jars > It is now two jars of tomatoes on your shopping list.
        add half a dozen lemons > *
        make it four > It is now four lemons on your shopping list.""",
        "Shopping: two litres of milk; twelve eggs; two jars of tomatoes; four lemons"),
    "an item is put back, or taken back": (KITCHEN, """
        I got the milk the soap and the eggs > Ticked off milk, soap and eggs on your shopping list.
        oh wait no put the soap back > Put soap back on your shopping list.
        add flour sugar and jam > *
        not the sugar we've got plenty > Removed sugar from your shopping list.
        take the flour off I found some > Removed flour from your shopping list.
        put the flour back on > Added flour to your shopping list.
        not the soap > MODEL
        put the clock back > MODEL""",
        "call the dentist; Shopping: x milk; x eggs; soap; jam; flour; Chemist: plasters"),
    "what has run out is told in many ways": ("", """
        we haven't got any ketchup or mayo > *
        add butter or margarine > *
        the kids have finished the cereal > *
        we're down to our last loaf of bread > *
        the jam's nearly empty > *
        I need to remember to buy stamps > *
        I finished the film > MODEL
        I need to lie down > MODEL
        we don't need any more rice > I can't find rice on the list, so I changed nothing.""",
        "Shopping: ketchup; mayo; butter or margarine; cereal; bread; jam; stamps"),
    "tasks are told as they come up and as they are done": ("call the plumber", """
        I must remember to return the books > Added return the books to your to-do list.
        I need to clean the gutters at some point > *
        I've rung the plumber you can tick that off > Ticked off call the plumber on your to-do list.
        I've finished cleaning the gutters > Ticked off clean the gutters on your to-do list.""",
        "x call the plumber; return the books; x clean the gutters"),
    "a list's name may hold a person's": ("", """
        start a list called presents for mum > I've started your presents for mum list.
        add a scarf perfume and a book to it > *
        rename it to Nora's party > It is now your Nora's party list.""", "Nora's party: a scarf; perfume; a book"),
    "fr: les quantités, les oublis et les regrets": ("Courses: du lait; six yaourts; des pâtes", """
        on n'a plus de farine ni de sucre > J'ai ajouté farine et sucre à la liste courses.
        pas le sucre on en a déjà > J'ai retiré sucre de la liste courses.
        enlève les pâtes on en a encore > J'ai retiré des pâtes de la liste courses.
        pour les yaourts mets-en douze > C'est maintenant douze yaourts sur la liste courses.
        est-ce qu'il y a du lait sur la liste > *
        mets-en deux litres > C'est maintenant deux litres de lait sur la liste courses.
        j'ai pris le lait et la farine tu peux les cocher > *
        remets la farine > J'ai remis farine sur la liste courses.
        on va manquer d'œufs > *
        mets-en une douzaine > C'est maintenant une douzaine d'œufs sur la liste courses.
        crée une liste anniversaire de Léo > J'ai créé la liste anniversaire de Léo.
        mets-y des ballons des bougies > *
        mets aussi des gobelets > *""",
        "Courses: x deux litres de lait; douze yaourts; farine; une douzaine d'œufs; "
        "anniversaire de Léo: des ballons; des bougies; des gobelets"),
    "fr: le thé n'est pas un mot vide": (CUISINE, """
        retire le thé vert > Je ne trouve pas le thé vert sur la liste, donc je n'ai rien changé.
        retire le thé vert de la liste > Je ne trouve pas le thé vert sur la liste, donc je n'ai rien changé.""",
        CUISINE),
    "fr: les courses": (CUISINE, """
        on n'a plus de café > J'ai ajouté café à la liste courses.
        et des bananes > J'ai ajouté des bananes à la liste courses.
        ajoute du pain, non, un kilo et demi de farine > J'ai ajouté un kilo et demi de farine à la liste courses.
        est-ce qu'il faut du lait > Oui, il y a du lait sur la liste courses.
        j'ai acheté le lait > J'ai coché du lait sur la liste courses.
        j'ai appelé le dentiste > J'ai coché appeler le dentiste sur la liste des tâches.
        déplace le savon vers la liste pharmacie > J'ai déplacé savon vers la liste pharmacie.
        renomme-la en santé > C'est maintenant la liste santé.""",
        "x appeler le dentiste; Courses: x du lait; citron vert; café; des bananes; un kilo et demi de farine; "
        "Santé: savon"),
}  # fmt: skip


def fill(home, lists):
    lines = (f"## {part[:-1]}" if part[-1] == ":" else f"- [ ] {part}" for part in _parts(lists))
    files.replace(Todos(home).path, "\n".join(lines))


def _parts(lists):
    return filter(None, lists.replace(": ", ":; ").split("; "))


def stored(home):
    parts, name = [], ""
    for todo in Todos(home).list():
        heading, name = f"{todo.list}: " if todo.list != name else "", todo.list
        parts.append(heading + ("x " if todo.status == "completed" else "") + todo.task)
    return "; ".join(parts)


@pytest.mark.parametrize("name", TALKS)
def test_a_talk(home, name):
    before, turns, after = TALKS[name]
    fill(home, before)
    house = Household(home, "fr" if name.startswith("fr:") else "en")
    for said, wanted in (line.strip().split(" > ") for line in turns.strip().splitlines()):
        reply = house.say(said)
        assert reply if wanted == "*" else reply == (None if wanted == "MODEL" else wanted), (said, reply)
    assert stored(home) == after


@pytest.mark.parametrize(
    ("rule", "told", "after"),
    [
        ("every week", "I've added the next one, due on Monday, March 8.", "water the ferns; x water the ferns"),
        ("every other full moon", "so I haven't added the next one.", "x water the ferns"),
    ],
)
def test_he_says_whether_a_repeating_task_comes_again(home, rule, told, after):
    fill(home, f"water the ferns 🔁 {rule} 📅 2027-03-01")
    assert Household(home).say("tick off water the ferns").endswith(told) and stored(home) == after


def test_a_french_word_means_nothing_in_english(home):
    fill(home, "Shopping: milk")
    Household(home).say("add pottery to my course list")
    assert stored(home) == "Shopping: milk; Course: pottery"


@pytest.mark.parametrize("said", ["remove the milk", "clear the list", "do we need milk", "I got the cream"])
def test_at_a_locked_screen_no_question_names_an_item_or_a_list(home, monkeypatch, said):
    fill(home, lists := "Shopping: milk; two litres of milk; coconut cream")
    monkeypatch.setattr(session, "is_locked", lambda: True)
    context = Context(home, caller="room", said=said, turn="1")
    reply = Reflex(context, said).perform(lambda name, given: Toolbox(context).call(ToolCall("1", name, given)))
    assert reply.text == context.say("tools.locked") and stored(home) == lists


def test_the_owners_own_words_reach_the_same_actions(home):
    files.replace(home.config / "reflexes.toml", '[[reflex]]\nsay = "bung {text} under <list>"\ndo = "add_to_list"\n')
    house = Household(home)
    house.say("bung nails under the shed list")
    house.say("bung tax under my to do list")
    assert stored(home) == "tax; Shed: nails"
