"""The referee walks the game tree: each position is asked once, for all the secrets still in it.

No single secret exists while a strategy thinks, so there is nothing to peek at.
"""

import random
from collections.abc import Callable

from arena.game.evidence import Games, Moves
from arena.game.feedback import History, is_win, split
from arena.game.turn import Turn, replay
from arena.lists.shipped import Words
from arena.plugins.entrant import ask
from arena.plugins.hooks import Strategy

Watcher = Callable[[History, str, int], None]
"""Told, before each question, the position, a secret that leads to it, and the games finished."""

Visit = tuple[History, Words]

_FEWEST_REPEATS, _MOST_REPEATS = 8, 40


def play_games(
    strategy: Strategy, opening: Turn, secrets: Words, watch: Watcher
) -> tuple[Games, Moves, list[Visit]]:
    """Every secret's game, the move made in each position, and the secrets that reached it."""
    games: Games = {}
    moves: Moves = {}
    visits: list[Visit] = []
    pending = [(opening, secrets)]
    while pending:
        turn, alive = pending.pop()
        watch(turn.history, alive[0], len(games))
        guess = moves[turn.history] = ask(strategy, turn)
        visits.append((turn.history, alive))
        for feedback, group in split(alive, guess).items():
            if is_win(feedback) or turn.guesses_left == 1:
                games |= dict.fromkeys(group, (*[word for word, _ in turn.history], guess))
            else:
                pending.append((turn.after(guess, feedback), group))
    return {secret: games[secret] for secret in secrets}, moves, visits


def find_wavering(
    strategy: Strategy, opening: Turn, moves: Moves, visits: list[Visit], watch: Watcher
) -> History | None:
    """Ask a sample of positions again, in another order. Return one that gets another answer."""
    shuffled = random.Random(0).sample(visits[1:], len(visits) - 1)
    # Where several secrets remain, a strategy has the most room to choose differently.
    shuffled.sort(key=lambda visit: min(len(visit[1]), 3), reverse=True)
    count = min(max(len(visits) // 10, _FEWEST_REPEATS), _MOST_REPEATS)
    for history, alive in [*shuffled[:count], visits[0]]:
        watch(history, alive[0], len(visits[0][1]))
        try:
            if ask(strategy, replay(opening, history)) != moves[history]:
                return history
        except Exception:
            return history
    return None
