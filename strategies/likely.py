"""For the real site, where answers get used up, unlisted words come in, and old ones return.

Every allowed word is possible. With no past, an unlisted word is as likely as the listed share of
the words that resemble it, in frequency and in shape. Those shares are counted on the list in play,
so on a list in another language the English clues carry no signal and do no harm.

With a past, a word is of one of three kinds: listed and new, unlisted and new, or played before.
Each kind gets its share of the recent days. Within a kind, a word gains if recent answers had its
trait: its rarity and shape if it is new, and its age if it was played. A day is a single game, so
there is also time to try the best few guesses out, each to the end of every game.

Once few words remain, `arena.solve` finds best play for their weights.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from functools import lru_cache
from heapq import nlargest

import numpy as np

import arena

NEGLIGIBLE = 0.02  # of the likeliest word's weight
BITS_FOR_A_WIN = 1.75  # what winning at once is worth, beside information
FEW = 50  # words, which are searched for best play
EFFORT = 0.02  # for those searches; near twins that need more are seldom worth it

# The forecast. benchmarks/drift.py tries other values, and docs/real-days.md has the method.
SHARE_HALF_LIFE = 45  # days
TRAIT_HALF_LIFE = 240  # days; traits are many, so they take longer to tell apart
SHARE_DOUBT = 5  # the days of evidence that the first estimate of the shares counts for
TRAIT_DOUBT = 2  # the same for each trait, in answers
REPEATS = 0.05  # the first estimate of their share
AGE_BANDS = 8
FLATTENING = 0.7  # a power: editors who go off the list take rarer words than those who made it

# Trying guesses out.
OPENERS = 200  # that are weighed again each day
TRIED = 5  # guesses by weight, and as many that tell the unlikely words apart too
SECRETS = 80  # the likeliest words, whose games are played to the end
PROBES = 100  # words that those games may play though they cannot win
GUESSES_FOR_A_LOSS = 30

LISTED, UNLISTED, PLAYED = "listed", "unlisted", "played"
Weights = dict[str, float]


@arena.traits(slow=True)
def likely(turn: arena.Turn, *, unlisted: float = 0.14) -> str:
    """Weigh every allowed word by its chance of being the answer, and learn from earlier days."""
    if not turn.past:
        guess = searched_guess(turn, fitting(turn, chances(turn.rules, unlisted)))
        return safe_guess(turn, guess) if turn.rules.hard else guess
    prior = forecast(turn.rules, unlisted, turn.past)
    if turn.history:
        return tried_guess(turn, prior)
    openers = good_openers(turn.rules, unlisted).intersection(turn.legal) or turn.legal
    return quick_guess(turn.only(openers), fitting(turn, prior))


def fitting(turn: arena.Turn, prior: Weights) -> Weights:
    """The words that fit, less the negligible ones."""
    least = NEGLIGIBLE * max(map(prior.__getitem__, turn.possible))
    return {word: prior[word] for word in turn.possible if prior[word] >= least}


def searched_guess(turn: arena.Turn, weights: Weights) -> str:
    """Best play once few words remain, unless one is likelier than all the rest."""
    if len(weights) <= FEW and 2 * max(weights.values()) < sum(weights.values()):
        return arena.solve(turn, weights=weights, effort=EFFORT).guess
    return quick_guess(turn, weights)


def safe_guess(turn: arena.Turn, guess: str) -> str:
    """This guess, unless hard mode would then cost a listed word that another guess saves."""
    if len(turn.candidates) == 1 or max(map(len, turn.split(guess).values())) < turn.guesses_left:
        return guess
    if not (lost := arena.solve(turn.only([guess]), effort=EFFORT).lost):
        return guess
    best = arena.solve(turn, effort=1 if turn.history else EFFORT)
    return best.guess if best.lost < lost else guess


def quick_guess(turn: arena.Turn, weights: Weights, probes: Sequence[str] = ()) -> str:
    """The favourite if it is likelier than all the rest, and else the guess that tells the most.

    With `probes`, it looks only at those and at the words that can win.
    """
    favourite = max(weights, key=weights.__getitem__)
    if turn.guesses_left == 1 or 2 * weights[favourite] >= sum(weights.values()):
        return favourite
    if turn.guesses_left == 2:  # the last chance to tell the likeliest words apart
        weights = {word: weight**3 for word, weight in weights.items()}
    if probes:
        turn = turn.only([*weights, *probes])
    return turn.lowest(costs(turn, weights))


def costs(turn: arena.Turn, weights: Weights) -> np.ndarray:
    """For each legal word, the weighted information that it leaves, less its chance to win."""
    left = turn.costs(lambda weight: weight * np.log2(weight), weights=weights)
    for word, weight in weights.items():
        place = bisect_left(turn.legal, word)
        if turn.legal[place : place + 1] == (word,):
            left[place] -= BITS_FOR_A_WIN * weight
    return left


def tried_guess(turn: arena.Turn, prior: Weights) -> str:
    """Of the favourite, the most telling guesses and best play, the one with the best outlook."""
    likeliest = nlargest(SECRETS, turn.possible, key=prior.__getitem__)
    if len(likeliest) == 1 or turn.guesses_left == 1:
        return likeliest[0]
    weights = {word: prior[word] for word in likeliest}
    probes = turn.ranked(costs(turn, dict.fromkeys(likeliest, 1)), PROBES)
    favourite = likeliest[:1] if likeliest[0] in turn.legal else []
    tried = dict.fromkeys([*favourite, *turn.ranked(costs(turn, weights), TRIED), *probes[:TRIED]])
    outlooks = {guess: outlook(turn, guess, weights, probes) for guess in tried}
    if len(weights) <= FEW:
        # It is only one contender, as it pays any number of guesses to save the unlikeliest word.
        best = arena.solve(turn, weights=weights, effort=EFFORT)
        exact = best.total + (GUESSES_FOR_A_LOSS - 1) * best.lost
        if exact < (1 - 1e-9) * min(outlooks.values()):
            return best.guess
    return min(outlooks, key=outlooks.__getitem__)


def outlook(turn: arena.Turn, guess: str, weights: Weights, probes: list[str]) -> float:
    """The weighted guesses from here, if this one is played and quick ones follow."""
    groups = defaultdict[str, Weights](dict)
    for word, weight in weights.items():
        if word != guess:
            groups[arena.compare(word, guess)][word] = weight
    total = sum(weights.values())
    for feedback, group in groups.items():
        if turn.guesses_left == 1:
            total += GUESSES_FOR_A_LOSS * sum(group.values())
        elif len(group) == 1:
            total += sum(group.values())
        else:
            after = turn.after(guess, feedback)
            total += outlook(after, quick_guess(after, group, probes), group, probes)
    return total


@lru_cache(maxsize=4)
def good_openers(rules: arena.Rules, unlisted: float) -> frozenset[str]:
    """Weighing every word anew each day would take most of the time, and these stay the best."""
    turn = arena.start(answers=rules.answers, guesses=rules.guesses)
    weights = fitting(turn, chances(rules, unlisted))
    return frozenset(turn.ranked(costs(turn, weights), OPENERS))


@lru_cache(maxsize=1)
def forecast(rules: arena.Rules, unlisted: float, past: tuple[str, ...]) -> Weights:
    """Each allowed word's chance of being the answer after this past, in proportion."""
    prior, looks, listed = chances(rules, unlisted), appearances(rules), set(rules.answers)
    last_played: dict[str, int] = {}

    def kind_and_trait(word: str, day: int) -> tuple[str, Hashable]:
        if word in last_played:
            return PLAYED, AGE_BANDS * last_played[word] // day
        return LISTED if word in listed else UNLISTED, looks[word]

    today, estimate = len(past), {LISTED: 1 - unlisted, UNLISTED: unlisted, PLAYED: REPEATS}
    shares = {kind: SHARE_DOUBT * share for kind, share in estimate.items()}
    seen = {kind: defaultdict[Hashable, float](float) for kind in shares}
    for day, word in enumerate(past):
        if word in prior:
            kind, trait = kind_and_trait(word, day)
            shares[kind] += 0.5 ** ((today - day) / SHARE_HALF_LIFE)
            seen[kind][trait] += 0.5 ** ((today - day) / TRAIT_HALF_LIFE)
            last_played[word] = day

    # Until repeats show otherwise, the longer ago a word was played, the likelier it is.
    by_age = {word: (1 - day / today) ** 2 + 0.01 for word, day in last_played.items()}
    words = {kind: defaultdict[Hashable, Weights](dict) for kind in shares}
    for word, weight in prior.items():
        kind, trait = kind_and_trait(word, today)
        words[kind][trait][word] = by_age.get(word) or weight**FLATTENING
    weights: Weights = {}
    for kind, share in shares.items():
        weights |= divide(share, words[kind], seen[kind])
    return weights


