"""The search's hottest loops, spelt out in LLVM's portable vector instructions.

numba's own vectoriser keeps the running values in memory, which is several times slower.

Each loop is a numba *intrinsic*. Its defining function runs at compile time: it is given the types
of the arguments, and returns a signature and an `emit` function, which writes the instructions.
The helpers whose names begin with `_emit` also write instructions, and compute nothing themselves.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from arena.search.state import LANES

MAX_VECTOR_ROWS = 128
"""The most rows that `count_distinct` and `weigh_leaders` may be given. They compare every pair of
rows, and keep the rows in a buffer of this size on the stack."""

CHUNKS_PER_BLOCK = 8
"""How many 64-bit numbers of each set `have_common_bit` reads at once."""

_CHUNKS_AHEAD = 2  # how far ahead along a row its labels are fetched into the processor's cache

_INT32 = ir.IntType(32)
_INT64 = ir.IntType(64)


def _define_count_distinct(
    _typing_context: Any, labels: Any, rows: Any, start: Any, legal_bits: Any, counts: Any
) -> Any:
    """Define `count_distinct`, which counts the groups that each guess of one chunk makes.

    numba calls this at compile time with the arguments' types, and gets a signature and a function
    that writes the instructions. In plain Python, they would be:

        for lane in range(LANES):
            is_legal = legal_bits >> lane & 1
            counts[start + lane] = len(set(labels[rows, start + lane])) if is_legal else 0
        return max(counts[start : start + LANES])
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        """Write the LLVM instructions of `count_distinct`. numba calls this as it compiles.

        They count the groups that each of a chunk's guesses, from column `start`, splits `rows`
        into. They store that in `counts`, or 0 for an illegal guess, and return the highest.
        """
        labels, rows, start, legal_bits, counts = _unpack(context, builder, signature, arguments)
        vector_type = ir.VectorType(labels.data.type.pointee, LANES)
        zeros = _constant(vector_type, 0)
        distinct = cgutils.alloca_once_value(builder, zeros)

        def count_row(_index: Any, is_first: Any) -> None:
            """Emit code that counts a new group in each lane where the row is its group's first."""
            builder.store(builder.add(builder.load(distinct), is_first), distinct)

        _emit_row_loop(builder, labels, rows, start, count_row)

        is_legal = builder.bitcast(legal_bits, ir.VectorType(ir.IntType(1), LANES))
        legal_counts = builder.select(is_legal, builder.load(distinct), zeros)
        counts_type = ir.VectorType(counts.data.type.pointee, LANES)
        destination = _emit_address(builder, counts, start, counts_type)
        builder.store(builder.zext(legal_counts, counts_type), destination, align=1)

        highest = _emit_call(builder, "vector.reduce.umax", vector_type.element, legal_counts)
        return builder.zext(highest, _INT64)

    return types.int64(labels, rows, types.int64, types.uint64, counts), emit


