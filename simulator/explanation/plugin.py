"""Writes lines as a plug-in, which plays the same games and is meant to be edited."""

import hashlib
import itertools
import json
import os
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from simulator.analysis.shared.result import writable
from simulator.core.contract.decision import takes_action
from simulator.core.contract.game import Game
from simulator.core.notation.errors import InputError, about, quoted
from simulator.explanation.lines import Column, Condition, Line, Vocabulary
from simulator.explanation.source_copy import SourceCopy
from simulator.policies.catalog import catalog
from simulator.policies.policy import Choice, Policy, Strategy

_MARK = "# Written by upcard explain, which replaces it only while it is unedited: "
_DIGITS = 12
_WIDTH = 100
_INDENT = " " * 4
_OUR_NAMES = ("features", "first_line", "NO_LINE")


def plugin_path(typed: str | os.PathLike[str]) -> Path:
    """Refuses a file that is anyone's work."""
    path = writable(typed, "a plug-in", (".py",))
    if path.exists():
        mark, _, rest = (
            path.read_text("utf-8", "replace").partition("\n") if path.is_file() else "   "
        )
        if mark != _marked(rest):
            why = "it has been edited" if mark.startswith(_MARK) else "explain did not write it"
            raise InputError(
                f"{quoted(str(typed))} is left as it is, since {why}; give another name"
            )
    return path


def _marked(text: str) -> str:
    return _MARK + hashlib.sha256(text.encode(errors="replace")).hexdigest()[:_DIGITS]


def free_name(decision: str, *strategies: Strategy) -> str:
    """For the policy and its strategy: one that those on which it builds do not have."""
    taken = {each.name for each in strategies}
    taken |= {choice.policy.name for each in strategies for choice in each.all_choices()}
    names = (f"explained_{decision}{f'_{n}' * (n > 1)}" for n in itertools.count(1))
    return next(name for name in names if name not in taken)


def copied_features(game: Game, features: Sequence[Policy]) -> SourceCopy:
    """Their source, so that the plug-in stands alone."""
    copy = SourceCopy(_OUR_NAMES)
    for feature in features:
        with about(f"feature {feature.name} cannot be copied into the plug-in"):
            copy.add(catalog(game.name).features[feature.decision][feature.name].function)
    return copy


def plugin_source(
    vocabulary: Vocabulary, lines: Sequence[Line], name: str, owner: Strategy, base: Strategy
) -> str:
    game, decision = vocabulary.game.name, vocabulary.decision
    used = {each.column for line in lines for each in line.conditions}
    used |= {column for line in lines for column, _ in vocabulary.keys(line.move)}
    sources = [vocabulary.columns[column].source for column in sorted(used)]
    copy = copied_features(vocabulary.game, [each for each in sources if isinstance(each, Policy)])
    ours = [f"from simulator import {game}", f"from simulator.{game} import features"]
    width = max(len(vocabulary.keys(line.move)) for line in lines)
    sections = [
        "\n".join(sorted({*ours, *copy.imports}, key=lambda line: (line[0] == "f", line)))
        + f"\n\nNO_LINE = ({', '.join(['99', *'0' * max(width, 1)])})",
        *copy.definitions,
        "\n".join(_first_line(vocabulary, lines, max(width, 1), bool(copy.definitions))),
        "\n".join(_policy(vocabulary, name, bool(copy.definitions))),
        "\n".join(_strategies(game, decision, name, owner, base)),
    ]
    text = "\n\n\n".join(sections) + "\n"
    return f"{_marked(text)}\n{text}"


def _variables(vocabulary: Vocabulary) -> dict[Any, str]:
    """By helper, what holds its numbers."""
    first = vocabulary.helpers[0]
    return {
        each: "move" if takes_action(each) else "now" if each is first else each.__name__
        for each in vocabulary.helpers
    }


