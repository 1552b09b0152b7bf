"""What the referees allow an entrant, and what they write down."""

import os
from dataclasses import dataclass, fields
from numbers import Real
from typing import Any

from arena import limits
from arena.errors import InputError
from arena.game.rule_options import RuleKeywords, RuleOptions
from arena.game.whole_numbers import checked_int
from arena.library.worker_options import WorkerOptions
from arena.messages import option
from arena.results.data import Limits

_LONGEST_LIMIT = 1e9  # seconds; a result stores a longer one as none


@dataclass(frozen=True, kw_only=True)
class RefereeOptions:
    """The options as the user gave them. docs/commands.md describes them."""

    retries: int = 0
    forfeit: bool = False
    move_timeout: float | None = None
    allow_inconsistent: bool = False
    transcript: str | os.PathLike[str] | None = None

    def limits(self, workers: WorkerOptions, rounds: int | None = None) -> Limits:
        """Those that a result stores, checked."""
        move = 0 if self.move_timeout is None else self.move_timeout
        if not (isinstance(move, Real) and move >= 0):
            raise InputError(f"{option('move_timeout')} must be 0 or more, not {move!r}.")
        return Limits(
            rounds=None if rounds is None else checked_int("rounds", rounds, 1, limits.ROUNDS),
            retries=checked_retries(self.retries),
            forfeit=bool(self.forfeit),
            timeout=_finite(workers.round_timeout),
            move_timeout=_finite(move) or None,
            allow_inconsistent=bool(self.allow_inconsistent),
        )


class PlayKeywords(RuleKeywords, total=False):
    """The rule keywords and the fields of `RefereeOptions`, for type checkers."""

    retries: int
    forfeit: bool
    move_timeout: float | None
    allow_inconsistent: bool
    transcript: str | os.PathLike[str] | None


def split_keywords(keywords: PlayKeywords) -> tuple[RuleOptions, RefereeOptions]:
    rules: dict[str, Any] = dict(keywords)
    ours = {
        each.name: rules.pop(each.name) for each in fields(RefereeOptions) if each.name in rules
    }
    return RuleOptions(**rules), RefereeOptions(**ours)


def checked_retries(retries: int) -> int:
    return checked_int("retries", retries, 0, limits.RETRIES)


def _finite(seconds: float) -> float:
    return float(seconds) if seconds <= _LONGEST_LIMIT else 0.0
