"""What differs between a stored study and the one at hand. Spelling does not count."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any

from simulator.core.game import Game
from simulator.core.schema import RuleSet
from simulator.core.strategy import Strategy
from simulator.core.values import as_text
from simulator.runs.match import Match
from simulator.runs.store.codec import stored_fields


def essence(match: Match) -> Hashable:
    """Within one run, matches with the same essence play the same games."""
    lineup = tuple(tuple(_settings(each).items()) for each in match.lineup)
    rules = frozenset(all_keys(match.game, match.rules).items())
    return rules, lineup, match.fixed_seats, match.rotate


def all_keys(game: Game, rules: RuleSet) -> RuleSet:
    """Stored rules, with the standard value for any key that has been added since."""
    if len(rules) == len(game.schema.keys):
        return rules
    return RuleSet(rules.label, {**game.schema.preset(), **rules})


def _settings(strategy: Strategy) -> dict[str, Any]:
    """All that settles a strategy's play, but for its policies' code, under a spec's keys."""
    found: dict[str, Any] = {"recall": strategy.recall}
    for decision, choice in strategy.choices.items():
        found[decision] = choice.policy.name
        found |= {f"{decision}.{name}": value for name, value in sorted(choice.values.items())}
        for name, inner in choice.strategies.items():
            found |= {f"{decision}.{name}.{key}": each for key, each in _settings(inner).items()}
    return found


def differences(game: Game, name: str, old: Any, new: Any) -> Iterator[str]:
    """Clauses such as `its metric is win_rate, not loss_rate`. `name` is the field's."""
    if isinstance(old, Game):
        return
    if isinstance(old, Match) and isinstance(new, Match):
        yield from _of_matches(game, old, new)
    elif isinstance(old, Strategy) and isinstance(new, Strategy):
        yield from _of_strategies(old, new)
    elif isinstance(old, RuleSet) and isinstance(new, RuleSet):
        for key, value in all_keys(game, old).items():
            if value != new[key]:
                yield f"its rules have {key}={as_text(value)}, not {as_text(new[key])}"
    elif type(old) is type(new) and (named := stored_fields(old)) is not None:
        for key, value in named.items():
            yield from differences(game, key, value, getattr(new, key))
    elif isinstance(old, Mapping) and isinstance(new, Mapping):
        yield from differences(game, name, list(old.items()), list(new.items()))
    elif isinstance(old, tuple | list) and isinstance(new, tuple | list):
        yield from _of_sequences(game, name, old, new)
    elif old != new:
        yield f"it has {name} {_shown(old)}, not {_shown(new)}"


def _of_sequences(game: Game, name: str, old: Sequence[Any], new: Sequence[Any]) -> Iterator[str]:
    if len(old) != len(new):
        yield f"the number of its {name} is {len(old)}, not {len(new)}"
    else:
        for pair in zip(old, new, strict=True):
            yield from differences(game, name, *pair)


def _of_matches(game: Game, old: Match, new: Match) -> Iterator[str]:
    yield from differences(game, "rules", old.rules, new.rules)
    yield from _of_sequences(game, "players", old.lineup, new.lineup)
    if old.fixed_seats != new.fixed_seats:
        yield f"its seats are {'fixed' if old.fixed_seats else 'drawn, not fixed'}"
    yield from differences(game, "rotate", old.rotate, new.rotate)


def _of_strategies(old: Strategy, new: Strategy) -> Iterator[str]:
    was, now = _settings(old), _settings(new)
    if was == now:
        for decision, choice in old.choices.items():
            current = new.choices[decision]
            if choice.policy.fingerprint() != current.policy.fingerprint():
                yield f"the code of {decision} policy {choice.policy.name} has changed since"
            for name, inner in choice.strategies.items():
                yield from _of_strategies(inner, current.strategies[name])
    elif old.label != new.label:
        yield f"its line-up has {old.label}, not {new.label}"
    else:
        key = next(key for key in was | now if was.get(key) != now.get(key))
        yield f"its {old.label} has {key}={_shown(was.get(key))}, not {_shown(now.get(key))}"


def _shown(value: Any) -> str:
    return "none" if value is None else as_text(getattr(value, "label", value))
