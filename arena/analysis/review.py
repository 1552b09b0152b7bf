"""The work of `review`: getting one round of an entrant, and summing up the verdict on it.

A function's whole round is judged by tree_review.py, and any other round by move_review.py.
"""

from statistics import fmean
from typing import NamedTuple, NotRequired, TypedDict

from msgspec.structs import replace

from arena.analysis.judging import Judge, JudgedMoveDict, RoundVerdict
from arena.analysis.move_review import judge_moves
from arena.analysis.stored_rows import stored_row
from arena.analysis.tree_review import TreeReview
from arena.challenges.challenge import Challenge
from arena.challenges.from_options import set_up_without_days
from arena.errors import ArenaError, InputError
from arena.options import ReviewOptions
from arena.plugins.selection import EntrantArgument
from arena.results.data import EntrantResult, ResultData, Round
from arena.results.entrant_limits import Limits
from arena.results.intervals import UNLIMITED, half_width_of_costs
from arena.search.cost import lost_and_total
from arena.tournament.paid_games import save_if_paid_for
from arena.tournament.penalties import why_given_up
from arena.tournament.preparation import input_names, pool_and_selection
from arena.tournament.rows import row_of
from arena.tournament.schedule import Schedule
from arena.tournament.scorecard import Scorecard
from arena.tournament.transcript import open_transcript
from arena.wording import counted
from arena.workers.pool import ProgressCallback

_DECIMALS = 4


class ReviewDict(TypedDict):
    """What `arena.review` returns. The last four keys are there if it judged move by move."""

    strategy: str
    round: int
    total: int
    lost: int
    optimum: int
    optimum_lost: int
    proven: bool
    proven_after_opener: bool
    positions: list[JudgedMoveDict]
    notes: list[str]
    moves: NotRequired[int]
    regret_per_move: NotRequired[float]
    regret_per_game: NotRequired[float]
    regret_per_game_ci95: NotRequired[float | None]


class _RoundUnderReview(NamedTuple):
    """One round of one row, with the challenge that it was played on."""

    row: EntrantResult
    number: int
    played: Round
    challenge: Challenge

    @property
    def is_complete(self) -> bool:
        """Whether the round has a game for every secret or day of the challenge."""
        return len(self.played.games) == len(self.challenge.secret_by_key)


def play_and_review(
    wanted: EntrantArgument, options: ReviewOptions, progress: ProgressCallback
) -> ReviewDict:
    """Have an entrant play the one round that the options name, and review that.

    A review lists the moves that give guesses away against best play. It raises `ArenaError` if the
    entrant fails.
    """
    challenge = set_up_without_days(options, "review")
    number = options["round"]
    with (
        open_transcript(options["transcript"], input_names([wanted], challenge)) as transcript,
        pool_and_selection([wanted], challenge, options) as (pool, selection),
    ):
        entrant = selection.single_entrant(wanted)
        limits = replace(Limits.of(options), rounds=1)
        card = Scorecard(entrant, challenge, limits, transcript, only_round=number)
        judge = Judge(pool, options["timeout"] or 0, progress)
        tree_review = TreeReview(challenge, judge)
        if not (card.plays_by_game or card.has_given_up):
            tree_review.start_early()

        schedule = Schedule(pool, [card])
        pool.on_tick = lambda: progress(*schedule.progress())
        try:
            schedule.play()
        finally:
            save_if_paid_for([card])
        if error := why_given_up(card):
            raise ArenaError(str(error))

        subject = _RoundUnderReview(row_of(card), number, card.round(number), challenge)
        return _review(subject, judge, tree_review)


def review_stored(
    name: str, result: ResultData, options: ReviewOptions, progress: ProgressCallback
) -> ReviewDict:
    """Review a round of the result's row with this name. No plugin runs."""
    row = stored_row(name, result, options)
    played = row.round(options["round"])
    if not played.games:
        raise InputError(f"{row.name} finished no game of that round. {row.error}")

    subject = _RoundUnderReview(row, options["round"], played, result.challenge)
    # No entrant is selected: the workers only search for best play.
    with pool_and_selection([], result.challenge, options) as (pool, _):
        judge = Judge(pool, options["timeout"] or 0, progress)
        return _review(subject, judge, TreeReview(result.challenge, judge))


