"""Reading the word and the colours that a person types for one row of their game."""

from typing import NamedTuple

from arena.errors import InputError
from arena.game.feedback import GREEN, GREY, YELLOW
from arena.game.rules import allowed_words, why_illegal
from arena.game.turn import Turn
from arena.lists.spelling import spell_as_listed

# The characters that stand for each colour. Orange and blue are those of high-contrast mode.
_COLOUR_OF_MARK = {
    **dict.fromkeys("g2🟩🟧", GREEN),
    **dict.fromkeys("y1🟨🟦", YELLOW),
    **dict.fromkeys("b0.-_x⬛⬜", GREY),
}
# A comma, and the invisible variation selectors that may follow a pasted square.
_IGNORED_MARKS = ",\ufe0f\ufe0e"


class TypedRow(NamedTuple):
    """What a person says that they played."""

    guess: str
    feedback: str | None
    """None if they have typed only the word so far."""


def read_row(line: str, suggested_guess: str, turn: Turn) -> TypedRow:
    """Read what a person typed for a move: colours ("gybbg"), a word ("crane"), or both.

    Colours alone are for `suggested_guess`. A word alone gives a row whose feedback is None. Raises
    `InputError` for any other line, and for a word alone that may not be played at this `turn`.
    """
    rules = turn.rules
    if feedback := read_feedback(line, rules.length):
        return TypedRow(suggested_guess, feedback)

    first_part, *other_parts = line.split()
    word = spell_as_listed(first_part, allowed_words(rules))
    feedback = read_feedback("".join(other_parts), rules.length)
    if len(word) == rules.length and feedback:
        return TypedRow(word, feedback)  # the game took the word, even if our list lacks it

    if len(word) != rules.length or other_parts:
        raise InputError(f"That is not a word or {rules.length} colours. Type ? for help.")
    if reason := why_illegal(rules, turn.history, word):
        raise InputError(f"{reason} If the game took it, type it together with its colours.")
    return TypedRow(word, feedback=None)


def read_feedback(text: str, length: int) -> str | None:
    """Turn typed colours into feedback: "gy..g", "21002" and "🟩🟨⬛⬛🟩" all give "GYBBG".

    Return None unless the text is exactly `length` colours.
    """
    colours = []
    for mark in text.lower():
        # Skip spaces, commas, and the invisible characters that may follow a pasted square.
        if mark.isspace() or mark in _IGNORED_MARKS:
            continue
        if mark not in _COLOUR_OF_MARK:
            return None
        colours.append(_COLOUR_OF_MARK[mark])

    return "".join(colours) if len(colours) == length else None
