"""A review in words, for the terminal and for notebooks."""

from arena.analysis.judging import JudgedMoveDict
from arena.analysis.review import ReviewDict
from arena.analysis.summary import Summary
from arena.options import DEFAULT_TOP
from arena.wording import counted

_IN_THE_DICT = 'the key "positions" has them all'


def summarise_review(
    reviewed: ReviewDict, top: int = DEFAULT_TOP, how_to_see_more: str = _IN_THE_DICT
) -> Summary:
    """A review's totals, its `top` worst positions, a line on the others, and its caveats."""
    notes = reviewed["notes"]
    if others := reviewed["positions"][top:]:
        regret = sum(mistake["regret"] for mistake in others)
        notes = [f"The other {len(others):,} add {regret:,}; {how_to_see_more}.", *notes]

    rows = [_row(mistake) for mistake in reviewed["positions"][:top]]
    return Summary([_totals(reviewed)], ">regret,>losses,>words,played,best,position", rows, notes)


def _totals(reviewed: ReviewDict) -> str:
    """The sentences above the table: the entrant beside best play, and what lies between them.

    A review of a whole decision tree accounts for the exact difference. One that was made move by
    move gives the mean guesses given away, with a 95% interval if the games are a sample.
    """
    total = reviewed["total"]
    optimum = reviewed["optimum"]
    lost = counted(reviewed["lost"], "game")
    totals = (
        f"{reviewed['strategy']} takes {total:,} guesses and loses {lost}. "
        f"Best play takes {optimum:,} and loses {reviewed['optimum_lost']:,}."
    )
    was_judged_as_tree = "moves" not in reviewed
    if was_judged_as_tree:
        positions = counted(len(reviewed["positions"]), "position")
        return f"{totals} The difference of {total - optimum:,} arises in {positions}."

    ci95 = reviewed["regret_per_game_ci95"]
    interval = "" if ci95 is None else f" ±{ci95:.3f}"
    moves = counted(reviewed["moves"], "move")
    return (
        f"{totals} With the luck of the secrets taken out, it gives away "
        f"{reviewed['regret_per_move']:.3f} guesses per move, over {moves}. "
        f"That is {reviewed['regret_per_game']:.3f}{interval} per game."
    )


def _row(mistake: JudgedMoveDict) -> list[object]:
    """The row of a review's table for a move that is worse than the best one.

    It has the guesses given away, the extra games lost, the number of candidates, both moves, and
    the history that led there.
    """
    position = ", ".join(f"{guess} {feedback}" for guess, feedback in mistake["history"])
    return [
        mistake["regret"],
        mistake["extra_losses"],
        mistake["candidates"],
        mistake["played"],
        mistake["best"],
        position or "the first guess",
    ]
