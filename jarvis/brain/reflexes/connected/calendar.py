"""Reading and changing the calendar."""

import re

from jarvis.brain.reflexes.connected.loose import spans
from jarvis.brain.reflexes.scene import Ask, Declined, NotMine, Scene
from jarvis.memory.matching import plain_words
from jarvis.skills.calendar.tools import can_be_changed
from jarvis.times.spans import is_span, sentence
from jarvis.times.words import split


def events(scene: Scene) -> str:
    when = scene.slots.get("span") or scene.slots.get("text", "")
    if not is_span(when, scene.context.now().date(), scene.context.language):
        raise NotMine
    return scene.use("list_events", {"when": when})


def next_event(scene: Scene) -> str:
    return scene.use("next_event", {"title": _title(scene, _apart(scene, scene.slots.get("text", ""))[0])})


def add_event(scene: Scene) -> str:
    title = scene.slots["text"]
    if "must_name_its_kind" in scene.slots and (not _names_its_kind(scene, title) or _apart(scene, title)[1]):
        raise NotMine
    _require_a_server(scene)
    if not (when := _when(scene, "when", "time")):
        raise Ask(scene.say("calendar.ask_when"), "time")
    return scene.use("add_event", {"title": sentence(title), "when": when})


def move_event(scene: Scene) -> str:
    return _change(scene, "move_event", {"to": scene.slots["time"], "day": _when(scene, "when")})


def cancel_event(scene: Scene) -> str:
    return _change(scene, "cancel_event", {"day": _when(scene, "when", "time")})


def _change(scene: Scene, tool: str, arguments: dict[str, str]) -> str:
    """ "Cancel my subscription" is about the calendar only if there is such an event."""
    text = scene.slots["text"]
    rest, day = _apart(scene, text)
    title, arguments = _title(scene, rest), {**arguments, "day": f"{arguments['day']} {day}".strip()}
    if not _names_its_kind(scene, text):
        if not title or "must_name_its_kind" in scene.slots:
            raise NotMine
        found = scene.call("next_event", {"title": title})
        if found.is_error or found.text.startswith(scene.say("calendar.none_called", title=title)):
            raise NotMine
    _require_a_server(scene)
    return scene.use(tool, {"title": title, **arguments})


def _apart(scene: Scene, text: str) -> tuple[str, str]:
    """The text less its days and times, and those, as in "my 10 am appointment tomorrow"."""
    words, times = split(text), []
    for span in spans(words, scene.context.now().date(), scene.context.language):
        if all(said := words[span.start : span.stop]):
            times += said
            words[span.start : span.stop] = [""] * len(span)
    return " ".join(filter(None, words)) if times else text, " ".join(times)


def _require_a_server(scene: Scene) -> None:
    settings = scene.context.settings
    if not can_be_changed(settings):
        raise Declined(scene.say("calendar.read_only", name=next(iter(settings.calendars))))


def _when(scene: Scene, *slots: str) -> str:
    return " ".join(scene.slots.get(name, "") for name in slots).strip()


def _names_its_kind(scene: Scene, text: str) -> bool:
    return bool(re.search(_any_of(scene, "kinds"), " ".join(plain_words(text))))


def _title(scene: Scene, text: str) -> str:
    """ "Dentist", of "dentist appointment". Empty if only a kind was said."""
    words = re.sub(f"{_any_of(scene, 'kinds')}|{_any_of(scene, 'beside_a_kind')}", " ", " ".join(plain_words(text)))
    return " ".join(words.split())


def _any_of(scene: Scene, name: str) -> str:
    return rf"\b({scene.words(f'calendar.{name}').replace(' | ', '|')})\b"
