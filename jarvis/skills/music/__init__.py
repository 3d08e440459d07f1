"""Playing the owner's music, the radio, podcasts and the news by name."""

import jarvis.settings  # noqa: F401  # It imports this skill's section, which imports it in turn, so it goes first.
