"""The home, through Home Assistant. A sentence is first read by it, and performed only if that reading is safe."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, NamedTuple, TypeVar

from pydantic import Field

from jarvis.core import keys
from jarvis.core.errors import NotUnderstood, Problem, Unclear
from jarvis.memory.matching import either
from jarvis.settings import Settings
from jarvis.settings.services import HOME_TOKEN
from jarvis.skills.home.devices import Inventory, reworded
from jarvis.tools import consent
from jarvis.tools.base import Context, ToolError, declare
from jarvis.tools.results import Result, Wording

if TYPE_CHECKING:
    from jarvis.skills.home.link import HomeLink, Interpretation

T = TypeVar("T")

_SWITCHING = ("HassTurnOn", "HassTurnOff", "HassToggle", "HassSetPosition")
_HARMLESS = (
    "HassGetState", "HassLight", "HassClimate", "HassMedia", "HassSetVolume", "HassVacuum", "HassFan", "HassHumidifier",
    "HassLawnMower", "HassStopMoving",
)  # fmt: skip
"""How the other intents that concern a device begin. Its timers, lists and whatever it gains later are left alone."""


@dataclass(frozen=True)
class HomeReply(Result):
    speech: str
    """Home Assistant's own, which is in the user's language."""

    def reply(self, say: Wording) -> str:
        return say("home.done") if not self.speech else self.speech if self.speech[-1] in ".!?" else f"{self.speech}."


class _Order(NamedTuple):
    sentence: str
    reading: "Interpretation"
    inventory: Inventory


def is_connected(settings: Settings) -> bool:
    return bool(settings.home.url)


@declare("acts", background=("routine",), offered_if=is_connected, when_locked="owner")
def home_assistant(context: Context, request: Annotated[str, Field(min_length=1, max_length=300)]) -> HomeReply:
    """Work a device of the home, or ask about one. `request` is one plain sentence about one device or area, in the
    user's language: "turn off the kitchen lights", "set the desk lamp to 30%", "is the garage door open"."""

    def work(link: "HomeLink") -> tuple[str, bool]:
        plan = _understood(context, link, request)
        if question := _question(context, plan):
            reading = plan.reading
            consent.require(context, [plan.sentence, reading.intent_name, sorted(reading.targets)], question)
        return link.perform(plan.sentence)

    reply, is_error = _talk(context, work)
    if is_error:
        raise ToolError(reply or context.say("home.not_understood"))
    return HomeReply(reply)


@declare("reads", background=("routine",), offered_if=is_connected)
def list_home_devices(context: Context) -> str:
    """List the names of the home's devices and areas."""
    inventory = fetch_inventory(context)
    devices = [f"{' / '.join(each.names)} ({entity.partition('.')[0]})" for entity, each in inventory.devices.items()]
    return f"Devices: {', '.join(devices)}\nAreas: {', '.join(inventory.areas)}"


def fetch_inventory(context: Context) -> Inventory:
    (inventory := _talk(context, lambda link: link.inventory())).save(context.home)
    return inventory


def _talk(context: Context, work: "Callable[[HomeLink], T]") -> T:
    from jarvis.services.remote import require_extra

    require_extra("home", "websockets")
    from jarvis.skills.home.link import talk

    if not (token := keys.load(context.home).get(HOME_TOKEN)):
        raise Problem("home.no_token")
    return talk(context.settings.home.url, token, context.language, work)


def _understood(context: Context, link: "HomeLink", request: str) -> _Order:
    """The first wording that Home Assistant understands, else the only whole name that makes it understood."""
    inventory, plainer = link.inventory(), reworded(request, context.language)
    inventory.save(context.home)
    wordings = [request, plainer]
    if area := context.settings.home.area:
        wordings.append(context.say("home.in_area", request=plainer, area=area))
    for sentence in dict.fromkeys(wordings):
        if _is_understood(reading := link.read([sentence])[0]):
            return _Order(sentence, reading, inventory)
    completions = inventory.completions(plainer, context.language)
    readings = dict(zip(completions, link.read(list(completions.values())), strict=True))
    # One name for each device, though it may have several.
    names = list({tuple(each.targets): name for name, each in readings.items() if _is_understood(each)}.values())
    if len(names) > 1:
        question = context.say("home.which", names=either(names, context.language))
        raise Unclear(question, choices={name: {"request": completions[name]} for name in names})
    if not names:
        raise NotUnderstood("home.not_understood")
    return _Order(completions[names[0]], readings[names[0]], inventory)


def _is_understood(reading: "Interpretation") -> bool:
    """What it does not match exactly it would hand to a looser matcher, whose reading can't be seen beforehand."""
    intent = reading.intent_name
    is_known = intent.startswith(_HARMLESS) or (intent in _SWITCHING and bool(reading.targets))
    return reading.match and (is_known or reading.is_owners)


def _question(context: Context, plan: _Order) -> str:
    """What to ask before it, if anything."""
    reading, allowed = plan.reading, context.settings.home.allow
    if reading.is_owners:
        return "" if reading.sentence_template in allowed else context.say("home.ask_sentence", sentence=plan.sentence)
    intent, devices = reading.intent_name, plan.inventory.devices
    orders = []
    for entity in reading.targets if intent in _SWITCHING else ():
        domain = entity.partition(".")[0]
        is_allowed = entity in allowed and domain != "lock"
        if not is_allowed and plan.inventory.may_let_someone_in(entity, intent):
            verb = {"lock": "unlock", "cover": "open"}.get(domain, "turn_off" if intent == "HassTurnOff" else "run")
            orders.append(
                context.say(f"home.ask_{verb}", name=devices[entity].names[0] if entity in devices else entity)
            )
    return ", ".join(orders)
