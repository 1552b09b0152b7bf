"""The columns of the leaderboard's table, in the terminal, Markdown, LaTeX, notebooks and the page.

To add a column, add a `Column` to `COLUMNS`. Its figure comes from arena/results/standings.py.
"""

from collections.abc import Callable, Container, Sequence
from functools import partial
from typing import Literal, NamedTuple

from arena.lists.spelling import as_written
from arena.results.data import EntrantResult
from arena.results.intervals import combined_half_width
from arena.results.standings import LeaderboardRow
from arena.wording import dollars_text, printable, with_invisibles_shown


class Standing(NamedTuple):
    """All that the cells in one line of the table are made from."""

    row: LeaderboardRow
    entrant: EntrantResult
    marks: str
    """The marks that follow the entrant's name, such as `†!`."""


class Column(NamedTuple):
    """One column of the table."""

    heading: str
    key: str
    """The key of `LeaderboardRow` that the column shows, and that the page sorts it by."""
    cell: Callable[[Standing], str]
    """Gives the text of the cell for an entrant that has a score."""
    alignment: Literal["left", "right"] = "right"
    group: Literal["main", "mean", "count", "detail"] = "detail"
    """The page has markup for each group, and for each main column on its own."""
    hide_if_all_zero: bool = False
    """Whether to leave the column out if no entrant with a score has a figure for it but 0."""
    is_guess: bool = False
    """Whether the cell quotes a guess. A board without games leaves such a column out."""


def _rank_cell(standing: Standing) -> str:
    """An entrant's rank, as `2`, as a range such as `2-4` if it is in doubt, or `-` for none."""
    rank_range = standing.row["rank_range"]
    if rank_range is None:
        return "-"
    best, worst = rank_range
    return str(best) if best == worst else f"{best}-{worst}"


def _name_cell(standing: Standing) -> str:
    """An entrant's name, made safe to print, and then any marks that warn of it, such as `†`."""
    name = with_invisibles_shown(printable(standing.row["strategy"]))
    return f"{name} {standing.marks}" if standing.marks else name


def _mean_cell(standing: Standing) -> str:
    """An entrant's mean and any interval, to the decimals that luck leaves meaningful.

    An exact mean reads `3.4212`, and a random strategy's `3.421 ±0.012`. A rough one, of a sample
    or of play that is not known to be consistent, reads `3.42 ±0.15`.
    """
    row = standing.row
    # `ci95` is for the entrant's own randomness, and `sample_ci95` for which games were played.
    half_width = combined_half_width(row["ci95"], row["sample_ci95"], row["consistent"])
    if _is_rough(row):
        decimals = 2
    elif half_width is not None:
        decimals = 3
    else:
        decimals = 4

    mean = f"{row['mean']:.{decimals}f}"
    return mean if half_width is None else f"{mean} ±{half_width:.{decimals}f}"


def _expected_cell(standing: Standing) -> str:
    """An entrant's mean with luck taken out: `3.512 ±0.048`, or `3.4212` if it is exact."""
    expected = standing.row["expected"]
    half_width = standing.row["expected_ci95"]
    return f"{expected:.4f}" if half_width is None else f"{expected:.3f} ±{half_width:.3f}"


def _behind_cell(standing: Standing) -> str:
    """An entrant's mean less the leader's, such as `+0.0123`; `-` if there is no gap or no rank."""
    behind = standing.row["behind"]
    if not behind:
        return "-"
    if standing.row["expected_ci95"] is not None:
        decimals = 3  # as the expected mean has
    elif _is_rough(standing.row):
        decimals = 2
    else:
        decimals = 4
    return f"{behind:+.{decimals}f}"


def _is_rough(row: LeaderboardRow) -> bool:
    """Whether a row's mean is only a rough estimate: of a sample, or of play that may vary.

    Such a mean is shown with fewer decimals. `sample_ci95` is set if the games are a sample.
    """
    return row["sample_ci95"] is not None or not row["consistent"]


def _count_cell(key: Literal["lost", "forfeits", "refused"], standing: Standing) -> str:
    """An entrant's games lost, forfeits or refused guesses per round, as a cell of the table.

    `key` says which count of the row to show. A mean of several rounds has one decimal.
    """
    count = standing.row[key]
    return f"{count:.1f}" if len(standing.entrant.rounds) > 1 else str(count)


def _worst_cell(standing: Standing) -> str:
    """The highest score of any of an entrant's games, as a cell of the table."""
    return str(standing.row["worst"])


def _opener_cell(standing: Standing) -> str:
    """An entrant's first guess; `varies` if it had several, and `none` if it never made one."""
    if opener := standing.row["opener"]:
        return printable(as_written(opener))
    rounds = standing.entrant.rounds
    has_guessed = any(played.games.openers for played in rounds)
    return "varies" if has_guessed else "none"


def _time_cell(standing: Standing) -> str:
    """The time that an entrant took per round, as a cell of the table: `1.5s`."""
    return f"{standing.row['seconds']:.1f}s"


def _cost_cell(standing: Standing) -> str:
    """The dollars that one of an entrant's games cost, or `-` if that is not known."""
    cost = standing.row["cost"]
    return "-" if cost is None else dollars_text(cost)


COLUMNS = (
    Column("#", "rank", _rank_cell, group="main"),
    Column("strategy", "strategy", _name_cell, alignment="left", group="main"),
    Column("expected", "expected", _expected_cell, "left", group="mean", hide_if_all_zero=True),
    Column("mean", "mean", _mean_cell, alignment="left", group="mean"),
    Column("behind", "behind", _behind_cell, group="main"),
    Column("lost", "lost", partial(_count_cell, "lost"), group="count"),
    Column(
        "forfeits",
        "forfeits",
        partial(_count_cell, "forfeits"),
        group="count",
        hide_if_all_zero=True,
    ),
    Column(
        "refused",
        "refused",
        partial(_count_cell, "refused"),
        group="count",
        hide_if_all_zero=True,
    ),
    Column("worst", "worst", _worst_cell),
    Column("opener", "opener", _opener_cell, alignment="left", is_guess=True),
    Column("time", "seconds", _time_cell),
    Column("cost", "cost", _cost_cell, hide_if_all_zero=True),
)


def columns_to_show(rows: Sequence[LeaderboardRow], has_games: bool) -> list[Column]:
    """The columns of the table for a board with these rows.

    `has_games` is false for a board that must not give away its games, which gets no column that
    quotes a guess. Some counts, such as forfeits, show only if an entrant has any.
    """
    scored = [row for row in rows if not row["error"]]
    columns = []
    for column in COLUMNS:
        if column.is_guess and not has_games:
            continue
        if column.hide_if_all_zero and not any(row.get(column.key) for row in scored):
            continue
        columns.append(column)
    return columns


def leading_mean(headings: Container[str]) -> str:
    """The heading of the mean that a table with these headings shows first."""
    return "expected" if "expected" in headings else "mean"


def cells_of(standing: Standing, columns: Sequence[Column]) -> dict[str, str]:
    """The text of each cell in an entrant's line of the table, by the column's heading.

    An entrant with no score has only its name, and its status where the mean would be.
    """
    if not standing.row["error"]:
        return {column.heading: column.cell(standing) for column in columns}

    cells = {column.heading: "" for column in columns}
    cells["#"] = "-"
    cells["strategy"] = _name_cell(standing)
    cells[leading_mean(cells)] = standing.row["status"]
    return cells
