"""Asking a loaded strategy for a guess, and checking what it returns."""

import inspect
from collections.abc import Iterable, Mapping, Sequence, Set

from arena.errors import MoveError
from arena.game.rules import spell_and_judge, with_legal_words_hint
from arena.game.turn import Turn
from arena.game.turn_internals import turn_after_refusal
from arena.plugins.hooks import BatchStrategy, Strategy
from arena.wording import counted

_LONGEST_QUOTE = 60


def ask_for_guess(strategy: Strategy, turn: Turn, retries: int | None = None) -> tuple[str, Turn]:
    """Ask a strategy for a legal guess, in a single game that has no referee.

    Return the guess and the turn that it answered, which lists any replies that were refused.
    `retries` is how often a generator may try again after an illegal guess. It is None for a
    function, which gets one try. When no try is left, raise `MoveError`. The strategy's own
    exceptions pass through.
    """
    attempts = 1 + (retries or 0)
    for _ in range(attempts):
        reply = reply_as_text(strategy(turn))
        guess, why_illegal = spell_and_judge(reply, turn.rules, turn.history)
        if why_illegal is None:
            return guess, turn
        turn = turn_after_refusal(turn, reply, why_illegal)

    _, last_reason = turn.refused[-1]
    if retries is None:  # a function's author is also advised to pick from `turn.legal`
        raise MoveError(with_legal_words_hint(last_reason))
    raise MoveError(last_reason)


def ask_for_batch(strategy: BatchStrategy, turns: Sequence[Turn]) -> list[str]:
    """Call a batch strategy, and return its reply at each turn. The replies are not yet checked.

    If they cannot be matched to the turns, raise `MoveError`.
    """
    returned = strategy(list(turns))  # a copy, which the strategy is free to change
    rule = "With batch=True, return a list with a guess for each turn."
    if not isinstance(returned, Iterable) or isinstance(returned, str | Mapping | Set):
        raise MoveError(f"it returned {repr(returned)[:_LONGEST_QUOTE]}. {rule}")

    replies = list(returned)
    if len(replies) != len(turns):
        guesses = counted(len(replies), "guess", "es")
        raise MoveError(f"it returned {guesses} for {counted(len(turns), 'turn')}. {rule}")
    return replies


def reply_as_text(reply: object) -> str:
    """Convert what a strategy returned to a plain `str`, or raise `MoveError` if it is no text."""
    if type(reply) is str:
        return reply

    is_numpy_scalar = hasattr(reply, "dtype") and getattr(reply, "shape", None) == ()
    if is_numpy_scalar:
        reply = reply.item()  # type: ignore[attr-defined]
    if not isinstance(reply, str):
        raise MoveError(_explain_non_text_reply(reply))
    return str(reply)  # it may be of a subclass of `str`


def _explain_non_text_reply(reply: object) -> str:
    """Tell the author of a strategy that returned something other than text what to change."""
    if inspect.isgenerator(reply):  # from a wrapper, as in `lambda turn: mine(turn, depth=2)`
        return (
            "it returned a generator, but is no generator function itself. Write `yield from` in "
            "place of `return`, or give it options with functools.partial."
        )
    advice = "Is a return missing?" if reply is None else "Return one of turn.legal."
    return f"it returned {repr(reply)[:_LONGEST_QUOTE]}, which is not a word. {advice}"
