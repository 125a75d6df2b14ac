"""A study's fields as JSON that names no class or module, and what differs between two studies.

What a value is follows from the type hint of its field. Rule sets, strategies and policies are
listed once each, and referred to by their number in that list.
"""

import json
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

import numpy as np

from simulator.core.contract.game import Game
from simulator.core.notation.value_types import as_text
from simulator.core.rules.schema import RuleSet
from simulator.policies.policy import Choice, NamedFile, Policy, Strategy, find_again
from simulator.runs.matches.match import Match
from simulator.storage.stored_descriptions import Json, describe_policy, stored_policy

LISTS = ("rule_sets", "strategies", "policies")
_WATCHING = ("counters", "features")
_DEFERRED = "replaced "
_SCALARS = (NoneType, bool, int, float, str)


def stored_fields(value: Any) -> dict[str, Any] | None:
    """The fields of a dataclass or a named tuple, less those that change no finding."""
    if is_dataclass(value):
        return {each.name: getattr(value, each.name) for each in fields(value) if each.compare}
    return value._asdict() if hasattr(value, "_asdict") else None


class Codec:
    def __init__(
        self,
        game: Game,
        lists: Mapping[str, list[Json]],
        read_policy: Callable[[Json], Policy] = stored_policy,
    ) -> None:
        """`game` is the one that decoded values refer to. Encoding adds to `lists`."""
        self._game = game
        self._lists = lists
        self._numbers = {
            (name, json.dumps(entry)): number
            for name in LISTS
            for number, entry in enumerate(lists[name])
        }
        self._policy_number = cache(
            lambda policy: self._listed("policies", describe_policy(policy))
        )
        # One object for each policy, since policies are equal only to themselves.
        self._policy = cache(lambda number: read_policy(lists["policies"][number]))
        self._strategy = cache(self._read_strategy)

    def encode(self, value: Any) -> Json:
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, _SCALARS):
            return value
        if isinstance(value, Game):
            return value.name
        if isinstance(value, RuleSet):
            return {"rule_set": self._rules_number(value)}
        if isinstance(value, Strategy):
            return {"strategy": self._strategy_number(value)}
        if isinstance(value, Match):
            watching = {name: getattr(value, name) for name in _WATCHING}
            return {
                "rule_set": self._rules_number(value.rules),
                "lineup": [self._strategy_number(each) for each in value.lineup],
                "fixed_seats": bool(value.fixed_seats),
                "rotate": bool(value.rotate),
                **{name: [*map(self._policy_number, own)] for name, own in watching.items() if own},
            }
        named = value if isinstance(value, Mapping) else stored_fields(value)
        if named is not None:
            return {name: self.encode(each) for name, each in named.items()}
        if isinstance(value, tuple | list):
            return [self.encode(each) for each in value]
        raise TypeError(f"a {type(value).__name__} cannot be stored")

    def encode_choice(self, choice: Choice) -> Json:
        files = {
            name: _stored_file(file, choice.policy.file_params.get(name))
            for name, file in choice.files.items()
        }
        return {
            **({"files": files} if files else {}),
            **({"replaced": self.encode_choice(choice.replaced)} if choice.replaced else {}),
            "policy": self._policy_number(choice.policy),
            "values": self.encode(choice.values),
            "strategies": {
                name: self._strategy_number(each) for name, each in choice.strategies.items()
            },
        }

    def decode(self, hint: Any, data: Json) -> Any:
        origin, inner = get_origin(hint), get_args(hint)
        if hint is Game:
            return self._game
        if isinstance(data, _SCALARS):
            return data
        if origin in (Union, UnionType):
            return self.decode(next(each for each in inner if each not in _SCALARS), data)
        if hint is RuleSet:
            return self._rules(data["rule_set"])
        if hint is Strategy:
            return self._strategy(data["strategy"])
        if hint is Match:
            rules, lineup = self._rules(data["rule_set"]), map(self._strategy, data["lineup"])
            seating = data["fixed_seats"], data["rotate"]
            watching = (tuple(map(self._policy, data.get(name, ()))) for name in _WATCHING)
            return Match(self._game, rules, tuple(lineup), *seating, *watching)
        if origin in (Mapping, dict):
            return {name: self.decode(inner[1], each) for name, each in data.items()}
        if isinstance(data, list):
            hints = inner if origin is tuple and ... not in inner else inner[:1] * len(data)
            items = map(self.decode, hints or [hint] * len(data), data)
            return list(items) if origin is list else tuple(items)
        by_name = get_type_hints(hint)
        return hint(**{name: self.decode(by_name[name], each) for name, each in data.items()})

    def _listed(self, name: str, entry: Json) -> int:
        key = name, json.dumps(entry)
        if key not in self._numbers:
            self._numbers[key] = len(self._lists[name])
            self._lists[name].append(entry)
        return self._numbers[key]

    def _rules_number(self, rules: RuleSet) -> int:
        return self._listed("rule_sets", {"label": rules.label, "keys": rules.to_dict()})

    def _rules(self, number: int) -> RuleSet:
        entry = self._lists["rule_sets"][number]
        keys = {
            key: tuple(each) if isinstance(each, list) else each
            for key, each in entry["keys"].items()
        }
        # A key that came after the run was stored leaves play as it was at its standard value.
        later = {key: each for key, each in self._game.schema.preset().items() if key not in keys}
        return RuleSet(entry["label"], keys | later)

    def _strategy_number(self, strategy: Strategy) -> int:
        choices = {name: self.encode_choice(each) for name, each in strategy.choices.items()}
        names = {"label": strategy.label, "name": strategy.name, "changes": dict(strategy.changes)}
        return self._listed("strategies", {**names, "recall": strategy.recall, "choices": choices})

    def _read_strategy(self, number: int) -> Strategy:
        entry = self._lists["strategies"][number]
        choices = {decision: self._choice(each) for decision, each in entry["choices"].items()}
        return Strategy(entry["name"], entry["changes"], choices, entry["recall"])

    def _choice(self, entry: Json) -> Choice:
        policy = self._policy(entry["policy"])
        return Choice(
            policy,
            entry["values"],
            {name: self._strategy(inner) for name, inner in entry["strategies"].items()},
            _files(policy, entry.get("files", {})),
            self._choice(entry["replaced"]) if "replaced" in entry else None,
        )


