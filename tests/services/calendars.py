"""Small calendars, a real Radicale, and a real Apache in front of it."""

import hashlib
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress

import httpx2

from jarvis.testing import until

PASSWORD = 'a "long" pass#word'
DENTIST = "UID:d\nSUMMARY:Dentist\nLOCATION:Rue Haute\nDTSTART:20270326T090000Z\nDTEND:20270326T093000Z"
CHOIR = """UID:c
SUMMARY:Choir
DTSTART;TZID=Europe/Paris:20270301T190000
DTEND;TZID=Europe/Paris:20270301T203000
RRULE:FREQ=WEEKLY"""
# New York changes its clocks on March 14, and Paris on March 28.
STANDUP = """UID:s
SUMMARY:Standup
DTSTART;TZID=America/New_York:20270306T090000
DURATION:PT15M
RRULE:FREQ=WEEKLY
EXDATE;TZID=America/New_York:20270410T090000"""
HOLIDAY = "UID:h\nSUMMARY:Holiday\nDTSTART;VALUE=DATE:20270330\nDTEND;VALUE=DATE:20270401"


RIGHTS = """
[birthdays]
user: anna
collection: anna/birthdays
permissions: r
[own]
user: .+
collection: {user}(/[^/]+)?
permissions: RrWw
[root]
user: .+
collection:
permissions: R
"""
APACHE = """
ServerName localhost
Listen {address}
PidFile {folder}/pid
DefaultRuntimeDir {folder}
ErrorLog /dev/stderr
SetEnvIf Authorization (.+) SHOWN=$1
CustomLog {folder}/log "%{{SHOWN}}e"
Redirect 302 /.well-known/caldav /dav/
<Location /dav/>
    AuthType Digest
    AuthName calendars
    AuthUserFile {folder}/users
    Require valid-user
    ProxyPass {behind}
    RequestHeader set X-Script-Name /dav
    RequestHeader set Authorization "{login}"
</Location>
"""
MODULES = "mpm_event alias authn_core authn_file authz_core authz_user auth_digest setenvif headers proxy proxy_http"


def ics(*events, top=""):
    body = "".join(f"BEGIN:VEVENT\nDTSTAMP:20270101T000000Z\n{event}\nEND:VEVENT\n" for event in events)
    return f"BEGIN:VCALENDAR\nVERSION:2.0\nPRODID:test\n{top}{body}END:VCALENDAR\n".replace("\n", "\r\n")


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return f"127.0.0.1:{free.getsockname()[1]}"


@contextmanager
def serving(command, url):
    def is_up():
        with suppress(httpx2.TransportError):
            return httpx2.get(url, trust_env=False)

    process = subprocess.Popen(command)
    try:
        until(is_up, url)
        yield
    finally:
        process.kill()
        process.wait()


class Radicale:
    """Anna may only read her `birthdays`, if she has them."""

    def __init__(self, folder):
        self.folder, self.url = folder, f"http://{(address := free_address())}/"
        (folder / "users").write_text(f"anna:{PASSWORD}\nbob:bob\n")
        (folder / "rights").write_text(RIGHTS)
        options = {
            "server-hosts": address,
            "storage-filesystem-folder": folder / "collections",
            "auth-type": "htpasswd",
            "auth-htpasswd-filename": folder / "users",
            "auth-htpasswd-encryption": "plain",
            "auth-delay": 0,
            "rights-type": "from_file",
            "rights-file": folder / "rights",
            "sharing-type": "csv",
            "sharing-permit-create-map": True,
        }
        self.command = [sys.executable, "-m", "radicale", "--config", "", *(f"--{k}={v}" for k, v in options.items())]
        self.command.append("--sharing-collection-by-map")
        self.http = httpx2.Client(base_url=f"{self.url}anna/", auth=("anna", PASSWORD), trust_env=False, timeout=60)

    def put(self, *parts):
        self.http.put(f"diary/{parts[0].split()[0][4:]}.ics", content=ics(*parts)).raise_for_status()

    def add_birthdays_and_bobs_family(self):
        """Both sort before her `diary`."""
        (birthdays := self.folder / "collections/collection-root/anna/birthdays").mkdir()
        (birthdays / ".Radicale.props").write_text('{"tag": "VCALENDAR", "D:displayname": "Birthdays"}')
        bob, share = ("bob", "bob"), {"PathOrToken": "/anna/bobs/", "PathMapped": "/bob/family/", "User": "anna"}
        family = ics(DENTIST.replace("Dentist", "Picnic"), top="X-WR-CALNAME:Family\n")
        self.http.put(f"{self.url}bob/family/", content=family, auth=bob).raise_for_status()
        api, shown = f"{self.url}.sharing/v1/map", {"Enabled": True, "Hidden": False}
        self.http.post(f"{api}/create", json=share | shown | {"Permissions": "rw"}, auth=bob).raise_for_status()
        for step in ("enable", "unhide"):
            self.http.post(f"{api}/{step}", json={"PathOrToken": share["PathOrToken"]}).raise_for_status()

    @property
    def text(self):
        return self.http.get("diary/").text


@contextmanager
def apache(folder, radicale):
    """It takes only Digest, has CalDAV only under /dav/, and logs each login that it is shown."""
    address, digest = free_address(), hashlib.md5(f"anna:calendars:{PASSWORD}".encode()).hexdigest()
    (folder / "users").write_text(f"anna:calendars:{digest}\n")
    login = next(radicale.http.auth.auth_flow(httpx2.Request("GET", "/"))).headers["Authorization"]
    loads = "".join(f"LoadModule {name}_module /usr/lib/apache2/modules/mod_{name}.so\n" for name in MODULES.split())
    (folder / "conf").write_text(
        loads + APACHE.format(address=address, folder=folder, behind=radicale.url, login=login)
    )
    with serving(["/usr/sbin/apache2", "-X", "-d", folder, "-f", folder / "conf"], url := f"http://{address}"):
        yield url
