"""Every game of a leaderboard, in little text. templates/packed_games.js reads it.

A round is its games' moves, in order, as numbers. 0 guesses the game's secret, the numbers after
that guess each of `words`, and those after them forfeit for each of `causes`. Where a round is a
tree, so that one history always got the same move, only the first game to reach it gives that move.

A word is a number too, whose digits are its letters. Each is given as its step from the one before.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import pairwise
from typing import Any

from arena.challenges.challenge import Challenge
from arena.game.feedback import History
from arena.game.games import PlayedGame
from arena.results.data import EntrantResult
from arena.wording import printable_lines

# Those that neither JSON nor HTML escapes. The first half end a number, and the others go on.
_DIGITS = "".join(char for char in map(chr, range(33, 127)) if char not in "\"&'<>\\")
_BASE = len(_DIGITS) // 2


def pack_games(challenge: Challenge, entrants: Sequence[EntrantResult]) -> dict[str, Any]:
    """The games of entrants that have finished.

    `words` is each game's secret, and then the other allowed words.
    """
    games = [game for entrant in entrants for each in entrant.rounds for game in each.games]
    secrets = list(challenge.games.values())
    words = [*secrets, *sorted({*challenge.rules.guesses} - {*secrets})]
    alphabet = "".join(sorted({*"".join(words)}))
    causes = sorted({str(game.forfeit) for game in games if game.unplayed})
    numbers = {word: number for number, word in enumerate(words, 1)}
    forfeits = {cause: number for number, cause in enumerate(causes, len(words) + 1)}

    def pack_round(played: Iterable[PlayedGame]) -> dict[str, Any]:
        by_key = {game.key: game for game in played}
        in_order = [by_key[key] for key in challenge.games]
        moves = [move for game in in_order for move in _moves(game, numbers, forfeits)]
        first: dict[History, tuple[int, int]] = {}
        is_tree = all(
            first.setdefault(history, (move, secret))[0] == move for history, move, secret in moves
        )
        given = first.values() if is_tree else [(move, secret) for _, move, secret in moves]
        lost = [number for number, game in enumerate(in_order) if not game.solved]
        return {
            "isTree": is_tree,
            "moves": _as_text(0 if move == secret else move for move, secret in given),
            # Listed apart, so that finding who lost a word does not take unpacking every round.
            "lostGaps": _as_text(later - earlier for earlier, later in pairwise([0, *lost])),
        }

    return {
        "digits": _DIGITS,
        "alphabet": alphabet,
        "length": challenge.rules.length,
        "words": _as_text(_steps(words, alphabet)),
        "causes": list(map(printable_lines, causes)),
        "secretCount": len(secrets),
        "dates": list(challenge.games) if challenge.days else [],
        "limit": challenge.rules.max_guesses,
        "entrants": [[pack_round(each.games) for each in entrant.rounds] for entrant in entrants],
    }


def _steps(words: Sequence[str], alphabet: str) -> Iterator[int]:
    digits, base = {letter: digit for digit, letter in enumerate(alphabet)}, len(alphabet)
    numbers = [reduce(lambda high, low: high * base + digits[low], word, 0) for word in words]
    # Days are in no order, so a step may go round past the last number.
    return ((later - earlier) % base ** len(words[0]) for earlier, later in pairwise([0, *numbers]))


def _moves(
    game: PlayedGame, numbers: dict[str, int], forfeits: dict[str, int]
) -> Iterator[tuple[History, int, int]]:
    """Each position of the game, with the numbers of its move and of the secret."""
    history, secret = game.history, numbers[game.secret]
    for row, guess in enumerate(game.guesses):
        yield history[:row], numbers[guess], secret
    if game.unplayed:
        yield history, forfeits[str(game.forfeit)], secret


def _as_text(numbers: Iterable[int]) -> str:
    """Each number takes as few digits as it needs, the lowest first."""
    text = []
    for number in numbers:
        while number >= _BASE:
            number, digit = divmod(number, _BASE)
            text.append(_DIGITS[_BASE + digit])
        text.append(_DIGITS[number])
    return "".join(text)