def _first_line(
    vocabulary: Vocabulary, lines: Sequence[Line], width: int, has_own: bool
) -> Iterator[str]:
    variables = _variables(vocabulary)

    def read(column: Column) -> str:
        if isinstance(column.source, Policy):
            return f"{column.name}(view, action)"
        return f"{variables[column.source]}.{column.name}"

    def test(condition: Condition) -> str:
        column = vocabulary.columns[condition.column]
        if column.is_flag:
            return f"{'' if condition.at_least else 'not '}{read(column)}"
        threshold = repr(float(condition.threshold)).removesuffix(".0")
        return f"{read(column)} {'>=' if condition.at_least else '<'} {threshold}"

    yield f"def first_line({', '.join([*variables.values(), *['view', 'action'] * has_own])}):"
    yield '    """The first line that allows a move, and its place among that line\'s moves."""'
    for number, line in enumerate(lines, 1):
        comment = f"{_INDENT}# "
        yield from textwrap.wrap(
            vocabulary.text(line), _WIDTH, initial_indent=comment, subsequent_indent=comment
        )
        conditions = sorted([*vocabulary.needs(line.move), *line.conditions])
        keys = [
            "-" * (sign < 0) + read(vocabulary.columns[at])
            for at, sign in vocabulary.keys(line.move)
        ]
        yield from _if([test(each) for each in conditions] or ["True"])
        yield f"{_INDENT * 2}return {', '.join([str(number), *keys, *'0' * (width - len(keys))])}"
    yield "    return NO_LINE"


def _if(tests: Sequence[str]) -> list[str]:
    if len(whole := f"{_INDENT}if {' and '.join(tests)}:") <= _WIDTH:
        return [whole]
    parts = (f"{_INDENT * 2}{'and ' * bool(at)}{test}" for at, test in enumerate(tests))
    return [f"{_INDENT}if (", *parts, f"{_INDENT}):"]


def _policy(vocabulary: Vocabulary, name: str, has_own: bool) -> Iterator[str]:
    game, variables = vocabulary.game.name, _variables(vocabulary)
    given = [
        f"features.{helper.__name__}(view, action)" if takes_action(helper) else variable
        for helper, variable in variables.items()
    ]
    yield f'@{game}.policy("{vocabulary.decision}")'
    yield f"def {name}(view, params):"
    for helper, variable in variables.items():
        if not takes_action(helper):
            yield f"    {variable} = features.{helper.__name__}(view)"
    yield f"    best, chosen = NO_LINE, {game}.DEFER"
    yield f"    for index in range({game}.legal_count(view)):"
    yield f"        action = {game}.legal_action(view, index)"
    yield f"        place = first_line({', '.join([*given, *['view', 'action'] * has_own])})"
    yield "        if place < best:"
    yield "            best, chosen = place, action"
    yield "    return chosen"


def _strategies(
    game: str, decision: str, name: str, owner: Strategy, base: Strategy
) -> Iterator[str]:
    """The owner, with the base's policies at this decision, and the lines on top of those."""
    below, usual = owner.label, base.choices[decision]
    chain = [] if owner.choices[decision] == usual else usual.chain()
    for depth, choice in reversed(list(enumerate(chain))):
        own = name.replace("explained", "unexplained") + f"_below_{depth}" * bool(depth)
        is_reset = not choice.policy.is_named_like(owner.choices[decision].policy)
        settings = {f"{decision}.{key}": each for key, each in _settings(choice, is_reset).items()}
        more = f", **{_literal(settings)}" * bool(settings)
        policy = f"{decision}={_literal(choice.policy.name)}{more}"
        yield f'{game}.strategy("{own}", base={_literal(below)}, {policy})'
        below = own
    yield f'{game}.strategy("{name}", base={_literal(below)}, {decision}={name})'


def _settings(choice: Choice, has_defaults: bool) -> dict[str, object]:
    policy = choice.policy
    own = {**choice.values, **{name: each.label for name, each in choice.strategies.items()}}
    defaults = {name: each.default for name, each in policy.params.items()} | {
        **policy.strategy_params
    }
    found = {k: each for k, each in own.items() if not (has_defaults and each == defaults[k])}
    files = {k: each.path for k, each in choice.files.items() if each.path != policy.file_params[k]}
    return found | files


def _literal(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
