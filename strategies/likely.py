"""A strategy for the real site, where answers get used up, new words come and old ones return."""

from functools import lru_cache

import arena

# The searches for losses are brief, as near twins that need a longer one are seldom worth it.
EFFORT = 0.02

# An opener takes ten times as long to choose as the rest of a game, and a day seldom changes it. So
# it is kept for one more day for each so many listed answers, up to a week.
ANSWERS_PER_EXTRA_DAY = 350
MOST_DAYS_PER_OPENER = 7


@arena.traits(slow=True)
def likely(turn: arena.Turn, *, unlisted: float = 0.14) -> str:
    """Weigh every allowed word by its chance of being the answer, and learn from earlier days."""
    # `unlisted` is the share of secrets that are no listed answer, until the past shows otherwise.
    if turn.history:
        guess = advised_guess(turn, unlisted)
    else:
        guess = remembered_opener(as_when_opener_was_chosen(turn), unlisted)

    # Advice proves nothing, so in hard mode a search checks it for losses. That search counts every
    # listed answer alike, and is left out where there are earlier days to weigh the answers by.
    if turn.rules.hard and not turn.past:
        return avoid_losses(turn, guess)
    return guess


def advised_guess(turn: arena.Turn, unlisted: float) -> str:
    """The guess that plays out best, if each word is as likely as the forecast says."""
    [choice] = arena.advise(turn, arena.forecast(turn, unlisted=unlisted))
    return choice.guess


def as_when_opener_was_chosen(turn: arena.Turn) -> arena.Turn:
    """An opening turn as it was on the latest day on which a new opener was due."""
    extra_days = len(turn.rules.answers) // ANSWERS_PER_EXTRA_DAY
    days_per_opener = min(1 + extra_days, MOST_DAYS_PER_OPENER)
    days_known = len(turn.past)
    if days_known > days_per_opener:
        days_known -= days_known % days_per_opener
    return turn.with_past(turn.past[:days_known])


@lru_cache(maxsize=1)
def remembered_opener(turn: arena.Turn, unlisted: float) -> str:
    """The advised guess at an opening turn. It is worked out once for all the days it serves."""
    return advised_guess(turn, unlisted)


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
