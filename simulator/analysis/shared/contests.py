"""Plays strategies against a field of opponents, for commands that pick and then measure afresh."""

import itertools
from collections.abc import Sequence

import numpy as np

from simulator.analysis.shared.metrics import Judging, Metric, find_metric, lead_metrics
from simulator.analysis.shared.paired import Scores, challenge, deals_for, fresh_deals, play_paired
from simulator.analysis.statistics.moments import Means
from simulator.policies.policy import Strategy
from simulator.runs.execution.runner import Runner
from simulator.runs.matches.match import Match

_FEWEST_DEALS = 2
_TRIAL_DEALS = 100


def mean_length(runner: Runner, match: Match, deals: int = _TRIAL_DEALS) -> float:
    """Of a rotated match's games, roughly, and at least 1."""
    length = find_metric(match.game, match.game.length, of_games=True)
    return max(float(play_paired(runner, [match], range(deals), length, None).means().values[0]), 1)


def in_place_of_first(table: Match, strategy: Strategy) -> Match:
    """A table of `challenge`, with another candidate."""
    return challenge(table.game, table.rules, strategy, [table.lineup[1]], table.players)


class Contests:
    """No two of its contests share a deal. Each of the `tables` has one opponent of the field."""

    def __init__(self, runner: Runner, tables: Sequence[Match], metric: Metric) -> None:
        self._runner, self._tables, self._metric = runner, tables, metric
        self._stretches = itertools.count(1)

    def fresh(self, count: int) -> range:
        return fresh_deals(count, next(self._stretches))

    def scores(
        self, matches: Sequence[Match], games: float, opponents: int = 1, by: Metric | None = None
    ) -> Scores:
        """Each strategy has so many `opponents` in a row, and its games are shared among them."""
        count = deals_for(int(games / opponents), self._tables[0].players)
        deals, judging = self.fresh(max(count, _FEWEST_DEALS)), Judging(matches[0].sides, opponents)
        return play_paired(self._runner, matches, deals, by or self._metric, judging)

    def against_field(
        self, strategies: Sequence[Strategy], games: float, by: Metric | None = None
    ) -> tuple[Means, Scores]:
        size = len(self._tables)
        matches = [in_place_of_first(table, each) for each in strategies for table in self._tables]
        scores = self.scores(matches, games, size, by)
        return scores.means().combined(np.eye(len(strategies)).repeat(size, axis=1) / size), scores

    def merits(self, strategies: Sequence[Strategy], games: float) -> Means:
        """More is better. A lead in the score, if there is one, tells more than the result does."""
        leads = lead_metrics(self._tables[0].game)
        by = leads[0] if leads and leads[0].column != self._metric.column else self._metric
        means, _ = self.against_field(strategies, games, by)
        return means.combined(by.better * np.eye(len(strategies)))
