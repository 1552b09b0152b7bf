"""The secrets that the entrants of a board found hardest, which its page lists."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from arena.challenges.challenge import Challenge
from arena.results.data import EntrantResult

_WORDS_LISTED = 12


class HardWord(NamedTuple):
    """A secret, and how the entrants fared against it."""

    key: str
    """The game's key: its date on real days, and otherwise the secret."""
    secret: str
    mean: float
    lost_by: int
    """How many entrants lost this game in at least one round."""


def hardest_words(challenge: Challenge, entrants: Sequence[EntrantResult]) -> list[HardWord]:
    """The secrets with the highest mean score among these finished entrants, hardest first.

    Every entrant weighs the same, however many rounds it played.
    """
    if not entrants:
        return []

    lost_by: Counter[str] = Counter()
    for entrant in entrants:
        lost = set()
        for played in entrant.rounds:
            lost |= {played.games[index].key for index in played.games.lost_indexes}
        lost_by.update(lost)

    words = []
    for key, secret in challenge.secret_by_key.items():
        mean = fmean([entrant.scores_by_game[key] for entrant in entrants])
        words.append(HardWord(key, secret, mean, lost_by[key]))

    words.sort(key=lambda word: (-word.mean, word.key))
    return words[:_WORDS_LISTED]
