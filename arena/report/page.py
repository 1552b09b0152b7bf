"""The leaderboard as one self-contained web page, and as a table for notebooks."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from arena.game.alphabet import alphabet_of
from arena.game.games import PlayedGame
from arena.report.board import Board
from arena.report.packed_games import pack_games
from arena.report.remarks import on_marks
from arena.report.trend import running_means
from arena.results.data import EntrantResult
from arena.results.standings import Row
from arena.wording import printable_lines

_HARDEST = 12


def as_page(board: Board) -> str:
    rows = sorted(board.rows, key=_by_rank_and_name)
    scored = [row for row in rows if not row["error"]]
    finished = [board.entrants[row["strategy"]] for row in scored]
    hardest = _hardest_words(board, finished) if board.has_games else []
    by_date = [entrant.scores_by_game for entrant in finished]
    return _render(
        "page.html",
        board=board,
        alphabet=alphabet_of(board.rules),
        rows=rows,
        scored=scored,
        leaders=_leaders(board, scored),
        longest_bar=max((max(row["distribution"]) for row in scored), default=1),
        widest_gap=max((abs(row["behind"] or 0) for row in scored), default=0) or 1,
        hardest=hardest,
        trend=running_means(by_date) if board.challenge.days and board.has_games else None,
        header_game=_game_shown_first(finished[0], hardest[0]["key"]) if hardest else None,
        games=pack_games(board.challenge, finished) if board.has_games else None,
        name_parts=_name_parts,
        on_marks=on_marks,
    )


def as_notebook_table(board: Board) -> str:
    return _render("notebook.html", board=board)


def _render(template: str, **values: Any) -> str:
    import jinja2  # the other formats are spared its import

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("arena.report"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters["bare"] = _bare
    environment.filters["printable"] = printable_lines
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment.get_template(template).render(values)


def _bare(code: str) -> str:
    """Our own style sheet or script, less its indentation and its lines of comment."""
    return type(code)(re.sub(r"^\s*(//.*\n|/\*.*\*/\n)?", "", code, flags=re.MULTILINE))


def _by_rank_and_name(row: Row) -> tuple[int, float, list[str | int]]:
    """Ranked rows, then the other scored rows by mean, then the rest.

    Numbers in names count as numbers, so bot2 comes before bot10.
    """
    parts = re.split(r"(\d{1,18})", row["strategy"])
    name = [int(part) if place % 2 else part for place, part in enumerate(parts)]
    if row["rank"]:
        return 0, row["rank"], name
    if not row["error"]:
        return 1, row["mean"], name
    return 2, 0, name


def _name_parts(name: str) -> list[str]:
    """A name, cut where a line may break: after a space, or a path's or option's punctuation."""
    return re.split(r"(?<=[/:,=_ ])(?=[\w(])", name)


def _leaders(board: Board, scored: Sequence[Row]) -> dict[tuple[str, str], list[Row]]:
    """The rows that may be in first place, by their mean and losses as the table words them."""
    leaders = defaultdict[tuple[str, str], list[Row]](list)
    for row in scored:
        if row["rank"] and row["rank_range"][0] == 1:
            cells = board.cells(row)
            leaders[cells["mean"], cells["lost"]].append(row)
    return leaders


def _hardest_words(board: Board, entrants: Sequence[EntrantResult]) -> list[dict[str, Any]]:
    """The secrets that took the most guesses, with every entrant weighing the same."""
    means: dict[str, list[float]] = {key: [] for key in board.challenge.games}
    lost_by = Counter[str]()
    for entrant in entrants:
        games = (game for each in entrant.rounds for game in each.games)
        lost_by.update({game.key for game in games if not game.solved})
        for key, score in entrant.scores_by_game.items():
            means[key].append(score)
    ranked = sorted((-fmean(each), key) for key, each in means.items() if each)
    return [
        {"key": key, "word": board.challenge.games[key], "mean": -mean, "lost_by": lost_by[key]}
        for mean, key in ranked[:_HARDEST]
    ]


def _game_shown_first(entrant: EntrantResult, key: str) -> PlayedGame:
    """Its first loss of that game, or else round 1, as the page's script chooses too."""
    games = (game for each in entrant.rounds for game in each.games if game.key == key)
    return min(games, key=lambda game: game.solved)
