"""Finished games, and whether a set of them is honest play."""

from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple, Self

from arena.errors import VerificationError
from arena.game.feedback import History, compare, where
from arena.game.rules import Rules, why_illegal

Moves = dict[History, str]
"""Each position, with the guess that was played there."""


class Game(NamedTuple):
    """The guesses that were played against one secret."""

    secret: str
    guesses: tuple[str, ...]

    @classmethod
    def from_words(cls, words: Sequence[str], limit: int) -> Self:
        """The reverse of `words`. Guesses past the limit are left out."""
        return cls(words[-1], tuple(words[:limit]))

    @property
    def solved(self) -> bool:
        return self.guesses[-1] == self.secret

    @property
    def score(self) -> int:
        """The number of guesses. A lost game counts one more."""
        return len(self.guesses) + (self.guesses[-1] != self.secret)

    @property
    def words(self) -> tuple[str, ...]:
        """The game as files list it: the guesses, and the secret last even if it was not found."""
        return self.guesses if self.solved else (*self.guesses, self.secret)


def secrets_played(games: Iterable[Game]) -> set[str]:
    """The secrets of these games. It raises if one has several."""
    played = set()
    for game in games:
        if game.secret in played:
            raise VerificationError(f'the secret "{game.secret}" has more than one game.')
        played.add(game.secret)
    return played


def require_secrets(played: Container[str], secrets: Iterable[str]) -> None:
    if missing := [secret for secret in secrets if secret not in played]:
        others = f" (nor have {len(missing) - 1:,} more)" if missing[1:] else ""
        raise VerificationError(f'the secret "{missing[0]}" has no game{others}.')


def replay_games(games: Iterable[Game], rules: Rules) -> Moves:
    """The moves behind these games, if one player who knew no secret could have made them all."""
    moves: Moves = {}
    first_seen_in: dict[History, str] = {}
    for secret, guesses in games:
        history: History = ()
        for number, guess in enumerate(guesses, 1):
            fault = None
            if history not in moves:
                moves[history], first_seen_in[history] = guess, secret
                fault = why_illegal(rules, history, guess)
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
