"""Numba's pipeline for kernels: half of its usual passes, and one that bounds array indexes.

Numba lets a negative index count from the end, which costs three instructions at each use. Worse,
LLVM must then fear that a store to `seats[i]` has changed any other field of the record, and load
them all again. So in a kernel a computed index must lie from 0 to the length less one.
"""

from functools import cache
from typing import Any

from numba import types
from numba.core import ir
from numba.core import typed_passes as typed
from numba.core import untyped_passes as untyped
from numba.core.compiler import CompilerBase
from numba.core.compiler_machinery import FunctionPass, PassManager, register_pass
from numba.core.imputils import impl_ret_borrowed
from numba.core.ir_utils import build_definitions
from numba.core.lowering import Lower
from numba.extending import intrinsic

from simulator.compiler.stubs import (
    RULES_FIELD,
    has_stubs,
    is_wanted,
    through_rules_stub,
    to_read_from,
)


def _type_within(_: Any, container: Any, index: Any) -> Any:
    def promise(context: Any, builder: Any, _types: Any, values: Any) -> Any:
        if isinstance(container, types.NestedArray):
            length = context.get_constant(types.int64, container.shape[0])
            builder.assume(builder.icmp_unsigned("<", values[1], length))
        return values[1]

    def unchanged(context: Any, builder: Any, _types: Any, values: Any) -> Any:
        return impl_ret_borrowed(context, builder, index, values[1])

    if isinstance(container, types.Array) and isinstance(index, types.Integer):
        return types.uint64(container, types.int64), promise
    return index(container, index), unchanged


_within = intrinsic(_type_within)


@register_pass(mutates_CFG=False, analysis_only=False)
class TrustIndexes(FunctionPass):  # type: ignore[misc]
    """Rewrites `items[i]` as `items[within(items, i)]`."""

    _name = "upcard_trust_indexes"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            block.body = [new for old in block.body for new in _rewritten(old, block.scope)]
        state.func_ir._definitions = build_definitions(state.func_ir.blocks)
        return True


def _rewritten(statement: Any, scope: Any) -> list[Any]:
    if isinstance(statement, ir.SetItem):
        access, container = statement, statement.target
    elif isinstance(statement, ir.Assign) and getattr(statement.value, "op", "") == "getitem":
        access, container = statement.value, statement.value.value
    else:
        return [statement]
    place = statement.loc
    function, index = scope.make_temp(place), scope.make_temp(place)
    call = ir.Expr.call(function, [container, access.index], (), place)
    access.index = index
    return [
        ir.Assign(ir.Global("within", _within, place), function, place),
        ir.Assign(call, index, place),
        statement,
    ]


class _StubbedLower(Lower):  # type: ignore[misc]
    def lower_inst(self, statement: Any) -> Any:
        if isinstance(statement, ir.SetAttr):
            layout = _layout(self.typeof(statement.target.name))
            if layout and has_stubs(layout, statement.attr):
                with self.builder.if_then(is_wanted(self.builder, layout, statement.attr)):
                    return super().lower_inst(statement)
        return super().lower_inst(statement)

    def lower_expr(self, kind: Any, expression: Any) -> Any:
        holder = self.typeof(expression.value.name) if expression.op == "getattr" else None
        if (layout := _layout(holder)) and has_stubs(layout, expression.attr):
            field, record = expression.attr, self.loadvar(expression.value.name)
            record = to_read_from(self.builder, layout, field, record)
            read = self.context.get_getattr(holder, field)
            return read(self.context, self.builder, holder, record, field)
        value = super().lower_expr(kind, expression)
        if layout and expression.attr == RULES_FIELD:
            return through_rules_stub(self.builder, _layout(kind), value)
        return value


@cache
def _layout(kind: Any) -> Any:
    """A record's dtype, which Numba builds afresh each time."""
    return kind.dtype if isinstance(kind, types.Record) else None


@register_pass(mutates_CFG=True, analysis_only=False)
class _StubbedLowering(typed.NativeLowering):  # type: ignore[misc]
    _name = "upcard_seamed_lowering"
    lowering_class = _StubbedLower


_PASSES = (
    untyped.TranslateByteCode,
    untyped.FixupArgs,
    untyped.IRProcessing,
    untyped.RewriteSemanticConstants,
    untyped.GenericRewrites,
    untyped.RewriteDynamicRaises,
    untyped.DeadBranchPrune,
    untyped.ReconstructSSA,
    TrustIndexes,
    typed.NopythonTypeInference,
    typed.PreLowerStripPhis,
    typed.IRLegalization,
    typed.AnnotateTypes,
    _StubbedLowering,
    typed.NoPythonBackend,
)


class _UntimedPasses(PassManager):  # type: ignore[misc]
    """Numba's own describes every argument for each pass, and our records are large."""

    def _runPass(self, index: int, step: Any, state: Any) -> None:
        step.analysis = self._analysis
        step.run_pass(state)


class KernelPipeline(CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        manager = _UntimedPasses("kernel")
        for step in _PASSES:
            manager.add_pass(step, step.name())
        manager.finalize()
        return [manager]
