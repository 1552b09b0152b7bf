"""Asking a strategy for a guess, and judging its reply."""

import inspect

from arena.errors import MoveError
from arena.game.rules import judged, with_advice
from arena.game.turn import Turn, refusing
from arena.plugins.hooks import Strategy


def as_text(reply: object) -> str:
    """What a strategy returned, as text. It raises for what is none."""
    if type(reply) is not str and hasattr(reply, "dtype") and getattr(reply, "shape", None) == ():
        reply = reply.item()  # type: ignore[attr-defined]
    if not isinstance(reply, str):
        raise MoveError(_why_no_word(reply))
    return str(reply)


def ask(strategy: Strategy, turn: Turn, retries: int | None = None) -> tuple[str, Turn]:
    """A legal guess, and the turn with what was refused before it. Errors pass through.

    `retries` is None for a strategy that does not yield.
    """
    for _ in range(1 + (retries or 0)):
        reply = as_text(strategy(turn))
        guess, reason = judged(reply, turn.rules, turn.history)
        if reason is None:
            return guess, turn
        turn = refusing(turn, reply, reason)
    _, reason = turn.refused[-1]
    raise MoveError(with_advice(reason) if retries is None else reason)


def _why_no_word(reply: object) -> str:
    if inspect.isgenerator(reply):
        return (
            "it returned a generator, but is no generator function itself. Write `yield from` in "
            "place of `return`, or give it options with functools.partial."
        )
    advice = "Is a return missing?" if reply is None else "Return one of turn.legal."
    return f"it returned {repr(reply)[:60]}, which is not a word. {advice}"
