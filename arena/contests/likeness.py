"""Finding the rows that play alike. That proves no copying: honest solvers of one kind do."""

from collections.abc import Sequence

import numpy as np

from arena.game.games import PlayedGame
from arena.results.data import EntrantResult

_LEAST_PERCENT_IN_COMMON = 90


def rows_that_play_alike(rows: Sequence[EntrantResult]) -> dict[str, list[str]]:
    """For each row with a score, by name: the others with which nearly all its games are the same.

    Two games are the same if they have the same guesses. The first round is compared.
    """
    scored = [row for row in rows if not row.error]

    # Every pair of rows is compared, so each game becomes a number that numpy can compare quickly.
    # A finished round has a game for each secret, in one order.
    number_by_guesses: dict[tuple[str, ...], int] = {}

    def number_of(game: PlayedGame) -> int:
        """The number of a game's guesses. New guesses get the next one."""
        return number_by_guesses.setdefault(game.guesses, len(number_by_guesses))

    numbers = [[number_of(game) for game in row.rounds[0].games] for row in scored]
    games = np.array(numbers, dtype=np.int32)

    alike = {}
    for row, own_games in zip(scored, games, strict=True):
        in_common = np.count_nonzero(games == own_games, axis=1)
        is_alike = 100 * in_common >= _LEAST_PERCENT_IN_COMMON * len(own_games)
        others = [scored[index] for index in np.flatnonzero(is_alike)]
        alike[row.name] = [other.name for other in others if other is not row]
    return alike
