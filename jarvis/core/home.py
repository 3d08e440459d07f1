"""Where everything lives."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from jarvis.core import places


class Home(NamedTuple):
    """The folders of one Jarvis. They are made, private, when something is first written there."""

    config: Path
    memory: Path
    box: Path
    state: Path
    run: Path
    models: Path

    @classmethod
    def find(cls, environ: Mapping[str, str] = os.environ) -> "Home":
        def xdg(kind: str, default: str) -> Path:
            return Path(places.xdg_folder(environ, kind, default))

        models = Path(environ.get("JARVIS_MODELS") or xdg("CACHE", ".cache") / "models").expanduser().absolute()
        if root := environ.get("JARVIS_HOME"):
            return cls.under(Path(root).expanduser().absolute(), models)
        return cls(
            config=xdg("CONFIG", ".config"),
            memory=xdg("DATA", ".local/share") / "memory",
            box=Path(places.user_folder(environ), "Jarvis"),
            state=Path(places.state_folder(environ)),
            run=Path(places.run_folder(environ)),
            models=models,
        )

    @classmethod
    def under(cls, root: Path, models: Path | None = None) -> "Home":
        """The layout of `JARVIS_HOME=root`."""
        return cls(
            root / "config", root / "memory", root / "box", root / "state", root / "run", models or root / "models"
        )

    @property
    def settings_file(self) -> Path:
        return self.config / "config.toml"

    @property
    def soul_file(self) -> Path:
        return self.config / "SOUL.md"

    @property
    def devices_file(self) -> Path:
        """The names that Home Assistant exposes. It is there only once that is connected."""
        return self.state / "devices.json"

    @property
    def keys_file(self) -> Path:
        return self.config / ".env"

    @property
    def socket(self) -> Path:
        return self.run / places.SOCKET_NAME

    @property
    def mute_file(self) -> Path:
        return self.state / "muted"

    @property
    def quiet_file(self) -> Path:
        """Until when he has been asked to say nothing unasked."""
        return self.state / "quiet.json"

    @property
    def log_file(self) -> Path:
        return self.state / "jarvis.log"
