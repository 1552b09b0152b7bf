"""A grade, in words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from arena.cli import console
from arena.game.feedback import words_that_fit
from arena.wording import counted

if TYPE_CHECKING:
    from arena.game.rules import Rules
    from arena.library.grade import Grade, GradedMove

# In guesses a game.
_COSTS = {0.03: "As good as any", 0.1: "A good guess", 0.3: "A fair guess"}
_SLIGHT, _NOTICEABLE, _STRIKING = 0.01, 0.1, 0.75
_RISKY = 0.005  # of the games


def show_grade(grade: Grade, rules: Rules) -> None:
    """It counts every allowed word that fits, as `assist` does, since each has its chance."""
    words = rules.guesses
    for number, move in enumerate(grade.moves, 1):
        before, words = (
            len(words),
            words_that_fit(words, move.guess, move.feedback) or (grade.secret,),
        )
        row = console.tiles(move.guess, move.feedback, rules)
        outcome = "found it" if move.guess == grade.secret else f"{len(words):,} left"
        console.show(f"{number:<2} {row}  {counted(before, 'word')}, {outcome}")
        luck = move.luck + grade.given_up * (number == len(grade.moves))
        is_forced = before == 1 and not move.cost and not luck
        for remark in ["The only word left."] if is_forced else [_on_cost(move), _on_luck(luck)]:
            console.paragraph(remark, indent="   ")
        console.show()
    console.paragraph(_summary(grade))
    known = f"as the puzzle of {grade.date}" if grade.date else "without earlier answers"
    console.show(f"\nGraded {known}.")
    if rough := [str(number) for number, move in enumerate(grade.moves, 1) if not move.proven]:
        moves = f"move{'s' * (len(rough) > 1)} {', '.join(rough)}"
        console.paragraph(f"Best play is estimated, not proven, at {moves}.")


def _on_cost(move: GradedMove) -> str:
    against = "best play" if move.best == move.guess else f'"{move.best}"'
    cost = f"it costs {move.cost:.2f} guesses a game"
    if (risk := move.extra_losses / move.candidates) >= _RISKY:
        speed = f"and {cost}" if move.cost >= 0 else f"though it saves {-move.cost:.2f} a game"
        return f"A risk: it loses {risk:.0%} more of these games than {against}, {speed}."
    if move.cost < _SLIGHT:
        return "The best guess." if move.proven and not move.cost else "As good as any."
    verdict = next((text for most, text in _COSTS.items() if move.cost < most), "A costly guess")
    return f"{verdict}: {cost} against {against}."


def _on_luck(luck: float) -> str:
    if abs(luck) < _NOTICEABLE:
        return "The colours were neither lucky nor unlucky."
    degree = "Very " * (abs(luck) >= _STRIKING)
    if luck > 0:
        return f"{degree}lucky: these colours saved {luck:.2f} guesses.".capitalize()
    return f"{degree}unlucky: these colours cost {-luck:.2f} guesses.".capitalize()


def _summary(grade: Grade) -> str:
    cost = sum(move.cost for move in grade.moves)
    luck = sum(move.luck for move in grade.moves) + grade.given_up
    outcome = (
        f"You took {counted(grade.score, 'guess', 'es')}"
        if grade.solved
        else f'You did not find "{grade.secret}", which counts as {grade.score} guesses'
    )
    return (
        f"{outcome}, and best play averages {grade.best_mean:.2f}. Your choices "
        f"{'saved' if cost < 0 else 'cost'} {abs(cost):.2f}, and luck "
        f"{'cost' if luck < 0 else 'saved'} {abs(luck):.2f}."
    ) + f" Giving up cost {grade.given_up:.2f}." * bool(grade.given_up)
