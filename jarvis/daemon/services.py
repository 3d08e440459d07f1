"""Everything that the runner and the socket work with. Each part knows only those that are made before it."""

from typing import Literal

from fsm.table import Stage
from jarvis.daemon.alarms import Alarms
from jarvis.daemon.audio_link import AudioLink
from jarvis.daemon.children import ForkServer
from jarvis.daemon.chores import Chores
from jarvis.daemon.conditions import Conditions
from jarvis.daemon.conversation_writer import ConversationWriter
from jarvis.daemon.hub import Hub, Listener
from jarvis.daemon.inbox import Inbox
from jarvis.daemon.jobs import Jobs
from jarvis.daemon.live_settings import LiveSettings
from jarvis.daemon.other_audio import OtherAudio
from jarvis.daemon.other_rooms import OtherRoomsProcess
from jarvis.daemon.stage_pool import StagePool
from jarvis.daemon.statefiles import StateFiles
from jarvis.daemon.typist import Typist
from jarvis.tools.base import local_now

Role = Literal["resident", "files", "voice", "text"]
"""The last two are borrowed by a command that found no daemon. They have no ears, and end with their last borrower."""

_ALL_STAGES: tuple[Stage, ...] = ("voice", "stt", "record", "play", "brain")
"""The brain comes last: the others load their models while its library is imported."""
WARM_STAGES: dict[Role, tuple[Stage, ...]] = {
    "resident": _ALL_STAGES,
    "files": _ALL_STAGES,
    "voice": ("brain", "voice", "play"),
    "text": ("brain",),
}


class Services:
    def __init__(self, live: LiveSettings, role: Role, listeners: list[Listener]) -> None:
        self.live, self.is_borrowed = live, role in ("voice", "text")
        self.inbox = inbox = Inbox()
        self.hub = hub = Hub(listeners)
        self.files = StateFiles(live.home, hub.notice)
        hub.epoch = self.files.current.epoch
        self.fork_server = fork_server = ForkServer(live.parts, preload=not self.is_borrowed)
        self.pool = StagePool(fork_server, live, WARM_STAGES[role], inbox, hub)
        self.audio = AudioLink(fork_server, live, inbox, has_ears=not self.is_borrowed, has_voice=role != "text")
        self.jobs = Jobs(fork_server, live, inbox)
        self.writer = ConversationWriter(live, self.jobs)
        hub.listeners.append(self.writer.note)
        self.others = OtherAudio(live, inbox)
        self.conditions = Conditions(live, self.audio, self.others, self.pool, self.files, hub)
        self.alarms = Alarms(live, self.others, self.jobs, inbox, hub, local_now)
        self.typist = Typist(inbox, hub)
        self.other_rooms = OtherRoomsProcess(fork_server, live, hub)
        self.chores = Chores(self.jobs, live)
