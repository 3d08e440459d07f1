"""Checks of what is on disk."""

import os
import shlex
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from jarvis import settings as config
from jarvis.core import confinement, voices
from jarvis.core import soul as character
from jarvis.core.files import MEGABYTE
from jarvis.core.findings import Finding, failure, note, ok
from jarvis.core.home import Home
from jarvis.core.models import voice_file
from jarvis.install import abilities
from jarvis.install.models import wanted
from jarvis.memory.routines import Routines
from jarvis.skills import catalog

LEAST_FREE_BYTES = 20 * MEGABYTE
OTHERS_USE, OTHERS_WRITE = 0o077, 0o002


def settings(home: Home) -> Iterator[Finding]:
    config.load(home)
    yield ok(str(home.settings_file) if home.settings_file.exists() else "All defaults.")


def soul(home: Home) -> Iterator[Finding]:
    who, has_server = character.load(home), bool(config.load(home).voice.server)
    for language in who.languages:
        voice = who.voices[language]
        yield ok(f"In {language}: {abilities.of(language)}.{f' The voice is {voice}.' if voice else ''}")
        is_named = voice in voices.names_in(who.voice)  # The check of the models tells of those.
        if not (has_server or is_named or (voice and voice_file(home, voice).is_file())):
            yield note(abilities.no_voice(language, voice))


def reflexes(home: Home) -> Iterator[Finding]:
    for language in character.load(home).languages:
        catalog.with_owners(home, language)
    yield ok("Readable.")


def routines(home: Home) -> Iterator[Finding]:
    readable, problems = Routines(home).read()
    yield from map(failure, problems) if problems else [ok(f"{len(readable)} in ROUTINES.md.")]


def models(home: Home) -> Iterator[Finding]:
    needed = wanted(home, config.load(home).stt.model, character.load(home))
    missing = [model for model in needed if not model.is_there()]
    for model in missing:
        fix = "run `jarvis setup`" if model.fetch else model.advice
        yield (note if model.optional else failure)(f"The files for {model.title} are missing: {fix}.")
    if not missing:
        yield ok(f"{', '.join(model.title for model in needed)}.")


def permissions(home: Home) -> Iterator[Finding]:
    private = dict.fromkeys((home.keys_file, home.memory, home.state, home.run), OTHERS_USE)
    guarded = dict.fromkeys((home.config, home.settings_file, home.soul_file, home.box), OTHERS_WRITE)
    problems = []
    for path, forbidden in (private | guarded).items():
        if not path.exists():
            continue
        if path in private and not os.access(path, os.R_OK | os.W_OK * path.is_dir()):
            problems.append(f"You can't use {path}: make it yours again with chown and `chmod u+rwX`.")
        elif path.stat().st_mode & forbidden:
            problems.append(f"{path} is open to other users: run `chmod go-rwx {shlex.quote(str(path))}`.")
    yield from map(failure, problems) if problems else [ok("His keys, memory and log are private.")]


def confined_commands(home: Home) -> Iterator[Finding]:
    if reason := confinement.why_unavailable():
        yield note(f"Commands can't be confined, since {reason}: he asks before running one that reads files.")
    else:
        yield ok("The kernel confines the commands that he runs unasked.")


def disk(home: Home) -> Iterator[Finding]:
    folders = map(_nearest_folder, (home.run, home.box, home.state, home.memory))
    one_per_disk = {folder.stat().st_dev: folder for folder in folders}
    problems = [problem for folder in one_per_disk.values() if (problem := _why_unwritable(folder))]
    free = shutil.disk_usage(_nearest_folder(home.memory)).free
    yield from map(failure, problems) if problems else [ok(f"{free // MEGABYTE:,} MB free.")]


def _nearest_folder(path: Path) -> Path:
    return next(folder for folder in (path, *path.parents) if folder.is_dir())


def _why_unwritable(folder: Path) -> str:
    if shutil.disk_usage(folder).free < LEAST_FREE_BYTES:
        return f"The disk that holds {folder} is full, or nearly: free some space."
    try:  # Free space says nothing of a quota, of inodes or of a read-only disk.
        with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
            file.write(bytes(8192))
    except OSError as error:
        return f"Nothing can be written in {folder} ({error.strerror}): free some space, or make it writable."
    return ""
