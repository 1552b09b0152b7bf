"""Getting the data out of a text that is JSON, JSON Lines or source code.

People copy a word list from wherever a game keeps it, so all of these must be read:

    ["amber", "blitz"]
    export default [{id: 1, word: 'amber'}, {id: 2, word: 'blitz'},]  // almost JSON
    class Words { String[] all = {"amber", "blitz"}; }

No code is ever run. Repeats in the patterns are possessive (`*+`, `++`) wherever they can be, so
that a long text which does not match fails without backtracking.
"""

import json
import re
from collections.abc import Iterator
from typing import cast

from arena.errors import InputError

_CODE_SUFFIXES = {
    *(".c", ".cpp", ".cs", ".go", ".h", ".java", ".js", ".json", ".jsx", ".kt", ".php"),
    *(".py", ".r", ".rb", ".rs", ".swift", ".toml", ".ts", ".tsx"),
}

# A string on one line: "amber" with any escapes, or 'amber' with only those of JSON and \'.
_DOUBLE_QUOTED = r'"(?:[^"\\\n]|\\.)*+"'
_SINGLE_QUOTED = r"""'(?:[^'\\\n]|\\["'\\/bfnrt]|\\u[0-9a-fA-F]{4})*+'"""
_STRING = f"(?:{_DOUBLE_QUOTED}|{_SINGLE_QUOTED})"

# What holds no data.
_COMMENT = (
    r"(?://|#|```).*+"  # the rest of a line after //, # or a Markdown fence
    r"|/\*(?s:.*?)(?:\*/|\Z)"  # /* a block */, which may never be closed
    r"|(?m:^import .*+)"  # an import, whose string is no word: import "fmt"
)
# The group is a string. Strings are matched too, so that the # in "a#b" starts no comment.
_STRING_OR_COMMENT = re.compile(f"({_STRING})|{_COMMENT}")

# ["amber", "blitz"], in brackets of any kind and with at least one comma. The group is the items.
_LIST_OF_STRINGS = re.compile(rf"[\[({{]\s*+((?:{_STRING}\s*+,\s*+)++{_STRING}?)\s*+[\])}}]")
# A line that gives a name a string or a list of them, as in: let words: string[] = ["
_ASSIGNMENT = re.compile(r"^[\w :\[\]<>]{1,80}=\s*+[\[({]?\s*+[\"']", re.MULTILINE)

# What a script puts before its data: "export default", or the likes of "const WORDS ="
_DECLARATION = r"export\s+default|[\w .:\[\]<>]{1,80}="
# How data begin. A bracket alone is not enough, since it may be the first letter of a word.
_START_OF_DATA = (
    # A bracket before another bracket, a quote, a comment, the text's end, or a number: [10007,
    r"""[\[{]\s*+(?:[\[\]{}("'/#]|\Z|\d++\s*+,)"""
    # Or an object whose first key has no quotes: {word:
    r"|\{\s*+\w+\s*:"
)
BEFORE_DATA = re.compile(rf"(?:\s|{_COMMENT})*+({_DECLARATION})?\s*+(?={_START_OF_DATA})")
"""Matches JSON, or a script that declares some, from the text's start up to where the data begin.

In '// mine\\nconst WORDS = ["amber"]', that is all before the bracket. The group is the
declaration, if there is one.
"""

# Each place where JavaScript or Python may write a value in another way than JSON does.
_LOOSE_TOKEN = re.compile(
    rf"{_STRING}"  # a string, which may be in single quotes
    r"|\b(\w++)(?=\s*:)"  # a key with no quotes, as in {word: ...}; this is the group
    r"|,(?=\s*[\])}])"  # a comma after the last item
    r"|[()]|True|False|None"  # Python's tuples and constants
)
_TOKENS_IN_JSON = {",": "", "(": "[", ")": "]", "True": "true", "False": "false", "None": "null"}

# Within a string: an escape such as \n, or a bare double quote.
_ESCAPE_OR_QUOTE = re.compile(r'\\.|"')
# JSON escapes every double quote, and never a single one.
_QUOTES_IN_JSON = {"\\'": "'", '"': '\\"'}

_NO_WHOLE_LIST = "so it has no whole list. Mend it, or get a fresh copy."


class JsonObject(tuple[tuple[str, object], ...]):
    """A JSON object as (key, value) pairs, since a dict would drop one of a date's two answers."""


# Numbers are kept as the text that spells them, since digits can be letters.
_DECODER = json.JSONDecoder(object_pairs_hook=JsonObject, parse_int=str, parse_float=str)


