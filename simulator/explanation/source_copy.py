"""Copies the source of a user's function, with the imports, constants and helpers that it needs."""

import ast
import inspect
import sys
import textwrap
from collections.abc import Callable, Iterable
from contextlib import suppress
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from simulator.compiler.snapshot.fingerprint import is_users
from simulator.compiler.snapshot.origins import MISSING, declared, home_of, is_upcards, undecorated
from simulator.core.notation.errors import InputError
from simulator.policies.user_code import outside_uses, syntax_tree


class SourceCopy:
    def __init__(self, taken: Iterable[str]) -> None:
        self.imports: set[str] = set()
        self.definitions: list[str] = []
        self._named: dict[str, Any] = dict.fromkeys(taken, MISSING)

    def add(self, function: Callable[..., Any]) -> None:
        """Without its decorator."""
        self._bind(function.__name__, function)

    def _bind(self, name: str, value: Any) -> None:
        if name in self._named:
            is_ours = name == "features" and is_upcards(value)
            if self._named[name] is not value and not is_ours:
                raise InputError(f"the name {name} would have two meanings there; rename it")
            return
        self._named[name] = value
        if isinstance(value, ModuleType) and not is_users(value.__name__):
            self._import(*value.__name__.rpartition(".")[::2], name)
        elif callable(value) and not is_users(home_of(inner := undecorated(value) or value)):
            self._import(*_offered_by(inner), name)
        elif callable(value) and isinstance(inner, FunctionType) and not declared(value):
            self._function(name, inner)
        else:
            self.definitions.append(f"{name} = {self._constant(name, value)}")

    def _import(self, home: str, own_name: str, name: str) -> None:
        if home != "builtins" or own_name != name:
            alias = f" as {name}" * (own_name != name)
            self.imports.add(f"from {home} " * bool(home) + f"import {own_name}{alias}")

    def _function(self, name: str, function: FunctionType) -> None:
        body = syntax_tree(function).body
        if not body or not isinstance(body[0], ast.FunctionDef):
            raise InputError(
                f"the source of {name} is not to be had; define it with def, in a file"
            )
        tree, lines = body[0], inspect.getsourcelines(function)
        source = textwrap.dedent("".join(lines[0][tree.lineno - lines[1] :])).rstrip()
        for use in outside_uses(function):
            self._bind(use.path[0], use.values[0])
        for node in (
            tree.args,
            tree.returns or tree.args,
        ):  # Annotations and defaults have names too.
            for each in ast.walk(node):
                if isinstance(each, ast.Name) and each.id in function.__globals__:
                    self._bind(each.id, function.__globals__[each.id])
        self.definitions.append(source + f"\n\n\n{name} = {tree.name}" * (name != tree.name))

    def _constant(self, name: str, value: Any) -> str:
        if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "bif":
            self._bind("np", np)
            made = f"np.array({self._constant(name, value.tolist())}, {value.dtype.name!r})"
            return made if value.ndim else self._constant(name, value.item())
        with suppress(ValueError, SyntaxError):
            if ast.literal_eval(repr(value)) == value:
                return repr(value)
        raise InputError(
            f"it uses {name}, which is neither a function of its own file, a number, a tuple nor "
            "an array; make it one"
        )


def _offered_by(value: Any) -> tuple[str, str]:
    """The module from which to import it, and its name there. A game's own is preferred."""
    home, name = home_of(value), value.__name__
    public = ".".join(home.split(".")[:2])
    return public if getattr(sys.modules.get(public), name, None) is value else home, name
