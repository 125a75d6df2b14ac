"""Finds where a policy takes one kind of number for another, such as a rank for a set of cards.

Such code compiles and runs, and plays otherwise than its author meant. Only what is certain is
reported: a value has a meaning if it comes from a helper, a field of the view or a constant, or
from a variable that is never given anything else.
"""

import ast
import inspect
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from types import FunctionType, ModuleType
from typing import Any, get_type_hints

from simulator.compiler.snapshot.origins import closure_of
from simulator.core.jit import each
from simulator.core.notation import ranks
from simulator.core.notation.ranks import Meaning, meanings_of
from simulator.policies.user_code import syntax_tree, usage

Slip = tuple[int, str]
"""A line, and what is wrong there."""

_PICTURES = {name: getattr(ranks, name) for name in ("JACK", "QUEEN", "KING", "ACE", "JOKER")}
_ONE_NUMBER = "cards are held in one number"
NOT_TEXT = "ranks, suits and cards are numbers, not text: write 7 or the game's KING, unquoted"


def mix_ups(function: FunctionType, view: type, view_name: str) -> Iterator[Slip]:
    tree = syntax_tree(function)
    reader = _Reader(function, tree, view, view_name)
    for node in ast.walk(tree):
        if isinstance(node, ast.expr | ast.For) and (reason := reader.fault(node)):
            yield node.lineno, reason


@cache
def _hints(annotated: Any) -> dict[str, list[Meaning]]:
    hints = get_type_hints(annotated, include_extras=True)
    return {name: meanings_of(hint) for name, hint in hints.items()}


