"""On real days: how honest the forecast is, what `grade` makes of two players, and the waits.

Usage: python benchmarks/daily_game.py PUZZLES [FROM..TO]. By default it takes the last 365 days.
"""

import subprocess
import sys
from collections.abc import Iterator
from math import log2
from pathlib import Path
from statistics import fmean, median
from time import perf_counter

import pexpect
from tabulate import tabulate

import arena
from arena.days.puzzles import read_puzzles

BANDS = (0.02, 0.05), (0.05, 0.15), (0.2, 0.4), (0.5, 0.7), (0.8, 0.95), (0.95, 1)
Games = dict[str, tuple[str, ...]]


def forecasts(games: Games, answers: dict[str, str]) -> Iterator[tuple[dict[str, float], str]]:
    """At each move of these games at which several words fit: the forecast, and the secret."""
    for day, guesses in games.items():
        turn = arena.start(past=[word for other, word in answers.items() if other < day])
        for guess in guesses:
            if len(turn.possible) > 1:
                yield arena.forecast(turn), answers[day]
            turn = turn.after(guess, arena.compare(answers[day], guess))


def show_honesty(games: Games, answers: dict[str, str]) -> None:
    said, bits = list[tuple[float, bool]](), []
    for chances, secret in forecasts(games, answers):
        said += [(chance, word == secret) for word, chance in chances.items() if chance >= 0.02]
        bits.append((-log2(chances[secret]), log2(len(chances))))
    bands = ([each for each in said if low <= each[0] < high] for low, high in BANDS)
    rows = [(len(band), *map(fmean, zip(*band, strict=True))) for band in bands if band]
    print(tabulate(rows, ["words", "were given", "came up"], floatfmt=".1%"))
    ours, equal = map(fmean, zip(*bits, strict=True))
    print(f"log-loss {ours:.2f} bits, and {equal:.2f} with equal chances")


def show_grades(games: Games, answers: dict[str, str]) -> None:
    grades = [
        arena.grade(guesses, secret=answers[day], date=day, puzzles=answers)
        for day, guesses in games.items()
    ]
    moves = [move for grade in grades for move in grade["moves"]]
    cost, luck = (sum(move[key] for move in moves) / len(grades) for key in ("cost", "luck"))
    faulted = sum(move["cost"] >= 0.03 for move in moves)
    print(f"cost {cost:+.3f}, luck {luck:+.3f}; {faulted} of {len(moves)} moves cost 0.03 or more")


def show_waits(games: Games, answers: dict[str, str], file: str) -> None:
    """Whole commands, for a person who plays these games."""
    waits: dict[str, list[float]] = {"first advice": [], "later advice": [], "grade": []}
    for day, guesses in list(games.items())[:: len(games) // 20 or 1]:
        command = [sys.executable, "-m", "arena", "assist", "--puzzles", file, "--date", day]
        start = perf_counter()
        with pexpect.spawn(command[0], command[1:], timeout=None) as assist:
            assist.delaybeforesend = None
            for number, guess in enumerate(guesses):
                assist.expect_exact("> ")
                waits["later advice" if number else "first advice"].append(perf_counter() - start)
                assist.sendline(f"{guess} {arena.compare(answers[day], guess)}")
                start = perf_counter()
        command[3:4], start = ["grade", *guesses, "--secret", answers[day]], perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        waits["grade"].append(perf_counter() - start)
    rows = [(name, median(seconds), max(seconds)) for name, seconds in waits.items()]
    print(tabulate(rows, ["seconds", "median", "most"], floatfmt=".2f"))


def main(file: str, days: str = "365") -> None:
    answers = {str(day): word for day, word in read_puzzles(Path(file)).items()}
    result = arena.run("likely", "frequency", puzzles=file, days=days)
    for row in result.rows:
        print(f"\n{row['strategy']}: {row['mean']:.3f}, {row['lost']} lost")
        show_honesty(result.games(row["strategy"]), answers)
        show_grades(result.games(row["strategy"]), answers)
        show_waits(result.games(row["strategy"]), answers, file)


if __name__ == "__main__":
    main(*sys.argv[1:])
