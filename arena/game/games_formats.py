"""Other programs' files of games: the games format and the tree format (docs/publishing.md)."""

import re
from collections.abc import Iterable, Iterator

from arena.errors import VerificationError
from arena.game.feedback import compare, is_win
from arena.game.games import Game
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
    """The games in a file of either format, each as its words with the secret last."""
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
    games = list(_games_of_tree(rows)) if is_tree else [row for _, row in rows]
    spelt = iter(respell([word for game in games for word in game]))
    return [[next(spelt) for _ in game] for game in games]


def _distinct(games: Iterable[Game]) -> Iterable[tuple[str, ...]]:
    """On real days, a game can recur."""
    return dict.fromkeys(game.words for game in games)


def _games_of_tree(rows: list[tuple[int, list[str]]]) -> Iterator[list[str]]:
    path: list[str] = []
    for number, tokens in rows:
        # The last mark's number says how much of the line above was left blank.
        last = _MARK.fullmatch(tokens[-1])
        shared = 2 * int(last[2]) - len(tokens) if last and is_win(last[1].upper()) else -1
        if not 0 <= shared <= len(path):
            raise VerificationError(f"line {number} does not continue the tree to a win.")
        path = path[:shared] + tokens
        guesses = respell(path[::2])
        for count, (guess, mark) in enumerate(zip(guesses, path[1::2], strict=True), 1):
            secret = guesses[-1]
            if len(guess) != len(secret) or mark.upper() != f"{compare(secret, guess)}{count}":
                raise VerificationError(
                    f'line {number} has "{guess} {mark}", which is not what "{secret}" gives.'
                )
        yield path[::2]
