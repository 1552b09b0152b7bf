"""The commands that play a result's games again."""

from collections import defaultdict
from dataclasses import replace

from arena import defaults
from arena.command_text import command_line
from arena.game.rule_options import Flags
from arena.results.data import EntrantResult, Limits, ResultData


def commands_for(data: ResultData, rank: str) -> list[str]:
    """One command, unless the result mixes seeds, numbers of rounds or limits."""
    entrants = [entrant for entrant in data.entrants if entrant.spec]
    seeded = [entrant for entrant in entrants if _heeds_seed(entrant)] or entrants
    runs: dict[Flags, list[EntrantResult]] = defaultdict(list)
    for entrant in entrants:
        deciding = entrant if _heeds_seed(entrant) else seeded[0]
        rounds = deciding.limits.rounds if _heeds_seed(deciding) else None
        flags = replace(data.contest.options, seed=0).as_flags()
        flags += (("--seed", str(deciding.seed)),) * (deciding.seed != 0)
        flags += (("--rounds", str(rounds)),) * (rounds is not None)
        flags += limit_flags(entrant.limits) + (("--rank", rank),) * (rank != defaults.RANK)
        runs[flags].append(entrant)
    return [_command(those, flags) for flags, those in runs.items()]


def _command(entrants: list[EntrantResult], flags: Flags) -> str:
    """Rows from a folder with its subfolders get their names only if that folder is named."""
    specs = dict.fromkeys(each.folder or each.spec for each in entrants)
    recursive = [("--recursive",)] * any(each.folder for each in entrants)
    return command_line("run", specs, [*recursive, *flags])


def limit_flags(limits: Limits) -> Flags:
    """Those that differ from their defaults, but for the rounds."""
    flags = {
        ("--retries", str(limits.retries)): limits.retries,
        ("--forfeit",): limits.forfeit,
        ("--timeout", f"{limits.timeout or 0:g}"): limits.timeout not in (None, defaults.TIMEOUT),
        ("--move-timeout", f"{limits.move_timeout or 0:g}"): limits.move_timeout,
        ("--allow-inconsistent",): limits.allow_inconsistent,
    }
    return tuple(flag for flag, is_set in flags.items() if is_set)


def _heeds_seed(entrant: EntrantResult) -> bool:
    """Whether the seed and the number of rounds make a difference to its play."""
    return entrant.chance != "none" or entrant.game_by_game
