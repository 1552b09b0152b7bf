r"""Decoding the escapes by which programs write letters outside ASCII, such as \u00f1 for ñ."""

import re
import unicodedata

# The escapes that stand for a code point, by its number or its name.
_CODE_POINT = r"""
    \\u (?P<utf16> [0-9a-fA-F]{4} (?: \\u[0-9a-fA-F]{4} )*+ )   # \u00f1, or a surrogate pair
    | \\U (?P<long> [0-9a-fA-F]{8} )                            # \U000000f1
    | \\[ux] \{ (?P<braced> [0-9a-fA-F]{1,6} ) \}               # \u{f1}
    | \\N \{ (?P<name> [\w -]{1,100} ) \}                       # \N{LATIN SMALL LETTER N WITH...}
"""
# In a string of source code, there are also bytes, as in \xf1 or \361, and the likes of \n and \".
_IN_A_STRING = re.compile(
    rf"""
    {_CODE_POINT}
    | (?P<bytes> (?: \\x[0-9a-fA-F]{{2}} | \\[0-3][0-7]{{2}} )++ )
    | \\ (?P<sign> ["'\\/bfnrt] )
    """,
    re.VERBOSE,
)
# In plain text a backslash may be a letter, so only bytes outside ASCII count there.
_IN_PLAIN_TEXT = re.compile(
    rf"{_CODE_POINT} | (?P<bytes> (?: \\x[89a-fA-F][0-9a-fA-F] )++ )", re.VERBOSE
)
_CONTROL_CHARACTERS = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t"}


def unescape_string(content: str) -> str:
    r"""The text that the inside of a string in source code stands for. An unknown \d is kept."""
    return _IN_A_STRING.sub(_decoded, content)


def unescape_letters(line: str) -> str:
    r"""A line of plain text with each escaped letter decoded, as in a pasted "se\u00f1al"."""
    if "\\" not in line:
        return line
    return _IN_PLAIN_TEXT.sub(_decoded, line)


def _decoded(escape: re.Match[str]) -> str:
    """The text that a matched escape stands for; the escape itself if it names no character."""
    kind = str(escape.lastgroup)
    content = escape[kind]
    try:
        match kind:
            case "utf16":
                return bytes.fromhex(content.replace("\\u", "")).decode("utf-16-be")
            case "long" | "braced":
                return chr(int(content, 16))
            case "name":
                return unicodedata.lookup(content)
            case "bytes":
                return _text_of_bytes(content)
            case _:
                return _CONTROL_CHARACTERS.get(content, content)
    except (ValueError, KeyError, OverflowError):
        return escape[0]


def _text_of_bytes(escapes: str) -> str:
    r"""The letters in a run of escapes such as \xf1, in whichever language they were written.

    Python and JavaScript write ñ as \xf1, its code point. C, Go and PHP write \xc3\xb1, its UTF-8.
    The two cannot be confused, since the later bytes in UTF-8 are not the code points of letters.
    """
    code_points = escapes.encode().decode("unicode_escape")
    try:
        return code_points.encode("latin-1").decode()
    except UnicodeError:
        return code_points
