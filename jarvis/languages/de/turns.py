"""How German requests begin and end. Umlauts have lost their dots: "für" is "fur"."""

from jarvis.languages.grammar import any_of, grammar

WH = any_of("was wer wen wem wann wo wohin woher wie warum wieso weshalb welche[mnrs]? wieviele?")
# Not "ein", which ends "stell den Wecker ein", nor "das", which ends "was ist das".
ARTICLE = any_of("der die den dem des eine[mnrs]? (?:mein|dein|unser|kein)(?:e[mnrs]?)? jede[mnrs]? diese[mnr]")
PREPOSITION = any_of("fur von vom zum zur in im ins am beim bei bis gegen ohne seit zwischen uber unter")
PARTICLE = any_of("an aus auf ab ein zu vor um mit nach hinzu weiter zuruck hoch runter")
LEANING = any_of("und oder aber dass weil ob wenn ahm? ohm? sehr halb viertel dreiviertel plus minus geteilt durch ich")
NUMBER = any_of(r"\d[\d.,:]* eins zwei drei vier funf sechs sieben acht neun elf zwolf \w*zehn \w+zig \w*dreissig")
VERB = any_of("""stell setz mach schalt dreh spiel losch entfern erinner weck schreib fug trag pack zeig sag such start
    offn merk notier rechn verschieb ander streich hak erzahl erklar ubersetz""")
COMMAND = rf"(?:{VERB}e?|{VERB}en sie|gib|lies|nimm|vergiss)"
WHOLE = any_of("""ja nein nee doch ok okay genau klar danke danke_schon vielen_dank nein_danke ja_bitte hallo tschuss
    guten_(?:morgen|tag|abend) gute_nacht weiter mach_weiter pause zuruck lauter leiser nochmal wie_bitte ruckgangig
    schlummern (?:nachste[rs]|vorherige[rs])_(?:lied|song|titel) wie_geht(?:'s|_es)(?:_dir)?""")

GRAMMAR = grammar(
    preamble="hey hallo jarvis ok okay also und dann ahm? bitte (?:kannst|konntest|wurdest)_du konn(?:t)?en_sie",
    stop="""stopp? halt hor_auf aufhoren ruhe sei_(?:still|ruhig|leise) psst genug das_reicht es_reicht schluss
        vergiss_es schon_gut lass_(?:es|gut_sein) abbrechen warte""",
    polite="hey jarvis ok okay oh nein bitte jetzt mal danke",
    backchannel="m+ h+m+ m+h+m+ ahm? aha ah oh ach ach_so ja ok okay gut genau stimmt klar verstehe super (?:ha)+",
    ring_answer=r"(?:(?:mach|schalte?|stell) )?(?:(?:den|die) )?(?:wecker|timer|alarm|erinnerung) (?:aus|ab|stopp?)"
    r"|(?:stoppe?|beende) (?:den|die) (?:wecker|timer|alarm|erinnerung)|aus|ausschalten"
    r"|(?:schlummern?|snooze)(?: \S+){0,5}"
    r"|noch \S+ minuten?|ich bin (?:ja |schon )*(?:wach|auf)|danke",
    fresh_start=rf"(?:(?:und|aber|dann) )*(?:{WH}|{COMMAND}|{WHOLE}$|danke|ich|ist|kannst|hast)",
    rules=[
        ("complete", WHOLE),
        ("unfinished", rf"~(?:{ARTICLE}|{PREPOSITION}|{LEANING})"),
        ("unfinished", rf"(?:{COMMAND}|{WH})(?: (?:mir|mich|uns|dir|doch|bitte|mal|ist|sind|viele?))*"),
        ("unsure", rf"~(?:{NUMBER}|auf|um|an|zu|mit|nach|vor|ein|das|mal|daran)"),
        ("unsure", r"(?:merke?|notiere?|schreibe?|erinnere?|fuge?|trage?|wenn) ~\S+|(?:\S+ ){16,}\S+"),
        ("complete", rf"{COMMAND} ~\S+ {PARTICLE}|~{NUMBER} (?:sekunden?|minuten?|stunden?)"),
        ("complete", rf"(?:{WH}|{COMMAND}|ist|sind|wird|gibt|hast|habe?) ~\S+ \S+"),
    ],
)  # fmt: skip
