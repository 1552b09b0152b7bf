"""What stands under a leaderboard: its marks, intervals, limits, forfeits and commands."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import asdict, replace

from arena.command_text import command_line, see_with
from arena.game.feedback import describe_position
from arena.game.games import PlayedGame, first_inconsistency, guesses_after
from arena.options import RANK, TIMEOUT, Flags, RefereeOptions, as_flags
from arena.results.data import EntrantResult, Limits, ResultData
from arena.results.standings import Row
from arena.wording import counted, shortened

HOW_TO_BE_CONSISTENT = (
    "Take random numbers from turn.rng, or seed them with a constant as each game begins, and keep "
    "no state from one game to the next."
)

_MARKS = {
    "*": "Not reproducible: it keeps hidden state or has unseeded randomness.",
    "†": "Not consistent: one history got different guesses in different games. So its games "
    "cannot show that it did not know the secret, and another run may score differently.",
    "!": "Not confined, unlike other entries: it could read the secrets, and the others' code.",
}
_CONFINED = (
    "Confined entries could read only their own folders. They had no network and almost no "
    "environment variables, and what they wrote was thrown away. For your own code, add "
    "--no-sandbox."
)
_CAUSES_SHOWN = 3
_CAUSE_LENGTH = 300
_COUNTS_LENGTH = 1000


class Remark(NamedTuple):
    """A sentence under the table."""

    text: str
    hint: str = ""
    """A line to follow it, which ends in a command."""


def marks_of(rows: Sequence[Row], entrants: Sequence[EntrantResult]) -> dict[str, str]:
    """Each row's marks, by its name."""
    is_any_confined = any(each.sandboxed for each in entrants)
    loose = {each.name for each in entrants if not (each.sandboxed or _is_ours(each))}
    return {
        row["strategy"]: (
            "†" if row["consistent"] is False else "*" * (row["chance"] == "unseeded")
        )
        + "!" * (is_any_confined and row["strategy"] in loose)
        for row in rows
    }


def on_marks(used: str) -> list[str]:
    return [f"{mark} {meaning}" for mark, meaning in _MARKS.items() if mark in used]


def on_intervals(rows: Sequence[Row]) -> list[str]:
    rounds = " or ".join(map(str, sorted({r["rounds"] for r in rows if r["ci95"] is not None})))
    is_sampled = any(row["sample_ci95"] is not None for row in rows)
    of_games = " for the luck of which games were played" * is_sampled
    of_rounds = rounds and f" Random strategies play {rounds} rounds; lost and time are per round."
    return [f"± is a 95% interval{of_games}.{of_rounds}"] if of_games or of_rounds else []


def on_ranks(rows: Sequence[Row]) -> list[str]:
    is_in_doubt = any(len(set(row["rank_range"] or ())) > 1 for row in rows)
    return ["Ranks in doubt show as a range: luck could explain any place in it."] * is_in_doubt


def on_confinement(entrants: Sequence[EntrantResult]) -> list[str]:
    return [_CONFINED] if any(each.sandboxed for each in entrants) else []


def on_limits(entrants: Sequence[EntrantResult]) -> list[str]:
    """Who was held to other limits than the usual ones."""
    names = defaultdict[str, list[str]](list)
    for entrant in entrants:
        names[" ".join(map(" ".join, limit_flags(entrant.limits)))].append(entrant.name)
    return [
        f"{'All' if len(names) == 1 else ', '.join(those)} played with {flags}."
        for flags, those in names.items()
        if flags
    ]


def on_skipped(skipped: Mapping[str, str], most: int | None = None) -> list[str]:
    """A sentence for each reason, with at most so many names."""
    names = defaultdict[str, list[str]](list)
    for name, reason in skipped.items():
        names[reason].append(name)
    return [
        f"Skipped, as {reason}: {', '.join(those[:most])}"
        + f" and {len(those) - len(those[:most]):,} more" * (len(those) > len(those[:most]))
        for reason, those in names.items()
    ]


def on_unplayed(names: Sequence[str]) -> list[str]:
    return [f"The run was stopped before these had a game: {', '.join(names)}"] * bool(names)


def on_barred(entrant: EntrantResult, may_show_games: bool) -> Remark:
    """Why a confined entry has no rank, with a position that got two guesses."""
    evidence = "one history got different guesses"
    for played in entrant.rounds if may_show_games else ():
        history = first_inconsistency(played.games)
        if history is not None:
            one, other, *_ = guesses_after(history, played.games)
            evidence = f'{describe_position(history)}, it played both "{one}" and "{other}"'
            break
    return Remark(
        f"{entrant.name} has no rank, as it is confined and not consistent: {evidence}. "
        f"{HOW_TO_BE_CONSISTENT}"
    )


