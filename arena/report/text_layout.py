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

TERMINAL_WIDTH = 80

# ANSI escapes for bold white or black text, on a background from the palette of 256 colours.
_TILE_STYLES = {
    GREEN: "\x1b[1;97;48;5;28m",
    YELLOW: "\x1b[1;30;48;5;178m",
    GREY: "\x1b[1;97;48;5;240m",
}
_RESET_STYLE = "\x1b[0m"

# Any ANSI escape that sets a style, such as those above.
_ANSI_STYLE = re.compile(r"\x1b\[[0-9;]*m")

# One word of a shell command, which may have spaces inside quotes: --answers='my words.txt'
_SHELL_WORD = re.compile(r"""(?:'[^']*'|"[^"]*"|\S)+""")
_LINE_CONTINUATION = " \\"


def plain_table(
    headings: Sequence[str], rows: Sequence[Sequence[str]], alignment: Sequence[str], gap: int = 2
) -> str:
    """A table with a rule under its headings, and `gap` spaces between its columns.

    `alignment` has "left" or "right" for each column. Each cell is printed as it is, even if it
    looks like a number.
    """
    row_format = DataRow(begin="", sep=" " * gap, end="")
    table_format = TableFormat(
        lineabove=None,
        linebelowheader=None,
        linebetweenrows=None,
        linebelow=None,
        headerrow=row_format,
        datarow=row_format,
        padding=0,
        with_header_hide=None,
    )
    # The headings go in as a row, because tabulate pads real ones by two more columns.
    text = tabulate(
        [headings, *rows], tablefmt=table_format, disable_numparse=True, colalign=alignment
    )

    lines = text.split("\n")
    rule = "─" * max(display_width(line) for line in lines)
    return "\n".join([lines[0], rule, *lines[1:]])


def tile_row(guess: str, feedback: str, rules: Rules, colour: bool) -> str:
    """A guess as a row of tiles, for a terminal. Rows line up, however wide their letters are.

    `colour` says whether to paint the tiles with ANSI escapes. The feedback follows in letters
    either way, so colour is never needed: `crane BYBBG`.
    """
    letter_width = _widest_letter(rules)
    if not colour:
        return f"{_pad_letters(guess, letter_width)} {feedback}"

    alphabet = alphabet_of(rules)
    tiles = ""
    for letter, tile_colour in zip(guess, feedback, strict=True):
        face = _pad_letters(alphabet.face(letter), letter_width)  # What the tile shows.
        tiles += f"{_TILE_STYLES[tile_colour]} {face} {_RESET_STYLE}"
    return f"{tiles} {feedback}"


def _pad_letters(letters: str, letter_width: int) -> str:
    """The letters, then spaces to make them as wide as if each took `letter_width` columns.

    Words then line up in a terminal, even if their alphabet mixes wide and narrow letters.
    """
    padding = len(letters) * letter_width - wcswidth(letters)
    return printable(letters) + " " * padding


@lru_cache(maxsize=1)
def _widest_letter(rules: Rules) -> int:
    """How many columns of a terminal the widest letter of any allowed guess takes."""
    letters = set("".join(rules.guesses))
    return max(display_width(letter) for letter in letters)


def display_width(text: str) -> int:
    """How many columns of a terminal the text takes. A style takes none, and `字` takes two."""
    unstyled = _ANSI_STYLE.sub("", text)
    width = wcswidth(unstyled)  # This is -1 for text with a control character.
    return width if width > 0 else len(unstyled)


def wrap(text: str, indent: str = "") -> list[str]:
    """Break text into lines that fit the terminal, with `indent` before each but the first."""
    return textwrap.wrap(text, TERMINAL_WIDTH, subsequent_indent=indent, break_on_hyphens=False)


def wrap_command(command: str) -> list[str]:
    """Break a command into lines that fit the terminal, and that a shell joins when pasted.

    The command stays on one line if the user's shell cannot continue lines with a backslash.
    """
    if not can_continue_lines():
        return [command]

    room = TERMINAL_WIDTH - len(_LINE_CONTINUATION)
    full_lines = []
    line = ""
    for word in _SHELL_WORD.findall(command):
        if not line:
            line = word
        elif display_width(f"{line} {word}") <= room:
            line += f" {word}"
        else:
            full_lines.append(line + _LINE_CONTINUATION)
            line = f"    {word}"
    return [*full_lines, line]


def message_lines(message: str, hint: str = "") -> list[str]:
    """The lines of a message, wrapped for the terminal, and then those of its hint.

    A hint is a line that ends in a command. It is wrapped so that the command can still be pasted.
    """
    lines = []
    for line in message.split("\n"):
        lines += wrap(printable(line))
    if hint:
        lines += wrap_command(printable(hint))
    return lines
