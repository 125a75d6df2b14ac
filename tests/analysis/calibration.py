"""How often does each kind of 95% interval hold the truth? Many small runs of real games tell.

The truth comes from symmetry where there is one, and otherwise from one far longer run.
"""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import simulator
from simulator.policies.catalog import load_plugins
from simulator.runs.execution.progress import Progress
from simulator.runs.execution.runner import Runner
from simulator.runs.matches.match_player import MatchPlayer

LEAST, MOST = 0.935, 0.97
LONGER = 500
TRUTH_SEED = 10**12
EARLY = {"precision", "until_decided"}

HIGH, PAIRS = "lowest:swap=high", "lowest:swap=pairs"


class Kind(NamedTuple):
    name: str
    read: Callable
    """Given a run's JSON, the (value, interval) pairs that must all hold."""

    truth: float | None = None
    sequential: bool = False


class Trial(NamedTuple):
    command: Callable
    arguments: tuple
    options: dict
    kinds: list[Kind]

    def study(self, **changes):
        """What the command would carry out. Checking it anew would take longer than its games."""
        with patch(f"{self.command.__module__}.execute", lambda study, *_, **__: study):
            return self.command(*self.arguments, **self.options | changes)

    def truths(self, longer):
        if all(kind.truth is not None for kind in self.kinds):
            return [[kind.truth] for kind in self.kinds]
        fixed = dict.fromkeys(EARLY & set(self.options))
        [found] = findings(self.study(games=self.options["games"] * longer, **fixed), [TRUTH_SEED])
        return [
            [value if kind.truth is None else kind.truth for value, _ in kind.read(found)]
            for kind in self.kinds
        ]


class Brisk(Runner):
    """A runner with no workers, and with tables that stay set up from one seed to the next."""

    def __init__(self, chunk_deals):
        super().__init__(0, None, Progress(False))
        self._chunk_deals, self._dealers = chunk_deals, {}

    def run(self, matches, deals, reduce):
        dealers = list(map(self._dealer, matches))
        for start in range(0, len(deals), self._chunk_deals):
            chunk = deals[start : start + self._chunk_deals]
            yield reduce([dealer.play(dealer.match.games_of(chunk)) for dealer in dealers])

    def _dealer(self, match):
        key = tuple(match.options())
        dealer = self._dealers[key] = self._dealers.get(key) or MatchPlayer(match, self.seed)
        dealer.table.run.seed = self.seed
        return dealer


def findings(study, seeds, chunk_deals=10_000):
    runner = Brisk(chunk_deals)
    for seed in seeds:
        runner.seed = seed
        yield study.run(runner).to_dict()


def pair(fields, name):
    return fields[name], fields[f"{name}_ci"]


def at(*path):
    def read(found):
        for step in path[:-1]:
            found = found[step]
        return [pair(found, path[-1])]

    return read


def mean(name):
    return lambda found: [(found["means"][name], found["means_ci"][name])]


def entrant(label, name):
    return lambda found: [pair(row, name) for row in found["entrants"] if row["strategy"] == label]


def pairing(label, opponent):
    def read(found):
        rows = {(row["strategy"], row["opponent"]): row for row in found["pairings"]}
        return [pair(rows[label, opponent], "ahead_rate")]

    return read


def sweep_differences(found):
    return [pair(point, "difference") for point in found["points"][1:]]


def measure(name):
    return at("variants", 1, "measures", name, "value")


def variant_differences(found):
    return [pair(each, "difference") for each in found["variants"][1]["measures"].values()]


DIFFERENCE = at("difference")

