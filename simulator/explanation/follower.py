"""The policy that follows some lines. They are data to it, so a new list compiles nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Final, NoReturn

from simulator.compiler.native import bound_kernel
from simulator.core.contract.decision import takes_action
from simulator.core.contract.game import Game
from simulator.core.engine.base_table import DEFER
from simulator.core.engine.policy_calls import Binding
from simulator.core.jit import Record, array, fill_array, kernel, new
from simulator.explanation.lines import MOST_CONDITIONS, MOST_LINES, Line, Vocabulary
from simulator.policies.feature import FeatureCalls, install_features, measure
from simulator.policies.policy import Choice, Policy, Setting, Strategy

_MOST_COLUMNS: Final = 128
_MOST_KEYS: Final = 4
_MOST_NEEDS: Final = 1
NAME = "lines"


class _Demand(Record):
    column: int
    at_least: bool
    threshold: float


class _Line(Record):
    demand_count: int
    demands: list[_Demand] = array(MOST_CONDITIONS + _MOST_NEEDS)
    key_columns: list[int] = array(_MOST_KEYS)
    key_signs: list[float] = array(_MOST_KEYS)  # 0 for a key that is not used


class _Lines(Record):
    calls: FeatureCalls
    count: int
    lines: list[_Line] = array(MOST_LINES)
    numbers: list[float] = array(_MOST_COLUMNS)  # of the action in hand
    best: list[float] = array(_MOST_COLUMNS)  # of the best so far


@kernel
def _add_nothing(view: Any, action: int, numbers: list[float]) -> int:
    return 0


@cache
def _describer(helpers: tuple[Callable[..., Any], ...]) -> Callable[[Any, int, Any], int]:
    """The kernel (view, action, numbers), which returns how many it wrote."""
    if not helpers:
        return _add_nothing
    add_earlier, helper = _describer(helpers[:-1]), helpers[-1]

    @kernel
    def add_position(view: Any, action: int, numbers: list[float]) -> int:
        return fill_array(numbers, add_earlier(view, action, numbers), helper(view))

    @kernel
    def add_action(view: Any, action: int, numbers: list[float]) -> int:
        return fill_array(numbers, add_earlier(view, action, numbers), helper(view, action))

    return add_action if takes_action(helper) else add_position


@kernel
def _fits(line: _Line, numbers: list[float]) -> bool:
    for index in range(line.demand_count):
        demand = line.demands[index]
        if (numbers[demand.column] >= demand.threshold) != demand.at_least:
            return False
    return True


@kernel
def _comes_first(line: _Line, numbers: list[float], best: list[float]) -> bool:
    for key in range(_MOST_KEYS):
        column = line.key_columns[key]
        ahead = line.key_signs[key] * (best[column] - numbers[column])
        if ahead != 0:
            return ahead > 0
    return False


@cache
def _follower(game: Game, decision: str) -> Callable[[Any, Any], int]:
    legal_count, legal_action = game.steps.legal_count, game.steps.legal_action
    describe_position = _describer(game.decisions[decision].position_features.helpers)
    describe_action = _describer(game.decisions[decision].action_features.helpers)

    @kernel
    def follow(view: Any, own: _Lines) -> int:
        chosen, first, numbers = DEFER, own.count, own.numbers
        start = describe_position(view, 0, numbers)
        for index in range(legal_count(view)):
            action = legal_action(view, index)
            end = start + describe_action(view, action, numbers[start:])
            measure(own.calls, view, action, numbers, end)
            for at in range(min(first + 1, own.count)):
                if _fits(own.lines[at], numbers):
                    if at < first or _comes_first(own.lines[at], numbers, own.best):
                        chosen, first = action, at
                        for column in range(start, end + own.calls.count):
                            own.best[column] = numbers[column]
                    break
        return chosen

    return follow


def _bound_later(*_: object) -> NoReturn:
    raise TypeError("lines are followed only through their binding")


@dataclass(frozen=True, eq=False)
class _FollowingPolicy(Policy):
    vocabulary: Vocabulary = field(kw_only=True)
    lines: Sequence[Line] = field(kw_only=True)

    def check(self, game: Game) -> None:
        """Its code is all Upcard's, but for the features, which were checked before."""

    def own_modules(self) -> frozenset[str]:
        return frozenset().union(*(each.own_modules() for each in self.vocabulary.features))

    def bind(self, choice: Choice, setting: Setting) -> Binding:
        game, own, vocabulary = setting.game, new(_Lines), self.vocabulary
        own.count = len(self.lines)
        for record, line in zip(own.lines, self.lines, strict=False):
            demands = [*vocabulary.needs(line.move), *line.conditions]
            record.demand_count = len(demands)
            for index, demand in enumerate(demands):
                record.demands[index] = demand  # type: ignore[call-overload]
            for key, (column, sign) in enumerate(vocabulary.keys(line.move)):
                record.key_columns[key], record.key_signs[key] = column, sign
        features = install_features(game, vocabulary.features, own.calls, setting.jit)
        follow = _follower(game, self.decision)
        return bound_kernel(follow, new(game.view), own, setting.jit, features)


def following(strategy: Strategy, vocabulary: Vocabulary, lines: Sequence[Line]) -> Strategy:
    """The strategy, except where one of the lines applies."""
    if not lines:
        return strategy
    decision = vocabulary.decision
    policy = _FollowingPolicy(
        decision, NAME, _bound_later, {}, "", vocabulary=vocabulary, lines=tuple(lines)
    )
    choice = Choice(policy, {}, {}, replaced=strategy.choices[decision])
    return replace(strategy, choices={**strategy.choices, decision: choice})
