"""Testing a function for hidden state and unseeded randomness, by repeating some positions."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arena.game.games import PlayedGame
from arena.matches.connection import PlayerConnection
from arena.matches.referee import EndedGames, OpenGames
from arena.matches.replies import Reply

# About one position is repeated for every ten games, within these bounds: enough to catch most
# randomness, and too few to add much to a round's time.
_GAMES_PER_REPEAT = 10
_FEWEST_REPEATS = 8
_MOST_REPEATS = 40
_GAMES_DRAWN_PER_REPEAT = 4  # games share positions, so we draw more games than we need


class _Repeat(NamedTuple):
    """A position to ask again, and the guess that was played there."""

    games: OpenGames
    guess: str


def changed_replies(
    player: PlayerConnection, ended: Sequence[EndedGames]
) -> Iterator[tuple[OpenGames, Reply]]:
    """Ask again at some positions of these games, and yield each that now gets another reply.

    It stops after a reply that cannot be played.
    """
    repeats = _draw_repeats(ended)
    batch = [repeat.games for repeat in repeats]
    player.restart_clock()
    for repeat in reversed(repeats):
        batch.pop()
        reply = player.ask(repeat.games, batch)
        if reply.guess != repeat.guess:
            yield repeat.games, reply
        if not reply.guess:
            return


def _draw_repeats(ended: Sequence[EndedGames]) -> list[_Repeat]:
    """The opening, and then some other positions of these games in a random order."""
    rng = random.Random(0)
    count = min(max(len(ended) // _GAMES_PER_REPEAT, _FEWEST_REPEATS), _MOST_REPEATS)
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
    opening = repeats[:1]
    later = repeats[1:]
    return opening + rng.sample(later, min(count, len(later)))
