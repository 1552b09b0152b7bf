"""A function's round: all the secrets at once, with each position asked only once."""

from collections.abc import Iterator, Sequence

from arena.faults import FaultKind
from arena.game.games import PlayedGame
from arena.lists.shipped import Words
from arena.matches import referee
from arena.matches.connection import PlayerConnection
from arena.matches.match import Match, Stop
from arena.matches.referee import EndedGames, OpenGames
from arena.matches.repeat_check import changed_replies
from arena.matches.replies import RecordedGame, Replies, Reply, played_games, replies_behind
from arena.matches.settings import MatchSettings

_LARGEST_BATCH = 64  # positions in one message; beyond that, the messages' cost no longer shows
_POSITIONS_PER_GROWTH = 16  # a batch grows by one position for each so many that have been asked
_MOST_TURNS_A_CALL = 256  # for the trait `batch`; a row of scores for each still fits in memory


class FunctionMatch(Match):
    """The rest of one round. Afterwards, the function is tested for hidden state."""

    def __init__(
        self,
        settings: MatchSettings,
        round_number: int,
        keys: Sequence[str],
        budget_spent_before: float,
        earlier_games: Sequence[PlayedGame],
        ends_after_a_game: bool = False,
    ) -> None:
        """Make a task in which a function plays the games with these `keys`: the rest of a round.

        `earlier_games` are the round's other games, from a run that this one resumes.
        `budget_spent_before` is the seconds that the entrant has already taken of its budget. With
        `ends_after_a_game`, the match asks only for what its first new game needs.
        """
        super().__init__(settings, round_number, keys, budget_spent_before)
        self._earlier_games = earlier_games
        self._ends_after_a_game = ends_after_a_game
        self._asks_whole_round = False
        """Whether the player works out the positions itself, and sends all replies unasked."""
        self._ended: list[EndedGames] = []
        """All the round's games so far, for the test of hidden state to draw from."""

    def forget_games(self) -> None:
        """Free the memory of the games, those for the test of hidden state too."""
        super().forget_games()
        self._ended.clear()

    def _play(self, connection: PlayerConnection) -> None:
        """Play the round, record the games that this match is for, and test for hidden state.

        It ends early at a fault that stops the entrant.
        """
        # The record has some games already if the fork server died, and this is a second try.
        recorded = played_games(self.record.games, self._settings.challenge)
        keys_left = set(self.keys) - {game.key for game in recorded}
        self._ended = []

        last_game = None
        for keys, replies in self._play_games(connection, [*self._earlier_games, *recorded]):
            if not replies[-1].guess and self._stop_if_fatal(keys[0], replies):
                return
            for key in keys:
                if key not in keys_left:  # it was recorded before, and has only been replayed
                    continue
                keys_left.remove(key)
                if keys_left:
                    self.record.games.append(RecordedGame(key, replies))
                else:
                    last_game = RecordedGame(key, replies)
            if replies[-1].fault and self._is_hopeless():
                return
            if self._ends_after_a_game and self.record.games and keys_left:
                return

        # The last game waits for the checks. If the run were cut short during them, the round would
        # otherwise pass for complete, and a resumed run would go without them.
        self._check_after_play(connection)
        if last_game and not self.record.stop:
            self.record.games.append(last_game)

    def _play_games(
        self, connection: PlayerConnection, finished: Sequence[PlayedGame]
    ) -> Iterator[tuple[Words, Replies]]:
        """Play the whole round, and yield the secrets and the replies of games that end together.

        `finished` are the round's games from a resumed run, or from a first try at this match. They
        are yielded too, but their positions are not asked again. All games are also kept in
        `_ended`, for the later test of hidden state.
        """
        challenge = self._settings.challenge
        known = replies_behind(finished)

        def ask_unless_known(games: OpenGames, rest_of_batch: Sequence[OpenGames]) -> Reply:
            """The reply at this position from a finished game, or else from the player.

            The positions in `rest_of_batch` that are not known either are sent along.
            """
            if games.history in known:
                return known[games.history]
            unknown = [later for later in rest_of_batch if later.history not in known]
            return connection.ask(games, unknown)

        # If the secrets are just the public answers and no position is to be skipped, the player
        # can work out the positions itself, one after another.
        must_be_sent_positions = (
            known
            or challenge.has_hidden_secrets
            or self._ends_after_a_game
            or self._settings.entrant.traits.batch
        )
        self._asks_whole_round = not must_be_sent_positions
        connection.begin(self.round_number, past="", whole_round=self._asks_whole_round)

        ask = ask_unless_known if known else connection.ask
        games = referee.play(challenge.secrets, ask, challenge.rules, batch_size=self._batch_size)
        for ended in games:
            self._ended.append(ended)
            yield ended.secrets, ended.replies

    def _batch_size(self, asked: int) -> int:
        """The most positions to ask about at once, after so many have been `asked`."""
        if self._asks_whole_round:  # batches would change the order from the player's own
            return 1
        if self._ends_after_a_game:  # it must not ask ahead for the positions of later games
            return 1
        if self._settings.entrant.traits.batch:
            return _MOST_TURNS_A_CALL
        # Batches start small. Large ones would go through the tree level by level, and no game
        # would end for a long time.
        return min(_LARGEST_BATCH, 1 + asked // _POSITIONS_PER_GROWTH)

    def _is_hopeless(self) -> bool:
        """Whether to end the round early, after a fault. Never here: a match of real days may."""
        return False

    def _ask_again(self, connection: PlayerConnection) -> Iterator[tuple[str, OpenGames, Reply]]:
        """Test the function for hidden state, by asking some of the round's positions again.

        For each reply that changes, it yields the key of one game that reached the position, the
        games at that position, and the new reply.
        """
        connection.begin(self.round_number, past="")  # only real days have earlier answers
        for games, reply in changed_replies(connection, self._ended, self.record.repeated):
            yield games.secrets[0], games, reply

    def _check_after_play(self, connection: PlayerConnection) -> None:
        """Record whether the function answers as before when asked again, and kept its limits.

        Only changed replies come from `_ask_again`. Each marks the function as not reproducible,
        unless it is a fault that stops the function, or one that is not about the position.
        """
        for key, games, reply in self._ask_again(connection):
            fault = reply.fault
            is_grave = fault and (fault.kind.ends_process or fault.kind is FaultKind.BUDGET)
            if is_grave and self._stop_if_fatal(key, (*games.replies, reply)):
                return
            # A fault that cannot be forfeited, such as a server's being down, shows no state.
            if not fault or fault.kind.can_be_forfeited:
                self.record.unrepeatable_at = games.history

        # `arena openers` runs generators in this kind of match too, so there may be a game to end.
        # Either call gives a fault if the entrant is past its limit on memory, disk or processes.
        passed_limit = connection.end_game() or connection.check_limits()
        if passed_limit:
            self.record.stop = Stop(self.round_number, passed_limit)
