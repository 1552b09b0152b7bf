"""Saving a run while it plays, so that whatever stops it costs only its last few seconds."""

import gzip
import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import copy_context
from pathlib import Path

import msgspec

from arena.challenges.challenge import Challenge
from arena.errors import ArenaError
from arena.files import is_stream, write_atomically
from arena.results.data import ResultData, Round
from arena.results.file_format import json_text, stored_round, to_stored
from arena.results.size import require_readable_size
from arena.results.storage import is_compressed

log = logging.getLogger(__name__)

INTERVAL_SECONDS = 5
_LONG_RUN_INTERVALS = 6

_ROUND_GOES_HERE = b"\0"  # which JSON cannot hold


@contextmanager
def saving_as_it_goes(
    path: Path, snapshot: Callable[[], ResultData], on_long_run: Callable[[], object]
) -> Iterator[None]:
    """Within this block, save `snapshot()` every few seconds, if it has new rows or games.

    `on_long_run` is called once, if something is saved and the block goes on for long.
    """
    if is_stream(path):  # which takes the final result alone
        yield
        return
    writer, is_over = CheckpointWriter(path), threading.Event()

    def keep_saving() -> None:
        saved, has_warned, due = None, False, _LONG_RUN_INTERVALS
        while not is_over.wait(INTERVAL_SECONDS):
            try:
                if (data := snapshot()).entrants and _extent(data) != saved:
                    writer.write(data)
                    saved = _extent(data)
            except (ArenaError, OSError) as error:
                if not has_warned:
                    log.warning(f"The run goes on, but is not being saved. {error}")
                has_warned = True
            if saved and (due := due - 1) == 0:
                on_long_run()

    # A thread, since this one may be held up by a slow move of its own, or by a silent cluster.
    thread = threading.Thread(target=copy_context().run, args=[keep_saving], daemon=True)
    thread.start()
    try:
        yield
    finally:
        is_over.set()
        thread.join()


class CheckpointWriter:
    """Writes a growing result again and again. It encodes and compresses each round only once."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._rounds: dict[int, tuple[Round, int, bytes]] = {}
        """By the round's id: the round, which keeps that id taken, its size, and its bytes."""

    def write(self, data: ResultData) -> None:
        outline = to_stored(data, lambda *_: msgspec.Raw(_ROUND_GOES_HERE))
        *between, end = json_text(outline).split(_ROUND_GOES_HERE)
        rounds = [played for each in data.entrants for played in each.rounds]
        self._rounds = {
            id(each): self._rounds.get(id(each)) or self._encode(each, data.challenge)
            for each in rounds
        }
        size, pieces = len(end), []
        for text, played in zip(between, rounds, strict=True):
            _, round_size, packed = self._rounds[id(played)]
            size += len(text) + round_size
            pieces += [self._pack(text), packed]
        require_readable_size(size)
        write_atomically(self._path, b"".join([*pieces, self._pack(end)]))

    def _encode(self, played: Round, challenge: Challenge) -> tuple[Round, int, bytes]:
        text = json_text(stored_round(played, challenge))
        return played, len(text), self._pack(text)

    def _pack(self, text: bytes) -> bytes:
        # Compressed pieces, one after another, are a valid gzip file.
        return gzip.compress(text, 1, mtime=0) if is_compressed(self._path) else text


def _extent(data: ResultData) -> object:
    return [(each.name, each.unfinished, each.games_played) for each in data.entrants]
