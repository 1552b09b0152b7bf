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

RULES, UNLISTED = arena.start().rules, 0.14
OTHER_VALUES = {
    "SHARE_HALF_LIFE": (20, 100),
    "TRAIT_HALF_LIFE": (120, 1000),
    "SHARE_DOUBT": (2, 12),
    "TRAIT_DOUBT": (0.5, 10),
    "REPEATS": (0.02, 0.2),
    "AGE_BANDS": (4, 12),
    "FLATTENING": (0.5, 1),
}


def made_up_year(past: list[str], seed: int) -> list[str]:
    """Unlisted words drift to a new share, and from some day on words return, by some rule."""
    rng, words, listed = random.Random(seed), list(past), set(RULES.answers)
    start, repeats = rng.randrange(250), rng.choice([0, 0.05, 0.1, 0.2, 0.3])
    unlisted, oldest = rng.choice([0.03, 0.1, 0.2]), rng.choice([250, 700, len(past) - 365])
    taste = {}
    for word in sorted(set(RULES.guesses).difference(past)):
        zipf, whim = zipf_frequency(word, "en"), rng.expovariate(1)
        known = 1 if zipf > 1.5 else 0.12 if zipf else 0.003
        usual = known * (0.01 if forecast.is_inflected(word) else 1)
        taste[word] = whim * (exp(0.35 * zipf) if word in listed else usual)
    for day in range(365):
        if day >= start and rng.random() < repeats:
            words.append(rng.choice(past[:oldest]))
            continue
        is_listed = rng.random() > 0.07 + (unlisted - 0.07) * day / 365
        pool = [word for word in taste if (word in listed) == is_listed]
        words += rng.choices(pool, [taste[word] for word in pool])
        del taste[words[-1]]
    return words


def surprise(words: list[str], days: range) -> float:
    def bits(day: int) -> float:
        weights = forecast.weights_after.__wrapped__(RULES, UNLISTED, tuple(words[:day]))
        return -log2(weights[RULES.guesses.index(words[day])] / weights.sum())

    return fmean(map(bits, days))


def main(file: str, last: str = "2025-08-21") -> None:
    past = [word for day, word in read_puzzles(Path(file)).items() if str(day) <= last]
    years = [made_up_year(past, seed) for seed in range(8)]
    trials: list[tuple[str, float]] = [("AGE_BANDS", forecast.AGE_BANDS)]
    trials += [(name, value) for name, values in OTHER_VALUES.items() for value in values]
    print("constant, its value, bits on real days, bits on made-up days; first as they are")
    for name, value in trials:
        with patch.object(forecast, name, value):
            forecast.before_any_day.cache_clear()
            real = surprise(past, range(len(past) - 365, len(past)))
            made_up = fmean(surprise(year, range(len(past), len(year), 6)) for year in years)
        print(f"{name:<16} {value:>5} {real:7.3f} {made_up:7.3f}", flush=True)
    forecast.before_any_day.cache_clear()
    for hard in (False, True):
        for words in years:
            puzzles = {date(2000, 1, 1) + timedelta(n): word for n, word in enumerate(words)}
            result = arena.run("likely", "entropy", puzzles=puzzles, days=365, hard=hard)
            scores = (f"{r['strategy']} {r['mean']:.3f}, {r['lost']} lost" for r in result.rows)
            print("hard  " if hard else "normal", *sorted(scores), sep="   ", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
