"""One turn of thought: a reflex if there is one, else the model and its tools."""

import logging
import os
import re
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any

from jarvis import languages, settings
from jarvis.brain import (
    confirming,
    endpoints,
    notes,
    performing,
    reflex,
    tool_choice,
    tool_notices,
    window,
)
from jarvis.brain.amending import AlreadyDone
from jarvis.brain.errors import BrainError, Unfinished
from jarvis.brain.model_calls import Erased, ModelCalls
from jarvis.brain.model_turn import ModelTurn
from jarvis.brain.phrases import phrase
from jarvis.brain.providers import provider_for
from jarvis.brain.reply_writer import ReplyWriter
from jarvis.brain.router import Router
from jarvis.core import files, keys, skills, soul
from jarvis.core.errors import JarvisError, explain
from jarvis.core.home import Home
from jarvis.core.turn import Answer, Outlet, Proposal, Request, Superseded, ToolCall, ToolResult
from jarvis.desktop import session
from jarvis.dialogue import doubt
from jarvis.dialogue.answers import YesOrNo, yes_or_no
from jarvis.dialogue.state import Dialogue
from jarvis.languages.likelihood import likeliest, likeliest_first
from jarvis.memory import failures, forgetting, strangers
from jarvis.memory.conversation import Conversations
from jarvis.memory.conversation_view import Action, Turn
from jarvis.tools import consent, permissions, table
from jarvis.tools.base import NO_OUTPUT, Context, Tool, local_now
from jarvis.tools.toolbox import Toolbox
from jarvis.tools.undo import undo_turn

_NO_BRAIN_YET = ("no_key", "no_local")
"""Nothing has failed: saying how to give him a brain is the answer."""

log = logging.getLogger(__name__)


def preload(home: Home) -> None:
    """Pays the costs of first use. It opens no socket and starts no thread, so it may run before a fork."""
    local_now()
    table.built_in()
    with suppress(JarvisError, OSError):  # The first turn will say what is wrong.
        notes.tools(home)
        for language in likeliest_first("", soul.load(home).languages):
            reflex.preload(home, language)
        for endpoint in endpoints.in_order(settings.load(home).brain, keys.load(home)):
            provider_for(endpoint)


class Brain:
    """Keeps nothing between turns but connections, so turns may overlap and a new Brain knows all that the last did."""

    def __init__(self, home: Home, now: Callable[[], datetime] = local_now) -> None:
        self._home = home
        self._now = now

    def warm(self) -> None:
        """Opens the connection for a request that is about to come. Returns at once."""
        threading.Thread(target=self._warm, daemon=True).start()

    def _warm(self) -> None:
        with suppress(Exception):  # The turn itself will meet the same trouble, and say so.
            first, *_ = endpoints.in_order(settings.load(self._home).brain, keys.load(self._home))
            provider_for(first).warm(first)
            if first.has_small_prompt:  # The tools' descriptions are embedded once in a process.
                tool_choice.ranked(self._home, list(table.built_in().values()), "")
        with suppress(Exception):
            for language in soul.load(self._home).languages:
                reflex.train(self._home, language)

    def answer(self, request: Request, outlet: Outlet) -> Answer:
        writer = ReplyWriter(outlet)
        thought = None
        try:
            thought = _Thought(self._home, self._now, request, outlet, writer)
            return thought.with_notices(thought.answer())
        except Superseded:
            self.warm()
            raise
        except BrainError as error:
            failure = error.sentence(writer.language)
            if error.which in _NO_BRAIN_YET and request.source != "routine" and thought:
                if reason := thought.reflex and thought.reflex.why_not():
                    writer.remark(reason)
                    return thought.with_notices(Answer(reflex=True))
                return thought.with_notices(self._without_a_brain(request, writer, outlet, advice=failure))
        except JarvisError as error:
            failure = error.sentence(writer.language)
        except OSError as error:
            failure = explain(error)
        log.warning("A turn failed: %s", failure)
        writer.remark(failure)
        return Answer(failure=failure, offline=thought.router.offline if thought and thought.router else None)

    def _without_a_brain(self, request: Request, writer: ReplyWriter, outlet: Outlet, advice: str) -> Answer:
        """Whoever types can use the advice. Whoever speaks may be a child, so it is then a notice, once."""
        writer.remark(languages.say(writer.language, "brain.cannot_yet") if request.spoken else advice)
        if not request.spoken or (mark := self._home.state / "told-how-to-add-a-brain").exists():
            return Answer(reflex=True)
        outlet.commit()
        with suppress(OSError):
            files.replace(mark, "")
        return Answer(reflex=True, notice=advice)


