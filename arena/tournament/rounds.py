"""One entrant against every secret, as a task."""

from dataclasses import dataclass

from arena import clock
from arena.game.contest import Contest
from arena.game.feedback import History
from arena.plugins.entrant import Entrant
from arena.results.data import Round
from arena.workers.progress import Progress
from arena.workers.task import Owner, Task


@dataclass(frozen=True)
class RoundReport:
    """A round, and what the referee noticed of chance in it."""

    round: Round
    used_rng: bool
    unrepeatable_at: History | None
    """A position that got two different answers."""

    @property
    def depends_on_chance(self) -> bool:
        return self.used_rng or self.unrepeatable_at is not None


def round_task(entrant: Entrant, contest: Contest, number: int, timeout: float) -> Task:
    return Task(owner_of(entrant), play_round, (entrant, contest, number), timeout)


def owner_of(entrant: Entrant) -> Owner:
    return entrant.strategy.source.key, f"entrant {entrant.name}"


def play_round(progress: Progress, entrant: Entrant, contest: Contest, number: int) -> RoundReport:
    # Only workers need numpy, and importing it would delay the command.
    from arena.game.turn import RandomSource, opening
    from arena.tournament.referee import find_unrepeatable, play_games

    rules, source = contest.rules, RandomSource(contest.options.seed, number)
    strategy = entrant.load()
    strategy.check_games(rules, contest.secrets)
    turn, started = opening(rules, source), clock.now()
    games, questions = play_games(strategy, turn, contest.secrets, progress.note)
    played = Round(games, round(clock.now() - started, 3))
    unrepeatable_at = find_unrepeatable(strategy, opening(rules, source), questions, progress.note)
    return RoundReport(played, source.used, unrepeatable_at)