TRIALS = [
    Trial(
        simulator.simulate,
        ("palace", "lowest"),
        {"players": 3, "games": 500, "keep_games": False},
        [
            Kind("`simulate`: a win rate", at("players", 0, "win_rate"), 1 / 3),
            Kind("`simulate`: a mean place", at("players", 0, "mean_place"), 2),
            Kind("`simulate`: a mean length", mean("moves")),
        ],
    ),
    Trial(
        simulator.simulate,
        ("palace", "lowest"),
        {"rules": "standard:max_moves=60", "games": 300, "keep_games": False},
        [Kind("`simulate`: a win rate with many ties", at("players", 0, "win_rate"))],
    ),
    Trial(
        simulator.simulate,
        ("rummy", "greedy"),
        {"games": 100, "keep_games": False},
        [Kind("`simulate`: a mean Rummy score", at("players", 0, "mean_score"))],
    ),
    Trial(
        simulator.compare,
        ("palace", HIGH, PAIRS),
        {"against": "lowest", "players": 3, "games": 300},
        [Kind("`compare`: a difference", DIFFERENCE), Kind("`compare`: A's figure", at("a"))],
    ),
    Trial(
        simulator.compare,
        ("palace", "lowest:play=split,play.split_from=14", "lowest"),
        {"games": 1000},
        [Kind("`compare`: strategies that seldom differ", DIFFERENCE)],
    ),
    Trial(
        simulator.compare,
        ("palace", HIGH, "lowest"),
        {"precision": 0.04, "games": 1000},
        [Kind("`compare --precision`", DIFFERENCE)],
    ),
    Trial(
        simulator.compare,
        ("palace", HIGH, "lowest"),
        {"until_decided": True, "games": 1000},
        [Kind("`compare --until-decided`", DIFFERENCE, sequential=True)],
    ),
    Trial(
        simulator.compare,
        ("palace", "lowest:swap=turned", "lowest"),
        {"until_decided": True, "games": 2000},
        [Kind("`compare --until-decided`: no verdict between equals", DIFFERENCE, 0, True)],
    ),
    Trial(
        simulator.compare,
        ("rummy", "greedy:discard=safe", "greedy"),
        {"metric": "mean_score", "games": 100},
        [Kind("`compare`: a difference in Rummy scores", DIFFERENCE)],
    ),
    Trial(
        simulator.compare,
        ("rummy", "greedy:discard=safe", "greedy"),
        {"metric": "mean_score", "until_decided": True, "games": 256},
        [Kind("`compare --until-decided`: Rummy scores", DIFFERENCE, sequential=True)],
    ),
    Trial(
        simulator.sweep,
        ("palace", "lowest"),
        {"vary": "swap=high,pairs,keep_wilds", "games": 300},
        [
            Kind("`sweep`: one setting", at("points", 1, "win_rate")),
            Kind("`sweep`: all differences at once", sweep_differences),
        ],
    ),
    Trial(
        simulator.tournament,
        ("palace", [HIGH, PAIRS, "lowest", "lowest:offer=never"]),
        {"players": 3, "games": 600},
        [
            Kind("`tournament`: a rating", entrant(HIGH, "rating")),
            Kind("`tournament`: a win rate", entrant("lowest", "win_rate")),
            Kind("`tournament`: a pairing", pairing(HIGH, "lowest")),
        ],
    ),
    Trial(
        simulator.variants,
        ("palace", ["standard", "standard:lower=7"]),
        {"random": "lowest", "sensible": PAIRS, "strong": HIGH, "games": 800},
        [
            Kind("`variants`: the tail", measure("tail")),
            Kind("`variants`: seat advantage", measure("seat_advantage")),
            Kind("`variants`: skill", measure("skill_strong")),
            Kind("`variants`: all differences at once", variant_differences),
        ],
    ),
]


def load_turned():
    load_plugins(Path(__file__).with_name("turned.py"))


def coverage(trial, seeds, longer=LONGER):
    """For each of the trial's kinds, the share of the seeds on which it held."""
    truths, held = trial.truths(longer), [0] * len(trial.kinds)
    chunk_deals = trial.options["games"] // (16 if EARLY & set(trial.options) else 1)
    for found in findings(trial.study(), seeds, chunk_deals):
        for index, (kind, truth) in enumerate(zip(trial.kinds, truths, strict=True)):
            pairs = zip(kind.read(found), truth, strict=True)
            held[index] += all(low <= true <= high for (_, (low, high)), true in pairs)
    return [count / len(seeds) for count in held]


def main():
    parser = argparse.ArgumentParser("scripts/coverage", description=__doc__)
    parser.add_argument("--seeds", type=int, default=4000, help="how many runs of each kind")
    parser.add_argument("--only", default="", help="only kinds with this in their name")
    chosen = parser.parse_args()
    load_turned()
    print("| interval | games a run | holds |\n|---|---|---|")
    missed = False
    for trial in TRIALS:
        if any(chosen.only in kind.name for kind in trial.kinds):
            for kind, share in zip(trial.kinds, coverage(trial, range(chosen.seeds)), strict=True):
                miss = share < LEAST or (share > MOST and not kind.sequential)
                missed |= miss
                cap = "up to " * bool(EARLY & set(trial.options))
                cells = (kind.name, f"{cap}{trial.options['games']:,}", f"{share:.1%}")
                print(f"| {' | '.join(cells)}{' **missed**' * miss} |", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
