"""Testing a function for hidden state and unseeded randomness, by repeating some positions."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arena.game.games import PlayedGame
from arena.matches.connection import PlayerConnection
from arena.matches.referee import EndedGames, OpenGames
from arena.matches.replies import Reply

# About one position is repeated for every ten games, within these bounds.
_GAMES_PER_REPEAT = 10
_FEWEST_REPEATS = 8
_MOST_REPEATS = 40
_GAMES_DRAWN_PER_REPEAT = 4


class _Repeat(NamedTuple):
    """A position to ask again, and the guess that was played there."""

    games: OpenGames
    guess: str


def changed_replies(
    connection: PlayerConnection, ended: Sequence[EndedGames], repeated: list[Reply]
) -> Iterator[tuple[OpenGames, Reply]]:
    """Ask again at some positions of these games, and yield each that now gets another reply.

    That shows hidden state or unseeded randomness in a function. Each item is the games at the
    position, and the new reply. It stops after a reply that cannot be played. Every reply, changed
    or not, is added to `repeated`.
    """
    repeats = _draw_repeats(ended)
    batch = [repeat.games for repeat in repeats]
    connection.restart_clock()
    for repeat in reversed(repeats):  # a batch is asked from last to first
        batch.pop()
        reply = connection.ask(repeat.games, batch)
        repeated.append(reply)
        if reply.guess != repeat.guess:
            yield repeat.games, reply
        if not reply.guess:
            return


def _draw_repeats(ended: Sequence[EndedGames]) -> list[_Repeat]:
    """Choose positions of these games to ask again, each with the guess that was played there.

    They test a function for hidden state. The opening is first, and a sample of the others follows.
    """
    rng = random.Random(0)  # every run makes the same test
    # Enough positions to catch most randomness, and too few to add much to a round's time.
    count = min(max(len(ended) // _GAMES_PER_REPEAT, _FEWEST_REPEATS), _MOST_REPEATS)
    # Games share positions, so we draw more games than we need positions.
    drawn = rng.sample(ended, min(len(ended), _GAMES_DRAWN_PER_REPEAT * count))

    repeats_by_history = {}
    for games in drawn:
        guesses = tuple(reply.guess for reply in games.replies if reply.guess)
        history = PlayedGame(games.secrets[0], guesses).history
        if len(ended) > count:
            # At a game's last move there is seldom any choice, so with games to spare we skip it.
            guesses = guesses[:-1]
        for move, guess in enumerate(guesses):
            position = OpenGames(history[:move], games.replies[:move], games.secrets)
            repeats_by_history[position.history] = _Repeat(position, guess)

    repeats = list(repeats_by_history.values())
    opening = repeats[:1]  # every game begins there, so it was added first
    later = repeats[1:]
    return opening + rng.sample(later, min(count, len(later)))
