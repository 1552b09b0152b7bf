"""Finished games, and the checks that a set of them is legal and consistent play."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple, Self

from arena.errors import VerificationError
from arena.faults import Fault
from arena.game.feedback import History, compare, describe_position
from arena.game.rules import Rules, why_illegal
from arena.wording import nor_more

Moves = dict[History, str]
"""Each position, with the guess that was played there."""


class PlayedGame(NamedTuple):
    """The guesses that were played against one secret."""

    secret: str
    guesses: tuple[str, ...]
    unplayed: int = 0
    """How many guesses were left when the game was forfeited; 0 if it was played out."""
    forfeit: Fault | None = None
    """Why the game was forfeited."""
    refused: int = 0
    """How many illegal guesses were offered."""
    date: str | None = None
    """On real days, the game's ISO date."""

    @classmethod
    def from_words(cls, words: Sequence[str], limit: int) -> Self:
        """A game from the form that files list: its guesses, with the secret as the last word.

        `limit` is the most guesses that a game allows, so a word after those is a secret that was
        not found. A blank word stands for a guess that was left unplayed by a forfeit.
        """
        secret = words[-1]
        guesses = tuple(words[:limit])
        if "" not in guesses:
            return cls(secret, guesses)
        played = guesses.index("")
        return cls(secret, guesses[:played], unplayed=limit - played)

    @property
    def key(self) -> str:
        """What tells this game from the others of its round: its date, or else its secret."""
        return self.date or self.secret

    @property
    def solved(self) -> bool:
        """Whether the secret was found. A forfeited game, with guesses unplayed, never counts."""
        return not self.unplayed and self.guesses[-1] == self.secret

    @property
    def ended_in_fault(self) -> bool:
        """Whether the game was forfeited by an error or a time-out, and not by a refused reply."""
        return self.forfeit is not None and not self.forfeit.kind.is_refusal

    @property
    def score(self) -> int:
        """The number of guesses. A lost or forfeited game counts one more than a game allows."""
        guesses = self.guesses
        # `unplayed` is how many guesses were left at a forfeit, and 0 for any other game.
        if self.unplayed or guesses[-1] != self.secret:
            max_guesses = len(guesses) + self.unplayed
            return max_guesses + 1
        return len(guesses)

    @property
    def words(self) -> tuple[str, ...]:
        """The game in the form that files list.

        That is the guesses, a blank for each unplayed one, and the secret last even if it was not
        found. A game forfeited after one guess of three is ("crane", "", "", "moist").
        """
        if self.solved:
            return self.guesses
        blanks = [""] * self.unplayed
        return (*self.guesses, *blanks, self.secret)

    @property
    def repeated_guess(self) -> str | None:
        """A word that was played more than once in the game. That is legal, but never meant."""
        if len(set(self.guesses)) == len(self.guesses):
            return None
        return max(self.guesses, key=self.guesses.count)

    @property
    def history(self) -> History:
        """Each guess of the game, with the feedback that it got."""
        return tuple((guess, compare(self.secret, guess)) for guess in self.guesses)


class ReplayedGames(NamedTuple):
    """What replaying some games has shown."""

    moves: Moves
    """The guess at each position, from the first game that reached it."""
    inconsistency: str | None
    """A message about the first position that got two different guesses, if any did."""


def distinct_secrets(secrets: Sequence[str]) -> set[str]:
    """The secrets of some games, as a set. Raises VerificationError if one has several games."""
    distinct = set(secrets)
    if len(distinct) < len(secrets):
        repeated = next(secret for secret, count in Counter(secrets).items() if count > 1)
        raise VerificationError(f'the secret "{repeated}" has more than one game.')
    return distinct


def require_secrets(played: Container[str], secrets: Iterable[str]) -> None:
    """Raise VerificationError unless each of `secrets` is in `played`, those that have games."""
    missing = [secret for secret in secrets if secret not in played]
    if missing:
        others = nor_more("have", missing)
        raise VerificationError(f'the secret "{missing[0]}" has no game{others}.')


def replay_games(games: Iterable[PlayedGame], rules: Rules) -> ReplayedGames:
    """Replay finished games guess by guess, to collect the moves and check for consistency.

    Games are consistent if one history always got the same guess, so that an honest player could
    have played them all. The first inconsistency is returned as a message. A game that breaks the
    rules raises VerificationError.
    """
    moves: Moves = {}
    first_secret_at: dict[History, str] = {}
    inconsistency = None
    word_length = rules.length
    for game in games:
        secret = game.secret
        # Only the last guess may be the secret. A forfeit leaves guesses unplayed, and counting
        # those means that none of a forfeited game's guesses may be.
        last_number = len(game.guesses) + game.unplayed
        history: History = ()
        if game.guesses and len(secret) != word_length:
            problem = f"its secret does not have {word_length} letters."
            raise VerificationError(_wrong_game_message(secret, history, problem))

        for number, guess in enumerate(game.guesses, 1):
            if guess == secret and number < last_number:
                problem = "it goes on after the secret is found."
                raise VerificationError(_wrong_game_message(secret, history, problem))

            earlier_guess = moves.get(history)
            if guess != earlier_guess:  # an earlier game's move is known to be legal
                if reason := why_illegal(rules, history, guess):
                    raise VerificationError(_wrong_game_message(secret, history, reason))
                if earlier_guess is None:
                    moves[history] = guess
                    first_secret_at[history] = secret
                elif inconsistency is None:
                    problem = (
                        f'it plays "{guess}" where the game for "{first_secret_at[history]}" plays '
                        f'"{earlier_guess}". With the same clues, that takes knowing the secret, '
                        "or else chance or state that differs from game to game."
                    )
                    inconsistency = _wrong_game_message(secret, history, problem)
            if number < last_number:  # no position follows the last guess
                history += ((guess, compare(secret, guess)),)
    return ReplayedGames(moves, inconsistency)


def _wrong_game_message(secret: str, history: History, problem: str) -> str:
    """A message that says which game has a problem, at which position, and what it is."""
    return f'the game for "{secret}" is wrong {describe_position(history)}: {problem}'


def guesses_after(history: History, games: Iterable[PlayedGame]) -> list[str]:
    """The different guesses that these games played straight after this history, sorted.

    There are several only where an entrant was not consistent, and a remark then quotes them.
    """
    depth = len(history)
    guesses = set()
    for game in games:
        if game.history[:depth] == history and len(game.guesses) > depth:
            guesses.add(game.guesses[depth])
    return sorted(guesses)


def first_inconsistency(games: Iterable[PlayedGame], moves: Moves | None = None) -> History | None:
    """A history that got different guesses in two of these games; None if they are consistent.

    To check games as they come in, pass the same dict as `moves` each time. The games are compared
    with the moves in it, and their own moves are added to it.
    """
    if moves is None:
        moves = {}
    for game in games:
        history: History = ()
        for guess in game.guesses:
            first_guess_here = moves.setdefault(history, guess)
            if guess != first_guess_here:
                return history
            if guess != game.secret:  # no position follows a win, so its feedback is not needed
                history += ((guess, compare(game.secret, guess)),)
    return None
