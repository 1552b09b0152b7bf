"""Older versions of the result file, brought up to the current one."""

from contextlib import suppress
from typing import Any

from msgspec.structs import asdict

from arena import defaults
from arena.game.contest import SAMPLE
from arena.game.rule_options import RuleOptions
from arena.results.file_format import (
    FORMAT_VERSION,
    StoredEntrant,
    StoredLimits,
    StoredResult,
    StoredRound,
    StoredRules,
)
from arena.results.file_format_v1 import EntrantV1, ResultV1


def from_version_1(old: ResultV1) -> StoredResult:
    """Version 1 knew only finished play under the tree's referee, and stored no time limit."""
    rules = StoredRules(**asdict(old.rules), sampled_from=_sampled_from(old))
    entrants = [_entrant(each, old) for each in old.entrants]
    return StoredResult(
        old.format, FORMAT_VERSION, old.arena, old.created, old.flags, rules, entrants
    )


def _sampled_from(old: ResultV1) -> int | None:
    if old.rules.secrets_name == SAMPLE:
        return len(old.rules.answers)
    with suppress(ValueError):  # the check of the file's shape says what is wrong with its flags
        options = RuleOptions.from_flags(old.flags)
        if options.secrets is not None and options.sample == len(old.rules.secrets):
            return 0
    return None


def _entrant(old: EntrantV1, result: ResultV1) -> StoredEntrant:
    was_asked = old.chance != "none" and len(old.rounds) not in (0, defaults.ROUNDS)
    changes: dict[str, Any] = {
        "rounds": [StoredRound(**asdict(each)) for each in old.rounds],
        "limits": StoredLimits(rounds=len(old.rounds) if was_asked else None),
        "arena": result.arena,
        "created": result.created,
    }
    return StoredEntrant(**asdict(old) | changes)
