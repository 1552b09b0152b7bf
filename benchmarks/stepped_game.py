"""What `arena.Game` takes on one core: its moves a second, a move's cost, and its memory."""

import argparse
import os
import random
import sys
import time

import psutil
from measuring import MEGABYTE
from tabulate import tabulate

import arena

# Games are played in batches, each with a row, to show how speed and memory change over time.
BATCHES_WITHOUT_COSTS = (10_000, 90_000)
FIRST_BATCH_WITH_COSTS = 1000
LATER_BATCH_WITH_COSTS = 11_000


def play_batch(games: int, openers: list[str], rng: random.Random, reads_costs: bool) -> list[str]:
    """Play games with random candidates after one of these openers, and return the table's row."""
    moves = 0
    total_cost = 0.0
    started = time.perf_counter()
    for _ in range(games):
        game = arena.Game(seed=rng.getrandbits(32))
        while not game.over:
            choices = game.turn.candidates if game.turn.history else openers
            move = game.play(rng.choice(choices))
            moves += 1
            if reads_costs:
                total_cost += move.cost or 0
    seconds = time.perf_counter() - started

    return [
        f"{games:,}",
        f"{total_cost / games:.3f}" if reads_costs else "not read",
        f"{moves / seconds:,.0f}",
        f"{seconds / moves:.5f}",
        f"{psutil.Process().memory_info().rss / MEGABYTE:,.0f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000, help="how many have their costs read")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    if sys.platform == "linux":
        first_core = min(os.sched_getaffinity(0))
        os.sched_setaffinity(0, [first_core])

    rng = random.Random(options.seed)
    openers = rng.sample(arena.start().candidates, 20)
    rows = [play_batch(games, openers, rng, reads_costs=False) for games in BATCHES_WITHOUT_COSTS]

    games_left = options.games
    batch = FIRST_BATCH_WITH_COSTS
    while games_left > 0:
        row = play_batch(min(games_left, batch), openers, rng, reads_costs=True)
        print(*row, file=sys.stderr)
        rows.append(row)
        games_left -= batch
        batch = LATER_BATCH_WITH_COSTS

    headings = ["games", "cost a game", "moves a second", "seconds a move", "MB after them"]
    print(tabulate(rows, headings, disable_numparse=True))


if __name__ == "__main__":
    main()
