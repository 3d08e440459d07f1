"""What he can do in a language, in words for `jarvis setup` and `jarvis doctor`."""

from jarvis import languages

_BASICS = {
    "Timer": "timers",
    "CurrentTime": "the time",
    "CurrentDate": "the date",
    "AddItem": "adding to a list",
    "Volume": "the volume",
    "Media": "the player",
}
"""By a part of the names of Home Assistant's intents."""


def of(language: str) -> str:
    if language in languages.known():
        return "everything"
    from jarvis.understanding.basics import intents_of

    intents = " ".join(intents_of(language))
    basics = [words for part, words in _BASICS.items() if part in intents]
    return f"{languages.series('en', basics)} by himself, and the rest with a model" if basics else "only with a model"


def no_voice(language: str, name: str) -> str:
    fix = f"run `jarvis setup` to fetch {name}" if name else "name one under voice in SOUL.md"
    return f"He has no voice for {language}, so he shows what he would say in it: {fix}."
