"""What a client may ask for, and the limits on it."""

from typing import Annotated, Any, Literal

from pydantic import Base64Bytes, BaseModel, BeforeValidator, Field, StringConstraints, TypeAdapter, ValidationError

from jarvis.core.errors import JarvisError
from jarvis.core.messages import RATE
from jarvis.core.turn import LONGEST_ATTACHED_CHARACTERS, LONGEST_REQUEST_CHARACTERS

LONGEST_RECORDING_SECONDS = 60

Text = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_REQUEST_CHARACTERS),
    # Bytes that are not UTF-8 reach us from the command line as lone surrogates.
    BeforeValidator(lambda text: text.encode(errors="replace").decode() if isinstance(text, str) else text),
]


class Plain(BaseModel):
    op: Literal["status", "events", "press", "dictate", "reload", "jobs", "hold", "dismiss"]


class ResetRequest(BaseModel):
    op: Literal["reset"]
    stale: bool = False
    """Only if the conversation has been silent for long enough."""


class SnoozeRequest(BaseModel):
    op: Literal["snooze"]
    seconds: int | None = Field(None, ge=1, le=24 * 3600)


class AskRequest(BaseModel):
    op: Literal["ask"]
    text: Text
    quiet: bool = False
    source: Literal["terminal", "browser", "routine"] = "terminal"
    history: tuple[tuple[Literal["user", "assistant"], str], ...] | None = Field(None, max_length=1000)
    attached: str = Field("", max_length=LONGEST_ATTACHED_CHARACTERS)
    early: bool = False
    """The client held it back until an earlier reply was over."""


class HearRequest(BaseModel):
    op: Literal["hear"]
    pcm: Base64Bytes = Field(max_length=LONGEST_RECORDING_SECONDS * RATE * 2)
    early: bool = False


class SayRequest(BaseModel):
    op: Literal["say"]
    text: Text
    unasked: bool = False


class CancelRequest(BaseModel):
    op: Literal["cancel"]
    job: str | None = None
    all: bool = False


class MuteRequest(BaseModel):
    op: Literal["mute"]
    on: bool
    seconds: float | None = Field(None, gt=0, le=7 * 86_400)


class PublishRequest(BaseModel):
    op: Literal["publish"]
    type: Literal["murmur", "notice"]
    text: Text


class JobRequest(BaseModel):
    op: Literal["start_job"]
    kind: str
    title: str = ""
    arguments: dict[str, Any] = {}
    plays: bool = False


class LaunchRequest(BaseModel):
    op: Literal["launch"]
    argv: list[str] = Field(min_length=1)
    environment: dict[str, str]


AnyRequest = (
    Plain
    | ResetRequest
    | SnoozeRequest
    | AskRequest
    | HearRequest
    | SayRequest
    | CancelRequest
    | MuteRequest
    | PublishRequest
    | JobRequest
    | LaunchRequest
)
_ADAPTER: TypeAdapter[AnyRequest] = TypeAdapter(Annotated[AnyRequest, Field(discriminator="op")])


def parse(request: dict[str, Any]) -> AnyRequest:
    try:
        return _ADAPTER.validate_python(request)
    except ValidationError as error:
        problem = error.errors()[0]
    field = ".".join(map(str, problem["loc"][1:])) or "op"
    if field == "text" and "too_short" in problem["type"]:
        raise JarvisError("The text is empty: give some words.")
    if field == "text" and "too_long" in problem["type"]:
        raise JarvisError(f"The text is over the limit of {LONGEST_REQUEST_CHARACTERS:,} characters: send less.")
    raise JarvisError(f"The request has a wrong `{field}`: {problem['msg'][0].lower()}{problem['msg'][1:200]}.")
