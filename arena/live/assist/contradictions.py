"""Explaining to a person why the colours that they typed cannot all be right."""

from typing import TypeAlias

from arena.game.feedback import GREEN, History
from arena.game.modes import Mode
from arena.game.rules import Rules
from arena.game.turn_internals import opening_turn, replay_history

_GuessAndFeedback: TypeAlias = tuple[str, str]


def explain_contradiction(rules: Rules, history: History) -> str | None:
    """Say why no allowed word fits a history, in terms of its last row; None if some word does.

    This is for a person who may have mistyped the colours. The simplest explanation wins: the last
    row alone, then a clash over one letter with an earlier row, then a pair of rows that no word
    fits, and only then all the rows together.
    """
    if _some_word_fits(rules, history):
        return None

    *earlier_rows, last_row = history
    last_text = " ".join(last_row)
    if not _some_word_fits(rules, (last_row,)):
        return f"No allowed word gives {last_text}."

    for number, row in enumerate(earlier_rows, 1):
        clash = _describe_clash(row, last_row) or _describe_clash(last_row, row)
        if clash:
            return f"{last_text} contradicts row {number}, {' '.join(row)}: {clash}."

    for number, row in enumerate(earlier_rows, 1):
        if not _some_word_fits(rules, (row, last_row)):
            return f"No allowed word fits both {last_text} and row {number}, {' '.join(row)}."

    return f"No allowed word fits {last_text} together with the rows above it."


def _some_word_fits(rules: Rules, history: History) -> bool:
    """Whether any allowed word, listed as an answer or not, would give these colours."""
    return bool(replay_history(opening_turn(rules), history).possible)


def _describe_clash(row: _GuessAndFeedback, other_row: _GuessAndFeedback) -> str | None:
    """Describe something that `row` reveals about the secret and `other_row` rules out, if any.

    Each row is a guess and its feedback, as a person typed them. The text is for that person, such
    as: 'letter 1 cannot be both "c" and "m"'.
    """
    other_guess, other_feedback = other_row
    # What hard mode demands after a row is just what that row's greens and yellows reveal.
    copies_coloured_in_other = {
        demand.letter: demand.copies
        for demand in Mode.HARD.demands(*other_row)
        if demand.place is None
    }

    for demand in Mode.HARD.demands(*row):
        letter = demand.letter
        place = demand.place

        if place is None:  # the secret has at least so many copies of the letter
            # Then that many copies are green or yellow in the other guess, or all its copies if it
            # has fewer.
            copies_expected = min(demand.copies, other_guess.count(letter))
            if copies_coloured_in_other.get(letter, 0) < copies_expected:
                return f'they disagree on how many "{letter}" the word has'
            continue

        # The letter is green at this place in `row`.
        other_letter = other_guess[place]
        is_green_in_other = other_feedback[place] == GREEN
        if is_green_in_other and other_letter != letter:
            return f'letter {place + 1} cannot be both "{letter}" and "{other_letter}"'
        if not is_green_in_other and other_letter == letter:
            return f'"{letter}" is green in place {place + 1} in one, but not in the other'
    return None
