"""Do reviews of some games tell three players apart? A missed target exits with 1."""

import argparse
import itertools
import sys
from collections.abc import Iterator

import simulator
from benchmarks.measuring import Ratio, print_table

BEST_FIRST = ["master", "lowest:swap=high", "random"]


def gaps(games: int, seed: int) -> Iterator[Ratio]:
    """Above 1, two neighbours' intervals do not overlap."""
    seats = BEST_FIRST[::-1]
    played = [simulator.replay("palace", seats, seed=seed, number=each) for each in range(games)]
    rows = simulator.review([*played], seed=seed + 1, progress=False).summary().set_index("label")
    costs, margins = rows["mean_cost"], (rows["mean_cost_high"] - rows["mean_cost_low"]) / 2
    for pair in itertools.pairwise(BEST_FIRST):
        better, worse = pair
        gap = (costs[worse] - costs[better]) / (margins[worse] + margins[better])
        detail = " and ".join(f"{costs[each]:.3f} ± {margins[each]:.3f}" for each in pair)
        name = f"{games} games, `{better}` and `{worse}`: the gap in mean cost over their margins"
        yield Ratio(name, gap, f"{detail} places", at_least=1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.reviews", description=__doc__)
    parser.add_argument("--games", type=int, default=40)
    parser.add_argument("--seed", type=int, default=2027)
    sys.exit(print_table(gaps(**vars(parser.parse_args()))))
