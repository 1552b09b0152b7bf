"""The files of a run: where it is saved, and the earlier result that it reuses."""

import logging
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from arena.errors import InputError
from arena.game.contest import Contest
from arena.library.overwriting import require_place_for_result
from arena.messages import option
from arena.results import storage
from arena.results.data import ResultData
from arena.results.merging import rule_differences

log = logging.getLogger(__name__)

FileName = str | os.PathLike[str]


@dataclass(frozen=True)
class ResultFiles:
    """The options `save` and `reuse`."""

    save: FileName | None = None
    reuse: FileName | None = None

    def place_to_save(self, inputs: Iterable[str], transcript: FileName | None) -> Path | None:
        """Where to save, checked. It is absolute, as a plugin could change the working folder."""
        if self.save is None:
            return None
        path = Path(self.save)
        require_place_for_result(path, inputs)
        if transcript and _are_one_file(path, transcript):
            raise InputError(
                f"{option('save')} and {option('transcript')} both name {path}. Name two files."
            )
        return path.absolute()

    def earlier(self, contest: Contest) -> ResultData | None:
        """The result to reuse, verified, if there is one under the rules of this contest."""
        if self.reuse is None:
            return None
        path = Path(self.reuse)
        is_replaced = self.save is not None and _are_one_file(path, self.save)
        if is_replaced and not (path.is_file() and path.stat().st_size):
            log.info(f"{path} holds nothing to reuse yet, so every entrant plays.")
            return None
        data = storage.load(path)
        if not (differences := rule_differences(data.contest, contest)):
            return data
        cause = f"{path} has other rules than this run: {'; '.join(differences)}."
        if is_replaced:
            raise InputError(f"{cause} Run under its rules, or give {option('save')} another file.")
        log.warning(f"{cause} Nothing is reused.")
        return None


def _are_one_file(one: FileName, other: FileName) -> bool:
    try:
        return Path(one).samefile(other)
    except OSError:  # one of them is yet to be written
        return os.path.realpath(one) == os.path.realpath(other)
