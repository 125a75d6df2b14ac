"""Reads a strategy from a spec such as `lowest:swap=high`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import cast

from simulator.core.contract.game import Game
from simulator.core.contract.network import TOP_LEVEL
from simulator.core.notation.errors import InputError, match_name, normal_name, quoted, suggestion
from simulator.core.notation.specs import split_spec
from simulator.policies.catalog import catalog, plugin_with_function
from simulator.policies.policy import LEVEL, LEVELS, Choice, Param, Policy, Strategy, parse_param

RECALL = Param(1.0, low=0.0, high=1.0)
_DEEPEST_NESTING = 20


def parse_strategy(game: Game, spec: str, _depth: int = 0) -> Strategy:
    if not isinstance(spec, str):
        _hint_at_policy(game, getattr(spec, "__name__", ""))
        raise InputError(f"a strategy is given as text, such as '{game.default_lineup[0]}'")
    if spec.endswith(".py") and "=" not in spec:
        raise InputError(
            f"{quoted(spec)} is a file, not a strategy; load it with --plugin, and name its policy "
            f"as in {game.default_lineup[-1]}:DECISION=POLICY"
        )
    typed_name, settings = split_spec(spec)
    recipes = catalog(game.name).recipes
    if normal_name(typed_name) not in map(normal_name, recipes):
        _hint_at_policy(game, normal_name(typed_name))
    name = match_name(typed_name, recipes, f"{game.title} strategy", _or_your_own(recipes))
    if _depth > _DEEPEST_NESTING:
        raise InputError(f"strategy {name} is defined in terms of itself")

    recipe = recipes[name]
    base = Strategy(name, {}, {}, RECALL.default)
    if recipe.base:
        base = replace(parse_strategy(game, recipe.base, _depth + 1), changes={})
    named = change_strategy(game, base, recipe.settings.items(), _depth)
    unnamed = (each for each in game.decisions.values() if each.name not in named.choices)
    defaults = [(each.name, each.default_policy) for each in unnamed if each.default_policy]
    named = change_strategy(game, named, defaults, _depth)
    if missing := [decision for decision in game.decisions if decision not in named.choices]:
        raise InputError(f"strategy {name} has no policy for {missing[0]}; give it one, or a base")
    return change_strategy(game, replace(named, name=name, changes={}), settings, _depth)


def parse_strategies(game: Game, specs: str | Iterable[str]) -> list[Strategy]:
    """One spec, or several."""
    if isinstance(specs, Mapping):
        raise InputError(
            f"give a list of specs; to name one, use {game.name}.strategy(NAME, base=)"
        )
    is_one = isinstance(specs, str) or not isinstance(specs, Iterable)
    return [
        parse_strategy(game, spec) for spec in cast(Iterable[str], [specs] if is_one else specs)
    ]


def _or_your_own(names: Iterable[str]) -> str:
    return f"choose from {', '.join(names)}, or load your own with --plugin"


def _hint_at_policy(game: Game, name: str) -> None:
    for decision in game.decisions:
        if name in catalog(game.name).policies[decision]:
            spec = f"{game.default_lineup[-1]}:{decision}={name}"
            raise InputError(f"{name} is a policy, not a whole strategy; write {spec}")


def change_strategy(
    game: Game, strategy: Strategy, settings: Iterable[tuple[str, object]], _depth: int = 0
) -> Strategy:
    """The strategy with other policies, parameters or recall. Their order does not matter."""
    by_key: dict[str, object] = {}
    for key, value in settings:
        if normal_name(key) in by_key:
            raise InputError(f"{key} is set twice for {strategy.name}; keep one")
        by_key[normal_name(key)] = value
    for key in sorted(by_key, key=lambda key: ("." in key, key not in (*game.decisions, "recall"))):
        if key == "recall":
            recall = parse_param(RECALL, key, by_key[key])
            changes = {**strategy.changes, key: _number_text(recall)}
            strategy = replace(strategy, recall=recall, changes=changes)
        elif key == LEVEL:
            strategy = _with_level(strategy, by_key[key])
        elif any(key in choice.files for choice in strategy.all_choices()):
            strategy = _with_file(game, strategy, key, str(by_key[key]))
        elif "." in key:
            strategy = _with_parameter(game, strategy, key, by_key[key], _depth)
        else:
            strategy = _with_policy(game, strategy, key, by_key[key], _depth)
    return strategy


def strategy_keys(strategy: Strategy) -> list[str]:
    """Every key that a spec can set on this strategy."""
    keys = [*strategy.choices, "recall"]
    for choice in strategy.all_choices():
        decision = choice.policy.decision
        keys += [f"{decision}.{name}" for name in (*choice.values, *choice.strategies)]
        keys += [LEVEL] * _has_levels(choice)
        keys += [key for name in choice.files for key in (name, f"{decision}.{name}")]
    return list(dict.fromkeys(keys))


def _has_levels(choice: Choice) -> bool:
    return choice.policy.params.get(LEVEL) is LEVELS


def _each_changed(strategy: Strategy, change: Callable[[Choice], Choice]) -> dict[str, Choice]:
    """Its choices, and those that they defer to."""

    def changed(choice: Choice) -> Choice:
        return replace(change(choice), replaced=choice.replaced and changed(choice.replaced))

    return {decision: changed(choice) for decision, choice in strategy.choices.items()}


def _find_policy(game: Game, decision: str, typed: str) -> Policy:
    policies = catalog(game.name).policies[decision]
    is_known = normal_name(typed) in map(normal_name, policies)
    if not is_known and (file := plugin_with_function(typed)):
        decorator = f'@{game.name}.policy("{decision}")'
        raise InputError(f"{typed} in {file} is not a {decision} policy; it needs {decorator}")
    return policies[match_name(typed, policies, f"{decision} policy", _or_your_own(policies))]


def _with_policy(game: Game, strategy: Strategy, key: str, named: object, depth: int) -> Strategy:
    if key not in game.decisions:
        keys = list(dict.fromkeys([*game.decisions, *strategy_keys(strategy)]))
        plain = ", ".join(each for each in keys if "." not in each)
        hint = suggestion(key, keys, f"choose from {plain}, or DECISION.PARAMETER")
        raise InputError(f"unknown key {quoted(key)} for {strategy.name}; {hint}")
    policy = named if isinstance(named, Policy) else _find_policy(game, key, str(named))
    policy, choice = policy.frozen(game), strategy.choices.get(key)
    changes = dict(strategy.changes)
    if choice is None or not choice.policy.is_named_like(policy):
        changes = {name: text for name, text in changes.items() if not name.startswith(f"{key}.")}
        if policy.may_defer and (changes != strategy.changes or key in changes):
            # What the new label no longer says must not be deferred to.
            kept = [(name, text) for name, text in changes.items() if name != key]
            named_one = parse_strategy(game, strategy.name, depth + 1)
            return _with_policy(game, change_strategy(game, named_one, kept), key, policy, depth)
        replaced = choice if policy.may_defer else None
        choice = replace(_by_default(game, policy, depth), replaced=replaced)
    choices = {**strategy.choices, key: choice}
    ordered = {decision: choices[decision] for decision in game.decisions if decision in choices}
    return replace(strategy, choices=ordered, changes={**changes, key: policy.name})


def _by_default(game: Game, policy: Policy, depth: int) -> Choice:
    params, inner, files = policy.params, policy.strategy_params, policy.file_params
    return Choice(
        policy,
        {name: parse_param(param, name, param.default) for name, param in params.items()},
        {name: parse_strategy(game, spec, depth + 1) for name, spec in inner.items()},
        {name: policy.read_file(game, name, path) for name, path in files.items()},
    )


def _parameters(policy: Policy) -> list[str]:
    return [*policy.params, *policy.strategy_params, *policy.file_params]


def _with_parameter(
    game: Game, strategy: Strategy, key: str, value: object, depth: int
) -> Strategy:
    typed_decision, _, typed_name = key.partition(".")
    decision = match_name(typed_decision, strategy.choices, "decision")
    chain = strategy.choices[decision].chain()
    owns = [normal_name(typed_name) in map(normal_name, _parameters(each.policy)) for each in chain]
    *deferring, choice = chain[: 1 + owns.index(any(owns))]
    policy, names = choice.policy, _parameters(choice.policy)
    if normal_name(typed_name) not in map(normal_name, names):
        _hint_at_owner(game, policy, typed_name)
    name = match_name(typed_name, names, f"parameter of {decision} policy {policy.name}:")
    key = f"{decision}.{name}"
    if name in policy.params:
        number = parse_param(policy.params[name], key, value)
        choice, text = replace(choice, values={**choice.values, name: number}), _number_text(number)
    elif name in policy.file_params:
        text = str(value)
        choice = replace(choice, files={**choice.files, name: policy.read_file(game, name, text)})
    else:
        named = parse_strategy(game, str(value), depth + 1)
        choice, text = replace(choice, strategies={**choice.strategies, name: named}), named.label
    for each in reversed(deferring):
        choice = replace(each, replaced=choice)
    choices = {**strategy.choices, decision: choice}
    return replace(strategy, choices=choices, changes={**strategy.changes, key: text})


def _with_file(game: Game, strategy: Strategy, name: str, typed: str) -> Strategy:
    """As in `master:weights=DIR`: one file for every policy that has such a parameter."""
    reader = next(each.policy for each in strategy.all_choices() if name in each.files)
    file = {name: reader.read_file(game, name, typed)}
    choices = _each_changed(
        strategy,
        lambda each: replace(each, files={**each.files, **file}) if name in each.files else each,
    )
    changes = {key: text for key, text in strategy.changes.items() if not key.endswith(f".{name}")}
    return replace(strategy, choices=choices, changes={**changes, name: typed})


def _with_level(strategy: Strategy, typed: object) -> Strategy:
    """It forgets more, the lower it is, unless the spec gives a recall."""
    if not any(map(_has_levels, strategy.all_choices())):
        raise InputError(
            f"{strategy.name} has no levels; write master:{LEVEL}=N, from 1 to {TOP_LEVEL}"
        )
    level = parse_param(LEVELS, LEVEL, typed)
    choices = _each_changed(
        strategy,
        lambda each: (
            replace(each, values={**each.values, LEVEL: level}) if _has_levels(each) else each
        ),
    )
    changes = {key: text for key, text in strategy.changes.items() if not key.endswith(f".{LEVEL}")}
    recall = strategy.recall if "recall" in changes else level / TOP_LEVEL
    changes[LEVEL] = _number_text(level)
    return replace(strategy, choices=choices, changes=changes, recall=recall)


def _hint_at_owner(game: Game, policy: Policy, parameter: str) -> None:
    if any(own.startswith(parameter) for own in policy.params):
        return
    for other in catalog(game.name).policies[policy.decision].values():
        if parameter in (*other.params, *other.strategy_params, *other.file_params):
            raise InputError(
                f"{policy.decision} policy {policy.name} has no parameter {parameter}, but "
                f"{other.name} has; add {policy.decision}={other.name}"
            )


def _number_text(number: float) -> str:
    return str(number).removesuffix(".0")
