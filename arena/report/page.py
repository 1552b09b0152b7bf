"""The leaderboard as one self-contained web page, and as a table for notebooks."""

from collections import Counter
from statistics import fmean
from typing import Any

from arena.game.games import Game
from arena.report.board import Board
from arena.report.remarks import on_marks
from arena.report.running_mean import running_means
from arena.results.standings import Row

_HARDEST = 12


def as_page(board: Board) -> str:
    entrants = {entrant.name: entrant for entrant in board.data.entrants}
    scored = [row for row in board.rows if not row["error"]]
    games = {
        row["strategy"]: {game.key: game for game in entrants[row["strategy"]].rounds[0].games}
        for row in scored
    }
    hardest = _hardest_words(board, scored)
    by_date = {name: entrants[name].scores_by_game for name in games}
    return _render(
        "page.html",
        board=board,
        entrants=entrants,
        scored=scored,
        marks=on_marks(board.rows),
        tallest=max((max(row["distribution"]) for row in scored), default=1),
        widest_gap=max((abs(row["behind"]) for row in scored), default=0) or 1,
        hardest=hardest,
        trend=running_means(by_date) if board.contest.days else None,
        showpiece=_showpiece(games, hardest),
        data=_for_script(board, games, scored),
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
    return environment.get_template(template).render(values)


def _hardest_words(board: Board, scored: list[Row]) -> list[dict[str, Any]]:
    """The secrets that took the most guesses, with every entrant weighing the same."""
    means: dict[str, list[float]] = {key: [] for key in board.contest.games}
    lost_by = Counter[str]()
    for row in scored:
        entrant = board.data.entrant(row["strategy"])
        games = (game for each in entrant.rounds for game in each.games)
        lost_by.update({game.key for game in games if not game.solved})
        for key, score in entrant.scores_by_game.items():
            means[key].append(score)
    ranked = sorted((-fmean(each), key) for key, each in means.items() if each)
    return [
        {"key": key, "word": board.contest.games[key], "mean": -mean, "lost_by": lost_by[key]}
        for mean, key in ranked[:_HARDEST]
    ]


def _showpiece(
    games: dict[str, dict[str, Game]], hardest: list[dict[str, Any]]
) -> list[list[tuple[str, str]]]:
    """The winner's game against the hardest word, as rows of (letter, colour)."""
    if not hardest:
        return []
    game = next(iter(games.values()))[hardest[0]["key"]]
    return [list(zip(*row, strict=True)) for row in game.history[-6:]]


def _for_script(
    board: Board, games: dict[str, dict[str, Game]], scored: list[Row]
) -> dict[str, Any]:
    """Each entrant's first round. A game is its guesses' places in `words`, less a winning one."""
    contest = board.contest
    secrets = list(contest.games.values())
    others = {
        guess for played in games.values() for game in played.values() for guess in game.guesses
    }
    words = [*secrets, *sorted(others.difference(secrets))]
    place = {word: number for number, word in enumerate(words)}
    return {
        "words": words,
        "secrets": len(secrets),
        "dates": list(contest.games) if contest.days else [],
        "limit": board.rules.max_guesses,
        "entrants": [
            {
                "name": row["strategy"],
                "rounds": row["rounds"],
                "games": ";".join(
                    ",".join(
                        f"{place[g]:x}" for g in games[row["strategy"]][key].guesses if g != secret
                    )
                    for key, secret in contest.games.items()
                ),
                "forfeits": {
                    number: forfeit
                    for number, key in enumerate(contest.games)
                    if (forfeit := games[row["strategy"]][key].forfeit)
                },
            }
            for row in scored
        ],
    }
