"""For `program`: picking each guess out of a program's output."""

import re
import time
from functools import lru_cache
from typing import Literal

from _program_terminal import EndedError, Terminal

import arena

STEP_SECONDS, WORDS_SHOWN = 0.1, 8
IDLE_SECONDS = 2
"""A program that prints nothing and does no work for so long is taken to be waiting for input."""

Place = Literal["output", "after a prompt", "stderr"]

# What has led up to a doubtful guess before, which spares later games the same wait.
known_prompts: set[object] = set()


class GuessFinder:
    """Finds the guesses of one game.

    A match is doubtful if it is in a prompt or follows one on its line, or if more of it may be on
    its way. Then it counts only once the program has gone idle, or if what leads up to it is known.
    """

    def __init__(self, pattern: str | None, turn: arena.Turn, setup: object) -> None:
        rules, self.excuse = turn.rules, turn.excuse
        self.length, self.setup, self.last_guess = rules.length, setup, ""
        word = rf"((?>[^\W\d_]|[{re.escape(alphabet(rules))}]){{{rules.length}}})[ \t]*$"
        loose = pattern.removeprefix("^") if pattern else rf"[>:?][ \t]*{word}"
        try:
            self.exact = re.compile(pattern or rf"^[> \t]*{word}", re.MULTILINE)
            self.after_prompt = re.compile(loose, re.MULTILINE)
        except re.error as error:
            raise arena.SetupError(f"guess is no regular expression: {error}. Mend it.") from None
        if not self.exact.groups:
            raise arena.SetupError(r"guess needs a group around the word, as in 'Try (\w+)'.")

    def next_guess(self, terminal: Terminal, wait: float, may_idle: bool) -> str:
        """It raises `TimeoutError` or `EndedError` if none comes."""
        matches = self.await_matches(terminal, wait, may_idle)
        first, *others = {word_in(each).casefold(): word_in(each) for each in matches}.values()
        if others:
            shown = ", ".join(f'"{word[:40]}"' for word in [first, *others][:WORDS_SHOWN])
            raise arena.SetupError(
                f"the program printed several words that could be its guess: {shown}"
                f"{', and more' * (len(others) >= WORDS_SHOWN)}. Set guess to a pattern that fits "
                r"only the one that it plays, as in 'Try (\w+)'."
            )
        self.last_guess = first
        return first

    def await_matches(self, terminal: Terminal, wait: float, may_idle: bool) -> list[re.Match[str]]:
        deadline, idle, enough = time.monotonic() + wait, 0.0, min(IDLE_SECONDS, wait / 2)
        while True:
            matches, place = self.search(terminal)
            if matches and self.is_certain(matches[0], place):
                terminal.await_readiness("guess")  # it may go on to print other words
                return self.search(terminal)[0] or matches
            if matches and idle >= enough and (place != "stderr" or terminal.may_be_reading()):
                known_prompts.add(self.prompt_of(matches[0], place))
                return matches
            if time.monotonic() > deadline or (idle >= enough and not may_idle):
                raise TimeoutError
            started = time.monotonic()
            try:
                is_idle = not terminal.read(STEP_SECONDS) and not terminal.has_worked()
            except EndedError as ending:
                # It may exit on its winning guess, but "Error: abort" is none.
                if matches and (place == "output" or (place != "stderr" and ending.code == 0)):
                    return matches
                raise
            step = time.monotonic() - started  # looking at processes is slow on some systems
            idle = idle + step if is_idle else 0
            if matches and is_idle:
                self.excuse(step)  # it is we who are hesitating

    def search(self, terminal: Terminal) -> tuple[list[re.Match[str]], Place]:
        text, loose = terminal.unread(), self.after_prompt if terminal.sent else self.exact
        if matches := list(self.exact.finditer(text)):
            return matches, "output"
        if matches := list(loose.finditer(text)):
            return matches, "after a prompt"
        prompt = terminal.prompt()
        return list(self.exact.finditer(prompt)) or list(loose.finditer(prompt)), "stderr"

    def is_certain(self, match: re.Match[str], place: Place) -> bool:
        if place == "output" and match.end(match.lastindex or 0) < len(match.string.rstrip(" \t")):
            return True
        return len(word_in(match)) == self.length and self.prompt_of(match, place) in known_prompts

    def prompt_of(self, match: re.Match[str], place: Place) -> object:
        """What leads up to the guess on its line, less what differs from move to move."""
        start = match.start(match.lastindex or 0)
        lead = match.string[:start].rpartition("\n")[2].lower().replace(self.last_guess.lower(), "")
        return self.setup, re.sub(r"\d+", "", lead), "\n" in match.string[start:], place == "stderr"


def word_in(match: re.Match[str]) -> str:
    return match[match.lastindex or 0].strip()


@lru_cache(maxsize=1)
def alphabet(rules: arena.Rules) -> str:
    return "".join(sorted(set("".join(rules.guesses))))
