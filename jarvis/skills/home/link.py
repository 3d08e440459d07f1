"""Home Assistant's WebSocket API: what it exposes, what it would make of a sentence, and having it act on one."""

import json
from collections.abc import Callable
from itertools import count
from typing import Any, TypeVar
from urllib.parse import urlsplit

from pydantic import BaseModel
from websockets.exceptions import InvalidStatus
from websockets.sync.client import ClientConnection, connect

from jarvis.services.remote import LONGEST_ANSWER_BYTES, Cause, Deadline, HttpResponse, Service, Trouble, certificates
from jarvis.skills.home.devices import Entity, Inventory

AGENT = "conversation.home_assistant"
"""Its own sentence matcher. The owner's default agent may be a model, or Jarvis himself."""

T = TypeVar("T")

_PROBLEM_OF_CODE: dict[str, Cause] = {"unauthorized": "not_admin", "unknown_command": "too_old"}


class Interpretation(BaseModel):
    """What a sentence would do."""

    match: bool = False
    source: str = ""
    sentence_template: str = ""
    intent: dict[str, str] = {}
    targets: dict[str, Any] = {}

    @property
    def is_owners(self) -> bool:
        """A built-in sentence says so, or has no source at all."""
        return self.source in ("custom", "trigger")

    @property
    def intent_name(self) -> str:
        return self.intent.get("name", "")


class HomeLink:
    def __init__(self, socket: ClientConnection, deadline: Deadline, language: str) -> None:
        self._socket, self._deadline, self._language = socket, deadline, language
        self._ids = count(1)

    def sign_in(self, token: str) -> None:
        if self._receive()["type"] != "auth_required":
            raise Trouble("nonsense")
        if self._exchange({"type": "auth", "access_token": token})["type"] != "auth_ok":
            raise Trouble("refused")

    def inventory(self) -> Inventory:
        listed = self._command("homeassistant/expose_entity/list")["exposed_entities"]
        exposed = {entity for entity, assistants in listed.items() if assistants.get("conversation")}
        entries = self._command("config/entity_registry/get_entries", entity_ids=sorted(exposed))
        places = self._command("config/area_registry/list") + self._command("config/floor_registry/list")
        states = {state["entity_id"]: state for state in self._command("get_states")}
        every = {entity: _device(state, entries.get(entity) or {}) for entity, state in states.items()}
        return Inventory(
            devices={entity: each for entity, each in every.items() if entity in exposed},
            hidden={entity: each for entity, each in every.items() if entity not in exposed},
            areas=[name for place in places for name in (place["name"], *place["aliases"])],
            sentences=self._command("conversation/sentences/list")["trigger_sentences"],
        )

    def read(self, sentences: list[str]) -> list[Interpretation]:
        """Changes nothing in the home."""
        answer = self._command("conversation/agent/homeassistant/debug", sentences=sentences, language=self._language)
        return [
            Interpretation.model_validate(result or {}) for _, result in zip(sentences, answer["results"], strict=True)
        ]

    def perform(self, sentence: str) -> tuple[str, bool]:
        """Its reply, and whether that is an error."""
        self._deadline.seconds_left()
        self._deadline.has_sent_a_change = True
        answer = self._command("conversation/process", text=sentence, language=self._language, agent_id=AGENT)
        response = answer["response"]
        speech = " ".join(response["speech"].get("plain", {}).get("speech", "").split())
        return speech, response["response_type"] == "error"

    def _command(self, kind: str, **fields: object) -> Any:
        answer = self._exchange({"id": next(self._ids), "type": kind, **fields})
        if not answer["success"]:
            raise Trouble(_PROBLEM_OF_CODE.get(answer["error"]["code"], "nonsense"))
        return answer["result"]

    def _exchange(self, message: dict[str, object]) -> Any:
        self._deadline.seconds_left()  # Nothing is sent once the user has been told that it failed.
        self._socket.send(json.dumps(message))
        return self._receive()

    def _receive(self) -> Any:
        return json.loads(self._socket.recv(self._deadline.seconds_left()))


def _device(state: dict[str, Any], entry: dict[str, Any]) -> Entity:
    attributes = state["attributes"]
    name = str(attributes.get("friendly_name", state["entity_id"]))
    members = attributes.get("entity_id") or attributes.get("group_entities")
    return Entity(
        names=[name, *filter(None, entry.get("aliases", ()))],
        kind=str(attributes.get("device_class") or ""),
        members=[*map(str, members)] if isinstance(members, list) else [],
    )


def talk(url: str, token: str, language: str, work: Callable[[HomeLink], T]) -> T:
    parts = urlsplit(url)
    is_secure = parts.scheme == "https"
    address = f"{'wss' if is_secure else 'ws'}://{parts.netloc}/api/websocket"

    def run(deadline: Deadline) -> T:
        try:
            socket = connect(
                address,
                ssl=certificates() if is_secure else None,
                proxy=None,
                open_timeout=deadline.seconds_left(),
                close_timeout=0,
                max_size=LONGEST_ANSWER_BYTES,
            )
        except InvalidStatus as refusal:
            HttpResponse(url, refusal.response.status_code, b"").check()
            raise
        with socket:
            link = HomeLink(socket, deadline, language)
            link.sign_in(token)
            return work(link)

    return Service("Home Assistant", "home", language).attempt(run)
