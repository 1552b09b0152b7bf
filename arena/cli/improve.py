"""The commands for writing and improving a strategy: new, check, explain and review."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import click

import arena
from arena.cli import console
from arena.cli.command import ABOUT_ENTRANTS, REAL_DAYS, command
from arena.errors import CheckError, InputError, PluginError, authors_traceback, is_self_explanatory
from arena.options import TOP, CheckOptions, ExplainOptions, ReviewOptions
from arena.wording import counted, printable, shortened

if TYPE_CHECKING:
    from arena.game.notes import Notes
    from arena.game.rules import Rules
    from arena.library.check import Finding
    from arena.library.explain import ExplainedMove, Explanation

_CHECK_SECONDS = 60
_WORDS_SHOWN = 8
_NOTE_LENGTH = 200


@command("new", formats=())
@click.argument("name")
@click.option("--package", is_flag=True, help="Write an installable project with a test.")
@click.option("--program", is_flag=True, help="Write an entrant file for a program of your own.")
@click.option("--contest", is_flag=True, help="Write a repository for a contest on GitHub.")
def new(name: str, package: bool, program: bool, contest: bool) -> None:
    """Write a small working strategy, or a contest, to start from."""
    from arena.scaffold.new_project import write_contest, write_plugin

    if package + program + contest > 1:
        raise InputError("--package, --program and --contest write different things. Give one.")
    files, steps = write_contest(name) if contest else write_plugin(name, package, program)
    console.paragraph(f"Wrote {', '.join(files)}. Next:")
    console.show()
    console.show("\n".join(f"    {step}" for step in steps))


@command("check", CheckOptions, but=REAL_DAYS, epilog=ABOUT_ENTRANTS)
@click.argument("entrant")
def check(entrant: str, form: str, timeout: float | None, **options: Any) -> int:
    """Test a strategy for common faults.

    It plays in hard mode, against secrets that are not among the answers and on another word
    length, and it is tested for hidden state.
    """
    timeout = _CHECK_SECONDS if timeout is None else timeout
    try:
        arena.check(entrant, timeout=timeout, _details=partial(_show_findings, form), **options)
    except CheckError:
        return 1
    return 0


def _show_findings(form: str, findings: list[Finding]) -> None:
    from arena.report.text_layout import message_lines

    faults = sum(bool(finding.fault) for finding in findings)
    if form == "json":
        as_data = [
            {"strategy": each.strategy, "trial": each.trial, "fault": each.whole_fault}
            for each in findings
        ]
        console.write_json({"ok": not faults, "findings": as_data})
        return
    for finding in findings:
        verdict = "FAIL" if finding.fault else "ok  "
        console.show(f"{verdict}  {printable(finding.strategy)}: {finding.trial}")
        if finding.fault:
            console.show("\n".join(["", *message_lines(finding.fault, finding.hint), ""]))
    console.show(f"Found {counted(faults, 'fault')}." if faults else "No fault found.")


@command("explain", ExplainOptions, but=("days",), epilog=ABOUT_ENTRANTS)
@click.argument("entrant")
@click.argument("word", required=False)
def explain(entrant: str, word: str | None, form: str, **options: Any) -> None:
    """Show one game, move by move, beside best play.

    It runs in this process, unless it is confined. So breakpoint() works, and an exception shows
    its traceback.
    """
    try:
        game = arena.explain(entrant, word, _details=partial(_play, form == "table"), **options)
    except PluginError as error:
        for traceback in getattr(error, "__notes__", ()):
            console.say(f"\n{traceback}")
        raise
    if form == "json":
        console.write_json(game)
    else:
        guesses = counted(len(game["moves"]), "guess", "es")
        console.show(f"\n{'Won in' if game['solved'] else 'Lost after'} {guesses}.")


def _play(shows_moves: bool, game: Explanation) -> None:
    """Each move is shown as it is made, since the next may fail or stop at a breakpoint."""
    if shows_moves:
        on_day = f" on {game.day}. Best play is not told earlier days' answers." * bool(game.day)
        console.show(printable(f'{game.name} against "{game.secret}"{on_day}'))
    try:
        for move in game.play():
            if shows_moves:
                _show_move(len(game.moves), move, game.rules)
    except BrokenPipeError:
        raise
    except (Exception, SystemExit) as error:
        for line in _note_lines(game.notes_of_failed_move()):
            console.say(line)
        if is_self_explanatory(error):
            raise
        console.say(f"\n{authors_traceback(error)}")
        raise click.exceptions.Exit(1) from None


def _show_move(number: int, move: ExplainedMove, rules: Rules) -> None:
    from arena.game.feedback import is_win

    gain = "no listed answer fits" if move.bits is None else f"{move.bits:.2f} bits"
    narrowing = f"{counted(move.candidates, 'candidate')} -> {len(move.left):,}"
    row = console.tiles(move.guess, move.feedback, rules)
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


@command("review", ReviewOptions, but=REAL_DAYS, epilog=ABOUT_ENTRANTS)
@click.argument("entrant")
@click.option(
    "--top", type=click.IntRange(1), default=TOP, metavar="N", help="How many positions to show."
)
def review(entrant: str, top: int, form: str, **options: Any) -> None:
    """Find the moves that cost a strategy guesses.

    A move's regret is how many more guesses it leads to than the best move, summed over the words
    that were still possible. The JSON lists every position that has any regret.
    """
    with console.progress_bar("games") as progress:
        found = arena.review(entrant, progress=progress, **options)
    if form == "json":
        console.write_json(found)
        return
    console.paragraph(_summary(found))
    positions, notes = found["positions"], found["notes"]
    rows = [
        [
            *map(each.get, ("regret", "extra_losses", "candidates", "played", "best")),
            ", ".join(map(" ".join, each["history"])) or "the first guess",
        ]
        for each in positions[:top]
    ]
    if rows:
        console.show()
        console.table(">regret,>losses,>words,played,best,position", rows)
    if rest := positions[top:]:
        regret = sum(each["regret"] for each in rest)
        notes = [f"The other {len(rest):,} add {regret:,}; --top shows more.", *notes]
    for note in ["", *notes] if notes else ():
        console.paragraph(note)


def _summary(review: dict[str, Any]) -> str:
    total, optimum, lost = review["total"], review["optimum"], counted(review["lost"], "game")
    totals = (
        f"{review['strategy']} takes {total:,} guesses and loses {lost}. "
        f"Best play takes {optimum:,} and loses {review['optimum_lost']:,}."
    )
    if "moves" not in review:
        positions = counted(len(review["positions"]), "position")
        return f"{totals} The difference of {total - optimum:,} arises in {positions}."
    luck, moves = review["regret_per_game_ci95"], counted(review["moves"], "move")
    spread = "" if luck is None else f" ±{luck:.3f}"
    return (
        f"{totals} With the luck of the secrets taken out, it gives away "
        f"{review['regret_per_move']:.3f} guesses per move, over {moves}. "
        f"That is {review['regret_per_game']:.3f}{spread} per game."
    )
