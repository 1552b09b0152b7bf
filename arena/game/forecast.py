"""Each word's chance of being the secret, where answers get used up, and unlisted ones come in.

A word is of one of three kinds: listed and new, unlisted and new, or played before. Each kind gets
its share of the recent days. Within a kind, a word gains if recent answers had the same trait. The
trait of a new word is its look: how rare it is, and whether it seems a name or an inflected form.
The trait of a played word is its age, which goes by its place in the past and not by its date.
"""

from copy import deepcopy
from functools import lru_cache
from numbers import Real
from typing import NamedTuple

import numpy as np

from arena.errors import InputError
from arena.game.arrays import Floats, Ints
from arena.game.rules import Rules
from arena.game.table import table_for
from arena.game.turn import Turn, require_turn
from arena.game.turn_internals import position_and_legal_ids
from arena.lists.shipped import Words

# benchmarks/drift.py tries other values for these.
SHARE_HALF_LIFE = 45  # the days after which an answer counts half as much for its kind's share
TRAIT_HALF_LIFE = 240  # the same for its trait; traits are many, so they take longer to tell apart
SHARE_DOUBT = 5  # the days of evidence that the first estimate of the shares counts for
TRAIT_DOUBT = 2  # the same for each trait, in answers
REPEATS = 0.05  # the first estimate of the share of puzzles that repeat an earlier answer
AGE_BANDS = 8  # the past is cut into this many equal parts, each of which is a trait
FLATTENING = 0.7  # a power: editors who go off the list take rarer words than those who made it

# The kinds of word, which index arrays.
_KINDS = range(3)
_LISTED, _UNLISTED, _PLAYED = _KINDS
# The forms of word. With a band of rarity, a form makes up a word's look.
_FORMS = range(3)
_PLAIN, _NAME, _INFLECTED = _FORMS
_CENTIBELS_PER_BAND = 50  # each band of rarity is about three times as rare as the one before


class _WordFacts(NamedTuple):
    """What the forecast knows about the allowed words. Each array is indexed by a word's id."""

    kinds: Ints
    traits: Ints
    weights: Floats
    """How likely each word is, compared with the others of its kind."""


class _Evidence(NamedTuple):
    """What the past answers show. In each count, a recent day weighs more than an old one."""

    shares: Floats
    """For each kind, how many days had an answer of that kind."""
    trait_counts: Floats
    """For each kind and trait, how many days had such an answer."""
    last_played: dict[int, int]
    """For the id of each past answer, its latest place in the past."""


def forecast(turn: Turn, *, unlisted: float = 0.14) -> dict[str, float]:
    """The chance that each word of `turn.possible` is the secret, given `turn.past`.

    Those words are all the allowed ones that fit the history, even the unlisted. `unlisted` is the
    share of puzzles that are not listed answers, until the past shows otherwise.
    """
    require_turn(turn)
    if not (isinstance(unlisted, Real) and 0 < unlisted < 1):
        raise InputError(
            f"unlisted is a share of the puzzles, above 0 and below 1, not {unlisted!r}."
        )
    position, _ = position_and_legal_ids(turn)
    possible_ids = position.table.ids(turn.possible)
    weights = weights_after(turn.rules, unlisted, turn.past)[possible_ids]
    total = weights.sum() or 1  # there is no weight if no word fits
    chances = weights / total
    return dict(zip(turn.possible, chances.tolist(), strict=True))


@lru_cache(maxsize=4)
def weights_after(rules: Rules, unlisted: float, past: Words) -> Floats:
    """A positive weight for each allowed word, by id: how likely it is to be the next answer.

    A word is of one of three kinds: listed, unlisted, or already played in `past`. Each kind gets
    its share of the recent days, and within a kind, a word gains if recent answers had its trait.
    An unplayed word's trait is a class by its form and its rarity in English, such as "rare name".
    `unlisted` is the first estimate of the share of puzzles that are not listed answers.
    """
    if not past and rules.answers == rules.guesses:
        return np.ones(len(rules.guesses))  # all the words are listed and new, so equally likely

    evidence = _weigh_past(rules, unlisted, past)
    # Each word starts with a weight that compares it only with the others of its kind.
    kinds, traits, weights = deepcopy(before_any_day(rules))  # the cached arrays must not change

    today = len(past)  # a day is an index into the past
    played = list(evidence.last_played)
    days_played = np.array(list(evidence.last_played.values()))
    kinds[played] = _PLAYED
    # A played word's trait is its age: in which of the past's equal parts it was last played.
    traits[played] = AGE_BANDS * days_played // today
    # Until repeats show otherwise, the longer ago a word was played, the likelier it is.
    # The 0.01 leaves some chance even to yesterday's answer.
    weights[played] = (1 - days_played / today) ** 2 + 0.01

    for kind in np.unique(kinds):
        of_kind = kinds == kind
        chances = _chances_in_kind(weights[of_kind], traits[of_kind], evidence.trait_counts[kind])
        weights[of_kind] = evidence.shares[kind] * chances
    return weights


