"""What `variants` measures of a rule set, as whole numbers that each deal gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from simulator.analysis.display.blocks import Scale
from simulator.analysis.display.figures import RATE_UNIT, amount
from simulator.analysis.shared.metrics import COMEBACK, WIN_RATE, Metric, a_game
from simulator.analysis.statistics.intervals import Estimate, Z
from simulator.analysis.statistics.moments import Integers, Means, Moments, by_deal
from simulator.core.contract.game import Column, Game
from simulator.runs.matches.match import Batch, Match, Summable
from simulator.runs.matches.totals import Floats, Histogram, Totals

TAIL = 0.05
"""The share of the games that count as the longest."""

_TAIL, STALEMATES, SEAT_ADVANTAGE = "tail", "stalemates", "seat_advantage"


class Finding(NamedTuple):
    value: Estimate
    difference: Estimate
    """From the first rule set."""


class Measure(NamedTuple):
    name: str
    scale: Scale

    noun: str
    """What it is called within a sentence."""

    news: tuple[str, str]
    """What to say if it rises, and if it falls."""

    unit: str = ""

    is_told: bool = True
    """A count that grows with the number of hands is only data. Its share of them is told."""

    twin: str = ""
    """The sensible players' measure, if this is the same at another table."""

    def among(self, level: str, name: str) -> "Measure":
        """The same at a table of other equals."""
        players = f"{level} players"
        more, less = (f"Among {players}, {each[0].lower()}{each[1:]}" for each in self.news)
        return self._replace(
            name=f"{name}_{level}",
            scale=self.scale._replace(label=f"{self.scale.label} among {players}"),
            noun=f"{self.noun} among {players}",
            news=(more, less),
            twin=self.name,
        )

    def told(self, before: Finding, after: Finding) -> str:
        """A sentence on a change that is clear."""
        _, percent, signed = self.scale
        old, new = (
            amount(each.value.value, after.difference, percent, ("+" if signed else ""))
            + ("%" if percent and not signed else "")
            for each in (before, after)
        )
        return f"{self.news[after.difference.sign < 0]}: {new}{self.unit}, against {old}."


def either(sentence: str, up: str, down: str) -> tuple[str, str]:
    return sentence.format(up), sentence.format(down)


def table_measures(game: Game) -> list[Measure]:
    """Those of a table of equals, in the order of `Tables.moments`."""
    label = game.game_columns[game.length].label
    unit = f" {label.lower()}"
    return [
        Measure(
            game.length,
            Scale(a_game(label)),
            "length",
            either("Games are {}", "longer", "shorter"),
            unit,
        ),
        Measure(
            _TAIL,
            Scale(f"{label} in the longest {TAIL:.0%} of games"),
            "the longest games",
            either(f"The longest {TAIL:.0%} are {{}}", "longer", "shorter"),
            unit,
        ),
        _frequency(STALEMATES, "Stalemates"),
        Measure(
            SEAT_ADVANTAGE,
            Scale("Extra wins of seat 0", percent=True, change=True),
            "seat advantage",
            either("Seat 0 is {} off", "better", "worse"),
            f" {RATE_UNIT}",
        ),
        *(_count(name, each) for name, each in game.game_columns.items() if name != game.length),
        *(_frequency(f"{name}_share", each.label) for name, each in _shares(game).items()),
    ]


def _frequency(name: str, label: str) -> Measure:
    news = either(f"{label} are {{}}", "commoner", "rarer")
    return Measure(name, Scale(label, percent=True), label.lower(), news)


def _count(name: str, column: Column) -> Measure:
    label = column.label
    if name == COMEBACK:
        return _frequency(name, label)
    news = either(f"There are {{}} {label.lower()}", "more", "fewer")
    return Measure(name, Scale(a_game(label)), label.lower(), news, " a game", not column.share_of)


def _shares(game: Game) -> dict[str, Column]:
    return {name: each for name, each in game.game_columns.items() if each.share_of}


def edge(
    batch: Batch, sides: int, rate: Metric = WIN_RATE, chosen: Integers | None = None
) -> Integers:
    """How far seat 0, or the chosen seats, did better than the table's average, in `edge_unit`s.

    In an unfinished game, those who stand first share the win, and those who stand last the loss.
    """
    players, seats = batch.seats.shape[1], batch.seats
    if not batch.games["finished"].all():
        seats = seats.copy()
        seats["won"], seats["lost"] = seats["place"] == 1, seats["place"] + seats["tied"] > sides
    values = rate.whole(seats, players)
    own = values[:, 0] if chosen is None else values.take(chosen)
    edges: Integers = rate.better * (players * own - by_deal(values.ravel(), players))
    return edges


def has_winner(batch: Batch) -> Integers:
    if (finished := batch.games["finished"]).all():
        return np.asarray(finished)
    return np.asarray(batch.seats["won"].any(axis=1))


def edge_unit(players: int) -> int:
    return WIN_RATE.unit(players) * players


def lengths_of(column: str, batches: Sequence[Batch]) -> list[Histogram]:
    """Of the finished games: the length of any other is just the cap."""
    return [Histogram.of(batch.games[column][batch.games["finished"]]) for batch in batches]


def _ratios(match: Match, tail_start: int, batch: Batch) -> dict[str, tuple[Integers, Integers]]:
    """By measure and game: what is counted, and out of what.

    Counts are of the finished games, as those of any other grow with the limit. The tail's error
    is that of the lengths' excess over any point near its start.
    """
    game, games, won = match.game, batch.games, has_winner(batch)
    finished = games["finished"]
    ratios = {name: (games[name] * finished, finished) for name in game.game_columns}
    for name, column in _shares(game).items():
        ratios[f"{name}_share"] = ratios[name][0], ratios[column.share_of][0]
    every = np.ones_like(finished)
    counts = every & bool(game.comebacks.half_way(match.rules))
    for flag in game.comebacks.reached.keys() & (games.dtype.names or ()):
        counts &= games[flag] > 0
    return ratios | {
        _TAIL: ((ratios[game.length][0] - tail_start).clip(0), finished),
        SEAT_ADVANTAGE: (edge(batch, match.sides) * won, every),
        COMEBACK: (games[COMEBACK] * counts, counts),
    }


