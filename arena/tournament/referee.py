"""The referee. It holds the secrets, and an entrant sees only the positions that they lead to.

A function plays all the secrets at once, so each position is asked once for all that lead to it.
A generator plays them one at a time.
"""

from collections.abc import Callable, Iterator, Sequence

from arena.game.feedback import GREEN, History, split
from arena.game.rules import Rules, judged
from arena.lists.shipped import Words
from arena.tournament.replies import Reply, Said, refusals_in_a_row
from arena.workers.diagnosis import as_cause

Open = tuple[History, Said, Words]
"""A position that awaits a reply, with what was said on the way there and the secrets in it."""
Ended = tuple[Words, Said]
"""Some secrets whose games have ended, with all that was said in them."""

Ask = Callable[[Open, Sequence[Open]], Reply]
"""Gets the reply to a position. It is also shown those that come next, from last to first."""


def play(
    secrets: Words, ask: Ask, rules: Rules, retries: int = 0, at_once: int = 1
) -> Iterator[Ended]:
    """It goes depth first, and as play goes on takes up to `at_once` positions together."""
    pending: list[Open] = [((), (), secrets)]
    upcoming: list[Open] = []
    asked = 0
    while upcoming or pending:
        if at_once > 1 and not upcoming:
            size = min(at_once, 1 + asked // 16)  # few at first, or no game would end for long
            upcoming, pending[-size:], asked = pending[-size:], (), asked + size
        position = (upcoming or pending).pop()
        ended, following = outcome(position, ask(position, upcoming), rules, retries)
        pending += following
        yield from ended


def judge(reply: Reply, rules: Rules, history: History) -> None:
    """Fill in the reply's guess, or why it is refused."""
    guess, reason = judged(reply.text or "", rules, history)
    reply.guess, reply.refused = (None, as_cause(reason)) if reason else (guess, None)


def outcome(
    position: Open, reply: Reply, rules: Rules, retries: int
) -> tuple[list[Ended], list[Open]]:
    """The games that a judged reply ends, and the positions that the others go on to."""
    history, said, alive = position
    said += (reply,)
    if alive == (reply.guess,):  # as in most positions
        return [(alive, said)], []
    if not (guess := reply.guess):
        may_retry = reply.refused and refusals_in_a_row(said) <= retries
        return ([], [(history, said, alive)]) if may_retry else ([(alive, said)], [])
    ended, following, groups = [], [], split(alive, guess)
    win, is_last_row = GREEN * len(guess), len(history) + 1 == rules.max_guesses
    for feedback in sorted(groups):  # the secrets' order would give away first letters
        if is_last_row or feedback == win:
            ended.append((groups[feedback], said))
        else:
            following.append(((*history, (guess, feedback)), said, groups[feedback]))
    return ended, following
