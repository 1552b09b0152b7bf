"""The work of `check`: playing an entrant's trials, and finding the faults in them."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from arena.analysis.trials import Trial, trials_for
from arena.challenges.challenge import Challenge
from arena.challenges.from_options import set_up_without_days
from arena.faults import Fault
from arena.game.feedback import describe_position
from arena.game.games import first_inconsistency
from arena.matches import WORKER_MODULES
from arena.options import CheckOptions
from arena.plugins.entrant import Entrant
from arena.plugins.selection import EntrantArgument
from arena.report.remarks import HOW_TO_BE_CONSISTENT
from arena.results.data import Round
from arena.results.entrant_limits import Limits
from arena.tournament.failure_messages import explain_hint, forfeit_message, unrepeatable_message
from arena.tournament.penalties import why_given_up
from arena.tournament.preparation import input_names, log_unentered_files, pool_and_selection
from arena.tournament.schedule import MatchQueue, Schedule
from arena.tournament.scorecard import Scorecard
from arena.tournament.transcript import Transcript, open_transcript
from arena.wording import counted
from arena.workers.local import LocalPool
from arena.workers.pool import Pool

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Finding:
    """How one entrant did in one trial. `fault` is None if all went well."""

    strategy: str
    trial: str
    fault: str | None
    hint: str = ""
    """A line to follow the fault, with a command that shows it."""

    @property
    def fault_and_hint(self) -> str | None:
        """The fault, followed by any hint at a command that shows it. None if all went well."""
        return f"{self.fault}\n{self.hint}" if self.hint else self.fault


def check_entrants(wanted: EntrantArgument, options: CheckOptions) -> list[Finding]:
    """Put each entrant that `wanted` names through its trials, and say how each trial went.

    A second pool hashes strings with another seed, so its sets have another order. That exposes a
    function whose guess depends on the order of a set.
    """
    challenge = set_up_without_days(options, "check")
    with (
        open_transcript(options["transcript"], input_names([wanted], challenge)) as transcript,
        LocalPool(WORKER_MODULES, hash_seed=1) as rehashed_pool,
    ):
        rehashed_pool.start_servers()  # now, so that it loads while the other pool does
        with pool_and_selection([wanted], challenge, options) as (pool, selection):
            checker = _Checker(challenge, Limits.of(options), transcript, pool, rehashed_pool)
            findings: list[Finding] = []
            for entrant in selection.entrants:
                findings += checker.check(entrant)
    # If a folder was entered, say which of its files were helpers or were skipped.
    log_unentered_files(selection, checker.scorecards)
    return findings


class _Checker:
    """Plays entrants' trials, and finds the faults in them."""

    def __init__(
        self,
        challenge: Challenge,
        limits: Limits,
        transcript: Transcript | None,
        pool: Pool,
        rehashed_pool: Pool,
    ) -> None:
        """Get ready to play trials that are made from the user's `challenge`, on `pool`.

        `limits` bound each entrant's time, memory and retries, and `transcript` logs its replies.
        `rehashed_pool` has another hash seed, so a function that picks from a set plays other games
        there, and is found out.
        """
        self._challenge = challenge
        self._limits = limits
        self._transcript = transcript
        self._pool = pool
        self._rehashed_pool = rehashed_pool
        self.scorecards: list[Scorecard] = []
        """Those of every trial so far."""

    def check(self, entrant: Entrant) -> Iterator[Finding]:
        """The findings on one entrant: its loading, each trial, and whether its play repeats."""
        yield Finding(entrant.name, "loading", entrant.load_error)
        if entrant.load_error:
            return
        trials = trials_for(entrant, self._challenge)

        # A function plays its first trial on the pool with another hash seed too, at the same
        # time. If the two sets of games differ, it has hidden state or depends on a set's order.
        rerun = MatchQueue(Scorecard(entrant, trials[0].challenge, self._limits, only_round=1))
        rerun_match = None if entrant.yields else rerun.next_match()  # a generator gets none
        rerun_done = self._rehashed_pool.submit(rerun_match) if rerun_match else None

        # Trials that give it earlier days' answers are played only if it reads `turn.past`.
        cards = self._play(entrant, [trial for trial in trials if not trial.tests_the_past])
        if any(card.used_past for card in cards.values()):
            cards |= self._play(entrant, [trial for trial in trials if trial.tests_the_past])

        first_card = cards[trials[0].name]
        for trial in trials:
            if trial.name in cards:
                yield _finding_of_trial(trial, cards[trial.name], first_card)
        if not first_card.has_given_up:
            _warn_of_repeated_guesses(entrant.name, first_card.round(1))
            yield from _findings_on_consistency(entrant, first_card.round(1))
        if rerun_match and rerun_done:
            rerun_done.result()  # waits for the match to end
            rerun.finish(rerun_match)  # puts its games on `rerun.card`
            yield from _findings_on_hidden_state(list(cards.values()), rerun.card)

    def _play(self, entrant: Entrant, trials: Iterable[Trial]) -> dict[str, Scorecard]:
        """Play one round of each trial, and return the scorecards by the trials' names.

        The scorecards are also added to `self.scorecards`.
        """
        cards = {}
        for trial in trials:
            # No command could show a game on made-up words or days. Clearing the spec keeps a
            # fault's message from suggesting one.
            entered = replace(entrant, spec="") if trial.is_made_up else entrant
            cards[trial.name] = Scorecard(
                entered, trial.challenge, self._limits, self._transcript, only_round=1
            )
        Schedule(self._pool, list(cards.values())).play()
        self.scorecards += cards.values()
        return cards


