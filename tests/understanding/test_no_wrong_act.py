import pytest

from jarvis import languages
from tests.understanding import generator


@pytest.mark.parametrize("language", languages.known())
def test_he_does_what_was_meant_or_changes_nothing(language):
    verdicts, cases = generator.run(150, [language])
    assert cases["wrong"] == []
    assert verdicts["done"] >= 0.7 * (verdicts["done"] + verdicts["undone"])
