"""The doctor's check. With no music and no stations, it has no finding."""

from collections.abc import Iterator

from jarvis import languages, settings
from jarvis.core.findings import Finding, failure, note, ok
from jarvis.core.home import Home
from jarvis.desktop.programs import Programs
from jarvis.skills.music import job, stations
from jarvis.skills.music.library import Library
from jarvis.skills.music.settings import Music


def check(home: Home) -> Iterator[Finding]:
    loaded = settings.load(home)
    library, listing, chosen = Library.of(home, loaded), stations.read(home), loaded.of(Music)
    if not (library.size() or any(listing) or chosen.folders or chosen.radio_browser):
        return
    if Programs().has("mpv"):
        yield ok(f"Tracks in the index: {library.size():,}. Stations and podcasts: {len(listing.stations)}.")
        if not job.media_keys_plugin():
            yield note("The desktop's media keys can't reach his player: install mpv-mpris.")
    else:
        yield failure(languages.say("en", "music.no_mpv"))
    for folder in library.absent_folders() if library.size() or chosen.folders else ():
        yield failure(languages.say("en", "music.not_mounted", folder=folder))
    for number in listing.unusable_lines[:5]:
        yield failure(f"STATIONS.md line {number} is left out: write a name and an http or https address.")
