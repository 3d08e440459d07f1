"""A real Home Assistant with its demo devices, in a network namespace that has only loopback."""

import ctypes
import json
import os
import shutil
import subprocess
from contextlib import contextmanager, suppress

import httpx2
import pytest
from websockets.sync.client import connect

from jarvis.testing import until

URL = "http://127.0.0.1:8123"
CLONE_NEWNET = 0x40000000
CONFIGURATION = """
http:
  server_host: 127.0.0.1
  server_port: 8123
api:
conversation:
demo:
script:
  leave:
    alias: Leaving home
    sequence:
      - {action: lock.unlock, target: {entity_id: lock.front_door}}
scene:
  - {id: guests, name: Guests, entities: {lock.front_door: unlocked}}
  - {id: reading, name: Reading, entities: {light.bed_light: "on"}}
  - {id: aired, name: Aired, entities: {cover.hall_window: open}}
cover:
  - {platform: group, name: Downstairs blinds, entities: [cover.kitchen_window, cover.garage_door]}
  - {platform: group, name: Upstairs, entities: [cover.kitchen_window, cover.hall_window]}
automation:
  - triggers:
      - {trigger: conversation, command: "disarm the alarm"}
    actions:
      - action: alarm_control_panel.alarm_disarm
        target: {entity_id: alarm_control_panel.security}
        data: {code: "1234"}
"""
EXPOSED = ["lock.front_door", "script.leave", "alarm_control_panel.security"]
AREAS = {"light.kitchen_lights": "kitchen", "light.bed_light": "bedroom"}
HIDDEN = ["light.office_rgbw_lights"]


@contextmanager
def loopback_only():
    """Moves this thread into a new network namespace. The threads and processes that it starts there follow."""
    libc = ctypes.CDLL(None)
    with open("/proc/thread-self/ns/net") as outside:
        if not shutil.which("ip") or libc.unshare(CLONE_NEWNET):
            pytest.skip("a network namespace needs root and iproute2")
        try:
            subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
            yield
        finally:
            assert libc.setns(outside.fileno(), CLONE_NEWNET) == 0


class RealHome:
    def __init__(self):
        self.http = httpx2.Client(base_url=URL, trust_env=False, timeout=120)
        user = {"name": "Owner", "username": "owner", "password": "secret", "language": "en", "client_id": URL}
        code = self.http.post("/api/onboarding/users", json=user).json()["auth_code"]
        grant = {"grant_type": "authorization_code", "code": code, "client_id": URL}
        self.token = self.http.post("/auth/token", data=grant).json()["access_token"]
        self.http.headers["Authorization"] = f"Bearer {self.token}"
        until(lambda: self.http.get("/api/core/state").json()["state"] == "RUNNING", "Home Assistant to start")
        self.expose(EXPOSED, True)
        self.expose(HIDDEN, False)
        for entity, area in AREAS.items():
            device = self.command("config/entity_registry/get", entity_id=entity)["device_id"]
            self.command("config/device_registry/update", device_id=device, area_id=area)
        for language in ("en", "fr"):
            self.command("conversation/prepare", language=language)

    def command(self, kind, **fields):
        with connect("ws://127.0.0.1:8123/api/websocket", proxy=None, max_size=None) as socket:
            for message in ({"type": "auth", "access_token": self.token}, {"id": 1, "type": kind, **fields}):
                socket.recv()
                socket.send(json.dumps(message))
            answer = json.loads(socket.recv())
        assert answer["success"], answer
        return answer["result"]

    def expose(self, entities, exposed):
        self.command(
            "homeassistant/expose_entity", assistants=["conversation"], entity_ids=entities, should_expose=exposed
        )

    def post(self, path, **body):
        return self.http.post(path, json=body).raise_for_status().json()

    def call(self, service, entity, **data):
        self.post(f"/api/services/{entity.split('.')[0]}/{service}", entity_id=entity, **data)

    def state(self, entity):
        return self.http.get(f"/api/states/{entity}").json()["state"]


def _is_up():
    with suppress(httpx2.HTTPError):
        return httpx2.get(f"{URL}/api/onboarding", trust_env=False).is_success


@contextmanager
def running(folder):
    if not (hass := shutil.which("hass")):
        pytest.skip("hass is not on PATH: see docs/testing.md")
    (folder / "configuration.yaml").write_text(CONFIGURATION)
    with loopback_only(), (folder / "output").open("w") as output:
        command = [hass, "--skip-pip", "--config", folder]
        process = subprocess.Popen(command, env={"PATH": os.environ["PATH"]}, stdout=output, stderr=output)
        try:
            until(lambda: process.poll() is not None or _is_up(), "Home Assistant to listen")
            assert process.poll() is None, (folder / "output").read_text()
            yield RealHome()
        finally:
            process.kill()
            process.wait()
