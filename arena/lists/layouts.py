"""From a file's text to its columns: JSON, source code, dictionaries and tables."""

import csv
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest

from arena.errors import InputError
from arena.lists import limits

_SOURCE_SUFFIXES = {".c", ".cpp", ".cs", ".go", ".h", ".java", ".js", ".jsx", ".kt", ".php"}
_SOURCE_SUFFIXES |= {".py", ".r", ".rb", ".rs", ".swift", ".toml", ".ts", ".tsx"}
_SOURCE_COMMENT = re.compile(r"(?:^|(?<=\s))(?://|#).*|/\*(?s:.*?)(?:\*/|\Z)")
_STRING = r"""(?:"[^"\\\n]*"|'[^'\\\n]*')"""
_LIST_OF_STRINGS = re.compile(rf"[\[({{]\s*+((?:{_STRING}\s*+,\s*+)++{_STRING}?)\s*+[\])}}]")
_ASSIGNMENT = re.compile(r"^[\w :\[\]<>]{1,80}=\s*+[\[({]?\s*+[\"']", re.MULTILINE)
_COMMENT = re.compile(r"#|//|```|\*(\s|$)|sep=.$|(?=.*(---|===))[-=|:+ ]*+$")
_AROUND_JSON = re.compile(r"^[ \t]*(//|#|```).*", re.MULTILINE)
_TRAILING_COMMENT = re.compile(r"\s(#|//)\s.*")
# Hunspell's `apple/MS`, and the Stanford GraphBase's `aback*2,2,3`.
_MARKED_WORD = re.compile(r"([^\W\d_]+)(?:/\w+|[*+][\d,]*| [\d,]+)?")
_QUOTES = {'""', "''", "``", "“”", "‘’", "„“", "«»"}
_SEPARATORS = ("\t", ";", ",", "|", ":", " ")


@dataclass
class Layout:
    """A file's cells. Unless its columns are `named`, they may start with a title or header."""

    columns: dict[str, list[str]]
    named: bool = False
    skipped: Counter[str] = field(default_factory=Counter)


def lay_out(text: str, suffix: str) -> Layout:
    """Split the text of a file whose name ends in `suffix`. Errors follow the file's name."""
    require_within_limits(text)
    if (columns := _json_columns(text)) is not None:
        return Layout(columns, named=True)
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
    is_word_and_count = len(rows) == 1 and sum(map(str.isalpha, rows[0])) == 1
    if len(rows) == 1 and not is_word_and_count:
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


def _json_columns(text: str) -> dict[str, list[str]] | None:
    text = _AROUND_JSON.sub("", text)
    if not text.lstrip().startswith(("[", "{")):
        return None
    for documents in ([text], filter(str.strip, text.splitlines())):
        columns = defaultdict(list)
        try:
            # Numbers keep their spelling: digits can be letters.
            values = [json.loads(each, parse_int=str, parse_float=str) for each in documents]
            for name, cell in _json_cells(values[0] if len(values) == 1 else values, "1"):
                columns[name].append(cell.strip())
        except (ValueError, RecursionError):
            continue
        return columns
    return None


def _json_cells(value: object, name: str, listed: bool = False) -> Iterator[tuple[str, str]]:
    """Each string that is part of a collection, with the key that it is found under."""
    if isinstance(value, str) and listed:
        yield name, value
    elif isinstance(value, list):
        for item in value:
            if isinstance(item, list):
                for place, cell in enumerate(item, 1):
                    yield from _json_cells(cell, str(place), listed=True)
            else:
                yield from _json_cells(item, name, listed=True)
    elif isinstance(value, dict):
        flat = not any(isinstance(item, list | dict) for item in value.values())
        for key, item in value.items():
            if flat and not listed and name in ("1", "words", "data"):  # word: count, date: word
                yield "keys", key
                yield from _json_cells(item, "values", listed=True)
            else:
                yield from _json_cells(item, key, listed)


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


def table_rows(lines: list[str]) -> list[list[str]]:
    """The lines, split by whichever separator sets the most words free."""
    sample = [line[:2000] for line in lines[:: len(lines) // 200 + 1]]

    def merit(separator: str) -> tuple[int, int]:
        rows = [_split(line, separator) for line in sample]
        # `|` and `:` can be letters too, so they count only if they stand beside real words.
        shortest = 3 if separator in "|:" else 1
        with_word = sum(any(c.isalpha() and len(c) >= shortest for c in row) for row in rows)
        clean = sum(not any(re.search(r"[\s,;]", cell) for cell in row) for row in rows)
        used = sum(separator in line or (separator == " " and "\xa0" in line) for line in sample)
        if 2 * used <= len(sample) or (separator in "|:" and 2 * with_word <= len(sample)):
            return 0, 0
        return round(3 * with_word / len(sample)), 1 if with_word else 1 + clean

    best = max(_SEPARATORS, key=merit)
    if merit(best) == (0, 0):
        return [[_unquote(line.strip().strip(",;"))] for line in lines]
    return [_split(line, best) for line in lines]


def _split(line: str, separator: str) -> list[str]:
    if separator == " ":
        return [_unquote(cell.strip(",;")) for cell in line.split()]
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        cells = [line]
    return [_unquote(cell) for cell in cells]


def _unquote(cell: str) -> str:
    cell = cell.strip()
    if cell.startswith('="'):  # how spreadsheets are told to keep leading zeros
        cell = cell[1:]
    return cell[1:-1].strip() if len(cell) > 1 and cell[0] + cell[-1] in _QUOTES else cell
