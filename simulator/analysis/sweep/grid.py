"""What a sweep varies: its keys, their values, and the match at each point."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from simulator.analysis.shared.metrics import Metric
from simulator.analysis.shared.paired import common_table
from simulator.analysis.shared.value_lists import several, typed_values
from simulator.core.contract.game import Game
from simulator.core.notation.errors import InputError, normal_name, notice, quoted, suggestion
from simulator.core.notation.specs import split_setting
from simulator.core.notation.value_types import as_text, whole_number
from simulator.core.rules.schema import RuleSet
from simulator.policies.policy import Strategy
from simulator.policies.strategy_specs import change_strategy, strategy_keys
from simulator.runs.matches.match import Match

Vary = str | Sequence[str] | Mapping[str, str | Iterable[object]]
"""`"KEY=VALUES"`, a list of such, or a dict from each key to its values."""

MOST_KEYS = 2
MOST_POINTS = 1000
_RULE_PREFIX = "rules."

STRATEGY, RULE, PLAYERS = TARGETS = ("strategy", "rule", "players")
"""What a key can change."""
_WHAT_VARIES = "give a decision, DECISION.PARAMETER, recall, players or a rule key"


class Axis(NamedTuple):
    key: str
    target: str
    texts: tuple[str, ...]
    """The values, as `--vary` takes them."""

    @property
    def values(self) -> Sequence[float | str]:
        """Numbers if they all are, and otherwise text."""
        try:
            numbers = [float(text) for text in self.texts]
        except ValueError:
            return self.texts
        return list(map(int, numbers)) if all(map(float.is_integer, numbers)) else numbers

    @property
    def written(self) -> str:
        values = self.values
        if len(values) > 2 and all(isinstance(value, int) for value in values):
            first = int(values[0])
            if values == list(range(first, first + len(values))):
                return f"{self.key}={first}..{values[-1]}"
        return f"{self.key}={','.join(self.texts)}"


class Grid(NamedTuple):
    """The last key changes fastest."""

    axes: tuple[Axis, ...]
    rules: RuleSet
    seats: tuple[Strategy, ...]
    """The rules and the line-up as given, before any key is set."""

    matches: tuple[Match, ...]

    def has_best(self, metric: Metric) -> bool:
        """Whether the points are choices that a player has."""
        own = all(axis.target == STRATEGY for axis in self.axes)
        return own and metric.better != 0 and len(self.matches) > 1


def lay_out(
    game: Game, rules: RuleSet, seats: Sequence[Strategy], players: object, vary: Vary
) -> Grid:
    typed = _typed_axes(vary)
    if (points := math.prod(len(values) for _, values in typed)) > MOST_POINTS:
        raise InputError(f"a sweep has at most {MOST_POINTS:,} settings, not {points:,}")
    axes = _read_axes(game, rules, seats[0], typed)
    sized = any(axis.target == PLAYERS for axis in axes)
    if sized and players is not None:
        raise InputError("players is both set and varied; keep one")

    settings = [_settings(axes, texts) for texts in product(*(axis.texts for axis in axes))]
    rule_sets = [game.schema.change(rules, *each[RULE]) for each in settings]
    shared_size = None if sized else common_table(game, rule_sets, players, len(seats))
    matches = []
    for each, rule_set in zip(settings, rule_sets, strict=True):
        size = shared_size or common_table(game, [rule_set], each[PLAYERS][0][1], len(seats))
        first = change_strategy(game, seats[0], each[STRATEGY])
        lineup = (first, *seats[1:], *[seats[-1]] * (size - len(seats)))
        matches.append(Match(game, rule_set, lineup, rotate=True))
    grid = Grid(axes, rules, tuple(seats), tuple(matches))
    _point_out_idle_keys(game, grid)
    return grid


def _point_out_idle_keys(game: Game, grid: Grid) -> None:
    for axis in grid.axes:
        key = axis.key.removeprefix(_RULE_PREFIX)
        set_too = grid.rules.named_changes if axis.target == RULE else grid.seats[0].changes
        if key in set_too:
            notice(f"Note: {key}={set_too[key]} does nothing, as {key} is varied.")
        if axis.target == RULE:
            idle = [dict(game.schema.idle_keys(match.rules)).get(key) for match in grid.matches]
            if all(idle):
                notice(f"Note: {key} {idle[0]}.")


def _settings(axes: Sequence[Axis], texts: Sequence[str]) -> dict[str, list[tuple[str, str]]]:
    settings: dict[str, list[tuple[str, str]]] = {target: [] for target in TARGETS}
    for axis, text in zip(axes, texts, strict=True):
        settings[axis.target].append((axis.key.removeprefix(_RULE_PREFIX), text))
    return settings


def _typed_axes(vary: Vary) -> list[tuple[str, list[str]]]:
    pairs: list[tuple[str, object]]
    if isinstance(vary, Mapping):
        pairs = list(vary.items())
    else:
        pairs = [split_setting(str(each)) for each in several(vary)]
    if not 1 <= len(pairs) <= MOST_KEYS:
        raise InputError(f"a sweep varies one key or two, not {len(pairs)}")
    return [(normal_name(str(key)), typed_values(key, values)) for key, values in pairs]


def _read_axes(
    game: Game, rules: RuleSet, first: Strategy, typed: Sequence[tuple[str, list[str]]]
) -> tuple[Axis, ...]:
    """A parameter is read last, since the other key may choose the policy that has it."""
    axes: dict[int, Axis] = {}
    for index, (key, texts) in sorted(enumerate(typed), key=lambda each: "." in each[1][0]):
        axis = axes[index] = _read_axis(game, rules, first, key, texts)
        if axis.target == STRATEGY:
            first = change_strategy(game, first, [(axis.key, axis.texts[0])])
        if repeated := [text for text in axis.texts if axis.texts.count(text) > 1]:
            raise InputError(f"{axis.key} has the value {repeated[0]} twice; keep one")
    if len({axis.key for axis in axes.values()}) < len(axes):
        raise InputError(f"{axes[0].key} is varied twice; give all its values in one list")
    return tuple(axes[index] for index in sorted(axes))


def _read_axis(game: Game, rules: RuleSet, first: Strategy, key: str, texts: list[str]) -> Axis:
    if key == PLAYERS:
        return Axis(key, PLAYERS, tuple(str(whole_number(each) or each) for each in texts))
    if key.startswith(_RULE_PREFIX) or (key in rules and key not in game.decisions):
        return _rule_axis(game, key.removeprefix(_RULE_PREFIX), texts)
    if key not in strategy_keys(first) and key.partition(".")[0] not in game.decisions:
        hint = suggestion(key, [*strategy_keys(first), PLAYERS, *rules], _WHAT_VARIES)
        raise InputError(f"there is no key {quoted(key)} to vary; {hint}")
    try:
        changed = [change_strategy(game, first, [(key, text)]) for text in texts]
    except InputError as as_policy:
        if key not in rules:
            raise
        try:
            return _rule_axis(game, key, texts)
        except InputError as as_rule:
            raise InputError(f"{as_policy}; or, as a rule, {as_rule}") from None
    name = next(each for each in changed[0].changes if _is_spelled(each, key))
    return Axis(name, STRATEGY, tuple(strategy.changes[name] for strategy in changed))


def _is_spelled(name: str, typed: str) -> bool:
    return normal_name(name).replace("_", "") == typed.replace("_", "")


def _rule_axis(game: Game, key: str, texts: Sequence[str]) -> Axis:
    name = game.schema.key(key).name
    values = tuple(as_text(game.schema.parse(name, text)[1]) for text in texts)
    return Axis(_RULE_PREFIX * (name in game.decisions) + name, RULE, values)
