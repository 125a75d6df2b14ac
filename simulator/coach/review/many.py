"""Many reviews together: each player's mean cost, and the kinds of mistake that cost most."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes as Axes
from pandas import DataFrame as DataFrame

from simulator.analysis.display import charts
from simulator.analysis.display.blocks import Block, Picture, Scale, Table
from simulator.analysis.display.figures import figure
from simulator.analysis.shared.result import Result, frame_columns, json_fields, tidy
from simulator.analysis.statistics.intervals import UNKNOWN, Estimate, clustered_mean
from simulator.coach.judgements import Judgement, total
from simulator.core.contract.game import Game
from simulator.core.notation.errors import counted, printable
from simulator.interactive.game import UNNAMED

_MOST_KINDS = 5
_MOST_GAMES_LISTED = 30


class KindCost(NamedTuple):
    moves: int
    cost: float
    """Of those moves together."""


class SeatSummary(NamedTuple):
    row: Mapping[str, Any]
    """As a review's `seats` has it."""
    mean_cost: Estimate
    kinds: Mapping[str, KindCost]


class GameSummary(NamedTuple):
    file: str
    game: Game
    metric: str
    unit: str
    is_rate: bool
    seats: Sequence[SeatSummary]


def costs_by_kind(judged: Iterable[Judgement]) -> dict[str, KindCost]:
    """Each cost is from games that played no part in finding the better move, so sums are fair."""
    return added_kinds({each.kind: KindCost(1, each.cost.value)} for each in judged if each.kind)


def added_kinds(parts: Iterable[Mapping[str, Sequence[float]]]) -> dict[str, KindCost]:
    """The dearest first."""
    moves, costs = Counter[str](), defaultdict[str, float](float)
    for kind, (count, cost) in (each for part in parts for each in part.items()):
        moves[kind] += int(count)
        costs[kind] += cost
    return {
        kind: KindCost(moves[kind], costs[kind])
        for kind in sorted(costs, key=lambda each: -costs[each])
    }


class Player(NamedTuple):
    """All the seats of one label, in games of one kind and metric."""

    label: str
    like: GameSummary
    seats: Sequence[tuple[int, SeatSummary]]
    """Each with the index of its game."""

    @property
    def decisions(self) -> int:
        return sum(each.row["decisions"] for _, each in self.seats)

    @property
    def games(self) -> int:
        return len({index for index, _ in self.seats})

    @property
    def mean_cost(self) -> Estimate:
        """Of several games, the interval also allows for how they differ."""
        counts = np.array([each.row["decisions"] for _, each in self.seats])
        if not counts.any():
            return UNKNOWN
        parts = (
            total([each.mean_cost], count)
            for (_, each), count in zip(self.seats, counts, strict=True)
        )
        mean = total(parts, 1 / counts.sum())
        if self.games == 1:
            return mean
        _, games = np.unique([index for index, _ in self.seats], return_inverse=True)
        sums = np.bincount(games, counts * [each.mean_cost.value for _, each in self.seats])
        half = max(clustered_mean(sums, np.bincount(games, counts), False).margin, mean.margin)
        return Estimate(mean.value, mean.value - half, mean.value + half)

    @property
    def kinds(self) -> dict[str, KindCost]:
        return added_kinds(each.kinds for _, each in self.seats)

    def row(self, fields: Any) -> dict[str, Any]:
        named = {"label": self.label, "game": self.like.game.name, "metric": self.like.metric}
        counts = {"games": self.games, "decisions": self.decisions}
        return named | counts | dict(fields({"mean_cost": self.mean_cost}))


def players_of(games: Sequence[GameSummary]) -> list[Player]:
    found: dict[tuple[str, str, str], list[tuple[int, SeatSummary]]] = {}
    for index, game in enumerate(games):
        for seat in game.seats:
            found.setdefault((game.game.name, game.metric, seat.row["label"]), []).append(
                (index, seat)
            )
    return [Player(key[-1], games[seats[0][0]], seats) for key, seats in found.items()]


