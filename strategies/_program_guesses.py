"""For `program`: picking each guess out of a program's output."""

import re
import time

from _program_terminal import EndedError, Terminal
from _spelling import alphabet

import arena

STEP_SECONDS = 0.1
IDLE_SECONDS = 2
"""A program that prints nothing and does no work for so long is taken to be waiting for input."""

# What has led up to a doubtful guess before, which spares later games the same wait.
known_prompts: set[object] = set()


class GuessFinder:
    """Finds the guesses of one game.

    A match is doubtful if it follows a prompt on its line, or if more of it may be on its way. Then
    it counts only once the program has gone idle, or if what leads up to it is known.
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
        deadline, idle, enough = time.monotonic() + wait, 0.0, min(IDLE_SECONDS, wait / 2)
        while True:
            text = terminal.unread()
            exact = self.exact.search(text)
            match = exact or (self.after_prompt.search(text) if terminal.sent else None)
            if match and self.is_certain(match, bool(exact)):
                break
            if match and idle >= enough:
                known_prompts.add(self.prompt_of(match))
                break
            if time.monotonic() > deadline or (idle >= enough and not may_idle):
                raise TimeoutError
            started = time.monotonic()
            try:
                is_idle = not terminal.read(STEP_SECONDS) and not terminal.has_worked()
            except EndedError as ending:
                # It may exit on its winning guess, but "Error: abort" is none.
                if match and (exact or ending.code == 0):
                    break
                raise
            step = time.monotonic() - started  # looking at processes is slow on some systems
            idle = idle + step if is_idle else 0
            if match and is_idle:
                self.excuse(step)  # it is we who are hesitating
        rest_of_line = text.find("\n", match.end() - 1) + 1
        terminal.leave_unread(text[max(rest_of_line, match.end()) :])
        self.last_guess = word_in(match)
        return self.last_guess

    def is_certain(self, match: re.Match[str], is_exact: bool) -> bool:
        if is_exact and match.end(match.lastindex or 0) < len(match.string.rstrip(" \t")):
            return True
        return len(word_in(match)) == self.length and self.prompt_of(match) in known_prompts

    def prompt_of(self, match: re.Match[str]) -> object:
        """What leads up to the guess on its line, less what differs from move to move."""
        start = match.start(match.lastindex or 0)
        lead = match.string[:start].rpartition("\n")[2].lower().replace(self.last_guess.lower(), "")
        return self.setup, re.sub(r"\d+", "", lead), "\n" in match.string[start:]


def word_in(match: re.Match[str]) -> str:
    return match[match.lastindex or 0].strip()
