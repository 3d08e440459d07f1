"""What a request means after the last one from the same place. It is pure: the brain carries the decision out."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from jarvis.core.turn import Intent
from jarvis.dialogue import answers
from jarvis.dialogue.state import Dialogue, PendingQuestion, Topic
from jarvis.understanding import amending, reasons, requests
from jarvis.understanding.actions import ForTheModel, Say
from jarvis.understanding.recognizer import Match, Recognizer, TooTangled

MOST_REASONS = 3


@dataclass(frozen=True)
class Decision:
    matches: Sequence[Match]
    corrects: str = ""
    """The turn whose changes are taken back first."""
    keeps_the_question: bool = False


def decide(
    recognizer: Recognizer, dialogue: Dialogue, text: str, *, after_the_model: bool, is_early: bool
) -> Decision | None:
    """None leaves the request to the model, whole. `after_the_model` means after a question of the model's."""
    text, known = requests.tidy(text, recognizer.known), recognizer.grammar.actions
    question = dialogue.question if dialogue.question and dialogue.question.intents else None
    is_usable = all(each.action in known for each in dialogue.topic.intents) and not after_the_model

    def of(text: str) -> Decision | None:
        if question and all(each.action in known for each in question.intents):
            readings = _after_a_question(recognizer, question, text, is_early)
        else:
            readings = _after_a_topic(recognizer, dialogue.topic if is_usable else Topic(), text, after_the_model)
        return next(filter(None, readings), None)

    with suppress(TooTangled):
        whole = of(text)
        if whole and not any(isinstance(each.plan, ForTheModel) for each in whole.matches):
            return whole
        shorter = filter(None, map(of, islice(reasons.without_a_reason(recognizer, text), MOST_REASONS)))
        return next((each for each in shorter if _stands_alone(recognizer, each)), whole)
    return None


def _stands_alone(recognizer: Recognizer, decision: Decision) -> bool:
    """In "thanks, that was a lovely story" or "it's late, stop", what is left is no order worth the rest."""
    actions = [recognizer.grammar.actions.get(each.intent.action) for each in decision.matches]
    is_doubtful = any(each.is_fragment or isinstance(each.plan, ForTheModel) for each in decision.matches)
    return not is_doubtful and all(action and not action.ends_the_talk for action in actions)


def _after_a_question(
    recognizer: Recognizer, question: PendingQuestion, text: str, is_early: bool
) -> Iterator[Decision | None]:
    """The surest reading first. Free words come last, since anything fits them."""
    say, correction = recognizer.known.say, _fragment(recognizer, text, "correction")
    said, topic = answers.yes_or_no(text, say.language), Topic(intents=question.intents, changed_in=question.corrects)
    if is_early and said in ("yes", "always"):  # It can't be to this question, which is asked again.
        yield _answered(recognizer, question, question.intents[question.about])
    for answer in filter(None, (text, correction)):
        yield _answered(recognizer, question, answers.sure(recognizer, question, answer))
    if said == "no" or recognizer.is_all(text, "needs_a_moment"):
        yield Decision([Match(Intent(""), [Say(say("common.all_right"))])], keeps_the_question=said != "no")
    yield _corrected(recognizer, topic, correction, text)
    yield from _new(recognizer, topic, text, takes_fragments=False)
    if not is_early:
        yield _answered(recognizer, question, answers.free(recognizer, question, correction or text))


def _after_a_topic(recognizer: Recognizer, topic: Topic, text: str, after_the_model: bool) -> Iterator[Decision | None]:
    correction, addition = (_fragment(recognizer, text, kind) for kind in ("correction", "addition"))
    if not topic.has_acted:
        addition = _fragment(recognizer, text, "further_question") or addition
    last = topic.intents[-1] if topic.intents else None
    if last and not topic.has_acted:  # After "when is my alarm", "change it to 8" is an order, not another question.
        found = requests.understand(recognizer, text) if correction else []
        yield Decision(found) if found and not found[0].is_fragment and not found[0].reading.free else None
    if last:
        yield _corrected(recognizer, topic, correction, text)
        yield _alone(amending.by_kind(recognizer, last, addition)) if addition else None
    yield from _new(recognizer, topic, text, takes_fragments=not after_the_model)
    if last and addition and not (text.endswith("?") and topic.has_acted):
        yield _alone(amending.by_words(recognizer, last, addition, adds=True))
    elif last and _is_plainly_a_correction(recognizer, text) and not _names_several(recognizer, topic):
        is_for_it = topic.has_acted or not recognizer.is_all(text, "change")  # A question has nothing to change.
        found_by_words = amending.by_words(recognizer, last, correction, adds=False) if is_for_it else None
        yield _in_place(recognizer, topic, 0, found_by_words)


