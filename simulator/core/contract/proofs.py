"""What can be proved of a choice: a result that holds against any play, whatever is hidden."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from simulator.core.contract.rollouts import PLACE, WIN

WON, DRAWN, LOST = "win", "draw", "loss"


class Proof(NamedTuple):
    outcome: str
    moves: int
    """At most so many end the game, or take the seat out of it. A draw has none."""
    place: float
    """The seat's, from 1. Those who draw share theirs."""

    @property
    def merit(self) -> int:
        """A quicker win is better. A choice with no proof has 0, as a draw does."""
        return _LONGEST - self.moves if self.outcome == WON else -int(self.outcome == LOST)

    def worth(self, metric: int, sides: int) -> float:
        """By WIN, LOSS or PLACE. A draw lies half-way between its two places."""
        if metric == PLACE:
            return self.place
        return max(2 - self.place if metric == WIN else self.place + 1 - sides, 0.0)


_LONGEST = 1 << 30

Prover = Callable[[Any, Any, Sequence[int], bool], list[Proof | None]]
"""Given (a table with its rules, a position, some legal actions, whether to compile)."""
