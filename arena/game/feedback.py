"""The colours for a guess. Every score comes from `compare`."""

from collections.abc import Mapping
from functools import lru_cache

GREEN, YELLOW, GREY = "G", "Y", "B"

History = tuple[tuple[str, str], ...]
"""The (guess, feedback) pairs of a game so far."""


def compare(answer: str, guess: str, /) -> str:
    """The feedback for `guess`: a G (green), Y (yellow) or B (grey) for each letter.

    Greens come first; then yellows from the left, while the answer has unmatched copies.

    >>> compare("allow", "lolly")
    'YYGBB'
    """
    if len(answer) != len(guess):
        raise ValueError(f"{answer!r} and {guess!r} differ in length, so they cannot be compared.")
    unmatched = feedback = ""
    for place, letter in enumerate(answer):
        if letter != guess[place]:
            unmatched += letter
    for place, letter in enumerate(guess):
        if letter == answer[place]:
            feedback += GREEN
        elif letter in unmatched:
            feedback += YELLOW
            unmatched = unmatched.replace(letter, "", 1)
        else:
            feedback += GREY
    return feedback


@lru_cache(maxsize=4)  # the referee and the turn ask the same, one after the other
def split(words: tuple[str, ...], guess: str) -> Mapping[str, tuple[str, ...]]:
    """The words, grouped by the feedback that each would give for `guess`."""
    if words == (guess,):  # as in most positions
        return {GREEN * len(guess): words}
    groups: dict[str, list[str]] = {}
    for word in words:
        groups.setdefault(compare(word, guess), []).append(word)
    return {feedback: tuple(group) for feedback, group in groups.items()}


def is_win(feedback: str) -> bool:
    return not feedback.strip(GREEN)


def where(history: History) -> str:
    """A position, as messages name it: "after crane BYBBG"."""
    if not history:
        return "on the first guess"
    return "after " + ", ".join(f"{guess} {feedback}" for guess, feedback in history)
