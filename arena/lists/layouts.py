"""From a file's text to its columns: JSON, source code, dictionaries and tables."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import zip_longest

from arena import limits
from arena.errors import InputError
from arena.lists.cells import Kind, kind_of
from arena.lists.json_columns import json_columns
from arena.lists.table_rows import table_rows

_SOURCE_SUFFIXES = {".c", ".cpp", ".cs", ".go", ".h", ".java", ".js", ".jsx", ".kt", ".php"}
_SOURCE_SUFFIXES |= {".py", ".r", ".rb", ".rs", ".swift", ".toml", ".ts", ".tsx"}
_SOURCE_COMMENT = re.compile(r"(?:^|(?<=\s))(?://|#).*|/\*(?s:.*?)(?:\*/|\Z)")
_STRING = r"""(?:"[^"\\\n]*"|'[^'\\\n]*')"""
_LIST_OF_STRINGS = re.compile(rf"[\[({{]\s*+((?:{_STRING}\s*+,\s*+)++{_STRING}?)\s*+[\])}}]")
_ASSIGNMENT = re.compile(r"^[\w :\[\]<>]{1,80}=\s*+[\[({]?\s*+[\"']", re.MULTILINE)
_COMMENT = re.compile(r"#|//|```|\*(\s|$)|sep=.$|(?=.*(---|===))[-=|:+ ]*+$")
_TRAILING_COMMENT = re.compile(r"\s(#|//)\s.*")
# Hunspell's `apple/MS`, and the Stanford GraphBase's `aback*2,2,3`.
_MARKED_WORD = re.compile(r"([^\W\d_]+)(?:/\w+|[*+][\d,]*| [\d,]+)?")


@dataclass
class Layout:
    """A file's cells. Unless its columns are `named`, they may start with a title or header."""

    columns: dict[str, list[str]]
    named: bool = False
    skipped: Counter[str] = field(default_factory=Counter)
    outer_keys: list[str] = field(default_factory=list)
    """JSON keys that are the words or else only labels, so that "all" columns do not take them."""


def lay_out(text: str, suffix: str) -> Layout:
    """Split the text of a file whose name ends in `suffix`. Errors follow the file's name."""
    require_within_limits(text)
    if found := json_columns(text):
        return Layout(found.columns, named=True, outer_keys=found.outer_keys)
    if (
        suffix in _SOURCE_SUFFIXES
        or re.match(r"\s*[\[{]\s*[\"']", text)
        or _ASSIGNMENT.search(text)
    ):
        return Layout(_source_columns(text), named=True)
    if suffix == ".json":
        raise InputError("is not valid JSON. Mend it, or save the words one a line in a .txt file.")
    if is_document(text):
        raise InputError("is a document, not plain text. Save the words one a line.")

    lines = [line for line in text.splitlines() if line.strip()]
    kept = list(filter(None, map(without_comment, lines)))
    skipped = Counter({"comment": len(lines) - len(kept)})
    rows = _dictionary_rows(kept, suffix, skipped) or table_rows(kept)
    if len(rows) * max(map(len, rows), default=0) > 2 * limits.CELLS:
        raise InputError("has rows of very different widths. Save the words one a line.")
    if len(rows) == 1 and not _is_one_entry(rows[0]):
        return Layout({"1": rows[0]}, named=True, skipped=skipped)
    cells = enumerate(zip_longest(*rows, fillvalue=""), 1)
    return Layout({str(number): list(column) for number, column in cells}, skipped=skipped)


def require_within_limits(text: str) -> None:
    if max(map(text.count, "\n\r")) > limits.LINES:
        raise InputError(f"has more than {limits.LINES:,} lines. Use a shorter list.")
    if max(map(text.count, ",;\t| ")) > limits.CELLS:
        raise InputError(f"has more than {limits.CELLS:,} cells. Save the words alone, one a line.")


def is_document(text: str) -> bool:
    return bool(re.match(r"\s*(<\?xml|<!doctype|<html|\{\\rtf|%pdf)", text, re.IGNORECASE))


def without_comment(line: str) -> str:
    return "" if _COMMENT.match(line.strip()) else _TRAILING_COMMENT.sub("", line)


def _is_one_entry(row: list[str]) -> bool:
    """Whether a lone line is a word with its count or date, and not a whole list."""
    return [kind for kind in map(kind_of, row) if kind > Kind.DIGITS] == [Kind.LETTERS]


def _source_columns(text: str) -> dict[str, list[str]]:
    lists = _LIST_OF_STRINGS.findall(_SOURCE_COMMENT.sub("", text))
    if not lists:
        raise InputError("looks like code but has no whole list of words. Save them one a line.")
    return {
        str(number): [quoted[1:-1] for quoted in re.findall(_STRING, strings)]
        for number, strings in enumerate(lists, 1)
    }


def _dictionary_rows(lines: list[str], suffix: str, skipped: Counter[str]) -> list[list[str]]:
    """The words of a file that writes marks straight after them; nothing for other files."""
    if lines and lines[0].strip().isdigit() and (suffix == ".dic" or _has_marks(lines[1:])):
        skipped["count of entries"] += 1
        words = [re.split(r"[/\t]", line)[0].strip() for line in lines[1:]]
    elif _has_marks(lines):
        words = [re.split("[/*+ ]", line.strip())[0] for line in lines]
    else:
        return []
    skipped["mark after a word"] += sum(bool(re.search("[/*+]", line)) for line in lines)
    return [[word] for word in words]


def _has_marks(lines: list[str]) -> bool:
    return (
        all(_MARKED_WORD.fullmatch(line.strip()) for line in lines)
        and any(re.search(r"\w{3}[/*+]", line) for line in lines)
        and len(set(map(len, lines))) > 1
    )