def on_row(row: Row, entrant: EntrantResult) -> list[Remark]:
    """Why the entrant forfeited, and what its notes add up to."""
    notes = dict(row["notes"] or {})
    sentences = _on_proofs(row, notes.pop("unproven", 0), notes.pop("unproven_losses", 0))
    if (dollars := notes.pop("cost_usd", None)) is not None:
        sentences.append(f"{entrant.name} cost ${dollars:,.{2 if dollars >= 1 else 4}f} in all.")
    if notes:
        counts = "; ".join(f"{name} {round(value, 3):,}" for name, value in notes.items())
        sentences.append(f"{entrant.name} counted, in all: {shortened(counts, _COUNTS_LENGTH)}.")
    forfeits = _on_forfeits(entrant) if row["forfeits"] else []
    return [*forfeits, *map(Remark, sentences)]


def _on_proofs(row: Row, moves: float, opener: float) -> list[str]:
    """What a search left open, by its own notes."""
    places = []
    if moves:
        places.append(f"in {counted(round(moves), 'position')} after its first move")
    if opener and row["lost"]:
        places.append("at its opener, so another opener may lose fewer games")
    if not places:
        return []
    remark = f"{row['strategy']} stopped short of a proof {', and '.join(places)}."
    effort = (row["options"] or {}).get("effort")
    if isinstance(effort, int | float) and effort < math.inf:
        remark += f" Let it search longer with the option effort={max(10 * effort, 1):g}."
    return [remark]


def _on_forfeits(entrant: EntrantResult) -> list[Remark]:
    """The commonest causes. A cause that names a word or an output is counted by itself."""
    by_cause = defaultdict[str, list[PlayedGame]](list)
    for game in (game for played in entrant.rounds for game in played.forfeited):
        by_cause[str(game.forfeit)].append(game)
    commonest = sorted(by_cause.items(), key=lambda each: -len(each[1]))[:_CAUSES_SHOWN]
    sentences = [
        f'{entrant.name} forfeited "{games[0].secret}"'
        + (f" on {games[0].date}" if games[0].date else "")
        + f" and {len(games) - 1:,} more" * (len(games) > 1)
        + f": {shortened(' '.join(cause.split()), _CAUSE_LENGTH)}"
        for cause, games in commonest
    ]
    remarks = list(map(Remark, sentences))
    count = sum(map(len, by_cause.values()))
    if count > len(remarks):
        export = command_line("export", ["RESULT", entrant.name], [("--format", "csv")])
        hint = see_with(f"the causes of all {counted(count, 'forfeit')}", export)
        remarks[-1] = Remark(sentences[-1], hint)
    return remarks


def commands_for(data: ResultData, rank: str) -> list[str]:
    """One command, unless the result mixes seeds, numbers of rounds or limits."""
    entrants = [entrant for entrant in data.entrants if entrant.spec]
    seeded = [entrant for entrant in entrants if _heeds_seed(entrant)] or entrants
    is_any_confined = any(entrant.sandboxed for entrant in entrants)
    runs: dict[Flags, list[EntrantResult]] = defaultdict(list)
    for entrant in entrants:
        deciding = entrant if _heeds_seed(entrant) else seeded[0]
        rounds = deciding.limits.rounds if _heeds_seed(deciding) else None
        flags = as_flags(data.challenge.options | {"seed": 0})
        flags += (("--seed", str(deciding.seed)),) * (deciding.seed != 0)
        flags += (("--rounds", str(rounds)),) * (rounds is not None)
        flags += limit_flags(entrant.limits) + (("--rank", rank),) * (rank != RANK)
        is_confined = entrant.sandboxed or (is_any_confined and _is_ours(entrant))
        if is_any_confined and not is_confined:  # it was trusted, as its file was named
            entrant = replace(entrant, folder="")
        runs[flags + (("--sandbox",),) * is_confined].append(entrant)
    return [_command(those, flags) for flags, those in runs.items()]


def _command(entrants: list[EntrantResult], flags: Flags) -> str:
    """Rows from a folder with its subfolders get their names only if that folder is named."""
    specs = dict.fromkeys(each.folder or each.spec for each in entrants)
    from_folders = [each for each in entrants if each.folder]
    if from_folders:
        flags = (("--recursive",), *flags)
    if any(not each.sandboxed for each in from_folders):  # a folder is confined by default
        flags += (("--no-sandbox",),)
    return command_line("run", specs, flags)


def limit_flags(limits: Limits) -> Flags:
    """Those that differ from their defaults, but for the rounds."""
    timeout = None if limits.timeout == TIMEOUT else limits.timeout
    return as_flags(asdict(limits) | {"timeout": timeout}, RefereeOptions)


def _is_ours(entrant: EntrantResult) -> bool:
    """Whether all its code is arena's. One that runs a program plays game by game."""
    return entrant.is_built_in and not entrant.game_by_game


def _heeds_seed(entrant: EntrantResult) -> bool:
    """Whether the seed and the number of rounds make a difference to its play."""
    return entrant.chance != "none" or entrant.game_by_game
