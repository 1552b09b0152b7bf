"""How much room a result takes in its file, and keeping an entrant's text within its share."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import islice

from arena import limits
from arena.challenges.challenge import Challenge
from arena.errors import InputError
from arena.faults import Fault
from arena.game.game_list import GameList
from arena.results.data import Round

_MESSAGE_BYTES_PER_ROUND = 128 * 1024
_MOST_SKIPPED_FILES = 10_000  # Each has a path of up to 4 kB.

# The quotes, indentation and keys around each item in the file.
_BYTES_AROUND_A_GAME = 10
_BYTES_AROUND_A_FORFEIT = 60
_BYTES_AROUND_A_REFUSAL_COUNT = 20
_BYTES_AROUND_A_NOTE = 120  # Most of this is for the note's number.
_BYTES_AROUND_A_ROW = 1000

BYTES_PER_MB = 1024 * 1024


def require_readable_size(size: int) -> None:
    """Raise InputError if arena would refuse to open a result of so many bytes of JSON."""
    if size > limits.RESULT_BYTES:
        raise InputError(
            f"The result would take about {size // BYTES_PER_MB:,} MB, and arena opens no result "
            f"of over {limits.RESULT_BYTES // BYTES_PER_MB} MB. "
            "Play fewer rounds, secrets or entrants."
        )


def with_bounded_messages(games: GameList) -> GameList:
    """A round's games, with the messages of their forfeits kept within the round's allowance.

    An entrant writes these messages, and could otherwise swell the result file. Once the allowance
    of bytes is used up, each later message is replaced by a stock sentence for its kind of fault.
    """
    bytes_left = _MESSAGE_BYTES_PER_ROUND
    forfeits = dict(games.forfeits)
    for index, fault in games.forfeits.items():
        bytes_left -= _bytes_of_text(fault.message)
        if bytes_left < 0:
            forfeits[index] = Fault(fault.kind, f"{fault.kind.summary} Its message is not kept.")
    return replace(games, forfeits=forfeits)


def bounded_skipped(skipped: Mapping[str, str]) -> dict[str, str]:
    """As many of a folder's skipped files as a result may list, so that its size stays bounded.

    `skipped` has the name of each file that was not entered, with the reason.
    """
    return dict(islice(skipped.items(), _MOST_SKIPPED_FILES))


def bytes_of_game(words: int, challenge: Challenge) -> int:
    """The bytes that a game of so many words takes in a result file, if it is not forfeited.

    A game is stored as its guesses, joined by commas. All words are as long as the first secret.
    """
    bytes_per_word = len(challenge.secrets[0].encode()) + len(",")
    return words * bytes_per_word + _BYTES_AROUND_A_GAME


def bytes_of_round(played: Round, challenge: Challenge) -> int:
    """An estimate of the room that a round takes in a result file. It is seldom too low.

    A run uses it to keep its result small enough to be opened. It adds up the games' words, the
    counts of refused guesses, the forfeits' messages and the notes, each with the JSON around it.
    """
    size = 0
    # A stored game has as many words as its score: its guesses, and then the secret if it was lost.
    for score, count in played.scores.items():
        size += count * bytes_of_game(score, challenge)

    # The file has a count for each game with a refusal. At worst, each was in a game of its own.
    most_games_with_refusals = min(played.refused, len(played.games))
    size += most_games_with_refusals * _BYTES_AROUND_A_REFUSAL_COUNT

    for game in played.forfeited:
        size += _BYTES_AROUND_A_FORFEIT + _bytes_of_text(str(game.forfeit))
    for name in played.notes:
        size += _BYTES_AROUND_A_NOTE + _bytes_of_text(name)
    return size


def bytes_of_row(texts: Iterable[object]) -> int:
    """An estimate of the bytes that an entrant's row takes in a result file, besides its rounds.

    `texts` are the fields that may be long, such as the description, the options and the error. A
    fixed allowance covers the other fields.
    """
    # The indent allows for the file's own, which a nested value has on each of its lines.
    return _BYTES_AROUND_A_ROW + sum(len(json.dumps(text, indent=8)) for text in texts)


def _bytes_of_text(text: str) -> int:
    """The room that a string takes in a result file, with its quotes and escapes."""
    as_json = json.dumps(text, ensure_ascii=False)
    return len(as_json.encode(errors="backslashreplace"))
