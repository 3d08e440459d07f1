"""Which voice speaks which language. None ever speaks another's."""

import re
from collections.abc import Sequence
from pathlib import PurePath

USUAL = {
    name[:2]: f"{name}-medium"
    for name in """
    ar_JO-kareem bg_BG-dimitar ca_ES-upc_ona cs_CZ-jirka cy_GB-gwryw_gogleddol da_DK-talesyntese de_DE-thorsten
    el_GR-rapunzelina en_US-john es_ES-davefx et_EE-news eu_ES-antton fa_IR-amir fi_FI-harri fr_FR-siwis hi_IN-pratham
    hu_HU-anna id_ID-news_tts is_IS-bui it_IT-paola ka_GE-natia lb_LU-marylux lt_LT-ingute lv_LV-aivars ml_IN-meera
    ne_NP-chitwan nl_NL-pim no_NO-talesyntese pl_PL-gosia pt_BR-faber ro_RO-mihai ru_RU-dmitri sk_SK-lili sl_SI-artur
    sv_SE-nst sw_CD-lanfrica te_IN-maya tr_TR-dfki uk_UA-lada vi_VN-vais1000 zh_CN-huayan
    """.split()  # noqa: SIM905
}
"""From Piper's catalogue."""


def names_in(setting: str) -> list[str]:
    return [name.strip() for name in setting.split(",") if name.strip()]


def language_of(name: str) -> str:
    """Empty unless it is named as Piper's are."""
    return found[1] if (found := re.match(r"([a-z]{2,3})_[A-Z]{2}-", PurePath(name).name)) else ""


def chosen(languages: Sequence[str], setting: str) -> dict[str, str]:
    """For each of them, and for English, which stands in for the sentences that a language lacks. "" if it has none.

    A voice whose name tells no language goes to the first that has none yet.
    """
    names = names_in(setting)
    named = {language_of(name): name for name in reversed(names)}
    others = (name for name in names if not language_of(name))
    return {
        language: named.get(code) or next(others, "") or USUAL.get(code, "")
        for language in dict.fromkeys((*languages, "en"))
        for code in ["no" if language == "nb" else language]
    }
