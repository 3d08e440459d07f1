"""The grammar of every skill in one language, with the owner's own reflexes."""

import logging
from functools import cache, lru_cache

from jarvis import languages
from jarvis.core import files, skills
from jarvis.core.errors import JarvisError
from jarvis.core.home import Home
from jarvis.understanding import grammar, owners
from jarvis.understanding.actions import Action
from jarvis.understanding.grammar import Grammar, SkillSource

LIMIT_BYTES = 64 * 1024

log = logging.getLogger(__name__)


@cache
def built_in(language: str) -> Grammar:
    """A language with no folder has the English one."""
    language = language if language in languages.known() else languages.FALLBACK
    whole = grammar.empty(language)
    for name, module in skills.modules("actions").items():
        marked = (getattr(each, "action", None) for each in vars(module).values())
        actions = {each.name: each for each in marked if isinstance(each, Action)}
        whole = whole.with_skill(SkillSource(languages.read(language, name), actions, getattr(module, "SLOTS", {})))
    return whole.with_skill(SkillSource(languages.read(language, "other")))


def with_owners(home: Home, language: str) -> Grammar:
    """Raises JarvisError for a mistake in the owner's file."""
    path = home.config / "reflexes.toml"
    text = files.read_text(path, LIMIT_BYTES)
    return _with_owners(text, str(path), language) if text else built_in(language)


def what_works(home: Home, language: str) -> Grammar:
    """A mistake in the owner's file must not cost them "cancel the timer". `jarvis doctor` names it."""
    try:
        return with_owners(home, language)
    except (JarvisError, OSError) as error:
        log.warning("%s", error)
        return built_in(language)


@lru_cache(maxsize=4)
def _with_owners(text: str, name: str, language: str) -> Grammar:
    return owners.added_to(built_in(language), text, name)
