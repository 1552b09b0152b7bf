"""Laying out the advice of `arena assist` as text."""

from bisect import bisect_left
from itertools import accumulate, zip_longest

from arena.cli import console
from arena.game.turn import Turn
from arena.live.assist.advice import Advice, LikelyAnswer
from arena.report.text_layout import TERMINAL_WIDTH, display_width
from arena.search.advice import Choice
from arena.wording import counted, printable

_SPACES_BETWEEN_TABLES = 4
_GAP_BETWEEN_WORDS = "   "
_MIN_RISK_SHOWN = 0.005  # the column of losses appears once some guess loses this share of games

# `words` shows the likeliest words until they hold this much of the chance, within these limits.
_CHANCE_SHOWN = 0.9
_FEWEST_WORDS_SHOWN = 20
_MOST_WORDS_SHOWN = 60


def advice_text(advice: Advice, turn: Turn) -> str:
    """Lay out one move's advice: a heading, and tables of good guesses and likely answers."""
    move_number = len(turn.history) + 1
    suggested_guess = printable(advice["suggestions"][0].guess)
    words_left = counted(len(turn.possible), "word")
    heading = f"Guess {move_number}: try {suggested_guess}  ({words_left} left)"

    guesses_table = _guesses_table(advice["suggestions"])
    answers_table = _answers_table(advice["likeliest"])
    return f"{heading}\n\n{_side_by_side(guesses_table, answers_table)}\n"


def likely_words_text(answers: list[LikelyAnswer]) -> str:
    """Lay out the likely words among those that remain, and count the rest.

    `answers` has every word that remains, the likeliest first.
    """
    running_chances = list(accumulate(answer["chance"] for answer in answers))
    likely_count = bisect_left(running_chances, _CHANCE_SHOWN) + 1
    shown_count = min(max(likely_count, _FEWEST_WORDS_SHOWN), _MOST_WORDS_SHOWN)

    text = all_words_text(answers[:shown_count])
    rest = answers[shown_count:]
    if not rest:
        return text
    more_words = counted(len(rest), "more word")
    chance = _percent(sum(answer["chance"] for answer in rest))
    return f"{text}\nAnd {more_words}, with a chance of {chance} in all. To see them: words all"


def all_words_text(answers: list[LikelyAnswer]) -> str:
    """Lay out all these words with their chances, in as many columns as fit.

    A star marks a word that has been the answer on an earlier day.
    """
    cells = []
    for answer in answers:
        star = "*" if answer["played"] else " "
        cells.append(f"{printable(answer['word'])}{star}{_percent(answer['chance']):>6}")

    column_width = max(display_width(cell) for cell in cells) + len(_GAP_BETWEEN_WORDS)
    columns = max(TERMINAL_WIDTH // column_width, 1)
    lines = [
        _GAP_BETWEEN_WORDS.join(cells[start : start + columns])
        for start in range(0, len(cells), columns)
    ]

    if any(answer["played"] for answer in answers):
        lines.append("* has been the answer before")
    return "\n".join(lines)


def _guesses_table(choices: list[Choice]) -> str:
    """Lay out the suggested guesses: the mean guesses to go, and the chance of winning at once.

    The risk of losing gets a column only if some guess has one. A > aligns its column right.
    """
    columns = {
        "guess": [choice.guess for choice in choices],
        ">guesses to go": [f"{choice.mean:.2f}" for choice in choices],
        ">wins now": [_percent(choice.chance) for choice in choices],
    }
    if any(choice.risk >= _MIN_RISK_SHOWN for choice in choices):
        columns[">loses"] = [_percent(choice.risk) for choice in choices]
    return _table_of_columns(columns)


def _answers_table(answers: list[LikelyAnswer]) -> str:
    """Lay out the likeliest answers with their chances. A > aligns its column right.

    If any has been the answer before, a column gives the date on which it was last played.
    """
    columns = {
        "likeliest": [answer["word"] for answer in answers],
        ">chance": [_percent(answer["chance"]) for answer in answers],
    }
    if any(answer["played"] for answer in answers):
        columns["played"] = [answer["played"] or "" for answer in answers]
    return _table_of_columns(columns)


def _table_of_columns(columns: dict[str, list[str]]) -> str:
    """Lay out a table from each heading's cells. A heading that begins with > aligns right."""
    rows = list(zip(*columns.values(), strict=True))
    return console.table_text(",".join(columns), rows)


def _side_by_side(left_table: str, right_table: str) -> str:
    """Put two tables beside each other or, if they are too wide for that, one above the other."""
    left_lines = left_table.split("\n")
    right_lines = right_table.split("\n")
    left_width = max(display_width(line) for line in left_lines) + _SPACES_BETWEEN_TABLES
    right_width = max(display_width(line) for line in right_lines)
    if left_width + right_width > TERMINAL_WIDTH:
        return f"{left_table}\n\n{right_table}"

    lines = []
    for left_line, right_line in zip_longest(left_lines, right_lines, fillvalue=""):
        padding = " " * (left_width - display_width(left_line))
        lines.append(f"{left_line}{padding}{right_line}".rstrip())
    return "\n".join(lines)


def _percent(chance: float) -> str:
    """Write a chance briefly, as "4.2%" or "42%", never rounding it to impossible or certain."""
    if chance == 0:
        return "-"
    if chance < 0.001:
        return "<0.1%"
    if chance < 0.0995:  # from here on, one decimal would read "10.0%"
        return f"{chance:.1%}"
    if 0.995 <= chance < 1:
        return ">99%"
    return f"{chance:.0%}"
