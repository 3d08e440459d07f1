"""What one turn costs with 100 and with 100,000 messages on disk: python -m bench.turn_cost [--turns N]

A turn is all that Jarvis does for a typed request: finding the conversation, logging, reading the window, and asking
the fake Messages server, which answers at once, through the real SDK. The two sizes take turns, so load hits both.
"""

import argparse
import json
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from datetime import datetime
from pathlib import Path

from jarvis.brain.mind import Brain, preload
from jarvis.core import keys
from jarvis.core.home import Home
from jarvis.core.turn import Request, ToolCall, ToolResult
from jarvis.memory.conversation import Conversations
from jarvis.testing.messages_server import MessagesServer
from jarvis.testing.model_server import Body

SIZES = (100, 100_000)
QUESTION = "Tell me something about the number {}"
ANSWER = "It is a perfectly ordinary number. I have nothing against it."
WORST_RATIO = 1.25


class LoggingOutlet:
    """An outlet that logs as the daemon does."""

    def __init__(self, log: Conversations, conversation: str, turn: str) -> None:
        self.log, self.where = log, (conversation, turn)

    def say(self, clause: str) -> None:
        self.log.add_clause(*self.where, clause)

    def recognized(self) -> None:
        pass

    def foresee(self, opening: str) -> None:
        pass

    def commit(self) -> None:
        pass

    def before_tool(self, call: ToolCall) -> None:
        self.log.add_tool_call(*self.where, call)

    def after_tool(self, call: ToolCall, result: ToolResult) -> None:
        self.log.add_tool_result(*self.where, call, result)


def furnish(root: Path, messages: int, url: str) -> Home:
    home = Home.under(root)
    keys.save(home, keys.ANTHROPIC, "fake")
    keys.save(home, keys.ANTHROPIC_URL, url)
    home.settings_file.write_text("[brain]\ndaily_tokens = 1_000_000_000\n")
    log, at = Conversations(home), datetime.now().astimezone().isoformat()
    with log.path(log.current(datetime.now(), 8)).open("a") as file:
        for number in range(messages // 2):
            for kind, text in (("user", QUESTION.format(number)), ("clause", ANSWER)):
                print(json.dumps({"type": kind, "turn": f"old{number}", "at": at, "text": text}), file=file)
    preload(home)
    return home


def take_turn(home: Home, number: int) -> None:
    log, request = Conversations(home), Request(QUESTION.format(number), f"new{number}")
    conversation = log.current(datetime.now(), 8)
    log.add_user(conversation, request.turn, request.text, request.source)
    if failure := Brain(home).answer(request, LoggingOutlet(log, conversation, request.turn)).failure:
        sys.exit(failure)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=100)
    turns = parser.parse_args().turns
    arrivals: list[float] = []
    to_server, whole = defaultdict(list), defaultdict(list)

    def reply(_: Body) -> str:
        arrivals.append(time.perf_counter())
        return ANSWER

    with tempfile.TemporaryDirectory() as folder, MessagesServer(default=reply) as server:
        homes = {size: furnish(Path(folder, str(size)), size, server.url) for size in SIZES}
        for number in range(turns):
            for size, home in homes.items():
                start = time.perf_counter()
                take_turn(home, number)
                whole[size].append((time.perf_counter() - start) * 1000)
                to_server[size].append((arrivals[-1] - start) * 1000)
    print(f"messages on disk   to the server   whole turn   (medians of {turns})")
    for size in SIZES:
        print(f"{size:16,}   {statistics.median(to_server[size]):10.1f} ms   {statistics.median(whole[size]):7.1f} ms")
    ratio = statistics.median(whole[SIZES[1]]) / statistics.median(whole[SIZES[0]])
    print(f"ratio {ratio:.2f}")
    sys.exit(ratio > WORST_RATIO)


if __name__ == "__main__":
    main()
