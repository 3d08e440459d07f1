"""The base of every section of config.toml."""

from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel, ConfigDict, model_validator


def plain_key(key: str) -> str:
    return key.strip().lower().replace("-", "_")


class Section(BaseModel):
    """The docstring under a field is its meaning, as `jarvis config` shows it."""

    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _ignore_letter_case(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        plain = {plain_key(key): value for key, value in given.items()}
        if len(plain) < len(given):
            raise ValueError("one key is written twice in different spellings, so keep one")
        for key, field in cls.model_fields.items():
            if get_origin(field.annotation) is Literal and isinstance(value := plain.get(key), str):
                choices = {choice.lower(): choice for choice in get_args(field.annotation)}
                plain[key] = choices.get(value.strip().lower(), value)
        return plain
