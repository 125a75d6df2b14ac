"""The result of `tournament`."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulator.analysis.display import charts
from simulator.analysis.display.blocks import (
    NO_GAMES,
    Axes,
    Block,
    DataFrame,
    Picture,
    Scale,
    Side,
    Table,
    Verdict,
    distinct,
)
from simulator.analysis.display.figures import amount, common_margin, figure
from simulator.analysis.shared.metrics import find_metric, strategy_metrics
from simulator.analysis.shared.result import Result, Source, frame_columns, json_fields, tidy
from simulator.analysis.statistics.intervals import ALPHA, Estimate
from simulator.analysis.statistics.moments import Means
from simulator.analysis.statistics.ratings import Rating, cycles, rating_intervals
from simulator.analysis.tournament.scoreboard import Scoreboard
from simulator.core.notation.errors import counted, normal_name
from simulator.runs.matches.match import Match
from simulator.runs.matches.totals import Floats

_MOST_COLUMNS_PRINTED = 12


class Tournament(Result):
    def __init__(
        self, match: Match, labels: Sequence[str], board: Scoreboard, seed: int, partial: bool
    ) -> None:
        super().__init__(seed, partial)
        self._match = match
        self._labels = labels
        self._board = board
        self._games = board.deals * board.schedule.games_a_deal

        scores, names = board.scores(board.earned), distinct(labels)
        order = self._order = np.argsort(-scores.values, kind="stable").tolist()
        self._ratings = rating_intervals(scores.chosen(order))
        ahead = board.scores(board.points).chosen(order).each()
        self._figures = {
            "rating": [each.estimate for each in self._ratings],
            "ahead_rate": [each.within(0, 1) for each in ahead],
        }
        for metric, moments in zip(strategy_metrics(match.game), board.metrics, strict=True):
            found = board.means(metric, moments).chosen(order).each()
            self._figures[metric.name] = [one.within(*metric.bounds(match.sides)) for one in found]
        self._cells = self._matrix(ALPHA)

        self.ranking: list[str] = [names[index] for index in order]
        """The entrants, best first."""

        # Any pair might have come out as neighbours, so all pairs are allowed for.
        alpha = ALPHA / len(board.schedule.pairs)
        left_open = board.most_left_open(alpha)[np.ix_(order, order)]
        self._above = self._surely_above(scores.chosen(order), left_open, alpha)
        self._separated = self._above.diagonal(1).tolist()

        self.not_separated: list[tuple[str, str]] = [
            pair
            for pair, apart in zip(pairwise(self.ranking), self._separated, strict=True)
            if not apart
        ]
        """Neighbours in the ranking whose order these games do not settle."""

        beats = np.array(self._matrix(alpha))[..., 1] - left_open > 0.5
        self.cycles: list[list[str]] = [
            [self.ranking[rank] for rank in cycle] for cycle in cycles(beats)
        ]
        """In each, every entrant surely beats the next, and the last beats the first."""

    def summary(self) -> "DataFrame":
        """One row for each entrant, best first."""
        return tidy(self._row(rank, frame_columns) for rank in range(len(self.ranking)))

    def pairings(self) -> "DataFrame":
        """One row for each entrant and opponent: how often it finished ahead of that one."""
        import pandas as pd

        frame = tidy(self._pairings(frame_columns))
        return frame.assign(opponent=pd.Categorical(frame["opponent"], self.ranking))

    def to_dict(self) -> dict[str, Any]:
        return {
            **self._header(),
            "players": self._match.players,
            "tables": len(self._board.schedule.tables),
            "deals": self._board.deals,
            "games": self._games,
            "games_played": self._games_played(),
            "unfinished": int(self._board.unfinished.sum()),
            "entrants": [self._row(rank, json_fields) for rank in range(len(self.ranking))],
            "pairings": list(self._pairings(json_fields)),
            "not_separated": [list(pair) for pair in self.not_separated],
            "cycles": self.cycles,
            "sentence": self._sentence(),
        }

    def plot(self, ax: "Axes | None" = None, *, metric: str = "rating") -> "Axes":
        """Each entrant's rating, or a metric such as `win_rate`, with its interval."""
        name, scale = "rating", Scale("Rating, on Elo's scale")
        reference: float | None = 0
        if normal_name(metric) != name:
            chosen = find_metric(self._match.game, metric)
            name, scale = chosen.name, chosen.scale
            reference = chosen.fair_share(self._match.sides)
        rows = list(zip(self.ranking, self._figures[name], strict=True))
        note = f"{self._note()}, 95% intervals"
        return charts.intervals(ax, "The ranking", note, rows, scale, reference)

    def plot_matrix(self, ax: "Axes | None" = None) -> "Axes":
        """How often each row's entrant finished ahead of each column's."""
        rows, columns = Side("", self._numbered()), Side("Opponent", self._ranks())
        scale = Scale("Finishes ahead", percent=True)
        games = self._board.deals * self._board.schedule.games_a_pair
        note = f"{counted(games, 'game')} for each pair"
        return charts.heat_map(ax, "Head to head", note, rows, columns, self._cells, scale, 0.5)

    def _pictures(self) -> Sequence[Picture]:
        return [
            Picture("Each entrant's rating", self.plot, self.ranking),
            Picture("The result of each pairing", self.plot_matrix, self._numbered()),
        ]

    def _surely_above(self, scores: Means, left_open: Floats, alpha: float) -> NDArray[np.bool_]:
        """By rank and rank, whether a lead is clear and the two ratings' intervals lie apart.

        Either may have stalled their open meetings, so the lead must survive losing them all.
        """
        ranks = np.eye(len(self.ranking))
        gaps = [[gap.low for gap in scores.combined(own - ranks).each(alpha)] for own in ranks]
        _, lows, highs = np.transpose(self._figures["rating"])
        above: NDArray[np.bool_] = (gaps > left_open / (len(ranks) - 1)) & (lows[:, None] > highs)
        return above

    def _matrix(self, alpha: float) -> list[list[Estimate]]:
        cells = self._board.matrix(alpha)
        return [[cells[row][column] for column in self._order] for row in self._order]

    def _row(self, rank: int, fields: Any) -> dict[str, Any]:
        return {
            "rank": rank + 1,
            "strategy": self.ranking[rank],
            **fields({name: figures[rank] for name, figures in self._figures.items()}),
            "games": self._games,
            "unfinished": self._board.unfinished_with(self._order[rank]),
        }

    def _pairings(self, fields: Any) -> Iterator[dict[str, Any]]:
        for one, other in permutations(range(len(self.ranking)), 2):
            yield {
                "strategy": self.ranking[one],
                "opponent": self.ranking[other],
                **fields({"ahead_rate": self._cells[one][other]}),
                "unfinished": self._board.unfinished_with(self._order[one], self._order[other]),
            }

    def _games_played(self) -> int:
        return self._board.deals * self._match.players * len(self._board.schedule.tables)

    def _ranks(self) -> list[str]:
        return [str(rank + 1) for rank in range(len(self.ranking))]

    def _numbered(self) -> list[str]:
        return [f"{rank}. {name}" for rank, name in enumerate(self.ranking, 1)]

    def _note(self) -> str:
        return f"{counted(self._games, 'game')} each"

    def _sentence(self) -> str:
        if self._board.deals < 2:
            return "There are too few games for a conclusion." if self._games else NO_GAMES
        leader, *others = self.ranking
        rivals = [name for name, apart in zip(others, self._above[0, 1:], strict=True) if not apart]
        if rivals:
            return f"{leader} leads, but cannot be told apart from {rivals[0]}."
        first, second = map(_rated, self._ratings[:2])
        return f"{leader} is the best, rated {first}. Next is {others[0]}, rated {second}."

    def _blocks(self) -> Sequence[Block]:
        tables = counted(len(self._board.schedule.tables), "table")
        return [
            self._heading(self._match, f"{self._note()}, at {tables}"),
            Verdict(self._sentence()),
            self._ranking_table(),
            self._matrix_table(),
            "\n".join(self._remarks()),
        ]

    def _ranking_table(self) -> Table:
        metrics = strategy_metrics(self._match.game)
        any_unfinished = bool(self._board.unfinished.any())
        rows = [
            [
                name,
                _rated(self._ratings[rank]),
                *(figure(self._figures[each.name][rank], percent=each.is_rate) for each in metrics),
                *(
                    [f"{self._board.unfinished_with(self._order[rank]):,}"]
                    if any_unfinished
                    else []
                ),
            ]
            for rank, name in enumerate(self._numbered())
        ]
        header = ["Strategy", "Rating", *(each.label for each in metrics)]
        return Table("Ranking", header + (["Unfinished"] if any_unfinished else []), rows)

    def _matrix_table(self) -> Block:
        if len(self.ranking) > _MOST_COLUMNS_PRINTED or self._board.deals < 2:
            return "Each pairing's result is in the picture, and in the JSON."
        cells = np.array(self._cells)
        widest = common_margin((cell for row in self._cells for cell in row), percent=True)
        rows = [
            [name, *("" if np.isnan(value) else f"{100 * value:.1f}" for value in values)]
            for name, values in zip(self._numbered(), cells[..., 0], strict=True)
        ]
        title = f"Head to head: % of games finished ahead (each within ± {widest})"
        return Table(title, ["Strategy", *self._ranks()], rows)

    def _remarks(self) -> Iterator[str]:
        unsure = [rank for rank, apart in enumerate(self._separated, 1) if not apart]
        if not self._games:
            yield "The order of the ranking means nothing."
        elif unsure:
            pairs = "; ".join(f"{rank} and {rank + 1}" for rank in unsure)
            hope = "" if self._board.unfinished.any() else " More --games may settle it."
            yield f"Too close to rank: {pairs}.{hope}"
        else:
            yield "Every entrant is clearly ahead of the next in the ranking."
        for first, *rest in self.cycles:
            yield f"A cycle: {first} beats {', which beats '.join([*rest, first])}."
        if not self.cycles and len(self.ranking) > 2 and self._games:
            yield "No cycle (A beats B, B beats C, C beats A) was found."
        yield (
            f"Unfinished games: {self._board.unfinished.sum():,} of {self._games_played():,}. "
            "Intervals are 95%."
        )
        if self._board.unfinished.any():
            yield (
                "In the ratings, two entrants that were still in an unfinished game both get "
                "nothing for it. A lead counts as clear only if it would survive losing all "
                "such games."
            )

    def _source(self) -> Source:
        match = self._match
        words = [*self._labels, "--players", str(match.players)]
        return Source("tournament", match.game, [match.rules], words, self._games)


def _rated(rating: Rating) -> str:
    """A figure or, where the games limit the rating on one side only, that bound."""
    found = rating.estimate
    if not found.is_known or not (rating.has_floor or rating.has_ceiling):
        return "–"
    if rating.has_floor and rating.has_ceiling:
        return figure(found, change=True)
    word, bound = ("least", found.low) if rating.has_floor else ("most", found.high)
    return f"at {word} {amount(bound, found, sign='+')}"
