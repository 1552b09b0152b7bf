from __future__ import annotations

from typing import TYPE_CHECKING

import click

from arena.cli import console, options
from arena.errors import PluginError, is_self_explanatory
from arena.game.rule_options import RuleOptions
from arena.messages import counted, printable, shortened

if TYPE_CHECKING:
    from arena.analysis.explain import Move
    from arena.game.notes import Notes
    from arena.game.rules import Rules

_WORDS_SHOWN = 8
_NOTE_LENGTH = 200


@click.command("explain", cls=console.Command, epilog=options.ABOUT_ENTRANTS)
@click.argument("entrant")
@click.argument("word", required=False)
@options.date("Play this day's puzzle in place of WORD. The strategy is told the earlier answers.")
@options.rules_and_puzzles
@options.one_round
@options.retries
@options.form()
def command(
    entrant: str,
    word: str | None,
    day: str | None,
    rules: RuleOptions,
    number: int,
    retries: int,
    form: str,
) -> int:
    """Show one game, move by move, beside best play.

    It runs in this process, so breakpoint() works and an exception shows its traceback.
    """
    from arena.library.one_game import begin_explanation
    from arena.tracebacks import authors_traceback

    try:
        game = begin_explanation(entrant, word, day, rules, number, retries)
    except PluginError as error:
        for traceback in getattr(error, "__notes__", ()):
            console.say(f"\n{traceback}")
        raise
    if form == "table":
        on_day = f" on {game.day}. Best play is not told earlier days' answers." * bool(game.day)
        console.show(printable(f'{game.name} against "{game.secret}"{on_day}'))
    try:
        for move in game.play():
            if form == "table":
                _show(len(game.moves), move, game.rules)
    except BrokenPipeError:
        raise
    except (Exception, SystemExit) as error:
        for line in _note_lines(game.notes_of_failed_move()):
            console.say(line)
        if is_self_explanatory(error):
            raise
        console.say(f"\n{authors_traceback(error)}")
        return 1
    if form == "json":
        console.write_json(game.as_data())
    else:
        guesses = counted(len(game.moves), "guess", "es")
        console.show(f"\n{'Won in' if game.solved else 'Lost after'} {guesses}.")
    return 0


def _show(number: int, move: Move, rules: Rules) -> None:
    from arena.game.feedback import is_win
    from arena.report.text_layout import tiles

    gain = "no listed answer fits" if move.bits is None else f"{move.bits:.2f} bits"
    narrowing = f"{counted(move.candidates, 'candidate')} -> {len(move.left):,}"
    row = tiles(move.guess, move.feedback, rules, console.in_colour())
    console.show(f"\n{number:<2} {row}  {narrowing}, {gain}")
    savings = [counted(move.extra_losses, "game")] if move.extra_losses else []
    savings += [counted(move.regret, "guess", "es")] if move.regret > 0 else []
    verdict = f"saves {' and '.join(savings)} over these candidates" if savings else "as played"
    verdict += f", {move.cost:.3f} a game" * (move.regret > 0)
    console.show(printable(f"   best{'' if move.proven else ' found'}: {move.best}, {verdict}"))
    for _, reason in move.refused:
        console.show(printable(f"   refused first: {reason}"))
    for line in _note_lines(move.notes):
        console.show(line)
    if not is_win(move.feedback):
        more = " ..." * (len(move.left) > _WORDS_SHOWN)
        console.show(printable(f"   left: {' '.join(move.left[:_WORDS_SHOWN])}{more}"))


def _note_lines(notes: Notes) -> list[str]:

    texts = {name: shortened(str(value).strip(), _NOTE_LENGTH) for name, value in notes.items()}
    return [printable(f"   {name}: {text}") for name, text in texts.items()]
