"""Which guesses are likeliest to win every game.

Games are lost among *twins*, which differ in one place, and *near twins*, which differ in two. A
word's *crowd* is those that a guess leaves in its group. The weights here decide only how soon a
win is found, never whether a finding is true.
"""

import numpy as np

from arena.game.arrays import Ids, Unsigned
from arena.kernels.compiler import inner_kernel, kernel
from arena.search.bounds import count_groups
from arena.search.state import SPENT, Bits, IdRows, SearchState, Singles, View
from arena.search.subtables import columns_in, sorted_by_rank

_TWIN, _NEAR_TWIN = 8, 1
_BINDING_OF_A_FACT = 1.15
_RISK_OF_A_GROUP_FEWER = 500
_ONE, _TENTH = np.float32(1), np.float32(0.1)  # single precision is twice as fast
_RANKS = 1024


def binding_of(length: int, bins: int, hard: bool) -> Singles:
    """In hard mode, each fact that a guess shares with the secret leaves fewer words to play."""
    if not hard or bins != 3**length:  # the labels of long words do not show their colours
        return np.ones(bins, np.float32)
    shared = sum(np.arange(bins) // 3**place % 3 for place in range(length))
    return np.array(np.round(_BINDING_OF_A_FACT**shared, 2), np.float32)


@kernel("risks")
def by_risk(search: SearchState, view: View, rows: Ids, legal: Bits) -> Ids:
    """The legal columns that tell anything, the safest first."""
    groups, most = count_groups(search, view, rows, legal, len(rows) + 1)
    crowding, columns = _crowding(search, view, rows), columns_in(legal)
    risks, count = np.empty(len(columns), np.float32), 0
    for column in columns:
        columns[count] = column
        risks[count] = crowding[column] + _RISK_OF_A_GROUP_FEWER * (most + 1 - groups[column])
        count += groups[column] > 1

    # A float's bits grow as its logarithm, so they make ranks that are under 1% apart.
    ranks, lowest = risks[:count].view(np.int32), 1 << 31
    for bits in ranks:
        lowest = min(lowest, bits)
    for place in range(count):
        ranks[place] = min((ranks[place] - lowest) >> 16, _RANKS - 1)
    search.tally[SPENT] += 2000 + 8 * len(columns)
    return sorted_by_rank(columns[:count], ranks, _RANKS)[0]


@inner_kernel
def _crowding(search: SearchState, view: View, rows: Ids) -> Singles:
    """For each column, a sum over the rows that grows steeply with each one's crowd."""
    length, width = search.facts.shape[1] // 2, view.codes.shape[1]
    letters = np.empty((length, len(rows)), np.int32)
    for number, row in enumerate(rows):
        for place in range(length):
            letters[place, number] = search.facts[view.secrets[row], place]

    sums, crowd = np.zeros(width, np.float32), np.zeros(width, np.uint16)
    for number, row in enumerate(rows):
        mine, neighbours = view.codes[row], 0
        for other, unlike in enumerate(_unlike_places(letters, number)):
            if 0 < unlike <= 2:
                theirs, neighbours = view.codes[rows[other]], neighbours + 1
                weight = np.uint16(_TWIN if unlike == 1 else _NEAR_TWIN)
                for column in range(width):
                    crowd[column] += weight * np.uint16(mine[column] == theirs[column])
        for column in range(width if neighbours else 0):
            size = np.float32(crowd[column]) * search.binding[mine[column]]
            sums[column] += size * (_ONE + size * (_ONE + size * _TENTH))
            crowd[column] = 0
        search.tally[SPENT] += 50 + 2 * len(rows) + (neighbours // 12 + (neighbours > 0)) * width
    return sums


@inner_kernel
def _unlike_places(letters: IdRows, word: int) -> Unsigned:
    """In how many places each word differs from this one. `letters` has a row for each place."""
    counts = np.zeros(letters.shape[1], np.uint8)
    for place in letters:
        own = place[word]
        for other in range(len(counts)):
            counts[other] += place[other] != own
    return counts
