"""`arena explain`: one game, move by move, beside best play."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from arena.cli import console
from arena.cli.command import ABOUT_ENTRANTS, command
from arena.error_text import authors_traceback, is_self_explanatory
from arena.errors import PluginError
from arena.option_checks import checked_options
from arena.options import ExplainOptions
from arena.wording import counted, printable, shortened

if TYPE_CHECKING:
    from arena.analysis.explanation import ExplainedMove, Explanation
    from arena.game.notes import Notes
    from arena.game.rules import Rules

_WORDS_SHOWN = 8
_NOTE_LENGTH = 200


@command("explain", ExplainOptions, without=("days",), epilog=ABOUT_ENTRANTS)
@click.argument("entrant")
@click.argument("word", required=False)
def explain(entrant: str, word: str | None, output_format: str, **flags: Any) -> None:
    """Show one game, move by move, beside best play.

    It runs in this process, unless it is confined. So breakpoint() works, and an exception shows
    its traceback.
    """
    # Without `word`, --date names the game.
    from arena.analysis.explanation import begin_explanation

    with _showing_why_plugins_fail_to_load():
        game = begin_explanation(entrant, word, checked_options(ExplainOptions, flags))
        with _showing_why_moves_fail(game):
            moves = list(game.play()) if output_format == "json" else _play_and_show(game)

    if output_format == "json":
        console.write_json(game.as_dict(moves))
    else:
        outcome = "Won in" if game.solved else "Lost after"
        console.show(f"\n{outcome} {counted(len(moves), 'guess', 'es')}.")


@contextmanager
def _showing_why_plugins_fail_to_load() -> Iterator[None]:
    """If a plugin fails to load in the block, print the traceback for its author, and re-raise.

    The traceback comes as text, in the exception's `__notes__`.
    """
    try:
        yield
    except PluginError as error:
        for traceback in getattr(error, "__notes__", ()):
            console.say(f"\n{traceback}")
        raise


@contextmanager
def _showing_why_moves_fail(game: Explanation) -> Iterator[None]:
    """If the strategy raises in the block, print that move's notes and the author's traceback.

    The command then exits with 1. An error of arena's that explains itself needs no traceback, and
    is raised again to be printed as usual.
    """
    try:
        yield
    except BrokenPipeError:  # it is our own printing that failed, as after `| head`
        raise
    except (Exception, SystemExit) as error:
        for line in _note_lines(game.take_notes_of_failed_move()):
            console.say(line)
        if is_self_explanatory(error):
            raise
        console.say(f"\n{authors_traceback(error)}")
        raise click.exceptions.Exit(1) from None


def _play_and_show(game: Explanation) -> list[ExplainedMove]:
    """Play the game, and print each move as it is made, since the next may fail or hang."""
    heading = f'{game.name} against "{game.secret}"'
    if game.day:
        heading += f" on {game.day}. Best play is not told earlier days' answers."
    console.show(printable(heading))

    moves = []
    for number, move in enumerate(game.play(), 1):
        _show_move(number, move, game.rules)
        moves.append(move)
    return moves


def _show_move(number: int, move: ExplainedMove, rules: Rules) -> None:
    """Print one move: its tiles, what it narrowed down, the best move, and the words left."""
    from arena.game.feedback import is_win

    tiles = console.tiles(move.guess, move.feedback, rules)
    narrowing = f"{counted(move.candidates, 'candidate')} -> {len(move.left):,}"
    # `bits` is the information that the move gained. It is None if the move ruled out the last
    # listed answer, as the candidates are then other words.
    gain = "no listed answer fits" if move.bits is None else f"{move.bits:.2f} bits"
    console.show(f"\n{number:<2} {tiles}  {narrowing}, {gain}")

    # Without a proof, a better move than the one found may exist.
    label = "best" if move.proven else "best found"
    console.show(printable(f"   {label}: {move.best}, {_what_best_saves(move)}"))
    for _, reason in move.refused:  # illegal replies that came before this guess
        console.show(printable(f"   refused first: {reason}"))
    for line in _note_lines(move.notes):
        console.show(line)
    if not is_win(move.feedback):
        more = " ..." if len(move.left) > _WORDS_SHOWN else ""
        console.show(printable(f"   left: {' '.join(move.left[:_WORDS_SHOWN])}{more}"))


def _what_best_saves(move: ExplainedMove) -> str:
    """A phrase on the lost games and the guesses that the best move saves over the one played.

    Both are summed over the candidates, and the guesses are also given as a mean. If it saves
    nothing, the phrase is "as played".
    """
    savings = []
    if move.extra_losses:
        savings.append(counted(move.extra_losses, "game"))
    if move.regret > 0:  # it is negative where the best move spends guesses to lose fewer games
        savings.append(counted(move.regret, "guess", "es"))
    if not savings:
        return "as played"
    phrase = f"saves {' and '.join(savings)} over these candidates"
    if move.regret > 0:
        phrase += f", {move.cost:.3f} a game"
    return phrase


def _note_lines(notes: Notes) -> list[str]:
    """A short, indented line for each thing that the strategy noted with `turn.note`."""
    lines = []
    for name, value in notes.items():
        text = shortened(str(value).strip(), _NOTE_LENGTH)
        lines.append(printable(f"   {name}: {text}"))
    return lines
