"""The names of rooms and devices, for speech recognition to expect."""

from jarvis.core.home import Home


def names(home: Home, language: str) -> list[str]:
    if not home.devices_file.exists():
        return []
    from jarvis.skills.home.devices import Inventory

    return Inventory.load(home).words_for_hearing()
