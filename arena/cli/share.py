"""The commands that share results: leaderboard, verify and export.

Modules of `arena.report` and `arena.results` are imported only inside functions, so that
`arena --help` starts quickly.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict

import click

import arena
from arena.cli import console
from arena.cli.command import BOARD_FORMATS, command, was_given
from arena.errors import ArenaError, InputError
from arena.files import STDOUT_NAMES, is_among, read_bytes, require_writable, write_atomically
from arena.options import ExportOptions, LoadOptions, checked_options
from arena.wording import counted, printable, storable

if TYPE_CHECKING:
    from arena.results.data import ResultData

_PATH = click.Path(path_type=Path, readable=False)
_EXPORT_FORMATS = ("games", "csv", "tree", "json")
_UNCHECKED_ON_REAL_DAYS = (
    "Unchecked: all rows. On real days the games are legal, but cannot show that a strategy did "
    "not know the secret."
)

_out_option = click.option(
    "--out", type=_PATH, metavar="FILE", help="Write to this file, not to stdout."
)


class _VerifiedFile(TypedDict):
    """What `arena verify --format json` says of one file, in its list of `results`."""

    file: str
    ok: bool
    games: int | None
    error: str | None
    unchecked: list[str]
    """The entrants whose games are legal, but cannot show that they did not know the secret."""


@command("leaderboard", LoadOptions, formats=BOARD_FORMATS)
@click.argument("results", nargs=-1, type=_PATH, metavar="[RESULT]...")
@_out_option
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
    from arena.report.markdown import replace_between_markers

    paths = results or [_newest_run()]
    result = arena.load(*paths, **options)
    if out and not was_given("form"):
        form = _board_format_for(out)

    # The file to update is checked first, so that a fault in it leaves `out` unwritten too.
    if update:
        table = result.render("markdown", no_games=no_games).removesuffix("\n")
        updated_contents = replace_between_markers(read_bytes(update), table, update)

    if out or not update:
        document = result.render(form, no_games=no_games)
        _print_or_write(document, out, result, for_people=form == "table")

    if update:
        write_atomically(update, updated_contents)
        console.say(f"Updated {update}")


def _newest_run() -> Path:
    """The newest result in `results/runs/`. The user is told which file that is."""
    from arena.results.storage import RUNS_FOLDER, saved_runs

    runs = saved_runs()
    if not runs:
        raise InputError(f"There is no result in {RUNS_FOLDER}. Make one with: arena run")
    console.say(f"Showing {runs[0]}")
    return runs[0]


def _board_format_for(out: Path) -> str:
    """The format of leaderboard that a file's name asks for, such as `html` for `board.html`."""
    from arena.report.formats import BOARD_FORMAT_BY_SUFFIX

    suffix = out.suffix.lower()
    if suffix not in BOARD_FORMAT_BY_SUFFIX:
        raise InputError(f"The name {out} does not say which format to write. Add --format.")
    return BOARD_FORMAT_BY_SUFFIX[suffix]


@command("verify")
@click.argument("results", nargs=-1, required=True, type=_PATH, metavar="RESULT...")
def verify(results: Sequence[Path], form: str) -> int:
    """Replay stored results, without running any plugin."""
    from arena.results import storage

    reports = []
    exit_code = 0
    for path in results:
        try:
            data = storage.load(path)
        except ArenaError as error:
            console.say(str(error))
            reports.append(
                _VerifiedFile(file=str(path), ok=False, games=None, error=str(error), unchecked=[])
            )
            exit_code = max(exit_code, error.exit_code)
            continue

        games = sum(entrant.games_played for entrant in data.entrants)
        unchecked = _unchecked_entrants(data)
        reports.append(
            _VerifiedFile(file=str(path), ok=True, games=games, error=None, unchecked=unchecked)
        )
        if form == "table":
            _show_verified(path, data, games, unchecked)

    if form == "json":
        console.write_json({"ok": exit_code == 0, "results": reports})
    return exit_code


def _unchecked_entrants(data: ResultData) -> list[str]:
    """The names of the entrants whose games cannot show that they did not know the secret.

    Only consistent play can show that, and on real days no play can.
    """
    from arena.results.consistency import consistency_of

    return [
        entrant.name
        for entrant in data.entrants
        if entrant.rounds and not consistency_of(entrant, data.challenge)
    ]


def _show_verified(path: Path, data: ResultData, games: int, unchecked: Sequence[str]) -> None:
    """Tell the user that a result file is verified, and what verifying it could not check."""
    entrants = sum(1 for entrant in data.entrants if entrant.rounds)
    size = f"{counted(games, 'game')} by {counted(entrants, 'entrant')}"
    console.show(printable(f"{path}: verified, {size}."))

    if data.challenge.days:
        console.paragraph(_UNCHECKED_ON_REAL_DAYS)
        return
    for name in unchecked:
        console.paragraph(
            f"Unchecked: {name} is not consistent. Its games are legal, but cannot show that "
            "it did not know the secret."
        )


@command("export", ExportOptions, formats=_EXPORT_FORMATS)
@click.argument("result", type=_PATH)
@click.argument("name")
@_out_option
def export(result: Path, name: str, form: str, out: Path | None, **options: Any) -> None:
    """Write out one entrant's games.

    NAME is the entrant's name on the leaderboard. The csv format holds every round, and the others
    hold the one that --round picks. Without --format, an --out that ends in .csv, .tree or .json
    picks that format.
    """
    if out and not was_given("form"):
        extension = out.suffix.lower().removeprefix(".")
        if extension in _EXPORT_FORMATS:
            form = extension

    loaded = arena.load(result)
    document = loaded.export(name, form, **checked_options(ExportOptions, options))
    _print_or_write(document, out, loaded)


def _print_or_write(
    document: str, out: Path | None, result: arena.Result, for_people: bool = False
) -> None:
    """Print a document that was made from `result`, or write it to the file that `--out` names."""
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
    """Raise InputError if `--out` names a file that the user would surely not want written over.

    A slip in a file's name must never cost the user their code, a result, a word list or a README.
    """
    from arena.library.result import data_of

    def refusal(kind: str) -> InputError:
        return InputError(f"--out would write over {out}, which is {kind}. Name a new file.")

    if out.suffix.lower() == ".py":
        raise refusal("code")
    if _holds_a_result(out):
        raise refusal("a result")
    if is_among(out, data_of(result).challenge.files):
        raise refusal("a list that this result was played on")
    if _has_table_marker(out):
        raise InputError(f"{out} marks a place for a table. Use: arena leaderboard --update {out}")


def _holds_a_result(path: Path) -> bool:
    """Whether a file can be read as a result, whether or not its games would pass verification."""
    from arena.results import storage

    try:
        storage.read(path)
    except InputError:
        return False
    return True


def _has_table_marker(path: Path) -> bool:
    """Whether a file has the marker after which `arena leaderboard --update` puts its table."""
    from arena.report.markdown import START_MARKER

    try:
        return START_MARKER.encode() in read_bytes(path)
    except InputError:
        return False
