"""Finished games, and whether a set of them is honest play."""

from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple, Self

from arena.errors import VerificationError
from arena.faults import Fault, FaultKind
from arena.game.feedback import History, compare, where
from arena.game.rules import Rules, why_illegal
from arena.wording import nor_more

Moves = dict[History, str]
"""Each position, with the guess that was played there."""


class PlayedGame(NamedTuple):
    """The guesses that were played against one secret."""

    secret: str
    guesses: tuple[str, ...]
    unplayed: int = 0
    """The guesses that were left when it was forfeited."""
    forfeit: Fault | None = None
    """Why it was forfeited."""
    refused: int = 0
    """How many illegal guesses were offered."""
    date: str | None = None
    """On real days: its ISO date."""

    @classmethod
    def from_words(cls, words: Sequence[str], limit: int) -> Self:
        """The reverse of `words`. Guesses past the limit are left out."""
        guesses = tuple(words[:limit])
        if "" not in guesses:
            return cls(words[-1], guesses)
        return cls(words[-1], guesses[: guesses.index("")], limit - guesses.index(""))

    @property
    def key(self) -> str:
        """What tells it from the other games of its round."""
        return self.date or self.secret

    @property
    def solved(self) -> bool:
        return not self.unplayed and self.guesses[-1] == self.secret

    @property
    def ended_in_fault(self) -> bool:
        """Whether it was forfeited by an error or a time-out, and not by an illegal guess."""
        return self.forfeit is not None and self.forfeit.kind is not FaultKind.ILLEGAL_GUESS

    @property
    def score(self) -> int:
        """The number of guesses. A lost game counts one more than the limit."""
        secret, guesses, unplayed, _, _, _ = self
        return len(guesses) + (unplayed + 1 if unplayed else guesses[-1] != secret)

    @property
    def words(self) -> tuple[str, ...]:
        """The game as files list it: the guesses, a blank for each unplayed one, and the secret
        last even if it was not found."""
        return self.guesses if self.solved else (*self.guesses, *[""] * self.unplayed, self.secret)

    @property
    def history(self) -> History:
        return tuple((guess, compare(self.secret, guess)) for guess in self.guesses)


def secrets_played(games: Iterable[PlayedGame]) -> set[str]:
    """The secrets of these games. It raises if one has several."""
    played = set()
    for game in games:
        if game.secret in played:
            raise VerificationError(f'the secret "{game.secret}" has more than one game.')
        played.add(game.secret)
    return played


def require_secrets(played: Container[str], secrets: Iterable[str]) -> None:
    if missing := [secret for secret in secrets if secret not in played]:
        others = nor_more("have", missing)
        raise VerificationError(f'the secret "{missing[0]}" has no game{others}.')


def replay_games(games: Iterable[PlayedGame], rules: Rules) -> tuple[Moves, str | None]:
    """The moves behind these games, which must be legal, and where they are first not consistent.

    Games are consistent if one history always got the same guess. A player who knew each secret
    cannot manage that and gain by it.
    """
    moves: Moves = {}
    first_seen_in: dict[History, str] = {}
    inconsistency = None
    for secret, guesses, unplayed, *_ in games:
        history: History = ()
        for number, guess in enumerate(guesses, 1):
            fault = None
            if history not in moves:
                moves[history], first_seen_in[history] = guess, secret
                fault = why_illegal(rules, history, guess)
            elif moves[history] != guess:
                fault = why_illegal(rules, history, guess)
                inconsistency = inconsistency or (
                    f'the game for "{secret}" is wrong {where(history)}: it plays "{guess}" where '
                    f'the game for "{first_seen_in[history]}" plays "{moves[history]}". With the '
                    "same clues, that takes knowing the secret, or else chance or state that "
                    "differs from game to game."
                )
            if len(secret) != rules.length:
                fault = f"its secret does not have {rules.length} letters."
            elif guess == secret and number < len(guesses) + unplayed:
                fault = "it goes on after the secret is found."
            if fault:
                raise VerificationError(
                    f'the game for "{secret}" is wrong {where(history)}: {fault}'
                )
            history += ((guess, compare(secret, guess)),)
    return moves, inconsistency


def guesses_after(history: History, games: Iterable[PlayedGame]) -> list[str]:
    """The different guesses that these games played after this history, sorted."""
    rows = len(history)
    reaching = (game for game in games if game.history[:rows] == history)
    return sorted({game.guesses[rows] for game in reaching if len(game.guesses) > rows})


def first_inconsistency(games: Iterable[PlayedGame], moves: Moves | None = None) -> History | None:
    """A history that got different guesses in two of these games; None if they are consistent.

    `moves` are those of earlier games, and these games' are added to them.
    """
    moves = {} if moves is None else moves
    for game in games:
        history = game.history
        for number, guess in enumerate(game.guesses):
            if moves.setdefault(history[:number], guess) != guess:
                return history[:number]
    return None
