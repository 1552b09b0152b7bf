"""The commands that share results: leaderboard, verify and export."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

import arena
from arena.cli import console
from arena.cli.command import BOARD_FORMATS, command, was_given
from arena.errors import ArenaError, InputError
from arena.files import STDOUT_NAMES, is_among, read_bytes, require_writable, write_atomically
from arena.options import ExportOptions, LoadOptions, checked_options
from arena.wording import counted, printable, storable

_PATH = click.Path(path_type=Path, readable=False)
_EXPORT_FORMATS = ("games", "csv", "tree", "json")
_REAL_DAYS = (
    "Unchecked: all rows. On real days the games are legal, but cannot show that a strategy did "
    "not know the secret."
)
_out = click.option("--out", type=_PATH, metavar="FILE", help="Write to this file, not to stdout.")


@command("leaderboard", LoadOptions, formats=BOARD_FORMATS)
@click.argument("results", nargs=-1, type=_PATH, metavar="[RESULT]...")
@_out
@click.option(
    "--update",
    type=_PATH,
    metavar="FILE",
    help="Rewrite the table between <!-- arena:start --> and <!-- arena:end -->.",
)
@click.option("--no-games", is_flag=True, help="Show no secret and no guess, for a blind final.")
def leaderboard(
    results: Sequence[Path],
    form: str,
    out: Path | None,
    update: Path | None,
    no_games: bool,
    **options: Any,
) -> None:
    """Show or write the leaderboard of one result, or of several.

    Without a RESULT, it takes the newest in results/runs. Each result is verified first. Without
    --format, the name given to --out picks the format.
    """
    from arena.report.formats import BOARD_SUFFIXES
    from arena.report.markdown import between_markers

    result = arena.load(*results or [_newest_run()], **options)
    if out and not was_given("form"):
        if out.suffix.lower() not in BOARD_SUFFIXES:
            raise InputError(f"The name {out} does not say which format to write. Add --format.")
        form = BOARD_SUFFIXES[out.suffix.lower()]
    if update:  # checked before either is written
        table = result.render("markdown", no_games=no_games).removesuffix("\n")
        updated = between_markers(read_bytes(update), table, update)
    if out or not update:
        _deliver(result.render(form, no_games=no_games), out, result, for_people=form == "table")
    if update:
        write_atomically(update, updated)
        console.say(f"Updated {update}")


def _newest_run() -> Path:
    from arena.results.storage import RUNS, saved_runs

    if not (runs := saved_runs()):
        raise InputError(f"There is no result in {RUNS}. Make one with: arena run")
    console.say(f"Showing {runs[0]}")
    return runs[0]


@command("verify")
@click.argument("results", nargs=-1, required=True, type=_PATH, metavar="RESULT...")
def verify(results: Sequence[Path], form: str) -> int:
    """Replay stored results, without running any plugin."""
    from arena.results import storage
    from arena.results.data import consistency

    reports: list[dict[str, Any]] = []
    exit_code = 0
    for path in results:
        report = {"file": str(path), "ok": True, "games": None, "error": None, "unchecked": []}
        try:
            data = storage.load(path)
        except ArenaError as error:
            console.say(str(error))
            reports.append(report | {"ok": False, "error": str(error)})
            exit_code = max(exit_code, error.exit_code)
            continue
        played = [each for each in data.entrants if each.rounds]
        games = sum(each.games_played for each in played)
        unchecked = [each.name for each in played if not consistency(each, data.challenge)]
        reports.append(report | {"games": games, "unchecked": unchecked})
        if form == "table":
            size = f"{counted(games, 'game')} by {counted(len(played), 'entrant')}"
            console.show(printable(f"{path}: verified, {size}."))
            remarks = [
                f"Unchecked: {name} is not consistent. Its games are legal, but cannot show that "
                "it did not know the secret."
                for name in unchecked
            ]
            for remark in [_REAL_DAYS] if data.challenge.days else remarks:
                console.paragraph(remark)
    if form == "json":
        console.write_json({"ok": not exit_code, "results": reports})
    return exit_code


@command("export", ExportOptions, formats=_EXPORT_FORMATS)
@click.argument("result", type=_PATH)
@click.argument("name")
@_out
def export(result: Path, name: str, form: str, out: Path | None, **options: Any) -> None:
    """Write out one entrant's games.

    NAME is the entrant's name on the leaderboard. The csv format holds every round, and the others
    hold the one that --round picks. Without --format, an --out that ends in .csv, .tree or .json
    picks that format.
    """
    if out and not was_given("form") and out.suffix.lower()[1:] in _EXPORT_FORMATS:
        form = out.suffix.lower()[1:]
    loaded = arena.load(result)
    _deliver(loaded.export(name, form, **checked_options(ExportOptions, options)), out, loaded)


def _deliver(
    document: str, out: Path | None, result: arena.Result, for_people: bool = False
) -> None:
    """Print a document that was made from `result`, or write it to a file."""
    # While a command runs, the system's names for stdout lead to stderr; see console.py.
    if out is None or out in STDOUT_NAMES:
        console.write(document, for_people)
        return
    require_writable(out)
    if out.is_file():
        _require_replaceable(out, result)
    write_atomically(out, storable(document).encode())
    console.say(f"Wrote {out}")


def _require_replaceable(out: Path, result: arena.Result) -> None:
    """A slip in a file's name must never cost the user a file."""
    from arena.library.result import data_of
    from arena.report.markdown import START
    from arena.results import storage

    is_result = marks_a_place = False
    with suppress(InputError):
        is_result = bool(storage.read(out))
    with suppress(InputError):
        marks_a_place = START.encode() in read_bytes(out)
    kinds = {
        "code": out.suffix.lower() == ".py",
        "a result": is_result,
        "a list that this result was played on": is_among(out, data_of(result).challenge.files),
    }
    for kind, found in kinds.items():
        if found:
            raise InputError(f"--out would write over {out}, which is {kind}. Name a new file.")
    if marks_a_place:
        raise InputError(f"{out} marks a place for a table. Use: arena leaderboard --update {out}")
