"""How French requests begin and end. Accents are gone and elisions stand alone: "l'été" is "l ete"."""

from jarvis.languages.grammar import any_of, grammar

WH = any_of("quel(?:le)?s? qui que qu quoi quand comment combien pourquoi ou est_ce c_est_quoi y_a_t_il")
ARTICLE = any_of(
    "le la les l un une des du au aux mon ma mes ton ta tes son sa ses notre votre nos vos ce cet cette ces"
)
PREPOSITION = any_of("a de d en dans sur sous pour par avec sans chez vers entre depuis pendant avant apres jusqu")
LEANING = any_of("""et ou mais si parce que qu qui dont donc puis euh+ heu+ tres tous toutes je j me m te se s ne n c
    est sont suis ai as fois divise multiplie quel(?:le)?s? combien comment quand [+*/×÷=]""")
NUMBER = any_of(r"""\d[\d.,:]* deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize
    vingts? trente quarante cinquante soixante cents? mille""")
REGULAR_VERB = any_of("""ajout allum ferm lanc jou annul supprim effac coch cherch trouv racont expliqu donn montr regl
    baiss mont augment diminu coup activ desactiv verrouill demarr arret calcul rappell? appell? not achet pass repet
    cre chang reveill envo[iy] programm command""")
COMMAND = any_of(f"""{REGULAR_VERB}e[rz]? mets? mettez mettre eteins eteignez eteindre ouvre ouvrez ouvrir lis lisez
    lire dis dites dire fais faites faire traduis traduire convertis ecris ecrire retiens reprends""")
MODIFIER = any_of("""petite? grande? bon bonne meilleure? nouveau nouvelle premier premiere dernier derniere prochaine?
    plus moins capitale population difference distance prix nom recette rez""")
WHOLE = any_of("""oui non ouais si d_accord ok bien_sur merci merci_beaucoup non_merci oui_merci bonjour bonsoir salut
    bonne_nuit au_revoir vas_y continue pause reprends reprise lecture suivante? precedente? repete pardon annule
    plus_fort moins_fort batterie (?:comment_)?ca_va (?:chanson|piste|morceau)_(?:suivante?|precedente?)
    (?:tu_as|qu_as_tu|qu_est_ce_que_tu_as)_dit(?:_quoi)? tu_peux_repeter""")

GRAMMAR = grammar(
    preamble="""hey he eh jarvis ok alors bon et euh+ s_il_(?:te|vous)_plait (?:est_ce_que_)?tu_peux peux_tu
        pouvez_vous pourrais_tu""",
    stop="""stop arrete arrete_toi arretez tais_toi taisez_vous silence chut assez ca_suffit laisse_tomber oublie
        c_est_bon attends annule""",
    polite="hey jarvis ok non bon oh merci s_il_(?:te|vous)_plait",
    backchannel="m+ h+m+ m+h+m+ hum euh ah oh ouais ok d_accord je_vois bien tres_bien super voila c_est_ca (?:ha)+",
    ring_answer=r"(?:stop|arrete|annule|coupe|eteins) (?:le|la|l) (?:minuteur|minuterie|alarme|reveil|sonnerie|rappel)"
    r"|(?:reporte|repousse)(?: \S+){0,7}|encore \S+ minutes?|je suis (?:debout|reveillee?)|merci",
    fresh_start=rf"(?:(?:et|mais|puis) )*(?:(?!ou ){WH}|ou (?:est|sont)|{COMMAND}|{WHOLE}$|merci|je|j|tu|il)",
    rules=[
        ("complete", WHOLE),
        ("complete", r"~(?:(?:quelle heure|quel jour) (?:il|on) est|s il (?:te|vous) plait|pour cent|\S+ le son)"),
        ("complete", r"(?:il|on) est (?:quelle heure|quel jour|le combien)"),
        ("unsure", rf"pourquoi(?: {ARTICLE} \S+)?|comment \S+|~(?:va|heure il)"),
        ("unfinished", rf"~(?:{ARTICLE}|{PREPOSITION}|{LEANING})"),
        ("unfinished", rf"(?!~{ARTICLE} \S+$)~{COMMAND}(?: (?:moi|nous))?"),
        ("unfinished", r"~(?:peux tu|tu peux|veux|voudrais|aimerais|qu il|que tu|souviens toi|qui a \S+)"),
        ("unsure", rf"~(?:{MODIFIER}|{NUMBER})(?<!volume a \d\d)"),
        ("unsure", r"(?:retiens|souviens|note|ecris|envoie|commande|rappelle|si) ~\S+|(?:\S+ ){16,}\S+"),
        ("unsure", r"~entre (?!~et )~\S+|(?:quel(?:le)?s?|combien de|combien d) \S+(?: fait)?|combien \S+"),
        ("complete", rf"(?!{PREPOSITION} )~{NUMBER} (?:secondes?|minutes?|heures?)"),
        ("unsure", r"(?:ajoute[rz]?|mets?|regle[rz]?|traduis|convertis) (?!~(?:a|sur|dans|en|pour|pause)\b)~\S+"),
        ("complete", rf"(?:{WH}|{COMMAND}|volume|\S+ (?:tu|vous|il|t il)) ~\S+|~\S+ quoi"),
    ],
)  # fmt: skip
