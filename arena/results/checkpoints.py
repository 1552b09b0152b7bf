"""Saving a run while it plays, so that whatever stops the run costs only its last few seconds."""

import gzip
import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import copy_context
from pathlib import Path
from typing import NamedTuple

import msgspec

from arena.challenges.challenge import Challenge
from arena.errors import ArenaError
from arena.files import is_stream, write_atomically
from arena.results.data import ResultData, Round
from arena.results.file_format import encode_json, result_to_stored, round_to_stored
from arena.results.size import require_readable_size
from arena.results.storage import is_compressed

log = logging.getLogger(__name__)

INTERVAL_SECONDS = 5
_LONG_RUN_INTERVALS = 6  # A run is long once it has had a checkpoint for this many intervals.

_ROUND_PLACEHOLDER = b"\0"  # JSON cannot hold this byte, so nothing else is mistaken for it.


@contextmanager
def saving_checkpoints(
    path: Path, snapshot: Callable[[], ResultData], on_long_run: Callable[[], object]
) -> Iterator[None]:
    """Within this block, save `snapshot()` to `path` every few seconds, if it has changed.

    `snapshot` gives the run's result so far, and is called on another thread. `on_long_run` is
    called once, if something has been saved and the block goes on for long, so that the user can be
    told how to resume the run.
    """
    if is_stream(path):  # A stream cannot be written over, so it takes only the final result.
        yield
        return

    writer = CheckpointWriter(path)
    is_over = threading.Event()
    # Saving has its own thread, since this one may wait long for a move or for remote workers. It
    # runs in a copy of this context, so that its messages spell options as this thread's do.
    thread = threading.Thread(
        target=copy_context().run,
        args=[_save_periodically, writer, snapshot, on_long_run, is_over],
        daemon=True,
    )
    thread.start()
    try:
        yield
    finally:
        is_over.set()
        thread.join()


def _save_periodically(
    writer: "CheckpointWriter",
    snapshot: Callable[[], ResultData],
    on_long_run: Callable[[], object],
    is_over: threading.Event,
) -> None:
    """Write a checkpoint after each interval that brought new rows or games, until `is_over`.

    `snapshot` gives the run's result so far. `on_long_run` is called once, some intervals after the
    first save, so that the user can be told how to resume the run.

    A failure to save does not stop the run. The user is warned once, and saving is tried again.
    """
    saved_progress = None
    has_warned = False
    intervals_with_checkpoint = 0

    while not is_over.wait(INTERVAL_SECONDS):
        try:
            data = snapshot()
            progress = [(row.name, row.unfinished, row.games_played) for row in data.entrants]
            if progress and progress != saved_progress:
                writer.write(data)
                saved_progress = progress
        except (ArenaError, OSError) as error:
            if not has_warned:
                log.warning(f"The run goes on, but is not being saved. {error}")
            has_warned = True

        if saved_progress:
            intervals_with_checkpoint += 1
            if intervals_with_checkpoint == _LONG_RUN_INTERVALS:
                on_long_run()


class _EncodedRound(NamedTuple):
    """A round as it goes into a checkpoint."""

    played: Round
    """The cache's key is this round's `id`. Holding the round keeps that id from being reused."""
    json_size: int
    file_bytes: bytes


class CheckpointWriter:
    """Writes the checkpoints of a run: its result so far."""

    def __init__(self, path: Path) -> None:
        """Prepare to save a run's result to `path` again and again while the run plays.

        The cache holds each round's encoded bytes by the round's `id`, so that a save encodes only
        the rounds that are new.
        """
        self._path = path
        self._cache: dict[int, _EncodedRound] = {}

    def write(self, data: ResultData) -> None:
        """Replace the checkpoint file with this result.

        A run saves every few seconds, and most rounds have not changed since. So the result is
        encoded with a placeholder for each round, and the rounds' cached bytes are spliced in.
        """
        outline = result_to_stored(data, lambda *_: msgspec.Raw(_ROUND_PLACEHOLDER))
        *texts_before_rounds, closing_text = encode_json(outline).split(_ROUND_PLACEHOLDER)
        rounds = self._encode_rounds(data)

        # `_file_bytes` compresses a piece if the file is gzipped. Such pieces can simply be joined.
        pieces = []
        json_size = len(closing_text)
        for text, encoded in zip(texts_before_rounds, rounds, strict=True):
            pieces += [self._file_bytes(text), encoded.file_bytes]
            json_size += len(text) + encoded.json_size
        pieces.append(self._file_bytes(closing_text))

        require_readable_size(json_size)  # The limit is on the size before compression.
        write_atomically(self._path, b"".join(pieces))

    def _encode_rounds(self, data: ResultData) -> list[_EncodedRound]:
        """Encode all of a result's rounds for a checkpoint file, in order.

        A round that the last checkpoint had comes from the cache, by its `id`: rounds are frozen,
        so one that has gained games is a new object. The cache then holds these rounds and no
        others, so that outdated copies of a growing round do not pile up.
        """
        rounds = []
        for entrant in data.entrants:
            for played in entrant.rounds:
                encoded = self._cache.get(id(played))
                if encoded is None:
                    encoded = self._encode_round(played, data.challenge)
                rounds.append(encoded)

        self._cache = {id(encoded.played): encoded for encoded in rounds}
        return rounds

    def _encode_round(self, played: Round, challenge: Challenge) -> _EncodedRound:
        """Encode one round for a checkpoint file, to be cached and spliced into each later save.

        Beside the file's bytes it gives the size of the plain JSON, on which a result has a limit.
        """
        text = encode_json(round_to_stored(played, challenge))
        return _EncodedRound(played, len(text), self._file_bytes(text))

    def _file_bytes(self, text: bytes) -> bytes:
        """A piece of JSON as the checkpoint file holds it: compressed, if the file is a `.gz`."""
        if not is_compressed(self._path):
            return text
        # Compressed pieces, one after another, are a valid gzip file. Level 1 is the fastest.
        return gzip.compress(text, compresslevel=1, mtime=0)