def divide(share: float, words: dict[Hashable, Weights], seen: dict[Hashable, float]) -> Weights:
    """A kind's share among its words. A trait gains if it was seen more than was to be expected."""
    mass = {trait: sum(group.values()) for trait, group in words.items()}
    per_mass = sum(seen.values()) / (sum(mass.values()) or 1)
    gain = {
        trait: (seen.get(trait, 0) + TRAIT_DOUBT) / (mass[trait] * per_mass + TRAIT_DOUBT)
        for trait in words
    }
    whole = sum(mass[trait] * gain[trait] for trait in words)
    return {
        word: weight * gain[trait] * share / whole
        for trait, group in words.items()
        for word, weight in group.items()
    }


@lru_cache(maxsize=4)
def chances(rules: arena.Rules, unlisted: float) -> Weights:
    """A weight for each allowed word: 1 if listed; the rest share `unlisted` of the whole."""
    if not 0 < unlisted < 1:
        raise ValueError(f"unlisted is a share of the puzzles, above 0 and below 1, not {unlisted}")
    listed, looks = dict.fromkeys(rules.answers, 1.0), appearances(rules)
    words_alike = Counter(looks.values())
    answers_alike = Counter(looks[word] for word in listed)
    others = {
        word: (answers_alike[look] + 0.1) / (words_alike[look] + 1)
        for word, look in looks.items()
        if word not in listed
    }
    scale = max(len(listed), 1) * unlisted / (1 - unlisted) / (sum(others.values()) or 1)
    return {word: min(share * scale, 0.5) for word, share in others.items()} | listed


@lru_cache(maxsize=4)
def appearances(rules: arena.Rules) -> dict[str, tuple[int | None, bool]]:
    """How rare each word is in English, in steps of about a factor of three, and its shape."""
    import wordfreq  # slow to import, and only this strategy needs it

    wanted, by_centibel = set(rules.guesses), enumerate(wordfreq.get_frequency_list("en"))
    bands = {
        word: rarity // 50 for rarity, band in by_centibel for word in wanted.intersection(band)
    }
    return {word: (bands.get(word), is_inflected(word)) for word in rules.guesses}


def is_inflected(word: str) -> bool:
    """Whether it looks like a plural or a past tense, which the puzzle's editors avoid."""
    return word.endswith(("s", "ed")) and not word.endswith(("ss", "us", "eed"))


@arena.hookimpl
def arena_strategies() -> dict[str, arena.Strategy]:
    return {"likely": likely}
