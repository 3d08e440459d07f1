"""The conversation, signing in, and all that rings."""

import base64
import json
import os
import re
import signal
import wave
from datetime import datetime, timedelta

import pytest

from fsm import record
from jarvis.core.models import voice_file
from jarvis.core.soul import load as load_soul
from jarvis.faces.web import access, relay
from jarvis.memory.facts import Facts
from jarvis.memory.missed import Happening, Missed
from jarvis.skills.lists.store import Todos
from jarvis.skills.timers.store import Timers
from jarvis.testing import Sandbox, until, voices
from jarvis.testing.brain import run, wait_for
from jarvis.testing.browser import chromium_options, served
from jarvis.testing.messages_server import Gate, MessagesServer, Reply, Use, last_words

pytestmark = pytest.mark.real

MARKUP = """<img src=x onerror="document.title='ran'"><b>bold</b> &amp; 🐟"""
MARKDOWN = """## Tea

Use **fresh** water, *not* `100 °C`, 2 * 3 * 4 cups of my_own_blend.

1. Boil
   - gently
2. See [the guide](https://tea.example/a_(b))

| Leaf | Minutes |
|---|---|
| Green | 2 |

```
**raw** <i>
```

[Run](javascript:alert(1)) ![A picture](https://tea.example/spy.png)"""
NOTE_PARTIALS = """() => {
  window.partials = [];
  const note = (changes) => partials.push(...changes.map((change) => change.addedNodes[0]?.data));
  new MutationObserver(note).observe(document.querySelector("#partial"), { childList: true });
}"""
SMALL_TARGETS = """() => [...document.querySelectorAll("button, input, select, textarea, summary, .words")]
  .filter((target) => target.checkVisibility())
  .filter((target) => Math.min(target.offsetWidth, target.offsetHeight) < 44)
  .map((target) => target.outerHTML)"""


def now():
    return datetime.now().astimezone()


def send(page, message):
    page.get_by_label("Message").fill(message)
    page.keyboard.press("Enter")


def record_a_moment(page):
    before = page.evaluate("sound.recorded")
    page.get_by_label("Microphone").click()
    until(lambda: page.evaluate("sound.recorded") > before + 0.2, "the recording")
    page.get_by_label("Microphone").click()


def record_speech(home, text, path):
    from jarvis.speech.piper import Piper

    speech = Piper(voice_file(home, load_soul(home).voice)).synthesize(text)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, speech.rate, 0, "NONE", ""))
        file.writeframes(bytes(2 * speech.rate) + speech.pcm)
    return 1 + speech.seconds


@pytest.mark.recognition
def test_a_spoken_exchange_a_stop_and_a_ticked_todo(home, playwright, open_in, expect, tmp_path, monkeypatch):
    """Whisper and Piper are real. Only Chromium takes a file for its microphone."""
    seconds = record_speech(home, "Tell me a story about the ocean.", tmp_path / "question.wav")
    Todos(home).add("Feed the fish")
    story = "Once upon a time there was a very small fish. " + "He swam on and on through the green water. " * 20
    script = (Use("list_todos"), Reply(story, Gate(), "The end."))
    with MessagesServer(*script) as model:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", model.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", "test")
        options = chromium_options(tmp_path / "question.wav")
        with served() as link:
            page = open_in(playwright.chromium.launch(**options), link, "phone")
            expect(page.locator("#state")).to_have_text("idle")
            assert "token" not in page.url

            page.get_by_label("Microphone").click()
            until(lambda: page.evaluate("sound.recorded") > seconds + 0.5, "the recording")
            page.get_by_label("Microphone").click()
            expect(page.locator(".user")).to_contain_text(re.compile("story about the ocean", re.IGNORECASE))
            expect(page.locator(".assistant")).to_contain_text("a very small fish")
            expect(page.locator(".tool")).to_contain_text("Feed the fish")
            until(lambda: page.evaluate("sound.playing > 0 && sound.peak > 0.1"), "his voice")
            assert "ocean" in last_words(model.requests[0]).lower()

            page.get_by_label("Stop").click()
            expect(page.locator(".assistant.interrupted")).to_be_visible()
            expect(page.locator("#state")).to_have_text("idle")
            until(lambda: page.evaluate("sound.playing") == 0, "silence")
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

            page.get_by_role("button", name="Lists").click()
            page.get_by_role("checkbox", name="Feed the fish").click()
            expect(page.locator("#todos .done")).to_be_visible()
            until(lambda: Todos(home).list("completed"), "the tick")
            expect(page.locator("#notice")).to_be_empty()
    until(lambda: not home.socket.exists(), "the borrowed daemon to end with the server")


