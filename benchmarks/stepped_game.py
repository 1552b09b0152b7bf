"""What `arena.Game` takes on one core: its moves a second, a move's cost, and its memory."""

import argparse
import os
import random
import sys
import time

import psutil
from tabulate import tabulate

import arena


def play(games: int, openers: list[str], reads_costs: bool, chance: random.Random) -> list[str]:
    """A row for a player that picks random candidates after one of these openers."""
    moves, given_away, began = 0, 0.0, time.perf_counter()
    for _ in range(games):
        game = arena.Game(seed=chance.getrandbits(32))
        while not game.over:
            move = game.play(chance.choice(game.turn.candidates if game.turn.history else openers))
            moves += 1
            given_away += (move.cost or 0) if reads_costs else 0
    seconds = time.perf_counter() - began
    return [
        f"{games:,}",
        f"{given_away / games:.3f}" if reads_costs else "not read",
        f"{moves / seconds:,.0f}",
        f"{seconds / moves:.5f}",
        f"{psutil.Process().memory_info().rss / 2**20:,.0f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000, help="how many have their costs read")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if sys.platform == "linux":
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    chance = random.Random(arguments.seed)
    openers = chance.sample(arena.start().candidates, 20)
    rows = [play(games, openers, False, chance) for games in (10_000, 90_000)]
    left, batch = arguments.games, 1000
    while left > 0:
        rows.append(play(min(left, batch), openers, True, chance))
        print(*rows[-1], file=sys.stderr)
        left, batch = left - batch, 11_000
    headings = ["games", "cost a game", "moves a second", "seconds a move", "MB after them"]
    print(tabulate(rows, headings, disable_numparse=True))


if __name__ == "__main__":
    main()
