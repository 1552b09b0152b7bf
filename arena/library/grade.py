"""`arena.grade`: the skill and the luck in a person's game, by what could be known on its day."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import TypedDict, Unpack, cast

from arena.analysis.grading import grade_typed_game
from arena.errors import InputError
from arena.option_checks import checked_options
from arena.options import GradeOptions


class GradedMoveDict(TypedDict):
    """One guess of a graded game. `GradedMove`, in analysis/grading.py, explains each key."""

    guess: str
    feedback: str
    possible: int
    possible_left: int
    listed: int
    listed_left: int
    candidates: int
    left: int
    best: str
    alternative: str | None
    cost: float
    luck: float
    extra_losses: float
    proven: bool


class GradeDict(TypedDict):
    """What `grade` returns. `Grade`, in analysis/grading.py, explains each key."""

    secret: str
    solved: bool
    score: int
    best_mean: float
    moves: list[GradedMoveDict]
    date: str | None
    given_up: float


def grade(
    game: str | Iterable[str] | None = None, /, **keywords: Unpack[GradeOptions]
) -> GradeDict:
    """Grade a person's game: what each guess cost against best play, and how lucky it was.

    `game` is the guesses in order, as a list or as one string such as "adieu crony stout". The
    secret comes last or, if it was not found, is given as `secret`.
    """
    if game is None:
        # `words=` usually names the word list. If no game is given, it is taken as the game.
        game = keywords.pop("words", None) or ()

    options = checked_options(GradeOptions, keywords)
    if options["days"] is not None:
        raise InputError("grade takes one day. Give it as date=, and leave out days=.")

    graded = grade_typed_game(game, options)
    return cast(GradeDict, asdict(graded.grade))
