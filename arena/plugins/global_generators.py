"""Seeding the random generators that a beginner's strategy uses in place of `turn.rng`."""

import random


def seed_global_generators(seed: str) -> None:
    """In the worker of a contest's entry: seed `random` and `numpy.random`.

    An entry that calls `random.choice` then has the same score in every run, so that the board
    agrees with its author's own check, and handing it in again brings no better luck.
    """
    import numpy.random  # the command's own process is spared this import

    random.seed(seed)
    numpy.random.seed(random.getrandbits(32))
