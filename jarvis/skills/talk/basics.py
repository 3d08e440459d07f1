"""Dropping a request, in a language that has no folder."""

from jarvis.understanding.actions import Say

INTENTS = {"HassNevermind": lambda _known, _book: Say("")}
