"""A few good guesses from any position, in a moment: a shortlist, each played out to the end."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from numbers import Integral

import numpy as np

from arena.errors import InputError
from arena.game.arrays import Floats, Ints
from arena.game.table import FeedbackTable
from arena.game.turn import Turn
from arena.game.turn_internals import position_and_legal_ids
from arena.search.cost import GUESSES_FOR_A_LOSS
from arena.search.solver import heaviest_first, require_open

_UNLISTED = 0.004  # guesses; a listed answer, which people know, wins so close a race
_MOST_PROBES = 2500
_FEW_WORDS = 20  # among these, the chance of winning by the next guess tells enough
_MANY_WORDS = 2000  # each guess is then slow to play out, and the best of them differ little
# A few words judge every guess, and then many words judge the best of those.
_FIRST_DRAWS, _FINALISTS, _DRAWS = 250, 800, 5000


@dataclass(frozen=True)
class Choice:
    """A guess, and how the games go with good play after it."""

    guess: str
    mean: float
    """The guesses to expect from here on, this one included. A lost game counts one extra."""
    chance: float
    """That this guess wins."""
    risk: float
    """The chance that the game is lost."""

    @property
    def price(self) -> float:
        """What advice keeps low. Unlike best play, it will not pay dearly to save a rare word."""
        return self.mean + GUESSES_FOR_A_LOSS * self.risk


def advise(turn: Turn, weights: Mapping[str, float], n: int = 1) -> list[Choice]:
    """Up to `n` good guesses, the best first, where `weights` says how likely each secret is."""
    require_open(turn)
    if not (isinstance(n, Integral) and n >= 1):
        raise InputError(f"n is how many guesses to advise, 1 or more, not {n!r}.")
    playouts, best = _Playouts(turn, weights), list[tuple[float, Choice]]()
    listed, tried = playouts.position.table.is_answer, set[int]()
    for guess, floor in playouts.shortlist():
        limit = best[-1][0] if len(best) == n else math.inf
        if floor >= limit:
            break
        if guess not in tried:
            tried.add(guess)
            choice = playouts.choice(guess, limit)
            best.append((choice.price + _UNLISTED * (not listed[guess]), choice))
            best = sorted(best, key=lambda each: each[0])[:n]
    return [choice for _, choice in best]


def load_playouts(table: FeedbackTable) -> None:
    table.load_kernels("arena.search.playouts", "weights", "playout_merits", last="playouts")


class _Playouts:
    """The games of one position, ready to be played out."""

    def __init__(self, turn: Turn, weights: Mapping[str, float]) -> None:
        self.position, self._choices = position_and_legal_ids(turn)
        table, rules, legal = self.position.table, turn.rules, self.position.legal_ids
        load_playouts(table)
        from arena.search import playouts

        self._kernels = playouts
        self._words, values = heaviest_first(turn, weights)
        self._chances = np.zeros(len(table.words))
        self._chances[self._words] = values / values.sum()
        no_codes = table.codes(self._words[:0], self._words[:1])
        self._games = playouts.Games(
            table.letters, self._chances, rules.hard, rules.strict, no_codes
        )
        # The answers are enough to choose from, unless a mode or the list leaves few of them.
        answers = legal.compress(table.is_answer.take(legal))
        probes = answers if len(legal) > _MOST_PROBES and 3 * len(answers) > _MOST_PROBES else legal
        self._probes = probes[:: math.ceil(len(probes) / _MOST_PROBES)].copy()

    def choice(self, guess: int, limit: float) -> Choice:
        left, word = self.position.guesses_left, self.position.table.every_word[guess]
        cost = self._kernels.play_out(self._games, self._words, word, self._probes, left, limit)
        spelt, chance = self.position.table.words[guess], float(self._chances[guess])
        return Choice(spelt, mean=cost.imag, chance=chance, risk=cost.real)

    def shortlist(self) -> Iterator[tuple[int, float]]:
        """The guesses worth playing out, some twice, each with a floor for all from there on."""
        choices, left = self._choices, self.position.guesses_left
        chances = self._chances[choices]
        is_big = len(self._words) > _MANY_WORDS
        for favourite in self._best(chances, 4 if left == 1 else 0 if is_big else 2):
            yield favourite, 2 - self._chances[favourite]
        if left == 1:
            return
        if is_big:
            first_look, rankings = self._spreads(_FIRST_DRAWS, np.arange(len(choices))), []
        else:
            first_look = self._kernels.merits_of(self._games, self._words, choices, left)
            rankings = [first_look]
        if len(self._words) > _FEW_WORDS:
            least = np.sort(first_look)[-_FINALISTS:][0]
            rankings.append(self._spreads(_DRAWS, np.flatnonzero(first_look >= least)))
        count = (3 if is_big else 5) * (1 + self.position.rules.hard)
        for merits in rankings:
            listed = merits * self.position.table.is_answer.take(choices)
            for guess in (*self._best(merits, count), *self._best(listed, 3 - is_big)):
                yield guess, 0

    def _spreads(self, draws: int, places: Ints) -> Floats:
        """How evenly the choices in these places spread the weight, and more if they can win.

        They are judged on words that are drawn by their chances, at even steps.
        """
        so_far, guesses = self._chances[self._words].cumsum(), self._choices[places]
        words = self._words[np.unique(so_far.searchsorted((np.arange(draws) + 0.5) / draws))]
        weights, merits = self._chances[words].clip(1 / draws), np.zeros(len(self._choices))
        spreads = self.position.table.weighted_costs(words, guesses, weights, np.sqrt, False)
        merits[places] = spreads * (1 + self._chances[guesses])
        return merits

    def _best(self, merits: Floats, count: int) -> list[int]:
        """The choices with the highest merits. Few are asked for, so this beats a sort."""
        merits, best = merits.copy(), []
        for _ in range(min(count, len(merits))):
            place = merits.argmax()
            merits[place] = -1
            best.append(int(self._choices[place]))
        return best
