"""Printing a graded game in words, for `arena grade` and the end of `arena assist`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from arena.cli import console
from arena.wording import counted

if TYPE_CHECKING:
    from arena.analysis.grading import Grade, GradedMove
    from arena.game.rules import Rules

# The thresholds of cost and luck at which the wording changes, in guesses a game.
_NEGLIGIBLE_COST = 0.01
_RATING_FOR_COST_BELOW = {0.03: "As good as any", 0.1: "A good guess", 0.3: "A fair guess"}
_NOTICEABLE_LUCK = 0.1
_STRIKING_LUCK = 0.75

_NOTICEABLE_RISK = 0.005  # the share of games that a guess loses beyond those that best play loses


def show_grade(grade: Grade, rules: Rules) -> None:
    """Print a graded game: each move with remarks on its cost and luck, and then a summary.

    The cost is the guesses that a move gave away against best play, and the luck is those that its
    feedback saved. The last lines say which day's puzzle was assumed, and which moves are unproven.
    """
    _show_moves(grade, rules)
    console.paragraph(_summary(grade))

    basis = f"as the puzzle of {grade.date}" if grade.date else "without earlier answers"
    console.show(f"\nGraded {basis}.")

    unproven = [str(number) for number, move in enumerate(grade.moves, 1) if not move.proven]
    if unproven:
        noun = "move" if len(unproven) == 1 else "moves"
        console.paragraph(f"Best play is estimated, not proven, at {noun} {', '.join(unproven)}.")


def _show_moves(grade: Grade, rules: Rules) -> None:
    """Print each move of a graded game: its tiles, the words that it left, and remarks on it."""
    for number, move in enumerate(grade.moves, 1):
        tiles = console.tiles(move.guess, move.feedback, rules)
        console.show(f"{number:<2} {tiles}  {_word_counts(move, grade.secret, rules)}")

        luck = move.luck
        if number == len(grade.moves):
            # The last move's luck includes the cost of stopping early, if the person did. Take
            # that out, as the summary reports it.
            luck += grade.given_up

        if move.possible == 1 and not move.cost and not luck:
            remarks = ["The only word left."]
        else:
            remarks = [_remark_on_cost(move)]
            if move.alternative and move.cost >= _NEGLIGIBLE_COST:
                remarks.append(
                    f'The listed answer "{move.alternative}" is about as good as "{move.best}".'
                )
            remarks.append(_remark_on_luck(luck))
        for remark in remarks:
            console.paragraph(remark, indent="   ")
        console.show()


def _word_counts(move: GradedMove, secret: str, rules: Rules) -> str:
    """Say how many words fit before and after a move: "941 words (284 listed), 9 left (2 listed)".

    Every allowed word that fits is counted, as in `assist`, since each has its chance. The listed
    answers among them are counted too, unless the rules list every word.
    """
    before = counted(move.possible, "word")
    after = f"{move.possible_left:,} left"
    if rules.answers != rules.guesses:
        before += f" ({move.listed:,} listed)"
        after += f" ({move.listed_left:,} listed)"

    outcome = "found it" if move.guess == secret else after
    return f"{before}, {outcome}"


def _remark_on_cost(move: GradedMove) -> str:
    """Write a sentence on how a guess compares with best play: in losses first, else in guesses.

    `move.cost` is the guesses a game that it gives away. A risky guess may have a negative cost.
    """
    rival = f'"{move.best}"'
    cost_text = f"it costs {move.cost:.2f} guesses a game"

    # `extra_losses` is summed over the candidates, so this is the added chance of losing.
    extra_risk = move.extra_losses / move.candidates
    if extra_risk >= _NOTICEABLE_RISK:
        risk_text = f"it loses {extra_risk:.0%} more of these games than {rival}"
        if move.cost >= 0:
            return f"A risk: {risk_text}, and {cost_text}."
        return f"A risk: {risk_text}, though it saves {-move.cost:.2f} a game."

    if move.proven and move.cost == 0:
        return "The best guess."
    if move.cost < _NEGLIGIBLE_COST:
        return "As good as any."
    return f"{_rating(move.cost)}: {cost_text} against {rival}."


def _rating(cost: float) -> str:
    """Rate a guess by its cost against best play, in words such as "A fair guess"."""
    for limit, rating in _RATING_FOR_COST_BELOW.items():
        if cost < limit:
            return rating
    return "A costly guess"


def _remark_on_luck(luck: float) -> str:
    """Write a sentence on a move's luck, which is the number of guesses that its colours saved."""
    if abs(luck) < _NOTICEABLE_LUCK:
        return "The colours were neither lucky nor unlucky."

    is_striking = abs(luck) >= _STRIKING_LUCK
    if luck > 0:
        verdict = "Very lucky" if is_striking else "Lucky"
        return f"{verdict}: these colours saved {luck:.2f} guesses."
    verdict = "Very unlucky" if is_striking else "Unlucky"
    return f"{verdict}: these colours cost {-luck:.2f} guesses."


def _summary(grade: Grade) -> str:
    """Write a paragraph that accounts for a game's score by best play, choices and luck."""
    if grade.solved:
        outcome = f"You took {counted(grade.score, 'guess', 'es')}"
    else:
        outcome = f'You did not find "{grade.secret}", which counts as {grade.score} guesses'

    cost = sum(move.cost for move in grade.moves)
    # `given_up` is the guesses that it cost to stop with some left. The last move's luck includes
    # it as bad luck. Take it out, as it gets its own sentence.
    luck = sum(move.luck for move in grade.moves) + grade.given_up
    choices_verb = "saved" if cost < 0 else "cost"
    luck_verb = "cost" if luck < 0 else "saved"

    sentences = [
        f"{outcome}, and best play averages {grade.best_mean:.2f}.",
        f"Your choices {choices_verb} {abs(cost):.2f}, and luck {luck_verb} {abs(luck):.2f}.",
    ]
    if grade.given_up:
        sentences.append(f"Giving up cost {grade.given_up:.2f}.")
    return " ".join(sentences)