def _define_weigh_leaders(
    _typing_context: Any, labels: Any, rows: Any, start: Any, weights: Any, sums: Any
) -> Any:
    """Define `weigh_leaders`, which weighs the first row of every group, for one chunk of guesses.

    `weights` has one weight for each of `rows`, the heaviest first. So a sum is the most weight
    that the guess and the next one can win.

    numba calls this at compile time with the arguments' types, and gets a signature and a function
    that writes the instructions. In plain Python, they would be:

        for column in range(start, start + LANES):
            _, first_of_each_group = np.unique(labels[rows, column], return_index=True)
            sums[column] = weights[first_of_each_group].sum()
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        """Write the LLVM instructions of `weigh_leaders`. numba calls this as it compiles.

        For each of a chunk's guesses, from column `start`, they store in `sums` the total weight of
        the rows that come first in their groups.
        """
        labels, rows, start, weights, sums = _unpack(context, builder, signature, arguments)
        vector_type = ir.VectorType(sums.data.type.pointee, LANES)
        zeros = _constant(vector_type, 0)
        totals = cgutils.alloca_once_value(builder, zeros)

        def weigh_row(index: Any, is_first: Any) -> None:
            """Emit code that adds the weight of row number `index` to the totals of a chunk.

            It is added only in the lanes where `is_first` says that the row is its group's first.
            """
            weight = builder.load(builder.gep(weights.data, [index]))
            in_first_lane = builder.insert_element(zeros, weight, _INT64(0))
            from_first_lane = _constant(ir.VectorType(_INT32, LANES), 0)
            in_every_lane = builder.shuffle_vector(in_first_lane, in_first_lane, from_first_lane)
            is_leader = builder.icmp_unsigned("!=", is_first, _constant(is_first.type, 0))
            added = builder.select(is_leader, in_every_lane, zeros)
            builder.store(builder.fadd(builder.load(totals), added), totals)

        _emit_row_loop(builder, labels, rows, start, weigh_row)

        destination = _emit_address(builder, sums, start, vector_type)
        builder.store(builder.load(totals), destination, align=1)
        return context.get_dummy_value()  # numba's None

    return types.none(labels, rows, types.int64, weights, sums), emit


def _define_have_common_bit(_typing_context: Any, bit_sets: Any, rows: Any, start: Any) -> Any:
    """Define `have_common_bit`, which tests whether some sets of bits intersect within one block.

    Each row of `bit_sets` is a set, and a block is a few of its 64-bit numbers. numba calls this at
    compile time with the arguments' types, and gets a signature and a function that writes the
    instructions. In plain Python, they would be:

        block = bit_sets[rows, start : start + CHUNKS_PER_BLOCK]
        return np.bitwise_and.reduce(block).any()
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        """Write the LLVM instructions of `have_common_bit`. numba calls this as it compiles.

        They intersect the given `rows` of `bit_sets`, over one block of 64-bit numbers from
        `start`, and return whether any bit is left.
        """
        bit_sets, rows, start = _unpack(context, builder, signature, arguments)
        vector_type = ir.VectorType(_INT64, CHUNKS_PER_BLOCK)
        common = cgutils.alloca_once_value(builder, _constant(vector_type, -1))  # every bit set
        with cgutils.for_range(builder, rows.nitems) as loop:
            block = _emit_load_row(builder, bit_sets, rows, loop.index, start, vector_type)
            builder.store(builder.and_(builder.load(common), block), common)

        any_common = _emit_call(builder, "vector.reduce.or", _INT64, builder.load(common))
        return builder.icmp_unsigned("!=", any_common, _INT64(0))

    return types.boolean(bit_sets, rows, types.int64), emit


count_distinct: Callable[..., int] = intrinsic(_define_count_distinct)
weigh_leaders: Callable[..., None] = intrinsic(_define_weigh_leaders)
have_common_bit: Callable[..., bool] = intrinsic(_define_have_common_bit)


def _emit_row_loop(
    builder: Any, labels: Any, rows: Any, start: Any, emit_body: Callable[[Any, Any], None]
) -> None:
    """Emit an LLVM loop over `rows` that finds each group's first row, for one chunk of columns.

    `builder` writes the instructions, and `emit_body(index, is_first)` emits what is done with each
    row. `is_first` is a vector with a lane for each column of `labels` from `start`: 1 if no
    earlier row has the same label there, and else 0.
    """
    vector_type = ir.VectorType(labels.data.type.pointee, LANES)
    earlier_rows = cgutils.alloca_once(builder, ir.ArrayType(vector_type, MAX_VECTOR_ROWS))
    is_first = cgutils.alloca_once(builder, vector_type)
    with cgutils.for_range(builder, rows.nitems) as row_loop:
        row_labels = _emit_load_row(builder, labels, rows, row_loop.index, start, vector_type)
        # The processor cannot follow so many rows by itself, and would wait for each from memory.
        next_start = builder.add(start, _INT64(_CHUNKS_AHEAD * LANES))
        next_address = _emit_row_address(builder, labels, rows, row_loop.index, next_start)
        _emit_prefetch(builder, next_address)
        builder.store(_constant(vector_type, 1), is_first)
        with cgutils.for_range(builder, row_loop.index) as earlier_loop:
            earlier = builder.load(builder.gep(earlier_rows, [_INT64(0), earlier_loop.index]))
            # The difference is 0 only where the labels are equal, so there the minimum falls to 0.
            difference = builder.xor(row_labels, earlier)
            minimum = _emit_call(builder, "umin", vector_type, builder.load(is_first), difference)
            builder.store(minimum, is_first)
        builder.store(row_labels, builder.gep(earlier_rows, [_INT64(0), row_loop.index]))
        emit_body(row_loop.index, builder.load(is_first))


