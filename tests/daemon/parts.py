"""The rig's fakes: a clock that the test moves, and a voice that can be slow to load."""

from jarvis.testing.parts import FakeParts, fakes_folder


class RigParts(FakeParts):
    @property
    def _loading(self):
        return fakes_folder(self.home) / "loads.until.woken"

    def now(self):
        return float((fakes_folder(self.home) / "clock").read_text())

    def synthesizer(self, voice):
        if self._loading.exists():
            from jarvis.testing import until

            until(lambda: not self._loading.exists(), "the wake word")
        return super().synthesizer(voice)

    def wake_detector(self):
        detector = super().wake_detector()

        def detect(block):
            if woke := detector(block):
                self._loading.unlink(missing_ok=True)
            return woke

        return detect
