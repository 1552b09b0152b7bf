"""What earlier games in this process have shown about a program.

A program is started afresh for each game, and some things about it can be learnt only by waiting.
Remembering them spares later games the same waits.
"""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from .activity import Activity


class GuessCue(NamedTuple):
    """How a guess was set in a program's output, less what differs from move to move."""

    text_before: str
    """What stood before the guess on its line, such as "guess : " for "Guess 2: crane"."""
    is_line_finished: bool
    is_on_stderr: bool


class ReadyCue(NamedTuple):
    """How a program looked when it was taken to be ready for a line of input."""

    step: str
    """Where the game stood, such as "after a guess"."""
    has_printed: bool
    """Whether the program had printed anything since the last line that it was sent."""
    ends_in_prompt: bool
    """Whether its output ended in an unfinished line."""
    activity: Activity


@dataclass
class ProgramHabits:
    """What one program has been seen to do, in all its games in this process."""

    has_given_opener: bool = False
    has_guessed_after_feedback: bool = False
    has_stalled_after_feedback: bool = False
    guess_cues: set[GuessCue] = field(default_factory=set)
    """The cues of doubtful guesses that turned out to be the program's last word."""
    ready_cues: Counter[ReadyCue] = field(default_factory=Counter)
    """How often the program was taken to be ready for input at each cue."""


@cache
def habits_of(*setup: Hashable) -> ProgramHabits:
    """The record of how a program behaves, which all its games in this process share and add to.

    `setup` is its folder, command and options, and serves only as the cache's key.
    """
    return ProgramHabits()
