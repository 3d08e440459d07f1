"""Jarvis's own side of consent: he words the question, and he acts on the answer. No model takes part in either."""

import re
from collections.abc import Sequence

from jarvis import languages
from jarvis.brain.performing import spoken
from jarvis.core.turn import ToolCall, ToolResult
from jarvis.dialogue.state import Proposed
from jarvis.memory.text import one_line
from jarvis.tools import consent
from jarvis.tools.base import NO_OUTPUT, Context
from jarvis.tools.commands import standing

LONGEST_REPORT_CHARACTERS = 500

# A voice skips what looks like a link, a tag or code, and all of an address but its host.
_SKIPPED_ALOUD = re.compile(r"[\[\]`<>]|~~+|://|(?<=www)\.")
_SILENT_SIGN = re.compile(r"(?<![\w.])\.\.?(?![\w.])|[*|]")
"""These change what a command does, as in `rm -r ..`, and a voice takes them for punctuation."""


def question_about(context: Context, proposals: Sequence[Proposed]) -> list[str]:
    """The sentences that end a turn. The one that names the actions comes last, so that it can be answered at once."""
    language = context.language
    first, *rest = (proposed.text for proposed in proposals)
    actions = languages.say(language, "consent.then").join([first, *(text[:1].lower() + text[1:] for text in rest)])
    if context.caller == "room":
        actions = _aloud(actions, language)
    offer = standing.offer(context.say, [proposed.rule for proposed in proposals]) if _offers_always(proposals) else []
    return [*offer, languages.say(language, "consent.question", actions=actions)]


def ask_again(context: Context, proposals: Sequence[Proposed]) -> None:
    """Proposes the same actions in this turn, which then ends in the same question."""
    for proposed in proposals:
        consent.propose(context, ToolCall("", proposed.tool, proposed.arguments), proposed)


def allow_always(context: Context, proposals: Sequence[Proposed]) -> list[str]:
    """Adds the rules that the question offered, and says which."""
    if not _offers_always(proposals):
        return [languages.say(context.language, "consent.no_rule")]
    rules = [proposed.rule for proposed in proposals]
    standing.add(context.home, rules)
    return standing.added(context.say, rules)


def report(context: Context, results: Sequence[ToolResult]) -> str:
    """What came of the permitted actions, with no model to put it into words."""
    done = languages.say(context.language, "brain.done")
    ran = (result for result in results if not isinstance(result.error, consent.NeedsYes))
    texts = (done if result.text == NO_OUTPUT else spoken(context, result) for result in ran)
    return " ".join(one_line(text, LONGEST_REPORT_CHARACTERS) for text in dict.fromkeys(texts))


def _aloud(actions: str, language: str) -> str:
    names = languages.words(language, "consent.signs")
    named = _SILENT_SIGN.sub(lambda signs: f" {' '.join(names[sign] for sign in signs[0])} ", actions)
    return " ".join(_SKIPPED_ALOUD.sub(" ", named).split())


def _offers_always(proposals: Sequence[Proposed]) -> bool:
    return all(proposed.rule for proposed in proposals)
