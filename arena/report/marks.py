"""The marks that may follow a name on a leaderboard, as warnings about that entrant's games."""

from collections.abc import Mapping, Sequence

from arena.results.data import EntrantResult
from arena.results.standings import LeaderboardRow

_NOT_REPRODUCIBLE = "*"
_NOT_CONSISTENT = "†"
_NOT_CONFINED = "!"

_MEANINGS = {
    _NOT_REPRODUCIBLE: "Not reproducible: it keeps hidden state or has unseeded randomness.",
    _NOT_CONSISTENT: (
        "Not consistent: one history got different guesses in different games. So its games "
        "cannot show that it did not know the secret, and another run may score differently."
    ),
    _NOT_CONFINED: (
        "Not confined, unlike other entries: it could read the secrets, and the others' code."
    ),
}


def marks_by_name(
    rows: Sequence[LeaderboardRow], entrants: Mapping[str, EntrantResult]
) -> dict[str, str]:
    """The marks of each row of a board, such as `†!` or an empty string, by the entrant's name.

    A mark follows the name in the table, as a warning: the entrant is not consistent, or not
    reproducible, or ran unconfined while others were confined.
    """
    is_any_confined = any(entrant.sandboxed for entrant in entrants.values())

    marks = {}
    for row in rows:
        name = row["strategy"]
        entrant = entrants[name]
        if row["consistent"] is False:  # None means that its games cannot tell.
            marks[name] = _NOT_CONSISTENT
        elif row["chance"] == "unseeded":  # Its replies vary in a way that no seed repeats.
            marks[name] = _NOT_REPRODUCIBLE
        else:
            marks[name] = ""

        if is_any_confined and not entrant.sandboxed and not runs_only_arena_code(entrant):
            marks[name] += _NOT_CONFINED
    return marks


def explain_marks(marks: str) -> list[str]:
    """A line of legend for each kind of mark in `marks`, giving the mark and its meaning.

    A mark is one character, such as `†`, that follows a name on a leaderboard as a warning.
    """
    return [f"{mark} {meaning}" for mark, meaning in _MEANINGS.items() if mark in marks]


def runs_only_arena_code(entrant: EntrantResult) -> bool:
    """Whether all of an entrant's code is arena's own, so that it needs no confinement.

    A built-in strategy that runs a user's program is not such an entrant. It is known by its
    playing game by game.
    """
    return entrant.is_built_in and not entrant.game_by_game
