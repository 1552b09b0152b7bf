"""The leaderboard as one self-contained web page, and as a table for notebooks."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from arena.game.alphabet import alphabet_of
from arena.game.games import PlayedGame
from arena.game.rules import mode_of
from arena.report.board import Board
from arena.report.columns import leading_mean
from arena.report.hardest_words import hardest_words
from arena.report.marks import explain_marks
from arena.report.templating import render_template
from arena.report.trend import running_mean_chart
from arena.results.data import EntrantResult
from arena.results.standings import LeaderboardRow

# A number in a name, such as the 10 of "bot10". The bound keeps int() from refusing a long one.
_NUMBER = re.compile(r"(\d{1,18})")

# The empty place after a space or a path's or option's punctuation, and before a word or bracket.
_LINE_BREAK_POINT = re.compile(r"(?<=[/:,=_ ])(?=[\w(])")


class _Leaders(NamedTuple):
    """Rows that may be in first place, and whose mean and losses read the same in the table."""

    mean: str
    """On a board that is ranked by it, the expected mean."""
    lost: str
    rows: list[LeaderboardRow]


def as_page(board: Board) -> str:
    """A leaderboard as one HTML file, with its styles, its scripts and every game inside."""
    rows = sorted(board.rows, key=_page_order)
    scored_rows = [row for row in rows if not row["error"]]
    scored_entrants = [board.entrants[row["strategy"]] for row in scored_rows]

    packed_games = None
    hardest = []
    trend = None
    if board.has_games:
        from arena.report.packed_games import pack_games  # it needs numpy, which a run is spared

        packed_games = pack_games(board.challenge, scored_entrants)
        hardest = hardest_words(board.challenge, scored_entrants)
        if board.challenge.days:
            trend = running_mean_chart([entrant.scores_by_game for entrant in scored_entrants])

    # The top of the page shows how the first entrant played the hardest word.
    header_game = _game_shown_first(scored_entrants[0], hardest[0].key) if hardest else None

    # The page draws bars for the number of games with each score, and for each gap to the leader's
    # mean. A gap is negative if the leader ranks first by losses, yet has the higher mean.
    counts = [count for row in scored_rows for count in row["distribution"] or []]
    gaps = [abs(row["behind"]) for row in scored_rows if row["behind"]]

    return render_template(
        "page.html",
        board=board,
        alphabet=alphabet_of(board.rules),
        mode=mode_of(board.rules),
        rows=rows,
        scored_rows=scored_rows,
        leader_groups=_leader_groups(board, scored_rows),
        header_game=header_game,
        hardest=hardest,
        trend=trend,
        packed_games=packed_games,
        # A reader can play along only with a consistent entrant, whose games form a tree.
        can_play_along=board.has_games and any(row["consistent"] for row in scored_rows),
        # All bars of one kind share a scale, on which the largest has the full length.
        largest_count=max(counts, default=1),
        largest_gap=max(gaps, default=1),
        split_at_line_breaks=_split_at_line_breaks,
        explain_marks=explain_marks,
    )


def as_notebook_table(board: Board) -> str:
    """A leaderboard as a fragment of HTML with no script, for a Jupyter notebook."""
    return render_template("notebook.html", board=board)


def _page_order(row: LeaderboardRow) -> tuple[int, float, list[str | int]]:
    """A sort key for the page's rows: the ranked, then the barred by mean, then the unscored.

    Ties go by name.
    """
    name = _natural_order(row["strategy"])
    if row["rank"] is not None:
        return 0, row["rank"], name
    if row["mean"] is not None:
        return 1, row["mean"], name
    return 2, 0, name


def _natural_order(name: str) -> list[str | int]:
    """A sort key in which the numbers in a name count as numbers, so bot2 comes before bot10."""
    parts = _NUMBER.split(name)  # Text and numbers alternate: ["bot", "10", ""].
    return [int(part) if index % 2 == 1 else part for index, part in enumerate(parts)]


def _split_at_line_breaks(name: str) -> list[str]:
    """An entrant's name, cut where a line may break: `my_bot:n=3` into `my_`, `bot:`, `n=`, `3`.

    A board's web page lets a long name wrap between these parts.
    """
    return _LINE_BREAK_POINT.split(name)


def _leader_groups(board: Board, rows: Sequence[LeaderboardRow]) -> list[_Leaders]:
    """The rows that may be in first place, grouped by the mean and losses that they show.

    The top of a board's web page names these leaders, and gives each group's figures once.
    """
    rows_by_figures: dict[tuple[str, str], list[LeaderboardRow]] = defaultdict(list)
    for row in rows:
        if row["rank_range"] is None:  # The entrant has no rank.
            continue
        best_rank, _ = row["rank_range"]
        if best_rank == 1:
            cells = board.cells(row)
            mean = cells[leading_mean(cells)]
            rows_by_figures[mean, cells["lost"]].append(row)

    return [_Leaders(mean, lost, group) for (mean, lost), group in rows_by_figures.items()]


def _game_shown_first(entrant: EntrantResult, key: str) -> PlayedGame:
    """An entrant's first lost game for this secret or date, or else its game of round 1.

    A board's web page shows this one when the entrant has a game in each of several rounds. The
    page's script makes the same choice, in `PackedGames.replay`.
    """
    games = [played.games[played.games.keys.index(key)] for played in entrant.rounds]
    lost = [game for game in games if not game.solved]
    return lost[0] if lost else games[0]
