"""The referee. It holds the secrets, and an entrant sees only the positions that they lead to.

A function plays all the secrets at once, so each position is asked once for all that lead to it.
A generator plays them one at a time.
"""

from collections.abc import Callable, Iterator, Sequence

from arena.game.feedback import GREEN, History, split
from arena.game.rules import Rules
from arena.lists.shipped import Words
from arena.tournament.replies import Reply, Said, refusals_in_a_row

Open = tuple[History, Said, Words]
"""A position that awaits a reply, with what was said on the way there and the secrets in it."""

Ask = Callable[[Open, Sequence[Open]], Reply]
"""Gets the reply to a position. It is also shown those that come next, from last to first."""


def play(
    secrets: Words, ask: Ask, rules: Rules, retries: int = 0, at_once: int = 1
) -> Iterator[tuple[Words, Said]]:
    """Each group of secrets whose games have ended, with all that was said in them.

    It goes depth first, and as play goes on takes up to `at_once` positions together.
    """
    win, last_row = GREEN * rules.length, rules.max_guesses - 1
    pending: list[Open] = [((), (), secrets)]
    upcoming: list[Open] = []
    asked = 0
    while upcoming or pending:
        if at_once > 1 and not upcoming:
            size = min(at_once, 1 + asked // 16)  # few at first, or no game would end for long
            upcoming, pending[-size:], asked = pending[-size:], (), asked + size
        history, said, alive = position = (upcoming or pending).pop()
        reply = ask(position, upcoming)
        said += (reply,)
        if alive == (reply.guess,):  # as in most positions
            yield alive, said
        elif guess := reply.guess:
            groups = split(alive, guess)
            for feedback in sorted(groups):  # the secrets' order would give away first letters
                if feedback == win or len(history) == last_row:
                    yield groups[feedback], said
                else:
                    pending.append(((*history, (guess, feedback)), said, groups[feedback]))
        elif reply.refused and refusals_in_a_row(said) <= retries:
            pending.append((history, said, alive))
        else:
            yield alive, said
