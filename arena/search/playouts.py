"""Playing every game out after a guess, quickly and well, where there is no time for best play.

Each group chooses its next guess by a quick measure, from its own words and from the *probes*:
other legal words, which cannot win but may split the group better. Work goes where the weight is,
so a likelier group looks at more probes, and tries more guesses.

Words are always in order of falling weight, and costs are as in weighted_cost.py. A cost's *price*
makes one number of it, by counting a lost game as `GUESSES_PER_LOSS` guesses.
"""

from typing import NamedTuple

import numpy as np

from arena.game.arrays import Codes, Floats, Id, Ids, Ints, Letters
from arena.game.table_kernels import fill_codes
from arena.kernels.compiler import inner_kernel, kernel, lean_kernel
from arena.search.cost import GUESSES_PER_LOSS
from arena.search.state import LANES
from arena.search.vector_loops import MAX_VECTOR_ROWS, weigh_leaders
from arena.search.weighted_cost import WeightedCost, bound_by_weight

# A lighter group is not played out, and counts as its lower bound.
_NEGLIGIBLE_WEIGHT = 1e-4

# This share of a group's weight, at its light end, is ignored in choosing the group's guess.
_IGNORED_SHARE = 0.03

# A group with more weight looks at every probe. One with a tenth of it looks at a tenth of them.
_WEIGHT_FOR_EVERY_PROBE = 0.01

# With this many guesses left or fewer, a careless choice loses games.
_FEW_GUESSES_LEFT = 3

# A group plays out one guess, and one more for each so much of its weight, up to the maximum.
_WEIGHT_PER_EXTRA_TRY = 0.03
_MAX_TRIES = 4


class PlayoutState(NamedTuple):
    """What stays the same while the games of one position are played out."""

    letters: Letters
    """The letters of each allowed word."""
    weights: Floats
    """For each allowed word, the chance that it is the secret. They sum to 1."""
    hard: bool
    strict: bool
    empty_codes: Codes
    """An array with no rows, which only tells the kernels what type a feedback code has."""


@kernel("playouts")
def play_out(
    state: PlayoutState, secrets: Ids, guess: Id, probes: Ids, guesses_left: int, limit: float
) -> WeightedCost:
    """The weighted cost of playing `guess` against `secrets`, with quick, good play after it.

    `secrets` has the heaviest first, and `guesses_left` includes this guess. Later guesses are
    taken from the secrets and the `probes`, which are other legal words that may split them better.

    The cost's real part is the weight of the lost games, and its imaginary part the weighted
    guesses. Its *price* is the guesses plus a charge for the losses. If that reaches `limit`, the
    work stops early, and the cost is only a lower bound.
    """
    left = guesses_left - 1  # in each group
    members, feedbacks, starts, group_weights = _split_by_feedback(state, secrets, guess)

    # Every game takes this guess, and each group that is not won then costs at least its bound.
    cost = 0j
    for group, weight in enumerate(group_weights):
        heaviest = members[starts[group]]
        group_cost = complex(0, weight)
        if heaviest != guess:
            group_cost += bound_by_weight(weight, state.weights[heaviest], left)
        cost += group_cost

    # The probes' feedback tells which stay legal in hard mode. `hard` is true in strict mode too.
    probes_to_check = probes if state.hard else probes[:0]
    probe_feedbacks = _feedback_bits(state.letters, probes_to_check, guess)

    # Replace each bound by the cost of the best of a few guesses, where that can matter.
    for group, weight in enumerate(group_weights):
        words = members[starts[group] : starts[group + 1]]
        is_bound_exact = len(words) <= 2 or left <= 1
        if is_bound_exact or weight < _NEGLIGIBLE_WEIGHT or _price(cost) >= limit:
            continue
        legal = probes
        if state.hard:
            legal = _legal_probes(probes, probe_feedbacks, feedbacks[group], state.strict)

        bound = bound_by_weight(weight, state.weights[words[0]], left)
        best = complex(np.inf)
        for next_guess in _guesses_to_try(state, words, legal, weight, left):
            # This guess matters only if it fits the limit, and beats the group's best so far.
            room = min(limit - _price(cost - bound), _price(best))
            next_cost = play_out(state, words, next_guess, legal, left, room)
            if _price(next_cost) < _price(best):
                best = next_cost
        cost += best - bound
    return cost


