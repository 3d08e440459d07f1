"""What the API takes and gives."""

from typing import Annotated, Any, Literal

from fastapi import Depends, Request
from pydantic import BaseModel, ConfigDict, Field

from jarvis.core.home import Home
from jarvis.core.turn import LONGEST_REQUEST_CHARACTERS

LONGEST_HISTORY_MESSAGES = 200


async def _home(request: Request) -> Home:
    home: Home = request.app.state.home
    return home


TheHome = Annotated[Home, Depends(_home)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)


class Stored(BaseModel):
    """What the API shows of a record in his files."""

    model_config = ConfigDict(from_attributes=True)


class Refusal(BaseModel):
    detail: str
    limit: int | None = Field(default=None, description="For a text that is too long, how many characters it may have.")


class Health(BaseModel):
    state: str = Field(description="The daemon's state, or `stopped`.")
    provider: str
    model: str
    key_set: bool


class Message(Body):
    role: Literal["user", "assistant"]
    content: str = Field(min_length=1, max_length=LONGEST_REQUEST_CHARACTERS)


class Written(Body):
    message: str = Field(min_length=1, max_length=LONGEST_REQUEST_CHARACTERS)


class Question(Written):
    history: list[Message] | None = Field(
        None,
        max_length=LONGEST_HISTORY_MESSAGES,
        description="With it, even empty, the open conversation is neither read nor written.",
    )


class ToolUse(BaseModel):
    name: str
    arguments: dict[str, Any]
    result: str | None = Field(default=None, description="Null if the reply was stopped before the tool had finished.")
    is_error: bool = False


class ChatReply(BaseModel):
    reply: str = ""
    tool_calls: list[ToolUse] = []
    interrupted: bool = False
