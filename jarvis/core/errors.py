"""Errors that are meant for a person."""

from collections.abc import Mapping

Choices = Mapping[str, Mapping[str, object]]
"""The answers to a question, each with the arguments that it stands for. "yes" and "no" count in any language."""


class JarvisError(Exception):
    """Its message is one sentence that names the cause and the fix, and is shown without a traceback."""

    def sentence(self, language: str) -> str:
        return str(self)


class Problem(JarvisError):
    """An error as the key of a reply and its fields, so that it can be said in any language."""

    def __init__(self, key: str, /, **fields: object) -> None:
        super().__init__(key)
        self.key, self.fields = key, fields

    def sentence(self, language: str) -> str:
        from jarvis import languages  # `jarvis state` and `jarvis cancel` must not pay for it.

        return languages.say(language, self.key, **self.fields)

    def __str__(self) -> str:
        return self.sentence("en")


class Unclear(JarvisError):
    """The request needs a question back, never a guess. Nothing has gone wrong."""

    def __init__(self, question: str, choices: Choices | None = None) -> None:
        super().__init__(question)
        self.choices = choices


class Missing(Problem):
    """The question for a slot that was not said, or can't be used as said. Its answer is the phrase `answer_SLOT`.

    `drop` names the slots that the answer takes the place of.
    """

    def __init__(self, key: str, /, slot: str, drop: tuple[str, ...] = (), **fields: object) -> None:
        super().__init__(key, **fields)
        self.slot, self.drop = slot, drop


class NotUnderstood(Problem):
    """A service could not make out the user's words. The model may put them in others."""


class NotRunning(JarvisError):
    """No daemon answers on the socket."""


def explain(error: OSError) -> str:
    """One sentence for a failure of the file system."""
    import errno

    where = f" at {error.filename}" if error.filename else ""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return f"The disk is full{where}: free some space and try again."
    return f"{error.strerror or error}{where}: check that the path exists and is yours, then try again."
