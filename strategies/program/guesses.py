"""Picking each guess out of a program's output."""

import re
import time
from enum import Enum, auto
from functools import lru_cache

import arena

from .habits import GuessCue, ProgramHabits
from .terminal import ProgramEndedError, Terminal

# How long to wait for output before looking again at whether the program is working.
POLL_SECONDS = 0.1
# A program that prints nothing and does no work for so long is taken to be waiting for input.
IDLE_SECONDS = 2
# A run's limit on a move may be just as long as our wait, and would then end it with no word of the
# program's output. So near the end of a wait we ask for time in which to report that ourselves.
REPORTING_SECONDS = 0.5
LAST_SHARE_OF_WAIT = 0.25

# How much an error shows of the words that could each be the guess.
MOST_WORDS_SHOWN = 8
LONGEST_WORD_SHOWN = 40


class GuessPlace(Enum):
    """Where in a program's output a possible guess was found."""

    STDOUT = auto()
    """On stdout, just as the pattern describes it."""
    AFTER_PROMPT = auto()
    """On stdout, on a line that a prompt began, as in "Colours: crane"."""
    STDERR_PROMPT = auto()
    """In an unfinished line on stderr."""


class GuessFinder:
    """Finds the guesses of one game in a program's output.

    A match is doubtful if it is in a prompt or follows one on its line, or if more of the word may
    be on its way. It then counts only once the program has gone idle, or if an earlier guess was
    set in the output in the same way.
    """

    def __init__(self, pattern: str | None, turn: arena.Turn, habits: ProgramHabits) -> None:
        """Prepare to pick one game's guesses out of a program's output.

        The guess is the group of the user's `pattern`, or without one a word alone on a line.
        `turn` gives the rules, and `excuse`, which leaves our own waits out of the program's time.
        `habits` remembers, from game to game, what stood around earlier guesses in the output.
        """
        self._word_length = turn.rules.length
        self._excuse = turn.excuse
        self._habits = habits
        self._last_guess = ""

        # A second, looser pattern finds a guess on a line that the program's prompt has begun.
        if pattern:
            after_prompt = pattern.removeprefix("^")
        else:
            word = _final_word_pattern(turn.rules)
            pattern = rf"^[> \t]*{word}"  # as in "crane" or "> crane"
            after_prompt = rf"[>:?][ \t]*{word}"  # as in "Colours? crane"

        try:
            self._pattern = re.compile(pattern, re.MULTILINE)
            self._after_prompt_pattern = re.compile(after_prompt, re.MULTILINE)
        except re.error as error:
            raise arena.SetupError(f"guess is no regular expression: {error}. Mend it.") from None
        if not self._pattern.groups:
            raise arena.SetupError(r"guess needs a group around the word, as in 'Try (\w+)'.")

    def next_guess(self, terminal: Terminal, timeout: float, give_up_when_idle: bool) -> str:
        """Wait for the program's next guess, and return it as it was printed.

        Raises `TimeoutError` or `ProgramEndedError` if no guess comes, and `SetupError` if several
        different words could be the guess. `timeout` is in seconds. With `give_up_when_idle`, the
        wait also ends once the program neither prints nor works.
        """
        matches = self._wait_for_matches(terminal, timeout, give_up_when_idle)
        printed = [_matched_word(match) for match in matches]
        # A word that is printed twice, even in another case, counts once.
        words = list({word.casefold(): word for word in printed}.values())

        if len(words) > 1:
            shown = ", ".join(f'"{word[:LONGEST_WORD_SHOWN]}"' for word in words[:MOST_WORDS_SHOWN])
            if len(words) > MOST_WORDS_SHOWN:
                shown += ", and more"
            raise arena.SetupError(
                "the program printed several words that could be its guess. Set guess to a "
                r"pattern that fits only the one that it plays, as in 'Try (\w+)'."
                f"\nThey were: {shown}"
            )

        self._last_guess = words[0]  # the next prompt may quote it, which `_cue_of` allows for
        return words[0]

    def _wait_for_matches(
        self, terminal: Terminal, timeout: float, give_up_when_idle: bool
    ) -> list[re.Match[str]]:
        """Read the program's output until it holds a guess, and return every match for one.

        A doubtful match, such as a word inside a prompt, counts only once the program has gone
        idle. Raises `TimeoutError` after `timeout` seconds, or with `give_up_when_idle` as soon as
        the program idles without a guess. If the program ends, a match that can be its last guess
        is returned, and otherwise `ProgramEndedError` is raised.
        """
        deadline = time.monotonic() + timeout
        idle_limit = min(IDLE_SECONDS, timeout / 2)
        idle_seconds = 0.0
        nearly_over = deadline - min(REPORTING_SECONDS, timeout * LAST_SHARE_OF_WAIT)
        has_time_to_report = False
        while True:
            if not has_time_to_report and time.monotonic() > nearly_over:
                self._excuse(REPORTING_SECONDS)
                has_time_to_report = True

            matches, place = self._search(terminal)
            if matches and self._is_certain(matches[0], place):
                terminal.wait_until_ready("after a guess")  # it may go on to print other words
                all_matches, _ = self._search(terminal)
                return all_matches or matches

            has_gone_idle = idle_seconds >= idle_limit
            if matches and has_gone_idle and _may_await_feedback(terminal, place):
                # Remember what stood around this guess, so that the next like it needs no wait.
                self._habits.guess_cues.add(self._cue_of(matches[0], place))
                return matches
            if time.monotonic() > deadline or (has_gone_idle and give_up_when_idle):
                raise TimeoutError

            poll_started = time.monotonic()
            try:
                is_active = terminal.read(POLL_SECONDS) or terminal.has_worked()
            except ProgramEndedError as ending:
                if matches and _may_be_final_guess(place, ending.exit_code):
                    return matches
                raise

            # This is measured, because looking at processes is slow on some systems.
            poll_seconds = time.monotonic() - poll_started
            if is_active:
                idle_seconds = 0
            else:
                idle_seconds += poll_seconds
                if matches:
                    # We wait only to be sure of the match, so this is not the program's time.
                    self._excuse(poll_seconds)

    def _search(self, terminal: Terminal) -> tuple[list[re.Match[str]], GuessPlace]:
        """Every match for a guess in the program's latest output, and where they were found.

        The places are tried from the likeliest: stdout by the pattern itself, stdout after a prompt
        on the same line, and a prompt on stderr. The list is empty if none has a match.
        """
        stdout = terminal.new_output()
        if matches := list(self._pattern.finditer(stdout)):
            return matches, GuessPlace.STDOUT

        # What we type is not echoed, so a guess can share a line with the prompt that we answered,
        # as in "Colours? crane". Until a line has been sent, only the strict pattern counts.
        looser_pattern = self._after_prompt_pattern if terminal.last_sent else self._pattern
        if matches := list(looser_pattern.finditer(stdout)):
            return matches, GuessPlace.AFTER_PROMPT

        prompt = terminal.stderr_prompt()
        matches = list(self._pattern.finditer(prompt)) or list(looser_pattern.finditer(prompt))
        return matches, GuessPlace.STDERR_PROMPT

    def _is_certain(self, match: re.Match[str], place: GuessPlace) -> bool:
        """Whether a match can be taken for the guess without waiting for the program to go idle.

        It can if it is on stdout, not after a prompt, and more output shows that the word is whole.
        It also can if it has the game's length and the same cue (the text around it) as an earlier
        guess. `place` is where in the output it was found.
        """
        word_end = match.end(_word_group(match))
        is_word_finished = word_end < len(match.string.rstrip(" \t"))
        if place is GuessPlace.STDOUT and is_word_finished:
            return True

        has_full_length = len(_matched_word(match)) == self._word_length
        return has_full_length and self._cue_of(match, place) in self._habits.guess_cues

    def _cue_of(self, match: re.Match[str], place: GuessPlace) -> GuessCue:
        """What stands around a matched word on its line, less whatever changes from move to move.

        Once such a word has proved to be the guess, a later one with the same cue is accepted at
        once.
        """
        word_start = match.start(_word_group(match))
        _, _, text_before = match.string[:word_start].rpartition("\n")

        # The last guess and any numbers differ from move to move, as in "Colours 2 for crane?".
        text_before = text_before.lower().replace(self._last_guess.lower(), "")
        text_before = re.sub(r"\d+", "", text_before)
        return GuessCue(
            text_before,
            is_line_finished="\n" in match.string[word_start:],
            is_on_stderr=place is GuessPlace.STDERR_PROMPT,
        )


