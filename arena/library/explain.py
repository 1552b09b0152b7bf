"""`explain`: one game of a strategy, move by move, beside best play."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import log2
from typing import Any, Unpack

from arena.errors import InputError, MoveError
from arena.game.challenge_setup import as_date, as_secret, set_up
from arena.game.feedback import compare, where
from arena.game.notes import Notes
from arena.game.turn import Past, RandomSource, Turn, opening, take_notes
from arena.library import Details, as_plain, ignore
from arena.library.sandboxing import confinement_of, ready_for_one_game
from arena.options import ExplainOptions, checked_options
from arena.plugins.loaded_entrant import Contestant, ask
from arena.plugins.resolving import Wanted, find_one
from arena.search.solver import best_and_played
from arena.wording import option


def explain(
    entrant: Wanted,
    word: str | None = None,
    *,
    _details: Details["Explanation"] = ignore,
    **keywords: Unpack[ExplainOptions],
) -> dict[str, Any]:
    """The game for a word or a date, move by move. Unless it is confined, it runs here."""
    options = checked_options(ExplainOptions, keywords)
    day, number = options["date"], options["round"]
    if bool(word) == bool(day) or options["days"] is not None or (word and options["puzzles"]):
        raise InputError(
            f"Name one game: a word, or a real day with {option('date', '2024-01-31')}."
        )
    key = options["days"] = str(as_date(day, "date")) if day else None
    challenge = set_up(options)
    secret = challenge.games[key] if key else as_secret(str(word), challenge.rules)
    found = find_one(entrant, challenge.rules, confinement_of(options, challenge.rules))
    strategy = ready_for_one_game(found, options)
    source = RandomSource(options["seed"], number)
    start = opening(challenge.rules, source, Past(challenge.past_of(key)))
    _details(game := Explanation(strategy, start, secret, key, options["retries"]))
    return as_plain(game.as_data())


@dataclass(frozen=True)
class ExplainedMove:
    """One guess, what it told, and what it cost against the best one."""

    guess: str
    feedback: str
    candidates: int
    left: tuple[str, ...]
    """The candidates after this move."""
    bits: float | None
    """The information gained; None where no listed answer fits any more."""
    best: str
    """The guess itself if no better one was found."""
    regret: int
    """Guesses given away, summed over the candidates."""
    extra_losses: int
    proven: bool
    refused: tuple[tuple[str, str], ...]
    """The replies that came before it, and why each was not played."""
    notes: Notes
    cost: float
    """The regret in guesses a game."""


class Explanation:
    """One game of a strategy, played as its moves are asked for."""

    def __init__(
        self, strategy: Contestant, start: Turn, secret: str, day: str | None, retries: int
    ) -> None:
        self.day = day
        self.name, self.secret, self.rules = strategy.__name__, secret, start.rules
        self._strategy, self._turn = strategy, start
        self._retries = retries if strategy.yields else None
        self.moves: list[ExplainedMove] = []

    @property
    def solved(self) -> bool:
        return self._turn.solved

    def notes_of_failed_move(self) -> Notes:
        return take_notes(self._turn)

    def play(self) -> Iterator[ExplainedMove]:
        """The remaining moves as they are made. The strategy's own exceptions pass through."""
        with self._strategy.playing() as player:
            while (turn := self._turn).guesses_left and not turn.solved:
                try:
                    guess, asked = ask(player, turn, self._retries)
                except MoveError as error:
                    raise MoveError(f"{self.name} failed {where(turn.history)}: {error}") from None
                self._turn = turn.after(guess, compare(self.secret, guess))
                self.moves.append(move := _beside_best_play(turn, self._turn, asked.refused))
                yield move

    def as_data(self) -> dict[str, Any]:
        """The whole game, which is first played to its end."""
        list(self.play())
        moves = [vars(move) | {"left": len(move.left)} for move in self.moves]
        game = {"strategy": self.name, "secret": self.secret, "solved": self.solved, "moves": moves}
        return game | {"date": self.day} if self.day else game


def _beside_best_play(
    turn: Turn, following: Turn, refused: tuple[tuple[str, str], ...]
) -> ExplainedMove:
    guess, feedback = following.history[-1]
    best, played = best_and_played(turn, guess)
    narrowed = following.candidates[0] in turn.candidates
    return ExplainedMove(
        guess=guess,
        feedback=feedback,
        candidates=len(turn.candidates),
        left=following.candidates,
        bits=round(log2(len(turn.candidates) / len(following.candidates)), 3) if narrowed else None,
        best=best.guess,
        regret=played.total - best.total,
        extra_losses=played.lost - best.lost,
        proven=best.proven,
        refused=refused,
        notes=take_notes(turn),
        cost=(played.total - best.total) / len(turn.candidates),
    )
