"""Grading a person's game: the skill and the luck in each guess, without hindsight.

Every word that could be the secret counts by its chance on the puzzle's day. The figures are in
guesses a game, and they add up: the score is best play's mean, plus the costs, minus the luck.
"""

from __future__ import annotations

import datetime
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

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
from arena.lists.shipped import Words
from arena.lists.spelling import spell_as_listed
from arena.options import GradeOptions
from arena.search.advice import Choice, advise
from arena.search.solver import solve
from arena.wording import counted, option


class _ProofBudget(NamedTuple):
    """How far an exact search may go in trying to prove which guess is best."""

    max_words: int
    """With more possible secrets than this, the search is not tried."""
    effort: float
    """As `solve` takes it."""


_BUDGET_FOR_EQUAL_CHANCES = _ProofBudget(max_words=1000, effort=0.2)
_BUDGET_FOR_UNEQUAL_CHANCES = _ProofBudget(max_words=80, effort=0.05)
# Nor is a proof tried with more pairs than this of a possible secret and an allowed guess.
_MAX_PAIRS_FOR_PROOF = 3_000_000

_GUESSES_CONSIDERED = 20  # in looking for a good guess that the person would know

# Both are in guesses a game.
_ESTIMATE_ERROR = 0.005  # estimates that are closer than this cannot be told apart
_ABOUT_AS_GOOD = 0.05  # a listed answer this close to best play is named beside it


@dataclass(frozen=True)
class GradedMove:
    """One guess of a graded game. `cost` and `luck` are in guesses a game."""

    guess: str
    feedback: str
    possible: int
    """The number of allowed words that fit before the guess. Each counts by its chance."""
    possible_left: int
    """The number of allowed words that fit after the guess."""
    listed: int
    """How many of the words that fit before the guess are listed answers."""
    listed_left: int
    """How many of the words that fit after the guess are listed answers."""
    candidates: int
    """The number of candidates before the guess: `listed` or, if that is 0, `possible`."""
    left: int
    """The number of candidates after the guess."""
    best: str
    """Best play, which is the guess itself if no better one was found."""
    alternative: str | None
    """If `best` is no listed answer: one that is about as good, and better than the guess."""
    cost: float
    """What the guess gives away against `best`, whatever the secret."""
    luck: float
    """What this feedback saved, against the guess's average."""
    extra_losses: float
    """How many more games the guess loses than best play, in one game for each candidate."""
    proven: bool
    """Whether best play was found by an exact search, and not estimated."""


@dataclass(frozen=True)
class Grade:
    """A whole graded game. Its costs less its luck come to `score` less `best_mean`."""

    secret: str
    solved: bool
    score: int
    best_mean: float
    """The mean score of best play, from the start."""
    moves: list[GradedMove]
    date: str | None
    """The puzzle's day, if the answers of the days before it were used."""
    given_up: float
    """The guesses that stopping early cost. They count against the last move's luck."""


class GradeAndRules(NamedTuple):
    """A grade with the rules of its game, which are needed to print it."""

    grade: Grade
    rules: Rules


def grade_typed_game(typed_words: str | Iterable[str], options: GradeOptions) -> GradeAndRules:
    """Grade a game as a user gives it to `grade`, under options that are already checked.

    `typed_words` are the guesses in order, with the secret last unless it is among the options.
    """
    # Here --puzzles gives only the earlier answers, and not the secrets of a challenge.
    rules = set_up_challenge(options | {"puzzles": None}).rules
    past = LivePast(options)
    guesses, secret = _read_typed_game(typed_words, options["secret"], rules)

    day = past.date_of_game(options["date"], secret)
    if options["date"] is not None and (mismatch := describe_mismatch(secret, day, past, rules)):
        raise InputError(
            f"{mismatch} If you did not find that day's answer, give it as {option('secret')}. "
            f"If you played another puzzle, change {option('date')} or leave it out."
        )

    grade = grade_game(guesses, secret, rules, past.answers_before(day, rules), day)
    past.say_how_to_fetch(rules)  # only if no earlier answers are stored, and they would help
    return GradeAndRules(grade, rules)


