"""What he says and what he stores, on a Wednesday at 14:00."""

import shutil
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from jarvis.memory.routines import Routines
from jarvis.skills.timers.store import Timers
from jarvis.testing.household import Household

WEEKDAYS = "set an alarm for 6:30 on weekdays > Alarm set for 6:30 AM on weekdays."
EN_SEMAINE = "mets une alarme à 6 h 30 en semaine > L'alarme sonnera en semaine à 6 h 30."
PILLS = "remind me to take my pills every day at 8 pm > I'll remind you at 8:00 PM every day: take my pills."
RICE = "set a rice timer for 12 minutes > Your rice timer is set for 12 minutes."

# A line is a request and a part of the reply, or after "=" the next three rings of each thing that is stored.
ENGLISH = {
    "a cook speaks of timers by name, or as it": """
        pizza's going in, twelve minutes > Your pizza timer is set for 12 minutes.
        give it another three > 15 minutes left on the pizza timer
        and another one for the beans for five > Your beans timer is set for 5 minutes.
        no the pizza should be twenty > 20 minutes left on the pizza timer
        how long's left on the beans > 5 minutes left on the beans timer
        and the pizza > 20 minutes left on the pizza timer
        push the beans back by two minutes > 7 minutes left on the beans timer
        pause it > which is paused
        resume it > 7 minutes left on the beans timer.
        what time will the pizza be done > The pizza timer rings at 2:20 PM today.
        = beans 3/3 14:07; pizza 3/3 14:20""",
    "a paused timer is not the next to ring": f"""{RICE}
        pause the timer > which is paused
        set a stew timer for 40 minutes > Your stew timer is set for 40 minutes.
        which one goes off first > The next is the stew timer.
        how much longer do I have > 40 minutes left on the stew timer""",
    "several timers are set in one breath, and all but one cancelled": """
        set three timers: lamb for two hours, peas for ten minutes and rolls for fifteen > rolls timer is set for 15
        two timers, stew for two hours and ham for three > MODEL
        kids, five minutes > MODEL
        cancel all the timers except the soup > MODEL
        cancel them all except the lamb > Cancelled the peas timer.
        tea, four minutes > Your tea timer is set for 4 minutes.
        = tea 3/3 14:04; lamb 3/3 16:00""",
    "a reminder comes ahead of an event": """
        Afternoon! We've got a flight on Friday at 6 pm, remind me three hours before > 3:00 PM on Friday
        remind me to water the ferns at five > 5:00 PM today
        stop reminding me about watering the ferns > Cancelled
        = flight 5/3 15:00""",
    "asking whether there is no alarm cancels none": f"""
        {WEEKDAYS}
        no alarm tomorrow? > 6:30 AM tomorrow
        no alarm tomorrow, right > 6:30 AM tomorrow
        we're away March 5th through the 9th so pause my alarm > from Friday, March 5 to Tuesday, March 9
        = 4/3 6:30, 10/3 6:30, 11/3 6:30""",
    "talk of the family sets and changes nothing": f"""
        remind me at six to turn the heating on > 6:00 PM today
        {RICE}
        Dad's going in ten minutes > MODEL
        dinner's in ten minutes > MODEL
        the pasta should be fifteen > MODEL
        change the heating to nine > MODEL
        the heating is at nine now > MODEL
        = rice 3/3 14:12; turn the heating on 3/3 18:00""",
    "a reminder is asked about and moved by its words": """
        remind me tomorrow at ten to call the vet > 10:00 AM tomorrow
        what have I got on tomorrow > You have one reminder: call the vet, at 10:00 AM tomorrow.
        when am I supposed to call the vet > at 10:00 AM tomorrow
        push it back an hour > It now rings at 11:00 AM tomorrow.
        can we make it Friday > It now rings at 11:00 AM on Friday.
        remind me the day before as well > 11:00 AM tomorrow: call the vet.
        = call the vet 4/3 11:00; call the vet 5/3 11:00""",
    "a series changes its days and keeps the rest": """
        remind Nora to practise at 5 pm on Mondays, Tuesdays and Fridays until March 31st > Nora, practise.
        not Fridays actually > every Monday and Tuesday until Wednesday, March 31
        move the practise reminder to Thursdays not Tuesdays > every Monday and Thursday until Wednesday, March 31
        add Saturday to that > every Monday, Thursday and Saturday
        not this Saturday > Skipped
        = Nora, practise 4/3 17:00, 8/3 17:00, 11/3 17:00""",
    "a course of medicine is extended and ended as one": """
        remind me to take the syrup at 8 am and 8 pm every day until tomorrow > take the syrup
        extend the syrup reminder until Friday > until Friday
        = take the syrup 3/3 20:00, 4/3 20:00, 5/3 20:00; take the syrup 4/3 8:00, 5/3 8:00
        extend the syrup reminders by two days > until Sunday
        stop reminding me about the syrup > Cancelled
        =""",
    "a new interval counts from the next ring": """
        remind me to water the fern every three days at 6 pm starting Friday > water the fern
        when's the fern reminder > every 3 days
        change that to every four days > every 4 days
        = water the fern 5/3 18:00, 9/3 18:00, 13/3 18:00""",
    "the weekday alarm is the series, and a day off is that day": f"""{WEEKDAYS}
        cancel my alarm not tomorrow's Friday's > MODEL
        move my weekday alarm ten minutes earlier > It now rings at 6:20 AM on weekdays.
        just for tomorrow make it six > Just this once
        I'm off on Friday so no alarm that day > it won't ring on Friday
        we're away from the 12th to the 16th of April so pause my alarm then > from Monday, April 12 to Friday, April 16
        = 4/3 6:00, 8/3 6:20, 9/3 6:20""",
    "a day's alarm is skipped, and put back": f"""{WEEKDAYS}
        skip Friday's alarm > Skipped the alarm for 6:30 AM on Friday. It rings again at 6:30 AM on Monday.
        = 4/3 6:30, 8/3 6:30, 9/3 6:30
        turn Friday's alarm back on > It is back on
        = 4/3 6:30, 5/3 6:30, 8/3 6:30""",
    "cancelling or moving a day's alarm spares the series": f"""{WEEKDAYS}
        cancel Friday's alarm > Skipped the alarm for 6:30 AM on Friday.
        move tomorrow's alarm to 8 > Just this once, it rings at 8:00 AM tomorrow.
        make Monday's alarm 7:45 > Just this once, it rings at 7:45 AM on Monday.
        cancel Saturday's alarm > No alarm rings on Saturday.
        = 4/3 8:00, 8/3 7:45, 9/3 6:30""",
    "a skipped day has no alarm, and he tells the next": f"""{WEEKDAYS}
        don't wake me tomorrow > Skipped the alarm for 6:30 AM tomorrow.
        do I have an alarm tomorrow > No alarm rings tomorrow. The next is the alarm for 6:30 AM on Friday.
        when's my next alarm > The next is the alarm for 6:30 AM on Friday.
        how long until my alarm > rings in 1 day, 16 hours and 30 minutes.""",
    "today's ring of a daily reminder is skipped": f"""{PILLS}
        cancel today's pill reminder > Skipped the reminder at 8:00 PM today: take my pills.
        my reminders for tomorrow > You have one reminder: take my pills, at 8:00 PM tomorrow.
        = take my pills 4/3 20:00, 5/3 20:00, 6/3 20:00
        stop reminding me to take my pills > Cancelled the reminder at 8:00 PM every day
        =""",
    "a series changes only after a question, or for words that mean it": f"""{WEEKDAYS}
        cancel my alarm > It rings at 6:30 AM on weekdays. Do you mean just tomorrow, or every time?
        = 4/3 6:30, 5/3 6:30, 8/3 6:30
        just tomorrow > Skipped the alarm for 6:30 AM tomorrow.
        move my alarm to 7 > Do you mean just on Friday, or every time?
        every time > It now rings at 7:00 AM on weekdays, next at 7:00 AM on Friday.
        cancel my alarm on Fridays > It now rings at 7:00 AM every Monday, Tuesday, Wednesday and Thursday
        move my alarm on Mondays to 8 > It now rings at 8:00 AM every Monday and at 7:00 AM every Tuesday
        = 8/3 8:00, 15/3 8:00, 22/3 8:00; 9/3 7:00, 10/3 7:00, 11/3 7:00
        cancel my weekday alarms > Cancelled
        =""",
    "a holiday pauses what repeats and leaves the alarm for the flight": f"""{WEEKDAYS}
        set a flight alarm for 5 am on Saturday > Your flight alarm is set for 5:00 AM on Saturday.
        pause my alarms until the 11th > It rings again at 6:30 AM on Thursday, March 11. I left the flight alarm
        = flight 6/3 5:00; 11/3 6:30, 12/3 6:30, 15/3 6:30
        resume my alarms > It is back on
        pause my alarms > Until when?
        Friday > It rings again at 6:30 AM on Friday.
        skip my alarms for the next two days > It rings again at 6:30 AM on Monday.""",
    "midnight, the small hours and the weekend": """
        set an alarm every Friday night at midnight > 12:00 AM every Saturday.
        set an alarm for 12:30 in the morning > 12:30 AM tomorrow.
        set a weekend alarm for nine > 9:00 AM at weekends.
        = 4/3 0:30; 6/3 0:00, 13/3 0:00, 20/3 0:00; 6/3 9:00, 7/3 9:00, 13/3 9:00""",
    "months and weeks ahead": """
        remind me to renew the permit in two months at 9 am > at 9:00 AM on Monday, May 3: renew the permit.
        remind me in 3 weeks to check the tyres > For what time?
        10 in the morning > at 10:00 AM on Wednesday, March 24: check the tyres.
        remind me this weekend at 10 to wash the car > On which day?
        Sunday > at 10:00 AM on Sunday: wash the car.
        = wash the car 7/3 10:00; check the tyres 24/3 10:00; renew the permit 3/5 9:00""",
    "two reminders in one breath share their day": """
        remind me to call Sam at 5 and to feed the cat at 6 > at 6:00 PM today: feed the cat.
        remind me tomorrow to shop at 9 and to cook at 11 > at 11:00 AM tomorrow: cook.
        = call Sam 3/3 17:00; feed the cat 3/3 18:00; shop 4/3 9:00; cook 4/3 11:00""",
    "the text of a reminder keeps its own words": """
        remind me about parents evening on Friday at 6 > at 6:00 PM on Friday: parents evening.
        remind me to book a table for 4 at 6 > at 6:00 PM today: book a table for 4.
        remind me to see Ann next Tuesday at 5 > at 5:00 PM on Tuesday: see Ann.
        set a reminder to ring Bob for tomorrow at 5 > at 5:00 PM tomorrow: ring Bob.
        remind me to call Sam at 5 or 6 > MODEL
        remind me to buy bread when I leave > MODEL""",
    "a rough length is no name": """
        set a timer for about 20 minutes > Timer set for 20 minutes.
        make that 15 > Timer set for 15 minutes.
        set a timer for an hour and 15 > Timer set for 1 hour and 15 minutes.
        use the 24 hour clock > 24-hour
        = 3/3 14:15; 3/3 15:15""",
    "repeats": """
        remind me to pay the rent on the first of every month > For what time?
        9 am > at 9:00 AM on the 1st of every month: pay the rent.
        remind me every other Thursday at 7 pm to put the bins out > every 2 weeks on Thursday starting tomorrow
        remind me to drink every 2 hours > every 2 hours, next at 4:00 PM today: drink.
        remind me to stretch every day until Friday at 10 > every day until Friday, March 5: stretch.
        = drink 3/3 16:00, 3/3 18:00, 3/3 20:00; stretch 4/3 10:00, 5/3 10:00; \
put the bins out 4/3 19:00, 18/3 19:00, 1/4 19:00; pay the rent 1/4 9:00, 1/5 9:00, 1/6 9:00""",
    "a courtesy is no part of a name, and numbers may be spelled out": """
        set a timer for twenty five minutes for the bread please > Your bread timer is set for 25 minutes.
        remind me on the twenty second of March at six thirty p.m. to vote > at 6:30 PM on Monday, March 22: vote.
        cancel my reminder to vote please > Cancelled the reminder
        = bread 3/3 14:25""",
    "a name is no day in another language": """
        remind me to call Sam at 5 > today: call Sam.
        remind me to shop on Saturday at 9 > on Saturday: shop.
        cancel my Sam reminder > Cancelled the reminder at 5:00 PM today: call Sam.
        = shop 6/3 9:00""",
    "a few mornings, and two times of one morning": """
        wake me at 7 for the next 3 days > 7:00 AM every day until Saturday, March 6.
        wake me at 8 all next week > On which day?
        on weekdays > 8:00 AM on weekdays starting Monday, March 8 until Sunday, March 14.
        set an alarm for 6 and 6:30 am > 6:00 AM tomorrow and 6:30 AM tomorrow.
        = 4/3 6:00; 4/3 6:30; 4/3 7:00, 5/3 7:00, 6/3 7:00; 8/3 8:00, 9/3 8:00, 10/3 8:00""",
    "a reminder is moved, renamed and asked about": """
        remind me to call mum at 3 > at 3:00 PM today
        move my reminder to call mum to 4 > It now rings at 4:00 PM today.
        when is my mum reminder > call mum, at 4:00 PM today.
        change it to 4:30 > It now rings at 4:30 PM today.
        move the mum reminder to Friday > It now rings at 4:30 PM on Friday.
        rename my reminder to call mum to call dad > It is now the reminder at 4:30 PM on Friday: call dad.
        = call dad 5/3 16:30""",
    "a timer is changed and asked about by its name": f"""{RICE}
        how long on the rice > You have 12 minutes left on the rice timer.
        change the timer to 15 minutes > You have 15 minutes left on the rice timer.
        give the rice another 2 minutes > You have 17 minutes left on the rice timer.
        make the rice timer 17 minutes > You have 17 minutes left on the rice timer.
        call it risotto > You have 17 minutes left on the risotto timer.
        how long on the train > MODEL
        = risotto 3/3 14:17""",
}
FRENCH = {
    "une série perd un jour, et un seul jour change d'heure": f"""{EN_SEMAINE}
        sauf le vendredi > chaque lundi, mardi, mercredi et jeudi
        juste pour demain mets-le à sept heures > Pour cette fois
        qu'est-ce que j'ai demain > demain à 7 h 00
        = 4/3 7:00, 8/3 6:30, 9/3 6:30""",
    "en cuisine, le nom suffit": """
        le gratin est au four, trente minutes > Minuteur gratin lancé pour 30 minutes.
        laisse-le encore cinq minutes > 35 minutes
        mets dix minutes pour la sauce > Minuteur sauce
        non quarante pour le gratin > 40 minutes
        annule celui de la sauce > J'ai annulé le minuteur sauce.
        = gratin 3/3 14:40""",
    "un seul jour change": f"""{EN_SEMAINE}
        annule l'alarme de vendredi > Je saute l'alarme prévue vendredi à 6 h 30. Cela reprend lundi à 6 h 30.
        décale l'alarme de demain à 8 heures > Pour cette fois, cela sonnera demain à 8 h 00.
        est-ce que j'ai une alarme vendredi > Non, aucune alarme ne sonne vendredi.
        = 4/3 8:00, 8/3 6:30, 9/3 6:30
        annule mon alarme > Vous voulez dire seulement demain, ou à chaque fois ?
        juste demain > Je saute
        suspends mes alarmes jusqu'au 11 > Cela reprend le jeudi 11 mars à 6 h 30.
        = 11/3 6:30, 12/3 6:30, 15/3 6:30""",
    "six heures est le matin": """
        rappelle-moi demain à 6 heures de sortir le chien > demain à 6 h 00 : sortir le chien.
        réveille-moi demain à 7 heures moins le quart > demain à 6 h 45.
        non, à 7 heures > demain à 7 h 00.
        rappelle-moi dans deux mois à 9 heures de payer > le lundi 3 mai à 9 h 00 : payer.
        = sortir le chien 4/3 6:00; 4/3 7:00; payer 3/5 9:00""",
    "un minuteur par son nom": """
        mets un minuteur de 12 minutes pour le riz > Minuteur riz lancé pour 12 minutes.
        change le minuteur à 15 minutes > Il reste 15 minutes sur le minuteur riz.
        il reste combien de temps pour le riz > Il reste 15 minutes sur le minuteur riz.
        = riz 3/3 14:15""",
}


