"""Feedback: the colours that a guess gets. Every score comes from `compare`."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import lru_cache
from string import ascii_letters

from arena.lists.spelling import as_written

GREEN = "G"
YELLOW = "Y"
GREY = "B"
COLOURS = GREEN + YELLOW + GREY

Clue = tuple[str, str]
"""A guess with the feedback that it got, such as ("crane", "BYBBG")."""
History = tuple[tuple[str, str], ...]
"""The (guess, feedback) pairs of a game so far."""

# For just a few words, turning them into shapes takes longer than it saves.
_FEWEST_WORDS_FOR_SHAPES = 8


def compare(answer: str, guess: str, /) -> str:
    """The feedback for `guess`: a G (green), Y (yellow) or B (grey) for each letter.

    Greens come first; then yellows from the left, while the answer has unmatched copies.

    >>> compare("allow", "lolly")
    'YYGBB'
    """
    if len(answer) != len(guess):
        raise ValueError(f"{answer!r} and {guess!r} differ in length, so they cannot be compared.")

    unmatched = ""
    for place, letter in enumerate(answer):
        if letter != guess[place]:
            unmatched += letter

    feedback = ""
    for place, letter in enumerate(guess):
        if letter == answer[place]:
            feedback += GREEN
        elif letter in unmatched:
            feedback += YELLOW
            unmatched = unmatched.replace(letter, "", 1)
        else:
            feedback += GREY
    return feedback


def split_by_feedback(words: tuple[str, ...], guess: str) -> Mapping[str, tuple[str, ...]]:
    """The words, grouped by the feedback that each would give for `guess` if it were the secret.

    >>> split_by_feedback(("bat", "cat", "hat"), "cab")
    {'BGY': ('bat',), 'GGB': ('cat',), 'BGB': ('hat',)}
    """
    if len(words) >= _FEWEST_WORDS_FOR_SHAPES:
        return _split_by_shape(words, guess)  # the same groups, but quicker for many words

    groups: dict[str, tuple[str, ...]] = {}
    for word in words:
        feedback = GREEN * len(word) if word == guess else compare(word, guess)
        if feedback in groups:
            groups[feedback] += (word,)
        else:
            groups[feedback] = (word,)
    return groups


def _split_by_shape(words: tuple[str, ...], guess: str) -> Mapping[str, tuple[str, ...]]:
    """Group many words by their feedback for `guess`, with few calls of `compare`.

    Feedback depends only on where a word has the guess's letters. So each word is reduced to a
    shape, in which those letters are renamed and the others blanked out: for the guess "crane",
    "react" becomes "beca.". Shapes recur, even between guesses, so their feedback is cached.
    """
    renaming: dict[int, str] = defaultdict(lambda: ".")
    renaming[ord("\n")] = "\n"  # it separates the words below
    renaming.update(zip(map(ord, guess), ascii_letters, strict=False))

    # One call that translates all the words is much quicker than a call for each.
    shapes = "\n".join(words).translate(renaming).split("\n")
    feedback_of_shape = _cached_comparer(guess.translate(renaming))

    groups: dict[str, list[str]] = defaultdict(list)
    for word, feedback in zip(words, map(feedback_of_shape, shapes), strict=True):
        groups[feedback].append(word)
    return {feedback: tuple(group) for feedback, group in groups.items()}


@lru_cache(maxsize=32)
def _cached_comparer(guess: str) -> Callable[[str], str]:
    """A function from a secret to its feedback for `guess`, which remembers its results.

    It pays when both words have their letters renamed to a standard form, since many different
    pairs of words then become the same pair.
    """
    return lru_cache(maxsize=4096)(lambda secret: compare(secret, guess))


def words_that_fit(words: tuple[str, ...], guess: str, feedback: str) -> tuple[str, ...]:
    """The words that would give this feedback for `guess`.

    This is one group of `split_by_feedback`, and is quicker to find than all the groups.
    """
    revealed = {letter for letter, colour in zip(guess, feedback, strict=True) if colour != GREY}

    remaining = list(words)
    for place, letter in enumerate(guess):
        if feedback[place] == GREEN:
            remaining = [word for word in remaining if word[place] == letter]
        elif letter in revealed:
            remaining = [word for word in remaining if letter in word and word[place] != letter]
        else:
            remaining = [word for word in remaining if letter not in word]

    # The filters above do not count copies, which matter if the guess repeats a revealed letter.
    if any(guess.count(letter) > 1 for letter in revealed):
        remaining = [word for word in remaining if compare(word, guess) == feedback]
    return tuple(remaining)


def is_feedback(text: str, length: int) -> bool:
    """Whether the text is a G, Y or B for each letter of a word of this length."""
    return len(text) == length and not text.strip(COLOURS)


def is_win(feedback: str) -> bool:
    """Whether the feedback is all green."""
    return not feedback.strip(GREEN)


def describe_position(history: History) -> str:
    """A position, as messages name it: "on the first guess", or "after crane BYBBG"."""
    if not history:
        return "on the first guess"
    return "after " + ", ".join(f"{as_written(guess)} {feedback}" for guess, feedback in history)