def over_games(games: Sequence[GameSummary]) -> dict[str, Any]:
    """The fields of JSON that one review and many both have."""
    return {
        "reviews": [
            {
                "file": each.file,
                "game": each.game.name,
                "metric": each.metric,
                "seats": [seat.row for seat in each.seats],
            }
            for each in games
        ],
        "by_player": [
            each.row(json_fields)
            | {"kinds": [{"kind": kind, **cost._asdict()} for kind, cost in each.kinds.items()]}
            for each in players_of(games)
        ],
    }


class Reviews(Result):
    def __init__(self, games: Sequence[GameSummary], seed: int, partial: bool) -> None:
        super().__init__(seed, partial)
        self._games, self._players = games, players_of(games)

    def summary(self) -> "DataFrame":
        """A row for each player, game and metric, with the mean cost of a decision."""
        return tidy(each.row(frame_columns) for each in self._players)

    def to_dict(self) -> dict[str, Any]:
        return {**self._header(), **over_games(self._games)}

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """The first player's mean cost, game by game. A person's comes before any other."""
        return self._plot(self._people()[0], ax)

    def _plot(self, player: Player, ax: "Axes | None") -> "Axes":
        title, scale = (
            f"{printable(player.label)}: mean cost, game by game",
            Scale("Mean cost", player.like.is_rate, True),
        )
        places, line = (
            [index + 1 for index, _ in player.seats],
            [each.mean_cost for _, each in player.seats],
        )
        return charts.curves(
            ax, title, player.like.game.title, "Game", places, {"": line}, scale, 0
        )

    def _people(self) -> list[Player]:
        return [each for each in self._players if each.label == UNNAMED] or self._players[:1]

    def _pictures(self) -> Sequence[Picture]:
        return [
            Picture("Mean cost, game by game", partial(self._plot, each)) for each in self._people()
        ]

    def _blocks(self) -> Sequence[Block]:
        remarks = (
            "A cost is what a move gives up against the best. Intervals are 95%, and a player's "
            "allows for how games differ. Different metrics are never pooled."
        )
        rows = [
            [
                printable(each.label),
                each.like.game.title,
                each.like.unit,
                f"{each.games:,}",
                f"{each.decisions:,}",
                _cost(each.like, each.mean_cost),
            ]
            for each in self._players
        ]
        header = ["Player", "Game", "Unit", "Games", "Decisions", "Mean cost"]
        heading = self._with_seed(f"{counted(len(self._games), 'game')} reviewed")
        return [
            heading,
            Table("By player", header, rows, 3),
            *self._kinds(),
            *self._by_game(),
            remarks,
        ]

    def _kinds(self) -> Iterator[Table]:
        for player in self._people():
            scale = (100 if player.like.is_rate else 1) / player.games
            dearest = [each for each in player.kinds.items() if each[1].cost > 0][:_MOST_KINDS]
            if rows := [
                [kind, f"{moves:,}", f"{scale * cost:.3g}"] for kind, (moves, cost) in dearest
            ]:
                title = f"What cost {printable(player.label)} most in {player.like.game.title}"
                yield Table(
                    title,
                    ["Kind of move", "Moves", f"Cost a game, roughly ({player.like.unit})"],
                    rows,
                )

    def _by_game(self) -> Iterator[Block]:
        rows = [
            [
                printable(game.file[::-1])[::-1],  # Paths differ at their ends.
                printable(seat.row["label"]),
                str(seat.row["mistakes"]),
                _cost(game, seat.mean_cost),
            ]
            for game in self._games[-_MOST_GAMES_LISTED:]
            for seat in game.seats
        ]
        yield Table("By game", ["File", "Player", "Mistakes", "Mean cost"], rows, 2)
        if len(self._games) > _MOST_GAMES_LISTED:
            yield f"Those are the last {_MOST_GAMES_LISTED} games. --format json has them all."


def _cost(game: GameSummary, cost: Estimate) -> str:
    return figure(cost, percent=game.is_rate).replace("%", "")
