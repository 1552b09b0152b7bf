"""Another program's file of games, playing as a strategy."""

from __future__ import annotations

from collections.abc import Container, Iterable
from typing import TYPE_CHECKING

from arena.challenges.challenge import Challenge
from arena.errors import InputError, MoveError, PluginError, VerificationError
from arena.files import decode_text, read_bytes
from arena.game.games import Moves, PlayedGame, distinct_secrets, replay_games, require_secrets
from arena.game.games_formats import read_games
from arena.game.rules import Rules
from arena.plugins.sources import File, Source, strategy_source_of
from arena.plugins.strategy_options.opener import OPENER
from arena.sandbox.paths import path_in_this_process
from arena.wording import option

if TYPE_CHECKING:
    from arena.game.turn import Turn


# Users see this docstring's first line, as the strategy's description.
class GamesFile:
    """Replay the games in a file from another program."""

    def __init__(self, data: bytes) -> None:
        """Parse the bytes of another program's file of games, so that it can play as a strategy.

        The games are checked later, once the rules are known, and their moves are then kept for
        those rules.
        """
        self._moves_by_rules: dict[Rules, Moves] = {}
        try:
            self._words_of_games = read_games(decode_text(data))
        except InputError as error:
            raise PluginError(f"the file {error}") from None

    def check_games(
        self, rules: Rules, secrets: Iterable[str], allow_inconsistent: bool = False
    ) -> dict[str, PlayedGame]:
        """Raise `VerificationError` unless the file's games obey the rules and cover the secrets.

        Games are consistent if they make the same guess at the same position. Their moves are then
        kept, to be replayed one by one, and the result is empty. No function could replay
        inconsistent games, so those are an error too, unless `allow_inconsistent`: then they are
        returned, by secret.
        """
        try:
            games = [
                PlayedGame.from_words(words, rules.max_guesses) for words in self._words_of_games
            ]
            secrets_in_file = distinct_secrets([game.secret for game in games])
            moves, inconsistency = replay_games(games, rules)
            require_secrets(secrets_in_file, secrets)
        except VerificationError as error:
            raise VerificationError(
                f"{error} Mend the file, or name the rules that it was made for."
            ) from None

        if not inconsistency:
            self._moves_by_rules[rules] = moves
            return {}
        if not allow_inconsistent:
            raise VerificationError(
                f"{inconsistency} If you trust its author, score it with "
                f"{option('allow_inconsistent', True)}, and its row will be marked."
            )
        return {game.secret: game for game in games}

    def __call__(self, turn: Turn) -> str:
        """Return the guess that the file's games make at the turn's position."""
        if turn.rules not in self._moves_by_rules:
            self.check_games(turn.rules, secrets=())  # this also fills `_moves_by_rules`
        if guess := self._moves_by_rules[turn.rules].get(turn.history):
            return guess
        raise MoveError("no game in the file reaches this position, so it has no guess for it.")


def read_games_file(file: File) -> GamesFile:
    """Read a file of games from its snapshot if it has one, and else from the disk."""
    data = file.code.get(file.path) or read_bytes(path_in_this_process(file.path))
    return GamesFile(data)


def inconsistent_games(
    source: Source, options: Container[str], challenge: Challenge, allow: bool
) -> dict[str, PlayedGame]:
    """Check a file of games against a challenge, and return its games if they are inconsistent.

    No strategy could replay such games, so the caller scores them as they are. They are an error
    unless `allow` is true. The result is empty for consistent games, and for any other kind of
    source. No plugin's code runs, so the referee may call this in its own process. `options` are
    the names of the entrant's options, as such games cannot be given an opener.
    """
    file = strategy_source_of(source)
    if not isinstance(file, File) or file.is_python:
        return {}

    games = read_games_file(file).check_games(challenge.rules, challenge.secrets, allow)
    if games and OPENER in options:
        raise InputError("its games are not consistent, so they cannot follow an opener.")
    return games
