"""Settings for the tools."""

import re
import shlex
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from jarvis.settings.brain import is_address
from jarvis.settings.section import Section, plain_key

MOST_RULES = 500

_TOKEN_GOES_IN_ENV = "take the secret out, and put its token in .env as MCP_NAME_TOKEN, with the server's name for NAME"


def _plain_spaces(line: str) -> str:
    """A line pasted from a web page may hold no-break spaces, and a deny rule would then match nothing."""
    return re.sub("[\u00a0\u202f]", " ", line)


def _words(line: object) -> object:
    try:
        return shlex.split(_plain_spaces(line)) if isinstance(line, str) else line
    except ValueError:
        raise ValueError("a quotation mark or a backslash is left open, so close it") from None


def _rule(rule: str) -> str:
    if not _words(rule) or "\0" in rule:
        raise ValueError('a rule starts with a program, so write one like "git status"')
    return _plain_spaces(rule)


Rule = Annotated[str, AfterValidator(_rule)]
Folder = Annotated[str, Field(pattern=r"^[^\x00]+$")]


class Commands(Section):
    """A rule is a program and its first arguments."""

    allow: list[Rule] = Field(default_factory=list, max_length=MOST_RULES)
    """Commands that start with these words run at once."""
    ask: list[Rule] = Field(default_factory=list, max_length=MOST_RULES)
    """Commands that always need a yes."""
    deny: list[Rule] = Field(default_factory=list, max_length=MOST_RULES)
    """Commands that are never run."""
    open: list[Folder] = Field(default_factory=list, max_length=MOST_RULES)
    """Folders whose files, hidden ones too, may be read with no yes."""
    timeout_seconds: float = Field(20.0, gt=0, le=600)
    """A command is killed after this long."""


class McpServer(Section):
    command: Annotated[list[str], BeforeValidator(_words)] = Field(default_factory=list)
    """The program that is the server."""
    url: str = ""
    """The server's address, in place of a command."""
    args: list[str] = Field(default_factory=list)
    """More arguments for the command."""
    env: dict[str, str] = Field(default_factory=dict)
    """Variables for the command."""
    allow: list[str] = Field(default_factory=list, max_length=MOST_RULES)
    """Its tools that run at once, where * matches anything. A tool on no list is asked about."""
    ask: list[str] = Field(default_factory=list, max_length=MOST_RULES)
    """Its tools that always need a yes."""
    deny: list[str] = Field(default_factory=list, max_length=MOST_RULES)
    """Its tools that are never run."""
    timeout_seconds: float = Field(default_factory=lambda given: 4.0 if given.get("url") else 30.0, gt=0, le=600)
    """How long one of its tools may take."""

    @model_validator(mode="before")
    @classmethod
    def _holds_no_token(cls, given: Any) -> Any:
        if isinstance(given, dict) and any(plain_key(key) in ("token", "headers") for key in given):
            raise ValueError(_TOKEN_GOES_IN_ENV)
        return given

    @model_validator(mode="after")
    def _has_one_way_to_it(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("give it either a command or a url")
        if self.url and not is_address(self.url):
            raise ValueError("write its url as a whole address, starting with http:// or https://")
        if urlsplit(self.url).password:
            raise ValueError(_TOKEN_GOES_IN_ENV)
        return self
