"""How much 50 games tell: the intervals' coverage, and a mean's spread beside its regret's."""

import argparse
from collections.abc import Generator
from functools import cache
from statistics import fmean, stdev

import arena

frequency = cache(arena.strategy("frequency"))


def frequency_by_game(turn: arena.Turn) -> Generator[str, arena.Turn, None]:
    while True:
        turn = yield frequency(turn)


def random_by_game(turn: arena.Turn) -> Generator[str, arena.Turn, None]:
    while True:
        turn = yield turn.rng.choice(turn.candidates)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=1000, help="for coverage")
    parser.add_argument("--reviews", type=int, default=30, help="seeds for the spread")
    options = parser.parse_args()
    for strategy in (frequency_by_game, random_by_game):
        truth = arena.run(strategy, rounds=10).rows[0]["mean"]
        rows = [
            arena.run(strategy, sample=50, seed=seed, jobs=0).rows[0]
            for seed in range(options.seeds)
        ]
        covered = fmean(abs(row["mean"] - truth) <= row["sample_ci95"] for row in rows)
        print(f"{strategy.__name__}: the interval covers {truth} in {covered:.1%} of samples")
    reviews = [
        arena.review(frequency_by_game, sample=50, seed=n, jobs=0) for n in range(options.reviews)
    ]
    means = [each["total"] / 50 for each in reviews]
    regrets = [each["regret_per_game"] for each in reviews]
    print(f"standard deviation of the mean {stdev(means):.3f}, of the regret {stdev(regrets):.3f}")


if __name__ == "__main__":
    main()
