"""Narrowing the feedback table to the candidates of one position, and the guesses of use there.

Feedback tells which of a guess's facts the secret shares (see facts.py). A fact that all the
candidates have, or none, tells nothing, and the other facts are *useful*. If all the useful facts
of one guess are among another's, it splits no set of candidates more finely than the other does.
Splitting never raises a cost. So unless the first guess can win, it is *dominated*, and can be
dropped from this position and from all that follow.

A narrowed subtable has fewer columns to scan, and is likelier to fit the processor's cache.
"""

import numpy as np

from arena.game.arrays import BitRows, Bits, Id, IdRows, Ids, Ints, Labels
from arena.kernels.compiler import inner_kernel, kernel, lean_kernel
from arena.search.bitsets import ALL_BITS, CHUNK_SHIFT, LANE_MASK, ONE_BIT, columns_in
from arena.search.facts import NO_WORD, legal_columns
from arena.search.position_cache import LEGAL_TAG, add_to_key
from arena.search.sorting import sort_by_rank
from arena.search.state import LANES, STEPS, TRIES_PER_WIDTH, SearchState, Subtable
from arena.search.vector_loops import CHUNKS_PER_BLOCK, have_common_bit

USELESS = -1
"""The `fact_index` of a fact that makes no difference in a subtable."""

MIN_ROWS_TO_NARROW = 20
"""With fewer candidates, a search is too short to repay the work of narrowing."""

# Narrowing all the guesses takes as long as trying one guess on this many rows.
_ROWS_TO_REPAY = 2000


