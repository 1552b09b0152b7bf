"""Games as evidence: how one is written down, and whether a set of them is honest play.

A game is a line: its guesses joined by commas. The secret comes last, so in a lost game it is
one word past the limit, and a line's number of words is always its score.
"""

from collections.abc import Iterable, Sequence

from arena.errors import VerificationError
from arena.game.feedback import History, compare, where
from arena.game.rules import Rules, objection

Games = dict[str, tuple[str, ...]]
"""Each secret, with the guesses that were played against it."""
Moves = dict[History, str]
"""Each position, with the guess that was played there."""


def to_line(secret: str, guesses: Sequence[str]) -> str:
    return ",".join(guesses if guesses[-1] == secret else (*guesses, secret))


def score(line: str) -> int:
    return line.count(",") + 1


def to_games(lines: Iterable[str], limit: int) -> Games:
    """The games of these lines, each cut at the limit. No secret may come twice."""
    games = {}
    for line in lines:
        words = line.split(",")
        if words[-1] in games:
            raise VerificationError(f'the secret "{words[-1]}" has more than one game.')
        games[words[-1]] = tuple(words[:limit])
    return games


def require_secrets(games: Games, secrets: Iterable[str]) -> None:
    if missing := [secret for secret in secrets if secret not in games]:
        others = f" (nor have {len(missing) - 1:,} more)" if missing[1:] else ""
        raise VerificationError(f'the secret "{missing[0]}" has no game{others}.')


def replay_games(games: Games, rules: Rules) -> Moves:
    """The moves behind these games, if one player who knew no secret could have made them all."""
    moves: Moves = {}
    first_seen_in: dict[History, str] = {}
    for secret, guesses in games.items():
        history: History = ()
        for number, guess in enumerate(guesses, 1):
            fault = None
            if history not in moves:
                moves[history], first_seen_in[history] = guess, secret
                fault = objection(rules, history, guess)
            elif moves[history] != guess:
                fault = (
                    f'it plays "{guess}" where the game for "{first_seen_in[history]}" plays '
                    f'"{moves[history]}". With the same clues, that takes knowing the secret.'
                )
            if len(secret) != rules.length:
                fault = f"its secret does not have {rules.length} letters."
            elif guess == secret and number < len(guesses):
                fault = "it goes on after the secret is found."
            if fault:
                raise VerificationError(
                    f'the game for "{secret}" is wrong {where(history)}: {fault}'
                )
            history += ((guess, compare(secret, guess)),)
    return moves