def _weigh_past(rules: Rules, unlisted: float, past: Words) -> _Evidence:
    """Count the past answers by kind and by trait, as evidence for what the next will be like.

    An answer's kind is listed, unlisted or played before. Its trait is its form and rarity, or for
    a repeat, how long ago it was last played. Older days count for less. The counts of the kinds
    start from a first estimate, in which `unlisted` is that kind's share.
    """
    kinds, traits, _ = before_any_day(rules)
    # The first estimate counts for as much as SHARE_DOUBT days of real answers.
    shares = SHARE_DOUBT * _first_shares(kinds, unlisted)
    number_of_traits = max(traits.max() + 1, AGE_BANDS)
    trait_counts = np.zeros((len(_KINDS), number_of_traits))
    last_played: dict[int, int] = {}

    id_of = table_for(rules).id_of
    today = len(past)
    for day, answer in enumerate(past):
        word_id = id_of.get(answer)
        if word_id is None:  # the past may hold words that are not allowed
            continue
        if word_id in last_played:
            kind = _PLAYED
            # In which of the equal parts of the past, as it was then, the word was last played.
            trait = AGE_BANDS * last_played[word_id] // day
        else:
            kind = kinds[word_id]
            trait = traits[word_id]
        days_ago = today - day
        shares[kind] += 0.5 ** (days_ago / SHARE_HALF_LIFE)
        trait_counts[kind, trait] += 0.5 ** (days_ago / TRAIT_HALF_LIFE)
        last_played[word_id] = day
    return _Evidence(shares, trait_counts, last_played)


def _first_shares(kinds: Ints, unlisted: float) -> Floats:
    """The shares of listed, unlisted and repeated answers to expect before any day is known.

    `kinds` says of each allowed word whether it is listed. `unlisted` is the caller's estimate of
    that share. The results are relative weights, and need not sum to 1.
    """
    listed = 1 - unlisted
    listed_words = np.count_nonzero(kinds == _LISTED)
    unlisted_words = np.count_nonzero(kinds == _UNLISTED)
    # On a list with few unlisted words, each is at most half as likely as a listed one.
    most_unlisted = listed * unlisted_words / listed_words / 2
    return np.array([listed, min(unlisted, most_unlisted), REPEATS])


def _chances_in_kind(weights: Floats, traits: Ints, trait_counts: Floats) -> Floats:
    """Each word's chance of being the answer, given that the answer is of its kind (say, unlisted).

    `weights` has each word's first weight, and `traits` the number of its class, such as "rare
    plural". `trait_counts` says how many past answers were of each class. A word gains if its class
    came up more often than the weights would predict.
    """
    weight_by_trait = np.bincount(traits, weights, minlength=len(trait_counts))
    expected_counts = weight_by_trait * trait_counts.sum() / weights.sum()
    # Adding TRAIT_DOUBT to both counts keeps a gain near 1 while there is little evidence.
    gains: Floats = (trait_counts + TRAIT_DOUBT) / (expected_counts + TRAIT_DOUBT)
    adjusted = weights * gains[traits]
    return adjusted / float(adjusted.sum())


@lru_cache(maxsize=4)
def before_any_day(rules: Rules) -> _WordFacts:
    """What the forecast of answers assumes about each allowed word, before it has seen any past.

    A word's kind is listed or unlisted, and its trait is its look: its form and rarity in English.
    A listed word weighs 1, and an unlisted one by the share of words with its look that are listed.
    That share is counted on the list in play, so in another language the looks do no harm.
    """
    is_listed = table_for(rules).is_answer
    looks = _looks(rules.guesses)
    # The small additions keep the share above zero for a look that no listed word has.
    listed_share = (np.bincount(looks, is_listed) + 0.1) / (np.bincount(looks) + 1)
    # FLATTENING evens the weights out, as editors who go off the list take rarer words.
    return _WordFacts(
        kinds=np.where(is_listed, _LISTED, _UNLISTED),
        traits=looks,
        weights=np.where(is_listed, 1, listed_share[looks] ** FLATTENING),
    )


def _looks(words: Words) -> Ints:
    """A class number for each word, shared by words of one form that are about as rare in English.

    The forecast of answers treats the words of a class alike. The forms are plain, name and
    inflected, because the puzzle's editors avoid names, plurals and past tenses.
    """
    with_endings = {word + ending for word in words for ending in ("", "s", "'s")}
    rarity = _rarity_in_english(with_endings)

    looks = []
    for word in words:
        if is_inflected(word):
            form = _INFLECTED
        elif rarity[f"{word}'s"] < rarity[f"{word}s"]:  # "sarah's" is commoner than "sarahs"
            form = _NAME
        else:
            form = _PLAIN
        band = rarity[word] // _CENTIBELS_PER_BAND
        looks.append(band * len(_FORMS) + form)
    return np.array(looks)


def _rarity_in_english(words: set[str]) -> dict[str, int]:
    """How rare each word is, in centibels: 100 more is ten times as rare."""
    import wordfreq  # slow to import

    words_by_rarity = wordfreq.get_frequency_list("en")  # a list of words for each centibel
    rarity = dict.fromkeys(words, len(words_by_rarity))  # an unknown word is the rarest of all
    for centibels, equally_rare in enumerate(words_by_rarity):
        for word in words.intersection(equally_rare):
            rarity[word] = centibels
    return rarity


def is_inflected(word: str) -> bool:
    """Whether the word ends like an English plural or past tense, as "cakes" and "baked" do.

    Such words are seldom answers. The endings of "class", "bonus" and "speed" do not count.
    """
    return word.endswith(("s", "ed")) and not word.endswith(("ss", "us", "eed"))