def test_the_conversation_streams_from_any_source_and_markup_stays_text(site, home, browse, expect):
    Todos(home).add(MARKUP)
    Facts(home).add(MARKUP)
    page = browse(site.link)
    expect(page.locator("#state")).to_have_text("stopped")
    with Sandbox(home) as jarvis:
        expect(page.locator("#state")).to_have_text("idle")
        jarvis.script(MARKUP, f"{MARKUP}. ", run("printf", MARKUP), wait_for("more"), "And more.")
        jarvis.ask("not for the page", history=[])
        page.get_by_label("Message").fill(MARKUP)
        page.keyboard.press("Enter")
        expect(page.locator(".assistant")).to_have_text(f"{MARKUP}.")
        expect(page.locator(".tool pre").last).to_have_text(MARKUP)
        jarvis.open_gate("more")
        expect(page.locator(".assistant")).to_have_text(f"{MARKUP}. And more.")

        jarvis.script("from a terminal", "Well. ", wait_for("never"))
        with jarvis.client.stream("ask", text="from a terminal", quiet=True):
            expect(page.locator(".assistant").last).to_have_text("Well.")
            page.keyboard.press("Escape")
            expect(page.locator(".interrupted")).to_have_text("Well.")

        for _ in ("as streamed", "as reloaded"):
            expect(page.locator(".user")).to_have_text([MARKUP, "from a terminal"])
            expect(page.locator(".words")).to_have_text([MARKUP, MARKUP])
            assert (page.title(), page.locator("main img, main b").count()) == ("Jarvis", 0)
            page.reload()

        jarvis.client.call("mute", on=True)
        expect(page.locator("#flags")).to_contain_text("muted")
        jarvis.client.call("reset")
        expect(page.locator("#conversation")).to_be_empty()


def test_markdown_shows_as_formatting_and_loads_and_runs_nothing(site, home, browse, expect):
    with Sandbox(home) as jarvis:
        jarvis.script("tea", MARKDOWN[:20], MARKDOWN[20:])
        page = browse(site.link)
        send(page, "tea")
        reply = page.locator(".assistant")
        expect(reply.locator("a")).to_have_text(["the guide", "A picture"])
    shown = {"h3": "Tea", "strong": "fresh", "em": "not", "code": "100 °C", "ol ul li": "gently", "pre": "**raw** <i>"}
    for part, text in shown.items():
        expect(reply.locator(part)).to_have_text(text)
    expect(reply.locator("td")).to_have_text(["Green", "2"])
    expect(reply).to_contain_text("2 * 3 * 4 cups of my_own_blend")
    expect(reply.locator("a").first).to_have_attribute("href", "https://tea.example/a_(b)")
    assert reply.locator("img, i").count() == 0


def test_what_is_sent_during_a_reply_waits_and_is_asked_or_handed_back(site, home, browse, expect):
    with Sandbox(home) as jarvis:
        jarvis.script("long", "Well. ", wait_for("never"))
        page = browse(site.link)
        send(page, "long")
        expect(page.locator(".assistant")).to_have_text("Well.")
        send(page, "second")
        expect(page.locator("#scroller")).to_contain_text(re.compile("second.*Waiting"))
        page.get_by_label("Stop").click()
        expect(page.locator(".assistant").last).to_have_text("You said: second.")

        with jarvis.client.stream("ask", text="long", quiet=True):
            expect(page.locator(".assistant").last).to_have_text("Well.")
            send(page, "third")
            page.get_by_role("button", name="Take back").click()
            expect(page.get_by_label("Message")).to_have_value("third")
            send(page, "fourth")
            record_a_moment(page)
            expect(page.locator("#waiting p")).to_have_text(["fourth", "A recording"])
            jarvis.daemon.kill()
        expect(page.get_by_label("Message")).to_have_value("fourth")
        expect(page.locator("#waiting li")).to_contain_text("Not answered")
        assert [request["text"] for request in jarvis.requests] == ["long", "second", "long"]

    page.reload()
    with Sandbox(home) as jarvis:
        page.get_by_role("button", name="Send again").click()
        jarvis.wait_for("state", state="transcribing")


