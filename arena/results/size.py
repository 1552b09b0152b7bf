"""How much room a result takes in its file, and keeping an entrant's text within its share."""

import json
from collections.abc import Iterable, Mapping
from itertools import islice

from arena import limits
from arena.challenges.challenge import Challenge
from arena.errors import InputError
from arena.faults import Fault
from arena.game.games import PlayedGame
from arena.results.data import Round

MESSAGE_BYTES_A_ROUND = 128 << 10
"""A round keeps so much of its forfeits' messages. Later forfeits keep only their kind."""
_MOST_SKIPPED = 10_000  # files, each with a path of up to 4 kB
_NO_ROOM = "Its message is not kept."

# The quotes, indentation and keys around each item in the file.
_BYTES_AROUND_A_GAME = 10
_BYTES_AROUND_A_FORFEIT = 60
_BYTES_AROUND_A_COUNT = 20
_BYTES_AROUND_A_NOTE = 120  # most of which is for its number
_BYTES_AROUND_A_ROW = 1000


def require_readable_size(size: int) -> None:
    if size > limits.RESULT_BYTES:
        raise InputError(
            f"The result would take about {size >> 20:,} MB, and arena opens no result of "
            f"over {limits.RESULT_BYTES >> 20} MB. Play fewer rounds, secrets or entrants."
        )


def with_bounded_messages(games: Iterable[PlayedGame]) -> tuple[PlayedGame, ...]:
    """A round's games. Past the round's allowance, a forfeit's message is only its kind's."""
    room = MESSAGE_BYTES_A_ROUND
    bounded = []
    for game in games:
        if game.forfeit:
            kind, message, _ = game.forfeit
            room -= _bytes_of_text(message)
            if room < 0:
                game = game._replace(forfeit=Fault(kind, f"{kind.summary} {_NO_ROOM}"))
        bounded.append(game)
    return tuple(bounded)


def bounded_skipped(skipped: Mapping[str, str]) -> dict[str, str]:
    """As many of a folder's skipped files as a result lists."""
    return dict(islice(skipped.items(), _MOST_SKIPPED))


def bytes_of_game(words: int, challenge: Challenge) -> int:
    """The room that a game of so many words takes, if it is not forfeited."""
    word = len(challenge.secrets[0].encode()) + 1
    return words * word + _BYTES_AROUND_A_GAME


def bytes_of_round(played: Round, challenge: Challenge) -> int:
    """About the room that a round takes, and seldom less."""
    size = sum(games * bytes_of_game(score, challenge) for score, games in played.scores.items())
    size += _BYTES_AROUND_A_COUNT * min(played.refused, len(played.games))
    for game in played.forfeited:
        size += _BYTES_AROUND_A_FORFEIT + _bytes_of_text(str(game.forfeit))
    for name in played.notes:
        size += _BYTES_AROUND_A_NOTE + _bytes_of_text(name)
    return size


def bytes_of_row(texts: Iterable[object]) -> int:
    """About the room that a row takes besides its rounds, if it holds these texts and values."""
    return _BYTES_AROUND_A_ROW + sum(len(json.dumps(each, indent=8)) for each in texts)


def _bytes_of_text(text: str) -> int:
    return len(json.dumps(text, ensure_ascii=False).encode(errors="backslashreplace"))
