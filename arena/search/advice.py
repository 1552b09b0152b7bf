"""`advise`: a few good guesses from any position, in a moment.

It draws up a shortlist by quick measures, and then plays each guess on the list out to the end of
every game (see playouts.py). The figures are those of good play, and nothing is proven.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import NamedTuple

import numpy as np

from arena.errors import InputError
from arena.game.arrays import Floats, Ids, Ints
from arena.game.position import Position
from arena.game.table import FeedbackTable
from arena.game.turn import Turn
from arena.game.turn_internals import position_and_legal_ids
from arena.search.cost import GUESSES_PER_LOSS
from arena.search.solver import heaviest_first, require_unfinished

# A guess that is no listed answer ranks as if it took this many guesses more. So a listed answer,
# which people know, wins a race that is closer than that.
_UNLISTED_HANDICAP = 0.004

# The most words that a playout may choose its later guesses from, besides the candidates.
_MAX_PROBES = 2500

# With so few secrets, the chance of winning by the next guess is enough to draw up the shortlist.
_FEW_SECRETS = 20

# With more secrets than this, each guess is slow to play out, and the best of them differ little.
_MANY_SECRETS = 2000

# A small sample of the secrets judges every guess, and then a large one judges the finalists.
_SMALL_SAMPLE = 250
_FINALIST_COUNT = 800
_LARGE_SAMPLE = 5000


@dataclass(frozen=True)
class Choice:
    """A guess, and how the games go with good play after it."""

    guess: str
    mean: float
    """The guesses to expect from here on, this one included. A lost game counts one extra."""
    chance: float
    """The chance that this guess wins at once."""
    risk: float
    """The chance that the game is lost."""

    @property
    def price(self) -> float:
        """The figure by which `advise` ranks a guess, lowest first: guesses plus a charge for risk.

        The charge is modest, so unlike best play, advice will not pay dearly to save a rare word.
        """
        return self.mean + GUESSES_PER_LOSS * self.risk


class _RankedChoice(NamedTuple):
    """A choice with the figure that ranks it: its price, plus any handicap."""

    price: float
    choice: Choice


def advise(turn: Turn, weights: Mapping[str, float], n: int = 1) -> list[Choice]:
    """Up to `n` good guesses, the best first, where `weights` says how likely each secret is.

    Each guess on a shortlist is played out quickly against the secrets, so nothing is proven. They
    rank by *price*: the mean guesses, plus a charge for the risk of losing. A guess that is no
    listed answer gets a small handicap, since people may not know the word.
    """
    require_unfinished(turn)
    if not (isinstance(n, Integral) and n >= 1):
        raise InputError(f"n is how many guesses to advise, 1 or more, not {n!r}.")

    adviser = _Adviser(turn, weights)
    best: list[_RankedChoice] = []
    tried = set()
    for guess, lower_bound in adviser.shortlist():
        price_to_beat = best[-1].price if len(best) == n else math.inf
        if lower_bound >= price_to_beat:  # the bound holds for the rest of the shortlist too
            break
        if guess in tried:
            continue
        tried.add(guess)

        choice = adviser.play_out(guess, price_to_beat)
        handicap = 0 if adviser.table.is_answer[guess] else _UNLISTED_HANDICAP
        best.append(_RankedChoice(choice.price + handicap, choice))
        best = sorted(best, key=lambda ranked: ranked.price)[:n]
    return [ranked.choice for ranked in best]


def load_playouts(table: FeedbackTable) -> None:
    """Load or compile the kernels that `advise` needs, for this table's types.

    `advise` does so itself, but a preload can call this to do it once for all workers.
    """
    table.load_kernels("arena.search.playouts", "weights", "playout_merits", last="playouts")


class _Adviser:
    """Shortlists the guesses of one position, and plays them out against its weighted secrets."""

    def __init__(self, turn: Turn, weights: Mapping[str, float]) -> None:
        """Prepare to judge the legal guesses of `turn`, the *choices*, by playing games out.

        `weights` says how likely each word is to be the secret, on any scale. The *probes* are the
        words besides the candidates that those games may guess later.
        """
        position, self._choices = position_and_legal_ids(turn)
        self.table = position.table
        self._guesses_left = position.guesses_left

        load_playouts(self.table)
        from arena.search import playouts  # only now, because it imports numba

        self._kernels = playouts
        self._secrets, values = heaviest_first(turn, weights)
        self._chances = np.zeros(len(self.table.words))
        """For each allowed word, the chance that it is the secret."""
        self._chances[self._secrets] = values / values.sum()
        self._probes = _choose_probes(position)
        self._state = playouts.PlayoutState(
            letters=self.table.letters,
            weights=self._chances,
            hard=turn.rules.hard,
            strict=turn.rules.strict,
            # An array with no rows, which only tells the kernels the type of a feedback code.
            empty_codes=self.table.codes(self._secrets[:0], self._secrets[:1]),
        )

    def play_out(self, guess: int, limit: float) -> Choice:
        """Estimate how the games go after `guess`, a word's id, by playing them all out quickly.

        `limit` is the `Choice.price` to beat. Once the price reaches it, the work stops, and the
        figures are only lower bounds.
        """
        guess_id = self.table.every_word[guess]  # an int32, for which the kernel is compiled
        cost = self._kernels.play_out(
            self._state, self._secrets, guess_id, self._probes, self._guesses_left, limit
        )
        chance = float(self._chances[guess])
        # The kernel returns its two figures as one complex number.
        return Choice(self.table.words[guess], mean=cost.imag, chance=chance, risk=cost.real)

    def shortlist(self) -> Iterator[tuple[int, float]]:
        """Yield the ids of the legal guesses that are worth playing out. Some may come twice.

        Each comes with 0, or a lower bound on the mean guesses of a game that holds for it and for
        every guess not yet yielded. Once that is too high, the caller can stop, and spare the work
        of ranking the others. With many secrets each guess is slow to play out, so fewer come.
        """
        has_many_secrets = len(self._secrets) > _MANY_SECRETS
        is_last_guess = self._guesses_left == 1

        # The likeliest secrets come first. A game that one does not win takes a second guess.
        if is_last_guess or not has_many_secrets:
            count = 4 if is_last_guess else 2
            for guess in self._top_choices(self._chances[self._choices], count):
                yield guess, 2 - self._chances[guess]
        if is_last_guess:
            return

        # Then come the best by each ranking: first of all the choices, then of the listed answers.
        count = 3 if has_many_secrets else 5
        if self._state.hard:
            count *= 2
        listed_count = 2 if has_many_secrets else 3
        is_listed = self.table.is_answer.take(self._choices)
        for merits in self._rankings():
            for guess in self._top_choices(merits, count):
                yield guess, 0
            for guess in self._top_choices(np.where(is_listed, merits, 0), listed_count):
                yield guess, 0

    def _rankings(self) -> list[Floats]:
        """One or two quick measures for shortlisting, each as a merit for every legal guess.

        Higher is better. The chance of winning by the next guess suits few secrets, and the
        evenness of the groups suits many. In between, both are used. The second measure is slower,
        so it judges only the finalists of the first.
        """
        rankings = []
        if len(self._secrets) > _MANY_SECRETS:
            first_merits = self._evenness(np.arange(len(self._choices)), _SMALL_SAMPLE)
        else:
            first_merits = self._kernels.quick_win_merits(
                self._state, self._secrets, self._choices, self._guesses_left
            )
            rankings.append(first_merits)

        if len(self._secrets) > _FEW_SECRETS:
            cutoff = np.sort(first_merits)[-_FINALIST_COUNT:][0]
            finalists = np.flatnonzero(first_merits >= cutoff)
            rankings.append(self._evenness(finalists, _LARGE_SAMPLE))
        return rankings

    def _evenness(self, indexes: Ints, sample_size: int) -> Floats:
        """A merit for each legal guess: how evenly it splits a sample of the secrets by weight.

        That is the sum of the square roots of its groups' weights, which is highest for many even
        groups, with a bonus if it can win. To save time, only the guesses at `indexes` in
        `_choices` are judged, and the others get 0.
        """
        # Sample at even steps through the cumulative chances, so that no randomness is needed.
        cumulative = self._chances[self._secrets].cumsum()
        points = (np.arange(sample_size) + 0.5) / sample_size
        sample = self._secrets[np.unique(cumulative.searchsorted(points))]
        # A rare word in the sample stands for the others that its step passed over.
        weights = self._chances[sample].clip(min=1 / sample_size)

        guesses = self._choices[indexes]
        evenness = self.table.weighted_costs(sample, guesses, weights, np.sqrt, largest=False)
        merits = np.zeros(len(self._choices))
        merits[indexes] = evenness * (1 + self._chances[guesses])
        return merits

    def _top_choices(self, merits: Floats, count: int) -> list[int]:
        """The ids of the `count` legal guesses with the highest merits, the best first.

        `merits` has one, never negative, for each of `_choices`. Few are asked for, so picking them
        one by one beats a sort.
        """
        merits = merits.copy()
        top = []
        for _ in range(min(count, len(merits))):
            index = merits.argmax()
            top.append(int(self._choices[index]))
            merits[index] = -1  # so that it is not picked again
        return top


def _choose_probes(position: Position) -> Ids:
    """The *probes*: legal words that `advise` may guess besides the candidates, in later moves.

    A probe may split the candidates better than any of them does. To keep playing games out quick,
    at most `_MAX_PROBES` are taken, evenly spread over the list.
    """
    legal = position.legal_ids
    answers = legal.compress(position.table.is_answer.take(legal))

    # If the legal words are too many, keep to the listed answers, unless those would fill at most a
    # third of the places.
    has_enough_answers = 3 * len(answers) > _MAX_PROBES
    probes = answers if len(legal) > _MAX_PROBES and has_enough_answers else legal

    stride = math.ceil(len(probes) / _MAX_PROBES)
    return probes[::stride].copy()  # the kernels take contiguous arrays
