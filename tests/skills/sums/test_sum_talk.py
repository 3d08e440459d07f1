"""Sums and measures with no model. Each talk begins with the session's locale."""

import pytest

from jarvis.testing.household import Household

TALKS = {
    "numbers as people say them": """en_US
        make that half five from now on > MODEL
        the square root of one ninety-six > That's 14.
        eighteen percent of sixty-four fifty > That's 11.61.
        two to the tenth power > That's 1024.
        what's half of two and three quarter cups > That's 1⅜ cups.
        what's twenty minutes a pound for four and a half pounds > That's 90 minutes.""",
    "arithmetic": """en_US
        what is 15% of 80 > That's 12.
        2 plus 3 times 4 > That's 14.
        what's 3 - 10 > That's -7.
        subtract 3 from 10 > That's 7.
        89 divided by 3 > That's about 29.667.
        the average of 3, 5 and 10 > That's 6.
        what is 10 divided by 0 > That divides by zero, which has no answer.""",
    "fractions": """en_US
        12 divided by 3/4 > That's 16.
        12 / 3/4 > That's 16.
        12 / 3 / 4 > That's 1.
        12 divided by three quarters > That's 16.
        two thirds of 90 > That's 60.
        1/2 plus 1/3 > That's 5/6, or about 0.83333.""",
    "going on from the last answer": """en_US
        divide that by 2 > MODEL
        100 divided by 3 > That's about 33.333.
        times 3 > That's 100.
        and divide that by 2 > That's 50.
        plus 10 percent > That's 55.
        what time is it > It's 2:05 PM.
        double it > MODEL""",
    "bills": """en_GB
        split 87 between 3 > That's 29 each.
        split 100 three ways > That's about 33.33 each.
        split 90 pounds between 4 with a 10% tip > That's 24.75 each.
        20 percent off 60 > That's 48.
        what percent of 80 is 20 > That's 25 percent.""",
    "prices with pence": """en_GB
        what's 62 pounds 40 split between three people > That's 20.80 each.
        three pounds fifty times four > That's 14.
        the bill was eighty four pounds split it four ways > That's 21 each.
        what's the change from twenty pounds if I spend thirteen pounds fifty > That's 6.5.""",
    "sums in one unit": """en_GB
        what's 250 grams divided by four > That's 62.5 grams.
        what's 750 ml minus 200 ml > That's 550 milliliters.
        what's 500 grams divided by 250 grams > MODEL
        what's 1 kilo minus 200 grams > MODEL""",
    "a measure that is told, and then asked about": """en_GB
        the beef is 1.6 kilos what's that in pounds > 1.6 kilograms is about 3.53 pounds, or 3 pounds 8 ounces.
        it says a pint how many mils is that > 1 imperial pint is about 568 milliliters.
        what's 200 degrees for a fan oven > 200 degrees Celsius is 180 degrees with a fan.""",
    "in a French kitchen": """fr_FR
        62 euros 40 à partager en trois > Ça fait 20,80 par personne.
        250 grammes divisé par quatre > Ça fait 62,5 grammes.
        la recette dit 25 centilitres ça fait combien en millilitres > 25 centilitres, ça fait 250 millilitres.""",
    "halving and doubling": """en_US
        what's half of 3/4 cup > That's ⅜ of a cup.
        half of one and a half cups > That's ¾ of a cup.
        double 250 grams > That's 500 grams.
        what's that in ounces > 500 grams is about 17.6 ounces.""",
    "American measures": """en_US
        how many ounces in a cup > 1 US cup is 8 fluid ounces.
        and in a pint > 1 US pint is 16 fluid ounces.
        how many ounces in a pound > 1 pound is 16 ounces.
        an imperial pint in ml > 1 imperial pint is about 568 milliliters.
        convert 2 kilos > 2 kilograms is about 4.41 pounds, or 4 pounds 7 ounces.""",
    "British measures": """en_GB
        how many ounces in a cup > 1 imperial cup is 10 fluid ounces.
        how many cups in a pint > 1 imperial pint is 2 cups.
        a tablespoon in ml > 1 tablespoon is 15 milliliters.
        convert 2 kilos > Into which unit?
        ounces > 2 kilograms is about 70.5 ounces.""",
    "a metric country never mixes its cup with ounces": """en_AU
        a cup in ml > 1 metric cup is 250 milliliters.
        how many ounces in a cup > 1 US cup is 8 fluid ounces.""",
    "ingredients": """en_US
        a cup of flour in grams > 1 US cup of flour is about 125 grams.
        and sugar > 1 US cup of sugar is about 200 grams.
        200 grams of flour in cups > 200 grams of flour is about 1⅔ US cups.
        how many grams in a cup > Of what?
        rice > 1 US cup of rice is about 185 grams.
        a cup of gravel in grams > MODEL""",
    "ovens": """en_GB
        gas mark 6 > Gas mark 6 is 200 degrees Celsius, 180 with a fan, or 400 Fahrenheit.
        180 degrees in Fahrenheit > 180 degrees Celsius is 356 degrees Fahrenheit, or 350 on the dial.
        what gas mark is 190 degrees > 190 degrees Celsius is gas mark 5.
        minus 10 celsius in fahrenheit > -10 degrees Celsius is 14 degrees Fahrenheit.
        gas mark 12 > Gas marks go from a quarter, which is 110 degrees Celsius, to 9, which is 240.""",
    "compound amounts": """en_GB
        2 pounds 4 ounces in grams > 2 pounds 4 ounces is about 1021 grams.
        5 foot 10 in cm > 5 feet 10 inches is 177.8 centimeters.
        2 pounds 4 inches in grams > MODEL
        5 miles in km > 5 miles is about 8.05 kilometers.""",
    "in French": """fr_FR
        combien font 12 divisé par 3/4 > Ça fait 16.
        et divise ça par 5 > Ça fait 3,2.
        partage 87 entre 3 > Ça fait 29 par personne.
        une tasse de farine en grammes > 1 tasse de 250 millilitres de farine, ça fait environ 130 grammes.
        thermostat 6 > Thermostat 6, ça fait 180 degrés Celsius.
        200 degrés c'est quel thermostat > 200 degrés Celsius, ça fait thermostat 7.
        combien font 1 divisé par 0 > C'est une division par zéro, qui n'a pas de résultat.""",
}


@pytest.mark.parametrize("name", TALKS)
def test_a_talk(home, monkeypatch, name):
    locale, *turns = TALKS[name].splitlines()
    monkeypatch.setenv("LC_ALL", f"{locale}.UTF-8")
    house = Household(home, locale[:2])
    for said, wanted in (line.strip().split(" > ") for line in turns):
        assert house.say(said) == (None if wanted == "MODEL" else wanted), said
