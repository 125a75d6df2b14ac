"""Finds the slips that show in a policy's code, before it is compiled or run."""

import dis
import re
import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache
from inspect import signature
from itertools import pairwise
from types import FunctionType
from typing import Any, get_type_hints

from simulator.compiler.snapshot.origins import (
    MISSING,
    Use,
    closure_of,
    home_of,
    instructions,
    line_of,
    reads_attribute,
)
from simulator.compiler.snapshot.read_only import NO_ASSIGNING
from simulator.core.notation.errors import suggestion
from simulator.policies.rank_card_check import NOT_TEXT, Slip, mix_ups
from simulator.policies.user_code import outside_uses, place, usage

_UNSEEDED = ("random", "numpy.random", "secrets")
_CARD_AS_TEXT = re.compile(
    r"(10|[2-9JQKA])[CDHScdhs♣♦♥♠]?|[♣♦♥♠]"
    r"|(?i:jack|queen|king|ace|joker|clubs|diamonds|hearts|spades)"
)
_OF_OBSERVATIONS = ("legal_actions", "features", "memory", "rng", "view", "seats")


def source_fault(
    policy: Callable[..., Any], own: list[FunctionType], view: type, params: Collection[str]
) -> str:
    """The first slip that shows in the code of a policy and its `own` helpers, if one does.

    This is a courtesy. What keeps a policy from cheating is the type of what it is given.
    """
    view_name, params_name = policy.__code__.co_varnames[:2]
    for function in own:
        faults = [
            *_forbidden_steps(function),
            *_bad_names(function),
            *_text_for_cards(function),
            *mix_ups(function, view, view_name),
        ]
        if function is policy:
            faults += _unknown_fields(function, view_name, public_fields(view), _helpers(view))
            faults += _unknown_fields(function, params_name, params, {})
        if faults:
            line, reason = min(faults)
            where = place(function.__code__.co_filename, line)
            return f"{where}: {reason}"
    return ""


@cache
def public_fields(view: type) -> list[str]:
    return [name for name in get_type_hints(view) if not name.startswith("_")]


def _forbidden_steps(function: FunctionType) -> Iterator[Slip]:
    for step in instructions(function.__code__):
        # A name, unlike a value, has no type that could forbid assigning to it.
        is_outer = step.opname == "STORE_DEREF" and step.argval in function.__code__.co_freevars
        if is_outer or step.opname in ("STORE_GLOBAL", "DELETE_GLOBAL", "STORE_ATTR"):
            yield line_of(step), NO_ASSIGNING
        elif step.opname == "IMPORT_NAME":
            yield line_of(step), "import at the top of the file, not inside a policy"
        elif _names_private_field(step):
            yield line_of(step), f"{step.argval} is private; read it through the game's helpers"


def _names_private_field(step: dis.Instruction) -> bool:
    by_text = step.opname == "LOAD_CONST" and str(step.argval).isidentifier()
    return (reads_attribute(step) or by_text) and str(step.argval).startswith("_")


def _text_for_cards(function: FunctionType) -> Iterator[Slip]:
    """`view.top == "K"` compiles, and is never true."""
    steps = instructions(function.__code__)
    if any(step.argval == "show" for step in steps):
        return
    for load, step in pairwise(steps):
        if load.opname == "LOAD_CONST" and step.opname in ("COMPARE_OP", "CONTAINS_OP"):
            values = load.argval if isinstance(load.argval, tuple | frozenset) else [load.argval]
            if any(isinstance(value, str) and _CARD_AS_TEXT.fullmatch(value) for value in values):
                yield line_of(step), NOT_TEXT


def _bad_names(function: FunctionType) -> Iterator[Slip]:
    for use in outside_uses(function):
        value = use.values[-1]
        home = home_of(getattr(value, "__self__", None) or value)
        if value is MISSING:
            hint = suggestion(use.path[-1], _names_beside(function, use))
            yield use.line, f"{'.'.join(use.path)} is not defined; {hint}"
        elif home.startswith(_UNSEEDED[1]) or home in _UNSEEDED:
            yield use.line, "this ignores the run's seed; use random_below() or random_float()"


def _names_beside(function: FunctionType, use: Use) -> list[str]:
    names = dir(use.values[-2]) if use.path[1:] else function.__globals__ | closure_of(function)
    offered = getattr(use.values[-2], "__all__", names) if use.path[1:] else names
    return [name for name in offered if not name.startswith("_")]


def _helpers(view: type) -> dict[str, Any]:
    """What the game that has this view offers to policies."""
    module = sys.modules[".".join(view.__module__.split(".")[:2])]
    return {name: getattr(module, name) for name in module.__all__}


def _readers_of(thing: str, helpers: Mapping[str, Any]) -> list[str]:
    """The helpers that read a thing from the view, as `pile_card(view, depth)` does the pile."""
    return [
        usage(name, helper)
        for name, helper in helpers.items()
        if name.startswith(f"{thing.removesuffix('s')}_")
        and isinstance(helper, FunctionType)
        and "view" in signature(helper).parameters
    ]


def _unknown_fields(
    function: FunctionType, name: str, fields: Collection[str], helpers: Mapping[str, Any]
) -> Iterator[Slip]:
    for load, step in pairwise(instructions(function.__code__)):
        loaded = load.argval[-1] if isinstance(load.argval, tuple) and load.argval else load.argval
        is_field = load.opname.startswith("LOAD_FAST") and loaded == name and reads_attribute(step)
        if is_field and step.argval not in fields and not step.argval.startswith("_"):
            hint = suggestion(step.argval, fields)
            if isinstance(helper := helpers.get(step.argval), FunctionType):
                hint = f"use the helper {usage(step.argval, helper)}"
            elif step.argval in _OF_OBSERVATIONS:
                hint = "add python=True to the decorator, for an observation in place of a view"
            elif readers := _readers_of(step.argval, helpers):
                hint = f"{hint.rstrip('?')}, or the helper {' or '.join(readers)}?"
            yield line_of(step), f"{name} has no {step.argval}; {hint}"
