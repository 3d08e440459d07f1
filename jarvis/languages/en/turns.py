"""How English requests begin and end. One that is a whole intent needs no rule here: the brain ends its turn."""

from jarvis.languages.grammar import any_of, grammar

WH = any_of("what who whom whose which where when why how what's whats who's where's when's how's why's what're")
BE = any_of("is are was were am isn't aren't wasn't")
DO = any_of("do does did can could will would should shall may might must don't doesn't didn't can't won't")
HAVE = any_of("has have had")
SUBJECT = any_of("i you he she it we they there that this")
ARTICLE = any_of("a an the my your our their his its another every each")
DETERMINER = rf"(?:{ARTICLE}|this|that|these|those|some|any|all|her)"
PARTICLE = any_of("on off up down out in back over away")
PREPOSITION = any_of("""to for of in on at with from by about into onto as than between without until till during under
    near through towards? per like after before around across against behind called named""")
CONJUNCTION = any_of("and or but because if whether unless while although")
OPERATOR = any_of("plus minus times x (?:divided|multiplied)(?:_by)? (?:%|percent)_of [+*/×÷]")
UNIT = any_of("seconds? minutes? hours? half")
HESITATION = any_of("u+h+m* u+m+ e+r+m* ah")
NUMBER = any_of(r"""\d[\d.,:]* zero one two three four five six seven eight nine ten eleven twelve \w+teen twenty thirty
    forty fifty sixty seventy eighty ninety hundred thousand half""")
WHEN = any_of(r"""today tomorrow tonight yesterday now noon midnight morning afternoon evening night week weekend month
    year \w+day am pm a_m p_m o'clock \d+[ap]m seconds? minutes? hours? days""")
# Verbs that are not over without an object.
TRANSITIVE = any_of("""add set put turn switch make get give take tell show send bring find buy call text email ask
    remind wake create delete remove cancel clear check mark tick cross lock unlock open close shut start play read
    write search look list explain describe define translate convert calculate compare recommend suggest name spell say
    use need want order book schedule pay pick feed clean wash fix change move save remember forget note activate enable
    disable launch run dim raise lower increase decrease reduce mute install update summarize brew prepare keep let help
    teach see know meet visit watch try be cook boil bake print copy share download plan""")
INTRANSITIVE = any_of("""go come work mean cost live die happen rain snow fly sleep eat drink stop end begin leave
    arrive rise last weigh think feel sound do have hear speak talk win exist grow fall sink purr form land retire
    sing""")
TOOK = any_of("""wrote made invented discovered painted directed won built sang sings plays played said created founded
    composed owns causes makes needs wants has had got""")
MODIFIER = any_of(r"""front back outdoor indoor outside inside living dining next last first second third new old good
    bad best worst big small large little long short quick nice great current average main other same whole favou?rite
    latest most least top local simple easy funny healthy cheap hot cold few several red blue green black white shopping
    grocery square double triple medium daily \w+'s \w{3,}(?:est(?<![oe]rest)(?<!quest)|ous|ful|ish(?<!fish)|ical)
    electric total boiling mount lake open""")
ROOM = any_of("kitchen bedroom bathroom office garage hall hallway porch garden room bed desk ceiling")
# Nouns that wait for "of" or "between".
RELATIONAL = any_of("""capital population difference distance meaning definition name price cost size height length
    speed root author president origin history purpose recipe way number kind type sort amount rest cup bottle piece
    couple lot bit word symptom benefit cause opposite synonym point rate""")
PREDICATE = any_of(rf"""\w\w+(?:ed|ing) on off open shut up down home ready done over there here true real safe right
    wrong good bad ok okay free busy full empty low hot cold warm alive awake late due possible healthy blue green red
    black white {ARTICLE} {PREPOSITION}""")
