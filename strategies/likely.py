"""For the real site, where answers get used up, unlisted words come in, and old ones return."""

import arena

EFFORT = 0.02  # near twins that need a longer search are seldom worth it


@arena.traits(slow=True)
def likely(turn: arena.Turn, *, unlisted: float = 0.14) -> str:
    """Weigh every allowed word by its chance of being the answer, and learn from earlier days."""
    [choice] = arena.advise(turn, arena.forecast(turn, unlisted=unlisted))
    return safe(turn, choice.guess) if turn.rules.hard and not turn.past else choice.guess


def safe(turn: arena.Turn, guess: str) -> str:
    """This guess, unless the clues would then bind it to lose a listed word that another saves."""
    if len(turn.candidates) == 1 or max(map(len, turn.split(guess).values())) < turn.guesses_left:
        return guess
    if not (lost := arena.solve(turn.only([guess]), effort=EFFORT).lost):
        return guess
    best = arena.solve(turn, effort=EFFORT)
    return best.guess if best.lost < lost else guess


@arena.hookimpl
def arena_strategies() -> dict[str, arena.Strategy]:
    return {"likely": likely}
