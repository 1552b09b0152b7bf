"""What an author is told when an entrant fails, forfeits, stops or does not repeat itself."""

from collections.abc import Sequence

from arena.command_text import command_line, see_with
from arena.game.contest import Contest
from arena.game.feedback import History, where
from arena.game.games import Game
from arena.game.rules import with_advice
from arena.messages import counted, option
from arena.options import MEMORY, as_flags
from arena.plugins.entrant import Entrant
from arena.results.data import Limits
from arena.tournament.replies import Stop, games_of


def failure_message(stop: Stop, entrant: Entrant, contest: Contest, advise_forfeit: bool) -> str:
    """Where and why an entrant failed, and the command that shows it."""
    (number, key, said), last = stop, stop.said[-1]
    if last.trouble == "limit":
        return f"{entrant.name} failed: {last.fault}"
    if last.trouble in ("loading", "setup"):
        has_begun = last.trouble == "setup" or entrant.yields
        return (
            f"{entrant.name} {'cannot play' if has_begun else 'failed before play'}: {last.fault}"
        )
    history = games_of([(key, said)], contest)[0].history
    day, cause = f"on {key}, " * bool(contest.days), last.fault or with_advice(str(last.refused))
    message = f"{entrant.name} failed {day}{where(history)}: {cause}"
    if history and not stop.is_for_time:
        message += (
            "\nIf it keeps state between moves, one game alone may not show this. Let it yield "
            "its guesses: see docs/own-solver.md."
        )
    if advise_forfeit:
        message += f"\nTo score it with such games lost, add {option('forfeit', True)}."
    return message + how_to_see(entrant, contest, key, number)


def forfeit_message(name: str, game: Game) -> str:
    return f'{name} forfeits "{game.secret}" {where(game.history)}: {game.forfeit}'


def all_forfeited_message(
    games: Sequence[Game], entrant: Entrant, contest: Contest, number: int, limits: Limits
) -> str:
    first = games[0]
    return (
        f"{entrant.name} failed, as it forfeited its first {counted(len(games), 'game')}. "
        f'Against "{first.secret}", {where(first.history)}: {first.forfeit}'
        + how_to_see(entrant, contest, first.key, number, limits.retries)
    )


def stopped_message(entrant: Entrant, done: int, expected: int, cause: str) -> str:
    return f"{entrant.name} stopped after {done:,} of {counted(expected, 'game')}: {cause}"


def how_to_see(
    entrant: Entrant, contest: Contest, key: str, number: int = 1, retries: int = 0
) -> str:
    """A line to add to an error, unless the entrant is one that no command can name."""
    if not entrant.spec:
        return ""
    # The order of play seeds a generator, and that depends on the secrets.
    yields, options = entrant.yields, contest.options
    options = options if yields else options | {"secrets": None, "sample": None}
    words, flags = [entrant.spec, key], as_flags(options | {"days": None})
    if contest.days:
        words, flags = [entrant.spec], (("--date", key), *flags)
    flags += (("--round", str(number)),) * (number > 1)
    flags += (("--retries", str(retries)),) * (yields and retries > 0)
    if sandbox := entrant.sandbox:
        flags += (("--memory", str(sandbox.memory)),) * (sandbox.memory != MEMORY)
        flags += (("--sandbox",),)
    command = command_line("explain", words, flags)
    return "\n" + see_with("it" if entrant.load_error else "that game", command)


def unrepeatable_message(name: str, history: History) -> str:
    return (
        f"{name} is not reproducible: asked twice {where(history)}, it answered differently. "
        "It keeps state between moves or has unseeded randomness. Work from the turn alone, "
        "sort any set that it picks from, and take random numbers from turn.rng. A solver that "
        "needs its state can yield its guesses: see docs/own-solver.md."
    )
