"""Passing a request on to the home."""

from jarvis.brain.reflexes.scene import Declined, NotMine, Scene
from jarvis.skills.home.devices import Inventory


def home(scene: Scene) -> str:
    context, text = scene.context, scene.slots["text"]
    if "is_unknown" in scene.slots:
        fetched = scene.call("list_home_devices", {})
        if fetched.is_error and not context.home.devices_file.exists():  # With no names at all, it may well be one.
            raise Declined(fetched.text)
        if not Inventory.load(context.home).concerns(text, context.language):
            raise NotMine
    try:
        return scene.use("home_assistant", {"request": text})
    except Declined as declined:
        if str(declined) == scene.say("home.not_understood"):  # The model may put it in words that are.
            raise NotMine from None
        raise
