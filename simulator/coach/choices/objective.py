"""What choices are valued by: the metric, how sure its figures are, and the games to spend."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from simulator.analysis.display.figures import RATE_UNIT
from simulator.analysis.statistics.intervals import ALPHA, Z, critical_value
from simulator.core.contract.game import Game
from simulator.core.contract.network import TOP_LEVEL
from simulator.core.contract.rollouts import WINNING, RolloutMetric
from simulator.core.notation.errors import match_name
from simulator.network.player import level_of
from simulator.policies.strategy_specs import parse_strategy
from simulator.runs.matches.match import Match
from simulator.runs.matches.totals import Floats

FEWEST_GAMES = 20
OF_A_NETWORK = 3  # Any more, and intervals would be over twice as wide.
_OF_SEARCH = 1000
_BLUNDER, _BLUNDER_IN_SWINGS = 0.1, 0.25


@dataclass(frozen=True)
class Objective:
    """A metric, with the line-up that plays on. Its first entry is the seat that chooses."""

    match: Match
    name: str

    @classmethod
    def of_coach(cls, match: Match, typed: str | None) -> "Objective":
        """The rule for `advise`, `hint` and `review`: the chance of winning, unless play goes on
        once somebody has won. Then it is the mean place, which still tells the choices apart."""
        chance = match.game.rollouts.chance
        plays_on = chance == WINNING and match.sides > 2
        return cls(match, metric_name(match.game, typed or ("mean_place" if plays_on else chance)))

    @property
    def metric(self) -> RolloutMetric:
        return self.match.game.rollouts.metrics[self.name]

    @property
    def better(self) -> int:
        return -1 if self.metric.lower_is_better else 1

    @property
    def unit(self) -> str:
        """Of a difference."""
        return "places" if self.metric.is_place else RATE_UNIT if self.metric.is_rate else "points"

    @property
    def limits(self) -> tuple[float, float]:
        """The least and the most that a game can be worth."""
        if self.metric.is_place:
            return 1, self.match.sides
        return (0, 1) if self.metric.is_rate else (-np.inf, np.inf)

    @property
    def worst(self) -> float:
        return self.limits[self.metric.lower_is_better]

    @property
    def span(self) -> float:
        return self.limits[1] - self.limits[0]

    @property
    def swing(self) -> float:
        """How far one turn of luck can move it."""
        return self.span if self.span < np.inf else self.match.game.rollouts.swing(self.match.rules)

    @property
    def budget(self) -> float:
        """How many rollouts `advise` plays. It is a count, so that a seed repeats."""
        at_two = self.match.game.rollouts.advice_games(self.name)
        return at_two * 2 / self.match.players / self.slowness

    @property
    def slowness(self) -> int:
        """How many times fewer it plays by default than rules of thumb do."""
        policies = self.match.policies()
        if any(policy.strategy_params for policy in policies):
            return _OF_SEARCH
        return OF_A_NETWORK if any(policy.file_params for policy in policies) else 1

    @cached_property
    def can_cut(self) -> bool:
        """Whether the critic knows what it is worth: among players like those that it watched."""
        game, rules, lineup = self.match.game, self.match.rules, self.match.lineup
        if not all(level_of(each) == TOP_LEVEL for each in lineup):
            return False
        strong = parse_strategy(game, game.baselines.strong)
        has_room = all(
            rules[key] >= game.schema.preset()[key]
            for key in game.schema.preset()
            if key.startswith("max_")
        )
        is_judged = self.name in game.facets.network.cutting.judged
        return is_judged and has_room and all(map(strong.plays_like, lineup))

    @property
    def horizon(self) -> int:
        """How many of the seat's turns a game that is cut short has. 0 if none can be."""
        return self.match.game.facets.network.cutting.horizon if self.can_cut else 0

    @property
    def doubts(self) -> tuple[float, ...]:
        """The critic's error in a value and in a difference."""
        shares = self.match.game.facets.network.cutting.doubts[self.name]
        return tuple(each * self.swing for each in shares)

    @property
    def blunder(self) -> float:
        """A mistake that costs so much is one."""
        return self.span * _BLUNDER if self.span < np.inf else self.swing * _BLUNDER_IN_SWINGS

    def least_margin(self, different: Any) -> Any:
        """What one of so many different games is worth. To play it again tells nothing new."""
        return self.match.game.rollouts.stake * self.swing / np.maximum(different, 1)

    def means(self, sums: Iterable[Any], rivals: Any) -> tuple[Floats, Floats]:
        """With half-widths, widened so that `rivals` of them hold at once. As in Wilson's interval,
        there is room for what is yet to be seen. With no `different` games, a mean is exact."""
        games, total, squares, different = sums
        count = np.where(games > 0, games, np.nan)
        variance = (squares - total**2 / count).clip(0) / np.maximum(count - 1, 1)
        slack = unseen_error(count, np.sqrt(variance).clip(1)) ** 2
        error = np.maximum(np.sqrt(variance / count + slack), unseen_error(count, self.swing))
        half = np.maximum(critical_values(games, rivals) * error, self.least_margin(different))
        return total / count, np.where((different == 0) & (games > 0), 0, half)


def metric_name(game: Game, typed: str | None) -> str:
    metrics = game.rollouts.metrics
    return match_name(str(typed), metrics, "metric") if typed else next(iter(metrics))


def unseen_error(games: Any, swing: Any) -> Any:
    """The standard error that covers an outcome `swing` away, too rare to have come up yet."""
    return Z * swing / games


def critical_values(counts: Any, rivals: Any) -> Floats:
    cases, which = np.unique(counts + 1j * rivals, return_inverse=True)
    values = [
        critical_value(case.real - 1, ALPHA / case.imag) if case.real > 1 else np.nan
        for case in cases.tolist()
    ]
    found: Floats = np.array(values)[which]
    return found