class _Reader:
    def __init__(self, function: FunctionType, tree: ast.AST, view: type, view_name: str) -> None:
        self._outside = function.__globals__ | closure_of(function)
        self._fields, self._view_name = _hints(view), view_name
        self._sources = _sources(tree)
        self._variables: dict[str, Meaning | None] = {}

    def fault(self, node: ast.AST) -> str | None:
        match node:
            case ast.Call(ast.Name("min" | "max"), [only]) if self._is_many(only):
                return f"{_ONE_NUMBER}: use lowest() or highest()"
            case (
                ast.Call(ast.Name("sum" | "sorted" | "list"), [cards])
                | ast.For(iter=cards)
                | ast.ListComp(generators=[ast.comprehension(iter=cards), *_])
                | ast.GeneratorExp(generators=[ast.comprehension(iter=cards), *_])
            ) if (many := self._meaning(cards)) and many.is_many:
                way = "each(cards)" if many.member else "range(2, 16), and ask has(cards, rank)"
                return f"{_ONE_NUMBER}, not a list: loop over {way}"
            case ast.Attribute(card, "rank" | "suit" as part) if self._is_card(card):
                return f"a card is a plain number here: use {part}_of(card)"
            case (
                ast.Call(ast.Name("len"), [cards])
                | ast.Attribute(cards, "count" | "index" | "append" | "remove" | "sort")
                | ast.Subscript(cards)
            ) if self._is_many(cards):
                return f"{_ONE_NUMBER}, not a list: use the game's helpers, such as size()"
            case ast.Call():
                return next(self._wrong_arguments(node), None)
            case ast.Compare(_, [ast.In() | ast.NotIn()], [right]) if self._is_many(right):
                return f"{_ONE_NUMBER}: use has()"
            case ast.Compare(left, _, [right]):
                return _wrong_comparison(self._meaning(left), self._meaning(right))
            case ast.BinOp(op=ast.BitOr()) if (both := self._meaning(node)) and both.is_counted:
                return "these are counts of cards: join them with +, not |"
        return None

    def _wrong_arguments(self, call: ast.Call) -> Iterator[str]:
        if not (helper := self._helper(call)):
            return
        named = {keyword.arg or "": keyword.value for keyword in call.keywords}
        signature = inspect.signature(helper)
        try:
            signature.bind(*call.args, **named)
        except TypeError:
            yield f"the arguments do not fit {usage(helper.__name__, helper)}"
        named |= zip(signature.parameters, call.args, strict=False)
        for name, argument in named.items():
            wanted, given = _hints(helper).get(name), self._meaning(argument)
            if wanted and given and given not in wanted:
                way = wanted[0].made_from.get(given.name)
                reason = f"{helper.__name__}() takes {wanted[0].name} there, not {given.name}"
                yield f"{reason}; use {way}" if way else reason
            elif wanted and isinstance(getattr(argument, "value", None), str):
                yield NOT_TEXT
            elif wanted == [ranks.RANK] and getattr(argument, "value", None) == 1:
                yield "no rank is 1: an ace is ACE, which is 14"

    def _is_many(self, node: ast.expr) -> bool:
        return bool((meaning := self._meaning(node)) and meaning.is_many)

    def _is_card(self, node: ast.expr) -> bool:
        return bool((meaning := self._meaning(node)) and meaning.name == "a card")

    def _meaning(self, node: ast.AST) -> Meaning | None:
        match node:
            case ast.Constant(int(number)):
                return ranks.RANK if number in ranks.RANKS else None
            case ast.Name(name) if name in self._sources:
                return self._variable(name)
            case ast.Attribute(ast.Name(self._view_name), field):
                return next(iter(self._fields.get(field, ())), None)
            case ast.Name(name) | ast.Attribute(_, name) if name in _PICTURES:
                return ranks.RANK if self._value(node) is _PICTURES[name] else None
            case ast.Call():
                return self._returned(node)
            case ast.IfExp(_, one, other):
                return self._shared([one, other])
            case ast.BinOp(one, ast.Add() | ast.Sub() | ast.BitOr() | ast.BitAnd(), other):
                return self._shared([one, other]) if self._is_many(one) else None
            case ast.For(iter=ast.Call(loop, [members])) if self._value(loop) is each:
                return (meaning := self._meaning(members)) and meaning.member
        return None

    def _variable(self, name: str) -> Meaning | None:
        if name not in self._variables:
            self._variables[name] = None  # for as long as it is being worked out
            sources = self._sources[name]
            is_plain_number = all(isinstance(source, ast.Constant) for source in sources)
            self._variables[name] = None if is_plain_number else self._shared(sources)
        return self._variables[name]

    def _shared(self, nodes: list[ast.AST]) -> Meaning | None:
        meanings = set(map(self._meaning, nodes))
        return meanings.pop() if len(meanings) == 1 else None

    def _returned(self, call: ast.Call) -> Meaning | None:
        """A helper that can give one of several meanings gives that of its first argument."""
        helper = self._helper(call)
        meanings = _hints(helper).get("return", []) if helper else []
        if len(meanings) > 1:
            return self._meaning(call.args[0]) if call.args else None
        return next(iter(meanings), None)

    def _helper(self, call: ast.Call) -> FunctionType | None:
        value = self._value(call.func)
        is_ours = isinstance(value, FunctionType) and str(value.__module__).startswith("simulator.")
        is_plain = not any(isinstance(argument, ast.Starred) for argument in call.args)
        is_plain &= all(keyword.arg for keyword in call.keywords)
        return value if is_ours and is_plain else None

    def _value(self, node: ast.AST) -> Any:
        """What a name from outside the function stands for."""
        if isinstance(node, ast.Attribute):
            holder = self._value(node.value)
            return getattr(holder, node.attr, None) if isinstance(holder, ModuleType) else None
        if isinstance(node, ast.Name) and node.id not in self._sources:
            return self._outside.get(node.id)
        return None


def _sources(tree: ast.AST) -> dict[str, list[ast.AST]]:
    """By variable, each value that it is given, or the statement that gives it one."""
    found = defaultdict(list)
    for holder in ast.walk(tree):
        for node in ast.iter_child_nodes(holder):
            if isinstance(node, ast.arg):
                found[node.arg].append(holder)
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                found[node.id].append(holder.value if isinstance(holder, ast.Assign) else holder)
    return dict(found)


def _wrong_comparison(left: Meaning | None, right: Meaning | None) -> str | None:
    if ranks.RANK not in (left, right) or not left or not right or left is right:
        return None
    other = right if left is ranks.RANK else left
    way = ranks.RANK.made_from[other.name]
    return f"this compares {other.name} with a rank or a count; use {way}"
