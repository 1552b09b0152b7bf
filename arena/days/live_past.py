"""The answers of earlier days for a single day's game, which is being played live or graded."""

import logging
from datetime import date, timedelta
from functools import cached_property

from arena.command_text import command_line
from arena.days.day_names import checked_day
from arena.days.puzzles import Puzzles, how_to_get_later_days, load_puzzles, stored_puzzles_path
from arena.errors import InputError
from arena.game.rules import Rules, allowed_words, shipped_game_of
from arena.option_flags import as_flags
from arena.options import Day, RuleOptions
from arena.wording import counted

log = logging.getLogger(__name__)

_NO_PAST = "arena has no past answers"
# A game with no date is taken for an earlier day's puzzle only if that day is this recent.
_RECENT = timedelta(days=30)


class LivePast:
    """The dated answers for a live or graded game: the user's own, or else the stored copy."""

    def __init__(self, options: RuleOptions) -> None:
        """Prepare to supply the earlier days' answers to a game that is played live or graded.

        They come from the option `puzzles`, or without it from the copy that `arena puzzles`
        stores.
        """
        self._puzzles_option = options["puzzles"]
        self.was_given = self._puzzles_option is not None
        """Whether the user gave dated answers, with the option `puzzles`."""
        if self.was_given:
            # The user's file is read at once, so that a mistake in it costs no game.
            self._puzzles = load_puzzles(self._puzzles_option, options["encoding"])

    @cached_property
    def _puzzles(self) -> Puzzles:
        """Each day's answer from arena's downloaded copy, or {} if that is missing or damaged.

        If the user gave dated answers, `__init__` has put those in this property's place.
        """
        if not stored_puzzles_path().exists():
            return {}
        try:
            return load_puzzles(None)
        except InputError as error:  # a streak may be at stake, so the game goes on
            log.warning(f"{_NO_PAST}, as {error}")
            return {}

    def answer_on(self, day: date) -> str | None:
        """The answer on a day, or None if the dated answers lack that day."""
        return self._puzzles.get(day)

    def date_of_game(self, given: Day | None, secret: str | None = None) -> date:
        """The date of a live or graded game, which decides what answers came before it.

        That is the day that the user has `given`, in any form that `checked_day` takes. Without
        one, it is the latest recent day whose answer was `secret`, or else today.
        """
        if given is not None:
            return checked_day(given, option_name="date")
        today = date.today()
        days_with_secret = [day for day, answer in self._puzzles.items() if answer == secret]
        recent_days = [day for day in days_with_secret if today - _RECENT <= day <= today]
        return max(recent_days, default=today)

    def say_how_to_fetch(self, rules: Rules) -> None:
        """Tell the user how to fetch the dated answers, if there are none and they would help."""
        # The answers that `arena puzzles` fetches are of no use with the user's own word lists.
        if self._has_no_dated_answers and shipped_game_of(rules):
            log.info(f"{_NO_PAST}, as none are stored. Fetch them with: arena puzzles")

    def say_how_to_choose_a_strategy(self, rules: Rules, options: RuleOptions) -> None:
        """Log the command for a run on real days, which finds the best player of the daily game.

        This is for when the strategy in play was picked for winning a run without real days. The
        command keeps the present `options`, but plays the last year's days.
        """
        if not (self.was_given or shipped_game_of(rules)):
            return  # the user gave no dated answers, and the stored ones suit only shipped lists
        last_year = {"secrets": None, "sample": None, "days": 365, "puzzles": self._puzzles_option}
        command = command_line("run", [], as_flags({**options, **last_year}))
        if self._has_no_dated_answers:  # the dated answers must be fetched first
            command = f"arena puzzles && {command}"
        log.info(
            "It won a tournament without real days. For a player that suits the daily game, "
            f"run: {command}"
        )

    def answers_before(self, day: date, rules: Rules) -> Puzzles:
        """The dated answers strictly before `day`, as the past of that day's game.

        The user is told how up to date they are. If most are not allowed guesses in these rules,
        the stored copy is ignored, while answers that the user gave only get a warning.
        """
        puzzles = self._puzzles
        allowed_answers = [word for word in puzzles.values() if word in allowed_words(rules)]
        if len(allowed_answers) < len(puzzles) / 2:
            if not self.was_given:
                log.info(f"{_NO_PAST}, as the stored ones are not of these word lists.")
                return {}
            log.warning("Most of the dated answers are not allowed guesses. Is it the right file?")

        earlier = {other_day: word for other_day, word in puzzles.items() if other_day < day}
        if earlier:
            self._say_how_recent(earlier, day)
        elif puzzles:
            log.info(f"{_NO_PAST}, as the dated answers have no day before {day}.")
        return earlier

    def _say_how_recent(self, earlier: Puzzles, day: date) -> None:
        """Tell the user how many earlier answers there are, and how long before `day` they end.

        If days are missing because the downloaded copy ends there, say how to get them.
        """
        last_day = max(earlier)
        days_between = (day - last_day).days
        summary = f"The past has {counted(len(earlier), 'answer')}, up to {last_day}"
        if days_between == 1:
            log.info(f"{summary}, the day before this puzzle.")
            return

        message = f"{summary}, {days_between:,} days before this puzzle."
        # Unless the user gave dated answers of their own, `_puzzles` is the downloaded copy.
        is_stored_copy_stale = not self.was_given and last_day == max(self._puzzles)
        if is_stored_copy_stale:
            message += f"\n{how_to_get_later_days(last_day)}"
        log.info(message)

    @property
    def _has_no_dated_answers(self) -> bool:
        """Whether there are no dated answers at all, neither the user's nor a stored copy."""
        return not self.was_given and not stored_puzzles_path().exists()
