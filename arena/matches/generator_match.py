"""A match in which the entrant plays one game at a time, as generators, programs and models do."""

import time
from collections.abc import Sequence
from datetime import date

from arena.matches import referee
from arena.matches.connection import PlayerConnection
from arena.matches.match import Match, Stop
from arena.matches.replies import RecordedGame, Replies
from arena.matches.settings import MatchSettings

# A match is kept short, since a cluster hands in no game before its task ends.
_LONGEST_SECONDS = 2


class GeneratorMatch(Match):
    """Some games of a round, in the order of their keys. It may end before it has played all."""

    def __init__(
        self,
        settings: MatchSettings,
        round_number: int,
        keys: Sequence[str],
        budget_spent_before: float,
    ) -> None:
        """Make a task in which the entrant plays the games with these `keys`, one after another.

        `budget_spent_before` is the seconds that the entrant has already taken of its budget.
        """
        # A worker that has played a later day has been told the answers of these days. No worker
        # goes back to a task of an earlier stage, so the first day serves as the stage.
        first_day = settings.challenge.date_of(keys[0])
        stage = date.fromisoformat(first_day).toordinal() if first_day else 0
        super().__init__(settings, round_number, keys, budget_spent_before, stage)

    def _play(self, connection: PlayerConnection) -> None:
        """Play the games in order, and record each as it ends, until a fault stops the entrant.

        After a few seconds it leaves the rest to a later match, so that finished games are soon
        saved.
        """
        deadline = time.monotonic() + _LONGEST_SECONDS
        # The record has some games already if the fork server died, and this is a second try.
        for key in self.keys[len(self.record.games) :]:
            replies = self._play_game(connection, key)
            # This is a fault if the entrant is past its limit on memory, disk or processes.
            passed_limit = connection.end_game(replies[-1])
            if self._stop_if_fatal(key, replies):
                return

            is_last = key == self.keys[-1] or time.monotonic() > deadline
            if is_last and not passed_limit:
                passed_limit = connection.check_limits()  # too slow to do after every game
            if passed_limit:  # the game does not count, but the stop keeps its replies' notes
                self.record.stop = Stop(self.round_number, passed_limit, replies=replies)
                return

            self.record.games.append(RecordedGame(key, replies))
            if is_last:
                return

    def _play_game(self, connection: PlayerConnection, key: str) -> Replies:
        """Play the game with this key, on a fresh clock, and return the entrant's replies."""
        challenge = self._settings.challenge
        connection.begin(self.round_number, challenge.past_of(key))
        connection.restart_clock()
        secret = challenge.secret_by_key[key]
        [game] = referee.play(
            (secret,), connection.ask, challenge.rules, self._settings.limits.retries
        )
        return game.replies