def test_his_voice_sounds_as_playback_which_an_iphones_silent_switch_lets_through(site, home, browse, expect, tmp_path):
    # The fake recognizer understands no browser's microphone, so the recording is one left from an earlier visit.
    with wave.open(str(tmp_path / "request.wav"), "wb") as file:
        file.setparams((1, 2, 16_000, 0, "NONE", ""))
        file.writeframes(voices.encode("tell me a story").tobytes())
    left = json.dumps([{"wav": base64.b64encode((tmp_path / "request.wav").read_bytes()).decode()}])
    with Sandbox(home) as jarvis:
        jarvis.script("tell me a story", *["On and on it goes. " * 20] * 20)
        page = browse(site.link)
        page.evaluate("(left) => (localStorage.requests = left)", left)
        expect(page.locator("#state")).to_have_text("idle")
        page.reload()
        page.get_by_role("button", name="Send again").click()
        until(lambda: page.evaluate("sound.playing > 0 && navigator.audioSession.type === 'playback'"), "his voice")
        page.get_by_label("Stop").click()
        until(lambda: page.evaluate("sound.playing === 0 && navigator.audioSession.type === 'auto'"), "silence")


def test_a_request_in_the_room_shows_while_it_is_spoken(site, home, browse, expect):
    with Sandbox(home) as jarvis:
        page = browse(site.link)
        expect(page.locator("#state")).to_have_text("idle")
        page.evaluate(NOTE_PARTIALS)
        jarvis.wake("tell me a story")
        expect(page.locator(".user")).to_have_text("tell me a story")
        expect(page.locator("#partial")).to_be_hidden()
        assert "tell me a story" in page.evaluate("partials")


def test_a_reply_goes_on_through_a_reload(site, home, browse, expect):
    with Sandbox(home) as jarvis:
        jarvis.script("count", "One. ", wait_for("more"), "Two.")
        page = browse(site.link)
        send(page, "count")
        expect(page.locator(".assistant")).to_have_text("One.")
        expect(page.locator("#waiting li")).to_have_count(0)
        page.reload()
        expect(page.locator(".assistant")).to_have_text("One.")
        jarvis.open_gate("more")
        assert jarvis.wait_for("done")["outcome"] == "finished"
        expect(page.locator(".assistant")).to_have_text("One. Two.")
        expect(page.get_by_label("Message")).to_have_value("")


def test_a_timer_counts_down_rings_in_any_view_and_is_told_on_return(site, home, browse, expect):
    timers = Timers(home)
    with Sandbox(home, "real") as jarvis:
        page = browse(site.link, "phone")
        send(page, "Set an egg timer for 2 seconds")
        page.get_by_role("button", name="Memories").click()
        until(lambda: page.evaluate("sound.playing"), "the ring")
        expect(page.locator("#ringing")).to_contain_text("egg")
        expect(page).to_have_title(re.compile("egg"))
        sentence = page.locator("#ringing p").inner_text()
        for _ in ("the first round", "the second"):
            jarvis.wait_for("state", state="speaking")
        page.get_by_role("button", name="Snooze").click()
        until(lambda: not page.evaluate("sound.playing"), "silence")
        expect(page.locator("#timers li")).to_contain_text(re.compile(r"egg4:\d\d"))
        page.get_by_label("Cancel egg").click()
        expect(page.locator("#timers li")).to_have_count(0)
        assert timers.list() == []
        expect(page.locator(".assistant", has_text=sentence)).to_have_count(1)

        page.goto("about:blank")
        jarvis.plug("speaker", False)
        jarvis.skip_events()
        Timers(home, source="browser").start(1, now(), "rice")
        Missed(home).add(Happening("filed", now() - timedelta(hours=1), "Filed the gas bill."))
        jarvis.wait_for("ringing")
        page.goto(site.address)
        expect(page.locator("#missed li")).to_contain_text(["Filed the gas bill."])
        expect(page.locator("#ringing")).to_contain_text("rice")
        page.get_by_role("button", name="Seen").click()
        page.get_by_role("button", name="Dismiss").click()
        expect(page.locator("#ringing")).to_be_hidden()
        expect(page.locator("#missed")).to_be_hidden()
        until(lambda: not Missed(home).read(), "nothing to be left")


