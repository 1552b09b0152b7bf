"""Feedback as people type it, and clues that cannot all be true."""

from arena.game.feedback import GREEN, GREY, YELLOW, History
from arena.game.modes import Mode
from arena.game.rules import Rules
from arena.game.turn_internals import opening_turn, replay_history

# Orange and blue are green and yellow in high-contrast mode.
_MARKS = {GREEN: "g2🟩🟧", YELLOW: "y1🟨🟦", GREY: "b0.-_x⬛⬜"}
_COLOUR_OF = {mark: colour for colour, marks in _MARKS.items() for mark in marks}


def read_feedback(text: str, length: int) -> str | None:
    marks = [mark for mark in text.lower() if not mark.isspace() and mark not in ",\ufe0f\ufe0e"]
    if len(marks) != length or not all(mark in _COLOUR_OF for mark in marks):
        return None
    return "".join(_COLOUR_OF[mark] for mark in marks)


def contradiction(rules: Rules, history: History) -> str | None:
    """Why no word fits, in terms of the last row; None if some word does."""

    def fits(*rows: tuple[str, str]) -> bool:
        return bool(replay_history(opening_turn(rules), rows).possible)

    if fits(*history):
        return None
    *earlier, last = history
    if not fits(last):
        return f"No allowed word gives {' '.join(last)}."
    for number, row in enumerate(earlier, 1):
        if reason := _clash(row, last) or _clash(last, row):
            return f"{' '.join(last)} contradicts row {number}, {' '.join(row)}: {reason}."
    for number, row in enumerate(earlier, 1):
        if not fits(row, last):
            return f"No allowed word fits both {' '.join(last)} and row {number}, {' '.join(row)}."
    return f"No allowed word fits {' '.join(last)} together with the rows above it."


def _clash(one: tuple[str, str], other: tuple[str, str]) -> str | None:
    """Something that the first row demands and the second rules out."""
    guess, feedback = other
    found = {each.letter: each.copies for each in Mode.HARD.demands(*other) if each.place is None}
    for letter, place, copies, _ in Mode.HARD.demands(*one):
        if place is None:
            if found.get(letter, 0) < min(copies, guess.count(letter)):
                return f'they disagree on how many "{letter}" the word has'
        elif feedback[place] == GREEN and guess[place] != letter:
            return f'letter {place + 1} cannot be both "{letter}" and "{guess[place]}"'
        elif feedback[place] != GREEN and guess[place] == letter:
            return f'"{letter}" is green in place {place + 1} in one, but not in the other'
    return None
