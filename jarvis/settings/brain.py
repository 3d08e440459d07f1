"""Settings for thinking and for the conversation."""

import ipaddress
from typing import Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, field_validator, model_validator

from jarvis.settings.section import Section

CONVERSATION_MODEL = "claude-haiku-5-5"
BACKGROUND_MODEL = "claude-sonnet-5"


def is_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and url.isprintable()
    except ValueError:
        return False


def is_on_this_machine(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified


class Brain(Section):
    mode: Literal["auto", "cloud", "local"] = "auto"
    """Which brain answers. auto is the cloud one, and the local one when that fails."""
    provider: Literal["anthropic", "openai"] = "anthropic"
    """The protocol of the cloud brain."""
    url: str = ""
    """Where the cloud brain is. For Anthropic, empty means ANTHROPIC_BASE_URL or the API itself."""
    model: str = Field(CONVERSATION_MODEL, min_length=1)
    """The cloud model for the conversation."""
    background_model: str = Field(BACKGROUND_MODEL, min_length=1)
    """The cloud model for routines, missions and dreams. With the provider openai, the default is `model`."""
    local_url: str = ""
    """An OpenAI-compatible server, such as http://localhost:11434/v1."""
    local_model: str = ""
    """Empty means the local server's first chat model."""
    local_prompt: Literal["small", "whole"] = "small"
    """Whether the local model gets a short prompt with a few tools, or the cloud's, which needs 16,000 tokens."""
    local_context_tokens: int | None = Field(None, ge=512, le=10_000_000)
    """The local model's context, which Ollama is asked for. Unset, Ollama chooses and 4,096 is assumed."""
    local_keep_hours: float = Field(24, ge=0, le=24 * 365)
    """How long Ollama keeps the model loaded after a request."""
    web_search: bool = False
    """Lets Claude search the web in conversation and missions: 3 searches a request, billed apart."""
    daily_tokens: int = Field(1_000_000, ge=0)
    """The most that the brains may use in a day."""
    background_share: float = Field(0.5, ge=0, le=1)
    """How much of that may go on background work."""
    max_steps: int = Field(8, ge=1, le=50)
    """The most rounds of tool calls for one request."""
    patience_seconds: float = Field(6, gt=0, le=600)
    """How long the cloud brain may fall silent in mid-reply. Twice that before it, and 120 s in the background."""
    local_patience_seconds: float = Field(45, gt=0, le=600)
    """How long the local brain may fall silent."""

    @field_validator("url", "local_url")
    @classmethod
    def _is_an_address(cls, url: str) -> str:
        if url and not is_address(url):
            raise ValueError("write a whole address, such as http://localhost:11434/v1")
        return url.rstrip("/").removesuffix("/chat/completions")

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if self.provider == "openai" and not (self.url and "model" in self.model_fields_set):
            raise ValueError('provider = "openai" needs both url and model, so set them')
        if self.mode == "local" and self.local_url and not is_on_this_machine(self.local_url):
            raise ValueError(
                'mode = "local" keeps everything on this machine and local_url is elsewhere, so use "auto"'
            )
        return self


class Conversation(Section):
    window_turns: int = Field(12, ge=1, le=200)
    """How many recent turns the model sees word for word."""
    close_after_hours: float = Field(8, gt=0, le=24 * 365)
    """After this long with no request, a new conversation begins from the last one's summary."""
    mine_facts: bool = True
    """Lets him keep facts that came up in a conversation. What is said while it is off is never mined."""
