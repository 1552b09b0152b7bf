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
from typing import NamedTuple

import pexpect
from measuring import ARENA
from tabulate import tabulate

import arena
from arena.days.puzzles import read_puzzles

# The ranges of forecast chance that are each compared with how often their words came up.
CHANCE_BANDS = [(0.02, 0.05), (0.05, 0.15), (0.2, 0.4), (0.5, 0.7), (0.8, 0.95), (0.95, 1)]
LOWEST_CHANCE = CHANCE_BANDS[0][0]
# The moves that cost at least so many guesses are counted.
COSTLY_MOVE = 0.03
# About so many games are played again through the commands, to time the waits.
TIMED_GAMES = 20

GuessesByDay = dict[str, tuple[str, ...]]
AnswersByDay = dict[str, str]


class Prediction(NamedTuple):
    """The chance that the forecast gave one word at one move, and whether it was the secret."""

    chance: float
    came_up: bool


def forecasts(games: GuessesByDay, answers: AnswersByDay) -> Iterator[tuple[dict[str, float], str]]:
    """Yield the forecast and the secret, at each move of these games at which several words fit."""
    for day, guesses in games.items():
        secret = answers[day]
        past = [word for other_day, word in answers.items() if other_day < day]
        turn = arena.start(past=past)
        for guess in guesses:
            if len(turn.possible) > 1:
                yield arena.forecast(turn), secret
            turn = turn.after(guess, arena.compare(secret, guess))


def show_honesty(games: GuessesByDay, answers: AnswersByDay) -> None:
    """Print whether words came up as often as the forecast said, and the forecast's log-loss."""
    predictions = []
    forecast_bits = []
    equal_chance_bits = []
    for chances, secret in forecasts(games, answers):
        forecast_bits.append(-log2(chances[secret]))
        equal_chance_bits.append(log2(len(chances)))
        for word, chance in chances.items():
            if chance >= LOWEST_CHANCE:
                predictions.append(Prediction(chance, came_up=word == secret))

    rows = []
    for low, high in CHANCE_BANDS:
        band = [prediction for prediction in predictions if low <= prediction.chance < high]
        if band:
            mean_chance = fmean(prediction.chance for prediction in band)
            share_that_came_up = fmean(prediction.came_up for prediction in band)
            rows.append((len(band), mean_chance, share_that_came_up))

    print(tabulate(rows, ["words", "were given", "came up"], floatfmt=".1%"))
    print(
        f"log-loss {fmean(forecast_bits):.2f} bits, "
        f"and {fmean(equal_chance_bits):.2f} with equal chances"
    )


def show_grades(games: GuessesByDay, answers: AnswersByDay) -> None:
    """Print the cost and the luck that `grade` finds in a game, on average."""
    moves = []
    for day, guesses in games.items():
        moves += arena.grade(guesses, secret=answers[day], date=day, puzzles=answers)["moves"]

    cost = sum(move["cost"] for move in moves) / len(games)
    luck = sum(move["luck"] for move in moves) / len(games)
    costly_moves = [move for move in moves if move["cost"] >= COSTLY_MOVE]
    print(
        f"cost {cost:+.3f}, luck {luck:+.3f}; "
        f"{len(costly_moves)} of {len(moves)} moves cost {COSTLY_MOVE} or more"
    )


def time_assist(guesses: tuple[str, ...], secret: str, day_options: list[str]) -> list[float]:
    """Type one game into `arena assist`, and return the seconds waited for each piece of advice."""
    command = [*ARENA, "assist", *day_options]
    waits = []
    started = perf_counter()
    with pexpect.spawn(command[0], command[1:], timeout=None) as assist:
        assist.delaybeforesend = None
        for guess in guesses:
            assist.expect_exact("> ")
            waits.append(perf_counter() - started)
            assist.sendline(f"{guess} {arena.compare(secret, guess)}")
            started = perf_counter()
    return waits


def time_grade(guesses: tuple[str, ...], secret: str, day_options: list[str]) -> float:
    """The seconds that `arena grade` takes for one game."""
    command = [*ARENA, "grade", *guesses, "--secret", secret, *day_options]
    started = perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return perf_counter() - started


def show_waits(games: GuessesByDay, answers: AnswersByDay, file: str) -> None:
    """Print how long a person who plays some of these games waits for `assist` and `grade`."""
    waits: dict[str, list[float]] = {"first advice": [], "later advice": [], "grade": []}
    step = max(len(games) // TIMED_GAMES, 1)
    for day, guesses in list(games.items())[::step]:
        day_options = ["--puzzles", file, "--date", day]
        advice_waits = time_assist(guesses, answers[day], day_options)
        waits["first advice"] += advice_waits[:1]
        waits["later advice"] += advice_waits[1:]
        waits["grade"].append(time_grade(guesses, answers[day], day_options))

    rows = [(name, median(seconds), max(seconds)) for name, seconds in waits.items()]
    print(tabulate(rows, ["seconds", "median", "most"], floatfmt=".2f"))


def main(file: str, days: str = "365") -> None:
    answers = {str(day): word for day, word in read_puzzles(Path(file)).items()}
    result = arena.run("likely", "frequency", puzzles=file, days=days)
    for row in result.rows:
        print(f"\n{row['strategy']}: {row['mean']:.3f}, {row['lost']} lost")
        games = result.games(row["strategy"])
        show_honesty(games, answers)
        show_grades(games, answers)
        show_waits(games, answers, file)


if __name__ == "__main__":
    main(*sys.argv[1:])