@pytest.fixture
def house(home):
    house = Household(home)
    house.now = datetime(2027, 3, 3, 14, tzinfo=ZoneInfo("Europe/Paris"))
    return house


def stored(house):
    def rings(timer):
        return ", ".join(f"{ring:%-d/%-m %-H:%M}" for ring in islice(timer.rings(house.now), 3))

    return "; ".join(f"{timer.label} {rings(timer)}".strip() for timer in Timers(house.home).list(house.now))


@pytest.mark.parametrize("name", ENGLISH | FRENCH)
def test_he_says_what_he_stored(house, name):
    house.language = "fr" if name in FRENCH else "en"
    for line in map(str.strip, (ENGLISH | FRENCH)[name].strip().splitlines()):
        if line.startswith("="):
            assert stored(house) == line[2:]
        else:
            request, reply = line.split(" > ")
            assert reply in (house.say(request) or "MODEL"), request


def test_after_midnight_tomorrow_morning_is_the_coming_one(house):
    house.now = house.now.replace(hour=0, minute=40)
    assert house.say("remind me tomorrow morning at 9 to vote") == "I'll remind you at 9:00 AM today: vote."
    house.say("wake me at 7 every day")
    assert house.say("skip tomorrow's alarm").startswith("Skipped the alarm for 7:00 AM today.")
    assert stored(house) == "vote 3/3 9:00; 4/3 7:00, 5/3 7:00, 6/3 7:00"


