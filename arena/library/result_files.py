"""The files of a run: where it is saved, and the earlier result that it reuses."""

import logging
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from arena.errors import InputError
from arena.files import (
    STDOUT_NAMES,
    is_among,
    read_bytes,
    real_path,
    require_writable,
    sole_writer,
    write_atomically,
)
from arena.game.challenge import Challenge
from arena.installation import users_data_folder
from arena.limits import RESULT_BYTES
from arena.options import FileName
from arena.report.formats import BOARD_SUFFIXES
from arena.results import storage
from arena.results.data import ResultData
from arena.results.merging import rule_differences
from arena.wording import option

log = logging.getLogger(__name__)

_TABLES = {suffix for suffix, form in BOARD_SUFFIXES.items() if form not in ("json", "table")}


class ResultFiles:
    """The options `save` and `reuse`. No game that the saved file has held is ever lost."""

    def __init__(self, save: FileName | None = None, reuse: FileName | None = None) -> None:
        self._save, self._reuse = save, reuse
        # Absolute, as a plugin could change the working folder.
        self.place = None if save is None else Path(save).absolute()
        self._home = Path.cwd()
        self._held: dict[str, int] = {}
        """How many games of each row the file holds."""

    @contextmanager
    def claimed(self, inputs: Iterable[str], transcript: FileName | None) -> Iterator[None]:
        """Check the place to save, and keep other runs from it during the block."""
        if self._save is None:
            yield
            return
        path = Path(self._save)
        _require_place(path, inputs)
        if transcript and _are_one_file(path, transcript):
            raise InputError(
                f"{option('save')} and {option('transcript')} both name {path}. Name two files."
            )
        with sole_writer(path):
            yield

    def earlier(self, challenge: Challenge) -> ResultData | None:
        """Read both files. It returns the result to reuse, if that has this challenge's rules."""
        if self._save is not None and not self._reuses_own_file:
            self._held = storage.games_to_be_replaced(Path(self._save))
        if self._reuse is None:
            return None
        path = Path(self._reuse)
        if self._reuses_own_file and not (path.is_file() and path.stat().st_size):
            log.info(f"{path} holds nothing to reuse yet, so every entrant plays.")
            return None
        data = storage.load(path)
        if self._reuses_own_file:
            self._held = {row.name: row.games_played for row in data.entrants}
        if not (differences := rule_differences(data.challenge, challenge)):
            return data
        cause = f"{path} has other rules than this run: {'; '.join(differences)}."
        if self._reuses_own_file:
            raise InputError(f"{cause} Run under its rules, or give {option('save')} another file.")
        log.warning(f"{cause} Nothing is reused.")
        return None

    def begin(self, reused: Iterable[tuple[str, str, int]]) -> None:
        """Before play. Each reused row is given by its old name, its new one and its games."""
        reused = list(reused) if self._reuses_own_file else []
        taken = {(old, games) for old, _, games in reused}
        if any(games and (name, games) not in taken for name, games in self._held.items()):
            self._keep_a_copy("this run does not reuse all its games")
        self._held = {new: games for _, new, games in reused}

    def before_saving(self, data: ResultData) -> None:
        """An entrant that fails has no games in a result, though it may have had some saved."""
        games = {row.name: row.games_played for row in data.entrants}
        if failed := [name for name, held in self._held.items() if games.get(name, 0) < held]:
            self._keep_a_copy(f"it has games that {', '.join(failed)} played before failing")
        self._held = games

    def save(self, data: ResultData) -> None:
        """The run's last save. If that fails, it saves wherever there is room, and raises."""
        assert self.place
        contents = storage.file_contents(data, self.place)
        try:
            self.before_saving(data)
            write_atomically(self.place, contents)
        except InputError as error:
            rescued = self._write_to_first(self._spare_places(), contents)
            if rescued is None:
                raise InputError(f"{error} No other place would take the new games.") from None
            raise InputError(
                f"{error} The games are safe in {rescued}: give that file to {option('reuse')}."
            ) from None

    def _spare_places(self) -> Iterator[Path]:
        """Other files that could take the result, best first."""
        assert self.place
        suffix = ".json.gz" if storage.is_compressed(self.place) else ".json"
        name = storage.new_run_path().with_suffix(suffix).name
        yield self._home / storage.RUNS / name
        yield users_data_folder() / "rescued" / name
        with suppress(OSError):
            # Other users cannot look into this folder, and a result may hold a final's secrets.
            yield Path(tempfile.mkdtemp(prefix="arena-rescued-"), name)

    def _write_to_first(self, places: Iterable[Path], contents: bytes) -> Path | None:
        """Write to the first of these places that can be written, and return that place."""
        for place in places:
            with suppress(InputError):
                write_atomically(self._home / place, contents)
                return place
        return None

    def _keep_a_copy(self, reason: str) -> None:
        if not (self.place and self.place.is_file()):
            return
        usual_place = storage.new_path_for_replaced(self.place)
        # The working folder may be read-only, and the run must still be saved.
        places = usual_place, self.place.with_name(usual_place.name)
        copy = self._write_to_first(places, read_bytes(self.place, RESULT_BYTES))
        if copy is None:
            raise InputError(
                f"{self._save} holds games that would be lost, and no copy of it can be written. "
                f"Free some space, or give {option('save')} another file."
            )
        log.warning(f"Kept the old {self._save} as {copy}, since {reason}.")

    @property
    def _reuses_own_file(self) -> bool:
        return bool(self._save and self._reuse and _are_one_file(self._reuse, self._save))


def _require_place(path: Path, inputs: Iterable[str]) -> None:
    """Raise unless `path` can be written, and is neither an input nor meant for a table."""
    if path in STDOUT_NAMES or path.suffix.lower() in _TABLES:
        raise InputError(
            f"{option('save')} stores the games as JSON, and {path} is a place for a table. Save "
            f"to a name such as result.json, then run: arena leaderboard result.json --out {path}"
        )
    require_writable(path)
    if is_among(path, inputs):
        raise InputError(
            f"{option('save')} would write over {path}, which this run reads. Name a new file."
        )


def _are_one_file(one: FileName, other: FileName) -> bool:
    try:
        return Path(one).samefile(other)
    except OSError:  # one of them is yet to be written
        return real_path(one) == real_path(other)
