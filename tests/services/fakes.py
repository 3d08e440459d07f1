"""Servers on loopback: Open-Meteo as its OpenAPI files describe it, and one that answers whatever it is told to."""

import json
import threading
from datetime import datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

PLACES = [
    {"name": "Paris", "latitude": 48.85341, "longitude": 2.3488, "admin1": "Île-de-France", "country": "France"},
    {"name": "Portland", "latitude": 45.52345, "longitude": -122.67621, "admin1": "Oregon", "country": "United States"},
    {"name": "Portland", "latitude": 43.65737, "longitude": -70.2589, "admin1": "Maine", "country": "United States"},
    {
        "name": "New York",
        "latitude": 40.71427,
        "longitude": -74.00597,
        "admin1": "New York",
        "country": "United States",
    },
]
PLACES.append({"name": "Paris", "latitude": 44.26, "longitude": -70.5, "admin1": "Maine", "country": "United States"})
for each, population in zip(PLACES, (2_100_000, 650_000, 67_000, 8_800_000, 5000), strict=True):
    each["population"] = population
NOW = datetime(2027, 3, 25, 12)
# A part of each list in openapi/forecast.yml.
VARIABLES = {
    "current": {"temperature_2m", "apparent_temperature", "weather_code", "wind_speed_10m"},
    "hourly": {"temperature_2m", "apparent_temperature", "weather_code", "wind_speed_10m", "precipitation_probability"},
    "daily": {"sunrise", "sunset"},
}
CHOICES = {"temperature_unit": ("celsius", "fahrenheit"), "wind_speed_unit": ("kmh", "ms", "mph", "kn")}


class Canned:
    """Gives every request `status` and `body`. With a status of None it says nothing until it is closed."""

    def __init__(self, status=200, body=b""):
        self.status, self.body, self.requests, self._closed = status, body, [], threading.Event()
        self.logins, outer = [], self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                self.rfile.read(int(self.headers.get("Content-Length", 0)))
                address = urlsplit(self.path)
                outer.requests.append((address.path, dict(parse_qsl(address.query))))
                outer.logins += self.headers.get_all("Authorization", [])
                status, body, *headers = outer.answer(address.path, dict(parse_qsl(address.query)))
                if status is None:
                    outer._closed.wait()
                    return
                self.send_response(status)
                self.send_header("Content-Length", str(len(body)))
                for name, value in dict(*headers).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

            do_PROPFIND = do_REPORT = do_GET
            protocol_version = "HTTP/1.1"

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def answer(self, path, query):
        return self.status, self.body

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closed.set()
        self._server.shutdown()
        self._server.server_close()


class OpenMeteo(Canned):
    """Today is clear. Tomorrow it rains in the afternoon, and the day after it snows. The last day is all nulls."""

    def __init__(self):
        super().__init__()
        self.rejections = []

    def answer(self, path, query):
        try:
            return 200, json.dumps({"/v1/search": _search, "/v1/forecast": _forecast}[path](query)).encode()
        except (AssertionError, KeyError, ValueError) as error:
            self.rejections.append((path, query))
            return 400, json.dumps({"error": True, "reason": repr(error)}).encode()


def _search(query):
    assert query.keys() <= {"name", "count", "language", "format", "countryCode"}
    count = int(query.get("count", 10))
    assert 1 <= count <= 100
    name, _, within = (part.strip().lower() for part in query["name"].partition(","))
    found = [
        place
        for place in PLACES
        if len(name) > 2 and place["name"].lower().startswith(name)
        if within in ("", place["admin1"].lower(), place["country"].lower())
    ]
    return {"generationtime_ms": 0.4} | ({"results": found[:count]} if found else {})


def _forecast(query):
    assert query.keys() <= {"latitude", "longitude", "timezone", "forecast_days", *VARIABLES, *CHOICES}
    assert abs(float(query["latitude"])) <= 90 and abs(float(query["longitude"])) <= 180
    days = int(query.get("forecast_days", 7))
    assert 0 <= days <= 16
    assert all(query.get(name, choices[0]) in choices for name, choices in CHOICES.items())
    asked = {kind: query[kind].split(",") for kind in VARIABLES if kind in query}
    assert all(set(names) <= VARIABLES[kind] for kind, names in asked.items())
    midnight = NOW.replace(hour=0)
    hours, dates = ([midnight + timedelta(hours=h) for h in range(0, 24 * days, step)] for step in (1, 24))

    def value(name, at):
        day = (at - midnight).days
        is_wet, celsius = day == 1 and 13 <= at.hour <= 16, 14 - abs(at.hour - 14) / 2 - 8 * (day == 2)
        degrees = celsius * 1.8 + 32 if query.get("temperature_unit") == "fahrenheit" else celsius
        values = {
            "temperature_2m": degrees,
            "apparent_temperature": degrees - 1,
            "weather_code": 63 if is_wet else 73 if day == 2 else 0,
            "precipitation_probability": 80 if is_wet or day == 2 else 0,
            "wind_speed_10m": 10.0 if query.get("wind_speed_unit") == "mph" else 16.1,
            "sunrise": f"{at:%Y-%m-%d}T06:43",
            "sunset": f"{at:%Y-%m-%d}T19:11",
        }
        return None if day == 15 else values[name]

    def columns(kind, times, spelling):
        return {"time": [at.strftime(spelling) for at in times]} | {
            n: [value(n, at) for at in times] for n in asked[kind]
        }

    return {
        "latitude": float(query["latitude"]),
        "longitude": float(query["longitude"]),
        "generationtime_ms": 0.2,
        "utc_offset_seconds": 3600,
        "timezone": "Europe/Paris",
        "current": {"time": f"{NOW:%Y-%m-%dT%H:%M}", "interval": 900} | {n: value(n, NOW) for n in asked["current"]},
        "hourly": columns("hourly", hours, "%Y-%m-%dT%H:%M"),
        "daily": columns("daily", dates, "%Y-%m-%d"),
    }
