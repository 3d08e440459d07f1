"""Carrying out what the dialogue decided: all or none, with one reply, and the topic or question that it leaves."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

from jarvis.core.errors import JarvisError, Missing, NotUnderstood, Unclear
from jarvis.core.turn import Intent, ToolResult
from jarvis.dialogue import doubt
from jarvis.dialogue.answers import yes_or_no
from jarvis.dialogue.decision import Decision
from jarvis.dialogue.state import Dialogue, PendingQuestion, Topic
from jarvis.times.words import split
from jarvis.tools import consent, table, undo
from jarvis.tools.base import UNDECLARED, Context, Declaration
from jarvis.tools.results import Result
from jarvis.understanding.actions import Call, ForTheModel, Say
from jarvis.understanding.recognizer import Match, Recognizer

CallTool = Callable[[str, dict[str, Any]], ToolResult]


@dataclass(frozen=True)
class ReflexReply:
    text: str
    stop: bool = False
    """Nothing more is expected from the user."""


class _Stopped(Exception):
    def __init__(self, error: JarvisError, step: str = "") -> None:
        self.error, self.step = error, step


class Performance:
    def __init__(
        self, context: Context, recognizer: Recognizer, before: Dialogue, call: CallTool, commit: Callable[[], None]
    ) -> None:
        self._context, self._recognizer, self._before, self._call, self._commit = (
            context,
            recognizer,
            before,
            call,
            commit,
        )
        self._say, self._actions = context.say, recognizer.grammar.actions
        self._topic = Topic(things=dict(before.topic.things))
        self._said: list[str] = []
        self._spoken_of: dict[str, Any] = {}
        self._can_go_back = True

    def doubted(self, decision: Decision, text: str, doubtful: Sequence[str]) -> ReflexReply | None:
        """Asks first, if a word that he may have misheard decides a change."""
        steps = (step for each in decision.matches if isinstance(each.plan, Sequence) for step in each.plan)
        declared = (_declaration(step.tool) for step in steps if isinstance(step, Call))
        changes = [each for each in declared if each.only_looks is not True]
        intents = [each.intent for each in decision.matches]
        actions = [self._actions.get(intent.action) for intent in intents]  # The basics have none, and no questions.
        if not changes or all(not action or action.ends_the_talk for action in actions):
            return None
        is_a_yes = doubtful and yes_or_no(text, self._context.language) in ("yes", "always")
        names_items = any(action and action.free_text == "items" for action in actions)
        # A request that is known by its meaning alone may be made of misheard words.
        is_loose = any(each.is_loose for each in decision.matches)
        all_words_count = names_items or is_loose or any(each.needs_trust for each in changes)
        # The "open" of "play Open Road" is no order. A title is looked up, and another can be asked for.
        are_titles = (action and action.free_text == "verbatim" and action.can_be_redone for action in actions)
        titled = {word for intent in compress(intents, are_titles) for word in split(intent.slots.get("text", ""))}
        doubtful = [word for word in doubtful if not titled.issuperset(split(word))]
        if not is_a_yes and not doubt.decides(doubtful, self._context.language, all_words_count=all_words_count):
            return None
        question = PendingQuestion(intents=intents, choices={"yes": {}}, corrects=decision.corrects)
        self._leave(self._before.topic, question)
        return ReflexReply(self._say("hearing.did_you_say", words=text.rstrip(" .,?!")))

    def of(self, decision: Decision) -> ReflexReply | None:
        """What can't be undone comes last, so that the rest can still be taken back if a part fails."""
        matches = sorted(decision.matches, key=lambda each: (not isinstance(each.plan, JarvisError), _is_final(each)))
        home = self._context.home
        order = [match.intent for match in decision.matches]
        for place, match in enumerate(matches):
            try:
                if not place and not isinstance(match.plan, JarvisError) and undo.has_changed(home, decision.corrects):
                    self._run(Call(undo.take_back.__name__, {"turn": decision.corrects}), "")
                    self._said.clear()
                self._perform(self._with_the_topic_so_far(match) if place else match)
            except _Stopped as stopped:
                if isinstance(stopped.error, NotUnderstood) and self._can_go_back:
                    undo.undo_turn(home, self._context.turn)
                    return None
                waiting = order if self._can_go_back else [each.intent for each in matches[place:]]
                return self._stop(stopped, waiting, match.intent, decision.corrects * self._can_go_back)
        actions = [self._actions.get(intent.action) for intent in order]
        stop = all(action and action.ends_the_talk for action in actions)
        if stop or not all(actions) or any(action and action.needs_the_log for action in actions):
            # Thanks, and "what was that?", leave the talk where it was.
            is_still_asking = decision.keeps_the_question or (all(actions) and not stop)
            self._leave(self._before.topic, self._before.question if is_still_asking else None)
            if is_still_asking and self._before.proposals:  # The turn ends in that question again.
                self._said.clear()
        else:
            self._leave(self._topic.model_copy(update={"intents": order}))
        return ReflexReply(" ".join(filter(None, self._said)), stop)

    def _with_the_topic_so_far(self, match: Match) -> Match:
        """In "make a party list and add crisps to it", "it" is what the first part made."""
        if self._topic.things == self._before.topic.things:
            return match
        found = self._recognizer.knowing(self._topic.as_known()).planned(match.intent)
        return found if found and not isinstance(found.plan, ForTheModel) else match

    def _perform(self, match: Match) -> None:
        if isinstance(match.plan, JarvisError):
            raise _Stopped(match.plan)
        for number, step in enumerate(() if isinstance(match.plan, ForTheModel) else match.plan):
            if isinstance(step, Say):
                self._said.append(step.text)
                self._speak_of(step.topic)
                continue
            name = f"{number} {step.tool}"
            if self._run(replace(step, arguments=step.arguments | match.intent.chosen.get(name, {})), name):
                declared = _declaration(step.tool)
                self._can_go_back &= not _cannot_be_undone(declared)
                action = self._actions.get(match.intent.action)
                _note(self._topic, self._context, declared, can_be_redone=bool(action and action.can_be_redone))

    def _run(self, step: Call, name: str) -> bool:
        result = self._call(step.tool, step.arguments)
        if isinstance(result.error, consent.NeedsYes):
            return False
        if result.is_error and not step.may_fail:
            raise _Stopped(result.error if isinstance(result.error, JarvisError) else JarvisError(result.text), name)
        self._said.append(step.tell(result) if step.tell else spoken(self._context, result))
        if isinstance(result.value, Result):
            self._speak_of(result.value.topic())
        return not result.is_error

    def _speak_of(self, things: Mapping[str, Any]) -> None:
        """After two timers in one breath, "it" is neither."""
        for name, thing in things.items():
            self._topic.things[name] = thing
            if self._spoken_of.setdefault(name, thing) != thing:
                del self._topic.things[name]

    def _stop(self, stopped: _Stopped, waiting: list[Intent], intent: Intent, corrects: str) -> ReflexReply:
        error, question, topic = stopped.error, None, self._topic
        if self._can_go_back:
            if self._topic.changed_in or corrects:
                undo.undo_turn(self._context.home, self._context.turn)
            self._said.clear()
            topic = self._before.topic if corrects else Topic(things=self._before.topic.things, intents=waiting)
        about = waiting.index(intent)
        if isinstance(error, Missing):
            kept = replace(intent, slots={name: said for name, said in intent.slots.items() if name not in error.drop})
            intents = [*waiting[:about], kept, *waiting[about + 1 :]]
            question = PendingQuestion(intents=intents, about=about, slot=error.slot, corrects=corrects)
        elif isinstance(error, Unclear) and error.choices:
            choices = {name: dict(arguments) for name, arguments in error.choices.items()}
            question = PendingQuestion(
                intents=waiting, about=about, choices=choices, step=stopped.step, corrects=corrects
            )
        self._leave(topic, question)
        none_of_it = [self._say("common.none_of_it")] if waiting[1:] and self._can_go_back and not question else []
        return ReflexReply(" ".join([*self._said, error.sentence(self._context.language), *none_of_it]))

    def _leave(self, topic: Topic, question: PendingQuestion | None = None) -> None:
        if self._context.turn and (question or topic != Topic()):
            self._commit()
            with consent.editing(self._context) as dialogue:
                dialogue.topic, dialogue.question = topic, dialogue.question or question


