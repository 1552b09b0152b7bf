"""A heuristic order of the guesses, with those likeliest to win every game first.

Games are lost among *twins*, which differ in one place, and *near twins*, which differ in two. A
word's *crowd* is those of them that a guess leaves in its group. The weights here decide only how
soon a win is found, never whether a proof is sound.
"""

import numpy as np

from arena.game.arrays import Bits, Floats32, IdRows, Ids, Unsigned
from arena.kernels.compiler import inner_kernel, kernel
from arena.search.bitsets import columns_in
from arena.search.bounds import count_groups
from arena.search.sorting import sort_by_rank
from arena.search.state import STEPS, SearchState, Subtable

# What a twin and a near twin add to the size of a word's crowd.
_TWIN_WEIGHT = 8
_NEAR_TWIN_WEIGHT = 1

# In hard mode, a crowd counts this much more for each fact that its feedback reveals.
_RESTRICTION_PER_FACT = 1.15

# What a guess's risk gains for each group that it makes fewer than the best guess does.
_RISK_PER_MISSING_GROUP = 500

# Plain numbers would turn the sums into double precision, which is half as fast.
_ONE = np.float32(1)
_TENTH = np.float32(0.1)

# A positive float's bits grow as its logarithm. Without the lowest 16 they make ranks that are
# under 1% apart, and 1,024 of those reach to 256 times the lowest risk. Higher risks all tie.
_BITS_DROPPED = 16
_RANK_COUNT = 1024


def restriction_factors(word_length: int, label_count: int, hard: bool) -> Floats32:
    """For each label, a factor for how much that feedback restricts the later guesses.

    In hard mode, each fact that a guess shares with the secret leaves fewer words to play, so
    look-alike candidates with that feedback are likelier to be lost. The factor scales that risk,
    and serves only to order the guesses. In normal mode, or where labels do not show the colours,
    it is 1.
    """
    labels_show_colours = label_count == 3**word_length  # those of long words are renumbered
    if not (hard and labels_show_colours):
        return np.ones(label_count, np.float32)

    # A label's digits in base 3 count the shared facts: one for a yellow tile, two for a green.
    labels = np.arange(label_count)
    shared_facts = sum(labels // 3**place % 3 for place in range(word_length))
    return np.array(np.round(_RESTRICTION_PER_FACT**shared_facts, 2), np.float32)


@kernel("risks")
def safest_first(search: SearchState, subtable: Subtable, rows: Ids, legal: Bits) -> Ids:
    """The `legal` columns that split the candidates `rows`, the likeliest to win every game first.

    A guess is risky if it makes few groups, or leaves look-alike words together. This is only an
    estimate, which helps the search for the fewest lost games to find a safe guess early.
    """
    # No guess makes more groups than there are rows, so this count never stops early.
    group_counts, most_groups = count_groups(search, subtable.labels, rows, legal, len(rows) + 1)
    crowding = _crowding(search, subtable, rows)

    # A column that makes one group tells nothing, and the next column overwrites it.
    columns = columns_in(legal)
    risks = np.empty(len(columns), np.float32)
    count = 0
    for column in columns:
        missing_groups = most_groups + 1 - group_counts[column]  # at least 1, so no risk is 0
        columns[count] = column
        risks[count] = crowding[column] + _RISK_PER_MISSING_GROUP * missing_groups
        if group_counts[column] > 1:
            count += 1

    # Turn the risks into small whole ranks, in place, for a counting sort. A positive float's bits
    # grow as its logarithm, so their top part makes a rank. The highest risks all tie.
    ranks = risks[:count].view(np.int32)
    lowest = 1 << 31
    for bits in ranks:
        lowest = min(lowest, bits)
    for index in range(count):
        ranks[index] = min((ranks[index] - lowest) >> _BITS_DROPPED, _RANK_COUNT - 1)

    search.counters[STEPS] += 2000 + 8 * len(columns)
    in_order, _ = sort_by_rank(columns[:count], ranks, _RANK_COUNT)
    return in_order


@inner_kernel
def _crowding(search: SearchState, subtable: Subtable, rows: Ids) -> Floats32:
    """For each column, a score for how badly it leaves look-alike candidates together.

    Games are lost among such words, so guesses with a low score are tried first. A candidate's
    *crowd* is the others of `rows` that differ from it in one place (twins) or two (near twins),
    and give the guess the same feedback. Each candidate adds an amount that grows steeply with its
    crowd, and in hard mode with how much its feedback restricts the later guesses.
    """
    word_length = search.facts.shape[1] // 2  # a word has two facts for each letter
    column_count = subtable.labels.shape[1]

    # A word's first facts say which letter is in each place, so they serve as its letters.
    letters = np.empty((word_length, len(rows)), np.int32)
    for index, row in enumerate(rows):
        for place in range(word_length):
            letters[place, index] = search.facts[subtable.secrets[row], place]

    scores = np.zeros(column_count, np.float32)
    crowd = np.zeros(column_count, np.uint16)
    for index, row in enumerate(rows):
        labels = subtable.labels[row]
        look_alikes = 0
        for other, differences in enumerate(_count_differences(letters, index)):
            if 0 < differences <= 2:
                look_alikes += 1
                other_labels = subtable.labels[rows[other]]
                weight = np.uint16(_TWIN_WEIGHT if differences == 1 else _NEAR_TWIN_WEIGHT)
                for column in range(column_count):  # with no branch, to become vector code
                    crowd[column] += weight * np.uint16(labels[column] == other_labels[column])

        search.counters[STEPS] += 50 + 2 * len(rows)
        if look_alikes > 0:
            search.counters[STEPS] += (1 + look_alikes // 12) * column_count
            for column in range(column_count):
                # `restriction` is a factor for each label, which is 1 in normal mode.
                size = np.float32(crowd[column]) * search.restriction[labels[column]]
                scores[column] += size * (_ONE + size * (_ONE + size * _TENTH))  # x + x² + x³/10
                crowd[column] = 0
    return scores


@inner_kernel
def _count_differences(letters: IdRows, word: int) -> Unsigned:
    """For each word, the number of places in which it differs from the one at index `word`.

    This finds a word's look-alikes. `letters` has a row for each place, and a column for each word.
    """
    counts = np.zeros(letters.shape[1], np.uint8)
    for letters_in_place in letters:
        letter = letters_in_place[word]
        for other in range(len(counts)):  # with no branch, to become vector code
            counts[other] += letters_in_place[other] != letter
    return counts
