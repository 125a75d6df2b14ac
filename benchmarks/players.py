"""What the strong players cost, against each game's plainest, at two players."""

from collections.abc import Iterator
from typing import NamedTuple

from benchmarks.measuring import Ratio, fastest, simulation

_ROUNDS = 3


class Players(NamedTuple):
    game: str
    plain: str
    plain_games: int  # each count is a second's worth or so
    expert_games: int
    search_games: int
    least_expert_speed: float
    most_search_cost: float


_PLAYERS = (
    Players("palace", "lowest", 500_000, 150_000, 100, 0.25, 20_000),
    Players("rummy", "greedy", 30_000, 6_000, 6, 0.15, 50_000),
)


def measure() -> Iterator[Ratio]:
    for each in _PLAYERS:
        times = fastest(
            simulation(each.game, each.plain, games=each.plain_games),
            simulation(each.game, "expert", games=each.expert_games),
            simulation(each.game, ["search", "expert"], games=each.search_games),
            rounds=_ROUNDS,
        )
        counts = each.plain_games, each.expert_games, each.search_games
        plain, expert, search = (games / taken for games, taken in zip(counts, times, strict=True))
        yield Ratio(
            f"{each.game}, `expert` in both seats: speed against `{each.plain}`",
            expert / plain,
            f"{expert:,.0f} and {plain:,.0f} games a second",
            at_least=each.least_expert_speed,
        )
        yield Ratio(
            f"{each.game}, `search` against `expert`: time against `{each.plain}`",
            plain / search,
            f"{search:,.1f} and {plain:,.0f} games a second",
            at_most=each.most_search_cost,
        )
