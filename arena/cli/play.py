"""The commands for the real game: play, assist, grade and puzzles."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from typing import TYPE_CHECKING, Any

import click

import arena
from arena.cli import console
from arena.cli.command import ABOUT_ENTRANTS, REAL_DAYS, command, was_given
from arena.command_text import command_line
from arena.messages import counted, printable
from arena.options import AssistOptions, PlayOptions, RuleOptions, as_flags, settled

if TYPE_CHECKING:
    from arena.game.rules import Rules
    from arena.library.browser_play import BrowserPlay
    from arena.library.grade import Grade, GradedMove

# In guesses a game.
_COSTS = {0.02: "As good as any", 0.1: "A good guess", 0.3: "A fair guess"}
_NOTICEABLE, _STRIKING = 0.1, 0.75


@command("play", PlayOptions, but=("days",), epilog=ABOUT_ENTRANTS)
@click.argument("entrant", required=False)
def play(entrant: str | None, form: str, **given: Any) -> int:
    """Have a strategy play a game in a browser.

    Without ENTRANT, the winner of the latest tournament plays.
    """
    from arena.library.browser_play import BrowserPlay
    from arena.library.playing import LivePlay
    from arena.live.site_plugins import may_be_daily

    options = settled(PlayOptions, given)
    live = LivePlay(entrant, options)
    on_page = BrowserPlay(live, options, options["seed"] if was_given("seed") else None)
    with console.progress_bar("games") as progress:
        live.choose_entrant(progress, may_be_daily(on_page.sites))
    on_page.play(
        accepts_terms=lambda: options["accept_terms"] or _ask_about_terms(),
        show_row=lambda guess, feedback: _show_row(guess, feedback, live.rules, form),
        ended=lambda: _show_game(on_page, form),
    )
    return on_page.error.exit_code if on_page.error else int(not live.game.solved)


def _ask_about_terms() -> bool:
    question = "The site asks you to accept its terms of service. Do you accept them?"
    return sys.stdin.isatty() and click.confirm(question, err=True)


def _show_row(guess: str, feedback: str, rules: Rules, form: str) -> None:
    if form == "json":  # stdout is for the one document
        console.say(f"{guess} {feedback}")
    else:
        console.show(console.tiles(guess, feedback, rules))


def _show_game(on_page: BrowserPlay, form: str) -> None:
    live, secret, error = on_page.live, on_page.secret, on_page.error and str(on_page.error)
    if form == "json":
        console.write_json(live.as_data() | {"error": error, "secret": secret})
    elif live.share_text:
        if secret and not live.game.solved:
            console.show(f'\nThe word was "{printable(secret)}".')
        console.show(f"\n{live.share_text}")
    if error:
        console.say(error)


@command("assist", AssistOptions, but=("days",), epilog=ABOUT_ENTRANTS)
@click.argument("entrant", required=False)
def assist(entrant: str | None, form: str, **given: Any) -> int:
    """Suggest guesses while you play, and then grade your game."""
    from arena.cli.assist_dialogue import Person, Quit
    from arena.game.contest_setup import as_date
    from arena.library.playing import LivePlay

    options = settled(AssistOptions, given)
    day = date.today() if options["date"] is None else as_date(options["date"], "date")
    live = LivePlay(entrant, options)
    with console.progress_bar("games") as progress:
        live.choose_entrant(progress, may_be_daily=True)
    live.begin_assisting(day)
    with suppress(Quit):
        live.play(Person(live.game, console.say if form == "json" else console.show))
    if form == "json":
        console.write_json(live.as_data() | {"grade": live.grade()})
    elif live.share_text:
        console.show(f"\n{live.share_text}\n")
        if graded := live.grade():
            _show_grade(graded, live.rules)
        else:
            words = [*(guess for guess, _ in live.game.history), "SECRET"]
            line = command_line("grade", words, as_flags(options | {"puzzles": None, "seed": 0}))
            console.show(f"Once you know the word, grade your game with: {line}")
    return int(live.game.over and not live.game.solved)


@command("grade", RuleOptions, but=REAL_DAYS)
@click.argument("game", nargs=-1, required=True, metavar="WORD...")
def grade(game: Sequence[str], form: str, **options: Any) -> None:
    """Grade a game of yours: skill and luck, guess by guess.

    Give your guesses in order. The last word is the secret, even if you did not find it.
    """
    if form == "json":
        console.write_json(arena.grade(game, **options))
    else:
        arena.grade(game, _details=lambda details: _show_grade(*details), **options)


def _show_grade(grade: Grade, rules: Rules) -> None:
    for number, move in enumerate(grade.moves, 1):
        row = console.tiles(move.guess, move.feedback, rules)
        outcome = "found it" if move.guess == grade.secret else f"{move.left:,} left"
        console.show(f"{number:<2} {row}  {counted(move.candidates, 'word')}, {outcome}")
        for remark in filter(None, (_on_cost(move), _on_luck(move))):
            console.paragraph(remark, indent="   ")
        console.show()
    for paragraph in _summary(grade, rules):
        console.paragraph(paragraph)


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


@command("puzzles")
@click.option(
    "--from",
    "source",
    metavar="FILE|URL",
    help="Any list of dated answers.  [default: willray73-sys/wordle-words, on GitHub]",
)
def puzzles(source: str | None, form: str) -> None:
    """Fetch the real game's dated answers.

    They are kept in your data folder, for --days, play and assist.
    """
    from arena.library.puzzles import fetch_puzzles

    stored = fetch_puzzles(source)
    if form == "json":
        console.write_json(stored)
        return
    for line in (
        "Days: {days:,}, from {first} to {last}.",
        "From: {credit}",
        "Stored in: {file}",
        "Play them with: arena run --days 365",
    ):
        console.show(printable(line.format_map(stored)))