def test_the_stopwatch_counts_only_while_it_runs(house):
    for request, reply in [
        ("how long on the stopwatch", "The stopwatch hasn't been started."),
        ("start a stopwatch", "The stopwatch is running."),
        ("start the stopwatch", "The stopwatch is running, at 1 minute."),
        ("stop the stopwatch", "The stopwatch stopped at 2 minutes."),
        ("resume the stopwatch", "The stopwatch is running, at 2 minutes."),
        ("reset the stopwatch", "The stopwatch is back at zero. It was at 3 minutes."),
    ]:
        assert house.say(request) == reply
        house.now += timedelta(minutes=1)
    assert stored(house) == ""


def test_a_forgotten_stopwatch_starts_from_zero(house):
    house.say("start a stopwatch")
    house.now += timedelta(days=2)
    assert house.say("start the stopwatch") == "The stopwatch is running."
    house.now += timedelta(minutes=1)
    assert house.say("how long's it been") == "The stopwatch is running, at 1 minute."


def test_this_evening_is_only_todays(house):
    house.say("remind me to ring Amy at 7 pm")
    house.say("remind me to bake tomorrow at 7 pm")
    assert house.say("what reminders have I got this evening") == "You have one reminder: ring Amy, at 7:00 PM today."


def test_half_past_keeps_the_alarms_hour(house):
    house.say("set an alarm for 9 am tomorrow")
    house.say("change tomorrow's alarm from nine to half past")
    assert [f"{timer.due:%a %H:%M}" for timer in Timers(house.home).list(house.now)] == ["Thu 09:30"]


