"""The options `save` and `reuse`: where a run is saved, and the earlier result that it reads."""

import logging
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from arena.challenges.challenge import Challenge
from arena.errors import InputError, VerificationError
from arena.files import (
    STDOUT_NAMES,
    is_same_file_as_any,
    read_bytes,
    real_path,
    require_writable,
    sole_writer,
    write_atomically,
)
from arena.installation import users_data_folder
from arena.limits import RESULT_BYTES
from arena.options import FileName
from arena.report.formats import LEADERBOARD_SUFFIXES
from arena.results import storage
from arena.results.data import ResultData
from arena.results.merging import rule_differences
from arena.tournament.resampling import carried_over_to
from arena.wording import option

log = logging.getLogger(__name__)


class ReusedRow(NamedTuple):
    """How much of an earlier row this run has taken over."""

    old_name: str
    new_name: str
    game_count: int


class ResultFiles:
    """A run's result files. No game that the saved file has ever held is lost.

    Before the file is replaced by one that lacks any of its games, a copy of it is kept.
    """

    def __init__(
        self,
        save: FileName | None = None,
        reuse: FileName | None = None,
        replaced_folder: Path = storage.REPLACED_FOLDER,
        starts_afresh: bool = False,
    ) -> None:
        """Look after a run's two result files, either of which may be None. Nothing is read yet.

        `save` is where this run is saved, and `reuse` an earlier result whose games it may take
        over. `replaced_folder` takes the copies of results that are written over.

        With `starts_afresh`, a result to reuse that is damaged or has other rules is no error: a
        copy of it is kept, and every entrant plays. That suits a file which the user never named.
        """
        self._starts_afresh = starts_afresh
        self._replaced_folder = replaced_folder
        self._save = save
        self._reuse = reuse
        # A plugin could change the working folder, so these two are made absolute now.
        self.save_path = None if save is None else Path(save).absolute()
        self._working_folder = Path.cwd()
        self._games_in_file: dict[str, int] = {}
        """How many games of each row the saved file holds at present."""

    @contextmanager
    def locked(self, inputs: Iterable[str], transcript: FileName | None) -> Iterator[None]:
        """Check that the result can be saved, and keep other runs from its file in the block.

        That file must not be one of `inputs`, the names of all that the run reads, nor its
        `transcript`.
        """
        if self._save is None:
            yield
            return
        path = Path(self._save)
        _require_safe_to_save(path, inputs)
        if transcript and _are_one_file(path, transcript):
            raise InputError(
                f"{option('save')} and {option('transcript')} both name {path}. Name two files."
            )
        with sole_writer(path):
            yield

    def read_earlier(self, challenge: Challenge) -> ResultData | None:
        """The result to reuse, if there is one with this challenge's rules, whatever its sample.

        This also notes which games the file that is to be saved holds now, so that a copy can be
        kept before any is lost. Other rules are an error only if `--save` and `--reuse` name the
        same file, as the run would then write over that result.
        """
        if self._save is not None and not self._reuses_saved_file:
            self._games_in_file = storage.games_to_be_replaced(Path(self._save))
        if self._reuse is None:
            return None

        path = Path(self._reuse)
        is_missing_or_empty = not (path.is_file() and path.stat().st_size)
        if self._reuses_saved_file and is_missing_or_empty:
            log.info(f"{path} holds nothing to reuse yet, so every entrant plays.")
            return None
        try:
            earlier = storage.load(path)
        except (InputError, VerificationError):
            if not self._starts_afresh:
                raise
            self._keep_a_copy("it is damaged")
            return None
        if self._reuses_saved_file:
            self._games_in_file = _game_counts(earlier)

        drops_secrets = len(challenge.secrets) < len(earlier.challenge.secrets)
        if not (drops_secrets and self._reuses_saved_file):  # a file is never cut down in place
            earlier = carried_over_to(challenge, earlier)
        differences = rule_differences(earlier.challenge, challenge)
        if not differences:
            return earlier
        cause = f"{path} has other rules than this run: {'; '.join(differences)}."
        if self._reuses_saved_file and not self._starts_afresh:
            raise InputError(f"{cause} Run under its rules, or give {option('save')} another file.")
        log.warning(f"{cause} Nothing is reused.")
        return None

    def before_play(self, reused: Sequence[ReusedRow]) -> None:
        """Keep a copy of the file that is to be saved, unless this run takes over all its games.

        `reused` says how many games were taken from each earlier row. From now on, those are the
        games that count as being in the file, under their rows' new names.
        """
        if not self._reuses_saved_file:
            reused = []  # the games come from another file, so they stand for none of this one's
        taken_over = {(row.old_name, row.game_count) for row in reused}
        held = {(name, count) for name, count in self._games_in_file.items() if count}
        if not held <= taken_over:
            self._keep_a_copy("this run does not reuse all its games")
        self._games_in_file = {row.new_name: row.game_count for row in reused}

    def before_saving(self, result: ResultData) -> None:
        """Keep a copy of the saved file, if it has games that this newer result lacks.

        That happens when an entrant fails after some of its games were saved.
        """
        new_counts = _game_counts(result)
        failed = [
            name for name, count in self._games_in_file.items() if new_counts.get(name, 0) < count
        ]
        if failed:
            self._keep_a_copy(f"it has games that {', '.join(failed)} played before failing")
        self._games_in_file = new_counts

    def save(self, result: ResultData) -> None:
        """Save the run's final result. If that fails, save it wherever there is room, and raise."""
        assert self.save_path
        contents = storage.file_contents(result, self.save_path)
        try:
            self.before_saving(result)  # keeps a copy of the old file, if it would lose games
            write_atomically(self.save_path, contents)
        except InputError as error:
            rescued = self._write_to_first_possible(self._rescue_paths(), contents)
            if rescued is None:
                raise InputError(f"{error} No other place would take the new games.") from None
            raise InputError(
                f"{error} The games are safe in {rescued}: give that file to {option('reuse')}."
            ) from None

    @property
    def _reuses_saved_file(self) -> bool:
        """Whether `save` and `reuse` name one file, as they do to resume a run."""
        return bool(self._save and self._reuse and _are_one_file(self._reuse, self._save))

    def _rescue_paths(self) -> Iterator[Path]:
        """Other files that could take the result if its own cannot be written, best first.

        Their name is that of a new run, and they are compressed if the result's own file is.
        """
        assert self.save_path
        suffix = ".json.gz" if storage.is_compressed(self.save_path) else ".json"
        name = storage.new_run_path().with_suffix(suffix).name
        yield self._working_folder / storage.RUNS_FOLDER / name
        yield users_data_folder() / "rescued" / name
        with suppress(OSError):
            # Other users cannot look into this folder, and a result may hold a final's secrets.
            yield Path(tempfile.mkdtemp(prefix="arena-rescued-"), name)

    def _write_to_first_possible(self, paths: Iterable[Path], contents: bytes) -> Path | None:
        """Write to the first of these paths that can be written, and return it, or else None.

        A relative path is taken from the folder where the run began, as a plugin may have left it.
        """
        for path in paths:
            with suppress(InputError):
                write_atomically(self._working_folder / path, contents)
                return path
        return None

    def _keep_a_copy(self, reason: str) -> None:
        """Copy the saved file before it is replaced, so that its games are not lost, or else raise.

        The user is told where the copy is. `reason` completes that sentence, after "since".
        """
        if not (self.save_path and self.save_path.is_file()):
            return
        usual_path = self._replaced_folder / storage.new_name_for_replaced(self.save_path)
        # The working folder may be read-only, and the run must still be saved.
        beside_the_file = self.save_path.with_name(usual_path.name)
        contents = read_bytes(self.save_path, RESULT_BYTES)
        copy = self._write_to_first_possible([usual_path, beside_the_file], contents)
        if copy is None:
            raise InputError(
                f"{self._save} holds games that would be lost, and no copy of it can be written. "
                f"Free some space, or give {option('save')} another file."
            )
        log.warning(f"Kept the old {self._save} as {copy}, since {reason}.")


def _game_counts(result: ResultData) -> dict[str, int]:
    """How many games each row of a result has, by the row's name."""
    return {row.name: row.games_played for row in result.entrants}


def _require_safe_to_save(path: Path, inputs: Iterable[str]) -> None:
    """Raise unless a result may be saved to `path`.

    It must be writable, and none of `inputs`, the names of all that the run reads. Nor may it be
    stdout or a name such as board.html, by which the user must have meant a leaderboard.
    """
    if path in STDOUT_NAMES or path.suffix.lower() in LEADERBOARD_SUFFIXES:
        raise InputError(
            f"{option('save')} stores the games as JSON, and {path} is a place for a leaderboard. "
            "Save to a name such as result.json, then run: "
            f"arena leaderboard result.json --out {path}"
        )
    require_writable(path)
    if is_same_file_as_any(path, inputs):
        raise InputError(
            f"{option('save')} would write over {path}, which this run reads. Name a new file."
        )


def _are_one_file(one: FileName, other: FileName) -> bool:
    """Whether two names lead to the same file, which need not exist yet."""
    try:
        return Path(one).samefile(other)
    except OSError:  # one of them is yet to be written
        return real_path(one) == real_path(other)
