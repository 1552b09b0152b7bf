"""Each word's chance of being the secret, where answers get used up, and unlisted ones come in.

A word is of one of three kinds: listed and new, unlisted and new, or played before. Each kind gets
its share of the recent days. Within a kind, a word gains if recent answers had its trait: its looks
if it is new, and its age if it was played. Age is its place in the past, not its date.
"""

from copy import deepcopy
from functools import lru_cache
from numbers import Real

import numpy as np

from arena.errors import InputError
from arena.game.arrays import Floats, Ints
from arena.game.rules import Rules
from arena.game.table import table_for
from arena.game.turn import Turn, unpack
from arena.lists.shipped import Words

# benchmarks/drift.py tries other values.
SHARE_HALF_LIFE = 45  # days
TRAIT_HALF_LIFE = 240  # days; traits are many, so they take longer to tell apart
SHARE_DOUBT = 5  # the days of evidence that the first estimate of the shares counts for
TRAIT_DOUBT = 2  # the same for each trait, in answers
REPEATS = 0.05  # the first estimate of their share
AGE_BANDS = 8
FLATTENING = 0.7  # a power: editors who go off the list take rarer words than those who made it

LISTED, UNLISTED, PLAYED = range(3)


def forecast(turn: Turn, *, unlisted: float = 0.14) -> dict[str, float]:
    """The chance that each word of `turn.possible` is the secret, given `turn.past`.

    `unlisted` is the share of puzzles that are not listed answers, until the past shows otherwise.
    """
    if not (isinstance(unlisted, Real) and 0 < unlisted < 1):
        raise InputError(
            f"unlisted is a share of the puzzles, above 0 and below 1, not {unlisted!r}."
        )
    ids = unpack(turn)[0].table.ids(turn.possible)
    weights = weights_after(turn.rules, unlisted, turn.past)[ids]
    return dict(zip(turn.possible, (weights / (weights.sum() or 1)).tolist(), strict=True))


@lru_cache(maxsize=4)
def weights_after(rules: Rules, unlisted: float, past: Words) -> Floats:
    """A positive weight for each allowed word."""
    if not past and rules.answers == rules.guesses:
        return np.ones(len(rules.guesses))
    kinds, traits, weights = deepcopy(before_any_day(rules))
    seen = np.zeros((3, max(traits.max() + 1, AGE_BANDS)))
    # On a list with few unlisted words, each is at most half as likely as a listed one.
    most = (1 - unlisted) * (kinds == UNLISTED).sum() / (kinds == LISTED).sum() / 2
    shares = SHARE_DOUBT * np.array([1 - unlisted, min(unlisted, most), REPEATS])

    today, last_played = len(past), dict[int, int]()
    for day, word in enumerate(map(table_for(rules).id_of.get, past)):
        if word is not None:
            kind, trait = kinds[word], traits[word]
            if word in last_played:
                kind, trait = PLAYED, AGE_BANDS * last_played[word] // day
            shares[kind] += 0.5 ** ((today - day) / SHARE_HALF_LIFE)
            seen[kind, trait] += 0.5 ** ((today - day) / TRAIT_HALF_LIFE)
            last_played[word] = day

    played, days = list(last_played), np.array(list(last_played.values()))
    kinds[played], traits[played] = PLAYED, AGE_BANDS * days // today
    # Until repeats show otherwise, the longer ago a word was played, the likelier it is.
    weights[played] = (1 - days / today) ** 2 + 0.01
    for kind in np.unique(kinds):
        words = kinds == kind
        weights[words] = shares[kind] * _chances(weights[words], traits[words], seen[kind])
    return weights


def _chances(weights: Floats, traits: Ints, seen: Floats) -> Floats:
    """The chances within a kind. A trait gains if it was seen more than was to be expected."""
    expected = np.bincount(traits, weights, len(seen)) * seen.sum() / weights.sum()
    gains: Floats = (seen + TRAIT_DOUBT) / (expected + TRAIT_DOUBT)
    return weights * gains[traits] / float((weights * gains[traits]).sum())


@lru_cache(maxsize=4)
def before_any_day(rules: Rules) -> tuple[Ints, Ints, Floats]:
    """Each allowed word's kind, its looks as a number, and its weight within its kind.

    An unlisted word weighs by the listed share of the words that look like it. That is counted on
    the list in play, so in another language the English clues carry no signal and do no harm.
    """
    is_listed, looks = table_for(rules).is_answer, _looks(rules.guesses)
    listed_share = (np.bincount(looks, is_listed) + 0.1) / (np.bincount(looks) + 1)
    weights = np.where(is_listed, 1, listed_share[looks] ** FLATTENING)
    return np.where(is_listed, LISTED, UNLISTED), looks, weights


def _looks(words: Words) -> Ints:
    """Equal numbers for words of one shape that are about as rare in English."""
    import wordfreq  # slow to import

    wanted = {word + ending for word in words for ending in ("", "s", "'s")}
    by_centibel = wordfreq.get_frequency_list("en")
    rarity = dict.fromkeys(wanted, len(by_centibel))
    rarity |= {word: n for n, band in enumerate(by_centibel) for word in wanted.intersection(band)}

    def shape(word: str) -> int:
        """The puzzle's editors avoid plurals, past tenses and names."""
        is_name = rarity[f"{word}'s"] < rarity[f"{word}s"]
        return 2 if is_inflected(word) else is_name

    return np.array([rarity[word] // 50 * 3 + shape(word) for word in words])


def is_inflected(word: str) -> bool:
    return word.endswith(("s", "ed")) and not word.endswith(("ss", "us", "eed"))
