"""What all of an entrant's matches in one run have in common."""

from typing import NamedTuple

from arena.challenges.challenge import Challenge
from arena.plugins.entrant import Entrant
from arena.plugins.traits import BUILD_SECONDS
from arena.results.entrant_limits import Limits


class MatchSettings(NamedTuple):
    """Who plays, on what, and within which limits."""

    entrant: Entrant
    challenge: Challenge
    limits: Limits
    plays_by_game: bool
    """Whether the entrant plays one game at a time, as a generator, or a whole round at once."""
    keeps_all_notes: bool
    """Whether a transcript wants all that the entrant notes. If not, only the numbers are kept."""

    @property
    def time_limits(self) -> Limits:
        """The limits to read the entrant's timeouts and budget from.

        They are empty for a strategy that waits for a server, such as a model: it has limits of its
        own.
        """
        return self.limits if self.entrant.is_timed else Limits()

    @property
    def loading_timeout(self) -> float | None:
        """The seconds in which the entrant must load, if there is a limit. A build has its own."""
        timeout = self.limits.timeout
        if timeout and self.entrant.has_build:
            return timeout + BUILD_SECONDS
        return timeout
