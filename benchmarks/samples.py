"""How much 50 games tell: the intervals' coverage, and a mean's spread beside its regret's."""

import argparse
from collections.abc import Callable, Generator
from functools import cache
from statistics import stdev

import arena

SAMPLE_SIZE = 50

frequency = cache(arena.strategy("frequency"))


def frequency_by_game(turn: arena.Turn) -> Generator[str, arena.Turn, None]:
    """Play `frequency` as a generator, one game at a time."""
    while True:
        turn = yield frequency(turn)


def random_by_game(turn: arena.Turn) -> Generator[str, arena.Turn, None]:
    """Play a random candidate as a generator, one game at a time."""
    while True:
        turn = yield turn.rng.choice(turn.candidates)


def show_coverage(
    strategy: Callable[[arena.Turn], Generator[str, arena.Turn, None]], samples: int
) -> None:
    """Print how often the interval from a sample of games covers the strategy's true mean."""
    true_mean = arena.run(strategy, rounds=10).rows[0]["mean"]
    assert true_mean is not None
    covered = 0
    for seed in range(samples):
        [row] = arena.run(strategy, sample=SAMPLE_SIZE, seed=seed, jobs=0).rows
        assert row["mean"] is not None
        assert row["sample_ci95"] is not None
        if abs(row["mean"] - true_mean) <= row["sample_ci95"]:
            covered += 1

    share = covered / samples
    print(f"{strategy.__name__}: the interval covers {true_mean} in {share:.1%} of samples")


def show_spread(samples: int) -> None:
    """Print how much the mean varies from sample to sample, and how much the regret does."""
    means = []
    regrets = []
    for seed in range(samples):
        review = arena.review(frequency_by_game, sample=SAMPLE_SIZE, seed=seed, jobs=0)
        means.append(review["total"] / SAMPLE_SIZE)
        regrets.append(review["regret_per_game"])
    print(f"standard deviation of the mean {stdev(means):.3f}, of the regret {stdev(regrets):.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=1000, help="for coverage")
    parser.add_argument("--reviews", type=int, default=30, help="seeds for the spread")
    options = parser.parse_args()

    show_coverage(frequency_by_game, options.seeds)
    show_coverage(random_by_game, options.seeds)
    show_spread(options.reviews)


if __name__ == "__main__":
    main()
