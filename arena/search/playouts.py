"""Playing every game out after a guess, quickly and well, where there is no time for best play.

Work goes where the weight is: a likelier group of words looks at more guesses, and tries more.
A cost is a complex number: the weight of the games lost, and as its imaginary part their guesses.
"""

from typing import NamedTuple

import numpy as np

from arena.game.arrays import Codes, Floats, Id, Ids, Ints, Letters
from arena.game.table_kernels import fill_codes
from arena.kernels.compiler import inner_kernel, kernel, lean_kernel
from arena.search.cost import GUESSES_FOR_A_LOSS
from arena.search.state import LANES
from arena.search.vector_loops import MOST_ROWS, weigh_firsts

_NEGLIGIBLE = 1e-4  # a lighter group is not played out, and counts as its floor
_FAINT = 0.03  # the share of a group, at its light end, that has no say in choosing its guess
_WORTH_EVERY_PROBE = 0.01  # a group of a tenth of this weight looks at a tenth of them
_TIGHT = 3  # guesses to go, with which a careless choice loses games
_WORTH_A_TRY, _MOST_TRIES = 0.03, 4


class Games(NamedTuple):
    """What stays the same while the games of one position are played out."""

    letters: Letters
    weights: Floats
    """One for each allowed word. They sum to 1."""
    hard: bool
    strict: bool
    codes: Codes
    """It has no rows, and only says what type a feedback code has."""


@kernel("playouts")
def play_out(games: Games, words: Ids, guess: Id, probes: Ids, left: int, limit: float) -> complex:
    """The cost of `guess` against these words, the heaviest first, with `left` guesses to go.

    Later guesses are such words or `probes`. If its price reaches `limit`, it is only a floor.
    """
    words, clues, starts, wholes = _split(games, words, guess)
    cost, left = 0j, left - 1
    for group, whole in enumerate(wholes):
        first = words[starts[group]]
        cost += 1j * whole + (first != guess) * _floor(whole, games.weights[first], left)
    shown = _clues_of(games.letters, probes[: len(probes) * games.hard], guess)
    for group, whole in enumerate(wholes):
        rest = words[starts[group] : starts[group + 1]]
        if len(rest) <= 2 or left <= 1 or whole < _NEGLIGIBLE or _price(cost) >= limit:
            continue
        floor, best = _floor(whole, games.weights[rest[0]], left), complex(np.inf)
        legal = _legal(probes, shown, clues[group], games.strict) if games.hard else probes
        for following in _promising(games, rest, legal, whole, left):
            room = min(limit - _price(cost - floor), _price(best))
            tried = play_out(games, rest, following, legal, left, room)
            best = tried if _price(tried) < _price(best) else best
        cost += best - floor
    return cost


@kernel("playout_merits")
def merits_of(games: Games, words: Ids, guesses: Ids, left: int) -> Floats:
    """For each guess, the weight of the games that it wins now, and of those won by the next."""
    count, letters = _heard(games, words, left)[0], games.letters
    length = letters.shape[1]
    secrets = np.empty((count, length), letters.dtype)
    own, rows = np.empty(count), np.empty(count, np.int32)
    for row in range(count):
        own[row], rows[row] = games.weights[words[row]], row
        for place in range(length):
            secrets[row, place] = letters[words[row], place]
    columns = np.zeros((length, len(guesses) + -len(guesses) % LANES), letters.dtype)
    for column, guess in enumerate(guesses):
        for place in range(length):
            columns[place, column] = letters[np.uint32(guess), place]
    codes, merits = (
        np.empty((count, columns.shape[1]), games.codes.dtype),
        np.empty(columns.shape[1]),
    )
    fill_codes(secrets, columns, codes)
    for start in range(0, len(merits), LANES):
        weigh_firsts(codes, rows, start, own, merits)
    # With two guesses to go, a game that neither wins is lost.
    haste, won = 1 / (1 + GUESSES_FOR_A_LOSS * (left == 2)), games.codes.dtype.type(3**length - 1)
    for row in range(count):
        for column in range(len(guesses)):
            merits[column] += (codes[row, column] == won) * own[row] * haste
    return merits[: len(guesses)]


