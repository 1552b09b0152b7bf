"""Ruling a guess out without scanning every reply to it, which is most of the work of a proof.

The bound on a group's cost needs the most groups that any next guess splits it into. To count those
for all the guesses is slow where the group is large. But each guess has a *ceiling* on that number,
which is quick to find. So only the guesses with the highest ceilings are counted, and the highest
ceiling among the others stands for them all.

Ceilings come from *tiles*. A tile is a pair of facts (see facts.py), such as "has E in place 2" and
"has at least one E", and a guess has one for each place. It sorts the candidates into up to four
classes, by which of its facts they have. If the guess's other tiles make g groups, a class of n
words can have a part in at most min(g, n) of them.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from arena.game.arrays import Bits, IdRows, Ids, Ints, Labels, Letters
from arena.game.table import FeedbackTable
from arena.game.table_kernels import fill_codes
from arena.kernels.compiler import inner_kernel, kernel, lean_kernel
from arena.search.bitsets import ALL_BITS, columns_in
from arena.search.bounds import bound_by_merit, count_groups
from arena.search.branch_and_bound import bound_group_costs
from arena.search.cost import LOSS_PENALTY
from arena.search.facts import facts_of, legal_columns
from arena.search.groups import BOUND, END, EXACT, LOST, STAGE, START, split_rows
from arena.search.losses import bound_group_losses
from arena.search.sorting import sort_by_rank
from arena.search.state import LANES, SearchState, Subtable

SHORTLIST = 12 * LANES
"""How many guesses are worth counting for a large group. More would seldom raise its bound."""

SMALLEST_LARGE_GROUP = 96
"""In a smaller group, counting every guess takes no longer than finding their ceilings."""

_CLASSES = 4


class Tiles(NamedTuple):
    """The tiles of a word list, and which words have each."""

    facts: IdRows
    """For each tile, its fact about a place, and its fact about the copies of that letter."""
    is_first_copy: Ids
    """For each tile, 1 if one copy is enough, so that its first fact implies the second."""
    words: Ids
    """The words that have each tile. Tile t's lie from `starts[t]` to `starts[t + 1]`."""
    starts: Ints
    letters: Letters
    """The letters of each word."""


