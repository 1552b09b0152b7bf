"""The search's hottest loop, spelt out in LLVM's portable vector instructions.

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


def _count_distinct(_: Any, codes: Any, rows: Any, start: Any, legal: Any, counts: Any) -> Any:
    """For LANES columns from `start`, write how many distinct codes these rows hold to `counts`,
    or 0 where the column's bit in `legal` is clear. Return the highest count."""
    return types.int64(codes, rows, types.int64, types.uint64, counts), _emit


count_distinct: Callable[..., int] = intrinsic(_count_distinct)


def _emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    codes, rows, counts = (
        context.make_array(signature.args[n])(context, builder, arguments[n]) for n in (0, 1, 4)
    )
    start, legal = arguments[2:4]
    number = ir.IntType(64)
    vector = ir.VectorType(context.get_data_type(signature.args[0].dtype), LANES)
    zeros, ones = ir.Constant(vector, [0] * LANES), ir.Constant(vector, [1] * LANES)
    stride = builder.extract_value(codes.shape, 1)

    def at(array: Any, offset: Any, kind: Any) -> Any:
        return builder.bitcast(builder.gep(array.data, [offset]), kind.as_pointer())

    def call(name: str, result: Any, *values: Any) -> Any:
        kind = ir.FunctionType(result, [value.type for value in values])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)

    suffix = f"v{LANES}{vector.element}"
    earlier = cgutils.alloca_once(builder, ir.ArrayType(vector, MOST_ROWS))
    distinct, unlike = (cgutils.alloca_once(builder, vector) for _ in range(2))
    builder.store(zeros, distinct)
    with cgutils.for_range(builder, rows.nitems) as this:
        row = builder.sext(builder.load(builder.gep(rows.data, [this.index])), number)
        mine = builder.load(
            at(codes, builder.add(builder.mul(row, stride), start), vector), align=1
        )
        # `unlike` is 1 in the lanes where no earlier row has this code: x ^ y is 0 only if x == y.
        builder.store(ones, unlike)
        with cgutils.for_range(builder, this.index) as other:
            theirs = builder.load(builder.gep(earlier, [number(0), other.index]))
            difference = builder.xor(mine, theirs)
            builder.store(
                call(f"llvm.umin.{suffix}", vector, builder.load(unlike), difference), unlike
            )
        builder.store(mine, builder.gep(earlier, [number(0), this.index]))
        builder.store(builder.add(builder.load(distinct), builder.load(unlike)), distinct)

    mask = builder.bitcast(legal, ir.VectorType(ir.IntType(1), LANES))
    result = builder.select(mask, builder.load(distinct), zeros)
    wide = ir.VectorType(context.get_data_type(signature.args[4].dtype), LANES)
    builder.store(builder.zext(result, wide), at(counts, start, wide), align=1)
    return builder.zext(call(f"llvm.vector.reduce.umax.{suffix}", vector.element, result), number)
