"""`tune`: which parameters are best?"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Unpack

import numpy as np

from simulator.analysis.shared.metrics import Judging, find_metric
from simulator.analysis.shared.paired import (
    Scores,
    challenge,
    deals_for,
    fresh_deals,
    play_paired,
    round_effort,
)
from simulator.analysis.statistics.moments import Means
from simulator.analysis.study import RunOptions, begin, execute, not_given, whole_option
from simulator.analysis.tune.result import Generation, TuneSettings, Tuning, Values
from simulator.analysis.tune.space import Evolution, Wanted, choose_axes, usual_population
from simulator.core.contract.game import find_game
from simulator.core.notation.errors import notice
from simulator.core.notation.value_types import Whole, parse_games
from simulator.core.rules.rule_sets import RulesLike, resolve_rules
from simulator.policies.policy import Param, parse_param
from simulator.policies.strategy_specs import parse_strategies, parse_strategy
from simulator.runs.execution.runner import Runner
from simulator.runs.matches.match import Match

GENERATIONS = Whole(1, 10_000)
POPULATION = Whole(4, 200)
SPREAD = Param(0.25, low=0.001, high=0.33)

_SHARE_OF_DEFAULT_GAMES = 50
_FINAL_EFFORT = 5  # times a candidate's games, for each finalist
_CONFIRMING_EFFORT = 20
_FINALISTS_OF_A_GENERATION = 2
_FINAL, _CONFIRMATION = 1, 2  # stretches of fresh deals


def tune(
    game: str,
    spec: str,
    *,
    params: Wanted = None,
    against: str | Sequence[str] | None = None,
    metric: str = "win_rate",
    games: int | float | str | None = None,
    generations: int | None = None,
    population: int | None = None,
    spread: float | None = None,
    players: int | None = None,
    rules: RulesLike = None,
    **options: Unpack[RunOptions],
) -> Tuning:
    """Search for a strategy's best parameters by CMA-ES, and confirm them on fresh deals.

    `params` names those to tune, each as `"play.split_from"`, `"play.split_from=9..14"` or
    `"play"`, or is a dict of (low, high) by key; by default it is all of them. `against` is the
    field: each opponent fills a table of its own, and all count equally. By default it is the
    strategy as it starts. `games` is the effort for each candidate, shared over the field. `spread`
    is how far the first generation strays from the start, as a share of each range. Where there
    are scores, `metric` may be `mean_lead`, which has a signal even if every game is lost.
    """
    begin(options, tune)
    found = find_game(game)
    rule_set = resolve_rules(found.schema, rules)
    start = parse_strategy(found, spec)
    axes = choose_axes(start, params, found.idle_decisions(rule_set))
    opponents = parse_strategies(found, against or spec)
    usual_games = round_effort(found.default_games / _SHARE_OF_DEFAULT_GAMES)
    study = TuneStudy(
        tuple(challenge(found, rule_set, start, [each], players) for each in opponents),
        axes,
        find_metric(found, metric, leads=True).name,
        usual_games if games is None else parse_games(games),
        whole_option("generations", generations, GENERATIONS, 10 + 3 * len(axes)),
        whole_option("population", population, POPULATION, usual_population(axes)),
        SPREAD.default if spread is None else parse_param(SPREAD, "spread", spread),
        announce=bool(options.get("progress")),
    )
    unset = not_given(axes=params, against=against, games=games, players=players, rules=rules)
    unset |= not_given(generations=generations, population=population, spread=spread)
    # Where an axis starts follows from the strategy, whose defaults may have changed.
    return execute(study, {*unset, "start"}, **options)


@dataclass(frozen=True)
class TuneStudy(TuneSettings):
    kind: ClassVar[str] = "tune"
    grows: ClassVar[tuple[str, ...]] = ("generations",)

    announce: bool = field(default=False, compare=False)

    def run(self, runner: Runner) -> Tuning:
        """Evolve, hold a final on fresh deals, and measure its winner on yet others."""
        history, fields = self._evolve(runner)
        final = self._fresh(_FINAL_EFFORT, _FINAL)
        finalists = self._first_available(runner, fields, final)
        self._expect(runner, len(finalists) * _FINAL_EFFORT + 2 * _CONFIRMING_EFFORT)
        _, rankings = self._contest(runner, finalists, final)
        if runner.interrupted:
            rankings = [[history[-1].centre if history else self.start]]
        confirmation = self._fresh(_CONFIRMING_EFFORT, _CONFIRMATION)
        pairs = [list(dict.fromkeys([self.start, ranking[0]])) for ranking in rankings]
        rivals = self._first_available(runner, pairs, confirmation)
        scores = self._play(runner, rivals, confirmation)
        return Tuning(self, history, rivals[-1], scores, runner.seed, runner.interrupted)

    def _first_available(
        self, runner: Runner, fields: Sequence[list[Values]], deals: range
    ) -> list[Values]:
        """The first, unless a stored run that is being loaded holds only another's games."""
        held = (each for each in fields if runner.available(self._matches(each), deals))
        return next(held, fields[0])

    def _evolve(self, runner: Runner) -> tuple[list[Generation], list[list[Values]]]:
        """The history, and the finalists by each of the last generation's rankings."""
        evolution = Evolution(self.axes, self.population, self.spread, runner.seed)
        history: list[Generation] = []
        centres = []
        for number in range(self.generations):
            to_come = (self.generations - number) * self.population
            self._expect(runner, to_come + 5 * _FINAL_EFFORT + 2 * _CONFIRMING_EFFORT)
            points = runner.pinned(evolution.ask())
            candidates = [self._values(point) for point in points]
            deals = range(number * self._deals(), (number + 1) * self._deals())
            figures, rankings = self._contest(runner, candidates, deals)
            if runner.interrupted:
                break
            merits = self.measure.better * figures.values
            evolution.tell(points, merits)
            centres.append(runner.pinned(evolution.centre()))
            leaders = [ranking[:_FINALISTS_OF_A_GENERATION] for ranking in rankings]
            (average,) = figures.combined(np.full(len(points), 1 / len(points))).each()
            history.append(Generation(average, self._values(centres[-1])))
            if self.announce:
                notice(history[-1].line(number + 1, self))
        if not history:
            return history, [[self.start]]
        # The centre wanders with the noise, so its late average often beats its last place.
        settled = self._values(np.mean(centres[-max(1, len(centres) // 4) :], axis=0).tolist())
        finalists = [settled, history[-1].centre]
        if all(axis.low <= axis.start <= axis.high for axis in self.axes):
            finalists.insert(0, self.start)
        return history, [list(dict.fromkeys(finalists + each)) for each in leaders]

    def _values(self, point: Sequence[float]) -> Values:
        return tuple(axis.value(place) for axis, place in zip(self.axes, point, strict=False))

    def _deals(self) -> int:
        return deals_for(self.games, sum(table.players for table in self.tables))

    def _fresh(self, effort: int, stretch: int) -> range:
        return fresh_deals(effort * self._deals(), stretch)

    def _expect(self, runner: Runner, candidates: int) -> None:
        runner.expect(runner.progress.games + candidates * self.games)

    def _contest(
        self, runner: Runner, candidates: Sequence[Values], deals: range
    ) -> tuple[Means, list[list[Values]]]:
        """Each candidate's mean over the field, and two rankings. Twins are played once.

        The second leaves unfinished games as they stood. Runs of format 1 may have gone by it.
        """
        distinct, size = list(dict.fromkeys(candidates)), len(self.tables)
        weights = np.eye(len(distinct)).repeat(size, axis=1) / size
        weights = weights[[distinct.index(each) for each in candidates]]
        scores = self._play(runner, distinct, deals)
        figures = scores.means().combined(weights)
        rankings = [
            [candidates[index] for index in np.argsort(-self.measure.better * means, kind="stable")]
            for means in (figures.values, weights @ scores.uncharged_means())
        ]
        return figures, rankings

    def _matches(self, candidates: Sequence[Values]) -> list[Match]:
        """By candidate, and then by opponent."""
        return [
            challenge(table.game, table.rules, strategy, table.lineup[1:2], table.players)
            for strategy in map(self.strategy, candidates)
            for table in self.tables
        ]

    def _play(self, runner: Runner, candidates: Sequence[Values], deals: range) -> Scores:
        judging = Judging(self.tables[0].sides, len(self.tables))
        return play_paired(runner, self._matches(candidates), deals, self.measure, judging)
