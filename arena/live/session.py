"""`LiveSession`: what `arena play` and `arena assist` share, from the options to the grade."""

import datetime
import logging
from pathlib import Path
from typing import TypedDict

from arena.analysis.grading import Grade, describe_mismatch, grade_game
from arena.challenges.challenge import mode_options
from arena.challenges.from_options import set_up_challenge
from arena.command_text import command_line
from arena.days.live_past import LivePast
from arena.errors import InputError
from arena.game.modes import Mode
from arena.game.rules import allowed_words, make_rules, mode_of
from arena.game.turn_inputs import RandomSource
from arena.game.turn_internals import opening_turn, replay_history
from arena.lists.shipped import Words
from arena.live.default_entrant import (
    ChosenEntrant,
    latest_winner,
    winner_of_file,
    winner_on_real_days,
)
from arena.live.game import LiveGame
from arena.live.loop import SubmitGuess, outside_event_loop, play_until_over
from arena.live.site_plugins import ORIGINAL_SITE
from arena.matches.single_game import ready_for_one_game
from arena.option_flags import as_flags
from arena.options import GradeOptions, LiveOptions
from arena.plugins.loaded_entrant import PlayableEntrant
from arena.plugins.selection import select_one_entrant
from arena.tournament.confinement import confinement_of
from arena.workers.pool import ProgressCallback

log = logging.getLogger(__name__)

# A person should not wait for a tournament, so `assist` has a fixed default.
_DEFAULT_ADVISER = "likely"


class LiveRowDict(TypedDict):
    guess: str
    feedback: str


class LiveGameDict(TypedDict):
    """The keys that `play` and `assist` both print with `--format json`."""

    site: str | None
    strategy: str
    solved: bool
    hard: bool
    """True in strict mode too."""
    strict: bool
    rows: list[LiveRowDict]
    rejected: list[str]
    stand_in_guesses: list[str]
    """The words that `entropy` chose because the strategy failed."""
    share: str | None
    date: str | None


