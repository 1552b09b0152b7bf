"""Trying an entrant where strategies tend to break."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace

from arena.game.contest import Contest, in_mode, sample, set_up
from arena.game.games import replay_games
from arena.game.rule_options import RuleOptions
from arena.lists import shipped
from arena.plugins.entrant import Entrant
from arena.plugins.sources import File
from arena.results.data import Round
from arena.tournament.failure_messages import failure_message, unrepeatable_message
from arena.tournament.rounds import RoundReport, round_task
from arena.workers.pool import Pool
from arena.workers.task import Failure

log = logging.getLogger(__name__)

_GAMES = 40
_OFF_LIST_GAMES = 8
_OWN_RULES, _OTHER_LENGTH = "the given rules", "another word length"
_REMEDIES = {
    "hard mode": "In hard mode turn.legal shrinks as letters are revealed.",
    "secrets off the list": "There, turn.candidates holds words that are not in rules.answers.",
    _OTHER_LENGTH: "Take words from the turn and their length from turn.rules.length. "
    "For a fixed first guess, use the option opener.",
}


@dataclass(frozen=True)
class Finding:
    """How one trial went. `fault` is None if it went well."""

    strategy: str
    trial: str
    fault: str | None


def check_entrant(
    entrant: Entrant, contest: Contest, pool: Pool, rehashed: Pool, timeout: float
) -> Iterator[Finding]:
    """A finding for each trial. `rehashed` has workers whose sets are in another order."""
    yield Finding(entrant.name, "loading", entrant.load_error)
    if entrant.load_error:
        return
    source = entrant.strategy.source
    is_games_file = isinstance(source, File) and not source.is_python
    trials = {_OWN_RULES: contest} if is_games_file else _trials(contest)
    tasks = [round_task(entrant, trial, 1, timeout) for trial in trials.values()]
    second_opinion = rehashed.submit(tasks[0])
    outcomes = pool.run_each(tasks)
    usual, repeated = outcomes[0], second_opinion.result()

    for (name, trial), outcome in zip(trials.items(), outcomes, strict=True):
        fault = None
        if isinstance(outcome, Failure):
            # The made-up list of another length is in no file, so no command can show its game.
            named = replace(entrant, spec="") if name == _OTHER_LENGTH else entrant
            fault = failure_message(outcome, named, trial)
            if name in _REMEDIES and isinstance(usual, RoundReport):
                fault += f"\n{_REMEDIES[name]}"
        yield Finding(entrant.name, name, fault)

    reports = [each for each in outcomes if isinstance(each, RoundReport)]
    differing = [each.unrepeatable_at for each in reports if each.unrepeatable_at is not None]
    if isinstance(usual, RoundReport):
        _warn_of_repeats(entrant.name, usual.round)
    if isinstance(usual, RoundReport) and isinstance(repeated, RoundReport):
        rules = next(iter(trials.values())).rules
        one, other = (replay_games(each.round.games, rules) for each in (usual, repeated))
        differing += [
            history for history, guess in one.items() if other.get(history, guess) != guess
        ]
    if reports:
        fault = unrepeatable_message(entrant.name, differing[0]) if differing else None
        yield Finding(entrant.name, "hidden state and unseeded randomness", fault)


def _warn_of_repeats(name: str, played: Round) -> None:
    """Playing a word twice is legal, so it is no fault, but nobody means to."""
    for secret, guesses in played.games:
        if len(set(guesses)) < len(guesses):
            log.warning(
                f'{name} plays "{max(guesses, key=guesses.count)}" more than once against '
                f'"{secret}", and lost {played.lost} of {len(played.games)} games. '
                "The words that still fit are turn.candidates; turn.legal keeps the others too."
            )
            return


def _trials(contest: Contest) -> dict[str, Contest]:
    rules, few = contest.rules, replace(contest, secrets=sample(contest.secrets, _GAMES, seed=0))
    normal = in_mode(few, hard=False)
    trials = {"normal mode": normal, "hard mode": in_mode(few, hard=True)}
    if unlisted := tuple(sorted(set(rules.guesses).difference(rules.answers))):
        trials["secrets off the list"] = replace(
            normal, secrets=sample(unlisted, _OFF_LIST_GAMES, seed=0)
        )
    length = 4 if rules.length != 4 else 3
    stems = [word[:length] for word in sample(shipped.answers("nyt"), 5 * _GAMES, seed=0)]
    return trials | {_OTHER_LENGTH: set_up(RuleOptions(answers=stems, sample=_GAMES))}