def _finding_of_trial(trial: Trial, card: Scorecard, first_card: Scorecard) -> Finding:
    """The finding on one trial, from its scorecard `card`.

    `first_card` is that of the plainest trial. The trial's advice is added only if the entrant
    passed that one, since otherwise the fault is not peculiar to this trial.
    """
    name = card.entrant.name
    fault = _fault_in(card)
    if not fault:
        return Finding(name, trial.name, None)
    message = fault.message
    if trial.remedy and not _fault_in(first_card):
        message += f"\n{trial.remedy}"
    return Finding(name, trial.name, message, fault.hint)


def _fault_in(card: Scorecard) -> Fault | None:
    """What went wrong in a trial: why the entrant gave up, or else its first forfeit, or None."""
    if card.has_given_up:  # a fault ended its play; the message must not suggest --forfeit
        return why_given_up(card, advise_forfeit=False)
    played = card.round(1)
    if not played.forfeited:
        return None
    first = played.forfeited[0]
    assert first.forfeit
    message = (
        f"{forfeit_message(card.entrant.name, first)}\n"
        f"It forfeits {len(played.forfeited)} of {counted(len(played.games), 'game')}."
    )
    hint = explain_hint(card.entrant, card.challenge, first.secret, retries=card.limits.retries)
    return Fault(first.forfeit.kind, message, hint)


def _findings_on_hidden_state(cards: Sequence[Scorecard], rerun: Scorecard) -> Iterator[Finding]:
    """Yield a finding on whether a function always gave one position the same reply.

    `cards` are the scorecards of its trials, and `rerun` has the first trial once more, from
    another process. Nothing is yielded if no trial was completed, or if the rounds are not decision
    trees. Those of a generator, which may keep state, and of a file of games are not.
    """
    first_card = cards[0]
    completed = [card for card in cards if not card.has_given_up]
    if not completed or not first_card.rounds_are_trees:
        return
    # Each is a position that got two different replies, or None if there was no such position.
    suspects = [card.unrepeatable_at for card in completed]
    if not (first_card.has_given_up or rerun.has_given_up):
        suspects.append(first_inconsistency([*first_card.round(1).games, *rerun.round(1).games]))

    entrant = first_card.entrant
    positions = [history for history in suspects if history is not None]
    fault = unrepeatable_message(entrant, positions[0]) if positions else None
    yield Finding(entrant.name, "hidden state and unseeded randomness", fault)


def _findings_on_consistency(entrant: Entrant, played: Round) -> Iterator[Finding]:
    """A fault if a confined entry's games are not consistent, since that costs it its rank.

    A trusted entrant gets only a warning: it may be a language model, which is seldom consistent.
    """
    history = first_inconsistency(played.games)
    if history is None:
        return
    position = describe_position(history)
    fact = f"{entrant.name} is not consistent: {position}, its guess differs between games."
    if entrant.sandbox:  # it is confined
        fault = f"{fact} It is confined, so it would get no rank. {HOW_TO_BE_CONSISTENT}"
        yield Finding(entrant.name, "consistent play", fault)
    else:
        log.warning(f"{fact} Boards will mark its row, and a contest will not rank it.")


def _warn_of_repeated_guesses(name: str, played: Round) -> None:
    """Warn of the first game in which a word was played twice."""
    for game in played.games:
        if game.repeated_guess:
            log.warning(
                f'{name} plays "{game.repeated_guess}" more than once against '
                f'"{game.secret}", and lost {played.lost} of {len(played.games)} games. '
                "The words that still fit are turn.candidates; turn.legal keeps the others too."
            )
            return
