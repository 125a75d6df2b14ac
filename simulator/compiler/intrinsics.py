"""The compiled forms of the functions marked `@primitive`, as LLVM instructions and vectors.

They name no processor's instructions. On x86, `_paired_products` becomes pmaddwd or vpdpwssd.
"""

import inspect
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial, reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import intrinsic, lower_builtin, models, register_model

from simulator.compiler.stubs import call_by_address, mark_copied, through_ask_stub

_ZERO_IS_DEFINED = ir.Constant(ir.IntType(1), 0)
_LAST_BIT = ir.Constant(ir.IntType(64), 63)
_LANES = 64
_MOST_BITS = 4096  # in one pass: they must fit a processor's registers
_INT16, _INT32, _INT64 = ir.IntType(16), ir.IntType(32), ir.IntType(64)


def _unary(emit: Callable[[Any, Any], Any]) -> Any:
    def typed(_: Any, word: Any) -> Any:
        signature = types.int64(types.int64)
        return signature, lambda _context, builder, _types, values: emit(builder, *values)

    return intrinsic(typed)


def _binary(emit: Callable[[Any, Any, Any], Any]) -> Any:
    def typed(_: Any, a: Any, b: Any) -> Any:
        signature = types.int64(types.int64, types.int64)
        return signature, lambda _context, builder, _types, values: emit(builder, *values)

    return intrinsic(typed)


def _expecting(outcome: Any) -> Any:
    def typed(_: Any, condition: Any) -> Any:
        def emit(context: Any, builder: Any, _types: Any, values: Any) -> Any:
            truth = context.is_true(builder, condition, values[0])
            shape = ir.FunctionType(truth.type, [truth.type, truth.type])
            expect = builder.module.declare_intrinsic("llvm.expect", [truth.type], shape)
            return builder.call(expect, [truth, outcome])

        return types.boolean(condition), emit

    return intrinsic(typed)


def _copy_record(_: Any, target: Any, source: Any) -> Any:
    def emit(context: Any, builder: Any, _types: Any, values: Any) -> None:
        mark_copied(builder, source.dtype)
        cgutils.raw_memcpy(builder, *values, context.get_constant(types.intp, target.size), 1)

    return (types.none(target, source), emit) if target == source else None


def _clear_record(_: Any, record: Any) -> Any:
    def emit(context: Any, builder: Any, _types: Any, values: Any) -> None:
        mark_copied(builder, record.dtype)
        cgutils.memset(builder, values[0], context.get_constant(types.intp, record.size), 0)

    return types.none(record), emit


def _members(context: Any, builder: Any, kind: Any, values: Any, wanted: Any) -> Iterator[Any]:
    """Those of a tuple, each as the type that is wanted."""
    for index, (own, other) in enumerate(zip(kind, wanted, strict=True)):
        yield context.cast(builder, builder.extract_value(values, index), own, other)


def _fill_record(_: Any, record: Any, named: Any) -> Any:
    def emit(context: Any, builder: Any, _types: Any, values: Any) -> None:
        kinds = [record.typeof(name) for name in named.fields]
        members = _members(context, builder, named, values[1], kinds)
        for name, kind, member in zip(named.fields, kinds, members, strict=True):
            context.get_setattr(name, types.none(record, kind))(builder, (values[0], member))

    return types.none(record, named), emit


def _fill_array(_: Any, numbers: Any, start: Any, given: Any) -> Any:
    def emit(context: Any, builder: Any, _types: Any, values: Any) -> Any:
        data, at = context.make_array(numbers)(context, builder, values[0]).data, values[1]
        for member in _members(context, builder, given, values[2], [numbers.dtype] * len(given)):
            builder.store(member, builder.gep(data, [at]))
            at = builder.add(at, _INT64(1))
        return at

    return types.int64(numbers, types.int64, given), emit


def _float_of(_: Any, bits: Any) -> Any:
    def emit(_context: Any, builder: Any, _types: Any, values: Any) -> Any:
        return builder.bitcast(values[0], ir.DoubleType())

    return types.float64(types.int64), emit