class _Thought:
    def __init__(
        self, home: Home, now: Callable[[], datetime], request: Request, outlet: Outlet, writer: ReplyWriter
    ) -> None:
        self.request, self.outlet, self.writer = request, outlet, writer
        self.soul = soul.load(home)
        writer.language = self.soul.language
        chosen = settings.load(home)
        self.turns, self.summary = _past(home, chosen, request, now()) if request.history is None else ([], "")
        asked_here = (
            turn for turn in reversed(self.turns) if turn.request is not None and turn.source == request.source
        )
        self.previous = next(asked_here, None)
        said = "" if request.source == "routine" else request.text
        # Words that come with a stranger's text answer no question.
        previous_id = "" if request.attached else self.previous.id if self.previous else request.follows
        self.context = Context(
            home,
            chosen,
            request.source,
            said,
            request.turn,
            previous_id,
            self.soul.language,
            now,
            reflex.first_call,
        )
        # A passer-by must neither hear the owner's question again nor answer it.
        if previous_id and consent.awaiting(self.context).proposals and permissions.is_locked_out(self.context):
            self.context = replace(self.context, previous_turn="")
        if self.soul.other_languages:
            self.context = self._in_the_language_of_the_request()
            writer.language = self.context.language
            outlet.speak_in(writer.language)
        self.is_private = request.source != "satellite"
        """Whether the model may see what he has written for himself."""
        self.toolbox = Toolbox(self.context, notes.tools(home) if self.is_private else ())
        self.router: Router | None = None
        self.reflex: reflex.Reflex | None = None
        self.results: list[tuple[str, ToolResult]] = []
        self.last_result: ToolResult | None = None
        self.tools_that_worked: set[str] = set()
        self.already_done = AlreadyDone(self.context)

    def _in_the_language_of_the_request(self) -> Context:
        """The likeliest in which he understands it by himself, or else the likeliest."""
        last = likeliest(self._last_reply, self.soul.languages) if self._last_reply else ""
        ranked = likeliest_first(self.request.text, self.soul.languages, last)
        contexts = [replace(self.context, language=language) for language in ranked]
        is_asking = bool(consent.awaiting(self.context).proposals)
        answering = (each for each in contexts if is_asking and yes_or_no(each.said, each.language))
        understood = (each for each in contexts if self._reflex_in(each).decision)
        return next(answering, None) or next(understood, contexts[0])

    @property
    def _last_reply(self) -> str:
        return self.request.history[-1][1] if self.request.history else self.previous.reply if self.previous else ""

    def answer(self) -> Answer:
        answer = self._reply()
        if answer.reflex:  # Only now, so that a reflex never waits for it.
            self._note_a_passer_by()
        if not (proposals := consent.proposed_in(self.context)):
            self._add_remarks(answer)
            return answer
        if self.request.history is not None:  # Its answer would come in a conversation that he does not keep.
            self._say("consent.not_here")
            return answer
        for sentence in confirming.question_about(self.context, proposals):
            self.writer.remark(sentence)
        return replace(answer, question=tuple(Proposal(proposed.text, proposed.rule) for proposed in proposals))

    def _note_a_passer_by(self) -> bool:
        """What is said at a locked screen must not pass for the owner's words once it is open."""
        if is_locked_out := permissions.is_locked_out(self.context):
            strangers.note_turn(self.context.home, "passers-by", self.request.turn)
        return is_locked_out

    def with_notices(self, answer: Answer) -> Answer:
        """Of the owner's tools that don't work. They are looked for after the reply, which they never hold up."""
        with suppress(JarvisError, OSError):
            if untold := tool_notices.untold(self.context.home, self.context.settings, self.outlet.commit):
                return replace(answer, notice="\n".join([answer.notice, *untold]).strip())
        return answer

    def _add_remarks(self, answer: Answer) -> None:
        """Each skill's warnings about what was just done, and then its news, unless a question must come last."""
        modules, request = skills.modules("remarks").values(), self.request
        for warnings in (module.warnings for module in modules if hasattr(module, "warnings")):
            for sentence in warnings(self.context, self.tools_that_worked):
                self.writer.remark(sentence)
        is_in_person = request.source in ("room", "terminal", "browser") and request.history is None
        for module in modules if is_in_person and not answer.stop and not self.writer.has_asked else ():
            for sentence in module.news(self.context, self.outlet.commit):
                self.writer.remark(sentence)

    def _reply(self) -> Answer:
        home = self.context.home
        if self.request.amends:
            self.outlet.commit()
            undo_turn(home, self.request.amends)
            self.already_done = AlreadyDone(self.context, self.request.amends)
        if self.request.attached:
            return self._ask_model([self._attachment()])
        said = yes_or_no(self.context.said, self.context.language)
        if said and (dialogue := consent.awaiting(self.context)).proposals:
            return self._answered(dialogue, said)
        if self.previous and _is_a_complaint(self.context) and self._are_both_the_owners(self.previous):
            self.outlet.commit()
            asked, replied, told = self.previous.request, self.previous.reply, self.context.said
            failures.record(home, f'Asked "{asked:.120}", I answered "{replied:.160}", and was told "{told:.160}"')
        return self._reflex() or self._ask_model()

    def _are_both_the_owners(self, previous: Turn) -> bool:
        was_the_owner = previous.id not in strangers.turns(self.context.home, "passers-by")
        return was_the_owner and not permissions.is_locked_out(self.context)

    def _reflex_in(self, context: Context) -> reflex.Reflex:
        request = self.request
        is_early = request.is_early or bool(self.previous and self.previous.cut is not None)
        return reflex.Reflex(
            context,
            request.text,
            spoken=request.spoken,
            after_a_question=self._last_reply.rstrip().endswith("?"),
            is_early=is_early,
            has_log=request.history is None,
            doubtful=request.doubtful,
        )

    def _reflex(self) -> Answer | None:
        self.reflex = self._reflex_in(self.context)
        if self.reflex.is_whole:
            self.outlet.recognized()
        if done := self.reflex.perform(self._call_by_name, self.outlet.commit):
            self.writer.hear(done.text)
            self.writer.flush()
            return Answer(reflex=True, stop=done.stop)
        return None

    def _answered(self, question: Dialogue, said: YesOrNo) -> Answer:
        """Every plain answer to a proposal ends here, so no model can use a yes."""
        if said == "no":
            self._say("consent.declined")
            return Answer(reflex=True)
        self.outlet.commit()
        is_early = self.request.is_early or self.turns[-1].id != question.turn or not consent.was_asked(self.turns[-1])
        if is_early or self.request.doubtful:
            confirming.ask_again(self.context, question.proposals)
            self._say("consent.again" if is_early else "hearing.not_sure")
            return Answer(reflex=True)
        for sentence in confirming.allow_always(self.context, question.proposals) if said == "always" else ():
            self.writer.remark(sentence)
        calls = [_own_call(proposed.tool, proposed.arguments) for proposed in question.proposals]
        results = [self._call(call) for call in calls]
        if any(p.retell and result.text != NO_OUTPUT for p, result in zip(question.proposals, results, strict=True)):
            with suppress(BrainError):
                return self._ask_model([*map(Action, calls, results)])
        performing.leave_topic(self.context, self.results)
        self.writer.remark(confirming.report(self.context, results))
        return Answer(reflex=True)

    def _attachment(self) -> Action:
        """As a tool's result, which is kept for the next turns, never mined, and known to a model for mere data."""
        call, result = _own_call("read_attached_text", {}), ToolResult(self.request.attached)
        self.outlet.before_tool(call)
        self.outlet.after_tool(call, result)
        return Action(call, result)

    def _say(self, key: str) -> None:
        self.writer.remark(languages.say(self.context.language, key))

    def _ask_model(self, done: Sequence[Action] = ()) -> Answer:
        context, tools = self.context, self.toolbox.tools()
        calls = ModelCalls(context, tools, self._call, self.writer, done)
        # What he may have misheard is no safer to delete by than a stranger's text.
        calls.is_trusted &= not doubt.decides(self.request.doubtful, context.language, all_words_count=True)
        while True:
            with suppress(Erased):
                self._put_to_the_model(tools, calls)
                break
        performing.leave_topic(context, self.results)
        if not self.writer.has_answered and not consent.proposed_in(context):
            if self.last_result is None or self.last_result.is_error:
                raise Unfinished("blank")
            self.writer.remark(phrase("done", context.language))
        return Answer(offline=self.router.offline if self.router else None)

    def _put_to_the_model(self, tools: Sequence[Tool], calls: ModelCalls) -> None:
        request, context, turns, summary = self.request, self.context, self.turns, self.summary
        if calls.has_erased and request.history is None:
            turns, summary = _past(context.home, context.settings, request, context.now())
            request = replace(request, text=_as_logged(context.home, request))
        calls.tells_all = self._note_a_passer_by()
        model = ModelTurn(context, self.soul, request, calls)
        self.router = model.router
        # What a routine answers is said to whoever is in the room.
        is_locked = calls.tells_all or (context.caller == "routine" and session.is_locked())
        turns = [] if is_locked else strangers.without_passers_by(context.home, turns)
        calls.is_shown(turns)
        past = window.from_turns(turns) if request.history is None else window.from_pairs(request.history)
        opening = notes.opening(context.home, summary) if self.is_private and not is_locked else ""
        model.answer(tools, window.joined(window.from_user(opening), past), self.writer, calls.to_show())

    def _call(self, call: ToolCall, is_trusted: bool = True) -> ToolResult:
        self.outlet.before_tool(call)
        earlier = self.already_done.result_of(call)
        is_repeated = earlier and self.toolbox.is_irreversible(call.name)
        self.last_result = earlier if earlier and is_repeated else self.toolbox.call(call, is_trusted=is_trusted)
        self.outlet.after_tool(call, self.last_result)
        self.results.append((call.name, self.last_result))
        if not self.last_result.is_error:
            self.tools_that_worked.add(call.name)
        return self.last_result

    def _call_by_name(self, name: str, arguments: dict[str, Any]) -> ToolResult:
        return self._call(_own_call(name, arguments))


