"""Do the intervals of games that are cut short cover what whole games give?

For each position, the coach's choice and one other are played on in both ways. What their figures
differ by, beyond luck, is the network's error. The coach's intervals must allow for that much.
"""

import argparse
import sys
from typing import Any

import pandas as pd

import simulator
from simulator.analysis.statistics.intervals import Z
from simulator.core.contract.game import find_game

TABLES = [
    ("palace", "play", 2, "win_rate"),
    ("palace", "swap", 2, "win_rate"),
    ("palace", "play", 4, "mean_place"),
    ("rummy", "draw", 2, "outlook"),
    ("rummy", "discard", 2, "outlook"),
    ("rummy", "discard", 2, "mean_lead"),
    ("rummy", "discard", 4, "outlook"),
]
_LEAST_COVERED = 0.95


def both_ways(
    name: str, decision: str, players: int, metric: str, count: int, seed: int
) -> list[pd.DataFrame]:
    """With as many games as the coach ever cuts short."""
    cutting = find_game(name).facets.network.cutting
    run: dict[str, Any] = {"seats": "master", "progress": False}
    share = 0.5 if decision == "swap" else 0.01
    sample = simulator.sample_positions(
        name, decision, count, players=players, share=share, seed=seed, **run
    )
    own = sample.chosen_by("master", seed=seed, progress=False)
    rivals = sample.choices[~own].groupby("position").sample(random_state=seed)
    run |= {"choices": rivals, "baseline": own, "metric": metric, "games": cutting.games}
    ways = [
        sample.evaluate(seed=seed + 1, **run),
        sample.evaluate(seed=seed + 2, cut=True, **run),
    ]
    return [each.summary().loc[rivals.index] for each in ways]


def judged(whole: pd.DataFrame, cut: pd.DataFrame, column: str) -> dict[str, float]:
    """In hundredths of the metric's unit. Whole games have their luck too, which is allowed for."""
    halves = [(each[f"{column}_high"] - each[f"{column}_low"]) / 2 for each in (whole, cut)]
    gaps, allowed = cut[column] - whole[column], (halves[0] ** 2 + halves[1] ** 2) ** 0.5
    beyond = (gaps**2 - (halves[0] / Z) ** 2).mean()
    return {
        "± whole": 100 * halves[0].mean(),
        "± cut": 100 * halves[1].mean(),
        "bias": 100 * gaps.mean(),
        "± needed": 100 * Z * max(beyond, 0) ** 0.5,
        "covered": 100 * (gaps.abs() <= allowed).mean(),
    }


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.cuts", description=__doc__)
    parser.add_argument("--positions", type=int, default=400, help="for each table")
    parser.add_argument("--seed", type=int, default=2027)
    asked, rows = parser.parse_args(), {}
    for table in TABLES:
        whole, cut = both_ways(*table, asked.positions, asked.seed)
        for column in ("value", "difference"):
            rows[*table, column] = judged(whole, cut, column)
    found = pd.DataFrame(rows).T
    print(found.to_string(float_format="{:.2f}".format))
    luck = 3 * (_LEAST_COVERED * (1 - _LEAST_COVERED) / asked.positions) ** 0.5
    return int(found["covered"].min() < 100 * (_LEAST_COVERED - luck))


if __name__ == "__main__":
    sys.exit(main())
