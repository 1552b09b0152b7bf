"""The answers of earlier days, for one day's game."""

import logging
from datetime import date, timedelta
from functools import cached_property

from arena.command_text import command_line
from arena.errors import InputError
from arena.game.challenge import Challenge, name_words
from arena.game.challenge_setup import as_date, load_puzzles
from arena.game.rules import Rules, allowed
from arena.lists import shipped
from arena.lists.dated_answers import Puzzles, stored_path
from arena.options import RuleOptions, as_flags
from arena.wording import counted

log = logging.getLogger(__name__)

_NO_PAST = "arena has no past answers"
_RECENT = timedelta(30)


class LivePast:
    """The dated answers that the user gave, or else the stored ones."""

    def __init__(self, options: RuleOptions) -> None:
        """A file that was given is read at once, so that a fault in it costs no game."""
        self._source = source = options["puzzles"]
        self.was_given = source is not None
        if self.was_given:
            self._puzzles = load_puzzles(source, options["encoding"])

    @cached_property
    def _puzzles(self) -> Puzzles:
        try:
            return load_puzzles(None) if stored_path().exists() else {}
        except InputError as error:  # a streak may be at stake, so the game goes on
            log.warning(f"{_NO_PAST}, as {error}")
            return {}

    def day_of(self, given: date | str | None, secret: str | None = None) -> date:
        """The date that was given; else the recent one that had this answer; else today."""
        if given is not None:
            return as_date(given, "date")
        today = date.today()
        days = (day for day, word in self._puzzles.items() if word == secret)
        return max((day for day in days if today - _RECENT <= day <= today), default=today)

    def say_how_to_fetch(self, rules: Rules) -> None:
        if self._is_missing and _suits_public_history(rules):
            log.info(f"{_NO_PAST}, as none are stored. Fetch them with: arena puzzles")

    def say_how_to_choose(self, challenge: Challenge) -> None:
        """For a player that was chosen without real days."""
        if self.was_given or _suits_public_history(challenge.rules):
            year = {"secrets": None, "sample": None, "days": 365, "puzzles": self._source}
            run = command_line("run", [], as_flags({**challenge.options, **year}))
            log.info(
                "It won a tournament without real days. For a player that suits the daily game, "
                f"run: {'arena puzzles && ' * self._is_missing}{run}"
            )

    def before(self, day: date, rules: Rules) -> Puzzles:
        """The answers strictly before that day. It tells the user how old they are."""
        puzzles = self._puzzles
        if 2 * sum(word in allowed(rules) for word in puzzles.values()) < len(puzzles):
            if not self.was_given:
                log.info(f"{_NO_PAST}, as the stored ones are not of these word lists.")
                return {}
            log.warning("Most of the dated answers are not allowed guesses. Is it the right file?")
        if not (earlier := {other: word for other, word in puzzles.items() if other < day}):
            if puzzles:
                log.info(f"{_NO_PAST}, as the dated answers have no day before {day}.")
            return {}
        last = max(earlier)
        known = f"The past has {counted(len(earlier), 'answer')}, up to {last}"
        if last == day - timedelta(1):
            log.info(f"{known}, the day before this puzzle.")
        else:
            is_stale = not self.was_given and last == max(puzzles)
            remedy = "\nUpdate it with: arena puzzles" * is_stale
            log.info(f"{known}, {(day - last).days:,} days before this puzzle.{remedy}")
        return earlier

    @property
    def _is_missing(self) -> bool:
        return not (self.was_given or stored_path().exists())


def _suits_public_history(rules: Rules) -> bool:
    return name_words(rules) in shipped.GAMES
