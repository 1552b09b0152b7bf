"""Other programs' files of games: the games format, and two kinds of tree (docs/publishing.md)."""

import json
import re
from collections.abc import Iterable, Iterator

from arena import limits
from arena.errors import InputError, VerificationError
from arena.game.feedback import GREEN, GREY, YELLOW, History, compare, is_win, where
from arena.game.games import PlayedGame
from arena.lists.spelling import respell

_MARK = re.compile(r"([GYB]+)(\d{1,3})", re.IGNORECASE)
_COLOURS = str.maketrans("210", GREEN + YELLOW + GREY)
_OUR_TABLES = ("round,secret,", "rank,strategy,")


def write_games(games: Iterable[PlayedGame]) -> str:
    return "".join(",".join(words) + "\n" for words in _distinct(games))


def write_tree(games: Iterable[PlayedGame]) -> str:
    paths = [
        [
            token
            for number, guess in enumerate(words, 1)
            for token in (guess, f"{compare(words[-1], guess)}{number}")
        ]
        for words in _distinct(games)
    ]
    lines, above = [], list[str]()
    for path in sorted(paths):
        shared = next((n for n, token in enumerate(above) if token != path[n]), 0)
        lines.append(" ".join([*(" " * len(token) for token in path[:shared]), *path[shared:]]))
        above = path
    return "".join(f"{line}\n" for line in lines)


def _distinct(games: Iterable[PlayedGame]) -> Iterable[tuple[str, ...]]:
    """On real days, a game can recur."""
    return dict.fromkeys(game.words for game in games)


def read_games(text: str) -> list[list[str]]:
    """The games in a file of any of the formats, each as its words with the secret last."""
    if max(map(text.count, "\n\r")) > 2 * limits.WORDS:
        raise InputError(f"has too many lines; the limit is {limits.WORDS:,} games.")
    if is_nested_tree(text):
        games = _games_of_nested_tree(_data_in(text))
    elif _data_in(text) or text.lstrip().startswith(_OUR_TABLES):
        raise InputError(
            "is in none of the formats for games: a game on each line, a tree in lines, or a JSON "
            'tree whose nodes have "guess" and "map". From a result, make one with: '
            "arena export RESULT NAME"
        )
    else:
        games = _games_of_lines(text)
    spelt = iter(respell([word for game in games for word in game]))
    return [[next(spelt) for _ in game] for game in games]


def is_nested_tree(text: str) -> bool:
    """Whether it is meant as one. It may still be damaged."""
    has_keys = all(re.search(rf'"{key}"\s*:\s*["{{]', text) for key in ("guess", "map"))
    return has_keys and _data_in(text).startswith("{")


def _data_in(text: str) -> str:
    """The text from where its JSON starts; nothing, if it is no JSON and declares none."""
    from arena.lists.json_rows import BEFORE_DATA  # a run that reads no file is spared this import

    before = BEFORE_DATA.match(text)
    return text[before.end() :] if before else ""


def _games_of_lines(text: str) -> list[list[str]]:
    rows = [
        (number, tokens)
        for number, line in enumerate(text.splitlines(), 1)
        if not line.lstrip().startswith(("#", "sep="))
        and (tokens := [cell for part in re.split(r"[\s,;]+", line) if (cell := part.strip('"'))])
    ]
    if not rows:
        raise VerificationError("it holds no games.")
    first = rows[0][1]
    is_tree = len(first) > 1 and _MARK.fullmatch(first[1]) and len(first[1]) == len(first[0]) + 1
    return list(_games_of_tree(rows)) if is_tree else [row for _, row in rows]


def _games_of_tree(rows: list[tuple[int, list[str]]]) -> Iterator[list[str]]:
    path: list[str] = []
    length = len(rows[0][1][0])
    for number, tokens in rows:
        path = _continued(path, tokens, length)
        if not path:
            raise VerificationError(f"line {number} does not continue the tree to a win.")
        guesses = respell(path[::2])
        for count, (guess, mark) in enumerate(zip(guesses, path[1::2], strict=True), 1):
            secret = guesses[-1]
            if len(guess) != len(secret) or mark.upper() != f"{compare(secret, guess)}{count}":
                raise VerificationError(
                    f'line {number} has "{guess} {mark}", which is not what "{secret}" gives.'
                )
        yield path[::2]


def _continued(above: list[str], tokens: list[str], length: int) -> list[str]:
    """A line's guesses and marks, with its blanks filled from the line above; [] if that fails.

    A mark's number gives its place, and each guess takes the last free place for one before it.
    """
    last = _MARK.fullmatch(tokens[-1])
    if not (last and is_win(last[1].upper())):
        return []
    size = place = 2 * int(last[2])
    path = (above + [""] * size)[:size]
    for token in reversed(tokens):
        mark = _MARK.fullmatch(token)
        own = 2 * int(mark[2]) - 1 if mark and len(mark[1]) == length else (place - 1) // 2 * 2
        if not 0 <= own < place:
            return []
        path[own], place = token, own
    return path if all(path) else []


def _games_of_nested_tree(text: str) -> list[list[str]]:
    """A game for each word that the tree finds, as its words with the secret last."""
    try:
        root, _ = json.JSONDecoder().raw_decode(text)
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