def _may_await_feedback(terminal: Terminal, place: GuessPlace) -> bool:
    """Whether an idle program may be waiting for feedback on a word that it printed at `place`.

    A word on stderr or after a prompt may be only a status, as in "Status: ready". So there the
    program must also seem to want input.
    """
    return place is GuessPlace.STDOUT or terminal.may_be_reading()


def _may_be_final_guess(place: GuessPlace, exit_code: int | None) -> bool:
    """Whether a word found at `place` in the output of a program that has ended is its guess.

    A program may exit on its winning guess. But a word after a prompt needs a clean exit, since the
    one in "Error: abort" is no guess, and a word on stderr never counts.
    """
    if place is GuessPlace.AFTER_PROMPT:
        return exit_code == 0
    return place is GuessPlace.STDOUT


def _word_group(match: re.Match[str]) -> int:
    """The number of the group that holds the guess: the last that matched, or else the whole."""
    return match.lastindex or 0


def _matched_word(match: re.Match[str]) -> str:
    """The guess that a pattern has captured in a program's output, without the space around it."""
    return match[_word_group(match)].strip()


@lru_cache(maxsize=1)  # every game needs it, and it reads the whole word list
def _final_word_pattern(rules: arena.Rules) -> str:
    """A regular expression whose group is a word of the game's length at the end of a line.

    A character of the word is a letter of any script, or anything else that the word list uses,
    such as a digit. This is how a program's guess is found when the user gives no pattern.
    """
    listed_characters = "".join(sorted(set("".join(rules.guesses))))
    character = rf"(?>[^\W\d_]|[{re.escape(listed_characters)}])"
    return rf"({character}{{{rules.length}}})[ \t]*$"
