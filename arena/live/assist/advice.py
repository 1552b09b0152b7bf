"""What `arena assist` advises at each move: a few good guesses, and the likeliest answers."""

from collections.abc import Mapping
from typing import TypedDict

from arena.game.forecast import forecast
from arena.game.turn import Turn
from arena.search.advice import Choice, advise

_ROWS_SHOWN = 5
_GUESSES_CONSIDERED = 4 * _ROWS_SHOWN

# Both are in guesses a game.
# An unlisted word must be this much better than a listed answer to be shown in its place.
_UNLISTED_PENALTY = 0.05
# Where one word is all but certain, a guess that cannot win is no real choice. So such a guess is
# left out if it is this much worse than the entrant's.
_MAX_EXTRA_COST = 0.5


class LikelyAnswer(TypedDict):
    """A word that may be the secret."""

    word: str
    chance: float
    played: str | None
    """The last date on which the word was the answer, if it ever was."""


class Advice(TypedDict):
    """The advice at one move, as `arena assist --format json` prints it."""

    suggestions: list[Choice]
    likeliest: list[LikelyAnswer]


def advice_for(turn: Turn, entrant_guess: str, last_played: Mapping[str, str]) -> Advice:
    """Pick the guesses and the answers to show to a person at this turn.

    `entrant_guess` is the strategy's own choice, which heads the suggestions. `last_played` has the
    last date on which each word was the answer. The dates are only shown, and change no chance.
    """
    return Advice(
        suggestions=_suggestions(turn, entrant_guess),
        likeliest=likeliest_answers(turn, last_played)[:_ROWS_SHOWN],
    )


def likeliest_answers(turn: Turn, last_played: Mapping[str, str]) -> list[LikelyAnswer]:
    """List every word that may be the secret at this turn, the likeliest first.

    `last_played` has the last date on which each word was the answer. That date is only shown
    beside the word, and does not change its chance.
    """
    chances = forecast(turn)
    words = sorted(chances, key=lambda word: -chances[word])
    return [
        LikelyAnswer(word=word, chance=chances[word], played=last_played.get(word))
        for word in words
    ]


def _suggestions(turn: Turn, entrant_guess: str) -> list[Choice]:
    """List the guesses to suggest: the entrant's, good or bad, then the best few others.

    A choice's `mean` is the guesses to expect from here on, itself included. Its `price` adds a
    penalty for the risk of losing, and its `chance` is that of winning at once. The others are
    picked by price, and shown in order of mean.
    """
    chances = forecast(turn)  # each word's chance of being the secret
    good_choices = {choice.guess: choice for choice in advise(turn, chances, _GUESSES_CONSIDERED)}

    entrant_choice = good_choices.pop(entrant_guess, None)
    if entrant_choice is None:  # it is not among the good ones, so it is rated by itself
        [entrant_choice] = advise(turn.only([entrant_guess]), chances)

    def price_for_a_person(choice: Choice) -> float:
        """Rank a guess, lowest first: by its expected cost, plus a little if it is unlisted.

        So a listed answer is suggested rather than an unlisted word that is barely better.
        """
        if choice.guess in turn.rules.answers:
            return choice.price
        return choice.price + _UNLISTED_PENALTY

    # A guess with no chance of winning at once must be nearly as good as the entrant's.
    alternatives = [
        choice
        for choice in good_choices.values()
        if choice.chance or choice.price < entrant_choice.price + _MAX_EXTRA_COST
    ]
    alternatives.sort(key=price_for_a_person)
    shown = sorted(alternatives[: _ROWS_SHOWN - 1], key=lambda choice: choice.mean)
    return [entrant_choice, *shown]
