"""Another program's file of games, playing as a strategy."""

from __future__ import annotations

from collections.abc import Container, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from arena.challenges.challenge import Challenge
from arena.errors import InputError, MoveError, PluginError, VerificationError
from arena.files import decode, read_bytes
from arena.game.games import Moves, PlayedGame, replay_games, require_secrets, secrets_played
from arena.game.games_formats import is_nested_tree, read_games
from arena.game.rules import Rules
from arena.plugins.options import OPENER
from arena.plugins.sources import File, Source, base_of
from arena.sandbox import as_found_here
from arena.wording import option

if TYPE_CHECKING:
    from arena.game.turn import Turn

_PROGRAMS = {".c", ".cpp", ".cs", ".exe", ".go", ".hs", ".jar", ".java", ".jl", ".js", ".kt"}
_PROGRAMS |= {".lua", ".mjs", ".php", ".pl", ".r", ".rb", ".rs", ".sh", ".swift", ".ts"}
_MAY_EXPORT_A_TREE = {".js", ".mjs", ".ts"}


def is_program(path: Path) -> bool:
    """Whether its name says so. A JavaScript file that only exports a tree is none."""
    if path.suffix.lower() in _MAY_EXPORT_A_TREE:
        with suppress(InputError):
            return not is_nested_tree(decode(read_bytes(path)))
    return path.suffix.lower() in _PROGRAMS


class GamesFile:
    """Replay the games in a file from another program."""

    def __init__(self, data: bytes) -> None:
        self._moves: dict[Rules, Moves] = {}
        try:
            self._games = read_games(decode(data))
        except InputError as error:
            raise PluginError(f"the file {error}") from None

    def check_games(
        self, rules: Rules, secrets: Iterable[str], allow_inconsistent: bool = False
    ) -> dict[str, PlayedGame]:
        """Raise unless the games are honest play under these rules, and cover these secrets.

        If no function could play them and that is allowed, it returns them, by secret.
        """
        try:
            games = [PlayedGame.from_words(words, rules.max_guesses) for words in self._games]
            played = secrets_played(games)
            moves, inconsistency = replay_games(games, rules)
            require_secrets(played, secrets)
        except VerificationError as error:
            raise VerificationError(
                f"{error} Mend the file, or name the rules that it was made for."
            ) from None
        if not inconsistency:
            self._moves[rules] = moves
            return {}
        if not allow_inconsistent:
            raise VerificationError(
                f"{inconsistency} If you trust its author, score it with "
                f"{option('allow_inconsistent', True)}, and its row will be marked."
            )
        return {game.secret: game for game in games}

    def __call__(self, turn: Turn) -> str:
        if turn.rules not in self._moves:
            self.check_games(turn.rules, ())
        if guess := self._moves[turn.rules].get(turn.history):
            return guess
        raise MoveError("no game in the file reaches this position, so it has no guess for it.")


def open_games(file: File) -> GamesFile:
    return GamesFile(file.code.get(file.path) or read_bytes(as_found_here(file.path)))


def inconsistent_games(
    source: Source, options: Container[str], challenge: Challenge, allow: bool
) -> dict[str, PlayedGame]:
    """What `check_games` gives if the source is a file of games, which runs no code."""
    file = base_of(source)
    if not isinstance(file, File) or file.is_python:
        return {}
    games = open_games(file).check_games(challenge.rules, challenge.secrets, allow)
    if games and OPENER in options:
        raise InputError("its games are not consistent, so they cannot follow an opener.")
    return games
