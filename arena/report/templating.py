"""Filling in the HTML templates of `templates/`, for a board's web page and for notebooks."""

from pathlib import Path
from typing import Any

from arena.lists.spelling import as_written
from arena.wording import printable_lines

_TEMPLATES = Path(__file__).with_name("templates")


def render_template(template: str, **values: Any) -> str:
    """Fill in a Jinja template from `templates/` with these values, escaping them for HTML."""
    # The other formats are spared the time that these imports take.
    import jinja2
    from markupsafe import Markup
    from rcssmin import cssmin
    from rjsmin import jsmin

    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_unindented_template),
        autoescape=True,
        trim_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters["as_written"] = as_written
    environment.filters["printable"] = printable_lines
    # These two are only for arena's own files, so what they give is marked as needing no escape.
    environment.filters["minified_css"] = lambda code: Markup(cssmin(str(code)))
    environment.filters["minified_js"] = lambda code: Markup(jsmin(str(code)))
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment.get_template(template).render(values)


def _unindented_template(name: str) -> str:
    """The text of a file in `templates/`, less the indentation, which would only swell a page."""
    lines = (_TEMPLATES / name).read_text("utf-8").splitlines()
    return "\n".join(line.lstrip() for line in lines)
