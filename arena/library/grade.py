"""`grade`: the skill and the luck in a person's game, by what could be known on its day."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, NamedTuple, Unpack

from arena.errors import InputError
from arena.game.contest import as_lines
from arena.game.contest_setup import set_up
from arena.game.feedback import compare
from arena.game.forecast import forecast
from arena.game.rules import Rules, allowed, make_rules, mode_of, why_illegal
from arena.game.turn import Past, Turn, opening
from arena.library import Details, as_plain, ignore
from arena.library.live_past import LivePast
from arena.lists.dated_answers import Puzzles
from arena.lists.shipped import Words
from arena.lists.spelling import as_listed
from arena.messages import counted, option
from arena.options import GradeOptions, settled
from arena.search.advice import Choice, advise
from arena.search.solver import solve

_MOST_WORDS, _MOST_PAIRS, _EFFORT = 1000, 3_000_000, 0.2  # for trying to prove best play
# In guesses a game.
_ROUGHNESS = 0.005  # of an estimate
_ABOUT_AS_GOOD = 0.05


@dataclass(frozen=True)
class GradedMove:
    """One guess. `cost` and `luck` are in guesses a game."""

    guess: str
    feedback: str
    candidates: int
    left: int
    best: str
    """Best play, or a listed answer that is about as good. That may be the guess itself."""
    cost: float
    """What it gives away against best play, whatever the secret."""
    luck: float
    """What this feedback saved, against the guess's average."""
    extra_losses: float
    """How many more games it loses than best play, in as many games as there are candidates."""
    proven: bool


@dataclass(frozen=True)
class Grade:
    """A whole game. Its costs less its luck come to `score` less `best_mean`."""

    secret: str
    solved: bool
    score: int
    best_mean: float
    moves: list[GradedMove]
    date: str | None
    given_up: float
    """The guesses that stopping early cost. They count against the last move's luck."""


class _Verdict(NamedTuple):
    best: Choice
    played: Choice
    named: str
    proven: bool


def grade(
    game: str | Iterable[str] | None = None,
    /,
    *,
    _details: Details[tuple[Grade, Rules]] = ignore,
    **keywords: Unpack[GradeOptions],
) -> dict[str, Any]:
    """A person's guesses, with the secret last or as `secret`: the cost and the luck of each."""
    if game is None:  # beside a game, words= names the list, as everywhere
        game = keywords.pop("words", None) or ()
    options = settled(GradeOptions, keywords)
    if options["days"] is not None:
        raise InputError("grade takes one day. Give it as date=, and leave out days=.")
    rules, past = set_up(options | {"puzzles": None}).rules, LivePast(options)
    guesses, secret = _read_game(game, options["secret"], rules)
    day = past.day_of(options["date"], secret)
    graded = grade_game(guesses, secret, rules, past.before(day, rules), str(day))
    past.say_how_to_fetch(rules)
    _details((graded, rules))
    return as_plain(graded)


def grade_game(guesses: Words, secret: str, rules: Rules, past: Puzzles, day: str) -> Grade:
    """Words that the rules lack are added to them."""
    known = tuple(sorted({*rules.guesses, *guesses, secret}))
    answers, mode = known if rules.answers == rules.guesses else rules.answers, mode_of(rules)
    rules = make_rules(answers, known, mode, rules.max_guesses)

    def after(turn: Turn, guess: str) -> Turn:
        if reason := why_illegal(rules, turn.history, guess):
            raise InputError(f"{reason} Check the words, or leave out {option(mode, True)}.")
        return turn.after(guess, compare(secret, guess))

    start = opening(rules, past=Past(as_lines(tuple(past.values()))))
    turns = list(accumulate(guesses, after, initial=start))
    verdicts, end = list(map(_judge, turns, guesses)), turns[-1]
    score = len(guesses) if end.solved else rules.max_guesses + 1
    # The guesses still to come, with best play, at each turn. A lost game counts one more.
    to_come = [*(verdict.best.mean for verdict in verdicts), score - len(guesses)]
    is_given_up = end.guesses_left and not end.solved
    given_up = to_come[-1] - advise(end, forecast(end))[0].mean if is_given_up else 0
    moves = [
        GradedMove(
            *following.history[-1],
            candidates=len(turn.candidates),
            left=len(following.candidates),
            best=named,
            cost=_plain(played.mean - best.mean),
            luck=_plain(played.mean - 1 - rest),
            extra_losses=_plain((played.risk - best.risk) * len(turn.candidates)),
            proven=proven,
        )
        for turn, following, (best, played, named, proven), rest in zip(
            turns, turns[1:], verdicts, to_come[1:], strict=False
        )
    ]
    return Grade(secret, end.solved, score, to_come[0], moves, day if past else None, given_up)


def _judge(turn: Turn, guess: str) -> _Verdict:
    """Best play and the guess that was played, and which word to name as better, if any."""
    chances, both = forecast(turn), (turn, turn.only([guess]))
    choices, [played] = advise(turn, chances, n=20), advise(both[1], chances)
    best, proven = choices[0], False
    if len(chances) <= min(_MOST_WORDS, _MOST_PAIRS / len(turn.legal)):
        solutions = [solve(each, weights=chances, effort=_EFFORT) for each in both]
        exact = [Choice(s.guess, s.total, chances.get(s.guess, 0), s.lost) for s in solutions]
        # The search pays any number of guesses to save the rarest word, which no player should.
        is_wise = all(
            a.price < b.price + _ROUGHNESS for a, b in zip(exact, (best, played), strict=True)
        )
        if is_wise and all(each.proven for each in solutions):
            (best, played), proven = exact, True
    best = min(played, best, key=lambda each: each.price)
    better = [each for each in (best, *choices) if each.price < played.price - _ROUGHNESS]
    close = [each.guess for each in (*better, played) if each.price < best.price + _ABOUT_AS_GOOD]
    familiar = (word for word in close if word == guess or word in turn.rules.answers)
    return _Verdict(best, played, next(familiar, best.guess), proven)


def _plain(number: float) -> float:
    """Without the dust of floating point, so that a move as good as the best costs 0."""
    return round(number, 11) + 0.0


def _read_game(typed: str | Iterable[str], secret: str | None, rules: Rules) -> tuple[Words, str]:
    """The guesses that were played, and the secret."""
    text = typed if isinstance(typed, str) else " ".join(map(str, typed))
    words = tuple(as_listed(word, allowed(rules)) for word in re.findall(r"[^\s,]+", text))
    if not words:
        raise InputError("There is no game to grade. Give its guesses, with the secret last.")
    secret = words[-1] if secret is None else as_listed(str(secret).strip(), allowed(rules))
    for word in (*words, secret):
        if len(word) != rules.length:
            raise InputError(f'"{word}" does not have {rules.length} letters. Check its spelling.')
        # Where only answers may be guessed, adding the secret to them allows it.
        if word not in allowed(rules) and (word != secret or rules.answers != rules.guesses):
            raise InputError(
                f'"{word}" is not an allowed guess. Check its spelling, or allow it with '
                f"{option('guesses')}."
            )
    if secret in words[:-1]:
        raise InputError(f'The secret "{secret}" comes twice or too early. Give it last.')
    if (misses := len(words) - (secret in words)) > rules.max_guesses:
        raise InputError(
            f"That is {counted(misses, 'guess', 'es')} before the secret, and the limit is "
            f"{rules.max_guesses}. Leave some out, or raise {option('max_guesses')}."
        )
    return words[: rules.max_guesses], secret
