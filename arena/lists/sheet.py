"""From a file's text to rows of cells, for word lists and dated answers alike."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cache

from arena import limits
from arena.errors import InputError
from arena.lists.cells import Place, TableRow
from arena.lists.dates import with_plain_dates
from arena.lists.escapes import unescape_letters
from arena.lists.json_data import is_json_or_code
from arena.lists.json_rows import json_rows
from arena.lists.text_rows import split_lines

# How an XML, HTML, RTF or PDF file begins, such as the "<!DOCTYPE html>" of a saved web page.
_DOCUMENT = re.compile(r"\s*+(<\?xml|<!doctype|<html|\{\\rtf|%pdf)", re.IGNORECASE)

# The start of a line that holds no data.
_COMMENT_LINE = re.compile(
    r"""
    \# | //                         # a comment
    | ```                           # a Markdown fence
    | \*(\s|$)                      # a comment of the Stanford GraphBase, but not the word *8/4=2
    | sep=.$                        # the line that tells Excel the separator: sep=;
    | (?=.*(---|===)) [-=|:+ ]*+$   # a rule under a heading: |---|---|
    """,
    re.VERBOSE,
)
# The comment in "amber # again". Without the spaces, # and / could be letters.
_TRAILING_COMMENT = re.compile(r"\s(#|//)\s.*")
# Among dates, "#12" numbers a puzzle, "#," heads that column, and "###," is how a spreadsheet shows
# a date that did not fit its cell.
_HASH_THAT_IS_DATA = re.compile(r"#\d|#+[,;\t]")
# A line of nothing but these is blank. A spreadsheet saves an empty row as ",,".
_BLANK_CHARACTERS = " \xa0\t,;"


@dataclass
class Sheet:
    """The contents of a file, as rows of cells."""

    rows: dict[Place, TableRow]
    code: str = ""
    """The file's text, if it is JSON or source code."""
    skipped: Counter[str] = field(default_factory=Counter)
    """How many things have been left out so far, by the reason that the user is given."""

    @property
    def is_json(self) -> bool:
        """Whether the file is JSON or source code, which name their columns and have no titles."""
        return bool(self.code)


def read_sheet(text: str, suffix: str = "", *, has_dates: bool = False) -> Sheet:
    """Split a file's text into rows of cells. `suffix` is the end of its name, such as ".json".

    `has_dates` is for dated answers: each date is respelt like "jan/12/2024", so that it stays in
    one cell. An error's message is the rest of a sentence that begins with the file's name.
    """
    # Counting characters is quick, so a huge file is refused before any real work.
    if max(text.count(line_end) for line_end in "\n\r") > limits.LINES:
        raise InputError(f"has more than {limits.LINES:,} lines. Use a shorter list.")
    if max(text.count(separator) for separator in ",;\t| ") > limits.CELLS:
        raise InputError(f"has more than {limits.CELLS:,} cells. Save the words alone, one a line.")
    if _DOCUMENT.match(text):
        raise InputError("is a web page or a document, not a list. Give JSON, CSV or plain text.")

    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if is_json_or_code(text, suffix):
        return _sheet_of_json(text, has_dates)
    return _sheet_of_lines(text, suffix, has_dates)


def _sheet_of_json(text: str, has_dates: bool) -> Sheet:
    """The rows of cells in a JSON or source file, each under a name for messages: "entry 3".

    With `has_dates`, dates are respelt in one form, such as "jan/12/2024".
    """
    rows = json_rows(text)
    if has_dates:
        respell_dates = cache(with_plain_dates)  # records repeat many of their values
        rows = [{key: respell_dates(cell) for key, cell in row.items()} for row in rows]
    return Sheet({f"entry {number}": row for number, row in enumerate(rows, 1)}, code=text)


def _sheet_of_lines(text: str, suffix: str, has_dates: bool) -> Sheet:
    """The rows of cells in a plain list or a table: one for each line but blanks and comments.

    `suffix` is the end of the file's name, such as ".dic". With `has_dates`, each date is respelt
    like "jan/12/2024", so that it stays in one cell.
    """
    skipped = Counter(comment=0)  # what is left out, by reason, to tell the user
    line_numbers = []
    lines = []
    for number, line in enumerate(text.splitlines(), 1):
        if not line.strip(_BLANK_CHARACTERS):
            continue
        if content := _without_comment(line, has_dates):
            line_numbers.append(number)
            lines.append(unescape_letters(content))
        else:
            skipped["comment"] += 1
    if has_dates:
        respell_dates = cache(with_plain_dates)
        lines = [respell_dates(line) for line in lines]

    cells_by_line = split_lines(lines, suffix, skipped)
    width = max(map(len, cells_by_line), default=0)
    # Limit the table's area. The caller has limited the number of cells, so an area this large
    # means that a few rows are far wider than the rest.
    if len(cells_by_line) * width > 2 * limits.CELLS:
        raise InputError("has rows of very different widths. Save the words one a line.")

    column_keys = [str(number) for number in range(1, width + 1)]
    rows = {
        f"line {number}": dict(zip(column_keys, cells, strict=False))
        for number, cells in zip(line_numbers, cells_by_line, strict=False)
    }
    return Sheet(rows, skipped=skipped)


def _without_comment(line: str, has_dates: bool) -> str:
    """A line of a list or a table, less any comment at its end; "" if it is all a comment.

    `has_dates` says that the file has dated answers. There a leading # may be data, as in "#937".
    """
    if line.isalnum():  # most lines are one word, and this makes a big list quick to read
        return line
    if has_dates and _HASH_THAT_IS_DATA.match(line):
        return line
    if _COMMENT_LINE.match(line.strip()):
        return ""
    return _TRAILING_COMMENT.sub("", line)