def is_json_or_code(text: str, suffix: str) -> bool:
    """Whether a word list's file is JSON or source code, and so is not to be read line by line.

    That goes by how its text begins, by an assignment in it, or by `suffix`, such as ".js".
    """
    if not text.strip():
        return False  # so that an empty .json file is refused as empty, and not as bad JSON
    return bool(BEFORE_DATA.match(text) or suffix in _CODE_SUFFIXES or _ASSIGNMENT.search(text))


def parse_data(text: str) -> dict[str, object]:
    """The data in a word list's file that is JSON or source code, as values by name.

    A text that is one value gives it the name "". Of other code, the lists of strings are taken,
    and named "1", "2" and so on. Only what the JSON parser refuses is read as source code.
    """
    try:
        return {"": _DECODER.decode(text)}
    except json.JSONDecodeError:
        code = _STRING_OR_COMMENT.sub(r"\1", text)  # keep the strings, and drop the comments

    preamble = BEFORE_DATA.match(code)  # all before the first bracket, such as "const WORDS ="
    # A set such as {'amber', 'blitz'} begins like an object, but is a list of strings.
    if preamble and not _LIST_OF_STRINGS.fullmatch(code.strip()):
        value = _parse_loose_json(code, preamble)
        if value is not None:
            return {"": value}
        # It is a script that is not one readable value, so its lists are picked out below.
        _require_closed_lists(code)

    lists = list(_lists_of_strings(code))
    if not lists:
        raise InputError("looks like code or JSON, but has no whole list. Save it as plain .txt.")
    return {str(number): strings for number, strings in enumerate(lists, 1)}


def _parse_loose_json(code: str, preamble: re.Match[str]) -> object | None:
    """The list or object in code that is almost JSON; for JSON Lines, a list of the lines' values.

    `preamble` matches all that stands before the data. If its group has a declaration, such as
    "const WORDS =", the code is a script, and the result is None unless the declared value can be
    parsed and is the script's only data. The caller then looks for lists of strings in it instead.
    """
    is_script = bool(preamble[1])
    start = preamble.end()
    # The preamble is blanked out and not cut off, so that an error gives the file's own line.
    blanked_preamble = re.sub(r"[^\n]", " ", preamble[0])
    text = blanked_preamble + _LOOSE_TOKEN.sub(_token_in_json, code[start:])

    try:
        value, end = _DECODER.raw_decode(text, start)
        rest = text[end:]
        has_more_data = '"' in rest or "[" in rest
        if has_more_data and is_script:
            return None
        if has_more_data:  # it must be JSON Lines
            value = [_DECODER.decode(line) for line in text.split("\n") if line.strip()]
    except json.JSONDecodeError as error:
        if is_script:
            return None
        raise InputError(f"is cut off, or is not valid JSON ({error}), {_NO_WHOLE_LIST}") from None
    return cast(object, value)


def _token_in_json(match: re.Match[str]) -> str:
    """Respell a matched token of JavaScript or Python, so that a JSON parser can read the code.

    A single-quoted string or a bare key, as in {word: 1}, gets double quotes. A trailing comma is
    dropped, a tuple's brackets become a list's, and True, False and None are spelt as in JSON.
    """
    token = match[0]
    if token.startswith("'"):
        return json.dumps(_string_value(token))
    if unquoted_key := match[1]:
        return json.dumps(unquoted_key)
    return _TOKENS_IN_JSON.get(token, token)


def _require_closed_lists(code: str) -> None:
    """Raise InputError if source code ends inside a list, as after a broken download.

    Otherwise only its complete lists would be read, and most of the words might be lost unnoticed.
    """
    outside_strings = re.sub(_STRING, "", code)
    if outside_strings.count("[") > outside_strings.count("]"):
        raise InputError(f"is cut off, {_NO_WHOLE_LIST}")


def _lists_of_strings(code: str) -> Iterator[list[str]]:
    """Each list of string literals in source code, except those with an escape that JSON lacks."""
    for items in _LIST_OF_STRINGS.findall(code):
        literals = re.findall(_STRING, items)
        try:
            yield [_string_value(literal) for literal in literals]
        except json.JSONDecodeError:
            continue  # such an escape means different things in different languages


def _string_value(literal: str) -> str:
    """The text that a string in either kind of quotes stands for, with JSON's escapes decoded."""
    content = literal[1:-1]
    if "\\" not in content:
        return content
    # Requote the content for JSON, which escapes every double quote and never a single one.
    json_content = _ESCAPE_OR_QUOTE.sub(
        lambda match: _QUOTES_IN_JSON.get(match[0], match[0]), content
    )
    return str(json.loads(f'"{json_content}"', strict=False))
