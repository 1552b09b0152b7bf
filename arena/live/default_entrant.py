"""Who plays a live game when the user names no entrant: the winner of a saved result."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from arena.challenges.challenge import Challenge
from arena.errors import ArenaError
from arena.files import require_writable
from arena.game.rules import Rules, make_rules, mode_of
from arena.library.result import data_of
from arena.library.run import run
from arena.live.stored_winner import find_winner
from arena.options import ConfiningOptions, LiveOptions
from arena.plugins.entrant import Entrant
from arena.results import storage
from arena.results.data import ResultData
from arena.results.file_format import StoredResult, challenge_from_stored
from arena.results.verification import verify_result
from arena.workers.pool import ProgressCallback

log = logging.getLogger(__name__)

_MIN_REAL_DAYS = 100  # on fewer, the winner is mostly luck
_QUICK_ROUNDS = 2  # a person is waiting for this tournament


class ChosenEntrant(NamedTuple):
    """The entrant that is to play a live game, and why."""

    entrant: Entrant
    rules: Rules
    """The rules that the entrant is to play by."""
    reason: str
    """The end of the sentence "NAME plays: ...", such as "it won results/nyt.json"."""
    won_real_days: bool = False
    """The entrant was picked for winning on real days, so the choice suits only a daily game."""


class _SavedResult(NamedTuple):
    path: Path
    data: ResultData


def winner_of_file(path: Path, rules: Rules, options: LiveOptions) -> ChosenEntrant:
    """Choose who plays a live game: the winner of the result at `path`, which `--result` names.

    `rules` are those that the user's options give. The winner plays by them, but with the result's
    word lists if the options name none.
    """
    data = storage.load(path)
    result_rules = data.challenge.rules

    names_no_lists = all(options.get(key) is None for key in ("words", "answers", "guesses"))
    if names_no_lists:
        rules = make_rules(
            result_rules.answers, result_rules.guesses, mode_of(rules), rules.max_guesses
        )

    # The user is shown this as the end of the sentence "NAME plays: ...".
    reason = f"it won {path}"
    result_mode = mode_of(result_rules)
    if result_mode.demands_more_than(mode_of(rules)):
        reason += f", though in {result_mode} mode; add --{result_mode} to play that way"
    elif result_rules != rules:
        reason += ", though under other rules"

    return ChosenEntrant(find_winner(data, path, rules, options), rules, reason)


def winner_on_real_days(rules: Rules, options: ConfiningOptions) -> ChosenEntrant | None:
    """Choose who plays a daily game: the winner of the newest saved run on enough real days.

    Return None if no such run was played under `rules`. `options` say whether the winner is
    confined.
    """
    # Warnings about unreadable results are held back, so that none is given twice.
    warnings: list[str] = []
    saved = _newest_fair_result(rules, _has_enough_real_days, warn=warnings.append)
    if saved is None:
        return None  # the caller then tries `latest_winner`, which warns of the same files
    for warning in warnings:
        log.warning(warning)

    entrant = find_winner(saved.data, saved.path, rules, options)
    reason = f"it won {saved.path}, the newest tournament on real days"
    return ChosenEntrant(entrant, rules, reason, won_real_days=True)


def latest_winner(
    challenge: Challenge, options: ConfiningOptions, progress: ProgressCallback | None
) -> ChosenEntrant:
    """Choose who plays a live game: the winner of the newest saved run of the challenge's rules.

    The run must be of all the secrets. If none is saved, one is played now, and reports to
    `progress`. `options` say whether the winner is confined.
    """
    saved = _newest_fair_result(challenge.rules, _has_all_secrets, warn=log.warning)
    if saved is None:
        saved = _play_tournament(challenge, progress)

    entrant = find_winner(saved.data, saved.path, challenge.rules, options)
    reason = f"it won {saved.path}, the newest tournament under these rules"
    return ChosenEntrant(entrant, challenge.rules, reason)


def _newest_fair_result(
    rules: Rules, is_suitable: Callable[[StoredResult], bool], warn: Callable[[str], None]
) -> _SavedResult | None:
    """Find the newest saved run under these rules whose winner could play a live game, if any.

    The run must have been played to its end by at least two entrants, and pass the caller's test
    `is_suitable`. A file that cannot be read or verified is skipped, and `warn` is given a message
    about it.
    """
    for path in storage.saved_runs():
        try:
            stored = storage.read(path)
            if not _has_fair_winner(stored) or not is_suitable(stored):
                continue
            if challenge_from_stored(stored).rules == rules:
                return _SavedResult(path, verify_result(stored, path))
        except ArenaError as error:
            warn(f"Passing over a saved result: {error}")
    return None


def _has_fair_winner(stored: StoredResult) -> bool:
    """Whether a run was played to its end, and its winner had a rival to beat."""
    # `unplayed` names the entrants that had no game yet when the run was stopped.
    if stored.unplayed or any(entrant.was_stopped for entrant in stored.entrants):
        return False
    # An entrant with an `error` has no score, and so was no rival.
    scored_entrants = [entrant for entrant in stored.entrants if not entrant.error]
    return len(scored_entrants) >= 2


def _has_enough_real_days(stored: StoredResult) -> bool:
    """Whether a run was played on so many real days' puzzles that its winner is more than lucky."""
    days = stored.rules.days
    return days is not None and len(days.dates) >= _MIN_REAL_DAYS


def _has_all_secrets(stored: StoredResult) -> bool:
    """Whether a run was played on a whole list of secrets, and not on a sample or real days."""
    return stored.rules.sampled_from is None and not stored.rules.days


def _play_tournament(challenge: Challenge, progress: ProgressCallback | None) -> _SavedResult:
    """Play and save a quick tournament of the default entrants, to learn who should play live."""
    log.info(
        "No saved result of all the secrets has these rules, "
        "so the tournament comes first, to choose who plays."
    )
    path = storage.new_run_path()
    require_writable(path)

    # A result of a sample would be passed over next time, so all the secrets are played.
    rule_options = challenge.options | {"sample": None}
    result = run(progress=progress, rounds=_QUICK_ROUNDS, jobs="auto", **rule_options)
    result.save(path)
    return _SavedResult(path, data_of(result))
