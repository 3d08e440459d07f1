"""The page in a real Chromium and a real Firefox. Each starts once for a file, and every test has a new profile."""

from contextlib import ExitStack, closing

import pytest

from jarvis.testing import browser as browsers
from jarvis.testing.pulse import PulseRoom

PATIENCE_MILLISECONDS = 30_000
SCREENS = {
    "phone": {"viewport": {"width": 360, "height": 740}, "has_touch": True},
    "keyboard open": {"viewport": {"width": 360, "height": 380}, "has_touch": True, "timezone_id": "Asia/Kathmandu"},
    "desktop": {"viewport": {"width": 1280, "height": 800}},
}

# Counts the seconds that the page has recorded, and the sounds that it is playing. Only Safari has an audio session.
SOUND_METER = """
window.sound = { recorded: 0, playing: 0, peak: 0 };
navigator.audioSession = { type: "auto" };
if (window.AudioWorkletNode) window.AudioWorkletNode = class extends AudioWorkletNode {
  constructor(context, ...rest) {
    super(context, ...rest);
    this.port.addEventListener("message", ({ data }) => (sound.recorded += data.length / context.sampleRate));
  }
};
const { start } = AudioBufferSourceNode.prototype;
AudioBufferSourceNode.prototype.start = function (...when) {
  if (this.context instanceof AudioContext) {
    sound.playing += 1;
    sound.peak = this.buffer.getChannelData(0).reduce((a, b) => Math.max(a, b), sound.peak);
    this.addEventListener("ended", () => (sound.playing -= 1));
  }
  start.apply(this, when);
};
"""

# `network.fate` says of each request to the API whether it is lost on its way "there", or its answer on the way "back".
NETWORK = """
window.network = { fate: () => "", underWay: 0, sent: [] };
const realFetch = fetch;
window.fetch = async (address, options) => {
  const fate = String(address).startsWith("/api/") ? network.fate(address, options) : "";
  if (fate === "there") throw new TypeError("lost");
  network.sent.push(`${options?.method} ${address} ${options?.body}`);
  network.underWay += 1;
  const answer = await realFetch(address, options).finally(() => (network.underWay -= 1));
  if (fate !== "back") return answer;
  answer.body?.cancel();
  throw new TypeError("lost");
};
"""


@pytest.fixture(scope="module")
def playwright():
    """Not for the whole session, since no other event loop can run in this thread meanwhile."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, playwright):
    """Firefox neither plays nor records without an audio server, so it gets a silent one."""
    options = getattr(browsers, f"{request.param}_options")()
    with (
        PulseRoom(noise_dbfs=None) as room,
        closing(getattr(playwright, request.param).launch(**options, env=room.environment)) as browser,
    ):
        yield browser


@pytest.fixture
def expect():
    from playwright.sync_api import expect

    expect.set_options(timeout=PATIENCE_MILLISECONDS)
    return expect


@pytest.fixture
def open_in():
    """Opens a link in a browser, and fails the test on any error in the page's scripts."""
    errors = []
    with ExitStack() as stack:

        def open_page(browser, link, screen="desktop"):
            context = stack.enter_context(closing(browser.new_context(**SCREENS[screen], locale="en-US")))
            context.set_default_timeout(PATIENCE_MILLISECONDS)
            context.add_init_script(SOUND_METER + NETWORK)
            page = context.new_page()
            page.typed_in_dialog = "Packing"
            page.on("pageerror", lambda error: errors.append(error))
            page.on("dialog", lambda dialog: dialog.accept(page.typed_in_dialog))
            page.goto(link)
            return page

        yield open_page
    assert not errors


@pytest.fixture
def browse(browser, open_in):
    return lambda link, screen="desktop": open_in(browser, link, screen)
