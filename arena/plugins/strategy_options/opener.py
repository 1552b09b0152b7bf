"""The option `opener`, which fixes any strategy's first guesses: entropy:opener=crane,moist."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from arena.errors import InputError
from arena.game.feedback import History, compare
from arena.game.rules import Rules, allowed_words, why_illegal
from arena.lists.spelling import spell_as_listed

if TYPE_CHECKING:
    from arena.game.turn import Turn

OPENER = "opener"


class OpeningProgress(NamedTuple):
    """How far a game has got with a fixed opening."""

    next_word: str | None
    """The word to play now. None if the opening is over, and the strategy is to choose."""
    skipped: list[str]
    """The words that were passed over, since the rules forbade them when they were due."""


def checked_openers(openers: Sequence[str], rules: Rules) -> list[str]:
    """Return the openers as the word list spells them. Raise `InputError` if one is not allowed."""
    words = _spelt_as_listed(openers, rules)
    for word in words:
        if word not in allowed_words(rules):
            raise InputError(
                f'The opener "{word}" is not an allowed guess. Pick one from the list, or several '
                "with commas between them."
            )
    return words


def checked_opener_option(text: str, rules: Rules | None) -> str:
    """Check the value of the option `opener`, and respell it: "CRANE, moist" as "crane,moist".

    If the rules are not known yet, the text is returned as it is.
    """
    if not rules:
        return text
    return ",".join(checked_openers(text.split(","), rules))


def follow_opening(opener_option: str, rules: Rules, history: History) -> OpeningProgress:
    """Follow an opening such as "crane,moist" through a game's history, up to its next word.

    The words are played in order, however few candidates are left, as in published tables. One
    that the rules forbid is skipped, and the next takes its place. The opening is over once its
    words are used up, or another guess has been played.
    """
    skipped = []
    move = 0
    for word in _spelt_as_listed(opener_option.split(","), rules):
        if why_illegal(rules, history[:move], word):
            skipped.append(word)
            continue
        if move == len(history):
            return OpeningProgress(word, skipped)
        played, _ = history[move]
        if played != word:
            break
        move += 1
    return OpeningProgress(None, skipped)


def history_after_opening(opener_option: str, rules: Rules, secret: str) -> History:
    """Play an opening against a secret, until its words are used up or the game is won."""
    history: History = ()
    while word := follow_opening(opener_option, rules, history).next_word:
        history += ((word, compare(secret, word)),)
        if word == secret:
            break
    return history


def next_opening_word(opener_option: str, turn: Turn) -> str | None:
    """Return the word that the option `opener` fixes for this turn, if it fixes one."""
    word = follow_opening(opener_option, turn.rules, turn.history).next_word
    # A caller who has narrowed the turn with `Turn.only` may have left the word out.
    return word if word and word in turn.legal else None


def _spelt_as_listed(words: Sequence[str], rules: Rules) -> list[str]:
    """Return the words that a user typed as the word list spells them, without spaces around."""
    return [spell_as_listed(word.strip(), allowed_words(rules)) for word in words]
