"""`Game`: one game, a move at a time, for a notebook or a training loop."""

import os
import random
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Unpack

from arena.errors import InputError
from arena.game.challenge import Challenge
from arena.game.challenge_setup import as_secret, set_up_without_days
from arena.game.feedback import History, compare
from arena.game.rules import Rules
from arena.game.turn import Turn, following, refusing, replay
from arena.library.start_and_strategy import first_turn
from arena.options import GameOptions, checked_options
from arena.search.solver import Solution, best_and_played, solve
from arena.tournament import referee
from arena.tournament.replies import Reply, game_of

_LISTS = "answers", "guesses", "secrets"
_REMEMBERED = 1 << 15  # positions, and as many moves


@dataclass(frozen=True)
class Move:
    """What `Game.play` made of a word: a `guess` and its `feedback`, or why it was `refused`."""

    guess: str | None
    feedback: str | None
    refused: str | None
    _rules: Rules = field(repr=False)
    _history: History = field(repr=False)

    @cached_property
    def cost(self) -> float | None:
        """The guesses a game that it gives away against best play; None if it was refused."""
        return _cost(self._rules, self._history, self.guess) if self.guess else None


class Game:
    """One game, which the tournament's referee judges a move at a time."""

    def __init__(
        self,
        secret: str | None = None,
        *,
        round: int = 1,
        past: Iterable[str] = (),
        **keywords: Unpack[GameOptions],
    ) -> None:
        """It takes `retries`, and the keywords of `start`. With no secret it draws one, by `seed`
        if that is given."""
        given = {keyword: value for keyword, value in keywords.items() if value is not None}
        options = checked_options(GameOptions, given)
        seed, self._retries, challenge = options["seed"], options["retries"], _challenge(options)
        if secret is None:
            chance = random.Random(f"secret {seed}") if "seed" in given else random.SystemRandom()
            secret = chance.choice(challenge.secrets)
        self.secret: str = as_secret(str(secret), challenge.rules)
        self.turn: Turn = first_turn(challenge.rules, seed, round, past)
        """What a strategy would be shown now."""
        self.score: int | None = None
        """Once it is over: the guesses played, or for a lost game one more than the limit."""
        self._open: list[referee.Open] = [((), (), (self.secret,))]

    @property
    def over(self) -> bool:
        return not self._open

    @property
    def solved(self) -> bool:
        return self.turn.solved

    def play(self, word: str | None) -> Move:
        """An illegal word, or None, is refused. With no retry left, that loses the game."""
        if self.over:
            raise InputError("This game is over. Begin another with arena.Game().")
        if not isinstance(word, str | None):
            raise InputError(f"play() takes a word or None, not {word!r:.60}.")
        text, rules, history = str(word or ""), self.turn.rules, self.turn.history
        referee.judge(reply := Reply(text), rules, history)
        ended, self._open = referee.outcome(self._open[0], reply, rules, self._retries)
        for _, said in ended:
            self.score = game_of(self.secret, said, rules).score
        if not reply.guess:
            self.turn = refusing(self.turn, text, str(reply.refused))
            return Move(None, None, reply.refused, rules, history)
        self.turn = following(self.turn, reply.guess, compare(self.secret, reply.guess))
        return Move(*self.turn.history[-1], None, rules, history)

    def __repr__(self) -> str:
        rows = ", ".join(map(" ".join, self.turn.history)) or "no guess"
        return f"<Game: {rows}{f'; score {self.score}' * self.over}>"


def _challenge(options: GameOptions) -> Challenge:
    """Reading the lists takes longer than many games do, so it is done again only for new ones."""
    values: dict[str, Any] = {**options, "seed": options["seed"] if options["sample"] else 0}
    versions = []
    for role in _LISTS:
        if isinstance(source := values[role], str | os.PathLike):
            with suppress(OSError, ValueError):  # it may be a shipped list's name
                file = Path(source).stat()
                versions.append((file.st_ino, file.st_size, file.st_ctime_ns, file.st_mtime_ns))
        elif isinstance(source, Iterable):
            values[role] = tuple(source)
    try:
        hash(key := tuple(values.items()))
    except TypeError:
        return set_up_without_days(options, "Game")
    return _set_up(key, *versions)


@lru_cache(maxsize=8)
def _set_up(options: tuple[tuple[str, Any], ...], *_versions: object) -> Challenge:
    return set_up_without_days(checked_options(GameOptions, dict(options)), "Game")


@lru_cache(maxsize=_REMEMBERED)
def _cost(rules: Rules, history: History, guess: str) -> float:
    turn = replay(first_turn(rules), history)
    best, played = best_and_played(turn, guess, _best(rules, history))
    return (played.total - best.total) / len(turn.candidates)


@lru_cache(maxsize=_REMEMBERED)
def _best(rules: Rules, history: History) -> Solution:
    return solve(replay(first_turn(rules), history))