def _review(subject: _RoundUnderReview, judge: Judge, tree_review: TreeReview) -> ReviewDict:
    """Review a round against best play: as one decision tree if it is one, else move by move.

    Only a function's complete round without forfeits is a tree. A generator, or any entrant on real
    days, may play one position differently in different games.
    """
    is_tree = not (subject.row.game_by_game or subject.played.forfeited or subject.challenge.days)
    if is_tree and subject.is_complete:
        return _review_as_tree(subject, tree_review)
    return _review_move_by_move(subject, judge)


def _review_as_tree(subject: _RoundUnderReview, tree_review: TreeReview) -> ReviewDict:
    """Review a function's whole round as a decision tree, judging each position once.

    Together, its mistakes account for the whole gap between its total of guesses and best play's.
    The `notes` are caveats to print below the review.
    """
    challenge = subject.challenge
    verdict = tree_review.verdict_on(subject.played.games)
    notes = []
    is_random = subject.row.chance != "none"
    if is_random:
        notes.append(
            f"It is random, so this counts round {subject.number} of seed {subject.row.seed} alone."
        )
    if challenge.secrets != challenge.rules.answers:
        notes.append("Best play was told which secrets are played; the strategy was not.")
    return _summary(subject, verdict, notes)


def _review_move_by_move(subject: _RoundUnderReview, judge: Judge) -> ReviewDict:
    """Review games that form no whole decision tree, by setting each move beside the best one.

    The review also has the mean regret: the guesses given away against best play, averaged over the
    candidates, which takes out the luck of the secrets. The `notes` are caveats for the reader.
    """
    games = subject.played.games
    rules = subject.challenge.rules
    verdicts = judge_moves(games, rules, judge)
    notes = ["A position's regret is summed over its words, as if each had been the secret."]
    if not subject.is_complete:
        notes.append(f"It is unfinished, so this counts its {counted(len(games), 'game')} alone.")

    regrets = verdicts.regret_by_game
    # The mean has a 95% interval only if some answers were not played.
    is_sample = len(games) < len(rules.answers)
    ci95 = half_width_of_costs(regrets, UNLIMITED) if is_sample else None

    review = _summary(subject, verdicts.round, notes)
    review["moves"] = verdicts.move_count
    review["regret_per_move"] = round(sum(regrets) / verdicts.move_count, _DECIMALS)
    review["regret_per_game"] = round(fmean(regrets), _DECIMALS)
    review["regret_per_game_ci95"] = None if ci95 is None else round(ci95, _DECIMALS)
    return review


def _summary(subject: _RoundUnderReview, verdict: RoundVerdict, notes: list[str]) -> ReviewDict:
    """What every review has: the totals beside best play's, and the mistakes, worst first.

    `notes` are the caveats to print below the review. Those on lost games and on unproven positions
    are added to that list. A mistake's regret is the guesses that it gives away against best play,
    summed over the candidates.
    """
    if subject.played.lost:
        notes.append(
            f"A lost game counts as {subject.challenge.rules.max_guesses + 1}. Best play avoids "
            "losses first, even at the price of guesses, so a regret can be negative."
        )
    # `unproven` has the histories at which best play is only the best found. () is the opening.
    is_proven_after_opener = all(history == () for history in verdict.unproven)
    if not is_proven_after_opener:
        notes.append("Some positions were too big for a proof. There, best play is the best found.")
    elif verdict.unproven:
        notes.append("Best play is proven after the first guess. The opener is the best found.")

    worst_first = sorted(
        verdict.mistakes,
        key=lambda mistake: (-mistake.regret, -mistake.extra_losses, mistake.history),
    )
    optimum_lost, optimum = lost_and_total(verdict.best_cost)
    return {
        "strategy": subject.row.name,
        "round": subject.number,
        "total": subject.played.total,
        "lost": subject.played.lost,
        "optimum": optimum,
        "optimum_lost": optimum_lost,
        "proven": not verdict.unproven,
        "proven_after_opener": is_proven_after_opener,
        "positions": [mistake.as_dict() for mistake in worst_first],
        "notes": notes,
    }
