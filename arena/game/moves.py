"""What each move of a game told: how many candidates it ruled out, in words and in bits."""

from collections.abc import Iterable
from math import log2
from typing import TypedDict

from arena.game.games import PlayedGame
from arena.game.position import PositionTree
from arena.game.rules import Rules
from arena.lists.shipped import Words


class MoveRow(TypedDict):
    """One move, as `Result.moves` gives it."""

    secret: str
    date: str | None
    """On real days, the game's ISO date."""
    move: int
    """Its number in the game, from 1."""
    guess: str
    feedback: str
    candidates: int
    """How many there were before the move."""
    left: int
    """How many there were after it."""
    bits: float | None


def move_rows(games: Iterable[PlayedGame], rules: Rules) -> list[MoveRow]:
    """A row for each guess that was played in these games, in their order."""
    positions = PositionTree(rules)
    rows = []
    for game in games:
        history = game.history
        before = rules.answers
        for number, (guess, feedback) in enumerate(history, 1):
            after = positions.at(history[:number]).candidates.words
            row = MoveRow(
                secret=game.secret,
                date=game.date,
                move=number,
                guess=guess,
                feedback=feedback,
                candidates=len(before),
                left=len(after),
                bits=bits_gained(before, after),
            )
            rows.append(row)
            before = after
    return rows


def bits_gained(before: Words, after: Words) -> float | None:
    """The information in a move, from the candidates before and after it.

    It is None for the move that rules out the last listed answer. The candidates are then other
    words, and their numbers do not compare.
    """
    if not after or after[0] not in before:
        return None
    return round(log2(len(before) / len(after)), 3)
