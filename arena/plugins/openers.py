"""The option `opener`, which gives any strategy a fixed opening."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from arena.errors import InputError
from arena.game.rules import Rules, allowed
from arena.lists.spelling import as_listed

if TYPE_CHECKING:
    from arena.game.turn import Turn


def checked_openers(openers: Sequence[str], rules: Rules) -> list[str]:
    """These words as the list spells them. They must all be allowed."""
    words = [as_listed(word.strip(), allowed(rules)) for word in openers]
    for word in words:
        if word not in allowed(rules):
            raise InputError(
                f'The opener "{word}" is not an allowed guess. Pick one from the list.'
            )
    return words


def scripted_move(turn: Turn, opener: str) -> str | None:
    """The next word of a fixed opening, while the game follows it and it is still of use."""
    words, played = opener.split(","), [guess for guess, _ in turn.history]
    if len(played) >= len(words) or len(turn.candidates) < 2:
        return None
    legal = set(turn.legal)
    words = [as_listed(word.strip(), legal) for word in words]
    follows = played == words[: len(played)]
    return words[len(played)] if follows and words[len(played)] in legal else None
