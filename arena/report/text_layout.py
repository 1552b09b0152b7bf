"""Tables, tiles and wrapped text for a terminal of 80 columns."""

import re
import textwrap
from collections.abc import Sequence
from functools import lru_cache

from tabulate import DataRow, TableFormat, tabulate
from wcwidth import wcswidth

from arena.command_text import can_continue_lines
from arena.game.alphabet import alphabet_of
from arena.game.feedback import GREEN, GREY, YELLOW
from arena.game.rules import Rules
from arena.wording import printable

WIDTH = 80
_PAINT = {GREEN: "1;97;48;5;28", YELLOW: "1;30;48;5;178", GREY: "1;97;48;5;240"}
_STYLES = re.compile("\x1b\\[[0-9;]*m")


def table(
    headings: Sequence[str], rows: Sequence[Sequence[str]], alignment: Sequence[str], gap: int = 2
) -> str:
    """A plain table whose cells stay text."""
    spaced = DataRow("", " " * gap, "")
    style = TableFormat(None, None, None, None, spaced, spaced, 0, None)
    # The headings go in as a row, because tabulate pads real ones by two more columns.
    text = tabulate([headings, *rows], tablefmt=style, disable_numparse=True, colalign=alignment)
    head, *body = text.split("\n")
    return "\n".join([head, "─" * max(map(width, [head, *body])), *body])


def tiles(guess: str, feedback: str, rules: Rules, colour: bool) -> str:
    """One row of the board. The feedback follows in letters, so colour is never needed."""

    def padded(text: str) -> str:
        return printable(text) + " " * (len(text) * _widest_letter(rules) - wcswidth(text))

    if not colour:
        return f"{padded(guess)} {feedback}"
    painted = (
        f"\x1b[{_PAINT[mark]}m {padded(alphabet_of(rules).face(letter))} \x1b[0m"
        for letter, mark in zip(guess, feedback, strict=True)
    )
    return f"{''.join(painted)} {feedback}"


def message_lines(message: str, hint: str = "") -> list[str]:
    """A message, wrapped, and then its hint, in a form that can be pasted into a shell."""
    lines = [part for line in message.split("\n") for part in wrap(printable(line))]
    return lines + continued(printable(hint)) if hint else lines


def wrap(text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(text, WIDTH, subsequent_indent=indent, break_on_hyphens=False)


def width(text: str) -> int:
    plain = _STYLES.sub("", text)
    return max(wcswidth(plain), 0) or len(plain)


def continued(command: str) -> list[str]:
    """A command on as many lines as it needs, joined as a shell joins them."""
    if not can_continue_lines():
        return [command]
    lines = [""]
    for word in re.findall(r"""(?:'[^']*'|"[^"]*"|\S)+""", command):
        if lines[-1] and width(f"{lines[-1]} {word}") > WIDTH - 2:
            lines[-1:] = [f"{lines[-1]} \\", "   "]
        lines[-1] += f" {word}" if lines[-1] else word
    return lines


@lru_cache(maxsize=1)
def _widest_letter(rules: Rules) -> int:
    return max(map(width, set("".join(rules.guesses))))
