import codecs

import pytest

from jarvis import settings
from jarvis.core import files
from jarvis.core.errors import JarvisError

TEXT = '# Mine.\n[audio]\nspeaker = "Café"\n\n[ears]\nbarge_in = "wake"  # The telly.\n'


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + TEXT.encode(),
        TEXT.replace("\n", "\r\n").encode("utf-16"),
        TEXT.encode("cp1252"),
        TEXT.replace(" = ", "\u00a0=\u00a0").encode(),
        TEXT.replace("[ears]", "[Ears]").replace('barge_in = "wake"', 'Barge-In = " WAKE"').encode(),
    ],
    ids=["bom", "utf-16-crlf", "cp1252", "pasted", "case"],
)
def test_settings_are_read_and_changed_however_they_were_saved(home, saved):
    files.replace(home.settings_file, saved)
    assert settings.load(home) == settings.parse(TEXT)
    settings.save(home, "ears", "barge_in", "off")
    assert (settings.load(home).ears.barge_in, settings.load(home).audio.speaker) == ("off", "Café")
    assert all(comment in files.read_text(home.settings_file, 1000) for comment in ("# Mine.", "# The telly."))


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[ears]\nsilence_second = 2", "write ears.silence_seconds"),
        ("[eers]", "write ears"),
        ("ears.wake_threshold = 3", "ears.wake_threshold: it should be less than 1"),
        ("ears.silence_seconds = nan", "ears.silence_seconds"),
        ('ears.barge_in = "loud"', "'voice', 'wake' or 'off'"),
        ("ears.barge_in = voice", "line 1"),
        ("ears = 3", "wrong ears"),
        ("[ears]\n[Ears]", "twice"),
        ('brain.url = "desk"', "whole address"),
    ],
)
def test_a_wrong_setting_gets_one_sentence_that_names_it(text, complaint):
    with pytest.raises(JarvisError) as refusal:
        settings.parse(text)
    assert complaint in str(refusal.value) and "\n" not in str(refusal.value)


def test_a_wrong_value_is_not_saved(home):
    files.replace(home.settings_file, TEXT)
    with pytest.raises(JarvisError):
        settings.save(home, "voice", "speed", 99)
    assert home.settings_file.read_text() == TEXT
