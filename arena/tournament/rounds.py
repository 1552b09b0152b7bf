"""One entrant against every secret, as a task."""

import shlex
import time
from collections.abc import Iterable
from dataclasses import dataclass

from arena.game.contest import Contest
from arena.game.evidence import score, to_line
from arena.game.feedback import History, where
from arena.plugins.entrant import Entrant
from arena.tournament.record import Round
from arena.tournament.tasks import Failure, Slate, Task

_NOT_FOR_ONE_GAME = ("--secrets", "--sample")


@dataclass(frozen=True)
class Played:
    round: Round
    used_chance: bool
    wavered_at: History | None
    """A position that got two different answers."""


def round_task(entrant: Entrant, contest: Contest, number: int, timeout: float) -> Task:
    return Task(play_round, (entrant, contest, number), contest.rules, timeout)


def play_round(slate: Slate, entrant: Entrant, contest: Contest, number: int) -> Played:
    # Only workers need numpy, and it would delay their start.
    from arena.game.turn import Chance, opening
    from arena.tournament.referee import find_wavering, play_games

    rules, chance = contest.rules, Chance(contest.seed, number)
    player = entrant.load()
    player.vouch(rules, contest.secrets)
    started = time.perf_counter()
    games, moves, visits = play_games(player, opening(rules, chance), contest.secrets, slate.write)
    seconds = time.perf_counter() - started
    wavered_at = find_wavering(player, opening(rules, chance), moves, visits, slate.write)

    lines = [to_line(*game) for game in games.items()]
    scores = list(map(score, lines))
    lost = sum(each > rules.max_guesses for each in scores)
    return Played(Round(sum(scores), lost, round(seconds, 3), lines), chance.used, wavered_at)


def tell_failure(failure: Failure, entrant: Entrant, contest: Contest, number: int = 1) -> str:
    """Where and why an entrant failed, and the command that shows it."""
    if failure.place.secret is None:
        return f"{entrant.name} failed before play: {failure.cause}"
    message = f"{entrant.name} failed {where(failure.place.history)}: {failure.cause}"
    return message + how_to_see(entrant, contest, failure.place.secret, number)


def how_to_see(entrant: Entrant, contest: Contest, secret: str, number: int = 1) -> str:
    """A line to add to an error, unless the entrant is one that no command can name."""
    flags = [flag for flag in contest.flags if flag[0] not in _NOT_FOR_ONE_GAME]
    flags += [("--round", str(number))] * (number > 1)
    command = command_line("explain", [entrant.spec, secret], flags)
    return (
        f"\nSee {'it' if entrant.load_error else 'that game'} with: {command}"
        if entrant.spec
        else ""
    )


def tell_wavering(name: str, history: History) -> str:
    return (
        f"{name} is not reproducible: asked twice {where(history)}, it answered differently. "
        "It keeps state between moves or has unseeded randomness. Work from the turn alone, "
        "sort any set that it picks from, and take random numbers from turn.rng."
    )


def command_line(command: str, words: Iterable[str], flags: Iterable[Iterable[str]]) -> str:
    """An arena command, ready to paste into a shell."""
    words, options = list(words), [part for flag in flags for part in flag]
    dashed = any(word.startswith("-") for word in words)
    return shlex.join(
        ["arena", command, *([*options, "--", *words] if dashed else words + options)]
    )
