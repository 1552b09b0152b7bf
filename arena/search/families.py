"""A lower bound on the games that a position must lose, from its families of look-alike words.

A *family* is m candidates that differ in one place only, such as batch, catch and hatch. A guess
singles out a member only by testing that member's own letter, and leaves the rest together. The
last guess finds one of the rest. So if the other guesses can single out at most k members, then
m - 1 - k games are lost. Finding k is a small set-cover problem.

A way to play a set of candidates is also a way to play each part of it, so the losses of families
that share no word add up.
"""

from functools import lru_cache

import numpy as np

from arena.game.arrays import Bits, Id, IdRows, Ids
from arena.game.table import FeedbackTable
from arena.kernels.compiler import inner_kernel, lean_kernel
from arena.search.bitsets import ALL_BITS, ONE_BIT, columns_in, count_bits
from arena.search.facts import has_fact, legal_columns
from arena.search.position_cache import FAMILY_TAG, add_to_key, look_up, position_key, store
from arena.search.state import STEPS, SearchState, Subtable

_NO_FAMILY = 0

# Three guesses always find three words, and with two guesses left the losses are counted exactly.
_MIN_MEMBERS = 4

# A set of members is one 64-bit number.
_MAX_MEMBERS = 64

# After this many steps, a cover is taken to exist. That can only weaken the bound.
_MAX_COVER_STEPS = 2_000_000


@lru_cache(maxsize=4)
def families_of(table: FeedbackTable) -> tuple[IdRows, int]:
    """Number the families of a word list: the sets of words that differ in one place only.

    Return `families`, and a count that all its numbers are below. `families[word, place]` is the
    family of the words that differ from `word` in that place, or `_NO_FAMILY` if they are too few
    to force a lost game. The search uses these to bound the games that a position must lose.
    """
    families = np.zeros(table.letters.shape, np.int32)
    next_number = _NO_FAMILY + 1
    for place in range(len(table.words[0])):
        blanked = table.letters.copy()
        blanked[:, place] = 0
        # Viewing each word's letters as one opaque value lets `np.unique` compare whole words.
        patterns = blanked.view(f"V{blanked[0].nbytes}").ravel()
        _, pattern_of_word, sizes = np.unique(patterns, return_inverse=True, return_counts=True)

        is_family = sizes >= _MIN_MEMBERS
        numbers = np.where(is_family, next_number + is_family.cumsum() - 1, _NO_FAMILY)
        families[:, place] = numbers[pattern_of_word]
        next_number += int(is_family.sum())
    return families, next_number


@inner_kernel
def lost_in_families(
    search: SearchState, subtable: Subtable, rows: Ids, last_guess: Id, guesses_left: int
) -> tuple[int, int]:
    """A lower bound on the games lost among `rows`, and the size of their largest family.

    `rows` are the candidates that `last_guess` has left; in hard mode it decides which guesses are
    legal. Only a family with more members than `guesses_left` can force a loss, since a smaller one
    can be guessed word by word.
    """
    search.counters[STEPS] += 200 + 15 * len(rows)
    sizes = np.zeros(search.family_count, np.uint16)
    largest = 0
    for row in rows:
        for family in search.families[subtable.secrets[row]]:
            sizes[family] += 0 if family == _NO_FAMILY else 1
            largest = max(largest, sizes[family])
    if largest <= guesses_left:
        return 0, largest

    # Losses add up only over families that share no word, so each word stays in its largest.
    family_of_row = np.zeros(len(rows), np.int32)
    for index, row in enumerate(rows):
        for family in search.families[subtable.secrets[row]]:
            if sizes[family] > max(guesses_left, sizes[family_of_row[index]]):
                family_of_row[index] = family

    # Gather each family's members in turn, and strike them off so that none is counted twice.
    lost = 0
    members = np.empty(_MAX_MEMBERS, np.int32)
    for first in range(len(rows)):
        family = family_of_row[first]
        if family == _NO_FAMILY:
            continue
        count = 0
        for index in range(first, len(rows)):
            if family_of_row[index] == family and count < _MAX_MEMBERS:
                members[count] = rows[index]
                family_of_row[index] = _NO_FAMILY
                count += 1
        if count > guesses_left:
            lost += _lost_in_family(search, subtable, members[:count], last_guess, guesses_left)
    return lost, largest


@inner_kernel
def _lost_in_family(
    search: SearchState, subtable: Subtable, members: Ids, last_guess: Id, guesses_left: int
) -> int:
    """A lower bound on the games lost among the rows `members`, which differ in one place only.

    Each guess but the last singles out the members whose own letters it tests. The last finds one
    of the others, and the rest are lost. So this looks for the fewest losses with which some legal
    guesses cover all but `lost + 1` members. `last_guess` led here, and decides which guesses hard
    mode allows.
    """
    key = position_key(search, subtable, members, last_guess, guesses_left)
    key = add_to_key(key, FAMILY_TAG, guesses_left)  # apart from the same position's cached cost
    lost, is_cached = look_up(search, key)  # it is always stored as exact, and is 0 if absent
    if not is_cached:
        legal = legal_columns(search, subtable, last_guess, subtable.secrets[members[0]])
        member_sets = _sets_singled_out(search, subtable, members, legal)
        while not _can_cover(search, member_sets, len(members), guesses_left - 1, lost + 1):
            lost += 1
        store(search, key, lost, exact=True, proven=True)
    return lost


