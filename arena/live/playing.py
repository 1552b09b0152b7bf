"""One live game, wherever it is played: choosing its entrant, and giving that the past."""

from __future__ import annotations

import datetime
import logging
from contextlib import suppress
from pathlib import Path
from typing import Any

from arena.challenges.challenge import mode_options
from arena.challenges.from_options import set_up_challenge
from arena.command_text import command_line
from arena.days.live_past import LivePast
from arena.days.puzzles import Puzzles
from arena.errors import InputError
from arena.game.modes import Mode
from arena.game.rules import allowed_words, make_rules, mode_of
from arena.game.turn_inputs import RandomSource
from arena.game.turn_internals import opening_turn, replay_history
from arena.library.grade import Grade, grade_game
from arena.lists.shipped import Words
from arena.live.default_entrant import latest_winner, winner_of_file, winner_on_real_days
from arena.live.loop import Host, LiveGame, outside_event_loop, play
from arena.live.site_plugins import ORIGINAL_SITE
from arena.matches.single_game import ready_for_one_game
from arena.options import GradeOptions, LiveOptions, as_flags
from arena.plugins.resolving import find_one
from arena.tournament.confinement import confinement_of
from arena.workers.pool import ProgressCallback

log = logging.getLogger(__name__)

_ADVISER = "likely"


class LivePlay:
    """One live game: who plays it, by which rules, and how far it has got."""

    def __init__(self, named: str | None, options: LiveOptions) -> None:
        self._named, self._result, self._options = named, options["result"], options
        self._challenge, self._past = (
            set_up_challenge(options | {"puzzles": None}),
            LivePast(options),
        )
        self._random = RandomSource(options["seed"], options["round"])
        self._why, self._won_real_days = "", False
        self.rules = self._challenge.rules
        self.game = LiveGame(self.rules.max_guesses, mode_of(self.rules))
        self.site: str | None = None
        self.title = ""
        self.date: datetime.date | None = None
        self.earlier: Puzzles = {}
        """The answers of the days before."""

    def choose_entrant(self, progress: ProgressCallback | None, may_be_daily: bool) -> None:
        """Load the entrant that was named, or else the winner of a tournament."""
        self._won_real_days = False
        options = self._options
        if self._named:
            entrant = find_one(self._named, self.rules, confinement_of(options))
            self._why = "you named it"
        elif self._result:
            no_lists = all(self._options.get(k) is None for k in ("words", "answers", "guesses"))
            entrant, self.rules, self._why = winner_of_file(
                Path(self._result), self.rules, no_lists, options
            )
        elif found := may_be_daily and winner_on_real_days(self.rules, options):
            (entrant, self._why), self._won_real_days = found, True
        else:
            entrant, self._why = latest_winner(self._challenge, options, progress)
        self._strategy = ready_for_one_game(entrant, options)
        self._strategy.check_games(self.rules)

    def begin_assisting(self, date: str | None) -> None:
        """Beside a person, who should not wait for a tournament."""
        day, is_usual = self._past.day_of(date), not (self._named or self._result)
        self._named = _ADVISER if is_usual else self._named
        self.choose_entrant(None, may_be_daily=True)
        self._why = "it is made for the daily game" if is_usual else self._why
        self.site, self.title = "assist", "Wordle"
        self._begin(day)

    def begin_on_page(self, day: datetime.date | None, site: str | None) -> None:
        if self._won_real_days and day is None:  # only now is it known to be no daily site
            with outside_event_loop():
                self.choose_entrant(None, may_be_daily=False)
        self._begin(day, has_own_answers=site == ORIGINAL_SITE)
        if self.game.over:
            log.info("This game is already finished.")
        elif self.game.history:
            log.info("Resuming the game on the board.")

    def play(self, host: Host) -> None:
        play(self.game, host, self._strategy, self.rules, self._random, self._options["retries"])

    def grade(self) -> Grade | None:
        """The grade of a game that is over, if its secret is known."""
        game, rules = self.game, self.rules
        if not game.over:
            return None
        words = tuple(guess for guess, _ in game.history)
        secrets = (
            words[-1:]
            if game.solved
            else replay_history(opening_turn(rules), game.history).possible
        )
        if len(secrets) != 1:
            return None
        rules = make_rules(rules.answers, rules.guesses, self._mode_obeyed, game.limit)
        with suppress(InputError):  # the colours that were typed fit no such game
            return grade_game(words, secrets[0], rules, self.earlier, str(self.date))
        return None

    def grade_command(self) -> str | None:
        """How to grade the rows so far once the secret is known, if `grade` takes those words."""
        guesses = [guess for guess, _ in self.game.history]
        if not guesses or not allowed_words(self.rules).issuperset(guesses):
            return None
        day = str(self.date) if self.earlier else None
        options = {**self._options, **mode_options(self._mode_obeyed), "date": day, "seed": 0}
        return command_line("grade", guesses, as_flags({"secret": "WORD", **options}, GradeOptions))

    @property
    def _mode_obeyed(self) -> Mode:
        """A person may have broken the one that they asked for."""
        modes = (each for each in reversed(Mode) if not each.demands_more_than(self.game.mode))
        return next(each for each in modes if each.allows(self.game.history))

    @property
    def strategy_name(self) -> str:
        return self._strategy.__name__

    @property
    def secrets(self) -> Words:
        """What a practice game's word is drawn from."""
        return (
            self._challenge.secrets if self.rules == self._challenge.rules else self.rules.answers
        )

    @property
    def are_rules_settled(self) -> bool:
        """Whether they are known before the entrant is chosen. A result can bring its own."""
        return not self._result

    @property
    def share_text(self) -> str | None:
        return self.game.share_text(self.title) if self.game.over else None

    def as_data(self) -> dict[str, Any]:
        game = self.game
        return {
            "site": self.site,
            "strategy": self.strategy_name,
            "solved": game.solved,
            "hard": game.mode is not Mode.NORMAL,
            "strict": game.mode is Mode.STRICT,
            "rows": [{"guess": guess, "feedback": feedback} for guess, feedback in game.history],
            "rejected": game.rejected,
            "share": self.share_text,
            "date": self.date and str(self.date),
        }

    def _begin(self, day: datetime.date | None, has_own_answers: bool = False) -> None:
        """Announce the entrant, and give it earlier days' answers.

        The stored answers are those of the Times, so a site with its own answers gets none.
        """
        log.info(f"{self.strategy_name} plays: {self._why}.")
        self.date, past = day, self._past
        if day is None:
            if past.was_given:
                log.warning("This site's puzzles have no dates, so --puzzles is not used.")
            return
        if has_own_answers and not past.was_given:
            log.info("This site has other answers than the Times. Give its past with --puzzles.")
            return
        self.earlier = past.before(day, self.rules)
        self.game.past = tuple(self.earlier.values())
        if self._named or self._result or self._won_real_days:
            past.say_how_to_fetch(self.rules)
        else:
            past.say_how_to_choose(self._challenge)