VERB = rf"(?:{TRANSITIVE}|{INTRANSITIVE})"
WHOLE = any_of("""yes yeah yep yup no nope sure ok okay right correct exactly of_course please yes_please no_thanks
    no_thank_you thanks thank_you thanks_a_lot thank_you_very_much hello hi good_(?:morning|afternoon|evening|night) bye
    goodbye see_you go_ahead do_it go_on carry_on keep_going continue pause resume next previous skip back go_back mute
    unmute louder quieter softer undo repeat again snooze pardon sorry time date battery status how_come what's_up
    what's_new what_else (?:volume|sound|lights?|music)_(?:up|down|on|off) i'm_(?:done|fine|good)
    (?:next|previous|last)_(?:song|track|one) i_don't_know that's_(?:all|it|right) not_now maybe speak_up
    (?:scratch|undo|repeat|cancel|do|say|skip)_(?:that|this|it)(?:_again)? come_again what_did_you_(?:just_)?say
    take_that_back (?:who|where)_am_i""")

GRAMMAR = grammar(
    preamble=f"""hey jarvis ok okay so well now oh and also then actually just please {HESITATION}
        (?:can|could|would|will)_you(?!_(?:hear|see|speak|swim))""",
    stop="""stop stop_it stop_that stop_talking never_mind nevermind cancel quiet be_quiet silence shut_up hush shh+
        enough that's_enough that'll_do forget_it forget_about_it wait hold_on hang_on""",
    polite="hey jarvis ok okay oh no please just now thanks thank_you alright all_right",
    backchannel="""m+ h+m+ m+h+m+ m+_h+m+ uh uh_huh huh_huh um ah aha oh yeah yep yup ok okay right alright all_right
        sure i_see got_it cool nice wow great good true interesting (?:ha)+ ahem cough(?:s|ing)?""",
    ring_answer=r"(?:stop|cancel|dismiss|silence|(?:turn|shut) off)(?: \S+){0,2} (?:timer|alarm|reminder)"
    r"|(?:turn|shut|switch) (?:it|that|the (?:timer|alarm)) off|(?:timer |alarm )?off|dismiss|snooze(?: \S+){0,7}"
    rf"|(?:add )?(?:a|{NUMBER}) (?:more )?minutes?(?: more)?|i(?:'m| am) (?:up|awake)|thanks|thank you|got it",
    fresh_start=rf"(?:(?:and|but|also|then) )*(?:{WH}|{BE}|{DO}|{TRANSITIVE}|{WHOLE}$|stop|thanks?|i(?! mean)|i'\w+)",
    rules=[
        ("complete", WHOLE),
        ("unsure", "why|play|help"),
        # Whole, although the last word usually leans on another.
        ("unsure", rf"~(?:{NUMBER} am|(?:in|of) may)"),
        ("complete", rf"~{WH} ~(?:{SUBJECT}|{DETERMINER} \S+) (?:is|are|was|were)"),
        ("complete", rf"{WH} ~(?:{DO} ~\S+ (?:do|have)|(?:weather|\w+day|it|look|tomorrow) like|going on)"),
        ("complete", rf"(?:turn|switch|shut|tick|check|cross) (?!{PARTICLE} )~\S+ (?:on|off|up|down)"),
        ("complete", rf"(?:{BE}|{DO} ~leave) {DETERMINER} ~\S+ (?:on|off|up)"),
        ("complete", rf"(?:what|who|where|how)(?: \S+){{0,3}} {BE} (?:it|you|that|this|he|she)|what's (?:that|this)"),
        ("complete", rf"{WH} ~{DO} {DETERMINER} ~\S+ (?:open|close|start|take|say)"),
        ("unsure", rf"{WH} ~(?:\w+ed|\w+ing|made|{VERB}|{SUBJECT}) {PREPOSITION}"),
        # It ends on a word that leans on the next one.
        ("unfinished", rf"~(?:{ARTICLE}|{CONJUNCTION}|{HESITATION}|very|some|any|i|we|they|\w+'(?:m|re|ve|ll|d))"),
        ("unfinished", rf"~(?:{PREPOSITION}|{BE}|{DO}|{WH}|(?:it|that|there|let)'s|{NUMBER} {OPERATOR})"),
        ("unfinished", r"~how (?:much|many|long|far|old|often|big|tall)"),
        ("unfinished", rf"~(?:{TRANSITIVE}(?: me)? {PARTICLE}|(?:{BE}|{DO}|{HAVE}) {SUBJECT})"),
        ("unfinished", r"~(?:tell|give|show|remind|get|send|let|make|find|bring|read|wake|teach|play|help) (?:me|us)"),
        ("unfinished", r"~(?:(?:remember|note|know|think|say|me) that|(?:turn|put|set|make|switch) (?:it|them))"),
        ("unfinished", rf"(?:~(?:to|and|i|you|we|who|please|me) )?(?:{TRANSITIVE}|{TOOK}|have)"),
        # It may: these words are nouns too.
        ("unsure", rf"(?!~(?:{DETERMINER}|{MODIFIER}|do|todo|shopping) \S+$)~(?:{TRANSITIVE}|{TOOK}|have)"),
        ("unsure", rf"~(?:{DETERMINER}|{PREPOSITION}|{NUMBER}|{MODIFIER}|{BE}|{WH}|{TRANSITIVE}) {MODIFIER}"),
        ("unsure", rf"~(?:the|an?) (?:{MODIFIER} )?{RELATIONAL}s?"),
        ("unsure", r"~(?:all|more|not|really|also|just|then|so|going|(?:some|any|every)thing)"),
        ("unsure", r"~(?:to|for|of|in|on|at|about) (?:this|these|those|her)"),
        ("unsure", rf"~(?:{TRANSITIVE}|{BE}|on|off) (?:the|my) (?:{MODIFIER} )?{ROOM}"),
        # Dictation and orders go on for as long as the speaker likes.
        ("unsure", r"(?:remember|note|write|text|email|send|order|brew|(?:make|get|give|fix) me|take a note) ~\S+"),
        ("unsure", r"(?:(?:can|could|may) (?:i|we) (?:please )?(?:get|have|order)|(?:make|prepare) an?|if) ~\S+"),
        ("unsure", r"(?:\S+ ){14,}\S+"),
        # A second part is still owed.
        ("unsure", r"~(?:between (?!~and )|do you say (?!~in ))~\S+"),
        ("unsure", rf"remind (?!(?=~(?:to|about|that) )~{WHEN}\b)~\S+"),
        ("complete", rf"~(?:{NUMBER} {OPERATOR}|root of|volume(?: to| at)?|off task) {NUMBER}|{WH} ~in \d{{4}}"),
        ("unsure", rf"~{NUMBER}"),
        ("complete", r"~\S+ (?:please|thanks)"),
        ("unsure", r"(?:add|put|set|move|change|convert|translate|mark) (?!~(?:to|for|at|on|in|into|as|done)\b)~\S+"),
        ("unsure", rf"~(?:an? (?:timer|alarm|reminder)|(?:what's|is) {NUMBER} (?:percent|%))|which is \S+er(?: \S+)?"),
        ("unsure", rf"(?:set|start) (?!~{UNIT}\b)~timer(?: \S+)*"),
        ("unsure", rf"(?:turn|switch) (?!~(?:{PARTICLE}|to)\b)~\S+"),
        # A question that has not reached its verb.
        ("unsure", rf"(?:how|what|which) (?!{VERB}s |~(?:{BE}|{DO}|{HAVE}|{TOOK}|\w+ed|in|about|until)\b)~\S+"),
        ("unsure", rf"(?:{WH} (?:\S+ ){{0,3}})?{DO} (?!{SUBJECT} |~{VERB}$)(?:{DETERMINER} )?\S+(?: \S+)?"),
        ("unsure", rf"(?:tell|show|do you|explain) ~{WH}(?: \S+){{1,2}}"),
        ("unsure", rf"(?:why )?{BE} (?!{SUBJECT} |(?:{DETERMINER} )?(?!{DETERMINER} )\S+ ~{PREDICATE}\b)~\S+"),
        # A question, or a command: a known verb, or any word that is followed by its object.
        ("complete", rf"(?:{WH}|{BE}|{DO}|{HAVE}|{VERB}|pause|resume|skip|repeat|snooze|volume) ~\S+"),
        ("complete", rf"(?!(?:{SUBJECT}|{DETERMINER}|{PREPOSITION}|\S+'\S+) )\S+ (?:{DETERMINER}|me) ~\S+"),
        ("complete", rf"(?!{PREPOSITION} |i )~{NUMBER} {UNIT}"),
    ],
)  # fmt: skip
