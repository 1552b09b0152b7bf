"""Finding a stored result's winner among today's plugins, so that it can play again."""

import logging
import os
from pathlib import Path

from arena.errors import ArenaError, CannotConfineError, InputError
from arena.files import real_path
from arena.game.rules import Rules
from arena.options import ConfiningOptions
from arena.plugins.catalogue import Catalogue
from arena.plugins.confined.confinement import Confinement
from arena.plugins.entrant import Entrant
from arena.plugins.selection import select_entrants, select_one_entrant
from arena.plugins.sources.folders import read_folder
from arena.plugins.spec import parse_spec, with_options
from arena.results.data import EntrantResult, ResultData
from arena.results.standings import standings, winner
from arena.tournament.confinement import confinement_of

log = logging.getLogger(__name__)


def find_winner(data: ResultData, path: Path, rules: Rules, options: ConfiningOptions) -> Entrant:
    """Return a result's winner as an entrant, with the strategy options that it won with.

    `data` is the result, which was read from `path`. `rules` are those of the live game that the
    winner is to play. A winner that was confined is confined again, unless the command's `options`
    say otherwise.

    Raises `InputError` if there is no winner or its plugin is gone, and warns if the plugin has
    changed.
    """
    name = winner(standings(data))
    if name is None:
        raise InputError(f"{path} has no winner, because no entrant has a rank. Name an entrant.")
    row = data.entrant(name)

    # With None, the usual rule holds: only the entries of a folder are confined.
    confine_by_default = True if row.sandboxed else None
    try:
        confinement = confinement_of(options, rules, confine_by_default)
        entrant = _entrant_for_row(row, path, rules, confinement)
    except CannotConfineError:  # the command may offer to go on unconfined
        raise
    except ArenaError as error:
        raise InputError(
            f"{name} won {path}, but its plugin ({row.origin}) is gone or cannot play: {error} "
            "Name an entrant, or run the tournament again."
        ) from None

    if entrant.digest != row.digest:
        log.warning(f"{row.origin} has changed since {name} won. It plays as it is now.")
    return entrant


def _entrant_for_row(
    row: EntrantResult, result_path: Path, rules: Rules, confinement: Confinement
) -> Entrant:
    """Find the entrant that played one row of a stored result, as its plugin is today.

    `result_path` is the result's file, near which the plugin's file is looked for. `rules` are
    those that the entrant is now to play by, and `confinement` decides whether it is sandboxed.
    """
    if not row.spec:
        raise InputError("it was a function handed to arena.run().")

    origin = row.origin
    # `row.folder` is the folder of entries that the entrant was found in, if any. A file is looked
    # for only if the user gave that folder or the file's path: an entrant that was entered by its
    # strategy's name must not be taken for a file that happens to be named like its origin.
    was_entered_by_path = row.folder or row.spec.startswith(origin)
    if was_entered_by_path:
        origin = _locate_plugin_file(row, result_path, rules, confinement)

    # A true `setting` confines every entrant. One from a folder of entries then needs the same
    # files in its sandbox as it had in the run.
    if row.folder and confinement.setting and os.path.isfile(origin):  # noqa: PTH113
        _confine_with_its_folder(row, origin, confinement)

    spec = with_options(f"{origin}::{row.strategy}", row.options)
    return select_one_entrant(spec, rules, confinement)


def _locate_plugin_file(
    row: EntrantResult, result_path: Path, rules: Rules, confinement: Confinement
) -> str:
    """Return the path at which a stored row's plugin file can be found from the working folder.

    The stored path, `row.origin`, is relative to the folder in which the run was made, and the
    result usually lies below that folder. So each folder above `result_path` is tried too. If no
    file is found, the stored path is returned.

    Of several files, one that is unchanged since the run is preferred. They are loaded to compare
    their digests, which is what `rules` and `confinement` are for.
    """
    files: list[Path] = []
    for folder in (Path(), *result_path.resolve().parents):
        path = folder / row.origin
        if path.is_file() and real_path(path) not in files:
            files.append(real_path(path))
    if not files:
        return row.origin

    best_file = files[0]
    if len(files) > 1:
        for entrant in select_entrants(files, rules, Catalogue(None, confinement)).entrants:
            if entrant.digest == row.digest:
                best_file = Path(entrant.file)
                break

    if best_file == real_path(row.origin):  # keep the name that the user knows
        return row.origin
    return str(best_file)


def _confine_with_its_folder(row: EntrantResult, origin: str, confinement: Confinement) -> None:
    """Register a stored row's folder of entries with `confinement`, as the original run did.

    The entrant's sandbox then gets the same files as in that run. `origin` is where its plugin file
    lies now. The folder may have moved, but is as many levels above that file as it was then.
    """
    entered_folder = Path(parse_spec(row.folder).target)
    depth = len(Path(row.origin).parts) - len(entered_folder.parts)
    steps_up = [".."] * depth
    folder = real_path(Path(origin, *steps_up))

    entries = read_folder(str(folder), recursive=True, follows_links=False).files
    confinement.confine_entries(folder, entries)
