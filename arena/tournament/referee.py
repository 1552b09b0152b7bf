"""The referee. It holds the secrets, and an entrant sees only the positions that they lead to.

A function plays all the secrets at once, so each position is asked once for all that lead to it.
A generator plays them one at a time.
"""

from collections.abc import Callable, Iterator

from arena.game.feedback import GREEN, History, split
from arena.game.rules import Rules
from arena.lists.shipped import Words
from arena.tournament.replies import Reply, Said, refusals_in_a_row

Ask = Callable[[History, Said, Words], Reply]
"""Gets the reply to a position, given what was said on the way there and the secrets in it."""


def play(secrets: Words, ask: Ask, rules: Rules, retries: int = 0) -> Iterator[tuple[Words, Said]]:
    """Each group of secrets whose games have ended, with all that was said in them."""
    win = GREEN * rules.length
    pending: list[tuple[History, Said, Words]] = [((), (), secrets)]
    while pending:
        history, said, alive = pending.pop()
        reply = ask(history, said, alive)
        said += (reply,)
        if guess := reply.guess:
            # By feedback, as the order of the secrets would give away their first letters.
            for feedback, group in sorted(split(alive, guess).items()):
                if feedback == win or len(history) + 1 == rules.max_guesses:
                    yield group, said
                else:
                    pending.append(((*history, (guess, feedback)), said, group))
        elif reply.refused and refusals_in_a_row(said) <= retries:
            pending.append((history, said, alive))
        else:
            yield alive, said
