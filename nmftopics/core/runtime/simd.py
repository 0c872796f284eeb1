"""Vectors of 16 float32 lanes for kernels: all of the package's low-level code.

Only generic LLVM types appear, so any processor can run it. Vectors support +, - and *.
An index is a number or a tuple, is never negative, and is checked under NUMBA_BOUNDSCHECK=1.
"""

import operator
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from llvmlite.ir import Value
from numba import extending, types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.types import Type
from numba.core.typing import Signature
from numba.extending import models, overload, register_model
from numpy.typing import DTypeLike

# An intrinsic is given Numba's types of its arguments. It returns its signature, and a function
# that builds its code from LLVM's values.
Intrinsic = tuple[Signature, Callable[..., Value | None]]
LANES = 16
intrinsic: Any = extending.intrinsic  # callers do not pass the first argument
_HIGH_HALF = int(sys.byteorder == "little")
_I32 = ir.IntType(32)
_FLOATS, _INTS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(_I32, LANES)


class _Vector(types.Type):
    pass


_vector = _Vector("float32x16")
register_model(_Vector)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def padded(rows: int, columns: int, dtype: DTypeLike = np.float32) -> np.ndarray:
    """Return zeros with each row widened to whole vectors, starting on a cache line."""
    width = -(-columns // LANES) * LANES
    raw = np.zeros(rows * width * np.dtype(dtype).itemsize + 64, np.uint8)
    start = -raw.ctypes.data % 64
    return raw[start : start + len(raw) - 64].view(dtype).reshape(rows, width)


def pad(matrix: np.ndarray) -> np.ndarray:
    """Return a `padded` float32 copy of a matrix."""
    copy = padded(*matrix.shape)
    copy[:, : matrix.shape[1]] = matrix
    return copy


def _address(
    context: BaseContext, b: ir.IRBuilder, sig: Signature, args: list[Value], lanes: int = LANES
) -> Value:
    """Return a pointer to `lanes` elements at args[0][args[1]]."""
    kind, index_kind = sig.args[:2]
    array = context.make_array(kind)(context, b, args[0])
    several = isinstance(index_kind, types.BaseTuple)
    pairs = zip(cgutils.unpack_tuple(b, args[1]), index_kind, strict=True) if several else None
    index = [context.cast(b, i, t, types.intp) for i, t in pairs or [(args[1], index_kind)]]
    if context.enable_boundscheck and lanes == LANES:
        last = [*index[:-1], b.add(index[-1], index[-1].type(LANES - 1))]
        for i, size in zip(index + last, cgutils.unpack_tuple(b, array.shape) * 2, strict=True):
            cgutils.do_boundscheck(context, b, i, size)
    pointer = cgutils.get_item_pointer(context, b, kind, array, index)
    return b.bitcast(pointer, ir.VectorType(context.get_data_type(kind.dtype), lanes).as_pointer())


def _load(context: BaseContext, b: ir.IRBuilder, sig: Signature, args: list[Value]) -> Value:
    """Load a vector, widening narrow unsigned integers."""
    values = b.load(_address(context, b, sig, args), align=1)
    return b.zext(values, _INTS) if sig.args[0].dtype.bitwidth < 32 else values


def _shuffle(b: ir.IRBuilder, first: Value, second: Value, lanes: list[int]) -> Value:
    return b.shuffle_vector(first, second, ir.Constant(_INTS, lanes))


def _splat(b: ir.IRBuilder, x: Value) -> Value:
    one = b.insert_element(ir.VectorType(x.type, LANES)(None), x, _I32(0))
    return _shuffle(b, one, one, [0] * LANES)


def _count(b: ir.IRBuilder, mask: Value) -> Value:
    return b.ctpop(b.zext(b.bitcast(mask, ir.IntType(LANES)), ir.IntType(64)))


def _call(b: ir.IRBuilder, name: str, result: ir.Type, *args: Value) -> Value:
    kind = ir.FunctionType(result, [arg.type for arg in args])
    return b.call(cgutils.get_or_insert_function(b.module, kind, name), args)


@intrinsic
def load(_: object, array: types.Array, index: Type) -> Intrinsic:
    """Return the 16 numbers from `array[index]` on, of type float32, int32, uint16 or uint8."""

    def build(context: BaseContext, b: ir.IRBuilder, sig: Signature, args: list[Value]) -> Value:
        values = _load(context, b, sig, args)
        return values if array.dtype == types.float32 else b.sitofp(values, _FLOATS)

    return _vector(array, index), build


@intrinsic
def store(_: object, array: types.Array, index: Type, vector: Type) -> Intrinsic:
    """Write a vector to a float32 array, from `array[index]` on."""

    def build(context: BaseContext, b: ir.IRBuilder, sig: Signature, args: list[Value]) -> None:
        b.store(args[2], _address(context, b, sig, args), align=1)

    return types.void(array, index, vector), build


@intrinsic
def prefetch(_: object, array: types.Array, index: Type) -> Intrinsic:
    """Start moving `array[index]` into the cache."""

    def build(context: BaseContext, b: ir.IRBuilder, sig: Signature, args: list[Value]) -> None:
        pointer = b.bitcast(_address(context, b, sig, args, lanes=1), cgutils.voidptr_t)
        _call(b, "llvm.prefetch.p0", ir.VoidType(), pointer, _I32(0), _I32(3), _I32(1))

    return types.void(array, index), build


@intrinsic
def splat(_: object, x: Type) -> Intrinsic:
    """Return a number in every lane."""
    return _vector(types.float32), lambda context, b, sig, args: _splat(b, args[0])


@intrinsic
def positive(_: object, vector: Type) -> Intrinsic:
    """Return the vector with negative lanes set to 0."""
    zero = _FLOATS(None)
    return _vector(vector), lambda context, b, sig, args: b.select(
        b.fcmp_ordered(">", args[0], zero), args[0], zero
    )


@intrinsic
def running_sum(_: object, vector: Type) -> Intrinsic:
    """Return the cumulative sum across lanes."""

    def build(context: BaseContext, b: ir.IRBuilder, sig: Signature, args: list[Value]) -> Value:
        v = args[0]
        for step in (1, 2, 4, 8):
            v = b.fadd(v, _shuffle(b, _FLOATS(None), v, [LANES + i - step for i in range(LANES)]))
        return v

    return _vector(vector), build


@intrinsic
def total(_: object, vector: Type) -> Intrinsic:
    """Return the sum of the lanes."""

    def build(context: BaseContext, b: ir.IRBuilder, sig: Signature, args: list[Value]) -> Value:
        v = args[0]
        for step in (8, 4, 2, 1):
            v = b.fadd(v, _shuffle(b, v, v, [i ^ step for i in range(LANES)]))
        return b.extract_element(v, _I32(0))

    return types.float32(vector), build


@intrinsic
def lane(_: object, vector: Type, i: Type) -> Intrinsic:
    """Return lane i of a vector."""
    return types.float32(vector, types.intp), lambda context, b, sig, args: b.extract_element(*args)


@intrinsic
def count_at_most(_: object, vector: Type, x: Type) -> Intrinsic:
    """Return how many lanes are at most x."""

    def build(context: BaseContext, b: ir.IRBuilder, sig: Signature, args: list[Value]) -> Value:
        return _count(b, b.fcmp_ordered("<=", args[0], _splat(b, args[1])))

    return types.uint64(vector, types.float32), build


@intrinsic
def at_most(_: object, x: Type, y: Type) -> Intrinsic:
    """Return 1 in the lanes where x ≤ y, and 0 in the others."""
    return _vector(x, y), lambda context, b, sig, args: b.uitofp(
        b.fcmp_ordered("<=", *args), _FLOATS
    )


@intrinsic
def transpose(_: object, array: types.Array, index: Type, out: Type) -> Intrinsic:
    """Write the transpose of the 16 × 16 floats from `array[index]` on to the start of `out`."""

    def build(context: BaseContext, b: ir.IRBuilder, sig: Signature, args: list[Value]) -> None:
        source = _address(context, b, sig, args)
        rows = [b.load(b.gep(source, [_I32(i)]), align=1) for i in range(LANES)]
        zips = [[half + i // 2 + LANES * (i % 2) for i in range(LANES)] for half in (0, 8)]
        for _ in range(4):
            rows = [_shuffle(b, rows[i], rows[i + 8], lanes) for i in range(8) for lanes in zips]
        target = b.bitcast(context.make_array(out)(context, b, args[2]).data, source.type)
        for i, row in enumerate(rows):
            b.store(row, b.gep(target, [_I32(i)]), align=1)

    return types.void(array, index, out), build


@intrinsic
def sparse_products(_: object, entries: Type, index: Type, weights: Type, own: Type) -> Intrinsic:
    """Return count × weights[k] for 16 int32 entries `k << 16 | count`, less one for k = own."""

    def build(context: BaseContext, b: ir.IRBuilder, sig: Signature, args: list[Value]) -> Value:
        address, values = _address(context, b, sig, args), _load(context, b, sig, args)
        mine = b.icmp_signed("==", b.lshr(values, _INTS([16] * LANES)), _splat(b, args[3]))
        counts = b.sub(b.and_(values, _INTS([0xFFFF] * LANES)), b.zext(mine, _INTS))
        table, gathered = context.make_array(weights)(context, b, args[2]).data, _FLOATS(None)
        halves = b.bitcast(address, ir.IntType(16).as_pointer())
        for i in range(LANES):  # plain loads: gather instructions are slow on many processors
            k = b.zext(b.load(b.gep(halves, [_I32(2 * i + _HIGH_HALF)])), _I32)
            gathered = b.insert_element(gathered, b.load(b.gep(table, [k])), _I32(i))
        return b.fmul(b.sitofp(counts, _FLOATS), gathered)

    return _vector(entries, index, weights, types.int32), build


@intrinsic
def count_below(_: object, array: types.Array, index: Type, x: Type) -> Intrinsic:
    """Return how many of the 16 int32 numbers from `array[index]` on are below x."""

    def build(context: BaseContext, b: ir.IRBuilder, sig: Signature, args: list[Value]) -> Value:
        return _count(b, b.icmp_signed("<", _load(context, b, sig, args), _splat(b, args[2])))

    return types.uint64(array, index, types.int32), build


@intrinsic
def trailing_zeros(_: object, x: Type) -> Intrinsic:
    """Return the position of the lowest set bit of a 64-bit integer."""
    return x(x), lambda context, b, sig, args: b.cttz(args[0], cgutils.false_bit)


def _arithmetic(function: Callable[..., Any], instruction: str) -> None:
    @intrinsic
    def apply(_: object, x: Type, y: Type) -> Intrinsic:
        return _vector(x, y), lambda context, b, sig, args: getattr(b, instruction)(
            *args, flags=["contract"]
        )

    overload(function)(lambda x, y: (lambda x, y: apply(x, y)) if x == y == _vector else None)


_arithmetic(operator.add, "fadd")
_arithmetic(operator.sub, "fsub")
_arithmetic(operator.mul, "fmul")
