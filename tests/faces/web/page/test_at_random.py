"""Two pages and a hand editor change the lists at random, on connections that drop before and after a request.

Every wording and date that is written is unique. At the end each must still be there, or have been replaced by somebody
who was looking at it, or have been shown in a question. More seeds: SEEDS=1,2,3 pytest --real THIS_FILE.
"""

import os
import random
import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import count

import pytest

from jarvis.core import files
from jarvis.skills.lists.store import Todos
from jarvis.testing import until

pytestmark = [pytest.mark.real, pytest.mark.parametrize("browser", ["chromium"], indirect=True)]

STEPS = 90
START = (
    "## Alpha\n- [ ] #1 Staple\n- [ ] #2 item1 w1\n- [x] #3 item2 w2\n\n## Beta\n- [ ] #4 Staple\n- [ ] #5 item3 w3\n"
)
LINE = re.compile(r"(?m)^ *- \[(.)\] (?:#\d+ )?(item\d+) (w\d+)(?: \(due (\d{4})-01-01\))?.*\n")

LOSSY = """(seed) => {
  const chance = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  network.fate = () => (network.isDown ? "there" : ["there", "back"][Math.floor(chance() * 5)]);
}"""

LOOK = """void (window.look = (row) => [
  row.querySelector("[type=checkbox]").checked ? "x" : "o",
  ...row.querySelector(".words").textContent.split(" "),
  row.querySelector("[type=date]").value.slice(0, 4),
])"""

# One act of a user, in one go, so that what it returns as seen is what was on the screen.
ACT = """({ kind, list, choice, number }) => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const of = (choices, share) => choices[Math.floor(share * choices.length)];
  const set = (control, value) => { control.value = value; control.dispatchEvent(new Event("change")); };
  of(all("#lists button").slice(1), list).click();
  const before = all("#todos li").filter((row) => row.textContent.includes("item"));
  const seen = new Map(before.map((row) => [row, look(row)]));
  const row = of(before, choice);
  const question = row?.querySelector(".refusal:not([hidden])");
  if (kind === "add") {
    document.querySelector("#todos form").text.value = `item${number} w${number}`;
    document.querySelector("#todos form").requestSubmit();
    return { kind, seen: [] };
  }
  if (!row) return { kind: "nothing", seen: [] };
  if (question) {
    const asked = `${seen.get(row).join(" ")} ${question.firstElementChild.textContent}`;
    question.querySelector(asked.includes("changed elsewhere") && number % 2 ? ".insist" : ".give-up").click();
    return { kind: "answer", seen: [], asked };
  }
  const words = row.querySelector(".words");
  if (kind === "reword") {
    words.dispatchEvent(new Event("input"));
    words.textContent = `${seen.get(row)[1]} w${number}`;
    words.dispatchEvent(new Event("blur"));
  }
  if (kind === "date") set(row.querySelector("[type=date]"), `${number}-01-01`);
  if (kind === "tick") row.querySelector("[type=checkbox]").click();
  const otherList = all("option", row).slice(-2).find(({ selected }) => !selected);
  if (kind === "move") set(row.querySelector(".list"), otherList.value);
  if (kind === "delete") row.querySelector(".remove").click();
  if (kind === "clear") document.querySelector("#clear").click();
  const acted = ["delete", "clear"].includes(kind) ? before.filter((row) => !row.isConnected) : [row];
  return { kind, seen: acted.map((row) => seen.get(row)) };
}"""

QUESTIONS = """() => [...document.querySelectorAll("#lists button")].flatMap((list) => {
  list.click();
  const questions = [...document.querySelectorAll("#todos .refusal:not([hidden]) p")];
  return questions.map((question) => `${look(question.closest("li")).join(" ")} ${question.textContent}`);
})"""
UNSENT = (
    "Object.entries(localStorage).some(([key, text]) => key.startsWith('change to') && !/clash|refusal/.test(text))"
)


