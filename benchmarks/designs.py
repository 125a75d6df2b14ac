"""Checks `design` in a space that is small enough to try in full. A missed target exits with 1."""

import itertools
import math
import statistics
import sys
from collections.abc import Iterator
from typing import Any

import simulator
from benchmarks.measuring import Ratio, print_table

SPACE: dict[str, list[Any]] = {
    "stock": [4, 12],
    "hand_size": [2, 4],
    "out_of_turn": ["never", "match"],
    "skip": [8],
    "lower": [7],
    "transparent": [3],
    "four_burns": [False],
}
TABLE: dict[str, Any] = {"seats": ["lowest", "lowest:swap=high"], "players": 3, "progress": False}
MOST_KEYS, GAMES, SEEDS = 3, 2000, 200
TRUTH: dict[str, Any] = {"games": 100 * GAMES, "seed": 10**12}

Changes = frozenset[tuple[str, Any]]


def candidates() -> Iterator[Changes]:
    for count in range(MOST_KEYS + 1):
        for keys in itertools.combinations(SPACE, count):
            for values in itertools.product(*(SPACE[key] for key in keys)):
                yield frozenset(zip(keys, values, strict=True))


def truth_of(changes: Changes) -> dict[str, float]:
    """As in `design`, a length is that of the finished games."""
    rows = simulator.simulate("palace", rules=dict(changes), **TABLE, **TRUTH).games
    rows = rows[rows.entry == 0]
    return {"win_rate[0]": rows.win.mean(), "moves": rows.moves[rows.finished].mean()}


def changes_of(design: dict[str, Any]) -> Changes:
    """A key of ranks comes back as a list."""
    return frozenset(
        (key, each[0] if isinstance(each, list) else each)
        for key, each in design["changes"].items()
    )


def checks() -> Iterator[Ratio]:
    truths = {each: truth_of(each) for each in candidates()}
    terms: dict[str, Any] = {"want": "win_rate[0]=max", "change": SPACE, "games": GAMES}
    runs = [simulator.design("palace", seed=n, **terms, **TABLE).to_dict() for n in range(SEEDS)]
    answers = [(run["designs"][0], truths[changes_of(run["designs"][0])]) for run in runs]

    best = max(each["win_rate[0]"] for each in truths.values())
    margin = 1.96 * math.sqrt(2 * best * (1 - best) / GAMES)  # of a gap, in a full trial
    gaps = [best - truth["win_rate[0]"] for _, truth in answers]
    detail = f"{SEEDS} seeds, within {margin:.3f}; the mean gap is {statistics.fmean(gaps):.3f}"
    share = statistics.fmean(gap <= margin for gap in gaps)
    yield Ratio("share of answers that cannot be told from the best", share, detail, at_least=0.9)

    played = max(run["games_played"] for run in runs)
    detail = f"{played:,} games, and {GAMES:,} for each of {len(truths)} candidates"
    yield Ratio("games, against trying all", played / GAMES / len(truths), detail, at_most=0.2)

    for name in ("win_rate[0]", "moves"):
        ends = [(*design["measures"][name]["value_ci"], truth[name]) for design, truth in answers]
        held = statistics.fmean(low <= truth <= high for low, high, truth in ends)
        yield Ratio(f"the answer's interval of `{name}` holds", held, f"{SEEDS} seeds", 0.91)


if __name__ == "__main__":
    sys.exit(print_table(checks()))