@kernel("playout_merits")
def quick_win_merits(state: PlayoutState, secrets: Ids, guesses: Ids, guesses_left: int) -> Floats:
    """A merit for each of `guesses`: the weight of the games that it or the next guess can win.

    This is a quick measure of which guesses are worth playing out; higher is better. The next guess
    can win the heaviest (likeliest) word of each group. A game that is won at once gets a bonus.
    `secrets` has the heaviest first, and the lightest may be left out, for speed.
    """
    letters = state.letters
    length = letters.shape[1]
    count, _ = _heavy_words(state, secrets, guesses_left)

    # Work out the feedback table of these words, with its columns padded to whole chunks.
    rows = np.empty(count, np.int32)
    weights = np.empty(count)
    secret_letters = np.empty((count, length), letters.dtype)
    for row in range(count):
        rows[row] = row
        weights[row] = state.weights[secrets[row]]
        for place in range(length):
            secret_letters[row, place] = letters[secrets[row], place]
    column_count = (len(guesses) + LANES - 1) // LANES * LANES
    guess_letters = np.zeros((length, column_count), letters.dtype)
    for column, guess in enumerate(guesses):
        for place in range(length):
            guess_letters[place, column] = letters[np.uint32(guess), place]
    codes = np.empty((count, column_count), state.empty_codes.dtype)
    fill_codes(secret_letters, guess_letters, codes)

    merits = np.empty(column_count)
    # Sum the weight of each group's heaviest word, for one chunk of guesses at a time.
    for start in range(0, column_count, LANES):
        weigh_leaders(codes, rows, start, weights, merits)

    # Winning at once saves one guess more than winning next. With two guesses left, winning next
    # also saves a lost game, so the bonus is scaled down to match.
    bonus = 1 / (1 + GUESSES_PER_LOSS) if guesses_left == 2 else 1.0
    all_green = state.empty_codes.dtype.type(3**length - 1)
    for row in range(count):
        for column in range(len(guesses)):  # with no branch, to become vector code
            merits[column] += (codes[row, column] == all_green) * weights[row] * bonus
    return merits[: len(guesses)]


