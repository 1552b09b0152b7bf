"""One entrant's games so far, and what else its matches have shown about it."""

import dataclasses
import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from pathlib import Path

from arena.challenges.challenge import Challenge, order_of_play
from arena.clock import Budget
from arena.faults import Fault
from arena.game.feedback import History
from arena.game.game_list import GameList
from arena.game.games import Moves, PlayedGame, first_inconsistency
from arena.game.notes import sum_notes
from arena.matches.match import FIRST_GAMES, Match, Stop
from arena.matches.replies import RecordedGame, Reply, played_games
from arena.matches.settings import MatchSettings
from arena.plugins.entrant import Entrant
from arena.plugins.trusted.opened_files import OpenedFiles
from arena.results.data import Chance, EntrantResult, Round
from arena.results.entrant_limits import Limits, default_rounds
from arena.results.size import with_bounded_messages
from arena.tournament.failure_messages import forfeit_message
from arena.tournament.fault_log import FaultLog
from arena.tournament.transcript import Transcript
from arena.workers.kept_output import KeptOutput

log = logging.getLogger(__name__)

_SLOW_FAULT_SECONDS = 5


@dataclass
class _Bookmark:
    """How much of a running match's record is on the scorecard."""

    game_count: int = 0
    replies: set[Reply] = field(default_factory=set)
    """The replies whose seconds and notes have been counted."""


