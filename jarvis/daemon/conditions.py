"""The settings, the devices and the room as they are now, as the exchange's policy and as flags and problems."""

from fsm.table import DEADLINE_SECONDS, State
from jarvis.daemon.audio_link import AudioLink
from jarvis.daemon.hub import Hub
from jarvis.daemon.live_settings import LiveSettings
from jarvis.daemon.other_audio import OtherAudio
from jarvis.daemon.spoken_language import SpokenLanguage
from jarvis.daemon.stage_pool import StagePool
from jarvis.daemon.statefiles import StateFiles
from jarvis.exchange.policy import Policy
from jarvis.settings import Settings

DEADLINE_MARGIN_SECONDS = 30


def allowed_seconds(settings: Settings) -> dict[State, float]:
    """A tool or a model may be silent for as long as the settings allow it, so its own time limit comes first."""
    longest_wait = DEADLINE_MARGIN_SECONDS + max(
        settings.commands.timeout_seconds,
        settings.brain.patience_seconds + settings.brain.local_patience_seconds,
        *(server.timeout_seconds for server in settings.mcp.values()),
    )
    return {
        state: max(seconds, longest_wait) if state in ("thinking", "speaking") else seconds
        for state, seconds in DEADLINE_SECONDS.items()
    }


class Conditions:
    def __init__(
        self, live: LiveSettings, audio: AudioLink, others: OtherAudio, pool: StagePool, files: StateFiles, hub: Hub
    ) -> None:
        self._live, self._audio, self._others, self._pool = live, audio, others, pool
        self._files, self._hub = files, hub
        self._published_flags: dict[str, bool] = {}
        self.is_offline = False
        self.timings: dict[str, int] = {}

    def policy(self) -> Policy:
        audio, ears, company = self._audio, self._live.settings.ears, self._others.company
        return Policy(
            SpokenLanguage(self._live.soul.languages),
            allowed_seconds(self._live.settings),
            silence_seconds=ears.silence_seconds,
            followup_seconds=0 if audio.input_has_ended else ears.followup_seconds,
            max_followups=ears.max_followups,
            barge_in=ears.barge_in,
            barge_in_fallback=ears.barge_in_fallback,
            push_to_talk=ears.push_to_talk,
            hears=audio.hears,
            muted=audio.muted,
            microphone_problem=self._why_he_cannot_listen(),
            speaker_problem=audio.speaker_problem or self._pool.broken.get("voice"),
            other_sound=company.other_sound,
            in_call=company.in_call,
        )

    def _why_he_cannot_listen(self) -> str | None:
        if not self._audio.has_ears:
            return "Jarvis is not listening: start him with `jarvis run`."
        if self._audio.muted:
            return "The microphone is muted: run `jarvis unmute`."
        return None if self._audio.hears else self._audio.microphone_problem

    def flags(self) -> dict[str, bool]:
        return {"muted": self._audio.muted, "deaf": bool(self._audio.microphone_problem), "offline": self.is_offline}

    def problems(self) -> list[str]:
        found = (self._audio.microphone_problem, self._audio.speaker_problem, self._live.problem, self._files.problem)
        return list(dict.fromkeys(filter(None, (*found, *self._pool.broken.values()))))

    def publish_changes(self) -> None:
        if self._files.is_stopped:
            return
        if (flags := self.flags()) != self._published_flags:
            self._published_flags = flags
            self._hub.publish("flags", **flags)
        if self._audio.has_ears:  # A borrowed daemon lacks things on purpose.
            self._hub.report(self.problems())
