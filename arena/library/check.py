"""`check`: trying an entrant where strategies tend to break."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from typing import Unpack

from arena.errors import CheckError
from arena.faults import Fault
from arena.game.challenge import Challenge, Days, in_mode, sample
from arena.game.challenge_setup import set_up, set_up_without_days
from arena.game.feedback import where
from arena.game.games import first_inconsistency
from arena.game.modes import Mode
from arena.library import Details, ignore
from arena.library.entering import names_of_inputs, start_workers, tell_of_folders
from arena.lists import shipped
from arena.options import CheckOptions, RuleOptions, checked_options
from arena.plugins.entrant import Entrant
from arena.plugins.resolving import Wanted
from arena.plugins.sources import is_games_file
from arena.report.remarks import HOW_TO_BE_CONSISTENT
from arena.results.data import Limits, Round
from arena.tournament import PLAY_MODULES
from arena.tournament.failure_messages import forfeit_message, how_to_see, unrepeatable_message
from arena.tournament.schedule import Schedule
from arena.tournament.tally import Recorder, Tally
from arena.tournament.transcript import transcribing
from arena.wording import counted
from arena.workers.local import LocalPool
from arena.workers.pool import Pool

log = logging.getLogger(__name__)

_GAMES = 40
_OFF_LIST_GAMES = 8
_OWN_RULES, _OTHER_LENGTH, _MADE_UP_DAYS = "the given rules", "another word length", "with a past"
_REMEDIES = {
    "hard mode": "In hard mode turn.legal shrinks as letters are revealed.",
    "strict mode": "In strict mode turn.legal holds only the words that fit every clue.",
    "secrets off the list": "There, turn.candidates holds words that are not in rules.answers. "
    "Fall back on those for --secrets, --days and live play; a plain run has no such secret.",
    _MADE_UP_DAYS: "turn.past can hold repeats, today's answer, and words that are not allowed.",
    _OTHER_LENGTH: "Take words from the turn and their length from turn.rules.length. "
    "For a fixed first guess, use the option opener.",
}


@dataclass(frozen=True)
class Finding:
    """How one trial went. `fault` is None if it went well."""

    strategy: str
    trial: str
    fault: str | None
    hint: str = ""
    """A line to follow the fault, with a command that shows it."""

    @property
    def whole_fault(self) -> str | None:
        return f"{self.fault}\n{self.hint}" if self.hint else self.fault


def check(
    entrant: Wanted, *, _details: Details[list[Finding]] = ignore, **keywords: Unpack[CheckOptions]
) -> None:
    """Try an entrant as `arena check` does, and raise an `ArenaError` that lists its faults."""
    options = checked_options(CheckOptions, keywords)
    challenge = set_up_without_days(options, "check")
    with (
        transcribing(options["transcript"], names_of_inputs([entrant], challenge)) as record,
        # A process that hashes strings differently shows up picking from a set.
        LocalPool(PLAY_MODULES, hash_seed=1) as rehashed,
        start_workers([entrant], challenge, options) as (pool, lineup),
    ):
        trials = _Trials(challenge, Limits.of(options), record, pool, rehashed)
        findings = [finding for each in lineup.entrants for finding in trials.findings(each)]
    tell_of_folders(lineup, trials.tallies)
    _details(findings)
    if faults := [f"{each.trial}: {each.whole_fault}" for each in findings if each.fault]:
        raise CheckError("\n\n".join(faults))


@dataclass
class _Trials:
    challenge: Challenge
    limits: Limits
    record: Recorder | None
    pool: Pool
    rehashed: Pool
    tallies: list[Tally] = field(default_factory=list)

    def findings(self, entrant: Entrant) -> Iterator[Finding]:
        yield Finding(entrant.name, "loading", entrant.load_error)
        if entrant.load_error:
            return
        trials = _trials(entrant, self.challenge)
        again = Tally(entrant, next(iter(trials.values())), self.limits, only_round=1)
        sitting = None if entrant.yields else again.next_sitting()
        rehashing = sitting and self.rehashed.submit(sitting)
        tallies = self._play(entrant, {n: t for n, t in trials.items() if n != _MADE_UP_DAYS})
        if _MADE_UP_DAYS in trials and any(each.used_past for each in tallies.values()):
            tallies |= self._play(entrant, {_MADE_UP_DAYS: trials[_MADE_UP_DAYS]})

        usual = next(iter(tallies.values()))
        for name in filter(tallies.__contains__, trials):
            fault = _fault(tallies[name])
            if not fault:
                yield Finding(entrant.name, name, None)
                continue
            message = fault.message
            if name in _REMEDIES and not _fault(usual):
                message += f"\n{_REMEDIES[name]}"
            yield Finding(entrant.name, name, message, fault.hint)
        if not usual.has_given_up:
            _warn_of_repeats(entrant.name, usual.rounds()[0])
            yield from _consistency(entrant, usual.rounds()[0])
        if sitting and rehashing:
            rehashing.result()
            again.finish(sitting)
            yield from _repeatability(list(tallies.values()), again)

    def _play(self, entrant: Entrant, trials: dict[str, Challenge]) -> dict[str, Tally]:
        tallies = {}
        for name, trial in trials.items():
            # Made-up lists and days are in no file, so no command can show their games.
            spec = "" if name in (_OTHER_LENGTH, _MADE_UP_DAYS) else entrant.spec
            tallies[name] = Tally(replace(entrant, spec=spec), trial, self.limits, self.record, 1)
        Schedule(self.pool, list(tallies.values())).play()
        self.tallies += tallies.values()
        return tallies


def _repeatability(tallies: list[Tally], again: Tally) -> Iterator[Finding]:
    """`again` has the first trial once more, from another process."""
    usual, scored = tallies[0], [each for each in tallies if not each.has_given_up]
    if not scored or usual.is_game_by_game:
        return
    differing = [each.unrepeatable_at for each in scored]
    if not (usual.has_given_up or again.has_given_up):
        differing.append(first_inconsistency([*usual.rounds()[0].games, *again.rounds()[0].games]))
    name, found = usual.entrant.name, [history for history in differing if history is not None]
    fault = unrepeatable_message(name, found[0]) if found else None
    yield Finding(name, "hidden state and unseeded randomness", fault)


def _fault(tally: Tally) -> Fault | None:
    if tally.has_given_up:
        return tally.error(advise_forfeit=False)
    [played], entrant = tally.rounds(), tally.entrant
    if not played.forfeited:
        return None
    first = played.forfeited[0]
    assert first.forfeit
    message = (
        f"{forfeit_message(entrant.name, first)}\n"
        f"It forfeits {len(played.forfeited)} of {counted(len(played.games), 'game')}."
    )
    hint = how_to_see(entrant, tally.challenge, first.secret, retries=tally.limits.retries)
    return Fault(first.forfeit.kind, message, hint)


def _consistency(entrant: Entrant, played: Round) -> Iterator[Finding]:
    """Inconsistent play costs a confined entry its rank. Others get a warning, as models would."""
    history = first_inconsistency(played.games)
    if history is None:
        return
    fact = f"{entrant.name} is not consistent: {where(history)}, its guess differs between games."
    if entrant.sandbox:
        fault = f"{fact} It is confined, so it would get no rank. {HOW_TO_BE_CONSISTENT}"
        yield Finding(entrant.name, "consistent play", fault)
    else:
        log.warning(f"{fact} Boards will mark its row, and a contest will not rank it.")


def _warn_of_repeats(name: str, played: Round) -> None:
    """Playing a word twice is legal, so it is no fault, but nobody means to."""
    for secret, guesses, *_ in played.games:
        if len(set(guesses)) < len(guesses):
            log.warning(
                f'{name} plays "{max(guesses, key=guesses.count)}" more than once against '
                f'"{secret}", and lost {played.lost} of {len(played.games)} games. '
                "The words that still fit are turn.candidates; turn.legal keeps the others too."
            )
            return


def _trials(entrant: Entrant, challenge: Challenge) -> dict[str, Challenge]:
    rules, few = (
        challenge.rules,
        replace(challenge, secrets=sample(challenge.secrets, _GAMES, seed=0)),
    )
    if is_games_file(entrant.source):
        return {_OWN_RULES: challenge}
    if entrant.traits.costs_money or not entrant.traits.told_rules:
        return {_OWN_RULES: few}
    normal = in_mode(few, Mode.NORMAL)
    trials = {"normal mode": normal, "hard mode": in_mode(few, Mode.HARD)}
    if rules.strict:  # only if asked, as a sound strategy need not know of this mode
        trials["strict mode"] = few
    if unlisted := tuple(sorted(set(rules.guesses).difference(rules.answers))):
        trials["secrets off the list"] = replace(
            normal, secrets=sample(unlisted, _OFF_LIST_GAMES, seed=0)
        )
    trials[_MADE_UP_DAYS] = _on_made_up_days(normal)
    length = 4 if rules.length != 4 else 3
    stems = [word[:length] for word in sample(shipped.answers("nyt"), 5 * _GAMES, seed=0)]
    return trials | {_OTHER_LENGTH: set_up(RuleOptions(answers=stems, sample=_GAMES))}


def _on_made_up_days(challenge: Challenge) -> Challenge:
    """A few days on which words return, after one whose answer is not an allowed guess."""
    words = challenge.secrets[:_OFF_LIST_GAMES]
    first, answers = date(2000, 1, 2), ["?" * challenge.rules.length, *words, *words[:2]]
    puzzles = {first + timedelta(number): word for number, word in enumerate(answers, -1)}
    return replace(challenge, secrets=words, days=Days.of(puzzles, first, date.max))