class Scorecard:
    """Gathers an entrant's matches into rounds. penalties.py says what its faults cost it."""

    def __init__(
        self,
        entrant: Entrant,
        challenge: Challenge,
        limits: Limits,
        transcript: Transcript | None = None,
        *,
        only_round: int | None = None,
        as_function: bool = False,
    ) -> None:
        """Make an empty scorecard, which gathers the entrant's games as its matches end.

        Each game is also written to `transcript`, if there is one. With `only_round`, the entrant
        plays just the round of that number. With `as_function`, even a generator is asked each
        position only once.
        """
        self.entrant = entrant
        self.challenge = challenge
        self.limits = limits
        self.first_round = only_round or 1
        self._most_rounds = 1 if only_round else limits.rounds
        self._transcript = transcript
        self.plays_by_game = entrant.yields and not as_function
        """Whether the entrant is asked for one game at a time, or else for a whole round."""

        # The games.
        self._rounds: dict[int, Round] = {}
        self._running: dict[Match, _Bookmark] = {}
        """Each match under way, with how much of its record has been copied here."""
        self.is_copied_from_file = False
        """Whether the entrant is a file of games that are not consistent, taken as they stand."""
        self.budget_spent = 0.0
        self.has_new_games = False
        """Whether it has finished a game in this run, besides any that were reused."""
        self.new_notes: dict[str, float] = {}
        """The total of each number that it has noted in this run."""

        # What the entrant's moves depend on.
        self.used_past = False
        """Whether it has read `turn.past`."""
        self._used_rng = False
        """Whether it has used `turn.rng`, the source of chance that the run's seed repeats."""
        self._replies_disagree = False
        """Whether it has been seen to give two different replies at one position."""
        self._moves_so_far: Moves = {}
        """A generator's guess at each position so far, to compare its later games with."""
        self.unrepeatable_at: History | None = None
        """A position at which a function gave another reply when it was asked again."""

        # Its faults.
        self.stops: list[Stop] = []
        self.disqualification: Fault | None = None
        self._faulty_first_games: dict[str, PlayedGame] = {}
        """By key, those of its first few games that ended in faults. If all do, it has failed."""
        self._has_warned_of_slow_fault = False

        # What only its author is told, if it is a contest's entry.
        self.fault_log = FaultLog()
        self.output = KeptOutput(entrant.printed)

        # Its files. These are noted now, before a plugin can edit one or change the working folder.
        self.files = OpenedFiles()
        """The files that it opens during play."""
        self.files_digest = entrant.files_digest
        self.working_folder = Path.cwd()

    @property
    def match_settings(self) -> MatchSettings:
        """What each of the entrant's matches needs to know: who plays, on what, in which limits."""
        keeps_all_notes = self._transcript is not None  # a result needs only the numbers
        return MatchSettings(
            self.entrant, self.challenge, self.limits, self.plays_by_game, keeps_all_notes
        )

    def resume(self, earlier: EntrantResult) -> None:
        """Before any match: take over the games that the entrant played in an earlier run.

        `earlier` is its row from that run. Its time, its files and whether it plays by chance carry
        over too. Rounds beyond those that this run asks for are dropped.
        """
        self._used_rng = earlier.chance == "seeded"
        self._replies_disagree = earlier.chance == "unseeded"
        self.files = OpenedFiles.from_stored(earlier.files, self.working_folder)
        # Only two kinds of row are stored game by game: a generator's, and a copied file's.
        self.is_copied_from_file = earlier.game_by_game and not self.plays_by_game
        for number, played in enumerate(earlier.rounds[: self._rounds_asked_for], 1):
            self._add_to_round(number, played)
            self.budget_spent += played.seconds
            for game in played.forfeited:
                self.fault_log.add(game, number)
        # A row does not store whether the entrant read the past. But adding the rounds has shown
        # whether its games disagree. If they do, though not by chance, it must have read it.
        self.used_past = self._replies_disagree and earlier.chance == "none"

    def begin_match(self, match: Match) -> None:
        """Note that a match is running, so that its games can be taken in as they end."""
        self._running[match] = _Bookmark()

    def catch_up(self) -> None:
        """Copy onto the scorecard the games that its running matches have finished so far."""
        for match in self._running:
            self._take_new_games(match)

    def finish_match(self, match: Match) -> None:
        """Take in the rest of a match that has ended, and the fault that stopped it, if one did."""
        self._take_new_games(match)
        match.forget_games()
        del self._running[match]
        self.budget_spent += match.record.budget_spent
        self.output.add(match.record.output.data)
        if self.entrant.traits.costs_money and match.record.repeated:
            # The test for hidden state is paid for too, though it adds no game.
            notes = _sum_of_notes(match.record.repeated)
            self._add_new_play(match.round_number, Round(self._listed(()), 0, notes))

        stop = match.record.stop or self._stop_for_budget(match.round_number)
        if not stop:
            return
        self.stops.append(stop)
        self.used_past |= any(reply.used_past for reply in stop.replies)
        if self.plays_by_game:
            # The unfinished game is dropped, but its notes still count: they may record money or
            # tokens that were spent. So this part of a round has notes, and no games or seconds.
            self._add_new_play(stop.round, Round(self._listed(()), 0, _sum_of_notes(stop.replies)))

    def disqualify(self, fault: Fault) -> None:
        """End the entrant's play. Its row fails with this fault, and keeps no game or text.

        That is for an entry that would make the result too big, so its description and options go
        too.
        """
        self.disqualification = fault
        self.entrant = dataclasses.replace(self.entrant, description="", option_values={})

    def round(self, number: int) -> Round:
        """The round with this number, as played so far. It is empty if it has not begun."""
        return self._rounds.get(number) or Round(self._listed(()), 0)

    def rounds(self) -> list[Round]:
        """The rounds so far, in order. Any of them may lack games."""
        last = max(self._rounds, default=0)
        return [self.round(number) for number in range(self.first_round, last + 1)]

    @property
    def rounds_are_trees(self) -> bool:
        """Whether each round is a decision tree, in which each position was asked only once."""
        return not (self.plays_by_game or self.is_copied_from_file)

    @property
    def is_playing(self) -> bool:
        """Whether any of the entrant's matches is running."""
        return bool(self._running)

    @property
    def has_given_up(self) -> bool:
        """Whether a fault keeps the entrant from playing any further match.

        That may be a failure to load, a disqualification, a stop, or faults in all its first games.
        """
        return bool(
            self.entrant.load_error
            or self.disqualification
            or self.stops
            or self.failed_first_games
        )

    @property
    def is_over(self) -> bool:
        """Whether the scorecard is final: no match is running, and none is to come."""
        if self.is_playing:
            return False
        return self.has_given_up or self.games_done == self.games_expected

    @property
    def games_done(self) -> int:
        """How many games have ended: those in the rounds, and those still in a running match."""
        taken_in = sum(len(played.games) for played in self._rounds.values())
        new = sum(
            len(match.record.games) - bookmark.game_count
            for match, bookmark in self._running.items()
        )
        return taken_in + new

    @property
    def games_expected(self) -> int:
        """How many games the entrant has to play in all, as far as is known by now."""
        return self.rounds_needed * len(self.challenge.secret_by_key)

    @property
    def seconds_played(self) -> float:
        """The seconds that the entrant's replies have taken, in all games on the scorecard."""
        return sum(played.seconds for played in self._rounds.values())

    @property
    def has_finished_a_round(self) -> bool:
        """Whether the entrant has played all of its first round, or has begun a later one."""
        first_round_games = len(self.round(self.first_round).games)
        return len(self._rounds) > 1 or first_round_games == len(self.challenge.secret_by_key)

    @property
    def rounds_needed(self) -> int:
        """How many rounds the entrant plays, as far as is known by now.

        A function plays one, unless that shows it to be random. It then plays as many as were asked
        for, as a generator always does.
        """
        is_random = self.has_finished_a_round and self.chance != "none"
        return self._rounds_asked_for if self.plays_by_game or is_random else 1

    @property
    def chance(self) -> Chance:
        """Whether the entrant's games rest on chance, and if so whether a seed repeats them.

        It is "seeded" if the entrant uses `turn.rng`, "unseeded" if it has given different replies
        at one position for some other reason, and else "none".
        """
        # A function that used turn.rng is seeded only if it repeated its replies when asked again.
        # A generator is not asked again, so it gets the benefit of the doubt.
        if self._used_rng and (self.plays_by_game or not self._replies_disagree):
            return "seeded"
        # On real days, the games of a generator that reads the past need not agree.
        may_differ = self.plays_by_game and self.challenge.days and self.used_past
        return "unseeded" if self._replies_disagree and not may_differ else "none"

    @property
    def failed_first_games(self) -> list[PlayedGame]:
        """The entrant's first few games in their order if all ended in faults, and else no games.

        An entrant that begins like that is plainly broken, and fails without playing on.
        """
        faulty = self._faulty_first_games
        if not faulty or len(faulty) < len(self._keys_of_first_games):
            return []
        return [faulty[key] for key in self._keys_of_first_games]

    @property
    def _rounds_asked_for(self) -> int:
        """How many rounds a generator or a random function plays: as given, or else the default."""
        return self._most_rounds or default_rounds(self.plays_by_game, self._used_rng)

    @cached_property
    def _keys_of_first_games(self) -> list[str]:
        """The keys of the first few games played. The entrant fails if all end in faults."""
        return order_of_play(self.challenge, self.first_round)[:FIRST_GAMES]

    def _take_new_games(self, match: Match) -> None:
        """Copy onto the scorecard the games that a running match has finished since the last call.

        The match's bookmark says how far it has been read. This also notes the files that the
        entrant opened, and whether it used chance or the past.
        """
        record = match.record
        bookmark = self._running[match]
        new_games = record.games[bookmark.game_count :]
        # A function's games share replies, whose seconds and notes must count only once.
        new_replies = {reply for game in new_games for reply in game.replies} - bookmark.replies
        bookmark.game_count += len(new_games)
        bookmark.replies |= new_replies

        self.files |= record.files
        self._used_rng |= any(reply.used_rng for reply in new_replies)
        self.used_past |= any(reply.used_past for reply in new_replies)
        self.is_copied_from_file |= record.is_copied_from_file
        if self.unrepeatable_at is None and record.unrepeatable_at is not None:
            self.unrepeatable_at = record.unrepeatable_at
            self._replies_disagree = True
        if not new_games:
            return

        if not self.plays_by_game:  # a function's games end in no order that means anything
            new_games.sort(key=attrgetter("key"))
        games = played_games(new_games, self.challenge)
        if self.entrant.person:
            games = self._log_and_shorten_forfeits(match.round_number, games, new_games)
        seconds = sum(reply.seconds for reply in new_replies)
        part = Round(self._listed(games), seconds, _sum_of_notes(new_replies))
        self._add_new_play(match.round_number, part)
        if self._transcript or self.plays_by_game:  # a generator's slow faults get a warning
            self._report(match.round_number, games, new_games)

    def _log_and_shorten_forfeits(
        self, round_number: int, games: Sequence[PlayedGame], recorded: Sequence[RecordedGame]
    ) -> list[PlayedGame]:
        """Put the forfeits of a contest's entry in its log, and return the games fit to publish.

        Only the first line of each message stays, as the rest may quote what the entry printed.
        `recorded` is the same games in the same order, with their replies.
        """
        public_games = []
        for game, as_recorded in zip(games, recorded, strict=True):
            if game.forfeit:
                self.fault_log.add(game, round_number, as_recorded.replies[-1].traceback)
                game = game._replace(forfeit=game.forfeit.with_first_line_only())
            public_games.append(game)
        return public_games

    def _add_new_play(self, number: int, part: Round) -> None:
        """Add `part`, which was played in this run, to the round with this number."""
        self.has_new_games |= bool(part.games)
        self.new_notes = sum_notes([self.new_notes, part.notes])
        self._add_to_round(number, part)

    def _add_to_round(self, number: int, part: Round) -> None:
        """Add `part`, some games with their seconds and notes, to the round with this number.

        It also notes whether a generator has played two different guesses at one position, and
        which of the entrant's first few games ended in faults: if all do, it fails.
        """
        before = self.round(number)
        self._rounds[number] = Round(
            with_bounded_messages(before.games.merged_with(part.games)),
            round(before.seconds + part.seconds, 6),  # to the microsecond
            sum_notes([before.notes, part.notes]),
        )

        # A function is tested for randomness by being asked again, but a generator by comparing its
        # games. That is needless once it has used `turn.rng`, or has been found to disagree.
        if self.plays_by_game and not (self._used_rng or self._replies_disagree):
            # This compares the new games with `_moves_so_far`, and adds their moves to it.
            self._replies_disagree = first_inconsistency(part.games, self._moves_so_far) is not None
        if number == self.first_round:
            for game in part.forfeited:
                # In a contest illegal guesses count too, so that a beginner's slip gets no rank.
                is_faulty = game.ended_in_fault or self.entrant.person
                if is_faulty and game.key in self._keys_of_first_games:
                    self._faulty_first_games[game.key] = game

    def _listed(self, games: Iterable[PlayedGame]) -> GameList:
        """Some of the entrant's games, as a round holds them."""
        return GameList.of(games, self.challenge.rules.max_guesses)

    def _report(
        self, round_number: int, games: Sequence[PlayedGame], recorded: Sequence[RecordedGame]
    ) -> None:
        """Write new games to the transcript, if any, and warn of the first that was slow to fail.

        `recorded` is the same games in the same order, with their replies. Slow faults can delay
        the leaderboard for a long time, so the user hears of the first at once.
        """
        name = self.entrant.name
        for game, as_recorded in zip(games, recorded, strict=True):
            if self._transcript:
                self._transcript.add(name, round_number, game, as_recorded.replies)
            last = as_recorded.replies[-1]
            is_slow_fault = last.fault and last.seconds > _SLOW_FAULT_SECONDS
            if is_slow_fault and not self._has_warned_of_slow_fault:
                self._has_warned_of_slow_fault = True
                log.warning(forfeit_message(name, game))

    def _stop_for_budget(self, round_number: int) -> Stop | None:
        """A stop in this round if the entrant's matches have used up its budget between them.

        Matches that ran side by side do not see each other's time, so none of them may have
        noticed.
        """
        limit = self.match_settings.time_limits.budget
        if not limit:
            return None
        budget = Budget(limit, self.budget_spent)
        return Stop(round_number, budget.fault) if budget.is_used_up else None


def _sum_of_notes(replies: Iterable[Reply]) -> dict[str, float]:
    """The total of each number that the entrant noted in these replies."""
    return sum_notes(reply.notes for reply in replies if reply.notes)
