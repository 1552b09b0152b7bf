"""The work of `explain`: one game of a strategy, with each move set beside the best one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NotRequired, TypedDict

from arena.challenges.from_options import checked_secret, set_up_challenge
from arena.days.day_names import checked_day
from arena.errors import InputError, MoveError
from arena.game.feedback import compare, describe_position
from arena.game.moves import bits_gained
from arena.game.notes import Notes
from arena.game.turn import Turn
from arena.game.turn_inputs import Past, RandomSource
from arena.game.turn_internals import opening_turn, take_notes
from arena.matches.single_game import ready_for_one_game
from arena.options import ExplainOptions
from arena.plugins.asking import ask_for_guess
from arena.plugins.loaded_entrant import PlayableEntrant
from arena.plugins.selection import EntrantArgument, select_one_entrant
from arena.search.solver import best_and_played
from arena.tournament.confinement import confinement_of
from arena.wording import option


class ExplainedMoveDict(TypedDict):
    """An `ExplainedMove` as users get it. `left` is only the number of words."""

    guess: str
    feedback: str
    candidates: int
    left: int
    bits: float | None
    best: str
    regret: int
    extra_losses: int
    proven: bool
    refused: list[list[str]]
    notes: Notes
    cost: float


class ExplanationDict(TypedDict):
    """What `arena.explain` returns, and `arena explain --format json` prints."""

    strategy: str
    secret: str
    solved: bool
    moves: list[ExplainedMoveDict]
    date: NotRequired[str]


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
    """The best guess, which is the guess itself if no better one was found."""
    regret: int
    """Guesses given away, summed over the candidates."""
    extra_losses: int
    proven: bool
    refused: tuple[tuple[str, str], ...]
    """The replies that came before the guess, and why each was not played."""
    notes: Notes

    @property
    def cost(self) -> float:
        """The guesses that this move gives away against best play, as a mean over candidates."""
        return self.regret / self.candidates

    def as_dict(self) -> ExplainedMoveDict:
        """The move as plain data for `arena.explain`. `left` becomes the number of candidates."""
        return {
            "guess": self.guess,
            "feedback": self.feedback,
            "candidates": self.candidates,
            "left": len(self.left),
            "bits": self.bits,
            "best": self.best,
            "regret": self.regret,
            "extra_losses": self.extra_losses,
            "proven": self.proven,
            "refused": [[reply, reason] for reply, reason in self.refused],
            "notes": self.notes,
            "cost": self.cost,
        }


class Explanation:
    """One game of a strategy, which is played as its moves are asked for."""

    def __init__(
        self, strategy: PlayableEntrant, start: Turn, secret: str, day: str | None, retries: int
    ) -> None:
        """Set up a game against `secret` from the opening turn `start`, for `play` to play.

        `day` is the puzzle's date if it is a real day's, and is only shown. `retries` is how many
        more tries a generator gets after an illegal guess.
        """
        self.name = strategy.__name__
        self.secret = secret
        self.day = day
        self.rules = start.rules
        self._strategy = strategy
        self._turn = start
        # A function is never asked again, which None stands for.
        self._retries = retries if strategy.yields else None

    @property
    def solved(self) -> bool:
        return self._turn.solved

    def play(self) -> Iterator[ExplainedMove]:
        """Play the game, and yield each move as it is made, judged against best play.

        An illegal guess with no retry left raises `MoveError`. The strategy's own exceptions pass
        through, so that its author gets their traceback.
        """
        with self._strategy.playing() as strategy:
            while self._turn.guesses_left and not self._turn.solved:
                before = self._turn
                try:
                    guess, answered_turn = ask_for_guess(strategy, before, self._retries)
                except MoveError as error:
                    raise MoveError(
                        f"{self.name} failed {describe_position(before.history)}: {error}"
                    ) from None
                self._turn = before.after(guess, compare(self.secret, guess))
                # `answered_turn.refused` has the illegal replies that came before this guess.
                yield _beside_best_play(before, self._turn, answered_turn.refused)

    def take_notes_of_failed_move(self) -> Notes:
        """Remove and return what the strategy recorded with `turn.note` in the move that failed.

        Call it after `play` has raised, to show the author those values beside the error.
        """
        return take_notes(self._turn)

    def as_dict(self, moves: Iterable[ExplainedMove]) -> ExplanationDict:
        """The finished game as users get it, given the moves that `play` has yielded."""
        game: ExplanationDict = {
            "strategy": self.name,
            "secret": self.secret,
            "solved": self.solved,
            "moves": [move.as_dict() for move in moves],
        }
        if self.day:
            game["date"] = self.day
        return game


def begin_explanation(
    wanted: EntrantArgument, word: str | None, options: ExplainOptions
) -> Explanation:
    """Load the entrant that `wanted` names, and set up the one game that `explain` shows.

    The secret is `word`, or else the answer on the date in the options. Giving both, neither or a
    range of days raises `InputError`.
    """
    # The option `puzzles` gives the answers of real days, so it goes only with a date.
    has_date = options["date"] is not None  # puzzle 0 is a date too
    is_by_word = word and not has_date and not options["puzzles"]
    is_by_date = has_date and not word
    if not (is_by_word or is_by_date) or options["days"] is not None:
        raise InputError(
            f"Name one game: a word, or a real day with {option('date', '2024-01-31')}."
        )

    day = str(checked_day(options["date"], "date")) if is_by_date else None
    challenge = set_up_challenge(options | {"days": day})
    rules = challenge.rules
    secret = challenge.secret_by_key[day] if day else checked_secret(str(word), rules)

    entrant = select_one_entrant(wanted, rules, confinement_of(options, rules))
    strategy = ready_for_one_game(entrant, options)
    random_source = RandomSource(options["seed"], options["round"])
    start = opening_turn(rules, random_source, Past(challenge.past_of(day)))
    return Explanation(strategy, start, secret, day, options["retries"])


def _beside_best_play(
    before: Turn, after: Turn, refused: tuple[tuple[str, str], ...]
) -> ExplainedMove:
    """The move that led from one turn to the next, judged against the best move there.

    `refused` has the illegal replies that came before the guess, each with its reason.
    """
    guess, feedback = after.history[-1]
    best, played = best_and_played(before, guess)
    return ExplainedMove(
        guess=guess,
        feedback=feedback,
        candidates=len(before.candidates),
        left=after.candidates,
        bits=bits_gained(before.candidates, after.candidates),
        best=best.guess,
        regret=played.total - best.total,
        extra_losses=played.lost - best.lost,
        proven=best.proven,
        refused=refused,
        notes=take_notes(before),
    )
