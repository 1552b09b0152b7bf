"""Trying an entrant where strategies tend to break."""

import logging
import random
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace

from arena.game.contest import Contest, set_up
from arena.game.evidence import replay_games, to_games
from arena.game.rules import make_rules
from arena.lists import shipped
from arena.lists.shipped import Words
from arena.plugins.entrant import Entrant
from arena.plugins.sources import File
from arena.tournament.local import LocalWorkers
from arena.tournament.pool import Pool
from arena.tournament.rounds import Played, round_task, tell_failure, tell_wavering
from arena.tournament.tasks import Failure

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
    strategy: str
    trial: str
    fault: str | None


def check_entrants(pool: Pool, entrants: list[Entrant], contest: Contest) -> Iterator[Finding]:
    for entrant in entrants:
        yield Finding(entrant.name, "loading", entrant.load_error)
        if not entrant.load_error:
            yield from _check(pool, entrant, contest)


def _check(pool: Pool, entrant: Entrant, contest: Contest) -> Iterator[Finding]:
    source = entrant.offer.source
    is_recording = isinstance(source, File) and not source.is_python
    trials = {_OWN_RULES: contest} if is_recording else _trials(contest)
    first = next(iter(trials))
    jobs = ((name, round_task(entrant, trial, 1, pool.timeout)) for name, trial in trials.items())
    # A process that hashes strings differently shows up picking from a set.
    with closing(LocalWorkers(1, hash_seed=1)) as elsewhere:
        second_opinion = elsewhere.submit(round_task(entrant, trials[first], 1, pool.timeout))
        results = dict(pool.drain(lambda: next(jobs, None)))
        repeated = second_opinion.result()

    for name, trial in trials.items():
        fault = None
        if isinstance(result := results[name], Failure):
            # The made-up list of another length is in no file, so no command can show its game.
            named = replace(entrant, spec="") if name == _OTHER_LENGTH else entrant
            fault = tell_failure(result, named, trial)
            if name in _REMEDIES and isinstance(results[first], Played):
                fault += f"\n{_REMEDIES[name]}"
        yield Finding(entrant.name, name, fault)

    if isinstance(usual := results[first], Played):
        _warn_of_repeats(entrant.name, usual, trials[first])
    played = [result for result in results.values() if isinstance(result, Played)]
    wavered = [each.wavered_at for each in played if each.wavered_at is not None]
    if isinstance(results[first], Played) and isinstance(repeated, Played):
        rules = trials[first].rules
        one, other = (
            replay_games(to_games(each.round.games, rules.max_guesses), rules)
            for each in (results[first], repeated)
        )
        wavered += [history for history in one if other.get(history, one[history]) != one[history]]
    if played:
        fault = tell_wavering(entrant.name, wavered[0]) if wavered else None
        yield Finding(entrant.name, "hidden state and unseeded randomness", fault)


def _warn_of_repeats(name: str, played: Played, contest: Contest) -> None:
    """Playing a word twice is legal, so it is no fault, but nobody means to."""
    for secret, guesses in to_games(played.round.games, contest.rules.max_guesses).items():
        if len(set(guesses)) < len(guesses):
            log.warning(
                f'{name} plays "{max(guesses, key=guesses.count)}" more than once against '
                f'"{secret}", and lost {played.round.lost} of {len(contest.secrets)} games. '
                "The words that still fit are turn.candidates; turn.legal keeps the others too."
            )
            return


def _trials(contest: Contest) -> dict[str, Contest]:
    rules = contest.rules
    flags = tuple(flag for flag in contest.flags if flag != ("--hard",))
    normal, hard = (
        replace(
            contest,
            rules=make_rules(rules.answers, rules.guesses, mode, rules.max_guesses),
            secrets=_some(contest.secrets, _GAMES),
            flags=(*flags, ("--hard",)) if mode else flags,
        )
        for mode in (False, True)
    )
    trials = {"normal mode": normal, "hard mode": hard}
    if unlisted := tuple(sorted(set(rules.guesses).difference(rules.answers))):
        trials["secrets off the list"] = replace(normal, secrets=_some(unlisted, _OFF_LIST_GAMES))
    length = 4 if rules.length != 4 else 3
    stems = [word[:length] for word in _some(shipped.answers("nyt"), 5 * _GAMES)]
    return trials | {_OTHER_LENGTH: set_up(answers=stems, sample=_GAMES)}


def _some(words: Words, count: int) -> Words:
    return tuple(sorted(random.Random(0).sample(words, min(count, len(words)))))
