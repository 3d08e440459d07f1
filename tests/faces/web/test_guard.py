import re
import shutil
from pathlib import Path

import pytest

from jarvis.core import files
from jarvis.core.errors import JarvisError
from jarvis.faces.web import access, guard
from jarvis.faces.web.assets import PAGE
from jarvis.settings import parse
from jarvis.settings.web import Web
from jarvis.skills.lists.store import Todos

FROZEN_TOKEN = Path(__file__).parents[2] / "fixtures" / "formats" / "web-token-1"


def test_every_route_is_refused_without_the_token_and_from_a_foreign_origin(api, home):
    paths = api.get("/openapi.json").json()["paths"]
    assert {f"/api/{name}" for name in ("health", "chat", "todos", "memories", "events", "press", "cancel")} <= {*paths}
    routes = [(method, re.sub(r"{.*}", "1", path)) for path in paths for method in paths[path]]
    wrong_tokens = ["", "Bearer", "Bearer wrong", b"Bearer \xe9", access.token(home)]
    for method, path in [*routes, ("get", "/openapi.json")]:
        for token in wrong_tokens:
            assert api.request(method, path, json={"task": "x"}, headers={"authorization": token}).status_code == 401
        for origin in ("http://elsewhere.example", "null", "http://127.0.0.1:1"):
            refusal = api.request(method, path, json={"task": "x"}, headers={"origin": origin})
            assert (refusal.status_code, "Origin" in refusal.text) == (403, True)
    assert Todos(home).list() == []


def test_the_page_answers_to_its_own_names_only(serve):
    api = serve(url="HTTPS://Desk.example.net:443/")
    own = {"host": "desk.example.net", "origin": "https://desk.example.net"}
    for headers in (own, {"origin": own["origin"]}, {"origin": str(api.base_url)}, {"host": "localhost:9"}):
        assert api.get("/api/todos", headers=headers).status_code == 200
    for path in ("/", "/api/todos"):
        refusal = api.get(path, headers={"host": "localhost.example", "origin": "http://localhost.example"})
        assert (refusal.status_code, "Host" in refusal.text) == (403, True)


def test_an_address_is_a_known_host_only_when_listening_on_every_interface():
    assert guard.knows_host(Web(), "[::1]:8765")
    assert guard.knows_host(Web(host="0.0.0.0"), "192.0.2.7:8765")
    assert not guard.knows_host(Web(), "192.0.2.7:8765")
    assert not guard.knows_host(Web(host="0.0.0.0"), "desk.example")
    assert not guard.knows_host(Web(), "")


def test_a_url_with_a_path_is_explained():
    with pytest.raises(JarvisError, match=r"web\.url: write it like https://"):
        parse('[web]\nurl = "https://desk.example.net/jarvis"')


def test_a_flood_is_slowed_and_strangers_cannot_lock_the_owner_out(serve):
    api = serve(requests_per_minute=1)
    assert [api.get("/api/todos", headers={"authorization": ""}).status_code for _ in range(2)] == [401, 429]
    assert api.get("/api/todos").status_code == 200
    assert "retry-after" in api.get("/api/todos").headers


def test_the_allowance_comes_back_with_time_but_never_piles_up():
    now = 0
    allowance = guard.Allowance(60, lambda: now)
    assert sum(allowance.take() for _ in range(100)) == 60
    now = 2
    assert sum(allowance.take() for _ in range(100)) == 2
    now = 10_000
    assert sum(allowance.take() for _ in range(100)) == 60


def test_a_large_body_is_refused_whether_or_not_its_length_is_declared(api):
    chunk = b" " * files.MEGABYTE
    for path, megabytes in (("/api/chat", 1), ("/api/speech", 12)):
        for body in (chunk * megabytes + b" ", iter([chunk] * megabytes + [b" "])):
            refusal = api.post(path, content=body, headers={"content-type": "application/json"})
            assert (refusal.status_code, f"{megabytes} MB" in refusal.text) == (413, True)


def test_a_new_token_signs_the_old_one_out_at_once(api, home):
    fresh = access.renew(home)
    assert api.get("/api/todos").status_code == 401
    assert api.get("/api/todos", headers={"authorization": f"bearer {fresh}"}).status_code == 200


def test_a_stored_token_still_signs_in(home):
    shutil.copy(FROZEN_TOKEN, files.make_folder(home.state) / "web-token")
    assert access.admits(home, "Bearer frozen-sample-and-never-a-real-one")


def test_an_emptied_token_admits_nobody_and_is_set_aside(home):
    files.replace(home.state / "web-token", "")
    assert not access.admits(home, "Bearer ")
    assert access.token(home) == access.token(home) != ""
    assert (home.state / "web-token").stat().st_mode & 0o777 == 0o600
    assert len(list(home.state.glob("web-token.damaged-*"))) == 1


def test_the_page_loads_without_a_token_and_from_nowhere_else(api):
    del api.headers["authorization"]
    assert "default-src 'self'" in api.get("/").headers["content-security-policy"]
    for file in PAGE.iterdir():
        served = api.get(f"/page/{file.name}")
        assert served.status_code == 200
        assert set(re.findall(r"https?://[^\s\"']+", served.text)) <= {"http://www.w3.org/2000/svg"}
    assert api.get("/page/%2e%2e/access.py").status_code == 404


def test_the_page_shows_the_owners_fish_or_with_a_broken_soul_the_usual_one(api, home):
    del api.headers["authorization"]
    usual = api.get("/page/fish.png").content
    assert usual.startswith(b"\x89PNG")
    files.replace(home.soul_file, "- fish: box coral\n")
    assert api.get("/page/fish.png").content != usual
    files.replace(home.soul_file, "- fish: trout\n")
    assert api.get("/page/fish.png").content == usual
