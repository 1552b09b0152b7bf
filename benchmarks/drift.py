"""How the forecast's constants were chosen: on early real days, and on made-up years after them.

Usage: python benchmarks/drift.py PUZZLES [LAST_DATE]. It reads no day after LAST_DATE.

A forecast is scored by its surprise: the bits that it would take to name each answer. That has far
less luck in it than a mean of guesses. Then the made-up years are played.
"""

import random
import sys
from datetime import date, timedelta
from math import exp, log2
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

from wordfreq import zipf_frequency

import arena
from arena.days.puzzles import read_puzzles
from arena.game import forecast

RULES = arena.start().rules
UNLISTED = 0.14  # the default of `arena.forecast`
YEAR = 365
MADE_UP_YEARS = 8

# The constants of arena/game/forecast.py, each with a lower and a higher value to try.
OTHER_VALUES = {
    "SHARE_HALF_LIFE": (20, 100),
    "TRAIT_HALF_LIFE": (120, 1000),
    "SHARE_DOUBT": (2, 12),
    "TRAIT_DOUBT": (0.5, 10),
    "REPEATS": (0.02, 0.2),
    "AGE_BANDS": (4, 12),
    "FLATTENING": (0.5, 1),
}


def made_up_taste(past: list[str], rng: random.Random) -> dict[str, float]:
    """How much a made-up editor likes each allowed word that has not been an answer yet."""
    listed = set(RULES.answers)
    taste = {}
    for word in sorted(set(RULES.guesses).difference(past)):
        whim = rng.expovariate(1)
        taste[word] = whim * appeal(word, is_listed=word in listed)
    return taste


def appeal(word: str, is_listed: bool) -> float:
    """A word's weight as a made-up answer: higher if it is common, and lower if it is inflected."""
    zipf = zipf_frequency(word, "en")
    if is_listed:
        return exp(0.35 * zipf)

    if zipf > 1.5:
        familiarity = 1.0
    elif zipf > 0:
        familiarity = 0.12
    else:
        familiarity = 0.003
    return familiarity * 0.01 if forecast.is_inflected(word) else familiarity


def made_up_year(past: list[str], seed: int) -> list[str]:
    """The past answers, followed by a made-up year in which the editor's habits change.

    The share of unlisted words drifts to a new value, and from some day on old answers return.
    """
    rng = random.Random(seed)
    first_repeat_day = rng.randrange(250)
    repeat_chance = rng.choice([0, 0.05, 0.1, 0.2, 0.3])
    first_unlisted_share = 0.07
    last_unlisted_share = rng.choice([0.03, 0.1, 0.2])
    repeatable = past[: rng.choice([250, 700, len(past) - YEAR])]
    taste = made_up_taste(past, rng)
    listed = set(RULES.answers)

    answers = list(past)
    for day in range(YEAR):
        if day >= first_repeat_day and rng.random() < repeat_chance:
            answers.append(rng.choice(repeatable))
            continue

        drift = (last_unlisted_share - first_unlisted_share) * day / YEAR
        is_listed = rng.random() > first_unlisted_share + drift
        choices = [word for word in taste if (word in listed) == is_listed]
        [answer] = rng.choices(choices, [taste[word] for word in choices])
        answers.append(answer)
        del taste[answer]
    return answers


def surprise(answers: list[str], days: range) -> float:
    """The mean bits that the forecast needs to name the answer on each of these days."""
    bits = []
    for day in days:
        # The cache is passed over, as it may hold weights from other constants.
        weights = forecast.weights_after.__wrapped__(RULES, UNLISTED, tuple(answers[:day]))
        chance = weights[RULES.guesses.index(answers[day])] / weights.sum()
        bits.append(-log2(chance))
    return fmean(bits)


def show_surprises(past: list[str], years: list[list[str]]) -> None:
    """Print the forecast's surprise as it is, and then with each constant changed in turn."""
    trials: list[tuple[str, float]] = [("AGE_BANDS", forecast.AGE_BANDS)]
    trials += [(name, value) for name, values in OTHER_VALUES.items() for value in values]

    print("constant, its value, bits on real days, bits on made-up days; first as they are")
    for name, value in trials:
        with patch.object(forecast, name, value):
            forecast.before_any_day.cache_clear()
            real = surprise(past, range(len(past) - YEAR, len(past)))
            made_up = fmean(surprise(year, range(len(past), len(year), 6)) for year in years)
        print(f"{name:<16} {value:>5} {real:7.3f} {made_up:7.3f}", flush=True)
    forecast.before_any_day.cache_clear()


def show_scores(answers: list[str], hard: bool) -> None:
    """Play the last year of these answers with `likely` and `entropy`, and print their scores."""
    puzzles = {date(2000, 1, 1) + timedelta(day): word for day, word in enumerate(answers)}
    result = arena.run("likely", "entropy", puzzles=puzzles, days=YEAR, hard=hard)
    scores = [f"{row['strategy']} {row['mean']:.3f}, {row['lost']} lost" for row in result.rows]
    print("hard  " if hard else "normal", *sorted(scores), sep="   ", flush=True)


def main(file: str, last_date: str = "2025-08-21") -> None:
    past = [word for day, word in read_puzzles(Path(file)).items() if str(day) <= last_date]
    years = [made_up_year(past, seed) for seed in range(MADE_UP_YEARS)]
    show_surprises(past, years)
    for hard in (False, True):
        for answers in years:
            show_scores(answers, hard)


if __name__ == "__main__":
    main(*sys.argv[1:])
