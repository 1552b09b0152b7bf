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
from typing import cast

from arena.errors import InputError
from arena.lists.escapes import unescape_string

_CODE_SUFFIXES = {
    *(".c", ".cpp", ".cs", ".go", ".h", ".java", ".js", ".json", ".jsx", ".kt", ".php"),
    *(".py", ".r", ".rb", ".rs", ".swift", ".toml", ".ts", ".tsx"),
}

# A string on one line, with any escapes: "amber" or 'amber'.
_DOUBLE_QUOTED = r'"(?:[^"\\\n]|\\.)*+"'
_SINGLE_QUOTED = r"'(?:[^'\\\n]|\\.)*+'"
_STRING = f"(?:{_DOUBLE_QUOTED}|{_SINGLE_QUOTED})"

# What holds no data.
_COMMENT = (
    r"(?://|#|```).*+"  # the rest of a line after //, # or a Markdown fence
    r"|/\*(?s:.*?)(?:\*/|\Z)"  # /* a block */, which may never be closed
    r"|(?m:^import .*+)"  # an import, whose string is no word: import "fmt"
)
# The group is a string. Strings are matched too, so that the # in "a#b" starts no comment.
_STRING_OR_COMMENT = re.compile(f"({_STRING})|{_COMMENT}")

# ["amber", "blitz"], in brackets of any kind and with at least one comma; or one word, as in
# = ["amber"]. Without the sign before it, that could be an index: settings["amber"].
_LIST_OF_STRINGS = re.compile(
    rf"[\[({{]\s*+(?:{_STRING}\s*+,\s*+)++{_STRING}?\s*+[\])}}]"
    rf"|(?:(?<=[=:])|(?<=[=:] ))\[\s*+{_STRING}\s*+\]"
)
# The code that gives a list its name, up to the list's opening bracket. One group is the name.
_NAMING = re.compile(
    r"""
    (?: ["']? (\w+) ["']? \s* (?: : | => )      # a key, as in secrets: or "secrets" =>
      | (\w+)                                   # or a variable,
        (?: [ ]* : [^=\n]+                      # perhaps with its type, as in secrets: string[]
          | (?: [ ]* \[ \w* \] \w* )+           # or secrets[] or secrets []string,
        )?
        \s* (?: :?= | <- )                      # and the sign that assigns to it
    )
    [\w\s.<>\[\]()&!*@]* (?: :: [\w(&\[]* )? \Z # what may wrap the list: new Set( or []string
    """,
    re.VERBOSE,
)
_LONGEST_NAMING = 120  # characters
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

    A list in source code has the name of its variable. Any other single value has the name "". Of
    longer code, only the lists of strings are taken. Only what the JSON parser refuses is read as
    source code.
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
            name = _name_at_end(preamble[0]) if isinstance(value, list) else ""
            return {name: value}
        # It is a script that is not one readable value, so its lists are picked out below.
        _require_closed_lists(code)

    lists = _named_lists(code)
    if not lists:
        raise InputError("looks like code or JSON, but has no whole list. Save it as plain .txt.")
    return lists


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

    A string or a bare key, as in {word: 1}, gets JSON's quotes and escapes. A trailing comma is
    dropped, a tuple's brackets become a list's, and True, False and None are spelt as in JSON.
    """
    token = match[0]
    if token.startswith(("'", '"')):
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


def _named_lists(code: str) -> dict[str, object]:
    """Each list of strings in source code, by its variable or key, or else by its number from 1."""
    lists: dict[str, object] = {}
    end_of_previous = 0
    for found in _LIST_OF_STRINGS.finditer(code):
        name = _name_at_end(code[end_of_previous : found.start()])
        end_of_previous = found.end()
        if name == "__all__":  # the names that a Python module exports
            continue
        if not name or name in lists:
            name = str(len(lists) + 1)
        lists[name] = [_string_value(literal) for literal in re.findall(_STRING, found[0])]
    return lists


def _name_at_end(code: str) -> str:
    """The name that this code gives to the list which follows it; "" if it gives none.

    So "const secrets: string[] = new Set(" gives "secrets".
    """
    naming = _NAMING.search(code[-_LONGEST_NAMING:])
    if naming is None:
        return ""
    name = naming[1] or naming[2]
    return "" if name.isdecimal() else name  # a number would clash with another list's


def gives_name(code: str, name: str) -> bool:
    """Whether JSON or source code has a variable or a key of this name, in any case.

    A JSON key that holds some list or object is not counted, since the words may be inside that.
    """
    holds_data = r'" \s*+ : \s*+ [\[{] \s*+ [^\]}]'
    pattern = rf"""\b {re.escape(name)} (?! {holds_data} ) ["']? \s*+ (?: [=:] | <- )"""
    return bool(re.search(pattern, code, re.VERBOSE | re.IGNORECASE))


def _string_value(literal: str) -> str:
    """The text that a string in either kind of quotes stands for, with its escapes decoded."""
    return unescape_string(literal[1:-1])