def _emit_policy_call(context: Any, builder: Any, _types: Any, values: Any) -> Any:
    """Call by address in Numba's own convention, so that an exception passes through."""
    address, view, data_address, *seated = values
    convention = context.call_conv
    slots = convention.get_function_type(types.int64, ()).args
    # Numba's `call_function` would clear both slots twice, which a short step feels.
    with builder.goto_entry_block():
        answer, error = (builder.alloca(slot.pointee) for slot in slots)
    given = answer, error, view, builder.inttoptr(data_address, cgutils.voidptr_t)
    pointers = [builder.bitcast(each, cgutils.voidptr_t) for each in given]
    call = through_ask_stub if seated else call_by_address
    code = call(builder, pointers, address, *seated)
    status = convention._get_return_status(builder, code, builder.load(error))
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return builder.load(answer)


def _call_policy(_: Any, function: Any, view: Any, data: Any) -> Any:
    return types.int64(types.int64, view, types.int64), _emit_policy_call


def _call_seated(_: Any, function: Any, view: Any, data: Any, entry: Any, decision: Any) -> Any:
    return types.int64(types.int64, view, *[types.int64] * 3), _emit_policy_call


def _call_python(_: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, _types: Any, values: Any) -> Any:
        python = context.get_python_api(builder)
        lock = python.gil_ensure()
        returned = python.call_function_objargs(builder.inttoptr(values[0], python.pyobj), ())
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, returned)):
            python.gil_release(lock)
            context.call_conv.return_exc(builder)
        answer = python.long_as_longlong(returned)
        python.decref(returned)
        python.gil_release(lock)
        return answer

    return types.int64(types.int64), emit


class _Bits(types.SimpleIteratorType):  # type: ignore[misc]
    """An iterator over a word's set bits. It points to those that are left, on the stack."""

    def __init__(self) -> None:
        super().__init__("bits", types.int64)


def _each(_: Any, word: Any) -> Any:
    def emit(_context: Any, builder: Any, _types: Any, values: Any) -> Any:
        return builder.bitcast(cgutils.alloca_once_value(builder, values[0]), cgutils.voidptr_t)

    return _Bits()(types.int64), emit


def _next_bit(_context: Any, builder: Any, _types: Any, values: Any, result: Any) -> None:
    left = builder.bitcast(values[0], _LAST_BIT.type.as_pointer())
    word = builder.load(left)
    result.set_valid(cgutils.is_not_null(builder, word))
    result.yield_(builder.cttz(word, _ZERO_IS_DEFINED))
    builder.store(builder.and_(word, builder.sub(word, word.type(1))), left)


register_model(_Bits)(models.OpaqueModel)
lower_builtin("iternext", _Bits)(iternext_impl(RefType.UNTRACKED)(_next_bit))

each = intrinsic(_each)
wrapping_add = _binary(lambda builder, a, b: builder.add(a, b))
wrapping_multiply = _binary(lambda builder, a, b: builder.mul(a, b))
unsigned_shift = _binary(lambda builder, word, places: builder.lshr(word, places))
bit_count = _unary(lambda builder, word: builder.ctpop(word))
lowest_bit = _unary(lambda builder, word: builder.cttz(word, _ZERO_IS_DEFINED))
highest_bit = _unary(
    lambda builder, word: builder.sub(_LAST_BIT, builder.ctlz(word, _ZERO_IS_DEFINED))
)
rarely = _expecting(cgutils.false_bit)
usually = _expecting(cgutils.true_bit)
copy_record = intrinsic(_copy_record)
clear_record = intrinsic(_clear_record)
fill_record = intrinsic(_fill_record)
fill_array = intrinsic(_fill_array)
float_of = intrinsic(_float_of)
call_policy = intrinsic(_call_policy)
call_seated_policy = intrinsic(_call_seated)
call_python = intrinsic(_call_python)


