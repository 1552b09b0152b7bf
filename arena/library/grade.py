"""`grade`: what each guess of a person's game cost against best play, and how lucky it was."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any, Unpack

from arena.errors import InputError
from arena.game.contest_setup import set_up_without_days
from arena.game.feedback import compare
from arena.game.rules import Rules, allowed, make_rules, mode_of, why_illegal
from arena.game.turn import Turn, opening
from arena.library import Details, as_plain, ignore
from arena.lists.shipped import Words
from arena.lists.spelling import as_listed
from arena.messages import counted, option
from arena.options import RuleOptions, settled
from arena.search.solver import Solution, solve


@dataclass(frozen=True)
class GradedMove:
    """One guess. `cost` and `luck` are in guesses a game."""

    guess: str
    feedback: str
    candidates: int
    left: int
    best: str
    """The guess itself if no better one was found."""
    cost: float
    """What it gives away against best play, whatever the secret."""
    luck: float
    """What this feedback saved, against the guess's average."""
    extra_losses: int
    """The candidates that it can no longer find in time, and best play can."""
    proven: bool


@dataclass(frozen=True)
class Grade:
    """A whole game. Its costs less its luck come to `score` less `best_mean`."""

    secret: str
    solved: bool
    score: int
    best_mean: float
    moves: list[GradedMove]


def grade(
    game: str | Iterable[str] | None = None,
    /,
    *,
    _details: Details[tuple[Grade, Rules]] = ignore,
    **keywords: Unpack[RuleOptions],
) -> dict[str, Any]:
    """A person's guesses, with the secret last: the cost and the luck of each."""
    if game is None:  # beside a game, words= names the list, as everywhere
        game = keywords.pop("words", None) or ()
    rules = set_up_without_days(settled(RuleOptions, keywords), "grade").rules
    graded = grade_game(_words_of(game, rules), rules)
    _details((graded, rules))
    return as_plain(graded)


def grade_game(words: Words, rules: Rules) -> Grade:
    """`words` are the guesses, with the secret last. Those that the rules lack are added."""
    secret, guesses = words[-1], words[: rules.max_guesses]
    if secret in words[:-1]:
        raise InputError(f'The secret "{secret}" comes twice. Give the guesses, with it last.')
    if len(words) > rules.max_guesses + 1:
        raise InputError(
            f"That is {counted(len(words) - 1, 'guess', 'es')} before the secret, and the limit is "
            f"{rules.max_guesses}. Leave some out, or raise {option('max_guesses')}."
        )
    answers, known = sorted({*rules.answers, secret}), sorted({*rules.guesses, *words})
    mode = mode_of(rules)
    start = opening(make_rules(tuple(answers), tuple(known), mode, rules.max_guesses))

    def after(turn: Turn, guess: str) -> Turn:
        if reason := why_illegal(turn.rules, turn.history, guess):
            raise InputError(f"{reason} Check the words, or leave out {option(mode, True)}.")
        return turn.after(guess, compare(secret, guess))

    turns = list(accumulate(guesses, after, initial=start))
    solutions = list(map(best_and_played, turns, guesses))
    # The guesses still to come, with best play, at each turn. A lost game counts one more.
    outlooks = [
        best.total / len(t.candidates) for t, (best, _) in zip(turns, solutions, strict=False)
    ]
    outlooks.append(0 if turns[-1].solved else 1)
    moves = []
    for number, (best, played) in enumerate(solutions):
        size, following = len(turns[number].candidates), turns[number + 1]
        moves.append(
            GradedMove(
                *following.history[-1],
                candidates=size,
                left=len(following.candidates),
                best=best.guess,
                cost=(played.total - best.total) / size,
                luck=played.total / size - 1 - outlooks[number + 1],
                extra_losses=played.lost - best.lost,
                proven=best.proven,
            )
        )
    return Grade(secret, turns[-1].solved, len(words), outlooks[0], moves)


def best_and_played(
    turn: Turn, guess: str, best: Solution | None = None
) -> tuple[Solution, Solution]:
    """Best play, and best play after `guess`. `best` is the first, if it has been searched."""
    best = best or solve(turn)
    played = best if best.guess == guess else solve(turn.only([guess]))
    return better_of(played, best), played


def better_of(played: Solution, best: Solution) -> Solution:
    """If nothing beats the move played, it is the best. That is proven only if both are."""
    better = min(played, best, key=lambda each: (each.lost, each.total))
    return replace(better, proven=best.proven and played.proven)


def _words_of(typed: str | Iterable[str], rules: Rules) -> Words:
    text = typed if isinstance(typed, str) else " ".join(map(str, typed))
    words = tuple(as_listed(word, allowed(rules)) for word in re.findall(r"[^\s,]+", text))
    if not words:
        raise InputError("There is no game to grade. Give its guesses, with the secret last.")
    for word in words:
        if len(word) != rules.length:
            raise InputError(f'"{word}" does not have {rules.length} letters. Check its spelling.')
        # Where only answers may be guessed, adding the secret to them allows it.
        if word not in allowed(rules) and (word != words[-1] or rules.answers != rules.guesses):
            raise InputError(
                f'"{word}" is not an allowed guess. Check its spelling, or allow it with '
                f"{option('guesses')}."
            )
    return words