def _stored_file(file: NamedFile, shipped: str | None) -> Json:
    """A file of our own is found wherever Upcard is installed, so its name is enough."""
    return {
        "sha256": file.digest,
        "path": Path(shipped).name if file.path == shipped else file.path,
    }


def _files(policy: Policy, entries: Json) -> dict[str, NamedFile]:
    """Only a policy that can play needs their contents."""
    files = {name: NamedFile(each["sha256"], each["path"]) for name, each in entries.items()}
    for name in files.keys() & policy.file_params.keys():
        files[name] = find_again(files[name], policy.file_params[name])
    return files


def essence(match: Match) -> Hashable:
    """Within one run, matches with the same essence play the same games."""
    lineup = tuple(tuple(_settings(each).items()) for each in match.lineup)
    return frozenset(match.rules.items()), lineup, match.fixed_seats, match.rotate


def _settings(strategy: Strategy) -> dict[str, Any]:
    """All that settles a strategy's play, but for its policies' code, under a spec's keys.

    Those of a policy that is deferred to begin with _DEFERRED.
    """
    found: dict[str, Any] = {"recall": strategy.recall}
    for decision, first in strategy.choices.items():
        for depth, choice in enumerate(first.chain()):
            key = _DEFERRED * depth + decision
            found[key] = choice.policy.name
            found |= {f"{key}.{name}": value for name, value in sorted(choice.values.items())}
            found |= {f"{key}.{name}": file for name, file in sorted(choice.files.items())}
            for name, inner in sorted(choice.strategies.items()):
                found |= {f"{key}.{name}.{own}": each for own, each in _settings(inner).items()}
    return found


