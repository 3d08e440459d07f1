"""Looking a station up in Radio Browser (api.radio-browser.info), once the owner has connected it."""

from pydantic import BaseModel, TypeAdapter

from jarvis.services import remote
from jarvis.skills.music.stations import Station, is_web_address

USUAL_ADDRESS = "https://all.api.radio-browser.info"
USER_AGENT = "jarvis-assistant/1"
MOST_STATIONS = 20
LONGEST_NAME_CHARACTERS = 80


class _Listed(BaseModel):
    name: str
    url: str
    url_resolved: str = ""


def search(address: str, name: str, language: str) -> list[Station]:
    """The working stations with those letters in their name, the most played first, and one of each name."""

    def ask(deadline: remote.Deadline) -> list[_Listed]:
        query = {"name": name, "hidebroken": "true", "order": "clickcount", "reverse": "true", "limit": MOST_STATIONS}
        url, agent = f"{address.rstrip('/')}/json/stations/search", {"User-Agent": USER_AGENT}
        answer = remote.request(deadline, "GET", url, params=query, headers=agent).check()
        return TypeAdapter(list[_Listed]).validate_json(answer.body)

    found: dict[str, Station] = {}
    for listed in remote.Service("Radio Browser", "radio", language).attempt(ask)[:MOST_STATIONS]:
        its_name = "".join(filter(str.isprintable, " ".join(listed.name.split())))[:LONGEST_NAME_CHARACTERS]
        if is_web_address(stream := listed.url_resolved or listed.url):
            found.setdefault(its_name.casefold(), Station(its_name, stream, is_listed=False))
    return list(found.values())
