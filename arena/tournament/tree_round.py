"""In a worker: one round of an entrant under the tree's referee."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress

from arena import clock
from arena.errors import MoveError
from arena.game.contest import Contest
from arena.game.feedback import History
from arena.game.games import Game
from arena.game.notes import sum_notes
from arena.game.past import Past
from arena.game.turn import RandomSource, Turn, for_game, opening
from arena.lists.shipped import Words
from arena.plugins.asking import with_advice
from arena.plugins.entrant import Entrant
from arena.plugins.hooks import Strategy
from arena.results.data import Limits, Round
from arena.tournament.replies import TRIAL_GAMES, Reply, Stop, game_of
from arena.tournament.tasks import KeptReply, RoundReport
from arena.tournament.timed_reply import STOPS, loaded, timed_reply
from arena.tournament.tree_referee import find_unrepeatable, play_tree
from arena.workers.progress import Progress

_REPORT_SECONDS = 2


def play_round(
    progress: Progress,
    entrant: Entrant,
    contest: Contest,
    number: int,
    limits: Limits,
    known: Sequence[KeptReply] = (),
    with_replies: bool = False,
) -> RoundReport:
    rules, strategy = contest.rules, loaded(entrant)
    strategy.check_games(rules, contest.secrets, limits.allow_inconsistent)
    if as_filed := strategy.inconsistent_games(rules):
        games = (
            as_filed[word]._replace(date=contest.date_of(key))
            for key, word in contest.games.items()
        )
        return RoundReport(Round(tuple(games), 0), is_from_file=True)
    source = RandomSource(contest.options.seed, number, used=any(each.used_rng for each in known))
    stop = unrepeatable_at = None
    played: dict[str, Game] = {}
    said: dict[str, list[Reply]] = {}
    started = clock.now() - sum(each.reply.seconds for each in known)
    next_report = time.monotonic() + _REPORT_SECONDS

    def so_far() -> Round:
        seconds = round(max(clock.now() - started, 0), 3)
        in_order = tuple(played[key] for key in contest.games if key in played)
        return Round(
            in_order, seconds, sum_notes(each.reply.notes for each in tree.replies.values())
        )

    with strategy.playing() as player:
        tree = _TreePlay(player, contest, source, limits, progress, known)
        try:
            for game in tree.games():
                played[game.key] = game
                if with_replies:
                    said[game.key] = tree.replies_in(game.history, bool(game.forfeit))
                if time.monotonic() > next_report and len(played) < len(contest.games):
                    progress.report(RoundReport(so_far(), source.used))
                    next_report = time.monotonic() + _REPORT_SECONDS
        except STOPS as error:
            stop = Stop.of(error)
        whole = so_far()
        # If no new position was asked, the last worker died in this check, so it is left out.
        if not stop and len(tree.replies) > len(known):
            with suppress(*STOPS):  # the games are complete without it
                unrepeatable_at = tree.ask_again()
    return RoundReport(whole, source.used, unrepeatable_at, stop, said)


class _TreePlay:
    """Walks the tree: once for all the secrets, or on real days once for each day, in order.

    Until the strategy first reads the past, a reply stands for all days.
    """

    def __init__(
        self,
        player: Strategy,
        contest: Contest,
        source: RandomSource,
        limits: Limits,
        progress: Progress,
        known: Sequence[KeptReply],
    ) -> None:
        self._player, self._contest, self._source = player, contest, source
        self._limits, self._progress = limits, progress
        self.replies = {each.to: each for each in known}
        self._opening, self._past = opening(contest.rules, source), Past()
        self._day: str | None = None
        self._reads_past = False
        self._done = 0
        self._answered: dict[History, tuple[Words, str]] = {}
        """The guesses that it must still give when it is asked again."""

    def games(self) -> Iterator[Game]:
        if not (days := self._contest.days):
            yield from self._walk(self._contest.secrets)
            return
        faults = 0
        for day, answer in days.answers.items():
            self._day, self._past = day, days.past_of(day)
            self._opening = for_game(self._opening, self._source, self._past)
            if self._reads_past:
                self._answered.clear()
            [game] = self._walk((answer,))
            yield game
            faults += game.ended_in_fault
            if faults == self._done == TRIAL_GAMES and self._source.round == 1:
                return  # it has failed, and every further day could take a whole time limit

    def replies_in(self, history: History, was_forfeited: bool) -> list[Reply]:
        """The replies along a game that has just been played."""
        return [self._kept(history[:rows]).reply for rows in range(len(history) + was_forfeited)]

    def ask_again(self) -> History | None:
        """A position that gets another answer now. It sees no earlier day than the last."""
        answered = [
            (history, *rest)
            for history, rest in self._answered.items()
            if (self._day, history) in self.replies or (None, history) in self.replies
        ]
        start = for_game(self._opening, self._source, self._past)  # with its random numbers unspent
        return find_unrepeatable(
            lambda turn, alive: self._ask(turn, alive, is_repeat=True).guess, start, answered
        )

    def _walk(self, secrets: Words) -> Iterator[Game]:
        limit = self._contest.rules.max_guesses
        for group, guesses in play_tree(self._ask_once, self._opening, secrets):
            for secret in group:
                game = Game(secret, guesses, date=self._day)
                if secret not in guesses and len(guesses) < limit:
                    game = game_of(
                        secret, self.replies_in(game.history, was_forfeited=True), limit, self._day
                    )
                self._done += 1
                yield game

    def _ask_once(self, turn: Turn, alive: Words) -> str | None:
        history = turn.history
        kept = self.replies.get((self._day, history))
        if not (kept or self._reads_past):
            kept = self.replies.get((None, history))
        _, reply, _, used_past = kept or self._ask_and_keep(turn, alive)
        self._reads_past |= used_past
        if reply.guess:
            self._answered[history] = alive, reply.guess
        elif not self._limits.forfeit:
            raise MoveError(with_advice(reply.refused) if reply.refused else reply.fault)
        return reply.guess

    def _ask_and_keep(self, turn: Turn, alive: Words) -> KeptReply:
        reply, used_past = self._ask(turn, alive), self._past.used
        day = self._day if self._reads_past or used_past else None
        kept = KeptReply((day, turn.history), reply, self._source.used, used_past)
        self.replies[kept.to] = kept
        if self._limits.forfeit:
            self._progress.keep(kept)
        return kept

    def _ask(self, turn: Turn, alive: Words, is_repeat: bool = False) -> Reply:
        self._progress.note((turn.history, self._day or alive[0], is_repeat), self._done)
        if self._limits.forfeit:
            self._progress.restart_clock()  # or a slow round would cost the position in hand
        return timed_reply(self._player, turn, self._progress, self._limits.move_timeout)

    def _kept(self, history: History) -> KeptReply:
        return self.replies.get((self._day, history)) or self.replies[None, history]
