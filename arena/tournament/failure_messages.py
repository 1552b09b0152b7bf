"""What an author is told when an entrant fails, or does not repeat itself."""

from dataclasses import replace

from arena.game.contest import Contest
from arena.game.feedback import History, where
from arena.messages import command_line
from arena.plugins.entrant import Entrant
from arena.workers.task import Failure


def failure_message(failure: Failure, entrant: Entrant, contest: Contest, number: int = 1) -> str:
    """Where and why an entrant failed, and the command that shows it."""
    if failure.position is None:
        return f"{entrant.name} failed before play: {failure.cause}"
    history, secret = failure.position
    message = f"{entrant.name} failed {where(history)}: {failure.cause}"
    return message + how_to_see(entrant, contest, secret, number)


def how_to_see(entrant: Entrant, contest: Contest, secret: str, number: int = 1) -> str:
    """A line to add to an error, unless the entrant is one that no command can name."""
    if not entrant.spec:
        return ""
    flags = replace(contest.options, secrets=None, sample=None).as_flags()
    flags += (("--round", str(number)),) * (number > 1)
    command = command_line("explain", [entrant.spec, secret], flags)
    return f"\nSee {'it' if entrant.load_error else 'that game'} with: {command}"


def unrepeatable_message(name: str, history: History) -> str:
    return (
        f"{name} is not reproducible: asked twice {where(history)}, it answered differently. "
        "It keeps state between moves or has unseeded randomness. Work from the turn alone, "
        "sort any set that it picks from, and take random numbers from turn.rng."
    )
