"""Filling in the HTML templates of `templates/`, for a board's web page and for notebooks."""

import re
from pathlib import Path
from typing import Any

from arena.lists.spelling import as_written
from arena.wording import printable_lines

_TEMPLATES = Path(__file__).with_name("templates")

# Whole lines of our own CSS or JavaScript that a page can do without. They have no indentation.
_COMMENT_OR_BLANK_LINE = re.compile(
    r"""
    ^ ( // .*                   # a JavaScript comment,
      | /\* (?s: .*? ) \*/      # a /* comment */, perhaps of several lines,
      )? \n                     # or nothing at all
    """,
    re.MULTILINE | re.VERBOSE,
)


def render_template(template: str, **values: Any) -> str:
    """Fill in a Jinja template from `templates/` with these values, escaping them for HTML."""
    import jinja2  # The other formats are spared the time that this import takes.

    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_unindented_template),
        autoescape=True,
        trim_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters["as_written"] = as_written
    environment.filters["printable"] = printable_lines
    environment.filters["without_comments"] = _without_comments
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment.get_template(template).render(values)


def _unindented_template(name: str) -> str:
    """The text of a file in `templates/`, less the indentation, which would only swell a page."""
    lines = (_TEMPLATES / name).read_text("utf-8").splitlines()
    return "".join(f"{line.lstrip()}\n" for line in lines)


def _without_comments(code: str) -> str:
    """One of the page's own style sheets or scripts, less its lines of comment."""
    # Jinja passes a subclass of str that marks text as safe HTML. A plain str would be escaped.
    safe_text = type(code)
    return safe_text(_COMMENT_OR_BLANK_LINE.sub("", code))