def test_a_question_of_consent_shows_the_exact_action_and_its_buttons_answer_it(site, home, browse, expect, tmp_path):
    (victim := tmp_path / "**a**.txt").touch()
    removal = Use("run_command", {"argv": ["rm", str(victim)]})
    with MessagesServer(removal, "Well.", removal, "Well.") as model:
        jarvis = Sandbox(home, "real", {"ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_API_KEY": "test"})
        jarvis.configure("conversation", mine_facts=False)
        with jarvis:
            page = browse(site.link, "phone")
            for answer in ("No", "Yes"):
                assert victim.exists()
                send(page, "Tidy up the place")
                expect(page.locator("#question li")).to_have_text(f"Run rm '{victim}'")
                page.reload()
                page.get_by_role("button", name=answer, exact=True).click()
                jarvis.wait_for("heard", text=answer.lower())
                jarvis.wait_for("done")
                expect(page.locator("#question")).to_be_hidden()
            assert not victim.exists()


def test_an_old_link_does_not_sign_out(site, home, browse, expect):
    Facts(home).add("A private matter")
    old = site.link
    access.renew(home)
    page = browse(site.link)
    expect(page.locator("#memories")).to_contain_text("A private matter")
    page.goto(old)
    expect(page.locator("#notice")).to_contain_text("still signed in")
    page.reload()
    expect(page.locator("#memories")).to_contain_text("A private matter")


def test_a_new_token_signs_out_at_once(site, home, browse, expect, monkeypatch):
    monkeypatch.setattr(relay, "HEARTBEAT_SECONDS", 3600)  # So that a check at each heartbeat would come too late.
    Facts(home).add("A private matter")
    with Sandbox(home):
        page = browse(site.link)
        expect(page.locator("#state")).to_have_text("idle")
        expect(page.locator("#memories")).to_contain_text("A private matter")
        access.renew(home)
        expect(page.locator("#sign-in")).to_be_visible()
        assert "private" not in page.content() + page.evaluate("JSON.stringify(localStorage)")


def test_the_notice_of_an_outage_goes_when_he_is_back(site, home, browse, expect):
    page = browse(site.link)
    send(page, "anyone there?")
    expect(page.locator("#notice")).to_contain_text("not running")
    with Sandbox(home):
        expect(page.locator("#state")).to_have_text("idle")
        expect(page.locator("#notice")).to_be_empty()
        expect(page.locator("#outage")).to_be_empty()
        expect(page.get_by_label("Message")).to_have_value("anyone there?")


def test_the_daemon_that_serve_started_is_started_again_when_it_dies(home, playwright, open_in, expect):
    with served() as link:
        page = open_in(playwright.chromium.launch(**chromium_options()), link)
        expect(page.locator("#state")).to_have_text("idle")
        os.kill(first := record.read(home.run).owner, signal.SIGKILL)
        until(lambda: record.read(home.run).owner != first and home.socket.exists(), "another daemon")
        expect(page.locator("#state")).to_have_text("idle")
        send(page, "Set a timer for 1 second")
        expect(page.locator("#ringing")).to_be_visible()
        until(lambda: page.evaluate("sound.playing"), "the ring, though this daemon has no ears")


def test_on_a_phone_it_can_be_installed_and_every_target_suits_a_finger(site, home, browse, expect):
    Todos(home).add("Tea")
    Facts(home).add("Likes rain")
    Timers(home).start(600, now())
    Missed(home).add(Happening("filed", now(), "Filed the gas bill."))
    page = browse(site.link, "phone")
    expect(page.locator("#timers li, #missed li, .words")).to_have_count(4)
    for view in ("Talk", "Memories", "Lists"):
        page.get_by_role("button", name=view).click()
        if view == "Lists":
            page.get_by_label("Date and priority of Tea").click()
        assert page.evaluate(SMALL_TARGETS) == []
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    manifest = page.evaluate("fetch(document.querySelector('[rel=manifest]').href).then((answer) => answer.json())")
    assert (manifest["display"], manifest["start_url"]) == ("standalone", "/")
    width = "(src) => fetch(src).then((answer) => answer.blob()).then(createImageBitmap).then(({ width }) => width)"
    assert {page.evaluate(width, icon["src"]) for icon in manifest["icons"]} == {512}