def _new(recognizer: Recognizer, topic: Topic, text: str, *, takes_fragments: bool) -> Iterator[Decision | None]:
    """ "No, wake me at 8" takes the place of the last request if it is of its kind. "Actually" only opens a new one."""
    if (found := requests.understand(recognizer, text)) and (takes_fragments or not found[0].is_fragment):
        yield Decision(found)
    correction = _fragment(recognizer, text, "correction")
    found = requests.understand(recognizer, correction) if _is_plainly_a_correction(recognizer, text) else []
    if found and not found[0].is_fragment:
        is_alike = [each.intent.action for each in found] == [each.action for each in topic.intents] and not found[1:]
        if is_alike and not recognizer.is_all(text, "second_thought"):
            yield _in_place(recognizer, topic, 0, found[0])
        elif not recognizer.is_all(text, "change"):  # "Move it to half three" is no sum.
            yield Decision(found)


def _fragment(recognizer: Recognizer, text: str, kind: str) -> str:
    """The words that are left when those that mark it as of that kind are gone."""
    heard = recognizer.heard(text)
    reading = heard.matcher.reach(recognizer.grammar.common.phrases[kind], [0]).get(heard.size)
    return heard.slots(reading)["text"] if reading else ""


def _is_plainly_a_correction(recognizer: Recognizer, text: str) -> bool:
    """With no pause after its "no", "no alarm tomorrow" means what it says."""
    heard, rest = recognizer.heard(text), recognizer.heard(_fragment(recognizer, text, "correction"))
    is_lone = heard.size - rest.size == 1 and recognizer.is_all(heard.said(0, 1), "denial")
    return (
        bool(rest.size)
        and not answers.yes_or_no(text, recognizer.known.language)
        and (heard.follows_a_pause(1) or not is_lone)
    )


def _answered(recognizer: Recognizer, question: PendingQuestion, intent: Intent | None) -> Decision | None:
    topic = Topic(intents=question.intents, changed_in=question.corrects)
    return _in_place(recognizer, topic, question.about, recognizer.planned(intent) if intent else None)


def _corrected(recognizer: Recognizer, topic: Topic, fragment: str, text: str) -> Decision | None:
    """Of several requests, only one that alone can take the fragment."""
    heard, found = recognizer.heard(text), []
    if swap := heard.matcher.reach(recognizer.grammar.common.phrases["swap"], [0]).get(heard.size):
        said = heard.slots(swap)
        found = [amending.swapped(recognizer, intent, said["old"], said["text"]) for intent in topic.intents]
    if not any(found) and (pair := _not_this_but_that(recognizer, fragment or text)):
        found = [amending.swapped(recognizer, intent, *pair) for intent in topic.intents]
    if fragment and not any(found):
        found = [amending.by_kind(recognizer, intent, fragment) for intent in topic.intents]
    places = [place for place, each in enumerate(found) if each]
    return _in_place(recognizer, topic, places[0], found[places[0]]) if len(places) == 1 else None


def _not_this_but_that(recognizer: Recognizer, text: str) -> tuple[str, str] | None:
    """ "Not twelve, fourteen", where only the pause parts the two."""
    heard = recognizer.heard(text)
    pauses = [at for at in range(2, heard.size) if heard.follows_a_pause(at)]
    is_denied = 1 in heard.words.past("common.not", 0)
    return (heard.said(1, pauses[0]), heard.said(pauses[0])) if is_denied and len(pauses) == 1 else None


def _in_place(recognizer: Recognizer, topic: Topic, place: int, found: Match | None) -> Decision | None:
    if not found or topic.is_final:
        return None
    matches = [found if at == place else recognizer.planned(intent) for at, intent in enumerate(topic.intents)]
    return Decision([*filter(None, matches)], topic.changed_in) if all(matches) else None


def _names_several(recognizer: Recognizer, topic: Topic) -> bool:
    """After "milk and bread", "no, bagels" does not tell which goes."""
    first, *others = topic.intents
    takes_items = recognizer.grammar.actions[first.action].free_text == "items"
    return bool(others) or (takes_items and amending.last_item(recognizer.heard(first.slots.get("text", ""))) > 0)


def _alone(found: Match | None) -> Decision | None:
    return Decision([found]) if found else None
