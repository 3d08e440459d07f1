"""Makes page.png: the real page in Chromium, on a real daemon and real tools, with a scripted model."""

import io
import tempfile
from datetime import date, datetime, timedelta
from pathlib import Path

from PIL import Image, ImageDraw
from playwright.sync_api import Browser, Page, expect, sync_playwright

from jarvis.core.home import Home
from jarvis.memory.facts import Facts
from jarvis.skills.lists.store import Todos
from jarvis.skills.timers.store import Timers
from jarvis.testing import Sandbox
from jarvis.testing.browser import chromium_options, served
from jarvis.testing.messages_server import MessagesServer, Use

HEIGHT, DESKTOP_WIDTH, PHONE_WIDTH, GAP = 660, 1000, 360, 24
EXCHANGES = {
    "Anything pressing this week?": (Use("list_todos"), "Only the **passport**. The ferns can wait, and they know it."),
    "I'll need photos for that": (Use("add_todo", {"task": "Get passport photos"}), "They are on the list."),
    "Why can't I smile in them?": ("Border software measures faces, and a smile moves yours.",),
}


def furnish(home: Home) -> None:
    todos, facts = Todos(home), Facts(home)
    todos.add("Renew passport", due=date.today() + timedelta(days=2))
    todos.add("Water the ferns")
    todos.update(todos.add("Buy a USB cable").number, status="completed")
    for task in ("Eggs", "Sourdough", "Lemons", "Oat milk", "Coffee beans", "Basil"):
        todo = todos.add(task, on="Shopping")
        if task in ("Eggs", "Lemons"):
            todos.update(todo.number, status="completed")
    Timers(home).start(540, datetime.now().astimezone(), "pasta")
    facts.add("Takes coffee black.")
    facts.add("Flies to Lisbon in May.")


def open_page(browser: Browser, link: str, width: int, dark: bool) -> Page:
    page = browser.new_page(viewport={"width": width, "height": HEIGHT}, color_scheme="dark" if dark else "light")
    page.goto(link)
    expect(page.locator("#state")).to_have_text("idle")
    return page


def side_by_side(pages: list[Page]) -> Image.Image:
    picture = Image.new("RGBA", (DESKTOP_WIDTH + GAP + PHONE_WIDTH, HEIGHT))
    left = 0
    for page in pages:
        shot = Image.open(io.BytesIO(page.screenshot()))
        corners = Image.new("1", shot.size)
        ImageDraw.Draw(corners).rounded_rectangle((0, 0, shot.width - 1, HEIGHT - 1), 14, fill=1)
        picture.paste(shot, (left, 0), corners)
        left += shot.width + GAP
    return picture


def main() -> None:
    expect.set_options(timeout=60_000)
    with tempfile.TemporaryDirectory() as folder, MessagesServer() as model, sync_playwright() as playwright:
        furnish(home := Home.under(Path(folder)))
        jarvis = Sandbox(home, "real", {"ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_API_KEY": "scripted"})
        jarvis.configure("conversation", mine_facts=False)
        with jarvis, served(jarvis.environment) as link:
            browser = playwright.chromium.launch(**chromium_options())
            pages = [open_page(browser, link, DESKTOP_WIDTH, True), open_page(browser, link, PHONE_WIDTH, False)]
            for count, (request, script) in enumerate(EXCHANGES.items(), 1):
                model.add(*script)
                pages[0].get_by_label("Message").fill(request)
                pages[0].keyboard.press("Enter")
                for page in pages:
                    expect(page.locator(".assistant")).to_have_count(count)
                    expect(page.locator("#state")).to_have_text("idle")
            pages[0].get_by_label("Message").blur()
            for name in ("Lists", "Shopping"):
                pages[1].get_by_role("button", name=name).click()
            side_by_side(pages).quantize(256).save(Path(__file__).with_name("page.png"), optimize=True)


if __name__ == "__main__":
    main()