class _Array:
    """A contiguous array, or a record's field that is one."""

    def __init__(self, context: Any, builder: Any, kind: Any, value: Any) -> None:
        array = context.make_array(kind)(context, builder, value)
        self._builder, self._data = builder, array.data
        self.shape = cgutils.unpack_tuple(builder, array.shape)
        self.length = None  # of a row, if its type says
        if isinstance(kind, types.NestedArray):
            self.shape, self.length = [_INT64(length) for length in kind.shape], kind.shape[-1]
        self.lanes = math.gcd(self.length or _LANES, _MOST_BITS // kind.dtype.bitwidth)

    def _pointer(self, offset: Any, kind: Any) -> Any:
        return self._builder.bitcast(self._builder.gep(self._data, [offset]), kind.as_pointer())

    def load(self, offset: Any, lanes: int) -> Any:
        kind = ir.VectorType(self._data.type.pointee, lanes)
        return self._builder.load(self._pointer(offset, kind), align=1)

    def store(self, offset: Any, vector: Any) -> None:
        self._builder.store(vector, self._pointer(offset, vector.type), align=1)

    def row_start(self, rows: "_Array", index: Any) -> Any:
        """The offset of the row whose number is `rows[index]`."""
        builder = self._builder
        row = builder.sext(builder.load(builder.gep(rows._data, [index])), _INT64)
        return builder.mul(row, self.shape[-1])


def _on_arrays(emit: Callable[..., Any], returns: Any = types.none) -> Any:
    """An intrinsic from `emit(builder, *arguments)`, whose arguments are arrays and numbers."""

    def typed(_: Any, *given: Any) -> Any:
        kinds = [types.int64 if isinstance(each, types.Integer) else each for each in given]
        if not all(isinstance(each, types.Number) or each.layout == "C" for each in kinds):
            return None

        def lower(context: Any, builder: Any, _types: Any, values: Any) -> Any:
            arguments = [
                value if isinstance(kind, types.Number) else _Array(context, builder, kind, value)
                for kind, value in zip(kinds, values, strict=True)
            ]
            return emit(builder, *arguments)

        return returns(*kinds), lower

    vars(typed)["__signature__"] = inspect.signature(emit)
    return intrinsic(typed)


@contextmanager
def _each_block(builder: Any, row: _Array) -> Iterator[Any]:
    with cgutils.for_range_slice(builder, _INT64(0), row.shape[-1], _INT64(row.lanes)) as (
        offset,
        _,
    ):
        yield offset


def _add(builder: Any, left: Any, right: Any) -> Any:
    is_whole = isinstance(left.type.element, ir.IntType)
    return builder.add(left, right) if is_whole else builder.fadd(left, right)


def _pick(builder: Any, vector: Any, lanes: Any) -> Any:
    mask = ir.Constant(ir.VectorType(_INT32, len(lanes)), list(lanes))
    return builder.shuffle_vector(vector, vector, mask)


def _spread(builder: Any, number: Any, lanes: int) -> Any:
    blank = ir.Constant(ir.VectorType(number.type, 1), None)
    return _pick(builder, builder.insert_element(blank, number, _INT32(0)), [0] * lanes)


def _paired_products(builder: Any, left: Any, right: Any) -> Any:
    """The sum of each two neighbouring products, in 32 bits."""
    lanes = left.type.count
    wide = ir.VectorType(_INT32, lanes)
    products = builder.mul(builder.sext(left, wide), builder.sext(right, wide))
    return builder.add(*(_pick(builder, products, range(first, lanes, 2)) for first in (0, 1)))


def _sum_rows(
    builder: Any, total: _Array, start: _Array, table: _Array, rows: _Array, count: Any
) -> None:
    with _each_block(builder, total) as offset:
        sums = cgutils.alloca_once_value(builder, start.load(offset, total.lanes))
        with cgutils.for_range(builder, count) as loop:
            row = table.load(builder.add(table.row_start(rows, loop.index), offset), total.lanes)
            builder.store(_add(builder, builder.load(sums), row), sums)
        total.store(offset, builder.load(sums))


def _add_to_rows(builder: Any, table: _Array, rows: _Array, count: Any, numbers: _Array) -> None:
    with _each_block(builder, numbers) as offset:
        block = numbers.load(offset, numbers.lanes)
        with cgutils.for_range(builder, count) as loop:
            place = builder.add(table.row_start(rows, loop.index), offset)
            table.store(place, _add(builder, table.load(place, numbers.lanes), block))


def _add_scaled(builder: Any, total: _Array, numbers: _Array, factor: Any) -> None:
    with _each_block(builder, numbers) as offset:
        block = numbers.load(offset, numbers.lanes)
        if isinstance(block.type.element, ir.IntType):
            narrow = builder.trunc(factor, block.type.element)
            scaled = builder.mul(block, _spread(builder, narrow, numbers.lanes))
        else:
            scaled = builder.fmul(block, _spread(builder, factor, numbers.lanes))
        total.store(offset, _add(builder, total.load(offset, numbers.lanes), scaled))


def _rectify(builder: Any, numbers: _Array) -> None:
    with _each_block(builder, numbers) as offset:
        block = numbers.load(offset, numbers.lanes)
        zeros = ir.Constant(block.type, None)
        numbers.store(offset, builder.select(builder.icmp_signed(">", block, zeros), block, zeros))


def _summed(builder: Any, left: _Array, right: _Array, products: Callable[..., Any]) -> Any:
    blocks = range(0, left.length or 0, left.lanes)
    loaded = ([each.load(_INT64(at), left.lanes) for each in (left, right)] for at in blocks)
    sums = reduce(partial(_add, builder), (products(*each) for each in loaded))
    while (half := sums.type.count // 2) > 0:
        halves = (_pick(builder, sums, range(first, first + half)) for first in (0, half))
        sums = _add(builder, *halves)
    return builder.extract_element(sums, _INT32(0))


def _dot(builder: Any, left: _Array, right: _Array) -> Any:
    return builder.sext(_summed(builder, left, right, partial(_paired_products, builder)), _INT64)


def _float_dot(builder: Any, left: _Array, right: _Array) -> Any:
    return _summed(builder, left, right, builder.fmul)


@contextmanager
def _each_pair_in_use(builder: Any, numbers: _Array) -> Iterator[Any]:
    """The offset of each two neighbours that are not both 0."""
    words = []
    for first in range(0, numbers.length or 0, 2 * _LANES):
        pairs = builder.bitcast(
            numbers.load(_INT64(first), 2 * _LANES), ir.VectorType(_INT32, _LANES)
        )
        words.append(builder.bitcast(builder.icmp_signed("!=", pairs, pairs.type(None)), _INT64))
    whole = ir.IntType(_LANES * len(words))
    placed = (
        builder.shl(builder.zext(each, whole), whole(_LANES * at)) for at, each in enumerate(words)
    )
    left = cgutils.alloca_once_value(builder, reduce(builder.or_, placed))
    count = reduce(builder.add, map(builder.ctpop, words))
    with cgutils.for_range(builder, count):
        bits = builder.load(left)
        builder.store(builder.and_(bits, builder.sub(bits, whole(1))), left)
        yield builder.shl(builder.trunc(builder.cttz(bits, cgutils.true_bit), _INT64), _INT64(1))


def _weigh(builder: Any, outputs: _Array, inputs: _Array, weights: _Array, shift: Any) -> None:
    lanes = outputs.length or 0
    sums = cgutils.alloca_once_value(builder, ir.Constant(ir.VectorType(_INT32, lanes), None))
    with _each_pair_in_use(builder, inputs) as index:
        pair = builder.bitcast(inputs.load(index, 2), _INT32)
        row = weights.load(builder.mul(index, _INT64(lanes)), 2 * lanes)
        pairs = builder.bitcast(_spread(builder, pair, lanes), row.type)
        builder.store(builder.add(builder.load(sums), _paired_products(builder, pairs, row)), sums)
    scaled = builder.ashr(builder.load(sums), _spread(builder, builder.trunc(shift, _INT32), lanes))
    outputs.store(_INT64(0), builder.trunc(scaled, ir.VectorType(_INT16, lanes)))


sum_rows = _on_arrays(_sum_rows)
add_to_rows = _on_arrays(_add_to_rows)
rectify = _on_arrays(_rectify)
dot = _on_arrays(_dot, types.int64)
weigh = _on_arrays(_weigh)
float_dot = _on_arrays(_float_dot, types.float32)
add_scaled = _on_arrays(_add_scaled)
