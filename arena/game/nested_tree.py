"""Reading a decision tree that is saved as nested JSON (docs/publishing.md)."""

import json
import re
from collections.abc import Iterator

from arena.errors import VerificationError
from arena.game.feedback import GREEN, GREY, YELLOW, History, compare, is_win, where
from arena.lists import limits
from arena.lists.spelling import respell

_COMMENT_LINES = r"(?:\s*+(?://.*+|/\*(?s:.*?)\*/))*+"
_EXPORT = r"export\s+default|module\.exports\s*=|(?:export\s+)?(?:const|let|var)\s+\w+\s*="
_BEFORE_THE_TREE = re.compile(rf"{_COMMENT_LINES}\s*+(?:{_EXPORT})?\s*+(?={{)")
_COLOURS = str.maketrans("210", GREEN + YELLOW + GREY)


def is_nested_tree(text: str) -> bool:
    """Whether it is meant as one. It may still be damaged."""
    has_keys = all(re.search(rf'"{key}"\s*:\s*["{{]', text) for key in ("guess", "map"))
    return has_keys and bool(_BEFORE_THE_TREE.match(text))


def games_of_nested_tree(text: str) -> list[list[str]]:
    """A game for each word that the tree finds, as its words with the secret last."""
    start = _BEFORE_THE_TREE.match(text)
    try:
        root, _ = json.JSONDecoder().raw_decode(text, start.end() if start else 0)
    except (ValueError, RecursionError) as error:
        raise VerificationError(
            f"its tree is cut off, or is not valid JSON ({error}). Get a fresh copy."
        ) from None
    return list(_games_below(root, ()))


def _games_below(node: object, history: History) -> Iterator[list[str]]:
    is_leaf = isinstance(node, str)
    fields = node if isinstance(node, dict) else {"guess": node}
    guess, branches = fields.get("guess"), fields.get("map", {})
    if not (guess and isinstance(guess, str) and isinstance(branches, dict)):
        raise VerificationError(
            f'{where(history)}, its tree has neither a word nor a node with "guess" and "map".'
        )
    if len(history) > limits.GUESSES:
        raise VerificationError(f"its tree is deeper than the limit of {limits.GUESSES} guesses.")

    # A guess that fits the clues wins its own game, whether or not the tree has a branch for that.
    if _fits(guess, history):
        yield [*(earlier for earlier, _ in history), guess]
    elif is_leaf:
        raise VerificationError(
            f'{where(history)}, its tree ends in "{guess}", which does not give that feedback.'
        )
    for key, branch in branches.items():
        feedback = key.upper().translate(_COLOURS)
        if len(feedback) != len(guess) or feedback.strip(GREEN + YELLOW + GREY):
            raise VerificationError(
                f'{where(history)}, its tree has "{key[:40]}" as feedback for "{guess}". '
                "Write a digit for each letter: 2 for green, 1 for yellow and 0 for grey."
            )
        if not is_win(feedback):
            yield from _games_below(branch, (*history, (guess, feedback)))


def _fits(word: str, history: History) -> bool:
    secret, *guesses = respell([word, *(guess for guess, _ in history)])
    return all(
        len(guess) == len(secret) and compare(secret, guess) == feedback
        for guess, (_, feedback) in zip(guesses, history, strict=True)
    )