@inner_kernel
def _sets_singled_out(search: SearchState, subtable: Subtable, members: Ids, legal: Bits) -> Bits:
    """The sets of a family's `members` that one `legal` guess can tell from all the others.

    Each set has bit i for the row `members[i]`. Among batch, catch and hatch, the guess "climb"
    singles out batch and catch. The sets serve to bound the family's lost games, by how many
    members a few guesses can cover. So the largest come first, and a set that is part of another is
    left out.
    """
    # A fact that a member has and its neighbour lacks comes from the member's own letter.
    member_with_fact = np.zeros(len(subtable.fact_index), np.uint64)
    for index, row in enumerate(members):
        neighbour = subtable.secrets[members[index - 1]]
        for fact in search.facts[subtable.secrets[row]]:
            if not has_fact(search.facts, neighbour, fact):
                member_with_fact[fact] = ONE_BIT << np.uint64(index)

    # A guess singles out the members whose own facts it has. An empty set is overwritten.
    columns = columns_in(legal)
    member_sets = np.empty(len(columns), np.uint64)
    set_count = 0
    for column in columns:
        word = subtable.guesses[column]
        singled_out = np.uint64(0)
        for index in range(search.facts.shape[1]):
            singled_out |= member_with_fact[np.uint32(search.facts[word, index])]
        member_sets[set_count] = singled_out
        if singled_out:
            set_count += 1

    kept = np.empty(set_count, np.uint64)
    kept_count = 0
    word_length = search.facts.shape[1] // 2  # a word has two facts for each letter
    # Each letter of a guess singles out at most one member.
    for size in range(word_length, 0, -1):
        for member_set in member_sets[:set_count]:
            if count_bits(member_set) == size and not _is_within_any(member_set, kept[:kept_count]):
                kept[kept_count] = member_set
                kept_count += 1

    search.counters[STEPS] += 1000 + 10 * len(columns) + set_count * (10 + kept_count // 8)
    return kept[:kept_count]


@inner_kernel
def _can_cover(
    search: SearchState, member_sets: Bits, member_count: int, picks: int, may_omit: int
) -> bool:
    """Whether `picks` of the `member_sets` can cover a family, but for `may_omit` of its members.

    Each set has a bit for each member that one guess singles out, and the largest come first. So
    False proves that `picks` guesses leave more than `may_omit` members together, which bounds the
    lost games. If the question takes too long to settle, the answer is True, which proves nothing.

    This is a depth-first search, with its own stack. Each level takes the first member that is not
    yet covered, tries each set that holds it, and at last tries to omit it.
    """
    omit_choice = len(member_sets)  # the choice that comes after all the sets
    uncovered_at = np.empty(member_count + 1, np.uint64)
    omitted_at = np.zeros(member_count + 1, np.int64)
    next_choice_at = np.zeros(member_count + 1, np.int64)
    uncovered_at[0] = ALL_BITS >> np.uint64(_MAX_MEMBERS - member_count)

    level = 0
    steps = 0
    while level >= 0 and steps < _MAX_COVER_STEPS:
        uncovered = uncovered_at[level]
        omitted = omitted_at[level]
        choice = next_choice_at[level]
        to_cover = count_bits(uncovered) - (may_omit - omitted)
        picks_left = picks - (level - omitted)  # each level so far has picked or omitted
        if to_cover <= picks_left:  # success, since each member can be guessed itself
            break

        # On first reaching a level, backtrack at once if even the best set falls short.
        if choice == 0:
            steps += len(member_sets)
            if picks_left * _most_covered(member_sets, uncovered) < to_cover:
                level -= 1
                continue

        # Find the next set that holds the first member, and leaves few enough for the later picks.
        first_member = uncovered & ~(uncovered - ONE_BIT)
        must_cover = to_cover - (picks_left - 1) * count_bits(member_sets[0])
        while choice < omit_choice:
            covered = member_sets[choice] & uncovered
            if covered & first_member and count_bits(covered) >= must_cover:
                break
            choice += 1
        steps += 10 + choice - next_choice_at[level]
        next_choice_at[level] = choice + 1

        if choice < omit_choice:
            uncovered &= ~member_sets[choice]
        elif choice == omit_choice and omitted < may_omit:
            uncovered &= ~first_member
            omitted += 1
        else:  # every choice has failed
            level -= 1
            continue
        level += 1
        uncovered_at[level] = uncovered
        omitted_at[level] = omitted
        next_choice_at[level] = 0

    search.counters[STEPS] += steps
    return level >= 0


@lean_kernel
def _most_covered(member_sets: Bits, members: np.uint64) -> int:
    """The most of `members` that any one of `member_sets` holds. All are sets of bits.

    This bounds how many members of a family one more guess can single out.
    """
    most = 0
    for member_set in member_sets:
        most = max(most, count_bits(member_set & members))
    return most


@lean_kernel
def _is_within_any(member_set: np.uint64, others: Bits) -> bool:
    """Whether a set of bits is a subset of one of the `others`."""
    for other in others:  # noqa: SIM110 (numba has no generator expressions)
        if not member_set & ~other:
            return True
    return False