def _unpack(context: Any, builder: Any, signature: Any, arguments: Any) -> list[Any]:
    """An intrinsic's arguments, with each array wrapped to offer `data`, `shape` and `nitems`.

    An intrinsic is a function whose LLVM instructions we write ourselves. The parameters are those
    that numba passes to the code that writes them, where an array is only a raw structure.
    """
    unpacked = []
    for numba_type, value in zip(signature.args, arguments, strict=True):
        if isinstance(numba_type, types.Array):
            unpacked.append(context.make_array(numba_type)(context, builder, value))
        else:
            unpacked.append(value)
    return unpacked


def _emit_load_row(
    builder: Any, table: Any, rows: Any, index: Any, start: Any, vector_type: Any
) -> Any:
    """Emit an LLVM load of `table[rows[index], start:]`, for as many cells as fill the vector.

    `builder` writes the instructions. The result stands for the loaded vector.
    """
    address = _emit_row_address(builder, table, rows, index, start)
    return builder.load(builder.bitcast(address, vector_type.as_pointer()), align=1)  # unaligned


def _emit_row_address(builder: Any, table: Any, rows: Any, index: Any, start: Any) -> Any:
    """Emit an LLVM pointer to the cell `table[rows[index], start]`."""
    row = builder.sext(builder.load(builder.gep(rows.data, [index])), _INT64)
    row_length = builder.extract_value(table.shape, 1)
    return builder.gep(table.data, [builder.add(builder.mul(row, row_length), start)])


def _emit_prefetch(builder: Any, address: Any) -> None:
    """Emit a hint that this address will soon be read. It may safely lie past an array's end."""
    function_type = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT32, _INT32, _INT32])
    prefetch = cgutils.get_or_insert_function(builder.module, function_type, "llvm.prefetch.p0")
    for_reading = _INT32(0)
    into_nearest_cache = _INT32(3)
    as_data = _INT32(1)
    pointer = builder.bitcast(address, cgutils.voidptr_t)
    builder.call(prefetch, [pointer, for_reading, into_nearest_cache, as_data])


def _emit_address(builder: Any, array: Any, offset: Any, vector_type: Any) -> Any:
    """Emit an LLVM pointer to the vector that begins `offset` cells into an array.

    A load or store through it moves a whole `vector_type` of cells at once.
    """
    return builder.bitcast(builder.gep(array.data, [offset]), vector_type.as_pointer())


def _emit_call(builder: Any, name: str, result_type: Any, *vectors: Any) -> Any:
    """Emit a call of one of LLVM's built-in functions on vectors.

    LLVM's name for it includes the vectors' type: "umin" on 64 bytes is "llvm.umin.v64i8".
    """
    vector_type = vectors[0].type
    full_name = f"llvm.{name}.v{vector_type.count}{vector_type.element}"
    function_type = ir.FunctionType(result_type, [vector.type for vector in vectors])
    function = cgutils.get_or_insert_function(builder.module, function_type, full_name)
    return builder.call(function, vectors)


def _constant(vector_type: Any, value: int) -> Any:
    """A constant of an LLVM vector type, with `value` in every lane."""
    return ir.Constant(vector_type, [value] * vector_type.count)
