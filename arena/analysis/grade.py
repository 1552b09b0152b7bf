"""A person's game: what each guess cost against best play, and how lucky it was."""

from dataclasses import dataclass
from itertools import accumulate

from arena.analysis.best_move import best_and_played
from arena.errors import InputError
from arena.game.feedback import compare
from arena.game.rules import Rules, make_rules, mode_of, why_illegal
from arena.game.turn import Turn, opening
from arena.lists.shipped import Words
from arena.messages import counted, option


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
    answers, allowed = sorted({*rules.answers, secret}), sorted({*rules.guesses, *words})
    mode = mode_of(rules)
    start = opening(make_rules(tuple(answers), tuple(allowed), mode, rules.max_guesses))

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
