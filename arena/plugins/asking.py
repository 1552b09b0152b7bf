"""Asking a strategy for a guess, and judging its reply."""

import inspect

from arena.errors import MoveError
from arena.game.rules import allowed, why_illegal
from arena.game.turn import Turn, refusing
from arena.lists.spelling import as_listed
from arena.plugins.hooks import Strategy


def read_reply(reply: object, turn: Turn) -> tuple[str, str | None]:
    """The reply as a word, and why it is illegal if it is. It raises for what is no text at all."""
    if type(reply) is not str and hasattr(reply, "dtype") and getattr(reply, "shape", None) == ():
        reply = reply.item()  # type: ignore[attr-defined]
    if not isinstance(reply, str):
        raise MoveError(_why_no_word(reply))
    guess = as_listed(str(reply), allowed(turn.rules))
    return guess, why_illegal(turn.rules, turn.history, guess)


def with_advice(reason: str) -> str:
    """Why a function's guess is illegal, for its author."""
    return f"{reason} Pick from turn.legal."


def ask(strategy: Strategy, turn: Turn, retries: int | None = None) -> tuple[str, Turn]:
    """A legal guess, and the turn with what was refused before it. Errors pass through.

    `retries` is None for a strategy that does not yield.
    """
    for _ in range(1 + (retries or 0)):
        reply = strategy(turn)
        guess, reason = read_reply(reply, turn)
        if reason is None:
            return guess, turn
        turn = refusing(turn, str(reply), reason)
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
