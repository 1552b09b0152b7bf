"""An explained game as a table, for notebooks. The command shows each move as it is made."""

from arena.analysis.explanation import ExplainedMoveDict, ExplanationDict
from arena.analysis.summary import Summary, Tiles
from arena.wording import counted, shortened

_COLUMNS = ">move,guess,feedback,>candidates,>left,>bits,best,>cost,>losses"
_LEGEND = (
    "Cost is the guesses a game that a move gives away against the best one, and losses are the "
    "extra games that it loses among the candidates."
)
_LONGEST_NOTE = 200


def summarise_explanation(game: ExplanationDict) -> Summary:
    """How a game ended, with a row for each move, and below it any refusals and notes."""
    heading = f'{game["strategy"]} against "{game["secret"]}"'
    if "date" in game:
        heading += f" on {game['date']}"
    outcome = "won in" if game["solved"] else "lost after"
    heading += f": {outcome} {counted(len(game['moves']), 'guess', 'es')}."

    rows = []
    remarks = [_LEGEND]
    for number, move in enumerate(game["moves"], 1):
        rows.append(_row(number, move))
        for _, reason in move["refused"]:
            remarks.append(f"Move {number}, refused first: {reason}")
        for name, value in move["notes"].items():
            remarks.append(f"Move {number}, {name}: {shortened(str(value), _LONGEST_NOTE)}")
    return Summary([heading], _COLUMNS, rows, remarks)


def _row(number: int, move: ExplainedMoveDict) -> list[object]:
    """One move's cells: what it narrowed down, and what it cost against the best one."""
    return [
        number,
        Tiles(move["guess"], move["feedback"]),
        move["feedback"],
        f"{move['candidates']:,}",
        f"{move['left']:,}",
        "-" if move["bits"] is None else f"{move['bits']:.2f}",
        move["best"] if move["proven"] else f"{move['best']} (best found)",
        f"{move['cost']:.3f}",
        move["extra_losses"],
    ]
