"""The search's hottest loops, spelt out in LLVM's portable vector instructions.

numba's own vectoriser keeps the running values in memory, which is several times slower.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from arena.search.state import LANES

MOST_ROWS = 128
BLOCK = 8  # words of 64 bits

_NUMBER = ir.IntType(64)


def _count_distinct(_: Any, codes: Any, rows: Any, start: Any, legal: Any, counts: Any) -> Any:
    """For LANES columns from `start`, write how many distinct codes these rows hold to `counts`,
    or 0 where the column's bit in `legal` is clear. Return the highest count."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        codes, rows, start, legal, counts = _unpack(context, builder, signature, arguments)
        vector = ir.VectorType(codes.data.type.pointee, LANES)
        distinct = cgutils.alloca_once_value(builder, _filled(vector, 0))

        def count(_: Any, is_first: Any) -> None:
            builder.store(builder.add(builder.load(distinct), is_first), distinct)

        _for_each_row(builder, codes, rows, start, count)
        mask = builder.bitcast(legal, ir.VectorType(ir.IntType(1), LANES))
        result = builder.select(mask, builder.load(distinct), _filled(vector, 0))
        wide = ir.VectorType(counts.data.type.pointee, LANES)
        builder.store(builder.zext(result, wide), _at(builder, counts, start, wide), align=1)
        return builder.zext(_call(builder, "vector.reduce.umax", vector.element, result), _NUMBER)

    return types.int64(codes, rows, types.int64, types.uint64, counts), emit


def _weigh_firsts(_: Any, codes: Any, rows: Any, start: Any, weights: Any, sums: Any) -> Any:
    """For LANES columns from `start`, write to `sums` the total weight of the rows that come first
    with their code. `weights` has one for each of these rows."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        codes, rows, start, weights, sums = _unpack(context, builder, signature, arguments)
        vector = ir.VectorType(sums.data.type.pointee, LANES)
        total = cgutils.alloca_once_value(builder, _filled(vector, 0))

        def weigh(place: Any, is_first: Any) -> None:
            weight = builder.load(builder.gep(weights.data, [place]))
            one = builder.insert_element(_filled(vector, 0), weight, _NUMBER(0))
            every = builder.shuffle_vector(
                one, one, _filled(ir.VectorType(ir.IntType(32), LANES), 0)
            )
            counts = builder.icmp_unsigned("!=", is_first, _filled(is_first.type, 0))
            added = builder.select(counts, every, _filled(vector, 0))
            builder.store(builder.fadd(builder.load(total), added), total)

        _for_each_row(builder, codes, rows, start, weigh)
        builder.store(builder.load(total), _at(builder, sums, start, vector), align=1)
        return context.get_dummy_value()

    return types.none(codes, rows, types.int64, weights, sums), emit


def _have_common_bit(_: Any, bits: Any, rows: Any, start: Any) -> Any:
    """Whether these rows all have some one bit set, in the BLOCK words from `start`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        bits, rows, start = _unpack(context, builder, signature, arguments)
        vector = ir.VectorType(_NUMBER, BLOCK)
        common = cgutils.alloca_once_value(builder, _filled(vector, -1))
        with cgutils.for_range(builder, rows.nitems) as this:
            mine = _load_row(builder, bits, rows, this.index, start, vector)
            builder.store(builder.and_(builder.load(common), mine), common)
        found = _call(builder, "vector.reduce.or", _NUMBER, builder.load(common))
        return builder.icmp_unsigned("!=", found, _NUMBER(0))

    return types.boolean(bits, rows, types.int64), emit


count_distinct: Callable[..., int] = intrinsic(_count_distinct)
weigh_firsts: Callable[..., None] = intrinsic(_weigh_firsts)
have_common_bit: Callable[..., bool] = intrinsic(_have_common_bit)


def _for_each_row(
    builder: Any, codes: Any, rows: Any, start: Any, body: Callable[[Any, Any], None]
) -> None:
    """Give `body` each row's place, and a vector that is 1 where no earlier row has its code."""
    vector = ir.VectorType(codes.data.type.pointee, LANES)
    earlier = cgutils.alloca_once(builder, ir.ArrayType(vector, MOST_ROWS))
    unlike = cgutils.alloca_once(builder, vector)
    with cgutils.for_range(builder, rows.nitems) as this:
        mine = _load_row(builder, codes, rows, this.index, start, vector)
        builder.store(_filled(vector, 1), unlike)
        with cgutils.for_range(builder, this.index) as other:
            theirs = builder.load(builder.gep(earlier, [_NUMBER(0), other.index]))
            difference = builder.xor(mine, theirs)  # 0 only where they are equal
            builder.store(_call(builder, "umin", vector, builder.load(unlike), difference), unlike)
        builder.store(mine, builder.gep(earlier, [_NUMBER(0), this.index]))
        body(this.index, builder.load(unlike))


def _unpack(context: Any, builder: Any, signature: Any, arguments: Any) -> list[Any]:
    return [
        context.make_array(kind)(context, builder, value)
        if isinstance(kind, types.Array)
        else value
        for kind, value in zip(signature.args, arguments, strict=True)
    ]


def _load_row(builder: Any, table: Any, rows: Any, place: Any, start: Any, vector: Any) -> Any:
    """`table[rows[place], start:]`, as much as fills the vector."""
    row = builder.sext(builder.load(builder.gep(rows.data, [place])), _NUMBER)
    offset = builder.add(builder.mul(row, builder.extract_value(table.shape, 1)), start)
    return builder.load(_at(builder, table, offset, vector), align=1)


def _at(builder: Any, array: Any, offset: Any, vector: Any) -> Any:
    return builder.bitcast(builder.gep(array.data, [offset]), vector.as_pointer())


def _filled(vector: Any, value: int) -> Any:
    return ir.Constant(vector, [value] * vector.count)


def _call(builder: Any, name: str, result: Any, *vectors: Any) -> Any:
    kind, vector = ir.FunctionType(result, [each.type for each in vectors]), vectors[0].type
    name = f"llvm.{name}.v{vector.count}{vector.element}"
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), vectors)
