"""The two values that nearly every kernel of the search takes: `SearchState` and `Subtable`."""

from typing import NamedTuple

from arena.game.arrays import BitRows, Floats32, IdRows, Ids, Ints, Labels
from arena.kernels.compiler import lean_kernel

LANES = 64
"""The columns in a chunk. A set of columns takes one 64-bit number for each chunk."""

TRIES_PER_WIDTH = 2
"""This many guesses that lose too many games count as one guess towards a search's width."""

# The indexes into `SearchState.counters`.
STEPS = 0  # the work done so far. Changing how it is counted changes moves that are not proven.
SCANS = 1  # how often every legal guess was scanned. A guess that needed no scan was cheap to try.
SKIPS = 2  # how often a guess that might be better was skipped. If it rises, a result is unproven.
STOP_REQUESTED = 3  # set to 1 by another thread, to end the search early
COUNTER_COUNT = 4


class SearchState(NamedTuple):
    """What all the positions of one search share: word data, rules, limits, cache and counters."""

    facts: IdRows
    """For each allowed word, the numbers of its facts. See `facts_of`."""
    families: IdRows
    """For each allowed word, the numbers of its families. Needed only with `losses_first`."""
    family_count: int
    restriction: Floats32
    """For each label, a factor for how much that feedback restricts the later guesses."""
    hard: bool
    """True in strict mode too."""
    strict: bool
    label_count: int
    """Every label is below this."""
    width: int
    """The most guesses to try in one position."""
    losses_first: bool
    """Whether to work out the games that a guess must lose before its total of guesses."""
    thoroughness: int
    """A number that grows with `losses_first` and `width`. The cache offers an unproven result
    only to a search that is no more thorough than the one that found it."""
    step_limit: int
    """The search gives up once its count of steps passes this."""
    cache: BitRows
    """See position_cache.py."""
    counters: Ints
    """Indexed by `STEPS`, `SCANS`, `SKIPS` and `STOP_REQUESTED`."""


class Subtable(NamedTuple):
    """A part of the feedback table: some secrets, and the guesses that are of use against them."""

    labels: Labels
    """The feedback, with a row for each secret and a column for each guess. Columns of zeros pad
    it to a whole number of chunks."""
    secrets: Ids
    """The word of each row."""
    guesses: Ids
    """The word of each column."""
    winning_column: Ids
    """For each row, the column that guesses its word."""
    fact_index: Ids
    """For each fact, its index into `columns_with_fact`, or `USELESS` if it does not matter."""
    columns_with_fact: BitRows
    """For each useful fact, the set of the columns whose word has that fact."""
    guesses_hash: tuple[int, int]
    """In strict mode, a hash of `guesses`. It is signed, to keep its type through Python."""


@lean_kernel
def must_stop(search: SearchState) -> bool:
    """Whether the search has spent its budget, or another thread has asked it to stop."""
    return bool(search.counters[STEPS] > search.step_limit or search.counters[STOP_REQUESTED])
