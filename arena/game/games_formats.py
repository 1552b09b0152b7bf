"""Other programs' files of games: the games format and the tree format (docs/publishing.md)."""

import re
from collections.abc import Iterable, Iterator

from arena.errors import VerificationError
from arena.game.feedback import compare, is_win
from arena.game.games import Game
from arena.game.nested_tree import games_of_nested_tree, is_nested_tree
from arena.lists.spelling import respell

_MARK = re.compile(r"([GYB]+)(\d{1,3})", re.IGNORECASE)


def write_games(games: Iterable[Game]) -> str:
    return "".join(",".join(words) + "\n" for words in _distinct(games))


def write_tree(games: Iterable[Game]) -> str:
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


def read_games(text: str) -> list[list[str]]:
    """The games in a file of any of the formats, each as its words with the secret last."""
    games = games_of_nested_tree(text) if is_nested_tree(text) else _games_of_lines(text)
    spelt = iter(respell([word for game in games for word in game]))
    return [[next(spelt) for _ in game] for game in games]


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


def _distinct(games: Iterable[Game]) -> Iterable[tuple[str, ...]]:
    """On real days, a game can recur."""
    return dict.fromkeys(game.words for game in games)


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
