"""For the real site, where about one puzzle in seven is on no answer list.

Every allowed word is possible. An unlisted word is as likely as the listed share of the words that
resemble it, in frequency and in shape. Those shares are counted on the list in play, so on a list
in another language the English clues carry no signal and do no harm.
"""

from bisect import bisect_left
from collections import Counter
from functools import lru_cache

import numpy as np

import arena

NEGLIGIBLE = 0.02  # of the likeliest word's weight
BITS_FOR_A_WIN = 1.75  # what winning at once is worth, beside information


def likely(turn: arena.Turn, *, unlisted: float = 0.14) -> str:
    """Weigh every allowed word by its chance of being the answer, listed or not."""
    prior = chances(turn.rules, unlisted)
    favourite = max(turn.possible, key=prior.__getitem__)
    least = NEGLIGIBLE * prior[favourite]
    weights = {word: prior[word] for word in turn.possible if prior[word] >= least}
    if turn.guesses_left == 1 or 2 * weights[favourite] >= sum(weights.values()):
        return favourite
    if turn.guesses_left == 2:  # the last chance to tell the likeliest words apart
        weights = {word: weight**3 for word, weight in weights.items()}

    costs = turn.costs(lambda weight: weight * np.log2(weight), weights=weights)
    for word, weight in weights.items():
        place = bisect_left(turn.legal, word)
        if turn.legal[place : place + 1] == (word,):
            costs[place] -= BITS_FOR_A_WIN * weight
    return turn.lowest(costs)


@lru_cache(maxsize=4)
def chances(rules: arena.Rules, unlisted: float) -> dict[str, float]:
    """A weight for each allowed word: 1 if listed; the rest share `unlisted` of the whole."""
    if not 0 < unlisted < 1:
        raise ValueError(f"unlisted is a share of the puzzles, above 0 and below 1, not {unlisted}")
    listed = dict.fromkeys(rules.answers, 1.0)
    bands = frequency_bands(rules.guesses)
    kinds = {word: (bands.get(word), is_inflected(word)) for word in rules.guesses}
    words_of_kind = Counter(kinds.values())
    answers_of_kind = Counter(kinds[word] for word in listed)
    others = {
        word: (answers_of_kind[kind] + 0.1) / (words_of_kind[kind] + 1)
        for word, kind in kinds.items()
        if word not in listed
    }
    scale = max(len(listed), 1) * unlisted / (1 - unlisted) / (sum(others.values()) or 1)
    return {word: min(share * scale, 0.5) for word, share in others.items()} | listed


def frequency_bands(words: tuple[str, ...]) -> dict[str, int]:
    """How rare each word is in English, in steps of about a factor of three."""
    import wordfreq  # slow to import, and only this strategy needs it

    wanted = set(words)
    by_centibel = enumerate(wordfreq.get_frequency_list("en"))
    return {
        word: rarity // 50 for rarity, band in by_centibel for word in wanted.intersection(band)
    }


def is_inflected(word: str) -> bool:
    """Whether it looks like a plural or a past tense, which the puzzle's editors avoid."""
    return word.endswith(("s", "ed")) and not word.endswith(("ss", "us", "eed"))


@arena.hookimpl
def arena_strategies() -> dict[str, arena.Strategy]:
    return {"likely": likely}
