"""What keeps a compiled policy in bounds: read-only records, and guards on constants and the stack.

It is no record to Numba, so no spelling assigns to it or reaches a private field. Only a call of
a kernel turns it back into one.
"""

import ctypes
import operator
from typing import Any

import llvmlite.binding as llvm
import numpy as np
from llvmlite import ir as llvm_ir
from numba import types
from numba.core import cgutils, ir
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import register_pass
from numba.core.errors import TypingError
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import (
    intrinsic,
    lower_cast,
    lower_getattr_generic,
    models,
    overload,
    register_model,
)

from simulator.compiler.snapshot.read_only import NO_ASSIGNING
from simulator.compiler.stubs import to_read_from

STACK_BYTES = 1 << 19
"""What a policy's recursion may take: thousands of calls, and half of the smallest usual stack."""

_CHANGING_METHODS = ("array.fill", "array.sort", "array.itemset", "array.partition", "array.put")

# Each thread keeps the highest place on its stack at which a policy has called itself.
_STACK_TOP = "upcard_stack_top"
_new_key = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThread_tss_alloc", ctypes.pythonapi))
_key = _new_key()
ctypes.pythonapi.PyThread_tss_create(ctypes.c_void_p(_key))
llvm.add_symbol(_STACK_TOP, _key)


class Sealed(types.Type):  # type: ignore[misc]
    def __init__(self, name: str, record: Any) -> None:
        self.record = record
        super().__init__(name)

    @property
    def key(self) -> tuple[str, Any]:
        return self.name, self.record

    def field(self, name: str) -> Any:
        if name[0] == "_" or name not in self.record.fields:
            raise KeyError(name)
        return self.record.typeof(name)


class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = Sealed

    def generic_resolve(self, sealed: Sealed, name: str) -> Any:
        return sealed.field(name)


def _unseal(context: Any, builder: Any, _sealed: Any, record: Any, value: Any) -> Any:
    return builder.bitcast(value, context.get_value_type(record))


def _read(context: Any, builder: Any, sealed: Sealed, value: Any, name: str) -> Any:
    record = _unseal(context, builder, sealed, sealed.record, value)
    record = to_read_from(builder, sealed.record.dtype, name, record)
    return context.get_getattr(sealed.record, name)(context, builder, sealed.record, record, name)


def _typed_by_name(_: Any, sealed: Any, name: Any) -> Any:
    def emit(context: Any, builder: Any, _types: Any, values: Any) -> Any:
        return _read(context, builder, sealed, values[0], name.literal_value)

    return sealed.field(name.literal_value)(sealed, name), emit


_by_name = intrinsic(prefer_literal=True)(_typed_by_name)


def _subscript(sealed: Any, name: Any) -> Any:
    is_field = isinstance(sealed, Sealed) and isinstance(name, types.StringLiteral)
    return (lambda sealed, name: _by_name(sealed, name)) if is_field else None


register_model(Sealed)(models.OpaqueModel)
infer_getattr(_Fields)
lower_cast(Sealed, types.Record)(_unseal)
lower_getattr_generic(Sealed)(_read)
overload(operator.getitem, prefer_literal=True, strict=False)(_subscript)


class _GuardedLower(Lower):  # type: ignore[misc]
    def lower_inst(self, statement: Any) -> Any:
        # Numba's own typing refuses most changes to a constant array, but not these.
        if any(map(_is_constant, self._changed_by(statement))):
            raise TypingError(NO_ASSIGNING, statement.loc)
        return super().lower_inst(statement)

    def _changed_by(self, statement: Any) -> list[Any]:
        """The types of what a statement writes to."""
        if isinstance(statement, ir.SetAttr | ir.SetItem | ir.StaticSetItem):
            return [self.typeof(statement.target.name)]
        value: Any = getattr(statement, "value", None)
        if getattr(value, "op", "") == "inplace_binop":
            kind = self.typeof(value.lhs.name)
            return [kind] if isinstance(kind, types.Array) else []
        if getattr(value, "op", "") != "call":
            return []
        callee = self.typeof(value.func.name)
        key: Any = getattr(callee, "typing_key", None)
        if isinstance(key, np.ufunc):
            return [self.typeof(each.name) for each in value.args[key.nin :]]
        if key is np.nditer:
            return [self.typeof(each.name) for each in value.args]
        if isinstance(callee, types.BoundFunction):
            name = key if isinstance(key, str) else f"array.{key[-1]}"
            return [callee.this] if name in _CHANGING_METHODS else []
        return [callee]

    def _lower_call_RecursiveCall(self, *call: Any) -> Any:
        builder, pointer = self.builder, cgutils.voidptr_t
        key = builder.module.globals.get(_STACK_TOP)
        key = key or llvm_ir.GlobalVariable(builder.module, pointer.pointee, _STACK_TOP)
        here = cgutils.alloca_once(builder, pointer.pointee)
        top = self._call_c("PyThread_tss_get", pointer, key)
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">", here, top)):
            self._call_c("PyThread_tss_set", cgutils.int32_t, key, here)
        used = builder.sub(*(builder.ptrtoint(each, cgutils.intp_t) for each in (top, here)))
        with cgutils.if_unlikely(builder, builder.icmp_signed(">", used, used.type(STACK_BYTES))):
            self.return_exception(RecursionError, ("it calls itself without end",), self.loc)
        return super()._lower_call_RecursiveCall(*call)

    def _call_c(self, name: str, returns: Any, *arguments: Any) -> Any:
        shape = llvm_ir.FunctionType(returns, [each.type for each in arguments])
        function = cgutils.get_or_insert_function(self.builder.module, shape, name)
        return self.builder.call(function, arguments)


def _is_constant(kind: Any) -> bool:
    """A record may be a row of a constant array, and `objmode` could reach anything."""
    kind = getattr(kind, "array_type", kind)
    if isinstance(kind, types.BaseTuple):
        return any(map(_is_constant, kind))
    if isinstance(kind, types.Record | types.NestedArray | types.ObjModeDispatcher):
        return True
    return isinstance(kind, types.Array) and not kind.mutable


@register_pass(mutates_CFG=True, analysis_only=False)
class _GuardedLowering(NativeLowering):  # type: ignore[misc]
    _name = "upcard_guarded_lowering"
    lowering_class = _GuardedLower


class PolicyPipeline(CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        manager = DefaultPassBuilder.define_nopython_pipeline(self.state)
        manager.passes = [
            (_GuardedLowering if each is NativeLowering else each, name)
            for each, name in manager.passes
        ]
        manager.finalize()
        return [manager]
