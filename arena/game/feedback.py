"""The colours for a guess. Every score comes from `compare`."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import lru_cache
from string import ascii_letters

GREEN, YELLOW, GREY = "G", "Y", "B"
_MANY_WORDS, _MARKS = 8, f"\n{ascii_letters}"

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


def split(words: tuple[str, ...], guess: str) -> Mapping[str, tuple[str, ...]]:
    """The words, grouped by the feedback that each would give for `guess`."""
    if len(words) < _MANY_WORDS:
        few: dict[str, tuple[str, ...]] = {}
        for word in words:
            feedback = GREEN * len(word) if word == guess else compare(word, guess)
            few[feedback] = (*few[feedback], word) if feedback in few else (word,)
        return few
    # Only the places of the guess's letters matter. With those numbered and the others blanked
    # out, most pairs have been compared before.
    marks = defaultdict(lambda: ".", zip(map(ord, f"\n{guess}"), _MARKS, strict=False))
    shapes = "\n".join(words).translate(marks).split("\n")
    feedbacks = map(_compare_shapes(guess.translate(marks)), shapes)
    groups: dict[str, list[str]] = defaultdict(list)
    for word, feedback in zip(words, feedbacks, strict=True):
        groups[feedback].append(word)
    return {feedback: tuple(group) for feedback, group in groups.items()}


def fitting(words: tuple[str, ...], guess: str, feedback: str) -> tuple[str, ...]:
    """One group of `split`, which is quicker to find than all."""
    left, seen = list(words), {each for each, c in zip(guess, feedback, strict=True) if c != GREY}
    for place, letter in enumerate(guess):
        if feedback[place] == GREEN:
            left = [word for word in left if word[place] == letter]
        elif letter in seen:
            left = [word for word in left if letter in word and word[place] != letter]
        else:
            left = [word for word in left if letter not in word]
    if any(guess.count(letter) > 1 for letter in seen):
        left = [word for word in left if compare(word, guess) == feedback]
    return tuple(left)


@lru_cache(maxsize=32)
def _compare_shapes(guess: str) -> Callable[[str], str]:
    return lru_cache(maxsize=4096)(lambda answer: compare(answer, guess))


def is_win(feedback: str) -> bool:
    return not feedback.strip(GREEN)


def where(history: History) -> str:
    """A position, as messages name it: "after crane BYBBG"."""
    if not history:
        return "on the first guess"
    return "after " + ", ".join(f"{guess} {feedback}" for guess, feedback in history)
