"""Who plays when: cutting each entrant's rounds into matches, and handing those to a pool."""

import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from arena.challenges.challenge import order_of_play
from arena.matches.function_match import FunctionMatch
from arena.matches.generator_match import GeneratorMatch
from arena.matches.match import Match, Stop
from arena.matches.real_days_match import RealDaysMatch
from arena.tournament.scorecard import Scorecard
from arena.tournament.spending import SpendingLimit
from arena.workers.pool import Pool

# A generator's match should be long beside a task's overhead, and short beside the whole run, at
# whose end the other cores wait for it.
_MATCH_SECONDS = 0.25
_MOST_GAMES_A_MATCH = 200


class Progress(NamedTuple):
    """How far a run has got, as a `ProgressCallback` takes it."""

    games_done: int
    games_expected: int
    now_playing: str


class Schedule:
    """Plays the matches of some entrants on a pool, until all their scorecards are over."""

    def __init__(
        self, pool: Pool, scorecards: Sequence[Scorecard], spend: float | None = None
    ) -> None:
        """Line up the entrants of these scorecards, each with a queue of matches for `pool`.

        `spend` is the dollars after which no further game is started.
        """
        limit = None if spend is None else SpendingLimit(spend, scorecards)
        self._pool = pool
        self.lock = threading.RLock()
        """Held while a scorecard changes. Any other thread must hold it to read one."""
        self._queues = [MatchQueue(card, limit) for card in sorted(scorecards, key=_place_in_line)]
        self._queue_of: dict[Match, MatchQueue] = {}
        """For each running match, the queue that it came from."""

    def play(self) -> None:
        """Play all the entrants' matches. Their games are then on their scorecards."""
        for _ in self.play_and_yield_finished():
            pass

    def play_and_yield_finished(self) -> Iterator[Scorecard]:
        """Play until every scorecard is over, and yield each one as soon as it is."""
        # Some are over before any match: they were reused whole, or have failed already.
        yield from [queue.card for queue in self._queues if queue.card.is_over]
        for match in self._pool.run_as_supplied(self._next_match):
            with self.lock:
                queue = self._queue_of.pop(match)
                queue.finish(match)
            if queue.card.is_over:
                yield queue.card

    def catch_up(self) -> None:
        """Have every scorecard take in the games that its running matches have finished.

        That is for saving a result while matches run, or after they were cut short.
        """
        with self.lock:
            for queue in self._queues:
                queue.card.catch_up()

    def progress(self) -> Progress:
        """How far the entrants have got, leaving out those that have given up."""
        with self.lock:
            cards = [queue.card for queue in self._queues if not queue.card.has_given_up]
            return Progress(
                games_done=sum(card.games_done for card in cards),
                games_expected=sum(card.games_expected for card in cards),
                now_playing=", ".join(card.entrant.name for card in cards if card.is_playing),
            )

    def _next_match(self) -> Match | None:
        """The match for the pool to start next: one of the first entrant in line that has any.

        So an entrant's matches follow one another, while its worker is there with its set-up done.
        None means that nobody has a match to start just now.
        """
        with self.lock:
            for queue in self._queues:
                if match := queue.next_match():
                    self._queue_of[match] = queue
                    return match
        return None


def _place_in_line(card: Scorecard) -> tuple[bool, bool]:
    """A sort key for the order of play: slow functions, then other functions, then generators.

    A function's round cannot be shared among cores, so a slow one would leave them idle at the end.
    """
    return card.plays_by_game, not card.entrant.traits.slow


class _Unplayed(NamedTuple):
    """Games of one round that are in no match yet."""

    round_number: int
    keys: list[str]


