"""The referee that walks the game tree: each position is asked once, for all the secrets in it.

No single secret exists while a strategy thinks, so there is nothing to peek at.
"""

import random
from collections.abc import Callable, Iterator, Sequence

from arena.game.feedback import History, is_win, split
from arena.game.turn import Turn, following, replay
from arena.lists.shipped import Words

Ask = Callable[[Turn, Words], str | None]
"""Gets the guess for a turn that these secrets lead to, or None to give up their games."""

_FEWEST_REPEATS, _MOST_REPEATS = 8, 40


def play_tree(ask: Ask, opening: Turn, secrets: Words) -> Iterator[tuple[Words, tuple[str, ...]]]:
    """Each group of secrets whose games have ended, with the guesses that were played."""
    pending: list[tuple[Turn, Words, tuple[str, ...]]] = [(opening, secrets, ())]
    while pending:
        turn, alive, played = pending.pop()
        guess = ask(turn, alive)
        if guess is None:
            yield alive, played
            continue
        for feedback, group in split(alive, guess).items():
            if is_win(feedback) or turn.guesses_left == 1:
                yield group, (*played, guess)
            else:
                pending.append((following(turn, guess, feedback), group, (*played, guess)))


def find_unrepeatable(
    ask: Ask, opening: Turn, answered: Sequence[tuple[History, Words, str]]
) -> History | None:
    """Ask a sample of positions again, in another order. Return one that gets another answer."""
    first, others = answered[:1], answered[1:]
    shuffled = random.Random(0).sample(others, len(others))
    # Where several secrets remain, a strategy has the most room to choose differently.
    shuffled.sort(key=lambda position: min(len(position[1]), 3), reverse=True)
    count = min(max(len(answered) // 10, _FEWEST_REPEATS), _MOST_REPEATS)
    for history, alive, guess in [*shuffled[:count], *first]:
        if ask(replay(opening, history), alive) != guess:
            return history
    return None
