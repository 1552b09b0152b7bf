"""A contest's marks.csv, which has a line for each person."""

from collections.abc import Mapping

from arena.contests.likeness import rows_that_play_alike
from arena.report.board import Board
from arena.report.remarks import remark_on_barred, remarks_on_forfeits
from arena.report.spreadsheet import write_csv
from arena.results.data import EntrantResult
from arena.results.standings import LeaderboardRow

_COLUMNS = ("person", "status", "rank", "mean", "lost", "forfeits", "cause", "plays_like")


def marks_as_csv(board: Board, row_name_by_person: Mapping[str, str]) -> str:
    """The marks of a contest's people, in the order in which they are given.

    A person's row on the board is named after them, unless that name could mislead.
    """
    row_by_name = {row["strategy"]: row for row in board.rows}
    alike = rows_that_play_alike(board.data.entrants)

    records: list[dict[str, object]] = []
    for person, name in row_name_by_person.items():
        row = row_by_name.get(name)
        if row is None:
            cause = "The run was stopped before it had a game."
            records.append({"person": person, "status": "unfinished", "cause": cause})
            continue
        records.append(
            {
                "person": person,
                "status": row["status"],
                "rank": row["rank"],
                "mean": row["mean"],
                "lost": row["lost"],
                "forfeits": row["forfeits"],
                "cause": _cause(row, board.entrants[name]),
                "plays_like": "; ".join(alike.get(name, [])),
            }
        )
    return write_csv(_COLUMNS, records)


def _cause(row: LeaderboardRow, entrant: EntrantResult) -> str:
    """Why an entry has no score, or no rank, or else forfeited games. Empty if all went well."""
    if entrant.fault:
        return entrant.fault.message
    if row["rank"] is None:
        return remark_on_barred(entrant, may_quote_games=True).text
    if entrant.forfeits:
        return remarks_on_forfeits(entrant)[0].text  # the commonest cause
    return ""
