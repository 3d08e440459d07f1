"""Servers on loopback: a podcast's site, Radio Browser as its API's documentation describes it, and a real Icecast."""

import json
import os
import re
import socket
import subprocess
import threading
import uuid
from contextlib import ExitStack, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit
from xml.sax.saxutils import escape, quoteattr

from jarvis.testing import until


def feed(*episodes):
    """Each is a title, an address and a day of March."""
    items = (
        f"<item><title>{escape(title)}</title><guid isPermaLink='false'>day-{day}</guid>"
        f"<pubDate>{day} Mar 2026 06:00:00 GMT</pubDate><enclosure url={quoteattr(url)} type='audio/mpeg'/></item>"
        for title, url, day in episodes
    )
    return f"<?xml version='1.0'?><rss version='2.0'><channel>{''.join(items)}</channel></rss>".encode()


class Site:
    """Serves `pages`, in ranges too, and lists `stations` as Radio Browser does."""

    def __init__(self):
        self.pages, self.stations, self.searches = {}, [], []
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                address, start = urlsplit(self.path), re.match(r"bytes=(\d+)-", self.headers.get("Range", ""))
                body = site.pages.get(address.path)
                if address.path == "/json/stations/search":
                    body = site.search(dict(parse_qsl(address.query)), self.headers["User-Agent"])
                if body is None:
                    self.send_error(404)
                    return
                first = int(start[1]) if start else 0
                self.send_response(206 if start else 200)
                self.send_header("Content-Length", str(len(body) - first))
                if start:
                    self.send_header("Content-Range", f"bytes {first}-{len(body) - 1}/{len(body)}")
                self.end_headers()
                with suppress(OSError):
                    self.wfile.write(body[first:])

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def serve(self, path, body):
        self.pages[path] = body
        return self.url + path

    def add_station(self, name, url, clickcount=0, lastcheckok=1):
        station = {"stationuuid": str(uuid.uuid5(uuid.NAMESPACE_URL, url)), "name": name, "url": url, "tags": ""}
        self.stations.append(station | {"url_resolved": url, "clickcount": clickcount, "lastcheckok": lastcheckok})

    def search(self, query, agent):
        """`name` is any part of a station's name. The service asks for an agent of the form name/version."""
        self.searches.append(query)
        if query.keys() - {"name", "order", "reverse", "offset", "limit", "hidebroken"} or "python" in agent.lower():
            return None
        found = [each for each in self.stations if query.get("name", "").lower() in each["name"].lower()]
        found = [each for each in found if each["lastcheckok"] or query.get("hidebroken") != "true"]
        found.sort(key=lambda each: each[query.get("order", "name")], reverse=query.get("reverse") == "true")
        return json.dumps(found[int(query.get("offset", 0)) :][: int(query.get("limit", 100_000))]).encode()

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


@contextmanager
def icecast(folder, sound_file):
    """Yields the address of a live MP3 stream of that file, over and over."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    owner = "<changeowner><user>nobody</user><group>nogroup</group></changeowner>" if os.getuid() == 0 else ""
    (folder / "icecast.xml").write_text(
        f"<icecast><hostname>localhost</hostname><authentication><source-password>test</source-password>"
        f"</authentication><listen-socket><port>{port}</port><bind-address>127.0.0.1</bind-address></listen-socket>"
        "<paths><webroot>/usr/share/icecast2/web</webroot><adminroot>/usr/share/icecast2/admin</adminroot></paths>"
        f"<logging><accesslog>-</accesslog><errorlog>-</errorlog></logging><security>{owner}</security></icecast>"
    )

    def answers(request):
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)) as connection:
            connection.sendall(f"GET {request} HTTP/1.0\r\n\r\n".encode())
            return connection.recv(64)
        return b""

    with ExitStack() as stack:

        def start(*argv):
            quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
            stack.callback(stack.enter_context(subprocess.Popen(argv, **quiet)).kill)

        start("icecast2", "-c", folder / "icecast.xml")
        until(lambda: answers("/live"), "Icecast to start")
        encoding = ("-b:a", "128k", "-ar", "44100", "-content_type", "audio/mpeg", "-f", "mp3")
        start(
            "ffmpeg",
            "-re",
            "-stream_loop",
            "-1",
            "-i",
            sound_file,
            *encoding,
            f"icecast://source:test@127.0.0.1:{port}/live",
        )
        until(lambda: b" 200 " in answers("/live"), "the stream to start")
        yield f"http://127.0.0.1:{port}/live"