def describe_mismatch(secret: str, day: datetime.date, past: LivePast, rules: Rules) -> str | None:
    """Return a sentence that says that a game's secret was not its day's answer, if that is so.

    Return None if the two are the same, or if the day's answer is unknown or of other word lists.
    """
    answer = past.answer_on(day)
    if answer == secret or answer not in allowed_words(rules):
        return None
    if day >= datetime.date.today():  # the user may still want to play that puzzle
        return f'The answer on {day} is not "{secret}".'
    return f'The answer on {day} was "{answer}", not "{secret}".'


def grade_game(
    guesses: Words, secret: str, rules: Rules, earlier_answers: Puzzles, day: datetime.date | None
) -> Grade:
    """Work out the cost and the luck of each guess in a game that was played on `day`.

    `earlier_answers` are those of the days before, which affect each word's chance of being the
    secret. The guesses and the secret may be words that the rules lack. Raises `InputError` if a
    guess breaks the rules' mode.
    """
    positions = [_GradingPosition.at_start(guesses, secret, rules, earlier_answers)]
    verdicts = []
    for guess in guesses:
        position = positions[-1]
        _require_legal(position.turn, guess)
        verdicts.append(_judge_guess(position.turn, guess, position.chances()))
        positions.append(position.after(guess))

    end = positions[-1]
    score = len(guesses) if end.turn.solved else rules.max_guesses + 1
    # What the score counts beyond the guesses that were played: nothing, for a win.
    penalty = score - len(guesses)

    # If the person stopped with guesses left: what that cost, against playing on well.
    given_up = 0.0
    if end.turn.guesses_left and not end.turn.solved:
        [best_next_guess] = advise(end.turn, end.chances())
        given_up = penalty - best_next_guess.mean

    # The guesses still to come at each position, with best play.
    guesses_to_go = [verdict.best.mean for verdict in verdicts] + [penalty]
    moves = [
        _graded_move(verdict, positions[index], positions[index + 1], guesses_to_go[index + 1])
        for index, verdict in enumerate(verdicts)
    ]
    return Grade(
        secret=secret,
        solved=end.turn.solved,
        score=score,
        best_mean=guesses_to_go[0],
        moves=moves,
        date=str(day) if earlier_answers else None,  # without those, the day played no part
        given_up=given_up,
    )


@dataclass(frozen=True)
class _GradingPosition:
    """A position of the game that is being graded, under two sets of rules.

    A real game may have words that arena's lists lack. They must be playable, but they must not
    count as possible secrets, which would be hindsight.
    """

    turn: Turn
    """The position with the game's own words added to the allowed guesses."""
    forecast_turn: Turn
    """The position with the lists as they are and the earlier answers, which gives the chances."""
    secret: str

    @staticmethod
    def at_start(
        guesses: Words, secret: str, rules: Rules, earlier_answers: Puzzles
    ) -> _GradingPosition:
        """Return the position before the first guess of a game.

        It has two turns. In the first, the game's own words are allowed too, so that they can be
        played. The second gives the secrets' chances, so it has the lists as they are, without
        hindsight, and the earlier days' answers.
        """
        playable_words = tuple(sorted({*rules.guesses, *guesses, secret}))
        wider_rules = make_rules(rules.answers, playable_words, mode_of(rules), rules.max_guesses)
        past = Past(answers_as_lines(tuple(earlier_answers.values())))
        return _GradingPosition(opening_turn(wider_rules), opening_turn(rules, past=past), secret)

    def after(self, guess: str) -> _GradingPosition:
        """Return the position that a guess leads to, against the game's secret.

        Both turns advance: the one in which moves are judged, and the one that gives the chances.
        """
        feedback = compare(self.secret, guess)
        return _GradingPosition(
            self.turn.after(guess, feedback),
            self.forecast_turn.after(guess, feedback),
            self.secret,
        )

    def chances(self) -> dict[str, float]:
        """Return each word's chance of being the secret, as far as could be known here.

        A secret that the lists lack counts only once no other word fits.
        """
        return forecast(self.forecast_turn) or {self.secret: 1}

    def count_possible(self) -> int:
        """Count the allowed words that fit here. If none does, the secret is the only word."""
        return len(self.forecast_turn.possible) or 1

    def count_listed(self) -> int:
        """Count the listed answers that fit here."""
        turn = self.forecast_turn
        return len(set(turn.possible).intersection(turn.rules.answers))

    def count_candidates(self) -> int:
        """Count the candidates here. If no known word fits, the secret is the only one."""
        return len(self.forecast_turn.candidates) or 1