def spoken(context: Context, result: ToolResult) -> str:
    return result.value.reply(context.say) if isinstance(result.value, Result) else result.text


def leave_topic(context: Context, results: Iterable[tuple[str, ToolResult]]) -> None:
    """Of the calls that the model made, or that a yes permitted, so that they can be corrected like a reflex."""
    topic = Topic()
    typed = [(name, result) for name, result in results if not result.is_error]
    changes = [each for each in typed if _declaration(each[0]).only_looks is not True]
    for name, result in typed:
        _note(topic, context, _declaration(name), can_be_redone=False)
        topic.things.update(result.value.topic() if isinstance(result.value, Result) else {})
    told = [result.value.intent(context.say) if isinstance(result.value, Result) else None for _, result in changes]
    topic.intents = [*filter(None, told)] if all(told) else []
    if context.turn and topic != Topic():
        with consent.editing(context) as dialogue:
            dialogue.topic = topic


def _note(topic: Topic, context: Context, declared: Declaration, *, can_be_redone: bool) -> None:
    topic.has_acted |= declared.only_looks is not True
    topic.is_final |= _cannot_be_undone(declared) and not can_be_redone
    topic.changed_in = context.turn if declared.undoable else topic.changed_in


def _declaration(tool: str) -> Declaration:
    """Of the owner's own tools, the worst is assumed."""
    found = table.built_in().get(tool)
    return found.declaration if found else replace(UNDECLARED, undoable=False)


def _cannot_be_undone(declared: Declaration) -> bool:
    return declared.is_irreversible and declared.only_looks is not True


def _is_final(match: Match) -> bool:
    steps = match.plan if isinstance(match.plan, Sequence) else ()
    return any(isinstance(step, Call) and _cannot_be_undone(_declaration(step.tool)) for step in steps)
