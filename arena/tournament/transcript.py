"""Writing what was said in each game, as JSON Lines."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from arena.errors import InputError
from arena.files import STDOUT_NAMES, is_among, require_writable, write_atomically
from arena.game.feedback import compare
from arena.game.games import PlayedGame
from arena.options import FileName
from arena.results.data import EntrantResult
from arena.tournament.replies import Said
from arena.tournament.tally import Recorder
from arena.wording import option

_FIRST_BYTES = b'{"strategy": '


@contextmanager
def transcribing(
    name: FileName | None,
    inputs: Iterable[str],
    reused: Mapping[str, EntrantResult] | None = None,
) -> Iterator[Recorder | None]:
    """A recorder that adds a line as each game ends. An old transcript lasts until the first.

    Of that one, the lines of the `reused` rows' games stay, under those rows' present names.
    """
    if name is None:
        yield None
        return
    _require_place(Path(name), inputs)
    path = Path(name).absolute()  # a plugin could change the working folder
    file: IO[str] | None = None
    kept = _lines_of(reused, path) if reused and path.is_file() else {}

    def record(strategy: str, number: int, game: PlayedGame, replies: Said) -> None:
        nonlocal file
        if not file:
            if kept:
                write_atomically(path, "".join(kept.values()).encode())
            mode = "a" if kept else "w"
            file = stack.enter_context(path.open(mode, encoding="ascii", newline="\n"))
        file.write(json.dumps(_line(strategy, number, game, replies)) + "\n")
        file.flush()

    with ExitStack() as stack:
        yield record


def _require_place(path: Path, inputs: Iterable[str]) -> None:
    if path in STDOUT_NAMES:
        raise InputError(f"{option('transcript')} needs a file. Name one such as games.jsonl.")
    require_writable(path)
    if not path.is_file():
        return
    with path.open("rb") as file:
        is_transcript = path.suffix.lower() == ".jsonl" or file.read(len(_FIRST_BYTES)) in (
            _FIRST_BYTES,
            b"",
        )
    if is_among(path, inputs) or not is_transcript:
        raise InputError(
            f"{option('transcript')} would write over {path}, which is no transcript. "
            "Name a new file."
        )


def _lines_of(rows: Mapping[str, EntrantResult], path: Path) -> dict[tuple[str, int, str], str]:
    """An old transcript's lines for the games of these rows, by name, round and game."""
    games = {
        (row.name, number, game.key, game.guesses): name
        for name, row in rows.items()
        for number, played in enumerate(row.rounds, 1)
        for game in played.games
    }
    lines = {}
    with path.open("rb") as file:
        for text in file:
            with suppress(ValueError, LookupError, TypeError):  # the last may be half written
                line = json.loads(text)
                number, key = line["round"], line.get("date", line["secret"])
                guesses = tuple(move["guess"] for move in line["moves"] if move["guess"])
                name = games[line["strategy"], number, key, guesses]
                lines[name, number, key] = json.dumps(line | {"strategy": name}) + "\n"
    return lines


def _line(strategy: str, number: int, game: PlayedGame, replies: Said) -> dict[str, Any]:
    return {
        "strategy": strategy,
        "round": number,
        "secret": game.secret,
        **({"date": game.date} if game.date else {}),
        "solved": game.solved,
        "forfeit": game.forfeit and game.forfeit.message,
        "moves": [
            {
                "reply": reply.text,
                "guess": reply.guess,
                "refused": reply.refused,
                "feedback": reply.guess and compare(game.secret, reply.guess),
                "seconds": round(reply.seconds, 6),
                "notes": reply.notes or {},
            }
            for reply in replies
        ],
    }