@dataclass(frozen=True)
class Differences:
    unset: Collection[str] = ()
    """The names of fields, at any depth, that are left to the stored run.

    Of a match, `seats` is all who play, `against` is all but the first, and `players` is how many.
    """

    def of(self, name: str, old: Any, new: Any) -> Iterator[str]:
        """Clauses such as `it has metric win_rate, not loss_rate`. `name` is the field's."""
        if isinstance(old, Game) or name in self.unset:
            return
        if isinstance(old, Match) and isinstance(new, Match):
            yield from self._of_matches(old, new)
        elif isinstance(old, Strategy) and isinstance(new, Strategy):
            yield from _of_strategies(old, new)
        elif isinstance(old, RuleSet) and isinstance(new, RuleSet):
            for key, value in old.items():
                if value != new[key]:
                    yield f"its rules have {key}={as_text(value)}, not {as_text(new[key])}"
        elif type(old) is type(new) and (named := stored_fields(old)) is not None:
            for key, value in named.items():
                yield from self.of(key, value, getattr(new, key))
        elif isinstance(old, Mapping) and isinstance(new, Mapping):
            yield from self.of(name, list(old.items()), list(new.items()))
        elif isinstance(old, tuple | list) and isinstance(new, tuple | list):
            yield from self._of_sequences(name, old, new)
        elif old != new:
            yield f"it has {name} {_shown(old)}, not {_shown(new)}"

    def _of_sequences(self, name: str, old: Sequence[Any], new: Sequence[Any]) -> Iterator[str]:
        # `tune` has a table for each opponent.
        if len(old) != len(new) and not (name == "tables" and "against" in self.unset):
            yield f"the number of its {name} is {len(old)}, not {len(new)}"
        else:
            for pair in zip(old, new, strict=False):
                yield from self.of(name, *pair)

    def _of_matches(self, old: Match, new: Match) -> Iterator[str]:
        yield from self.of("rules", old.rules, new.rules)
        given = (
            () if "seats" in self.unset else new.lineup[: 1 if "against" in self.unset else None]
        )
        if old.players != new.players and ("players" not in self.unset or len(given) > old.players):
            yield f"the number of its players is {old.players}, not {new.players}"
        else:
            filled = given if "against" in self.unset else given + given[-1:] * old.players
            for pair in zip(old.lineup, filled, strict=False):
                yield from _of_strategies(*pair)
        if old.fixed_seats != new.fixed_seats:
            yield f"its seats are {'fixed' if old.fixed_seats else 'drawn, not fixed'}"
        yield from self.of("rotate", old.rotate, new.rotate)
        names = (" and ".join(sorted(each.name for each in match.counters)) for match in (old, new))
        yield from self.of("counts", *(each or None for each in names))


def _of_strategies(old: Strategy, new: Strategy) -> Iterator[str]:
    was, now = _settings(old), _settings(new)
    for key in was | now:
        if key.startswith(_DEFERRED) and key not in was:  # It was stored before any could defer.
            continue
        if was.get(key) != now.get(key) and not _is_a_new_default(old, new, key):
            stored, asked = _shown(was.get(key)), _shown(now.get(key))
            if old.label != new.label:
                yield f"its line-up has {old.label}, not {new.label}"
            else:
                yield f"its {old.label} has {key}={stored}, not {asked}"
            return


def _is_a_new_default(old: Strategy, new: Strategy, key: str) -> bool:
    """Whether both leave this parameter of a built-in policy at the default of their day."""
    decision, _, rest = key.partition(".")
    name, _, inner_key = rest.partition(".")
    was, now = old.choices.get(decision), new.choices.get(decision)
    if not (name and was and now and was.policy.name == now.policy.name):
        return False
    is_typed = f"{decision}.{name}" in new.changes
    if now.policy.built_in and not is_typed and _has_default(was, name) and _has_default(now, name):
        return True
    both = name in was.strategies and name in now.strategies
    return both and _is_a_new_default(was.strategies[name], now.strategies[name], inner_key)


def _has_default(choice: Choice, name: str) -> bool:
    if name in choice.strategies:
        return choice.strategies[name].label == choice.policy.strategy_params[name]
    return name in choice.values and choice.values[name] == choice.policy.params[name].default


def _shown(value: Any) -> str:
    return "none" if value is None else as_text(getattr(value, "label", value))
