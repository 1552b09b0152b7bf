"""Whether the forecast is honest, and whether `grade` agrees with `likely`, on real days.

Usage: python benchmarks/daily_game.py PUZZLES [FROM..TO]. By default it takes the last 365 days.
"""

import sys
from collections.abc import Iterator
from math import log2
from pathlib import Path
from statistics import fmean

from tabulate import tabulate

import arena
from arena.lists.dated_answers import read_puzzles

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


def main(file: str, days: str = "365") -> None:
    answers = {str(day): word for day, word in read_puzzles(Path(file)).items()}
    result = arena.run("likely", "frequency", puzzles=file, days=days)
    for row in result.rows:
        print(f"\n{row['strategy']}: {row['mean']:.3f}, {row['lost']} lost")
        show_honesty(result.games(row["strategy"]), answers)
        show_grades(result.games(row["strategy"]), answers)


if __name__ == "__main__":
    main(*sys.argv[1:])