def test_both_timers_are_two(house):
    for request in ("set a timer for 5 minutes", "that one's for the rice", "set an egg timer for 6 minutes"):
        house.say(request)
    house.say("add two minutes to both of them")
    house.say("set a tea timer for 3 minutes")
    assert house.say("add two minutes to both of them") is None
    left = {timer.label: timer.seconds_left(house.now) for timer in Timers(house.home).list(house.now)}
    assert left == {"rice": 420, "egg": 480, "tea": 180}


def test_the_stopwatchs_first_format_opens(house):
    house.say("start a stopwatch")
    shutil.copy(Path(__file__).parents[2] / "fixtures/formats/stopwatch-1.json", house.home.state / "stopwatch.json")
    assert house.say("check the stopwatch") == "The stopwatch is running, at 11 minutes and 30 seconds."


def test_a_routine_is_moved_skipped_renamed_and_asked_about_by_name(house):
    def routines():
        return [*map(str, Routines(house.home).read().routines)]

    assert "It next runs at 10:00 AM tomorrow." in house.say("every weekday at 10 say time to stretch")
    assert "11:00 AM on weekdays" in house.say("move my stretch routine to 11")
    assert "won't run on Friday" in house.say("cancel Friday's stretch routine")
    assert routines() == ["at 11:00 on weekdays except 2027-03-05, say: time to stretch"]
    assert house.say("what routines do I have on Friday") == "There is no such routine."
    assert "time to stretch" in house.say("what routines do I have tomorrow")
    house.say("rename the stretch routine to stand up")
    house.say("resume the stand routine")
    assert routines() == ["at 11:00 on weekdays, say: stand up"]
    assert house.say("delete my routine").startswith("Removed") and routines() == []
