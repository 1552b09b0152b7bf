"""The referee walks the game tree: each position is asked once, for all the secrets still in it.

No single secret exists while a strategy thinks, so there is nothing to peek at.
"""

import random
from collections.abc import Callable
from typing import NamedTuple

from arena.errors import MachineError
from arena.game.feedback import History, is_win, split
from arena.game.games import Game
from arena.game.turn import Turn, following, replay
from arena.lists.shipped import Words
from arena.plugins.entrant import ask
from arena.plugins.hooks import Strategy

Observer = Callable[[tuple[History, str], int], None]
"""Told, before each question, the position with a secret that leads to it, and the games done."""

_FEWEST_REPEATS, _MOST_REPEATS = 8, 40


class Question(NamedTuple):
    """A position that was asked, the secrets that reached it, and the guess that it got."""

    history: History
    secrets: Words
    guess: str


def play_games(
    strategy: Strategy, opening: Turn, secrets: Words, observe: Observer
) -> tuple[tuple[Game, ...], list[Question]]:
    """Every secret's game, and the questions that they came from."""
    played: dict[str, tuple[str, ...]] = {}
    questions = []
    pending = [(opening, secrets)]
    while pending:
        turn, alive = pending.pop()
        history, is_last = turn.history, turn.guesses_left == 1
        observe((history, alive[0]), len(played))
        guess = ask(strategy, turn)
        questions.append(Question(history, alive, guess))
        for feedback, group in split(alive, guess).items():
            if is_win(feedback) or is_last:
                played |= dict.fromkeys(group, (*[word for word, _ in history], guess))
            else:
                pending.append((following(turn, guess, feedback), group))
    return tuple(Game(secret, played[secret]) for secret in secrets), questions


def find_unrepeatable(
    strategy: Strategy, opening: Turn, questions: list[Question], observe: Observer
) -> History | None:
    """Ask a sample of positions again, in another order. Return one that gets another answer."""
    first, *others = questions
    shuffled = random.Random(0).sample(others, len(others))
    # Where several secrets remain, a strategy has the most room to choose differently.
    shuffled.sort(key=lambda question: min(len(question.secrets), 3), reverse=True)
    count = min(max(len(questions) // 10, _FEWEST_REPEATS), _MOST_REPEATS)
    for history, alive, guess in [*shuffled[:count], first]:
        observe((history, alive[0]), len(first.secrets))
        try:
            if ask(strategy, replay(opening, history)) != guess:
                return history
        except MachineError:
            raise
        except Exception:
            return history
    return None
