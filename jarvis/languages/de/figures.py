"""How figures are read in German."""

import re

from num2words import num2words

from jarvis import languages
from jarvis.languages.figures import END, ISO_DATE, NEGATIVE, RANGE, START, Rule, rates, spaced_dash, units

_MONTHS = languages.words("de", "times.months")
_UNITS = {
    "°C": "Grad", "°F": "Grad Fahrenheit", "°": "Grad", "%": "Prozent", "km": "Kilometer", "cm": "Zentimeter",
    "mm": "Millimeter", "m": "Meter", "kg": "Kilo", "g": "Gramm", "mg": "Milligramm", "ml": "Milliliter", "l": "Liter",
    "kWh": "Kilowattstunden", "MB": "Megabyte", "GB": "Gigabyte", "TB": "Terabyte", "€": "Euro", "$": "Dollar",
    "£": "Pfund", "m²": "Quadratmeter", "km²": "Quadratkilometer", "m³": "Kubikmeter", "W": "Watt",
}  # fmt: skip
_PERIODS = {"s": "Sekunde", "h": "Stunde"} | {word: word for word in ("Tag", "Nacht", "Woche", "Monat", "Jahr")}
_COUNTED = "schritt|seite|teil|tag|woche|frage|aufgabe|stufe|folge|kapitel"
_BEFORE_A_DAY = r"(?i:am|vom|zum|dem|den) (?:\w+(?:tag|woch), )?"


def _time(found: re.Match[str]) -> str:
    hour, minute = int(found[1]), int(found[2])
    return f"{'ein' if hour == 1 else hour} Uhr" + (f" {minute}" if minute else "")


def _day(found: re.Match[str]) -> str:
    """Its ending follows the word before it: "am dritten", "der dritte", "Montag, dritter März"."""
    before = found[1] or ""
    ending = "r" if not before else "" if before.lower() == "der " else "n"
    return f"{before}{num2words(int(found[2]), lang='de', to='ordinal')}{ending}"


def _fraction(found: re.Match[str]) -> str:
    above, below = int(found[1]), int(found[2])
    part = "halb" if below == 2 else f"{num2words(below, lang='de', to='ordinal')}l"
    return f"{'ein' if above == 1 else above} {part}"


RULES: tuple[Rule, ...] = (
    (ISO_DATE, lambda date: f"{int(date[3])}. {_MONTHS[int(date[2]) - 1]} {date[1]}"),
    (
        rf"{START}(\d\d?)\.(0?[1-9]|1[0-2])\.(?:(\d{{4}})|(?= ))",
        lambda date: f"{int(date[1])}. {_MONTHS[int(date[2]) - 1]} {date[3] or ''}",
    ),
    (rf"(\b{_BEFORE_A_DAY}|\b[Dd]er )?{START}(\d\d?)\.(?= (?:{'|'.join(_MONTHS)})\b)", _day),
    (rf"(\b{_BEFORE_A_DAY})(\d\d?)\.(?!\d)", _day),
    (r"(?<=\d)\.(?=\d{3}\b)", ""),
    spaced_dash(_COUNTED),
    (RANGE, r"\1 bis "),
    (NEGATIVE, "minus "),
    (r"~(?=\d)", "etwa "),
    rates(_UNITS, _PERIODS, "pro"),
    (rf"{START}(1/[234]|2/3|3/4){END}", lambda part: part[1].replace("/", "⁄")),
    (rf"{START}(\d+)/(?=[1-9]\d*{END})", r"\1 von "),
    (r"([$€£])(\d+(?:[.,]\d+)?)", r"\2 \1"),
    (r"(?<=\d)[.,]00(?= ?[$€£])", ""),
    (r"(?<=\d)[.,](\d\d) ?([$€£])", r" \2 \1"),
    (rf"{START}([01]?\d|2[0-3]):([0-5]\d){END}(?: Uhr\b)?", _time),
    units(_UNITS, single="1"),
    (rf"{START}1 (?=(?:Sekunde|Minute|Stunde|Woche)\b)", "eine "),
    (rf"{START}1 (?=(?:Tag|Uhr|Grad|Prozent|Euro|Kilo|Gramm|Liter|Meter)\b)", "ein "),
    (r"(?<!\d)(\d{1,2})⁄([1-9]\d?)(?!\d)", _fraction),
)
