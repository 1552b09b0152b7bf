"""`grade`: the skill and the luck in a person's game, by what could be known on its day."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, Unpack

from arena.challenges.from_options import set_up_challenge
from arena.days.live_past import LivePast
from arena.days.puzzles import Puzzles
from arena.errors import InputError
from arena.game.feedback import compare
from arena.game.forecast import forecast
from arena.game.rules import Rules, allowed_words, make_rules, mode_of, why_illegal
from arena.game.turn import Turn
from arena.game.turn_inputs import Past, answers_as_lines
from arena.game.turn_internals import opening_turn
from arena.library import Details, as_plain, ignore
from arena.lists.shipped import Words
from arena.lists.spelling import spell_as_listed
from arena.options import GradeOptions, checked_options
from arena.search.advice import Choice, advise
from arena.search.solver import solve
from arena.wording import counted, option

# The most words, and the effort, with which to try for a proof. Unequal chances make one dearer.
_EVEN_SEARCH, _WEIGHTED_SEARCH = (1000, 0.2), (80, 0.05)
_MOST_PAIRS = 3_000_000  # of a word that fits and an allowed one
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
    options = checked_options(GradeOptions, keywords)
    if options["days"] is not None:
        raise InputError("grade takes one day. Give it as date=, and leave out days=.")
    rules, past = set_up_challenge(options | {"puzzles": None}).rules, LivePast(options)
    guesses, secret = _read_game(game, options["secret"], rules)
    day = past.day_of(options["date"], secret)
    graded = grade_game(guesses, secret, rules, past.before(day, rules), str(day))
    past.say_how_to_fetch(rules)
    _details((graded, rules))
    return as_plain(graded)


def grade_game(guesses: Words, secret: str, rules: Rules, past: Puzzles, day: str) -> Grade:
    """A word that the rules lack may be played. As the secret, it counts once no other fits."""
    mode, known = mode_of(rules), tuple(sorted({*rules.guesses, *guesses, secret}))
    history = tuple((guess, compare(secret, guess)) for guess in guesses)
    foreseen = opening_turn(rules, past=Past(answers_as_lines(tuple(past.values()))))
    turn = opening_turn(make_rules(rules.answers, known, mode, rules.max_guesses))
    verdicts, counts = [], [len(foreseen.candidates)]
    for guess, feedback in history:
        if reason := why_illegal(turn.rules, turn.history, guess):
            raise InputError(f"{reason} Check the words, or leave out {option(mode, True)}.")
        verdicts.append(_judge(turn, guess, forecast(foreseen) or {secret: 1}))
        turn, foreseen = turn.after(guess, feedback), foreseen.after(guess, feedback)
        counts.append(len(foreseen.candidates) or 1)

    score = len(guesses) if turn.solved else rules.max_guesses + 1
    # The guesses still to come, with best play, at each turn. A lost game counts one more.
    to_come, given_up = [*(verdict.best.mean for verdict in verdicts), score - len(guesses)], 0.0
    if turn.guesses_left and not turn.solved:
        given_up = to_come[-1] - advise(turn, forecast(foreseen) or {secret: 1})[0].mean
    moves = [
        GradedMove(
            *history[number],
            candidates=counts[number],
            left=counts[number + 1],
            best=named,
            cost=_plain(played.mean - best.mean),
            luck=_plain(played.mean - 1 - to_come[number + 1]),
            extra_losses=_plain((played.risk - best.risk) * counts[number]),
            proven=proven,
        )
        for number, (best, played, named, proven) in enumerate(verdicts)
    ]
    return Grade(secret, turn.solved, score, to_come[0], moves, day if past else None, given_up)


def _judge(turn: Turn, guess: str, chances: dict[str, float]) -> _Verdict:
    """Best play and the guess that was played, and which word to name as better, if any."""
    narrowed = turn.only([guess])
    choices, [played] = advise(turn, chances, n=20), advise(narrowed, chances)
    best, proven = choices[0], False
    if (exact := _proven(turn, chances, best)) and (ours := _proven(narrowed, chances, played)):
        best, played, proven = exact, ours, True
    best = min(played, best, key=lambda each: each.price)
    better = [each for each in (best, *choices) if each.price < played.price - _ROUGHNESS]
    close = [each.guess for each in (*better, played) if each.price < best.price + _ABOUT_AS_GOOD]
    familiar = (word for word in close if word == guess or word in turn.rules.answers)
    return _Verdict(best, played, next(familiar, best.guess), proven)


def _proven(turn: Turn, chances: dict[str, float], estimate: Choice) -> Choice | None:
    """Best play, if a short search proves it."""
    is_even = min(chances.values()) == max(chances.values())
    most, effort = _EVEN_SEARCH if is_even else _WEIGHTED_SEARCH
    if len(chances) > most or len(chances) * len(turn.rules.guesses) > _MOST_PAIRS:
        return None
    found = solve(turn, weights=chances, effort=effort)
    exact = Choice(found.guess, found.total, chances.get(found.guess, 0), found.lost)
    # The search pays any number of guesses to save the rarest word, which no player should.
    return exact if found.proven and exact.price < estimate.price + _ROUGHNESS else None


def _plain(number: float) -> float:
    """Without the dust of floating point, so that a move as good as the best costs 0."""
    return round(number, 11) + 0.0


def _read_game(typed: str | Iterable[str], secret: str | None, rules: Rules) -> tuple[Words, str]:
    """The guesses that were played, and the secret."""
    text = typed if isinstance(typed, str) else " ".join(map(str, typed))
    words = tuple(
        spell_as_listed(word, allowed_words(rules)) for word in re.findall(r"[^\s,]+", text)
    )
    if not words:
        raise InputError("There is no game to grade. Give its guesses, with the secret last.")
    secret = (
        words[-1] if secret is None else spell_as_listed(str(secret).strip(), allowed_words(rules))
    )
    for word in (*words, secret):
        if len(word) != rules.length:
            raise InputError(f'"{word}" does not have {rules.length} letters. Check its spelling.')
        # Where only answers may be guessed, adding the secret to them allows it.
        if word not in allowed_words(rules) and (word != secret or rules.answers != rules.guesses):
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