@dataclass
class Ledger:
    """An item is (x or o, name, words, year), and a value is (name, one of the other three)."""

    written: set = field(default_factory=set)
    replaced: set = field(default_factory=set)
    asked: list = field(default_factory=list)
    deleters: dict = field(default_factory=dict)
    writers: dict = field(default_factory=dict)

    def note(self, who, kind, seen, number, asked=None):
        if asked:
            self.asked.append(asked)
        if kind == "add":
            self.written.add((f"item{number}", f"w{number}"))
        for mark, name, words, year in seen:
            changes = {"reword": (words, f"w{number}"), "date": (year, str(number)), "tick": (mark, "xo"[mark == "x"])}
            if kind in changes:
                self.replaced.add((name, changes[kind][0]))
                self.written.add((name, changes[kind][1]))
                self.writers.setdefault(name, set()).add(who)
            elif kind in ("delete", "clear"):
                self.replaced |= {(name, value) for value in (mark, words, year)}
                self.deleters[name] = who

    def lost(self, items):
        standing = {(name, value) for mark, name, words, year in items for value in (mark, words, year)}
        return {
            (name, value)
            for name, value in self.written - standing - self.replaced
            if not any({name, value} <= shown_in(text) for text in self.asked)
        }

    def undeleted(self, items):
        """Only what somebody else changed may outlast its deletion."""
        return [
            name
            for _, name, *_ in items
            if name in self.deleters and self.writers.get(name, set()) <= {self.deleters[name]}
        ]


def shown_in(question):
    return set(re.findall(r"\w+", question.replace("not ticked", "o").replace("ticked", "x")))


def item_of(line):
    mark, name, words, year = line.groups("")
    return mark.replace(" ", "o"), name, words, year


def edit_by_hand(path, chance, kind, number):
    with files.locked(path):
        text, seen = path.read_text(), []
        line = chance.choice([*LINE.finditer(text)] or [None])
        if kind in ("move", "clear") or not line:
            kind, text = "rename", text.replace(chance.choice(re.findall(r"## .*\n", text)), f"## List {number}\n")
        elif kind == "add":
            text = f"{text[: line.end()]}- [ ] item{number} w{number}\n{text[line.end() :]}"
        else:
            mark, name, words, year = seen = item_of(line)
            new = {
                "reword": line[0].replace(f"{name} {words}", f"{name} w{number}"),
                "date": f"{line[0].rstrip().removesuffix(f' (due {year}-01-01)')} (due {number}-01-01)\n",
                "tick": line[0].replace(f"[{line[1]}]", "[ ]" if mark == "x" else "[x]"),
                "delete": "",
            }
            text = text.replace(line[0], new[kind])
        files.replace(path, text)
    return {"kind": kind, "seen": [seen] if seen else []}


@pytest.mark.parametrize("seed", [int(seed) for seed in os.environ.get("SEEDS", "1").split(",")])
def test_nothing_is_lost_doubled_or_overwritten_unasked(site, home, browse, expect, seed):
    chance, ledger, numbers, path = random.Random(seed), Ledger(), count(3000), Todos(home).path
    files.replace(path, START)
    pages = [browse(site.link), browse(site.link)]
    for page in pages:
        expect(page.locator("#lists button")).to_have_count(3)
        page.evaluate(LOOK)
        page.evaluate(LOSSY, chance.randrange(1, 2**31 - 1))

    for _ in range(STEPS):
        who, number = chance.randrange(3), next(numbers)
        kind = chance.choice(
            ["add", "add", "reword", "reword", "date", "date", "tick", "tick", "move", "delete", "clear"]
        )
        if who == len(pages):
            ledger.note(who, number=number, **edit_by_hand(path, chance, kind, number))
            continue
        if chance.random() < 0.2:
            pages[who].evaluate("network.isDown = !network.isDown")
        act = {"kind": kind, "list": chance.random(), "choice": chance.random(), "number": number}
        ledger.note(who, number=number, **pages[who].evaluate(ACT, act))
        if chance.random() < 0.7:
            until(lambda page=pages[who]: not page.evaluate("network.underWay"), "the answers")

    for page in pages:
        page.evaluate("network.fate = () => ''; dispatchEvent(new Event('online'))")
        until(lambda page=page: not page.evaluate(UNSENT), "every change to be sent")
        ledger.asked += page.evaluate(QUESTIONS)

    items = [item_of(line) for line in LINE.finditer(path.read_text())]
    assert [name for name, times in Counter(name for _, name, *_ in items).items() if times > 1] == []
    assert ledger.lost(items) == set()
    assert ledger.undeleted(items) == []
    assert len(Todos(home).lists()) == 2
    assert ledger.asked, "This seed brings no clash, and so proves little."
