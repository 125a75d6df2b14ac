"""Runs in any release's Python: reads a question a line, and prints what the answer cost.

It uses only what the manual of 0.2 shows.
"""

import json
import statistics
import sys
import time
from collections.abc import Iterable, Iterator
from typing import Any

import simulator

QUIET: dict[str, Any] = {"seed": 1, "progress": False}
POSITIONS: dict[str, list[dict[str, Any]]] = {
    "palace": [
        {"cards": "3 7 K 2 10 A"},
        {"cards": "3 7 K 2 10 A", "players": 4},
        {"hand": "4 4 10 K", "pile": "3 3 4", "stock": 6, "their_face_up": "5 9 A"},
        {"hand": "3 5 9 J J", "pile": "4 5", "stock": 20},
    ],
    "rummy": [
        {"hand": "5h 6h 9c 9d Ks Qd 2c", "pile": "7h Jc 9s", "players": 3},
        {"hand": "5h 6h 9c 9d Ks Qd 2c 3d 4s 8s 10h Jd Ac", "pile": "7h Jc 9s"},
        {"hand": "5h 6h 9c 9d Ks Qd 2c 4s", "pile": "Kh Kd", "decision": "discard", "players": 3},
    ],
}
METRICS = {"palace": "win_rate", "rummy": "mean_lead"}
RULES = {"palace": "standard", "rummy": "standard:target=150"}
SEATS = {"palace": ("lowest:swap=high", "expert"), "rummy": ("greedy", "expert")}
HINTS = 8


def _width(intervals: Iterable[Any]) -> float:
    """The root of their mean square, which is what time buys."""
    return float(statistics.fmean((high - low) ** 2 for low, high in intervals) ** 0.5)


def _played(game: str) -> Any:
    """The same game in every release."""
    played = simulator.new_game(game, rules=RULES[game], seed=2)
    while not played.over:
        played.step(SEATS[game][played.seat or 0])
    return played


def advise(game: str) -> float:
    """The width of the runner-up's gap."""
    answers = (
        simulator.advise(game, each, metric=METRICS[game], **QUIET).to_dict()
        for each in POSITIONS[game]
    )
    return _width(each["choices"][1]["difference_ci"] for each in answers)


def review(game: str) -> float:
    """The width of a cost."""
    found = simulator.review(_played(game), **QUIET).to_dict()
    costs = (each["cost_ci"] for each in found["decisions"])
    return _width(each for each in costs if each[0] < each[1])


def _choices(played: Any) -> Iterator[Any]:
    games = map(played.before, range(len(played.history)))
    return (each for each in games if len(each.legal_actions()) > 1)


def hints(game: str) -> float:
    """The width of the best choice's lead, at points all through a game."""
    games = list(_choices(_played(game)))
    spread = (games[at * len(games) // HINTS] for at in range(HINTS))
    return _width(lead[1:] for each in spread if (lead := simulator.hint(each, **QUIET).lead))


def play(game: str, seat: str, players: int, games: int) -> float:
    """The real decisions that were made."""
    terms: dict[str, Any] = {"players": players, "games": games, "threads": 1, "keep_games": False}
    return float(simulator.simulate(game, seat, **terms, **QUIET).to_dict()["means"]["decisions"])


if __name__ == "__main__":
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        started, used = time.perf_counter(), time.process_time()
        figure = globals()[name](*arguments)
        print(time.perf_counter() - started, time.process_time() - used, figure, flush=True)
