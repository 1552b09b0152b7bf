"""A function's round of real days: one day after another, each with the answers before it."""

from collections.abc import Iterator, Sequence

from arena.game.feedback import History
from arena.game.games import PlayedGame
from arena.lists.shipped import Words
from arena.matches import referee
from arena.matches.connection import PlayerConnection
from arena.matches.function_match import FunctionMatch
from arena.matches.match import FIRST_GAMES
from arena.matches.referee import OpenGames
from arena.matches.repeat_check import changed_replies
from arena.matches.replies import Replies, Reply, replies_behind


class RealDaysMatch(FunctionMatch):
    """Plays the days in order. Until the function reads the past, a reply holds for all days."""

    _last_day_stands_alone = False
    """After play: whether the function might answer otherwise on the last day than on others."""

    def _play_games(
        self, connection: PlayerConnection, finished: Sequence[PlayedGame]
    ) -> Iterator[tuple[Words, Replies]]:
        """Play each day in turn, and yield its date, alone in a tuple, and its replies.

        `finished` are days from a resumed run, or from a first try at this match. They are yielded
        too, but not asked again. All games are also kept in `_ended`, for the later test of hidden
        state.
        """
        challenge = self._settings.challenge
        asker = _DayAsker(connection, finished)
        for day, secret in challenge.secret_by_key.items():
            connection.begin(self.round_number, challenge.past_of(day))
            asker.day = day
            [ended] = referee.play((secret,), asker.ask, challenge.rules)
            self._ended.append(ended)
            yield (day,), ended.replies
        # The test of hidden state asks again on the last day. A function that reads the past may
        # rightly have answered otherwise on other days, so then only the last day is compared. The
        # `finished` days were not asked, so on those it may have read the past unseen.
        self._last_day_stands_alone = asker.has_read_past or bool(finished)

    def _is_hopeless(self) -> bool:
        """Whether the entrant's first days have all ended in faults, so that it will fail anyway.

        Every further day could take a whole time limit.
        """
        games = self.record.games
        # A resumed round has `_earlier_games`, and then this match's games are not the first.
        are_first_games = (
            self.round_number == 1 and len(games) == FIRST_GAMES and not self._earlier_games
        )
        return are_first_games and all(game.replies[-1].fault for game in games)

    def _ask_again(self, connection: PlayerConnection) -> Iterator[tuple[str, OpenGames, Reply]]:
        """Test the function for hidden state, by asking some positions again on the last day.

        It knows the answers of all earlier days by now, so it is never sent back to one. For each
        reply that changes, this yields the last day, the games at that position, and the new reply.
        """
        challenge = self._settings.challenge
        last_day = list(challenge.secret_by_key)[-1]
        connection.begin(self.round_number, challenge.past_of(last_day))
        # A function that may have read the past can rightly differ from its other days' replies.
        comparable = self._ended[-1:] if self._last_day_stands_alone else self._ended
        for games, reply in changed_replies(connection, comparable, self.record.repeated):
            yield last_day, games, reply


class _DayAsker:
    """Asks a function about one day's positions, unless its reply there is already known."""

    def __init__(self, connection: PlayerConnection, finished: Sequence[PlayedGame]) -> None:
        """Get ready to ask a function about real days, without asking again what is already known.

        The `finished` games give the replies for their own days. The caller sets `day` before each
        game.
        """
        self._connection = connection
        self._replies_by_day = {game.key: replies_behind([game]) for game in finished}
        self._replies_for_all_days: dict[History, Reply] = {}
        """Replies that hold on any day, so long as the function has not read `turn.past`."""
        self.day = ""
        self.has_read_past = False

    def ask(self, games: OpenGames, _rest_of_batch: Sequence[OpenGames]) -> Reply:
        """The reply at a position of today's game: from a finished game, another day, or anew.

        Another day's reply holds only until the function reads `turn.past`. A day has one game, so
        there is never a rest of the batch.
        """
        history = games.history
        known_today = self._replies_by_day.get(self.day, {})
        if history in known_today:
            return known_today[history]
        if history in self._replies_for_all_days and not self.has_read_past:
            return self._replies_for_all_days[history]

        reply = self._connection.ask(games)
        if reply.used_past:
            self.has_read_past = True
        # A process that has ended could not say whether it had just read the past.
        was_cut_short = reply.fault and reply.fault.kind.ends_process
        if not (self.has_read_past or was_cut_short):
            self._replies_for_all_days[history] = reply
        return reply
