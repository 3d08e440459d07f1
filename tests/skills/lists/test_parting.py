"""Items said with no commas. In a case, / is a pause that the recognizer did not write, and & is the word "and"."""

import pytest

from jarvis import languages
from jarvis.skills.lists import items

CASES = {
    "en": """
        two loaves of bread / a dozen eggs & peanut butter
        balloons / candles & paper plates
        maple syrup / blueberries & flour
        passports / sun cream & phone chargers
        flour / sugar & baking powder
        milk / eggs / bread
        milk / half a dozen eggs & a couple of lemons
        tea bags / milk & bin bags
        toilet paper / dishwasher tablets / washing up liquid & cat food
        apple juice / chicken stock & tomato sauce
        chocolate chip cookies & vanilla ice cream
        cream cheese / smoked salmon & bagels
        salt / pepper & olive oil
        onions / garlic / ginger & coconut milk
        three tins of tomatoes / two packs of pasta & a jar of pesto
        cherry tomatoes / spring onions & red peppers
        hot dog buns / ketchup & mustard
        fish fingers / baked beans & frozen peas
        butter / brown sugar & self raising flour
        oat milk / peanut butter / greek yoghurt
        bananas / gochujang & rice
        kitchen roll / toilet roll & light bulbs
        shampoo / conditioner / toothpaste
        chicken thighs / basmati rice & naan bread
        milk / 6 eggs & 2 kilos of potatoes
        orange juice / cereal & coffee beans
        crayons / glue & scissors
        size 4 nappies & baby wipes
        chinese five spice
        vitamin d tablets
        a birthday card for the teacher
        milk frother
        a Winnie the Pooh book
        cinnamon cereal
        bread rolls & milk chocolate
        strawberry jam / cheddar cheese & garlic bread
        aa batteries / tin foil & cling film
        coffee / tea & biscuits
        ham / cheese & crackers
        eggs large
        lemon curd & apple cider vinegar
        extra virgin olive oil & sea salt
        sausages / bacon / black pudding & mushrooms
        chicken noodle soup & rice cakes
        sweet potatoes / green beans & pork chops
        swimming goggles / towels & a beach ball
        the milk / the bread & the eggs
        milk / a bag of flour
        cheese / tomato puree & pizza dough
        dog food / cat litter & bleach
        fruit salad & sparkling water
        water / beer & wine
        a cake tin & paper towels
        butter / chicken & rice
        salt and vinegar crisps / lemonade & nuts""",
    "fr": """
        du beurre / six yaourts & des pâtes
        du lait / des œufs / de la farine & de l'huile
        lait / oeufs / beurre
        des pommes de terre / deux litres de lait & un paquet de riz
        du beurre doux / une douzaine d'œufs & du jus d'orange
        du papier toilette / des sacs poubelle & du liquide vaisselle
        sauce tomate / pâtes & gruyère râpé
        des pains au chocolat / du café & des fruits des bois
        une galette des rois & du cidre
        les croquettes du chat
        le lait / le pain & les œufs
        des ballons / des bougies & des assiettes
        du sucre glace / de la crème fraîche & des tomates cerises
        trois citrons / un kilo de carottes & deux poireaux
        lait entier / farine & sucre
        du gochujang / du kéfir & du pain
        des couches taille 4 & des lingettes
        une tarte à la crème & du pain de mie
        du thé vert / du miel & du gel douche
        de la glace vanille
        deux bouteilles d'eau / un pot de confiture""",
}


@pytest.mark.parametrize(
    ("language", "case"), [(code, case.strip()) for code, cases in CASES.items() for case in cases.strip().splitlines()]
)
def test_shopping_is_parted_where_the_speaker_meant_it(language, case):
    said = case.replace(" / ", " ").replace("&", languages.words(language, "lists.and"))
    found = items.parts(said, language, is_shopping=True)
    assert found == [item.removeprefix("the ") for item in case.replace(" & ", " / ").split(" / ")]
    assert not items.run_together(found, language)


@pytest.mark.parametrize(
    "case",
    [
        "call the plumber / clean the oven & water the plants",
        "help the kids clean the garage",
        "ask Tom to fix the tap",
    ],
)
def test_tasks_are_parted_only_where_a_new_one_begins(case):
    said = case.replace(" / ", " ").replace("&", "and")
    assert items.parts(said, "en", is_shopping=False) == case.replace(" & ", " / ").split(" / ")


@pytest.mark.parametrize(
    "case", ["sandpaper & a box of one inch screws", "two large tins of white gloss paint & brushes"]
)
def test_a_long_quantity_does_not_join_two_things_on_another_list(case):
    assert items.parts(case.replace("&", "and"), "en", is_shopping=False) == case.split(" & ")
