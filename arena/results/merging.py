"""Several results under the same rules, as one."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace

from arena.errors import InputError
from arena.game.contest import Contest
from arena.game.days import Days
from arena.game.rules import mode_of
from arena.lists.shipped import digest, digest_in_order
from arena.messages import unused_name
from arena.results.data import EntrantResult, ResultData


def merge(results: Mapping[str, ResultData]) -> ResultData:
    """One result from several, keyed by their files' names. A repeated entrant counts once."""
    (first_label, first), *_ = results.items()
    by_name: dict[str, list[EntrantResult]] = defaultdict(list)
    for label, data in results.items():
        if differences := _differences(first.contest, data.contest):
            raise InputError(
                f"{first_label} and {label} have different rules: {'; '.join(differences)}. "
                "Run the entrants under the same rules, or publish two boards."
            )
        for entrant in data.entrants:
            if not any(_same(entrant, other) for other in by_name[entrant.name]):
                by_name[entrant.name].append(entrant)
    entrants: dict[str, EntrantResult] = {}
    for namesakes in by_name.values():
        for entrant, name in zip(namesakes, _names(namesakes), strict=True):
            free = unused_name(name, entrants)
            entrants[free] = replace(entrant, name=free)
    return replace(first, entrants=tuple(entrants.values()))


def _differences(one: Contest, other: Contest) -> list[str]:
    """Each rule that differs, in words."""

    def described(contest: Contest) -> dict[str, str]:
        lists = {k: f"{len(v):,} words, {digest(v)}" for k, v in contest.lists.items()}
        rules = contest.rules
        if one.days or other.days:
            del lists["secrets"]
            lists |= _described_days(contest.days)
        return lists | {"mode": mode_of(rules), "max guesses": str(rules.max_guesses)}

    ours, theirs = described(one), described(other)
    return [
        f"{rule} ({ours[rule]} against {theirs[rule]})"
        for rule in ours
        if rule in theirs and ours[rule] != theirs[rule]
    ]


def _described_days(days: Days | None) -> dict[str, str]:
    if days is None:
        return {"days": "none"}
    games = digest_in_order(map(" ".join, days.answers.items()))
    return {"days": f"{days.first} to {days.last}, {games}", "earlier answers": days.past_digest}


def _same(one: EntrantResult, other: EntrantResult) -> bool:
    def essence(entrant: EntrantResult) -> object:
        rounds = [sorted(each.games, key=lambda game: game.key) for each in entrant.rounds]
        return entrant.digest, entrant.error, rounds

    return essence(one) == essence(other)


def _names(namesakes: list[EntrantResult]) -> list[str]:
    """Their name, with whatever differs between them."""

    def varies(feature: Callable[[EntrantResult], object]) -> bool:
        return len(set(map(feature, namesakes))) > 1

    origins = varies(lambda entrant: entrant.origin)
    versions = len({(e.origin, e.digest) for e in namesakes}) > len({e.origin for e in namesakes})
    by_chance = any(entrant.chance != "none" for entrant in namesakes)
    seeds = by_chance and varies(lambda entrant: entrant.seed)
    rounds = by_chance and varies(lambda entrant: len(entrant.rounds))
    retries = varies(lambda entrant: entrant.limits.retries * entrant.game_by_game)
    return [
        f"{entrant.origin}::" * origins
        + entrant.name
        + f"@{entrant.digest[:6]}" * versions
        + f" (seed {entrant.seed})" * seeds
        + f" ({len(entrant.rounds)} rounds)" * rounds
        + f" (retries {entrant.limits.retries})" * retries
        for entrant in namesakes
    ]