def tail_mean(lengths: Histogram) -> float:
    """The mean length of the longest games."""
    if not lengths.counts.any():
        return 0.0
    start = lengths.quantile(1 - TAIL)
    beyond = (lengths.values - start).clip(0) @ lengths.counts
    return float(start + beyond / (TAIL * lengths.counts.sum()))


@dataclass(frozen=True)
class Tables(Summable):
    """What tables of equals did under each rule set, on the same deals."""

    totals: Sequence[Totals]
    lengths: Mapping[str, Sequence[Histogram]]
    """For each measure of length, that of the finished games under each rule set."""

    moments: Moments
    """What is counted, by measure and then by rule set; then, likewise, what it is out of."""

    undecided: Integers
    """By rule set, the games that nobody won."""

    @classmethod
    def of(
        cls,
        matches: Sequence[Match],
        tail_starts: Sequence[int],
        own_limits: Sequence[int],
        batches: Sequence[Batch],
    ) -> "Tables":
        """`own_limits` says, by rule set, which batch was played to that rule set's own limit."""
        game, played = matches[0].game, batches[: len(tail_starts)]
        ratios = list(map(_ratios, matches, tail_starts, played))
        for own, index in zip(ratios, own_limits, strict=True):
            stopped = ~batches[index].games["finished"]
            own[STALEMATES] = stopped, np.ones_like(stopped)
        names = [measure.name for measure in table_measures(game)]
        rows = [own[name][side] for side in (0, 1) for name in names for own in ratios]
        columns = game.game_columns.items()
        return cls(
            [Totals.of(batch) for batch in played],
            {name: lengths_of(name, played) for name, each in columns if each.distribution},
            Moments.of(np.array(rows, np.int64)),
            np.array([np.count_nonzero(~has_winner(batch)) for batch in played]),
        )

    def means(self, game: Game, players: int) -> Means:
        measures = [each for each in table_measures(game) for _ in self.totals]
        names = np.array([each.name for each in measures])
        in_tail, is_count = names == _TAIL, [not each.scale.percent for each in measures]
        means = self._divided(
            np.select([in_tail, names == SEAT_ADVANTAGE], [TAIL, edge_unit(players)], 1)
        )
        lengths = self.lengths[game.length]
        means.values[in_tail] = [tail_mean(each) for each in lengths]
        # A game that went otherwise would move a count by about as much as counts vary.
        steps = np.where(is_count, means.errors * np.sqrt(means.deals), 1).clip(1)
        beyond = means.values[in_tail] - [each.quantile(1 - TAIL) for each in lengths]
        steps[in_tail] = np.fmax(beyond, 1) / TAIL
        slack = (Z * steps / means.deals.clip(1)) ** 2
        # Only the longest games tell how the tail varies, so they alone are degrees of freedom.
        means.deals[in_tail] = np.ceil(TAIL * means.deals[in_tail])
        return replace(means, slack=slack)

    def _divided(self, units: Floats) -> Means:
        """Each count over what it is out of, by the delta method."""
        means = self.moments.means(np.append(units, np.ones_like(units)), 0)
        out_of = np.split(self.moments.sums, 2)[1].astype(float)
        shares = out_of.clip(1) / max(self.moments.deals, 1)
        ratios = np.split(means.values, 2)[0] / shares
        found = means.combined(np.hstack([np.diag(1 / shares), np.diag(-ratios / shares)]))
        found.values[:], found.deals[:] = ratios, out_of.clip(max=self.moments.deals)
        return found

    def stand_as_first(self) -> list[bool]:
        """By rule set, whether every game was as long as under the first."""
        squares = self.moments.products
        return [
            bool(self.moments.deals and squares[0, 0] + squares[at, at] == 2 * squares[0, at])
            for at in range(len(self.totals))
        ]

    def leeways(self, game: Game) -> dict[str, "Leeway"]:
        """By measure, what the unfinished games leave open."""
        none, deals = np.zeros(len(self.totals)), max(self.moments.deals, 1)
        stopped: dict[str, list[Any]] = {
            name: [each.by_game[name].counts @ each.by_game[name].values for each in self.totals]
            for name, column in game.game_columns.items()
            if not column.share_of
        }
        stopped[_TAIL] = [tail_mean(each.by_game[game.length]) for each in self.totals]
        is_cut = [each.unfinished > 0 for each in self.totals]
        found = {name: Leeway(none, np.array(each), is_cut) for name, each in stopped.items()}
        return found | dict.fromkeys((COMEBACK, SEAT_ADVANTAGE), Leeway(self.undecided / deals))


class Leeway(NamedTuple):
    """What the games that reached the limit do to a measure. Each field is by rule set."""

    open_share: Floats
    """Of a rate, the share of the games in which it was not settled."""

    as_stopped: Floats | None = None
    """Of a count, what it comes to with the unfinished games as they stood."""

    is_cut: Sequence[bool] = ()

    def may_explain(self, change: Estimate, index: int) -> bool:
        """Whether a clear change from the first rule set could come from the limit alone."""
        if self.as_stopped is not None and (self.is_cut[0] or self.is_cut[index]):
            return bool(np.sign(self.as_stopped[index] - self.as_stopped[0]) != change.sign)
        return bool(min(abs(change.low), abs(change.high)) < self.open_share[[0, index]].max())
