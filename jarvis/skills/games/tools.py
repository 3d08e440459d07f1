"""Chance. It is a tool, since an action must give the same plan for the same words."""

import random
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from jarvis.tools.base import Context, declare
from jarvis.tools.results import Result, Wording

MOST_DRAWS = 10


@dataclass(frozen=True)
class Drawn(Result):
    numbers: list[int]
    asked: dict[str, Any]

    def reply(self, say: Wording) -> str:
        if self.asked["is_a_coin"]:
            return say(f"games.coin_{self.numbers[0]}")
        numbers = say.series([*map(str, self.numbers)])
        return say("games.total" if self.numbers[1:] else "games.number", numbers=numbers, total=sum(self.numbers))

    def topic(self) -> dict[str, Any]:
        return {"drawn": self.asked}


@declare("reads", when_locked="anyone", from_other_rooms=True, for_model=False)
def draw_numbers(
    context: Context,
    lowest: int = 1,
    highest: int = 2,
    count: Annotated[int, Field(ge=1, le=MOST_DRAWS)] = 1,
    is_a_coin: bool = False,
) -> Drawn:
    """Whole numbers at random."""
    numbers = [random.randint(lowest, highest) for _ in range(count)]
    return Drawn(numbers, {"lowest": lowest, "highest": highest, "count": count, "is_a_coin": is_a_coin})
