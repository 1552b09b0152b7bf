"""The option `transcript`: writing every reply of every game to a file, as JSON Lines."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from arena.errors import InputError
from arena.files import STDOUT_NAMES, is_same_file_as_any, require_writable, write_atomically
from arena.game.feedback import compare
from arena.game.games import PlayedGame
from arena.matches.replies import Replies, Reply
from arena.options import FileName
from arena.results.data import EntrantResult
from arena.wording import option

_FIRST_BYTES = b'{"strategy": '
"""How every transcript begins."""


class Transcript:
    """A file with a line for each game. An old file stays as it is until the first new game."""

    def __init__(self, path: Path, kept_lines: list[str]) -> None:
        """Get ready to write a transcript, with a line for each game, to the file at `path`.

        `kept_lines` are the old file's lines for games that this run reuses. The new file begins
        with them.
        """
        self._path = path
        self._kept_lines = kept_lines
        self._file: IO[str] | None = None

    def add(self, name: str, round_number: int, game: PlayedGame, replies: Replies) -> None:
        """Write the line for a game that the entrant of this name has just finished."""
        line: dict[str, object] = {"strategy": name, "round": round_number, "secret": game.secret}
        if game.date:
            line["date"] = game.date
        line["solved"] = game.solved
        line["forfeit"] = game.forfeit.message if game.forfeit else None
        line["moves"] = [_move_as_json(reply, game.secret) for reply in replies]

        if self._file is None:  # an old file is replaced only now, at the first new game
            self._file = self._open()
        self._file.write(json.dumps(line) + "\n")
        self._file.flush()  # the run may be killed, and the game may have cost money

    def close(self) -> None:
        """Close the file. It was never opened if no game was written."""
        if self._file:
            self._file.close()

    def _open(self) -> IO[str]:
        """Replace the old file by its lines for reused games, and open it for the new games."""
        mode = "w"
        if self._kept_lines:
            write_atomically(self._path, "".join(self._kept_lines).encode())
            mode = "a"
        return self._path.open(mode, encoding="ascii", newline="\n")


@contextmanager
def open_transcript(
    name: FileName | None,
    inputs: Iterable[str],
    reused_rows: Mapping[str, EntrantResult] | None = None,
) -> Iterator[Transcript | None]:
    """The transcript in the file of this name, or None if no file is named.

    It never replaces one of the run's `inputs`. Of an old transcript, the lines for the games of
    `reused_rows` stay, under the names that those rows have in this run.
    """
    if name is None:
        yield None
        return
    _require_safe_to_write(Path(name), inputs)
    path = Path(name).absolute()  # a plugin could change the working folder
    kept_lines = _lines_of_rows(path, reused_rows) if reused_rows and path.is_file() else []
    with closing(Transcript(path, kept_lines)) as transcript:
        yield transcript


def _move_as_json(reply: Reply, secret: str) -> dict[str, object]:
    """One reply as a move of a transcript's line, with the feedback that `secret` gives its guess.

    "reply" is the entrant's own text. If that was illegal, "refused" says why, and there is no
    guess.
    """
    return {
        "reply": reply.text,
        "guess": reply.guess,
        "refused": reply.refused,
        "feedback": compare(secret, reply.guess) if reply.guess else None,
        "seconds": round(reply.seconds, 6),
        "notes": reply.notes or {},
    }


def _require_safe_to_write(path: Path, inputs: Iterable[str]) -> None:
    """Raise unless `path` can be written, and is new, empty or an old transcript.

    Nor may it be one of `inputs`, the names of all that the run reads.
    """
    if path in STDOUT_NAMES:
        raise InputError(f"{option('transcript')} needs a file. Name one such as games.jsonl.")
    require_writable(path)
    if not path.is_file():
        return
    with path.open("rb") as file:
        beginning = file.read(len(_FIRST_BYTES))
    # Every transcript begins with the same bytes. An empty file has nothing to lose.
    is_transcript = path.suffix.lower() == ".jsonl" or beginning in (_FIRST_BYTES, b"")
    if is_same_file_as_any(path, inputs) or not is_transcript:
        raise InputError(
            f"{option('transcript')} would write over {path}, which is no transcript. "
            "Name a new file."
        )


class _GameIdentity(NamedTuple):
    """What ties a transcript's line to a game in a result."""

    row_name: str
    round_number: int
    key: str
    guesses: tuple[str, ...]


def _lines_of_rows(path: Path, rows_by_new_name: Mapping[str, EntrantResult]) -> list[str]:
    """The lines of the old transcript at `path` that are for the games of these reused rows.

    The rows are given by their names in this run, and each line is changed to have that name.
    """
    new_names = {}
    for new_name, row in rows_by_new_name.items():
        for number, played in enumerate(row.rounds, 1):
            for game in played.games:
                new_names[_GameIdentity(row.name, number, game.key, game.guesses)] = new_name

    lines = {}  # by game, so that a game that was written twice is kept once
    with path.open("rb") as file:
        for text in file:
            # This skips the lines of other games, and the last line if it is half written.
            with suppress(ValueError, LookupError, TypeError):
                line = json.loads(text)
                key = line.get("date", line["secret"])
                guesses = tuple(move["guess"] for move in line["moves"] if move["guess"])
                new_name = new_names[_GameIdentity(line["strategy"], line["round"], key, guesses)]
                renamed = line | {"strategy": new_name}
                lines[new_name, line["round"], key] = json.dumps(renamed) + "\n"
    return list(lines.values())
