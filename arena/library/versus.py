"""`versus`: two entrants on the same secrets."""

from statistics import fmean
from typing import Any, Unpack

from arena.errors import ArenaError, InputError
from arena.game.challenge import Challenge
from arena.library import as_plain
from arena.library.run import Tournament
from arena.options import RunOptions, VersusOptions, checked_options
from arena.plugins.entrant import Entrant
from arena.plugins.resolving import Wanted
from arena.results.comparing import Difference, Figures
from arena.results.data import EntrantResult, consistency
from arena.results.standings import per_round
from arena.workers.pool import ProgressCallback


def versus(
    first: Wanted,
    second: Wanted,
    *,
    progress: ProgressCallback | None = None,
    **keywords: Unpack[VersusOptions],
) -> dict[str, Any]:
    """Two entrants word by word: wins, ties, losses, and the `top` words where they differ most."""
    options = dict(checked_options(VersusOptions, keywords))
    top: Any = options.pop("top")
    tournament = Tournament([first, second], checked_options(RunOptions, options))
    one, other = (tournament.rows[e.name] for e in tournament.play(progress, _require_two))
    if errors := [each.error for each in (one, other) if each.error]:
        raise ArenaError("\n".join(errors))
    return as_plain(_compare(one, other, tournament.challenge, top))


def _require_two(entrants: list[Entrant]) -> None:
    if len(entrants) != 2:
        names = ", ".join(entrant.spec or entrant.name for entrant in entrants)
        raise InputError(
            f"versus takes two different entrants, but these come to: {names}. Name two."
        )


def _compare(
    first: EntrantResult, second: EntrantResult, challenge: Challenge, top: int
) -> dict[str, Any]:
    """Everything is from the first entrant's side, and a word's score is its mean over rounds."""
    both, words = (first, second), _side_by_side(first, second)
    differing = [each for each in words if each["scores"][0] != each["scores"][1]]
    differing.sort(key=lambda each: -abs(each["scores"][0] - each["scores"][1]))
    wins = sum(each["scores"][0] < each["scores"][1] for each in differing)
    figures = [Figures(each) for each in both]
    gap = Difference(figures[0], figures[1], challenge)
    return {
        "strategies": [first.name, second.name],
        "rounds": [len(each.rounds) for each in both],
        "means": [round(fmean(each.by_round), 4) for each in figures],
        "wins": wins,
        "ties": len(words) - len(differing),
        "losses": len(differing) - wins,
        "difference": round(gap.mean, 4),
        "ci95": gap.ci95 and round(gap.ci95, 4),
        "words": differing[:top],
        "sample_ci95": gap.sample_ci95 and round(gap.sample_ci95, 4),
        "verdict": _verdict((first if gap.mean < 0 else second).name, gap),
        "forfeits": [per_round(each.forfeits, len(each.rounds)) for each in both],
        "consistent": [consistency(each, challenge) for each in both],
    }


def _side_by_side(first: EntrantResult, second: EntrantResult) -> list[dict[str, Any]]:
    """The games are from the first round. A lost one ends with the secret, one past the limit."""
    return [
        {
            "secret": one.secret,
            "scores": [round(each.scores_by_game[one.key], 4) for each in (first, second)],
            "games": [one.words, two.words],
        }
        | ({"date": one.date} if one.date else {})
        for one, two in zip(first.rounds[0].games, second.rounds[0].games, strict=True)
    ]


def _verdict(better: str, gap: Difference) -> str:
    if gap.is_exact:
        outcome = f"{better} takes fewer guesses" if gap.mean else "They take as many guesses"
        return f"{outcome}. Every secret was played and neither is random, so this is exact."
    if gap.is_more_than_luck():
        return f"{better} takes fewer guesses, by more than luck would explain."
    more = "games" if gap.is_choice_of_games and not gap.is_one_draw else "rounds"
    return f"The difference could be luck. It would take more {more} to tell them apart."
