"""What an author is told when an entrant fails, forfeits, stops or does not repeat itself."""

from collections.abc import Sequence

from arena.command_text import command_line, see_with
from arena.faults import Fault, FaultKind
from arena.game.challenge import Challenge
from arena.game.feedback import History, where
from arena.game.games import PlayedGame
from arena.game.rules import with_advice
from arena.options import MEMORY, as_flags
from arena.plugins.entrant import Entrant
from arena.results.data import Limits
from arena.tournament.replies import Stop, games_of
from arena.wording import counted, option


def failure(stop: Stop, entrant: Entrant, challenge: Challenge, advise_forfeit: bool) -> Fault:
    """Where and why an entrant failed, and the command that shows it."""
    kind, cause, _ = stop.fault
    if kind is FaultKind.SETUP or (kind is FaultKind.LOADING and entrant.yields):
        return Fault(kind, f"{entrant.name} cannot play: {cause}")
    if kind is FaultKind.LOADING:
        return Fault(kind, f"{entrant.name} failed before play: {cause}")
    if stop.key is None or kind is FaultKind.BUDGET:
        return Fault(kind, f"{entrant.name} failed: {cause}")

    [game] = games_of([(stop.key, stop.said)], challenge)
    day = f"on {stop.key}, " if challenge.days else ""
    if kind is FaultKind.ILLEGAL_GUESS:
        cause = with_advice(cause)
    message = f"{entrant.name} failed {day}{where(game.history)}: {cause}"
    if game.history and not kind.is_lack_of_time:
        message += (
            "\nIf it keeps state between moves, one game alone may not show this. Let it yield "
            "its guesses: see docs/own-solver.md."
        )
    if advise_forfeit:
        message += f"\nTo score it with such games lost, add {option('forfeit', True)}."
    return Fault(kind, message, how_to_see(entrant, challenge, stop.key, stop.round))


def forfeit_message(name: str, game: PlayedGame) -> str:
    return f'{name} forfeits "{game.secret}" {where(game.history)}: {game.forfeit}'


def all_forfeited(
    games: Sequence[PlayedGame], entrant: Entrant, challenge: Challenge, number: int, limits: Limits
) -> Fault:
    """The failure of an entrant whose first games were all forfeited."""
    first = games[0]
    assert first.forfeit
    message = (
        f"{entrant.name} failed, as it forfeited its first {counted(len(games), 'game')}. "
        f'Against "{first.secret}", {where(first.history)}: {first.forfeit}'
    )
    hint = how_to_see(entrant, challenge, first.key, number, limits.retries)
    return Fault(first.forfeit.kind, message, hint)


def stopped(entrant: Entrant, done: int, expected: int, cause: Fault) -> Fault:
    """Why an entrant has no score yet, though it keeps its games."""
    progress = f"{done:,} of {counted(expected, 'game')}"
    return Fault(cause.kind, f"{entrant.name} stopped after {progress}: {cause}")


def how_to_see(
    entrant: Entrant, challenge: Challenge, key: str, number: int = 1, retries: int = 0
) -> str:
    """A fault's hint. It is empty if the entrant is one that no command can name."""
    if not entrant.spec:
        return ""
    words = [entrant.spec]
    flags = list(as_flags(challenge.options | {"secrets": None, "sample": None, "days": None}))
    if challenge.days:
        flags.insert(0, ("--date", key))
    else:
        words.append(key)
    if number > 1:
        flags.append(("--round", str(number)))
    if entrant.yields and retries:
        flags.append(("--retries", str(retries)))
    if entrant.sandbox:
        if entrant.sandbox.memory != MEMORY:
            flags.append(("--memory", str(entrant.sandbox.memory)))
        flags.append(("--sandbox",))
    command = command_line("explain", words, flags)
    return see_with("it" if entrant.load_error else "that game", command)


def unrepeatable_message(name: str, history: History) -> str:
    return (
        f"{name} is not reproducible: asked twice {where(history)}, it answered differently. "
        "It keeps state between moves or has unseeded randomness. Work from the turn alone, "
        "sort any set that it picks from, and take random numbers from turn.rng. A solver that "
        "needs its state can yield its guesses: see docs/own-solver.md."
    )
