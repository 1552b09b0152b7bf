"""A summary: what `explain`, `review` or `versus` has found, as sentences and a table."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar, cast

from arena.report.templating import render_template

Findings = TypeVar("Findings", bound=Mapping[str, Any])


class Tiles(NamedTuple):
    """A cell that shows a guess in the colours of its feedback."""

    guess: str
    feedback: str


class Summary(NamedTuple):
    """Some paragraphs, a table that may have no rows, and some more paragraphs."""

    above: list[str]
    columns: str
    """The headings, as in "name,>total", where > aligns a column to the right."""
    rows: Sequence[Sequence[object]]
    below: Sequence[str] = ()


class _DictWithTable(dict[str, Any]):
    """A dict that a notebook shows as its summary."""

    summarise: Callable[[Any], Summary]

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle as a plain dict, which opens in any release of arena, or without it."""
        return dict, (dict(self),)

    def _repr_html_(self) -> str | None:
        """The summary as a fragment of HTML with no script. None has the plain dict shown."""
        try:
            summary = self.summarise(self)
        except KeyError:  # the user has taken a key out
            return None
        return render_template("summary.html", summary=summary)


def shown_as_table(findings: Findings, summarise: Callable[[Findings], Summary]) -> Findings:
    """A dict that equals `findings`, and that a notebook shows as `summarise` sums it up."""
    shown = _DictWithTable(findings)
    shown.summarise = summarise
    return cast(Findings, shown)
