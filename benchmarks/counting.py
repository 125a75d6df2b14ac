"""What counters and recording cost, on one thread."""

from collections.abc import Callable, Iterator
from functools import partial
from statistics import median
from typing import Any

from benchmarks.measuring import Ratio, in_turns, simulation
from simulator import palace

SEATS = {"palace": "lowest", "rummy": "greedy"}
GAMES = {"palace": 200_000, "rummy": 50_000}
ROUNDS = 15


@palace.counter("swap")
def tens_at_the_swap(view: palace.View, action: int) -> int:
    return palace.count(view.hand + view.face_up, 10)


# By game: what is measured, the options of `simulate`, and the most that it may cost.
_CASES: dict[str, list[tuple[str, dict[str, str], float | None]]] = {
    "palace": [
        ("a counter of the swap", {"counts": "tens_at_the_swap"}, 1.1),
        ("a counter of the deal", {"counts": "tens_dealt"}, 1.1),
        ("a counter of every play", {"counts": "wilds_played"}, 1.1),
        ("a counter of the deal, and `by`", {"by": "tens_dealt"}, None),
        ("every play in `run.decisions`", {"record": "play"}, 3),
    ],
    "rummy": [
        ("a counter of the deal", {"counts": "aces_dealt"}, 1.1),
        ("a counter of every draw", {"counts": "deep_takes"}, 1.1),
        ("every draw in `run.decisions`", {"record": "draw"}, None),
    ],
}


def _with_frame(run: Callable[[], Any]) -> object:
    return run().decisions


def measure() -> Iterator[Ratio]:
    for game, cases in _CASES.items():
        games = GAMES[game]
        plain = simulation(game, SEATS[game], games=games)
        for name, options, most in cases:
            run = simulation(game, SEATS[game], games=games, **options)
            task = partial(_with_frame, run) if "record" in options else run
            costly, alone = in_turns(task, plain, rounds=ROUNDS)
            yield Ratio(
                f"{game}, {name}: time over the games alone",
                median(a / b for a, b in zip(costly, alone, strict=True)),
                f"{games / min(costly):,.0f} and {games / min(alone):,.0f} games a second",
                at_most=most,
            )
