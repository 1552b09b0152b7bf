"""Several results under the same rules, as one."""

from collections import defaultdict
from collections.abc import Callable, Mapping

from msgspec.structs import replace

from arena.errors import InputError
from arena.lists.shipped import digest
from arena.tournament.record import Entry, Record, Terms


def merge(records: Mapping[str, Record]) -> Record:
    """One record from several, keyed by their files' names. A repeated entrant counts once."""
    (first_label, first), *_ = records.items()
    by_name: dict[str, list[Entry]] = defaultdict(list)
    for label, record in records.items():
        if differences := compare_terms(first.rules, record.rules):
            raise InputError(
                f"{first_label} and {label} have different rules: {'; '.join(differences)}. "
                "Run the entrants under the same rules, or publish two boards."
            )
        for entry in record.entrants:
            if not any(_same(entry, other) for other in by_name[entry.name]):
                by_name[entry.name].append(entry)
    entries: dict[str, Entry] = {}
    for namesakes in by_name.values():
        for entry, name in zip(namesakes, _names(namesakes), strict=True):
            free = next(
                each
                for each in (name, *(f"{name}#{n}" for n in range(2, len(entries) + 3)))
                if each not in entries
            )
            entries[free] = replace(entry, name=free)
    return replace(first, entrants=list(entries.values()))


def compare_terms(one: Terms, other: Terms) -> list[str]:
    """Each rule that differs, in words."""

    def described(terms: Terms) -> dict[str, str]:
        return {
            **{
                role: f"{len(words):,} words, {digest(words)}"
                for role, words in terms.lists.items()
            },
            "mode": "hard" if terms.hard else "normal",
            "max guesses": str(terms.max_guesses),
        }

    ours, theirs = described(one), described(other)
    return [
        f"{rule} ({ours[rule]} against {theirs[rule]})"
        for rule in ours
        if ours[rule] != theirs[rule]
    ]


def _same(one: Entry, other: Entry) -> bool:
    def essence(entry: Entry) -> object:
        return entry.digest, entry.error, [sorted(each.games) for each in entry.rounds]

    return essence(one) == essence(other)


def _names(namesakes: list[Entry]) -> list[str]:
    """Their name, with whatever differs between them."""

    def varies(feature: Callable[[Entry], object]) -> bool:
        return len(set(map(feature, namesakes))) > 1

    origins = varies(lambda entry: entry.origin)
    versions = len({(e.origin, e.digest) for e in namesakes}) > len({e.origin for e in namesakes})
    by_chance = any(entry.chance != "none" for entry in namesakes)
    seeds = by_chance and varies(lambda entry: entry.seed)
    rounds = by_chance and varies(lambda entry: len(entry.rounds))
    return [
        f"{entry.origin}::" * origins
        + entry.name
        + f"@{entry.digest[:6]}" * versions
        + f" (seed {entry.seed})" * seeds
        + f" ({len(entry.rounds)} rounds)" * rounds
        for entry in namesakes
    ]
