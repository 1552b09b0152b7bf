"""The option `opener`, which fixes any strategy's first guesses: entropy:opener=crane,moist."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from arena.errors import InputError
from arena.game.rules import Rules, allowed_words
from arena.lists.spelling import spell_as_listed

if TYPE_CHECKING:
    from arena.game.turn import Turn

OPENER = "opener"


def checked_openers(openers: Sequence[str], rules: Rules) -> list[str]:
    """Return the openers as the word list spells them. Raise `InputError` if one is not allowed."""
    words = [spell_as_listed(word.strip(), allowed_words(rules)) for word in openers]
    for word in words:
        if word not in allowed_words(rules):
            raise InputError(
                f'The opener "{word}" is not an allowed guess. Pick one from the list.'
            )
    return words


def checked_opener_option(text: str, rules: Rules | None) -> str:
    """Check the value of the option `opener`, and respell it: "CRANE, moist" as "crane,moist".

    If the rules are not known yet, the text is returned as it is.
    """
    if not rules:
        return text
    return ",".join(checked_openers(text.split(","), rules))


def next_opening_word(opener_option: str, turn: Turn) -> str | None:
    """Return the word that an option such as "crane,moist" fixes for this turn, if any.

    The option `opener` lists a strategy's first guesses. None lets the strategy choose for itself:
    once the words are used up, another guess has been played, the next word is illegal, or fewer
    than two candidates remain.
    """
    typed_words = opener_option.split(",")
    played = [guess for guess, _ in turn.history]
    # With one candidate left, a fixed word would only put off the guess that can win.
    if len(played) >= len(typed_words) or len(turn.candidates) < 2:
        return None

    legal = set(turn.legal)
    words = [spell_as_listed(word.strip(), legal) for word in typed_words]
    if played != words[: len(played)]:
        return None

    next_word = words[len(played)]
    return next_word if next_word in legal else None
