"""The owner's own reflexes, from the text of reflexes.toml."""

import tomllib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pydantic import Field, ValidationError, field_validator

from jarvis.core.errors import JarvisError
from jarvis.settings.section import Section, plain_key
from jarvis.understanding import templates
from jarvis.understanding.actions import Action, Call, Known, Plan, Say
from jarvis.understanding.grammar import SLOT, Grammar, Rule, Scope, WrittenRule, sentence

LONGEST_PHRASE_CHARACTERS = 500


class _Reflex(Section):
    say: list[str] | str = Field(min_length=1)
    unless: str = ""
    do: str = ""
    tool: str = ""
    arguments: dict[str, Any] = Field(default_factory=dict)
    reply: str = ""

    @field_validator("tool")
    @classmethod
    def _any_letter_case(cls, name: str) -> str:
        return name if name.startswith("mcp__") else plain_key(name)

    def plan(self, known: Known, **slots: Any) -> Plan:
        spoken = {name: known.say.duration(value) if name == "duration" else value for name, value in slots.items()}
        reply = str(_filled(self.reply, spoken))
        if not self.tool:
            return Say(reply)
        return Call(self.tool, _filled(self.arguments, slots), (lambda _: reply) if reply else None)


class _OwnersFile(Section):
    version: int = Field(1, ge=1, le=1)
    phrases: dict[str, str] = Field(default_factory=dict)
    reflex: list[_Reflex] = Field(default_factory=list)


def added_to(grammar: Grammar, text: str, name: str) -> Grammar:
    """They come before the built-in ones, and may use the phrases and slots of every skill."""
    written, scopes = _validated(text, name), [grammar.common, *grammar.scopes.values()][::-1]
    phrases = {key: phrase for each in scopes for key, phrase in each.phrases.items()}
    scope = Scope(phrases, {key: slot for each in scopes for key, slot in each.slots.items()})
    rules, actions, where = [], dict(grammar.actions), ""
    try:
        for key, phrase in written.phrases.items():
            where = f"phrase {key}"
            scope = scope.with_phrases({key: _short(phrase)})
        for number, reflex in enumerate(written.reflex, 1):
            say = [reflex.say] if isinstance(reflex.say, str) else reflex.say
            where = f"reflex {number} ({say[0][:60]!r})"
            rule = _rule(reflex, say, scope, grammar)
            if not rule.action:
                rule = replace(rule, action=f"{reflex.tool or 'reply'} {number}", arguments={})
                actions[rule.action] = Action(reflex.plan, free_text="verbatim")
            rules.append(rule)
    except ValueError as error:
        raise JarvisError(f"{name} has a wrong {where}: {error}.") from None
    every_scope = {**dict.fromkeys(actions, scope), **grammar.scopes}
    return replace(grammar, rules=(*rules, *grammar.rules), actions=actions, scopes=every_scope)


def _rule(reflex: _Reflex, say: list[str], scope: Scope, grammar: Grammar) -> Rule:
    if bool(reflex.do) == bool(reflex.tool or reflex.reply):
        raise ValueError("give it either a `do`, or else a `tool`, a `reply` or both")
    written = WrittenRule(
        say=[*map(_short, say)], unless=_short(reflex.unless), do=reflex.do, arguments=reflex.arguments
    )
    if written.do and written.do not in grammar.actions:
        raise ValueError(f"`do` should be one of {', '.join(sorted(grammar.actions))}")
    rule = sentence(written, scope)
    if not templates.has_a_word(rule.phrases[0]):
        raise ValueError("each of its phrases should have a word that is always said")
    used = set(SLOT.findall(f"{reflex.arguments} {reflex.reply}")) & scope.slots.keys()
    needed = grammar.actions[written.do].needs - reflex.arguments.keys() if written.do else used
    if missing := needed - templates.certain_slots(rule.phrases[0]):
        raise ValueError(f"each of its phrases should hold {{{min(missing)}}}")
    return replace(rule, is_owners=True)


def _short(phrase: str) -> str:
    if len(phrase) > LONGEST_PHRASE_CHARACTERS:
        raise ValueError(f"a phrase should have at most {LONGEST_PHRASE_CHARACTERS} characters")
    return phrase


def _validated(text: str, name: str) -> _OwnersFile:
    try:
        return _OwnersFile.model_validate(tomllib.loads(text))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise JarvisError(f'{name} is not valid TOML, {error}: write `key = "value"` lines under [[reflex]].') from None
    except ValidationError as error:
        problem = error.errors()[0]
        where = " ".join(str(part + 1) if isinstance(part, int) else part for part in problem["loc"][:3])
        fix = {
            "extra_forbidden": "a [[reflex]] takes say, unless, do, tool, arguments and reply",
            "missing": "add the words that set it off",
            "list_type": "write [[reflex]] with double brackets, and its phrases in quotes",
        }.get(problem["type"], problem["msg"].removeprefix("Value error, ").replace("Input should", "it should"))
        raise JarvisError(f"{name} has a wrong {where or 'key'}: {fix}.") from None


def _filled(template: Any, slots: Mapping[str, Any]) -> Any:
    """A string that is only a slot takes the slot's type. What was said is never read as a template itself."""
    if isinstance(template, dict):
        return {key: _filled(value, slots) for key, value in template.items()}
    if isinstance(template, list):
        return [str(_filled(value, slots)) if isinstance(value, str) else value for value in template]
    if not isinstance(template, str):
        return template
    if (whole := SLOT.fullmatch(template)) and whole[1] in slots:
        return slots[whole[1]]
    return SLOT.sub(lambda slot: str(slots.get(slot[1], slot[0])), template)