@inner_kernel
def _guesses_to_try(
    state: PlayoutState, words: Ids, probes: Ids, group_weight: float, guesses_left: int
) -> Ids:
    """The few guesses that are worth playing out for the group `words`, the most promising first.

    They come from the group's heavy (likely) words and from the `probes`: other legal words, which
    may split it better. `group_weight` is the chance that the secret is in the group. The more is
    at stake, the more probes are looked at, and the more guesses are returned.
    """
    count, heavy_weight = _heavy_words(state, words, guesses_left)
    guesses = words[:count]
    merits = quick_win_merits(state, words, guesses, guesses_left)
    tries = 1

    # A probe cannot win at once, so its merit is at most `heavy_weight`. Look at the probes only if
    # none of the group's own words reaches that.
    if merits[_index_of_highest(merits)] < heavy_weight:
        stake = group_weight
        if guesses_left <= _FEW_GUESSES_LEFT:  # a careless choice would lose games
            stake *= GUESSES_PER_LOSS
        stride = 1 + int(_WEIGHT_FOR_EVERY_PROBE / stake)  # look at one probe in so many
        guesses = np.empty(count + len(probes) // stride, np.int32)
        for index in range(len(guesses)):
            guesses[index] = words[index] if index < count else probes[(index - count) * stride]
        merits = quick_win_merits(state, words, guesses, guesses_left)
        tries += int(group_weight / _WEIGHT_PER_EXTRA_TRY)

    best = np.empty(min(tries, _MAX_TRIES, len(guesses)), np.int32)
    for rank in range(len(best)):
        index = _index_of_highest(merits)
        best[rank] = guesses[index]
        merits[index] = -1  # so that it is not picked again
    return best


@lean_kernel
def _index_of_highest(merits: Floats) -> int:
    """The index of the first highest merit: `np.argmax`, which numba is slow to compile."""
    best_index = 0
    highest = merits[0]
    for index, merit in enumerate(merits):
        if merit > highest:
            best_index = index
            highest = merit
    return best_index


@lean_kernel
def _heavy_words(state: PlayoutState, words: Ids, guesses_left: int) -> tuple[int, float]:
    """How many of a group's `words`, heaviest first, count in choosing its guess; and their weight.

    A word's weight is its chance of being the secret. The lightest are ignored to save time, unless
    so few guesses are left that they might be lost. The count is at most `MAX_VECTOR_ROWS`, which
    is all that the vector instructions have room for.
    """
    group_weight = 0.0
    for word in words:
        group_weight += state.weights[word]

    enough = (1 - _IGNORED_SHARE) * group_weight
    count = 0
    weight = 0.0
    while count < min(len(words), MAX_VECTOR_ROWS):
        if weight >= enough and guesses_left > _FEW_GUESSES_LEFT:
            break
        weight += state.weights[words[count]]
        count += 1
    return count, weight


@inner_kernel
def _split_by_feedback(
    state: PlayoutState, secrets: Ids, guess: Id
) -> tuple[Ids, Ints, Ints, Floats]:
    """Split `secrets` into groups by the feedback that they give to `guess`, keeping their order.

    Return `members, feedbacks, starts, weights`. Group g is `members[starts[g] : starts[g + 1]]`.
    Its feedback, as bits, is `feedbacks[g]`, and its chance of holding the secret is `weights[g]`.
    Only `weights` is cut to the number of groups.
    """
    secret_feedbacks = _feedback_bits(state.letters, secrets, guess)
    group_of_secret = secret_feedbacks  # each feedback is replaced once it has been read
    feedbacks = np.zeros(len(secrets), np.int64)
    starts = np.zeros(len(secrets) + 2, np.int64)
    weights = np.zeros(len(secrets))
    group_count = 0
    for index, secret in enumerate(secrets):
        feedback = secret_feedbacks[index]
        feedbacks[group_count] = feedback  # so that the search ends, at a new group if need be
        group = 0
        while feedbacks[group] != feedback:
            group += 1
        group_count = max(group_count, group + 1)
        group_of_secret[index] = group
        starts[group + 2] += 1
        weights[group] += state.weights[secret]

    # A counting sort. The running sum leaves group g's start at g + 1, and placing its members
    # moves that entry on to where group g + 1 starts.
    for group in range(group_count):
        starts[group + 2] += starts[group + 1]
    members = np.empty(len(secrets), np.int32)
    for index, secret in enumerate(secrets):
        cursor = group_of_secret[index] + 1
        members[starts[cursor]] = secret
        starts[cursor] += 1
    return members, feedbacks, starts, weights[:group_count]


@inner_kernel
def _feedback_bits(letters: Letters, secrets: Ids, guess: Id) -> Ints:
    """The feedback that each of `secrets` gives to `guess`, in a form that suits hard mode's test.

    The low bits, one for each place, mark the tiles that are green or yellow. The bits above them
    mark the green ones. So a feedback reveals all that another does if it has all the other's bits.
    """
    length = letters.shape[1]
    feedbacks = np.zeros(len(secrets), np.int64)
    for index, secret in enumerate(secrets):
        green = 0
        for place in range(length):
            green |= (letters[secret, place] == letters[guess, place]) << place

        coloured = green  # the places of the guess that have a colour
        matched = green  # the places of the secret that a tile has used
        for place in range(length):
            copies = 0  # the places where the secret has this tile's letter
            for other in range(length):
                copies |= (letters[secret, other] == letters[guess, place]) << other
            is_green = (green >> place) & 1
            unmatched = 0 if is_green else copies & ~matched
            matched |= unmatched & -unmatched  # a yellow tile uses the first unmatched copy
            coloured |= (unmatched != 0) << place
        feedbacks[index] = (green << length) | coloured
    return feedbacks


@inner_kernel
def _legal_probes(probes: Ids, probe_feedbacks: Ints, feedback: int, strict: bool) -> Ids:
    """The words among `probes` that hard or strict mode still allows, once a guess got `feedback`.

    `probe_feedbacks` is what that guess would have got if each probe were the secret. A feedback
    here has a bit for each coloured tile, and another for each green one. Strict mode needs the
    same feedback, and hard mode at least the same bits.
    """
    legal = np.empty(len(probes), np.int32)
    count = 0
    for index, probe in enumerate(probes):
        compared = probe_feedbacks[index] if strict else probe_feedbacks[index] & feedback
        legal[count] = probe  # written either way, so that the loop needs no branch
        if compared == feedback:
            count += 1
    return legal[:count]


@lean_kernel
def _price(cost: WeightedCost) -> float:
    """A weighted cost as one number, by which to compare guesses. Lower is better.

    That is its weighted guesses (the imaginary part), plus a charge for the weight of its lost
    games (the real part).
    """
    return cost.imag + GUESSES_PER_LOSS * cost.real
