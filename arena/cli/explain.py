from __future__ import annotations

import traceback
from typing import TYPE_CHECKING

import click

from arena.cli import console, options
from arena.errors import ArenaError, MoveError, VerificationError, counted

if TYPE_CHECKING:
    from arena.analysis.explain import Move
    from arena.game.contest import Contest
    from arena.game.rules import Rules
    from arena.plugins.entrant import Player

_WORDS_SHOWN = 8


@click.command("explain", cls=console.Command)
@click.argument("entrant")
@click.argument("word")
@options.rules
@options.one_round
@options.form()
def command(entrant: str, word: str, contest: Contest, number: int, form: str) -> int:
    """Show one game, move by move, beside best play.

    It runs in this process, so breakpoint() works and an exception shows its traceback.
    """
    from arena.analysis.explain import explain
    from arena.game.contest import as_secret
    from arena.game.turn import Chance, opening
    from arena.report.board import printable
    from arena.search.warm_up import get_ready

    rules = contest.rules
    secret = as_secret(word, rules)
    player = _load(entrant, rules)
    get_ready(rules)
    if form == "table":
        console.show(printable(f'{player.__name__} against "{secret}"'))
    moves = []
    try:
        for move in explain(player, opening(rules, Chance(contest.seed, number)), secret):
            moves.append(move)
            if form == "table":
                _show(len(moves), move, rules)
    except (MoveError, VerificationError, click.Abort, BrokenPipeError):
        raise
    except (Exception, SystemExit) as error:
        _show_traceback(error)
        return 1

    solved = moves[-1].guess == secret
    if form == "json":
        rows = [vars(move) | {"left": len(move.left)} for move in moves]
        console.write_json(
            {"strategy": player.__name__, "secret": secret, "solved": solved, "moves": rows}
        )
    else:
        console.show(
            f"\n{'Won in' if solved else 'Lost after'} {counted(len(moves), 'guess', 'es')}."
        )
    return 0


def _load(wanted: str, rules: Rules) -> Player:
    """The entrant. If its plugin raises while it is imported, the author sees where."""
    from arena.plugins.loading import offered
    from arena.plugins.resolving import resolve, the_one

    entrants = resolve([wanted], rules)
    try:
        offered(entrants[0].offer.source)
    except ArenaError as error:
        if error.__cause__:
            _show_traceback(error.__cause__)
    return the_one(entrants, wanted).load()


def _show(number: int, move: Move, rules: Rules) -> None:
    from arena.game.feedback import is_win
    from arena.report.board import printable
    from arena.report.terminal import tiles

    gain = "no listed answer fits" if move.bits is None else f"{move.bits:.2f} bits"
    narrowing = f"{counted(move.candidates, 'candidate')} -> {len(move.left):,}"
    row = tiles(move.guess, move.feedback, rules, console.in_colour())
    console.show(f"\n{number:<2} {row}  {narrowing}, {gain}")
    savings = [counted(move.extra_losses, "game")] if move.extra_losses else []
    savings += [counted(move.regret, "guess", "es")] if move.regret > 0 else []
    verdict = f"saves {' and '.join(savings)} over these candidates" if savings else "as played"
    console.show(printable(f"   best{'' if move.proven else ' found'}: {move.best}, {verdict}"))
    if not is_win(move.feedback):
        more = " ..." * (len(move.left) > _WORDS_SHOWN)
        console.show(printable(f"   left: {' '.join(move.left[:_WORDS_SHOWN])}{more}"))


def _show_traceback(error: BaseException) -> None:
    """The traceback from the author's first frame down."""
    from arena.installation import PACKAGE

    frame = error.__traceback__
    while frame and frame.tb_frame.f_code.co_filename.startswith(str(PACKAGE)):
        frame = frame.tb_next
    console.say(
        "\n"
        + "".join(
            traceback.format_exception(type(error), error, frame or error.__traceback__)
        ).rstrip()
    )
