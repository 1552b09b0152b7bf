"""`versus`: two entrants on the same secrets."""

from itertools import cycle
from statistics import fmean
from typing import Any, Unpack

from arena.errors import ArenaError, InputError
from arena.game.contest import Contest
from arena.library import as_plain
from arena.library.run import Tournament
from arena.options import RunOptions, VersusOptions, settled
from arena.plugins.entrant import Entrant
from arena.plugins.resolving import Wanted
from arena.results.data import EntrantResult, consistency
from arena.results.intervals import combined, half_width, is_choice_of_games, paired_ci95
from arena.results.standings import per_round
from arena.workers.pool import ProgressCallback

# With five words or fewer, even winning them all is not significant at 5%, by a sign test.
_FEWEST_TELLING_WORDS = 6


def versus(
    first: Wanted,
    second: Wanted,
    *,
    progress: ProgressCallback | None = None,
    **keywords: Unpack[VersusOptions],
) -> dict[str, Any]:
    """Two entrants word by word: wins, ties, losses, and the `top` words where they differ most."""
    options = dict(settled(VersusOptions, keywords))
    top: Any = options.pop("top")
    tournament = Tournament([first, second], settled(RunOptions, options))
    one, other = (tournament.rows[e.name] for e in tournament.play(progress, _require_two))
    if errors := [each.error for each in (one, other) if each.error]:
        raise ArenaError("\n".join(errors))
    return as_plain(_compare(one, other, tournament.contest, top))


def _require_two(entrants: list[Entrant]) -> None:
    if len(entrants) != 2:
        names = ", ".join(entrant.spec or entrant.name for entrant in entrants)
        raise InputError(
            f"versus takes two different entrants, but these come to: {names}. Name two."
        )


def _compare(
    first: EntrantResult, second: EntrantResult, contest: Contest, top: int
) -> dict[str, Any]:
    """Everything is from the first entrant's side, and a word's score is its mean over rounds."""
    both, words = (first, second), _side_by_side(first, second)
    differing = [each for each in words if each["scores"][0] != each["scores"][1]]
    differing.sort(key=lambda each: -abs(each["scores"][0] - each["scores"][1]))
    wins = sum(each["scores"][0] < each["scores"][1] for each in differing)
    ours, theirs = ([fmean(g.score for g in one.games) for one in each.rounds] for each in both)
    # Rounds are paired, and the one round of an entrant without chance stands for all.
    pairs = zip(range(max(len(ours), len(theirs))), cycle(ours), cycle(theirs))
    differences = [mine - other for _, mine, other in pairs]
    difference, spread = fmean(differences), half_width(differences)
    is_one_draw = any(map(_is_one_draw, both))
    sample_spread = None if is_one_draw else paired_ci95(first, second, contest)
    consistent = [consistency(each, contest) for each in both]
    luck = None if is_one_draw else combined(spread, sample_spread, False not in consistent)
    return {
        "strategies": [first.name, second.name],
        "rounds": [len(ours), len(theirs)],
        "means": [round(fmean(ours), 4), round(fmean(theirs), 4)],
        "wins": wins,
        "ties": len(words) - len(differing),
        "losses": len(differing) - wins,
        "difference": round(difference, 4),
        "ci95": spread and round(spread, 4),
        "words": differing[:top],
        "sample_ci95": sample_spread and round(sample_spread, 4),
        "verdict": _verdict(first, second, contest, difference, len(differing), luck),
        "forfeits": [per_round(each.forfeits, len(each.rounds)) for each in both],
        "consistent": consistent,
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


def _is_one_draw(entrant: EntrantResult) -> bool:
    """The games of a random function's round share their opener, so one round shows no spread."""
    return entrant.chance != "none" and not entrant.game_by_game and len(entrant.rounds) == 1


def _verdict(
    first: EntrantResult,
    second: EntrantResult,
    contest: Contest,
    difference: float,
    differing_words: int,
    luck: float | None,
) -> str:
    better = first.name if difference < 0 else second.name
    is_choice = is_choice_of_games([first, second], contest)
    if not is_choice and first.chance == second.chance == "none":
        outcome = f"{better} takes fewer guesses" if difference else "They take as many guesses"
        return f"{outcome}. Every secret was played and neither uses chance, so this is exact."
    is_enough = not is_choice or differing_words >= _FEWEST_TELLING_WORDS
    if luck is not None and abs(difference) > luck and is_enough:
        return f"{better} takes fewer guesses, by more than luck would explain."
    more = "games" if is_choice and not any(map(_is_one_draw, (first, second))) else "rounds"
    return f"The difference could be luck. It would take more {more} to tell them apart."
