"""`explain`: one game of a strategy, move by move, beside best play."""

from typing import Unpack

from arena.analysis.explanation import ExplanationDict, begin_explanation
from arena.analysis.explanation_summary import summarise_explanation
from arena.analysis.summary import shown_as_table
from arena.option_checks import checked_options
from arena.options import ExplainOptions
from arena.plugins.selection import EntrantArgument


def explain(
    entrant: EntrantArgument, word: str | None = None, **keywords: Unpack[ExplainOptions]
) -> ExplanationDict:
    """Play an entrant's game for a word or a date, and return each move beside the best one.

    Unless it is confined or has a memory limit, the entrant runs in this process.
    """
    explanation = begin_explanation(entrant, word, checked_options(ExplainOptions, keywords))
    moves = list(explanation.play())
    return shown_as_table(explanation.as_dict(moves), summarise_explanation)