@inner_kernel
def _promising(games: Games, words: Ids, probes: Ids, whole: float, left: int) -> Ids:
    """The guesses that this group of words tries."""
    count, heard = _heard(games, words, left)
    stake = whole * (GUESSES_FOR_A_LOSS if left <= _TIGHT else 1)
    guesses, step = words[:count], 1 + int(_WORTH_EVERY_PROBE / stake)
    merits, tries = merits_of(games, words, guesses, left), 1
    if merits[_highest(merits)] < heard:  # else no probe, which cannot win now, does as well
        guesses = np.empty(count + len(probes) // step, np.int32)
        for place in range(len(guesses)):
            guesses[place] = words[place] if place < count else probes[(place - count) * step]
        merits, tries = merits_of(games, words, guesses, left), 1 + int(whole / _WORTH_A_TRY)
    best = np.empty(min(tries, _MOST_TRIES, len(guesses)), np.int32)
    for rank in range(len(best)):
        place = _highest(merits)
        best[rank], merits[place] = guesses[place], -1
    return best


@lean_kernel
def _highest(merits: Floats) -> int:
    place, most = 0, merits[0]
    for other, merit in enumerate(merits):
        if merit > most:
            place, most = other, merit
    return place


@lean_kernel
def _heard(games: Games, words: Ids, left: int) -> tuple[int, float]:
    """How many of the heaviest words have a say in choosing their guess, and their weight."""
    count, whole, heard = 0, 0.0, 0.0
    for word in words:
        whole += games.weights[word]
    while count < min(len(words), MOST_ROWS) and (heard < (1 - _FAINT) * whole or left <= _TIGHT):
        count, heard = count + 1, heard + games.weights[words[count]]
    return count, heard


@inner_kernel
def _split(games: Games, words: Ids, guess: Id) -> tuple[Ids, Ints, Ints, Floats]:
    """The words group by group, and each group's clues, start and weight."""
    theirs = _clues_of(games.letters, words, guess)
    clues, starts = np.zeros(len(words), np.int64), np.zeros(len(words) + 2, np.int64)
    wholes, count = np.zeros(len(words)), 0
    for place, word in enumerate(words):
        group, clues[count] = 0, theirs[place]  # so that the search ends, at a new group if need be
        while clues[group] != theirs[place]:
            group += 1
        count, theirs[place] = max(count, group + 1), group
        starts[group + 2] += 1
        wholes[group] += games.weights[word]
    for group in range(count):
        starts[group + 2] += starts[group + 1]
    ordered = np.empty(len(words), np.int32)
    for place, word in enumerate(words):
        ordered[starts[theirs[place] + 1]] = word
        starts[theirs[place] + 1] += 1
    return ordered, clues, starts, wholes[:count]


@inner_kernel
def _clues_of(letters: Letters, secrets: Ids, guess: Id) -> Ints:
    """Each secret's feedback as two bits a tile: that it is green, and that it is not grey."""
    clues, length = np.zeros(len(secrets), np.int64), letters.shape[1]
    for number, secret in enumerate(secrets):
        green = 0
        for place in range(length):
            green |= (letters[secret, place] == letters[guess, place]) << place
        taken = coloured = green
        for place in range(length):
            spare = 0
            for other in range(length):
                spare |= (letters[secret, other] == letters[guess, place]) << other
            spare &= ~taken * (~green >> place & 1)
            taken, coloured = taken | (spare & -spare), coloured | (spare != 0) << place
        clues[number] = green << length | coloured
    return clues


@inner_kernel
def _legal(probes: Ids, shown: Ints, clues: int, strict: bool) -> Ids:
    """The probes that would give these clues if they were the secret; in hard mode, or more."""
    legal, count = np.empty(len(probes), np.int32), 0
    for place, probe in enumerate(probes):
        legal[count] = probe
        count += (shown[place] if strict else shown[place] & clues) == clues
    return legal[:count]


@lean_kernel
def _floor(whole: float, heaviest: float, left: int) -> complex:
    """The least that a group can cost. It is exact for two words, or with one guess to go."""
    if left == 0:
        return complex(whole, whole)
    return complex((whole - heaviest) * (left == 1), 2 * whole - heaviest)


@lean_kernel
def _price(cost: complex) -> float:
    return cost.imag + GUESSES_FOR_A_LOSS * cost.real
