"""Settings for the web page."""

import re

from pydantic import Field, field_validator

from jarvis.settings.section import Section


class Web(Section):
    enabled: bool = False
    """The daemon serves the page, and `jarvis serve` only prints the link."""
    host: str = Field("127.0.0.1", min_length=1)
    """The address on which the page is served."""
    port: int = Field(8765, ge=0, le=65535)
    """The page's port. 0 takes any free one."""
    url: str = ""
    """Where browsers find the page, when a proxy stands in front of it."""
    requests_per_minute: int = Field(300, ge=1)
    """Counted separately with the token and without it."""

    @field_validator("url")
    @classmethod
    def _as_origin(cls, url: str) -> str:
        """Spelled as a browser spells it in the Origin header."""
        url = url.lower().rstrip("/")
        if url and not re.fullmatch(r"https?://([a-z0-9._-]+|\[[0-9a-f:]+\])(:\d{1,5})?", url):
            raise ValueError("write it like https://desk.example.net, with no path")
        return url.removesuffix(":443" if url.startswith("https") else ":80")