class _Verdict(NamedTuple):
    """How one guess compares with best play in its position."""

    best: Choice
    played: Choice
    listed_alternative: str | None
    proven: bool
    """Whether the figures of both choices are exact, and not estimates."""


def _require_legal(turn: Turn, guess: str) -> None:
    """Raise `InputError` if a guess of the graded game breaks hard or strict mode.

    The message offers to leave out the option for that mode, `--hard` or `--strict`.
    """
    if reason := why_illegal(turn.rules, turn.history, guess):
        mode_option = option(mode_of(turn.rules), True)
        raise InputError(f"{reason} Check the words, or leave out {mode_option}.")


def _graded_move(
    verdict: _Verdict, before: _GradingPosition, after: _GradingPosition, guesses_to_go: float
) -> GradedMove:
    """Turn the verdict on one guess into its cost and its luck.

    The cost is the guesses a game that it gives away against best play. The luck is how many its
    feedback saved, against its average. `guesses_to_go` is how many more guesses best play needs
    after the feedback that really came.
    """
    guess, feedback = after.turn.history[-1]
    candidates = before.count_candidates()
    expected_guesses_to_go = verdict.played.mean - 1  # the mean includes this guess
    extra_risk = verdict.played.risk - verdict.best.risk  # a risk is the chance of losing

    return GradedMove(
        guess=guess,
        feedback=feedback,
        possible=before.count_possible(),
        possible_left=after.count_possible(),
        listed=before.count_listed(),
        listed_left=after.count_listed(),
        candidates=candidates,
        left=after.count_candidates(),
        best=verdict.best.guess,
        alternative=verdict.listed_alternative,
        cost=_without_rounding_error(verdict.played.mean - verdict.best.mean),
        luck=_without_rounding_error(expected_guesses_to_go - guesses_to_go),
        extra_losses=_without_rounding_error(extra_risk * candidates),
        proven=verdict.proven,
    )


def _judge_guess(turn: Turn, guess: str, chances: dict[str, float]) -> _Verdict:
    """Compare a guess with best play, where `chances` says how likely each secret is.

    Both are first estimated. Exact figures replace the estimates only if both can be proven.
    """
    forced_turn = turn.only([guess])  # here, no other guess may be played
    good_choices = advise(turn, chances, n=_GUESSES_CONSIDERED)
    best = good_choices[0]
    [played] = advise(forced_turn, chances)

    proven = False
    if proven_best := _prove_best_choice(turn, chances, estimate=best):
        proven_played = _prove_best_choice(forced_turn, chances, estimate=played)
        if proven_played:
            best = proven_best
            played = proven_played
            proven = True

    # An estimate of best play can miss the best guess, so the played one counts as best if it is no
    # worse. A price is the mean number of guesses, plus a charge for the risk of losing.
    if played.price <= best.price:
        best = played

    alternative = _listed_alternative(best, played, good_choices, turn.rules.answers)
    return _Verdict(best, played, alternative, proven)


def _listed_alternative(
    best: Choice, played: Choice, good_choices: list[Choice], answers: Words
) -> str | None:
    """Pick a word that a person would know, to name beside a best guess that is no listed answer.

    That is a listed answer which beats the played guess and is about as good as the best. Return
    None if `good_choices` has no such word, or if the best guess is itself listed. A choice's price
    is its mean number of guesses, plus a charge for the risk of losing.
    """
    if best.guess in answers:
        return None
    price_to_beat = min(played.price - _ESTIMATE_ERROR, best.price + _ABOUT_AS_GOOD)
    for choice in good_choices:
        if choice.price < price_to_beat and choice.guess in answers:
            return choice.guess
    return None


