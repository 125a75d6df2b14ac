"""Where compiled code is left open: its rules, the fields of its view, and its policies.

Each stub is a call of a tiny function, which in the general engine changes nothing. To specialise
the engine is to link in other bodies. With those, the rules are constants, as are the view's fields
that no code writes; the fields that no code reads are not written; and the policies are known.
"""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import llvmlite.binding as llvm
import numpy as np
from llvmlite import ir
from numba.core import cgutils

from simulator.core.jit import is_shown

RULES_FIELD = "rules"
"""A record in a field of this name is written before a batch, and kernels only read it."""

CHANGING_FIELD = "changes_in_play"
"""Unless the record has this field, and it is true."""

PREFIX = "upcard.stub."
_RULES = PREFIX + "rules."
_READ = PREFIX + "read."
_WRITE = PREFIX + "write."
_ASK = PREFIX + "ask"
_COPIED = "upcard.copied."  # begins the name of a variable that marks a record as copied whole

_POINTER, _WORD, _STATUS = cgutils.voidptr_t, ir.IntType(64), cgutils.int32_t
_RECORD_SHAPE = ir.FunctionType(_POINTER, [_POINTER])
_POLICY_SHAPE = ir.FunctionType(_STATUS, [_POINTER] * 4)  # answer, error, view and params
_ASK_SHAPE = ir.FunctionType(_STATUS, [*_POLICY_SHAPE.args, _WORD, _WORD, _WORD])
_FAILED = _STATUS(1)
_ALIGNMENT = 64


class KnownPolicy(NamedTuple):
    symbol: str
    params: bytes | None
    """None for a hook or a counter, which takes the argument that it is given."""


class Known(NamedTuple):
    """What the stubs are closed with."""

    records: Mapping[str, bytes]
    """By `tag`, each kind of rules that is settled, and the view before any game."""

    lineup: Mapping[int, Sequence[KnownPolicy]]
    """By call site, such as a decision, and then by entry."""

    calls_others: bool
    """Whether any other code is called by its address, and may use any field of the view."""


NOTHING_KNOWN = Known({}, {}, calls_others=True)


def tag(layout: np.dtype[Any]) -> str:
    return hashlib.sha256(repr(layout.names).encode()).hexdigest()[:12]


def has_stubs(layout: np.dtype[Any], field: str) -> bool:
    return is_shown(layout) and field[0] != "_" and layout[field].kind != "V"


def _stub(builder: Any, name: str) -> Any:
    if name not in builder.module.globals:
        stub = _define(builder.module, name, NOTHING_KNOWN, ())
        stub.linkage = "linkonce_odr"
        # A policy's helper is optimised by itself first, and the stub must outlast that.
        stub.attributes.add("noinline")
    return builder.module.globals[name]


def _through(builder: Any, name: str, record: Any) -> Any:
    found = builder.call(_stub(builder, name), [builder.bitcast(record, _POINTER)])
    return builder.bitcast(found, record.type)


def through_rules_stub(builder: Any, layout: np.dtype[Any], rules: Any) -> Any:
    return _through(builder, _RULES + tag(layout), rules)


def to_read_from(builder: Any, layout: np.dtype[Any], field: str, record: Any) -> Any:
    name = f"{_READ}{tag(layout)}.{field}"
    return _through(builder, name, record) if has_stubs(layout, field) else record


def is_wanted(builder: Any, layout: np.dtype[Any], field: str) -> Any:
    """Whether to write a field that `has_stubs`."""
    return builder.call(_stub(builder, f"{_WRITE}{tag(layout)}.{field}"), [])


def mark_copied(builder: Any, layout: np.dtype[Any]) -> None:
    """Every field of such a record, at any depth, may be read and written."""
    if is_shown(layout) and (name := _COPIED + tag(layout)) not in builder.module.globals:
        cgutils.global_constant(builder.module, name, cgutils.true_byte, linkage="weak_odr")
    for field in layout.names or ():
        mark_copied(builder, layout[field].base)


def call_by_address(builder: Any, pointers: Sequence[Any], address: Any) -> Any:
    return builder.call(builder.inttoptr(address, _POLICY_SHAPE.as_pointer()), pointers)


def through_ask_stub(builder: Any, pointers: Sequence[Any], *numbers: Any) -> Any:
    """The numbers are the policy's address, its entry and its call site."""
    return builder.call(_stub(builder, _ASK), [*pointers, *numbers])


def replace_stubs(module: Any, known: Known) -> None:
    """Give a linked module's stubs their bodies."""
    bodies = ir.Module()
    bodies.triple, bodies.data_layout = module.triple, module.data_layout
    marks = [each for each in module.global_variables if each.name.startswith(_COPIED)]
    names = [each.name for each in module.functions if each.name.startswith(PREFIX)]
    uses = {*names, *(mark.name for mark in marks)}
    for name in names:
        _define(bodies, name, known, uses).attributes.add("alwaysinline")
    for mark in marks:
        mark.linkage = "private"
    module.link_in(llvm.parse_assembly(str(bodies)))
    for name in names:
        module.get_function(name).linkage = "internal"


def _define(module: Any, name: str, known: Known, uses: Collection[str]) -> Any:
    if name == _ASK:
        return _define_ask(module, known)
    layout = name.removeprefix(PREFIX).split(".")[1]
    is_open = known.calls_others or _COPIED + layout in uses
    if name.startswith(_WRITE):
        stub = ir.Function(module, ir.FunctionType(cgutils.bool_t, []), name)
        answer = cgutils.bool_t(is_open or name.replace(_WRITE, _READ) in uses)
    else:
        stub = ir.Function(module, _RECORD_SHAPE, name)
        changes = name.startswith(_READ) and (is_open or name.replace(_READ, _WRITE) in uses)
        content = None if changes else known.records.get(layout)
        answer = _constant(module, content) if content else stub.args[0]
    stub.attributes.add("readnone")
    ir.IRBuilder(stub.append_basic_block()).ret(answer)
    return stub


def _constant(module: Any, content: bytes) -> Any:
    name = "upcard.constant." + hashlib.sha256(content).hexdigest()
    if name not in module.globals:
        cgutils.global_constant(module, name, cgutils.make_bytearray(content)).align = _ALIGNMENT
    return module.globals[name].bitcast(_POINTER)


def _define_ask(module: Any, known: Known) -> Any:
    stub = ir.Function(module, _ASK_SHAPE, _ASK)
    builder = ir.IRBuilder(stub.append_basic_block())
    *slots, params, address, entry, call_site = stub.args
    for index, policies in known.lineup.items():
        with builder.if_then(builder.icmp_signed("==", call_site, _WORD(index))):
            *others, last = dict.fromkeys(policies)
            for policy in others:
                entries = sum(1 << at for at, each in enumerate(policies) if each == policy)
                plays_it = builder.trunc(builder.lshr(_WORD(entries), entry), cgutils.bool_t)
                with builder.if_then(plays_it):
                    _return_answer(builder, policy, slots, params)
            _return_answer(builder, last, slots, params)
    if known.calls_others:
        builder.ret(call_by_address(builder, [*slots, params], address))
    else:  # These rules were said never to ask it.
        builder.ret(_FAILED)
    return stub


def _return_answer(builder: Any, policy: KnownPolicy, slots: Sequence[Any], given: Any) -> None:
    callee = cgutils.get_or_insert_function(builder.module, _POLICY_SHAPE, policy.symbol)
    params = given if policy.params is None else _constant(builder.module, policy.params)
    builder.ret(builder.call(callee, [*slots, params]))
