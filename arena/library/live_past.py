"""The answers of earlier days, for a live game."""

import logging
from datetime import date, timedelta

from arena.command_text import command_line
from arena.errors import InputError
from arena.game.contest import Contest, answers_before
from arena.game.contest_setup import load_puzzles
from arena.game.rules import Rules, allowed
from arena.lists import shipped
from arena.lists.dated_answers import Puzzles, stored_path
from arena.lists.shipped import Words
from arena.messages import counted
from arena.options import RuleOptions, as_flags

log = logging.getLogger(__name__)

_NO_PAST = "The strategy is told no past answers"


class LivePast:
    """The dated answers that the user gave, or else the stored ones."""

    def __init__(self, options: RuleOptions) -> None:
        """A file that was given is read at once, so that a fault in it costs no game."""
        self._source = source = options["puzzles"]
        self.was_given = source is not None
        self._given = load_puzzles(source, options["encoding"]) if self.was_given else {}

    def advise(self, contest: Contest, was_chosen_without_days: bool) -> None:
        """Say in one line how to get a better player, or a past."""
        if not (self.was_given or contest.words_name in shipped.GAMES):
            return  # the public history is of no use on these lists
        is_missing = not (self.was_given or stored_path().exists())
        if was_chosen_without_days:
            year = {"secrets": None, "sample": None, "days": 365, "puzzles": self._source}
            steps = ["arena puzzles"] if is_missing else []
            command = " && ".join(
                [*steps, command_line("run", [], as_flags({**contest.options, **year}))]
            )
            log.info(
                "It won a tournament without real days. For a player that suits the daily game, "
                f"run: {command}"
            )
        elif is_missing:
            log.info(f"{_NO_PAST}, as none are stored. Fetch them with: arena puzzles")

    def before(self, day: date, rules: Rules) -> Words:
        """The answers strictly before that day. It tells the user how old they are."""
        puzzles = self._given or _stored()
        if 2 * sum(word in allowed(rules) for word in puzzles.values()) < len(puzzles):
            if not self.was_given:
                log.info(f"{_NO_PAST}, as the stored ones are not of these word lists.")
                return ()
            log.warning("Most of the dated answers are not allowed guesses. Is it the right file?")
        if not (earlier := [other for other in puzzles if other < day]):
            if puzzles:
                log.info(f"{_NO_PAST}, as the dated answers have no day before {day}.")
            return ()
        known = f"The past has {counted(len(earlier), 'answer')}, up to {earlier[-1]}"
        if earlier[-1] == day - timedelta(1):
            log.info(f"{known}, the day before this puzzle.")
        else:
            is_stale = not self.was_given and earlier[-1] == max(puzzles)
            remedy = " Update it with: arena puzzles" * is_stale
            log.info(f"{known}, {(day - earlier[-1]).days:,} days before this puzzle.{remedy}")
        return answers_before(puzzles, day)


def _stored() -> Puzzles:
    try:
        return load_puzzles(None) if stored_path().exists() else {}
    except InputError as error:  # a streak may be at stake, so the game goes on
        log.warning(f"{_NO_PAST}, as {error}")
        return {}