class LiveSession:
    """One use of `arena play` or `arena assist`: the rules, the entrant, and their one game.

    On a web page, call `choose_entrant`, `begin_on_page` and `play`, in that order.
    Beside a person, call `begin_assisting` and `play`.
    """

    def __init__(self, named_entrant: str | None, options: LiveOptions) -> None:
        """Set up the rules and an empty game for one use of `arena play` or `arena assist`.

        `named_entrant` is the command's ENTRANT argument, if the user gave one. No entrant is
        loaded until `choose_entrant` is called.
        """
        self._named_entrant = named_entrant
        self._options = options
        # Here --puzzles gives only the earlier answers, and not the secrets of a challenge.
        self._challenge = set_up_challenge(options | {"puzzles": None})
        self._random_source = RandomSource(options["seed"], options["round"])

        self.past = LivePast(options)
        self.rules = self._challenge.rules
        """Choosing the entrant can change the rules, as `--result` brings its own word lists."""
        self.game = LiveGame(self.rules.max_guesses, mode_of(self.rules))

        # These are filled in by `choose_entrant`.
        self._playable_entrant: PlayableEntrant | None = None
        self._reason_for_entrant = ""
        self._entrant_won_real_days = False

    @property
    def playable_entrant(self) -> PlayableEntrant:
        """The loaded entrant that plays the game."""
        assert self._playable_entrant is not None, "choose_entrant() must be called first"
        return self._playable_entrant

    @property
    def practice_secrets(self) -> Words:
        """The words from which `arena play --practice` draws a secret, if the user gives none."""
        if self.rules == self._challenge.rules:
            return self._challenge.secrets
        return self.rules.answers  # the word lists came from --result

    def choose_entrant(self, progress: ProgressCallback | None, may_be_daily: bool) -> None:
        """Load the entrant that the user named, or else the winner of a tournament.

        If the game `may_be_daily`, the winner of a tournament on real days' puzzles is preferred.
        If no saved result will do, a tournament is played now, and reports to `progress`.
        """
        chosen = self._find_entrant(progress, may_be_daily)
        self.rules = chosen.rules  # --result can bring its own word lists
        self._reason_for_entrant = chosen.reason
        self._entrant_won_real_days = chosen.won_real_days

        self._playable_entrant = ready_for_one_game(chosen.entrant, self._options)
        # This matters only if the entrant is a file of games.
        self._playable_entrant.check_games(self.rules)

    def begin_assisting(self, date: str | None) -> None:
        """Choose the entrant and get ready to advise a person, for `arena assist`.

        `date` is that of the person's puzzle, as typed for `--date`, or None for today.
        """
        day = self.past.date_of_game(date)

        # With no entrant or result named, a fixed strategy advises, so no tournament is needed.
        uses_default_adviser = not self._named_entrant and not self._options["result"]
        if uses_default_adviser:
            self._named_entrant = _DEFAULT_ADVISER
        self.choose_entrant(progress=None, may_be_daily=True)
        if uses_default_adviser:  # `choose_entrant` gave "you named it" as the reason
            self._reason_for_entrant = "it is made for the daily game"

        self.game.site_name = "assist"  # in place of a site's name, for the JSON output
        self.game.title = "Wordle"  # the start of the share text
        self._announce_entrant()
        self._set_puzzle_date(day)

    def begin_on_page(self, day: datetime.date | None) -> None:
        """Get ready to play on a page whose board has just been read into the game.

        `day` is the date of the page's puzzle, or None if the site is not a daily one.
        """
        if self._entrant_won_real_days and day is None:
            # The entrant was chosen for a daily game, but this one turns out not to be daily.
            # Loading another runs its code, which may need an event loop of its own.
            with outside_event_loop():
                self.choose_entrant(progress=None, may_be_daily=False)

        self._announce_entrant()
        if day is not None:
            self._set_puzzle_date(day)
        elif self.past.was_given:
            log.warning("This game has no date, so --puzzles is not used.")

        if self.game.over:
            log.info("This game is already finished.")
        elif self.game.history:
            log.info("Resuming the game on the board.")

    def play(self, submit_guess: SubmitGuess) -> None:
        """Have the chosen entrant play the live game to its end.

        `submit_guess` tries each guess in the real game, and records the outcome in `self.game`.
        """
        play_until_over(
            self.game,
            submit_guess,
            self.playable_entrant,
            self.rules,
            self._random_source,
            self._options["retries"],
        )

    def grade(self) -> Grade | None:
        """Rate the live game's guesses, as `arena grade` would.

        That needs the secret, so return None unless the game is over and only one word fits it.
        """
        game = self.game
        if not game.over:
            return None

        guesses = tuple(guess for guess, _ in game.history)
        if game.solved:
            possible_secrets = guesses[-1:]
        else:  # every allowed word that fits the rows, whether or not it is a listed answer
            possible_secrets = replay_history(opening_turn(self.rules), game.history).possible
        if len(possible_secrets) != 1:
            return None

        [secret] = possible_secrets
        mode = self._strictest_mode_kept()
        rules = make_rules(self.rules.answers, self.rules.guesses, mode, game.max_guesses)
        try:
            return grade_game(guesses, secret, rules, game.earlier_answers, game.date)
        except InputError:  # as when colours were mistyped, and by the true ones the mode is broken
            return None

    def warn_of_another_answer(self) -> None:
        """Warn if the game was won with another word than the answer on its date."""
        game = self.game
        if not game.solved or game.date is None:
            return
        secret, _ = game.history[-1]
        if mismatch := describe_mismatch(secret, game.date, self.past, self.rules):
            log.warning(f"{mismatch} If you played another day's puzzle, name it with --date.")

    def grade_command(self) -> str | None:
        """Return the command that will grade the rows so far, once the user knows the secret.

        For example: "arena grade slate mound --secret WORD". Return None if there are no rows, or
        if `arena grade` would refuse one of their words.
        """
        guesses = [guess for guess, _ in self.game.history]
        if not guesses or not allowed_words(self.rules).issuperset(guesses):
            return None

        options = {
            "secret": "WORD",  # a placeholder, for the user to replace
            **self._options,
            **mode_options(self._strictest_mode_kept()),
            # The date serves only to find the answers of the days before.
            "date": str(self.game.date) if self.game.earlier_answers else None,
            "seed": 0,  # the default, so that the command has no --seed
        }
        return command_line("grade", guesses, as_flags(options, GradeOptions))

    def as_dict(self) -> LiveGameDict:
        """Describe the game so far, for `--format json`."""
        game = self.game
        return {
            "site": game.site_name,
            "strategy": self.playable_entrant.__name__,
            "solved": game.solved,
            "hard": game.mode is not Mode.NORMAL,
            "strict": game.mode is Mode.STRICT,
            "rows": [{"guess": guess, "feedback": feedback} for guess, feedback in game.history],
            "rejected": game.rejected,
            "stand_in_guesses": game.stand_in_guesses,
            "share": game.share_text(),
            "date": str(game.date) if game.date else None,
        }

    def _find_entrant(self, progress: ProgressCallback | None, may_be_daily: bool) -> ChosenEntrant:
        """Decide who plays: ENTRANT, else the winner of `--result`, else that of a saved run.

        If the game `may_be_daily`, a run on real days' puzzles is preferred. If no saved run will
        do, a tournament is played now, and reports to `progress`.
        """
        options = self._options
        if self._named_entrant:
            confinement = confinement_of(options, self.rules)
            entrant = select_one_entrant(self._named_entrant, self.rules, confinement)
            return ChosenEntrant(entrant, self.rules, "you named it")

        if options["result"]:
            return winner_of_file(Path(options["result"]), self.rules, options)

        if may_be_daily:
            daily_winner = winner_on_real_days(self.rules, options)
            if daily_winner:
                return daily_winner
        return latest_winner(self._challenge, options, progress)

    def _announce_entrant(self) -> None:
        """Tell the user which entrant plays, and why it was chosen."""
        log.info(f"{self.playable_entrant.__name__} plays: {self._reason_for_entrant}.")

    def _set_puzzle_date(self, day: datetime.date) -> None:
        """Date the game, and give it the answers of the days before, for the entrant to use.

        Where it would help, the user is told how to fetch those answers, or how to find an entrant
        that is better at the daily game.
        """
        self.game.date = day

        # Unless --puzzles was given, the answers are arena's copy of the New York Times's. The site
        # of the original Wordle has other answers, so there they would mislead.
        if self.game.site_name == ORIGINAL_SITE and not self.past.was_given:
            log.info("This site has other answers than the Times. Give its past with --puzzles.")
            return
        self.game.earlier_answers = self.past.answers_before(day, self.rules)

        user_chose_entrant = self._named_entrant or self._options["result"]
        if user_chose_entrant or self._entrant_won_real_days:
            self.past.say_how_to_fetch(self.rules)
        else:  # arena picked the winner of a run without real days
            self.past.say_how_to_choose_a_strategy(self._challenge.rules, self._challenge.options)

    def _strictest_mode_kept(self) -> Mode:
        """Return the strictest mode, up to the game's own, that every guess so far has kept to.

        A person may have broken the mode that they asked for, and their game can still be graded.
        """
        for mode in reversed(Mode):  # the strictest first
            if not mode.demands_more_than(self.game.mode) and mode.allows(self.game.history):
                return mode
        return Mode.NORMAL
