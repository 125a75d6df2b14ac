"""What can be measured of a strategy in each game, and how an unfinished game counts."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.analysis.display.blocks import Scale
from simulator.analysis.statistics.moments import Integers
from simulator.core.contract.game import Game
from simulator.core.engine.base_table import mean_place, share
from simulator.core.jit import Rows
from simulator.core.notation.errors import InputError, normal_name, quoted
from simulator.runs.matches.match import Batch


class Metric(NamedTuple):
    name: str
    label: str

    column: str
    """The field of the seat's row, or of the game's, that it is read from."""

    better: int
    """1 if more is better, -1 if less is, and 0 if it describes the game and not a strategy."""
    is_lead: bool = False
    """It is the seat's value less the mean of the other sides'."""

    @property
    def is_rate(self) -> bool:
        return self.column in ("won", "lost")

    @property
    def scale(self) -> Scale:
        return Scale(self.label, self.is_rate)

    def unit(self, players: int) -> int:
        """What `whole` multiplies by, so that whatever sides share in a tie stays whole."""
        if self.is_rate or self.is_lead:
            return math.lcm(*range(1, players + 1))
        return 2 if self.column == "place" else 1

    def whole(self, rows: Rows, players: int) -> Integers:
        values: Integers = rows[self.column].astype(np.int64)
        unit, ties = self.unit(players), np.arange(players + 1).clip(1)
        if self.is_rate:
            values *= share(unit, ties).astype(np.int64).take(rows["tied"])
        elif self.column == "place":
            values = (unit * mean_place(values, rows["tied"])).astype(np.int64)
        return values

    def bounds(self, sides: int) -> tuple[float, float]:
        if self.is_rate:
            return 0.0, 1.0
        return (1.0, float(sides)) if self.column == "place" else (-math.inf, math.inf)

    def difference_bounds(self, sides: int) -> tuple[float, float]:
        """Those of one figure less another."""
        least, most = self.bounds(sides)
        return least - most, most - least

    def fair_share(self, sides: int) -> float | None:
        """What each of a table of equals gets if every game is finished, where symmetry says."""
        if self.is_rate:
            return 1 / sides
        return (sides + 1) / 2 if self.column == "place" else None


COMEBACK = "comeback"
"""The one column of every game that is a rate, and not a count."""

WIN_RATE = Metric("win_rate", "Win rate", "won", 1)
LOSS_RATE = Metric("loss_rate", "Loss rate", "lost", -1)
STANDINGS = (WIN_RATE, LOSS_RATE, Metric("mean_place", "Mean place", "place", -1))
LEAD = Metric("mean_lead", "Mean lead", "score", 1, is_lead=True)


def strategy_metrics(game: Game) -> list[Metric]:
    own = game.seat_columns.items()
    return [
        *STANDINGS,
        *(Metric(f"mean_{name}", f"Mean {each.label.lower()}", name, 1) for name, each in own),
    ]


def lead_metrics(game: Game) -> list[Metric]:
    """Where there are scores. A lead still varies when the same side always wins."""
    return [LEAD] if LEAD.column in game.seat_columns else []


def a_game(label: str) -> str:
    """`Moves a game`, but `Hands that are capped, a game`."""
    return f"{label}{',' if label.count(' ') > 1 else ''} a game"


def game_metrics(game: Game) -> list[Metric]:
    columns = game.game_columns.items()
    return [Metric(name, a_game(each.label), name, 0) for name, each in columns]


def find_metric(game: Game, typed: str, *, of_games: bool = False, leads: bool = False) -> Metric:
    """A metric of strategies or, if they are asked for, also one of whole games, or a lead."""
    metrics = strategy_metrics(game) + (game_metrics(game) if of_games else [])
    metrics += lead_metrics(game) if leads else []
    by_name = {metric.name: metric for metric in metrics}
    name = normal_name(str(typed))
    if name not in by_name:
        raise InputError(
            f"{game.title} has no metric {quoted(typed)}; choose from {', '.join(by_name)}"
        )
    return by_name[name]


def still_playing(batch: Batch) -> NDArray[np.bool_]:
    """By game and entry, who had no result yet when an unfinished game was stopped.

    Once someone has won, a seat that holds a place alone has gone out, and keeps that place.
    """
    playing = np.zeros(batch.seats.shape, bool)
    stopped = np.flatnonzero(~batch.games["finished"])
    seats = batch.seats[stopped]
    is_out = seats["won"].any(axis=1, keepdims=True) & (seats["tied"] == 1)
    playing[stopped[:, None], seats["entry"]] = ~is_out
    return playing


class Judging(NamedTuple):
    """Candidates who are each entry 0 of some matches: by candidate, and then by opponent."""

    sides: int
    opponents: int = 1

    def charged(self, metric: Metric, values: Integers, batches: Sequence[Batch]) -> Integers:
        """The values, by match and game, with the worst result wherever a candidate had none.

        Scores have no worst, so the lowest of a candidate that finished the same game stands in.
        """
        if all(batch.games["finished"].all() for batch in batches):
            return values
        playing = np.array([still_playing(batch)[:, 0] for batch in batches])
        least, most = metric.bounds(self.sides)
        if np.isfinite(least):
            worst = least if metric.better > 0 else most
            return np.where(playing, round(worst * metric.unit(batches[0].seats.shape[1])), values)
        by_candidate: Any = (-1, self.opponents, values.shape[1])
        finished = np.where(playing, values.max(), values).reshape(by_candidate)
        lowest = np.minimum(values.reshape(by_candidate), finished.min(axis=0))
        return np.where(playing, lowest.reshape(values.shape), values)


def how_charged(metric: Metric) -> str:
    """What `Judging.charged` does, for a reader."""
    if metric.is_rate:
        cost = "counts as a loss for a strategy that is still in it"
    elif metric.column == "place":
        cost = "counts as last place for a strategy that is still in it"
    else:
        cost = "gets at most the lowest score of the candidates that finished that game"
    return f"An unfinished game {cost}."
