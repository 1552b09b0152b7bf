"""Which entrant plays a live game, and by which rules."""

import logging
import os
from collections.abc import Callable
from pathlib import Path

from arena.challenges.challenge import Challenge
from arena.errors import ArenaError, CannotConfineError, InputError
from arena.files import real_path, require_writable
from arena.game.rules import Rules, make_rules, mode_of
from arena.library.result import data_of
from arena.library.run import run
from arena.options import ConfiningOptions
from arena.plugins.catalogue import Catalogue
from arena.plugins.confining import Confinement
from arena.plugins.entrant import Entrant, parse, with_options
from arena.plugins.folders import read_folder
from arena.plugins.resolving import find_one, resolve
from arena.results import storage
from arena.results.data import EntrantResult, ResultData
from arena.results.file_format import StoredResult, challenge_of
from arena.results.standings import standings, winner
from arena.results.verification import verified
from arena.tournament.confinement import confinement_of
from arena.workers.pool import ProgressCallback

log = logging.getLogger(__name__)

FEWEST_DAYS = 100
"""On fewer, the winner is mostly luck."""
_QUICK_ROUNDS = 2  # a person is waiting


def winner_of_file(
    path: Path, rules: Rules, take_its_lists: bool, options: ConfiningOptions
) -> tuple[Entrant, Rules, str]:
    """The winner of this result, the rules for it to play by, and the reason to give the user."""
    data = storage.load(path)
    theirs = data.challenge.rules
    if take_its_lists:
        rules = make_rules(theirs.answers, theirs.guesses, mode_of(rules), rules.max_guesses)
    why = f"it won {path}"
    if (mode := mode_of(theirs)).demands_more_than(mode_of(rules)):
        why += f", though in {mode} mode; add --{mode} to play that way"
    elif theirs != rules:
        why += ", though under other rules"
    return _winner(data, path, rules, options), rules, why


def winner_on_real_days(rules: Rules, options: ConfiningOptions) -> tuple[Entrant, str] | None:
    """The winner of the newest finished tournament of enough real days, if one is saved."""

    def counts(stored: StoredResult) -> bool:
        return bool(stored.rules.days and len(stored.rules.days.dates) >= FEWEST_DAYS)

    doubts: list[str] = []
    if not (found := _newest_fair_result(rules, counts, doubts.append)):
        return None  # `latest_winner` will meet the same files
    for doubt in doubts:
        log.warning(doubt)
    path, data = found
    return _winner(data, path, rules, options), f"it won {path}, the newest tournament on real days"


def latest_winner(
    challenge: Challenge, options: ConfiningOptions, progress: ProgressCallback | None
) -> tuple[Entrant, str]:
    """The winner of the newest tournament under these rules, which is played now if need be."""

    def counts(stored: StoredResult) -> bool:
        return stored.rules.sampled_from is None and not stored.rules.days

    found = _newest_fair_result(challenge.rules, counts, log.warning)
    path, data = found or _play_tournament(challenge, progress)
    why = f"it won {path}, the newest tournament under these rules"
    return _winner(data, path, challenge.rules, options), why


def _newest_fair_result(
    rules: Rules, counts: Callable[[StoredResult], bool], passed_over: Callable[[str], None]
) -> tuple[Path, ResultData] | None:
    """The newest finished run that counts, under these rules, with someone in it to beat."""
    for path in storage.saved_runs():
        try:
            stored = storage.read(path)
            scored = sum(not entrant.error for entrant in stored.entrants)
            is_stopped = any(each.was_stopped for each in stored.entrants)
            is_finished = not (stored.unplayed or is_stopped)
            if (
                scored >= 2
                and is_finished
                and counts(stored)
                and challenge_of(stored).rules == rules
            ):
                return path, verified(stored, path)
        except ArenaError as error:
            passed_over(f"Passing over a saved result: {error}")
    return None


def _play_tournament(
    challenge: Challenge, progress: ProgressCallback | None
) -> tuple[Path, ResultData]:
    log.info(
        "No saved result of all the secrets has these rules, "
        "so the tournament comes first, to choose who plays."
    )
    path = storage.new_run_path()
    require_writable(path)
    unsampled = challenge.options | {"sample": None}  # a sample would not choose the player either
    result = run(progress=progress, rounds=_QUICK_ROUNDS, jobs="auto", **unsampled)
    result.save(path)
    return path, data_of(result)


def _winner(data: ResultData, path: Path, rules: Rules, options: ConfiningOptions) -> Entrant:
    """The result's winner with its options, found again among today's plugins."""
    name = winner(standings(data))
    if name is None:
        raise InputError(f"{path} has no winner, because no entrant has a rank. Name an entrant.")
    stored = data.entrant(name)
    try:
        confinement = confinement_of(options, stored.sandboxed or None)
        entrant = _find_again(stored, path, rules, confinement)
    except CannotConfineError:
        raise
    except ArenaError as error:
        raise InputError(
            f"{name} won {path}, but its plugin ({stored.origin}) is gone or cannot play: {error} "
            "Name an entrant, or run the tournament again."
        ) from None
    if entrant.digest != stored.digest:
        log.warning(f"{stored.origin} has changed since {name} won. It plays as it is now.")
    return entrant


def _find_again(
    stored: EntrantResult, result: Path, rules: Rules, confinement: Confinement
) -> Entrant:
    if not stored.spec:
        raise InputError("it was a function handed to arena.run().")
    origin = stored.origin
    if stored.folder or stored.spec.startswith(origin):
        # The run may have been made in another folder, which the result is usually below.
        nearby = (folder / origin for folder in (Path(), *result.resolve().parents))
        files = list(dict.fromkeys(real_path(path) for path in nearby if path.is_file()))
        rivals = (
            resolve(files, rules, Catalogue(None, confinement)).entrants if len(files) > 1 else []
        )
        unchanged = [Path(each.file) for each in rivals if each.digest == stored.digest]
        if (best := unchanged or files) and best[0] != real_path(origin):
            origin = str(best[0])
    if stored.folder and confinement.wish and os.path.isfile(origin):  # noqa: PTH113
        # It gets the files that it had as one of that folder's entries.
        depth = len(Path(stored.origin).parts) - len(Path(parse(stored.folder).target).parts)
        folder = real_path(Path(origin, *[".."] * depth))
        confinement.bring_in(folder, read_folder(str(folder), True, follows_links=False).files)
    return find_one(
        with_options(f"{origin}::{stored.strategy}", stored.options), rules, confinement
    )
