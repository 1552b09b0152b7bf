from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from arena.cli import console, options
from arena.game.rule_options import RuleOptions
from arena.messages import counted, printable

if TYPE_CHECKING:
    from arena.analysis.grade import Grade, GradedMove
    from arena.game.rules import Rules

# In guesses a game.
_COSTS = {0.02: "As good as any", 0.1: "A good guess", 0.3: "A fair guess"}
_NOTICEABLE, _STRIKING = 0.1, 0.75


@click.command("grade", cls=console.Command)
@click.argument("game", nargs=-1, required=True, metavar="WORD...")
@options.rules
@options.form()
def command(game: Sequence[str], rules: RuleOptions, form: str) -> None:
    """Grade a game of yours: skill and luck, guess by guess.

    Give your guesses in order. The last word is the secret, even if you did not find it.
    """
    from arena.library.one_game import grade_words

    grade, played_by = grade_words(game, rules)
    if form == "json":
        console.write_json(grade)
    else:
        show_grade(grade, played_by)


def show_grade(grade: Grade, rules: Rules) -> None:
    from arena.report.text_layout import tiles, wrap

    for number, move in enumerate(grade.moves, 1):
        row = tiles(move.guess, move.feedback, rules, console.in_colour())
        outcome = "found it" if move.guess == grade.secret else f"{move.left:,} left"
        console.show(f"{number:<2} {row}  {counted(move.candidates, 'word')}, {outcome}")
        for remark in filter(None, (_on_cost(move), _on_luck(move))):
            console.show("\n".join(wrap(f"   {printable(remark)}", "   ")))
        console.show()
    for paragraph in _summary(grade, rules):
        console.show("\n".join(wrap(printable(paragraph))))


def _on_cost(move: GradedMove) -> str:
    if move.best == move.guess:
        if move.candidates == 1:
            return "The only word left."
        return "The best guess." if move.proven else "The best guess that arena found."
    best = f'"{move.best}"'
    if move.extra_losses:
        risk = f"it can lose {move.extra_losses:,} of these games that {best} would win"
        if move.cost <= 0:
            return f"A risk: it is as quick as any, but {risk}."
        return f"A risk: {risk}, and it costs {_amount(move.cost)} guesses a game."
    verdict = next((text for most, text in _COSTS.items() if move.cost < most), "A costly guess")
    return f"{verdict}: it costs {_amount(move.cost)} guesses a game against {best}."


def _on_luck(move: GradedMove) -> str | None:
    if move.candidates == 1:
        return None
    if abs(move.luck) < _NOTICEABLE:
        return "The colours were neither lucky nor unlucky."
    degree = "Very " * (abs(move.luck) >= _STRIKING)
    if move.luck > 0:
        return f"{degree}lucky: these colours saved {move.luck:.2f} guesses.".capitalize()
    return f"{degree}unlucky: these colours cost {-move.luck:.2f} guesses.".capitalize()


def _summary(grade: Grade, rules: Rules) -> list[str]:
    cost, luck = (sum(getattr(move, key) for move in grade.moves) for key in ("cost", "luck"))
    outcome = (
        f"You took {counted(grade.score, 'guess', 'es')}"
        if grade.solved
        else f'You did not find "{grade.secret}", which counts as {grade.score} guesses'
    )
    added = f', "{grade.secret}" too' * (grade.secret not in rules.answers)
    return [
        f"{outcome}, and best play averages {grade.best_mean:.2f}. Your choices "
        f"{'saved' if cost < 0 else 'cost'} {abs(cost):.2f}, and luck "
        f"{'cost' if luck < 0 else 'saved'} {abs(luck):.2f}.",
        f"Best play takes each listed answer as equally likely{added}. It knows no earlier day.",
    ]


def _amount(guesses: float) -> str:
    return f"{guesses:.2f}" if guesses >= 0.01 else "under 0.01"