@lru_cache(maxsize=4)
def tiles_of(table: FeedbackTable) -> Tiles:
    """Number the tiles of a word list, and index its words by them."""
    facts, _ = facts_of(table)
    length = table.letters.shape[1]
    # These have a row for each place of each word.
    pairs = np.column_stack([facts[:, :length].ravel(), facts[:, length:].ravel()])
    is_same_letter = table.letters[:, :, None] == table.letters[:, None, :]
    is_first_copy = ~np.tril(is_same_letter, -1).any(axis=2).ravel()

    distinct, examples, tiles = np.unique(pairs, axis=0, return_index=True, return_inverse=True)
    tiles = tiles.ravel()
    return Tiles(
        facts=distinct,
        is_first_copy=is_first_copy[examples].astype(np.int32),
        words=(tiles.argsort(kind="stable") // length).astype(np.int32),
        starts=np.concatenate([[0], np.bincount(tiles).cumsum()]),
        letters=table.letters,
    )


@kernel("screening")
def quick_bound(
    search: SearchState,
    subtable: Subtable,
    tiles: Tiles,
    rows: Ids,
    groups_of_all: Ids,
    column: int,
    guesses_left: int,
    limit: int,
    smallest_large: int,
    shortlist: int,
) -> int:
    """A lower bound on the cost of playing the guess `column` against `rows`, and then best.

    The work stops once the bound reaches `limit`. A group is large from the size `smallest_large`
    on, and then only `shortlist` guesses are counted for it. `groups_of_all` says how many groups
    each allowed word makes of all the `rows`. It can make no more of a part of them.
    """
    guess = subtable.guesses[column]
    left = guesses_left - 1  # in each group
    members, groups = split_rows(search, subtable, rows, column)

    if left > 2:  # with fewer, the bounds on cost count the losses too
        loss_limit = (limit + LOSS_PENALTY - 1) // LOSS_PENALTY
        lost = bound_group_losses(search, subtable, members, groups, guess, left, loss_limit)
        if lost >= loss_limit:
            return lost * LOSS_PENALTY

    # With no room, each group is bounded just by its size. Every game also takes this guess.
    no_room = int(np.int64(0))  # a plain 0 would need a compiled copy of its own
    rest = bound_group_costs(search, subtable, members, groups, guess, left, no_room)
    cost = len(rows)

    # The large groups come first. Each in turn moves from `rest` to `cost`, with a higher bound.
    # The feedback codes of long words are too large to serve as labels, so those take the slow way.
    has_short_words = 3 ** tiles.letters.shape[1] <= search.label_count
    done = 0
    for group in groups:
        group_rows = members[group[START] : group[END]]
        is_large = len(group_rows) >= smallest_large and group[STAGE] != EXACT
        if not (is_large and has_short_words) or cost + rest >= limit:
            break
        legal = legal_columns(search, subtable, guess, subtable.secrets[group_rows[0]])
        most = _ceiling_on_every_guess(
            search, subtable, tiles, groups_of_all, group_rows, legal, shortlist
        )
        merit = 2 * most + 1  # as if that guess were a candidate, which gives the lowest bound
        cost += group[LOST] * LOSS_PENALTY + bound_by_merit(len(group_rows), merit, left)
        rest -= group[BOUND]
        done += 1

    others = groups[done:]
    return cost + bound_group_costs(search, subtable, members, others, guess, left, limit - cost)


@inner_kernel
def _ceiling_on_every_guess(
    search: SearchState,
    subtable: Subtable,
    tiles: Tiles,
    groups_of_all: Ids,
    rows: Ids,
    legal: Bits,
    shortlist: int,
) -> int:
    """A number of groups that no `legal` guess exceeds, in splitting `rows`."""
    columns = columns_in(legal)
    secrets = np.empty(len(rows), np.int32)
    for index, row in enumerate(rows):
        secrets[index] = subtable.secrets[row]
    guesses = np.empty(len(columns), np.int32)
    for index, column in enumerate(columns):
        guesses[index] = subtable.guesses[np.uint32(column)]

    most_of_uncounted = 0
    if len(guesses) > shortlist:
        ceilings = ceilings_on_groups(search, tiles, secrets, len(subtable.fact_index))
        ranks = np.empty(len(guesses), np.int32)
        for index, guess in enumerate(guesses):
            word = np.uint32(guess)
            ceilings[word] = min(ceilings[word], groups_of_all[word])
            ranks[index] = ceilings[word]
        by_ceiling, _ = sort_by_rank(guesses, ranks, len(rows) + 1)
        guesses = by_ceiling[-shortlist:]
        most_of_uncounted = ceilings[by_ceiling[-shortlist - 1]]

    # It is quicker to work these few columns out than to gather them from all over the subtable.
    labels = _feedback_table(tiles.letters, secrets, guesses, subtable.labels)
    every_row = np.arange(len(rows), dtype=np.int32)
    every_column = np.full(labels.shape[1] // LANES, ALL_BITS)
    _, most_of_counted = count_groups(search, labels, every_row, every_column, len(rows))
    return max(most_of_counted, most_of_uncounted)


@kernel("screening")
def ceilings_on_groups(search: SearchState, tiles: Tiles, secrets: Ids, fact_count: int) -> Ids:
    """For each allowed word, a number of groups that it cannot exceed in splitting `secrets`."""
    class_sizes = _class_sizes(search, tiles, secrets, fact_count)

    # Any order of the tiles gives a ceiling. It is lowest if those that split most evenly go first,
    # while there are few groups to split.
    tile_count = len(class_sizes)
    largest_class = np.zeros(tile_count, np.int32)
    for tile in range(tile_count):
        for size in class_sizes[tile]:
            largest_class[tile] = max(largest_class[tile], size)
    every_tile = np.arange(tile_count, dtype=np.int32)
    evenest_first, _ = sort_by_rank(every_tile, largest_class, len(secrets) + 1)

    ceilings = np.ones(len(tiles.letters), np.int32)
    groups_after = np.empty(min(len(secrets), search.label_count) + 1, np.int32)
    for tile in evenest_first:
        if largest_class[tile] < len(secrets):  # or else it splits nothing
            words = tiles.words[tiles.starts[tile] : tiles.starts[tile + 1]]
            _apply_tile(class_sizes[tile], words, ceilings, groups_after)
    return ceilings


@inner_kernel
def _class_sizes(search: SearchState, tiles: Tiles, secrets: Ids, fact_count: int) -> IdRows:
    """For each tile, at most how many `secrets` have both its facts, each alone, and neither."""
    secrets_with_fact = np.zeros(fact_count, np.int32)
    for secret in secrets:
        for fact in search.facts[secret]:
            secrets_with_fact[fact] += 1

    sizes = np.empty((len(tiles.facts), _CLASSES), np.int32)
    for tile in range(len(tiles.facts)):
        with_place = secrets_with_fact[tiles.facts[tile, 0]]
        with_copies = secrets_with_fact[tiles.facts[tile, 1]]
        surely_with_both = max(0, with_place + with_copies - len(secrets))
        if tiles.is_first_copy[tile]:
            surely_with_both = with_place
        sizes[tile, 0] = min(with_place, with_copies)
        sizes[tile, 1] = with_place - surely_with_both
        sizes[tile, 2] = with_copies - surely_with_both
        sizes[tile, 3] = len(secrets) - max(with_place, with_copies)
    return sizes


@lean_kernel
def _apply_tile(class_sizes: Ids, words: Ids, ceilings: Ids, groups_after: Ids) -> None:
    """Raise the `ceilings` of the `words` that have a tile, by how its classes can split groups.

    `groups_after` is working space, with a place for each number of groups that there can be.
    """
    most_possible = np.int32(len(groups_after) - 1)
    groups_after[:] = 0
    for size in class_sizes:
        for groups in range(len(groups_after)):
            parts = np.int32(groups_after[groups] + min(np.int32(groups), size))
            groups_after[groups] = min(parts, most_possible)

    for index in range(len(words)):
        word = np.uint32(words[index])
        ceilings[word] = groups_after[np.uint32(ceilings[word])]


@inner_kernel
def _feedback_table(letters: Letters, secrets: Ids, guesses: Ids, like: Labels) -> Labels:
    """The feedback codes of `secrets` by `guesses`, in an array of the same type as `like`.

    The last guess is repeated to fill a whole number of chunks.
    """
    length = letters.shape[1]
    secret_letters = np.empty((len(secrets), length), letters.dtype)
    for row, secret in enumerate(secrets):
        for place in range(length):
            secret_letters[row, place] = letters[secret, place]

    column_count = (len(guesses) + LANES - 1) // LANES * LANES
    guess_letters = np.empty((length, column_count), letters.dtype)
    for column in range(column_count):
        guess = np.uint32(guesses[min(column, len(guesses) - 1)])
        for place in range(length):
            guess_letters[place, column] = letters[guess, place]

    codes = np.empty((len(secrets), column_count), like.dtype)
    fill_codes(secret_letters, guess_letters, codes)
    return codes