class MatchQueue:
    """The games that one entrant still has to play, which it hands out as matches."""

    def __init__(self, card: Scorecard, spending_limit: SpendingLimit | None = None) -> None:
        """Make the queue of the games that this scorecard's entrant has yet to play.

        It starts empty, and is filled a round at a time as matches are asked for.
        """
        self.card = card
        self._spending_limit = spending_limit
        self._rounds_begun = 0
        self._unplayed = deque[_Unplayed]()

    def next_match(self) -> Match | None:
        """The entrant's next match, which its scorecard then follows. None if there is none now.

        There may be one later: a function's first round shows whether it needs more.
        """
        if self.card.has_given_up:
            return None
        while not self._unplayed and self._rounds_begun < self.card.rounds_needed:
            self._begin_round()
        if not self._unplayed or not self._may_spend():
            return None

        round_number, keys = self._unplayed.popleft()
        if self.card.plays_by_game:
            match = self._generator_match(round_number, keys)
        else:
            match = self._function_match(round_number, keys)
        self.card.begin_match(match)
        return match

    def finish(self, match: Match) -> None:
        """Put an ended match on the scorecard, and queue again any games that it left unplayed.

        A generator's match ends after a few seconds, and so may leave some. So does that of a paid
        function under a limit on spending.
        """
        self.card.finish_match(match)
        if self.card.plays_by_game or self._pays_by_game:
            self._queue_unless_played(match.round_number, match.keys)

    @property
    def _pays_by_game(self) -> bool:
        """Whether the entrant is paid, and what it has spent must be looked at after each game."""
        return bool(self._spending_limit) and self.card.entrant.traits.costs_money

    def _may_spend(self) -> bool:
        """Whether any limit on spending allows a match now. If it never will, the entrant stops."""
        limit = self._spending_limit
        if limit is None:
            return True
        if fault := limit.why_stop(self.card):
            self.card.stops.append(Stop(self._unplayed[0].round_number, fault))
            return False
        return not limit.must_wait(self.card)

    def _begin_round(self) -> None:
        """Queue the games of the entrant's next round, less any that a resumed run already has."""
        card = self.card
        round_number = card.first_round + self._rounds_begun
        self._rounds_begun += 1
        if card.plays_by_game:
            self._queue_unless_played(round_number, order_of_play(card.challenge, round_number))
        else:  # a function plays all its games at once, so they need no order
            self._queue_unless_played(round_number, card.challenge.secret_by_key)

    def _queue_unless_played(self, round_number: int, keys: Iterable[str]) -> None:
        """Put the games with these keys at the queue's front, less any already on the scorecard."""
        played = set(self.card.round(round_number).games.keys)
        unplayed = [key for key in keys if key not in played]
        if unplayed:
            self._unplayed.appendleft(_Unplayed(round_number, unplayed))

    def _function_match(self, round_number: int, keys: list[str]) -> Match:
        """A match for all the unplayed games of a function's round, which have these `keys`.

        It is also given the round's games from a resumed run, so as not to ask their positions
        again.
        """
        card = self.card
        kind = RealDaysMatch if card.challenge.days else FunctionMatch
        earlier_games = card.round(round_number).games
        return kind(
            card.match_settings,
            round_number,
            keys,
            card.budget_spent,
            earlier_games,
            ends_after_a_game=self._pays_by_game,
        )

    def _generator_match(self, round_number: int, keys: list[str]) -> Match:
        """A match for the first few of these games. The others return to the queue's front.

        How many it takes depends on how quick the entrant's games have been.
        """
        card = self.card
        if self._spending_limit:  # any game may be the last that the run can pay for
            count = 1
        else:
            count = _games_for_next_match(card.games_done, card.seconds_played)
        if keys[count:]:
            self._unplayed.appendleft(_Unplayed(round_number, keys[count:]))
        return GeneratorMatch(card.match_settings, round_number, keys[:count], card.budget_spent)


def _games_for_next_match(games_done: int, seconds_played: float) -> int:
    """How many games to give a generator at once: one at first, and more if they prove quick.

    The arguments are its totals so far. At that pace, a match should take about `_MATCH_SECONDS`.
    It never gets more games than it has played, so that a lucky start cannot make a match too long.
    """
    count = min(games_done, _MOST_GAMES_A_MATCH)
    if seconds_played:
        games_per_second = games_done / seconds_played
        count = min(count, int(_MATCH_SECONDS * games_per_second))
    return max(count, 1)
