"""A strategy for the real site, where answers get used up, new words come and old ones return."""

from functools import lru_cache

import arena

# The searches for losses are brief, as near twins that need a longer one are seldom worth it.
EFFORT = 0.02

# An opener takes ten times as long to choose as the rest of a game, and one day seldom changes it.
DAYS_AN_OPENER = 7


@arena.traits(slow=True)
def likely(turn: arena.Turn, *, unlisted: float = 0.14) -> str:
    """Weigh every allowed word by its chance of being the answer, and learn from earlier days."""
    # `unlisted` is the share of secrets that are no listed answer, until the past shows otherwise.
    if turn.history:
        guess = advised_guess(turn, unlisted)
    else:
        whole_weeks = len(turn.past) // DAYS_AN_OPENER * DAYS_AN_OPENER
        guess = opener_of_the_week(turn.with_past(turn.past[:whole_weeks]), unlisted)

    # Advice proves nothing, so in hard mode a search checks it for losses. That search counts every
    # listed answer alike, and is left out where there are earlier days to weigh the answers by.
    if turn.rules.hard and not turn.past:
        return avoid_losses(turn, guess)
    return guess


def advised_guess(turn: arena.Turn, unlisted: float) -> str:
    """The guess that plays out best, if each word is as likely as the forecast says."""
    [choice] = arena.advise(turn, arena.forecast(turn, unlisted=unlisted))
    return choice.guess


@lru_cache(maxsize=1)
def opener_of_the_week(start_of_week: arena.Turn, unlisted: float) -> str:
    """The advised guess at an opening turn, which is remembered for the week's other days."""
    return advised_guess(start_of_week, unlisted)


def avoid_losses(turn: arena.Turn, guess: str) -> str:
    """Return `guess`, or best play's guess if that loses fewer of the listed answers.

    In hard mode, the clues from a guess can bind a player to try similar words one at a time.
    """
    if len(turn.candidates) == 1:
        return guess

    largest_group = max(len(group) for group in turn.split(guess).values())
    if largest_group < turn.guesses_left:  # there is time to try every word in it
        return guess

    # How many candidates are lost if `guess` is played now, with the best play found after it.
    lost = arena.solve(turn.only([guess]), effort=EFFORT).lost
    if lost == 0:
        return guess

    best = arena.solve(turn, effort=EFFORT)
    return best.guess if best.lost < lost else guess


@arena.hookimpl
def arena_strategies() -> dict[str, arena.Strategy]:
    return {"likely": likely}