@kernel("narrowing")
def whole_subtable(
    search: SearchState,
    labels: Labels,
    secrets: Ids,
    guesses: Ids,
    winning_column: Ids,
    fact_count: int,
) -> Subtable:
    """The subtable with which a search begins: all these secrets and guesses, with none dropped.

    The arrays become its fields of the same names: `labels` is the feedback, and `winning_column`
    gives the column that guesses each secret. `fact_count` is how many facts the whole word list
    has. Hard mode also gets, for each fact that matters, the set of the columns that have it, from
    which it finds the legal guesses.
    """
    fact_index, useful_count = _index_useful_facts(search, secrets, fact_count)
    columns_with_fact = np.zeros((useful_count, labels.shape[1] // LANES), np.uint64)
    if search.hard:  # no other mode reads the sets of this subtable
        for column in range(len(guesses)):
            _record_facts(search.facts, fact_index, columns_with_fact, guesses[column], column)
    # The last field is a hash of the guesses, which only a narrowed subtable needs.
    return Subtable(labels, secrets, guesses, winning_column, fact_index, columns_with_fact, (0, 0))


@kernel("narrowing", inner=True)
def subtable_for_group(
    search: SearchState, subtable: Subtable, rows: Ids, last_guess: Id
) -> tuple[Subtable, Ids, Bits]:
    """Prepare to search the group `rows`, which `last_guess` has left.

    Return the subtable to search it in, the group's rows there, and the legal columns there. Where
    it saves time, that is a new subtable, narrowed to the group and to the guesses that are of use
    against it. Otherwise it is the same one.
    """
    legal = legal_columns(search, subtable, last_guess, subtable.secrets[rows[0]])

    # `legal` checks only the last guess's demands. In hard mode those include all the earlier ones,
    # but not in strict mode. So there the search always narrows, to drop illegal guesses for good.
    if not (search.strict or _is_worth_narrowing(search, len(rows))):
        return subtable, rows, legal

    narrowed = narrow(search, subtable, rows, legal)
    every_row = narrowed.winning_column  # 0, 1, 2 and so on, since column n guesses row n
    return narrowed, every_row, legal_columns(search, narrowed, NO_WORD, NO_WORD)  # all of them


@lean_kernel
def _is_worth_narrowing(search: SearchState, size: int) -> bool:
    """Whether the search of `size` candidates will be long enough to repay a narrower subtable.

    Narrowing drops the guesses that are of no use, and takes about as long as trying one guess on
    `_ROWS_TO_REPAY` rows. In hard mode it also drops the illegal guesses, and so pays sooner.
    """
    tries = min(search.width, _ROWS_TO_REPAY)  # capped, so that the products cannot overflow
    if search.losses_first:  # more are tried, as one that loses too many games counts only in part
        tries *= TRIES_PER_WIDTH
    return size >= MIN_ROWS_TO_NARROW and (search.hard or size * tries >= _ROWS_TO_REPAY)


@kernel("narrowing")
def narrow(search: SearchState, subtable: Subtable, rows: Ids, legal: Bits) -> Subtable:
    """A new subtable of the candidates `rows` and the `legal` guesses, less the dominated ones.

    It has fewer columns to scan, and gives the same costs. A fact is *useful* if it makes a
    difference against these candidates. A guess is *dominated* if it cannot win, and a guess that
    is kept has all its useful facts, and so tells all that it would.

    In the new subtable, column n guesses row n. The other guesses follow, with the most useful
    facts first.
    """
    secrets = np.empty(len(rows), np.int32)
    winning_column = np.empty(len(rows), np.int32)
    old_columns = np.empty(len(subtable.guesses), np.int32)  # where each new column comes from
    for index, row in enumerate(rows):
        secrets[index] = subtable.secrets[row]
        winning_column[index] = index
        old_columns[index] = subtable.winning_column[row]
    fact_index, useful_count = _index_useful_facts(search, secrets, len(subtable.fact_index))
    # The extra chunks let `_is_dominated` read a whole block past the last column.
    columns_with_fact = np.zeros((useful_count, len(legal) + CHUNKS_PER_BLOCK), np.uint64)

    # Keep every candidate.
    non_candidates = legal.copy()
    for index in range(len(rows)):
        _record_facts(search.facts, fact_index, columns_with_fact, secrets[index], index)
        column = old_columns[index]
        non_candidates[column >> CHUNK_SHIFT] &= ~(ONE_BIT << np.uint64(column & LANE_MASK))
    count = len(rows)

    # Keep the other guesses that are not dominated. One can be dominated only by a guess with at
    # least as many useful facts, so those are settled first. One with none is left out.
    others, starts = _sort_by_useful_facts(
        search.facts, subtable.guesses, fact_index, non_candidates
    )
    scratch = np.empty(search.facts.shape[1], np.int32)
    for useful_facts in range(search.facts.shape[1], 0, -1):
        # In hard mode a guess with more facts also restricts the later guesses more, so only its
        # equal can replace it. In strict mode every fact restricts them, so no guess is dropped.
        first_rival = count if search.hard else 0
        for column in others[starts[useful_facts] : starts[useful_facts + 1]]:
            word = subtable.guesses[column]
            if search.strict or not _is_dominated(
                search.facts[word], fact_index, columns_with_fact, first_rival, count, scratch
            ):
                _record_facts(search.facts, fact_index, columns_with_fact, word, count)
                old_columns[count] = column
                count += 1

    # Copy the columns that were kept.
    guesses = np.empty(count, np.int32)
    for column in range(count):
        guesses[column] = subtable.guesses[old_columns[column]]
    chunk_count = (count + LANES - 1) // LANES
    labels = np.zeros((len(rows), chunk_count * LANES), subtable.labels.dtype)
    for index, row in enumerate(rows):
        for column in range(count):
            labels[index, column] = subtable.labels[row, np.uint32(old_columns[column])]

    # In strict mode, a position's cost depends on which guesses the whole history has left.
    key = np.uint64(0), np.uint64(0)
    if search.strict:
        for word in guesses:
            key = add_to_key(key, LEGAL_TAG, int(word))
    guesses_hash = int(np.int64(key[0])), int(np.int64(key[1]))

    steps_per_guess = 30 if search.hard else 70
    search.counters[STEPS] += 3000 + steps_per_guess * len(others) + labels.size
    return Subtable(
        labels, secrets, guesses, winning_column, fact_index, columns_with_fact, guesses_hash
    )


@inner_kernel
def _index_useful_facts(search: SearchState, secrets: Ids, fact_count: int) -> tuple[Ids, int]:
    """Number the facts that make a difference against `secrets`, from 0.

    Return each fact's number, or `USELESS`, and how many are useful. `fact_count` is how many the
    whole word list has. A fact is useful if some secrets have it and some lack it, for then it
    tells them apart. One that all have tells nothing, but in hard mode it still restricts the later
    guesses. In strict mode, so does one that none has.
    """
    secrets_with_fact = np.zeros(fact_count, np.int32)
    for secret in secrets:
        for fact in search.facts[secret]:
            secrets_with_fact[fact] += 1

    fact_index = secrets_with_fact  # each count is replaced once it has been read
    useful_count = 0
    for fact in range(fact_count):
        some_have_it = secrets_with_fact[fact] > 0
        some_lack_it = secrets_with_fact[fact] < len(secrets)
        if search.strict or (some_have_it and (search.hard or some_lack_it)):
            fact_index[fact] = useful_count
            useful_count += 1
        else:
            fact_index[fact] = USELESS
    return fact_index, useful_count


@lean_kernel
def _record_facts(
    facts: IdRows, fact_index: Ids, columns_with_fact: BitRows, word: Id, column: int
) -> None:
    """Record which facts the guess in `column`, whose id is `word`, has.

    `columns_with_fact` has a set of columns, as bits, for each fact that matters in a subtable.
    `fact_index` gives a fact's row there, or `USELESS`. `facts` lists every word's facts.
    """
    chunk = column >> CHUNK_SHIFT
    bit = ONE_BIT << np.uint64(column & LANE_MASK)
    for place in range(facts.shape[1]):
        index = fact_index[facts[word, place]]
        if index != USELESS:
            columns_with_fact[np.uint32(index), chunk] |= bit


@inner_kernel
def _sort_by_useful_facts(
    facts: IdRows, guesses: Ids, fact_index: Ids, column_set: Bits
) -> tuple[Ids, Ints]:
    """Sort a set of columns by how many useful facts their words have, the fewest first.

    A guess can be made needless only by one with as many, so this orders that test. `guesses` gives
    each column's word, `facts` each word's facts, and `fact_index` is `USELESS` for a fact that
    makes no difference.

    Return the sorted columns and `starts`: those with n facts lie from starts[n] to starts[n + 1].
    """
    columns = columns_in(column_set)
    useful_counts = np.empty(len(columns), np.int32)
    for index, column in enumerate(columns):
        word = np.uint32(guesses[np.uint32(column)])
        count = 0
        for place in range(facts.shape[1]):
            if fact_index[np.uint32(facts[word, place])] != USELESS:
                count += 1
        useful_counts[index] = count
    return sort_by_rank(columns, useful_counts, facts.shape[1] + 1)


@lean_kernel
def _is_dominated(
    word_facts: Ids, fact_index: Ids, columns_with_fact: BitRows, first: int, end: int, scratch: Ids
) -> bool:
    """Whether a guess can be dropped, as a rival has all its useful facts and so tells as much.

    `word_facts` are the guess's facts, and the rivals are the columns from `first` to before `end`.
    `fact_index` gives a fact's row in `columns_with_fact`, or `USELESS` if it makes no difference
    against the candidates. That row is the set of the columns with the fact, as bits, and the test
    intersects those sets.

    The sets are read a block of chunks at a time, so they must be padded with zeros from `end` on.
    `scratch` is working space, with room for a word's facts.
    """
    count = 0
    for fact in word_facts:
        scratch[count] = fact_index[np.uint32(fact)]  # overwritten if it is useless
        if scratch[count] != USELESS:
            count += 1
    useful_facts = scratch[:count]

    # The first chunk is tested alone, to leave out its columns before `first`.
    first_chunk = first >> CHUNK_SHIFT
    rivals = ALL_BITS << np.uint64(first & LANE_MASK)
    for index in useful_facts:
        rivals &= columns_with_fact[np.uint32(index), first_chunk]
    if rivals:
        return True

    end_chunk = (end + LANES - 1) >> CHUNK_SHIFT
    for chunk in range(first_chunk + 1, end_chunk, CHUNKS_PER_BLOCK):
        if have_common_bit(columns_with_fact, useful_facts, chunk):
            return True
    return False