def _is_a_complaint(context: Context) -> bool:
    openers, complaints = (context.say.words(f"brain.{key}") for key in ("before_complaint", "complaint"))
    return bool(re.match(rf"(?i)\W*(({openers})\W+)*({complaints})\b", context.said))


def _own_call(name: str, arguments: dict[str, Any]) -> ToolCall:
    return ToolCall(f"reflex_{os.urandom(8).hex()}", name, arguments)


def _as_logged(home: Home, request: Request) -> str:
    log = Conversations(home)
    turns = log.turns(conversation, last=1) if (conversation := log.open_id()) else []
    return next((turn.request or forgetting.FORGOTTEN for turn in turns if turn.id == request.turn), request.text)


def _past(home: Home, chosen: settings.Settings, request: Request, now: datetime) -> tuple[list[Turn], str]:
    """The window and the summary before it: the same whether or not the daemon has logged this turn yet."""
    conversations, size = Conversations(home), chosen.conversation.window_turns
    if not (conversation := conversations.open_id()):
        return [], ""
    if conversations.is_stale(conversation, now, chosen.conversation.close_after_hours):
        return [], conversations.summary(conversation)
    turns = [t for t in conversations.turns(conversation, size + 2) if t.id not in (request.turn, request.amends)]
    starts = [place for place, turn in enumerate(turns) if turn.request is not None]
    summary = conversations.summary(conversation)
    if not summary and (earlier := conversations.followed(conversation)):
        summary = conversations.summary(earlier)
    return turns[starts[-size] if len(starts) > size else 0 :], summary