def _prove_best_choice(turn: Turn, chances: dict[str, float], estimate: Choice) -> Choice | None:
    """Return best play at this turn with exact figures, if a short search proves it.

    `chances` says how likely each secret is, and `estimate` is the best choice found without a
    proof. Return None if the position is too big, if the search proves nothing, or if the proven
    play has a higher price (mean guesses, plus a charge for the risk of losing).
    """
    # Unequal chances make a proof slower, so the search is then allowed less.
    are_chances_equal = min(chances.values()) == max(chances.values())
    budget = _BUDGET_FOR_EQUAL_CHANCES if are_chances_equal else _BUDGET_FOR_UNEQUAL_CHANCES
    pairs = len(chances) * len(turn.rules.guesses)
    if len(chances) > budget.max_words or pairs > _MAX_PAIRS_FOR_PROOF:
        return None

    solution = solve(turn, weights=chances, effort=budget.effort)
    if not solution.proven:
        return None

    # Weighted by the chances, the total is a mean, and the lost games are a risk.
    chance_to_win = chances.get(solution.guess, 0)
    exact = Choice(solution.guess, mean=solution.total, chance=chance_to_win, risk=solution.lost)
    # The search avoids losses first, so it may spend many guesses to save a very unlikely word.
    # That is poor advice for a person, and shows as a price above the estimate's.
    if exact.price >= estimate.price + _ESTIMATE_ERROR:
        return None
    return exact


def _without_rounding_error(number: float) -> float:
    """Round away floating point's error, so that a guess as good as the best costs exactly 0."""
    return round(number, 9) + 0.0  # the addition turns -0.0 into 0.0


def _read_typed_game(
    typed_words: str | Iterable[str], typed_secret: str | None, rules: Rules
) -> tuple[Words, str]:
    """Return the guesses and the secret of a game that a user typed, as the word list spells them.

    Spaces or commas part the words. Without `typed_secret`, the last word is the secret. Raises
    `InputError` for a game that cannot have been played.
    """
    if isinstance(typed_words, str):
        text = typed_words
    else:
        text = " ".join(str(word) for word in typed_words)
    words = tuple(
        spell_as_listed(word, allowed_words(rules)) for word in text.replace(",", " ").split()
    )
    if not words:
        raise InputError("There is no game to grade. Give its guesses, with the secret last.")

    if typed_secret is None:
        secret = words[-1]
    else:
        secret = spell_as_listed(str(typed_secret).strip(), allowed_words(rules))

    for word in (*words, secret):
        _require_playable(word, rules, is_secret=word == secret)
    if secret in words[:-1]:
        raise InputError(f'The secret "{secret}" comes twice or too early. Give it last.')

    misses = [word for word in words if word != secret]
    if len(misses) > rules.max_guesses:
        raise InputError(
            f"That is {counted(len(misses), 'guess', 'es')} before the secret, and the limit is "
            f"{rules.max_guesses}. Leave some out, or raise {option('max_guesses')}."
        )

    # In a lost game, the secret that was typed last is not one of the guesses.
    return words[: rules.max_guesses], secret


def _require_playable(word: str, rules: Rules, is_secret: bool) -> None:
    """Raise `InputError` if a word of a typed game has the wrong length or is not allowed.

    `is_secret` says that the word is the game's secret, which need not always be on the list.
    """
    if len(word) != rules.length:
        raise InputError(f'"{word}" does not have {rules.length} letters. Check its spelling.')
    if word in allowed_words(rules):
        return
    # If only answers may be guessed, an unlisted secret is taken for an answer that the list lacks.
    if is_secret and rules.answers == rules.guesses:
        return
    raise InputError(
        f'"{word}" is not an allowed guess. Check its spelling, or allow it with '
        f"{option('guesses')}."
    )
