"""`sweep`: what does this parameter, or this rule, do?"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Unpack

import numpy as np

from simulator.analysis.shared.metrics import Judging, Metric, find_metric
from simulator.analysis.shared.paired import (
    Scores,
    announce,
    deals_for,
    fresh_deals,
    play_paired,
    round_effort,
)
from simulator.analysis.statistics.moments import Means
from simulator.analysis.study import RunOptions, begin, execute, not_given
from simulator.analysis.sweep.grid import Grid, Vary, lay_out
from simulator.analysis.sweep.result import Best, Sweep
from simulator.core.contract.game import find_game
from simulator.core.notation.errors import counted
from simulator.core.notation.value_types import parse_games
from simulator.core.rules.rule_sets import RulesLike, resolve_rules
from simulator.policies.strategy_specs import parse_strategies
from simulator.runs.execution.runner import Runner
from simulator.runs.matches.match import Match

_DEFAULT_TOTAL = 3  # times the game's default effort


def sweep(
    game: str,
    seats: str | Sequence[str] | None = None,
    *,
    vary: Vary,
    metric: str = "win_rate",
    games: int | float | str | None = None,
    players: int | None = None,
    rules: RulesLike = None,
    **options: Unpack[RunOptions],
) -> Sweep:
    """Measure the first entry of a line-up at every value of one key or two, on shared deals.

    `vary` is such as `{"draw.max_depth": range(1, 13)}` or `"draw.max_depth=1..12"`. A key is a
    decision, a policy's parameter or `recall`, all of the first entry; a rule; or `players`.
    `games` is the effort for each point. `metric` may also be a count of whole games, as `moves`.
    """
    begin(options, sweep)
    found = find_game(game)
    lineup = parse_strategies(found, seats or found.default_lineup)
    grid = lay_out(found, resolve_rules(found.schema, rules), lineup, players, vary)
    points = len(grid.matches)
    unset = not_given(seats=seats, games=games, players=players, rules=rules)
    if games is None:
        games = round_effort(found.default_games * min(1, _DEFAULT_TOTAL / points))
    study = SweepStudy(grid, find_metric(found, metric, of_games=True).name, parse_games(games))
    size = grid.matches[0].players
    plan = f"{deals_for(study.games, size) * size:,} at each of {counted(points, 'setting')}"
    announce(
        options, study.total_games, plan + (", and again at the best" if study.has_best else "")
    )
    return execute(study, unset, **options)


@dataclass(frozen=True)
class SweepStudy:
    kind: ClassVar[str] = "sweep"

    grid: Grid
    metric: str
    games: int

    @property
    def measured(self) -> Metric:
        return find_metric(self.grid.matches[0].game, self.metric, of_games=True)

    @property
    def has_best(self) -> bool:
        return self.grid.has_best(self.measured)

    @property
    def total_games(self) -> int:
        matches = self.grid.matches + self.grid.matches[: self.has_best]
        return sum(deals_for(self.games, match.players) * match.players for match in matches)

    def run(self, runner: Runner) -> Sweep:
        runner.expect(self.total_games)
        matches = self.grid.matches
        sizes = [match.players for match in matches]
        # Tables of different sizes cannot share a deal, so each size gets deals of its own.
        parts = [
            self._play(
                runner,
                [each for each in matches if each.players == size],
                self._deals(size, stretch),
            )
            for stretch, size in enumerate(sorted(set(sizes)))
        ]
        order = np.argsort(np.argsort(sizes, kind="stable"))
        means = Means.independent([part.means() for part in parts]).chosen(order)
        unfinished = np.concatenate([part.unfinished for part in parts])[order]
        best = None
        if self.has_best and not runner.interrupted:
            point = int(np.lexsort([unfinished, -self.measured.better * means.values])[0])
            if unfinished[point] < parts[0].games:  # One that finished nothing is not best.
                best = Best(point, self._confirm(runner, matches[point]))
        return Sweep(
            self.grid, self.measured, means, unfinished, best, runner.seed, runner.interrupted
        )

    def _confirm(self, runner: Runner, match: Match) -> Scores:
        """On fresh deals. A stored run that confirmed another point has none for this one."""
        return self._play(runner, [match], runner.available([match], self._deals(match.players, 1)))

    def _deals(self, players: int, stretch: int) -> range:
        return fresh_deals(deals_for(self.games, players), stretch)

    def _play(self, runner: Runner, matches: Sequence[Match], deals: range) -> Scores:
        judging = Judging(matches[0].sides) if self.has_best else None
        return play_paired(runner, matches, deals, self.measured, judging)
