"""The requests that need no model: what the dialogue decides that they mean, and docs/things-to-say.md lists."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial

from jarvis import languages
from jarvis.brain.performing import CallTool, Performance, ReflexReply
from jarvis.core.home import Home
from jarvis.core.turn import ToolCall
from jarvis.dialogue import whole
from jarvis.dialogue.decision import Decision, decide
from jarvis.dialogue.state import Dialogue
from jarvis.skills import catalog
from jarvis.tools import consent
from jarvis.tools.base import Context
from jarvis.understanding import basics, requests
from jarvis.understanding.actions import Call, ForTheModel
from jarvis.understanding.grammar import Rule
from jarvis.understanding.known import Known
from jarvis.understanding.recognizer import Recognizer, TooTangled

LONGEST_REQUEST_CHARACTERS = 300

_NEVER_A_REFLEX = re.compile(r"\n|(?<!\w)-\d")


class Reflex:
    """One request. Nothing changes until `perform`, so a guess or a check may look at its `decision`.

    `is_early` means that the user had not heard all of his last reply, and `has_log` that he keeps the conversation.
    """

    def __init__(
        self,
        context: Context,
        text: str,
        *,
        spoken: bool = True,
        after_a_question: bool = False,
        is_early: bool = False,
        has_log: bool = True,
        doubtful: Sequence[str] = (),
    ) -> None:
        self._context, self._text, self._doubtful = context, text.strip(), doubtful
        self._dialogue = consent.awaiting(context) if context.previous_turn else Dialogue()
        grammar = catalog.what_works(context.home, context.language)
        known = Known(context.say, context.settings, self._text, self._dialogue.topic.as_known(), context)
        self._recognizer = Recognizer(grammar, known, partial(_chances, context.home, grammar.language), spoken=spoken)
        self._is_plain = len(self._text) <= LONGEST_REQUEST_CHARACTERS and not _NEVER_A_REFLEX.search(self._text)
        self.decision: Decision | None = None
        if self._is_plain:
            model_has_asked = after_a_question and not self._dialogue.question
            has_basics = grammar.language != context.language and not self._recognizer.is_all(self._text, "no_answer")
            if has_basics and (basic := basics.recognize(self._text, known)):
                found: Decision | None = Decision([basic])
            else:
                found = decide(
                    self._recognizer, self._dialogue, self._text, after_the_model=model_has_asked, is_early=is_early
                )
            actions = [grammar.actions.get(each.intent.action) for each in found.matches] if found else []
            self.decision = found if has_log or not any(each and each.needs_the_log for each in actions) else None

    @property
    def actions(self) -> list[str]:
        """What he takes it for. Empty if it is for the model."""
        matches = self.decision.matches if self.decision else ()
        return [] if any(isinstance(each.plan, ForTheModel) for each in matches) else [m.intent.action for m in matches]

    @property
    def is_whole(self) -> bool:
        return self.decision is not None and whole.is_whole(self._recognizer, self.decision, self._text)

    def perform(self, call: CallTool, commit: Callable[[], None] = lambda: None) -> ReflexReply | None:
        """None leaves it to the model. `commit` returns once the turn is known to be wanted."""
        if not self.decision or not self.actions:
            return None
        performance = Performance(self._context, self._recognizer, self._dialogue, call, commit)
        return performance.doubted(self.decision, self._text, self._doubtful) or performance.of(self.decision)

    def why_not(self) -> str:
        """What he can say when there is no model: what the request lacks, or the part that he can't do."""
        for found in self.decision.matches if self.decision else ():
            if isinstance(found.plan, ForTheModel):
                return found.plan.otherwise
        if self._context.language not in languages.known() and basics.code_of(self._context.language):
            return basics.Phrasebook(self._context.language).error("no_intent")
        with suppress(TooTangled):
            text = requests.tidy(self._text, self._recognizer.known) if self._is_plain else ""
            if part := requests.unplaced(self._recognizer, text):
                return self._context.say("common.not_that_part", part=part)
        return ""


def of_a_routine(context: Context, request: str) -> Reflex:
    return Reflex(
        context, re.sub(languages.words(context.language, "common.routine_opening"), "", request), spoken=False
    )


def first_call(context: Context, request: str) -> ToolCall | None:
    """The call that a routine's request would start with."""
    decision = of_a_routine(context, request).decision
    steps = decision.matches[0].plan if decision else ()
    calls = [step for step in steps if isinstance(step, Call)] if isinstance(steps, list | tuple) else []
    return ToolCall("", calls[0].tool, calls[0].arguments) if calls else None


def preload(home: Home, language: str) -> None:
    """Loads the embedding model too, which has no threads and so outlives a fork."""
    from jarvis.understanding import classifier

    Reflex(Context(home, language=language), "two words")
    classifier.preload(home, catalog.built_in(language))


def train(home: Home, language: str) -> None:
    """Spares the first request by meaning the seconds of training."""
    from jarvis.understanding import classifier

    classifier.load(home, catalog.built_in(language))


def _chances(home: Home, language: str, sentence: str) -> Mapping[Rule, float] | None:
    from jarvis.understanding import classifier

    model = classifier.load(home, catalog.built_in(language))
    return model.chances(sentence) if model else None
