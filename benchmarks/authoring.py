"""What a strategy's author gains from batches, and pays for a tie-break or a second opener."""

import tempfile
import time
from pathlib import Path

from measuring import ARENA, measure

import arena

REPEATS = 3

POLICY = """
import time
import arena

def one_turn(turn):
    time.sleep(0.005)
    return turn.candidates[0]

@arena.traits(batch=True)
def batched(turns):
    time.sleep(0.005)
    return [turn.candidates[0] for turn in turns]

@arena.hookimpl
def arena_strategies():
    return {"one_turn": one_turn, "batched": batched}
"""


def time_batches() -> None:
    """Play every answer with a policy that takes 5 ms a call, whatever the batch."""
    with tempfile.TemporaryDirectory() as folder:
        plugin = Path(folder, "policy.py")
        plugin.write_text(POLICY)
        alone = measure([*ARENA, "run", f"{plugin}::one_turn"], REPEATS).seconds
        batched = measure([*ARENA, "run", f"{plugin}::batched"], REPEATS).seconds
    print(f"5 ms a call: {alone:.1f} s, or {batched:.2f} s in batches: {alone / batched:.1f} times")


def time_tie_break(words: str, hard: bool) -> None:
    """Over a whole round, compare a move that breaks ties with its two calls of `costs`."""
    seconds = {"costs": 0.0, "move": 0.0}

    def breaks_ties(turn: arena.Turn) -> str:
        started = time.perf_counter()
        groups = turn.costs(lambda size: -1)
        squares = turn.costs(lambda size: size**2)
        seconds["costs"] += time.perf_counter() - started
        guess = turn.lowest((groups, squares))
        seconds["move"] += time.perf_counter() - started
        return guess

    arena.run("entropy", words=words, hard=hard, jobs=0)  # this loads the kernels and the table
    for _ in range(REPEATS):
        arena.run(breaks_ties, words=words, hard=hard, jobs=0)
    mode = "hard" if hard else "normal"
    print(f"a tie-break, {words}, {mode}: {seconds['move'] / seconds['costs']:.2f} of its costs")


def time_second_word() -> None:
    """Rank first guesses, and then the words that follow some fixed ones."""
    for flags in ([], ["--after", "parse"], ["--after", "qajaq"], ["--after", "parse,clint"]):
        seconds = measure([*ARENA, "openers", *flags]).seconds
        print(f"{' '.join(['arena openers', *flags])}: {seconds:.1f} s")


def main() -> None:
    time_batches()
    for words in ("nyt", "classic"):
        time_tie_break(words, hard=False)
        time_tie_break(words, hard=True)
    time_second_word()


if __name__ == "__main__":
    main()
