"""From what the user wrote to entrants, each with a name of its own."""

import logging
import os
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from arena.errors import InputError, PluginError, did_you_mean
from arena.game.rules import Rules, allowed
from arena.lists.spelling import as_listed
from arena.plugins import sources
from arena.plugins.catalogue import Catalogue, Runner, run_here
from arena.plugins.entrant import Entrant, Offer
from arena.plugins.hooks import Strategy
from arena.plugins.options import OPENER
from arena.plugins.sources import File, Function, Package
from arena.plugins.spec import ALL, Spec, parse, with_options

log = logging.getLogger(__name__)

Wanted = str | os.PathLike[str] | Strategy


def resolve(
    wanted: Sequence[Wanted], rules: Rules | None, runner: Runner = run_here
) -> list[Entrant]:
    """The entrants that were asked for. Any that cannot be loaded are among them."""
    resolver = _Resolver(Catalogue(runner), rules)
    distinct: dict[tuple[object, ...], Entrant] = {}
    for each in wanted:
        for entrant in resolver.entrants(each):
            offer = entrant.offer
            same = id(each) if isinstance(offer.source, Function) else offer.file or offer.source
            distinct.setdefault((same, entrant.name), entrant)
    resolver.warn_of_broken_plugins(entered=[entrant.offer for entrant in distinct.values()])
    return _told_apart(list(distinct.values()))


def resolve_one(wanted: Wanted, rules: Rules | None) -> Entrant:
    return the_one(resolve([wanted], rules), wanted)


def the_one(entrants: list[Entrant], wanted: Wanted) -> Entrant:
    """The one entrant that `wanted` resolved to, which must load."""
    entrant, *others = entrants
    if others:
        specs = ", ".join(each.spec for each in (entrant, *others))
        raise InputError(f'"{wanted}" stands for several strategies. Pick one: {specs}.')
    if entrant.load_error:
        raise PluginError(entrant.load_error)
    return entrant


class _Resolver:
    def __init__(self, catalogue: Catalogue, rules: Rules | None) -> None:
        self._catalogue = catalogue
        self._rules = rules

    def entrants(self, wanted: Wanted) -> list[Entrant]:
        if callable(wanted):
            [offer] = self._catalogue.offers([Function(wanted)])
            return [Entrant(offer.name, "", offer, {})]
        if not isinstance(wanted, str | os.PathLike):
            raise InputError(f"An entrant is a name, a path or a function, not {wanted!r}.")
        spec = parse(wanted) if isinstance(wanted, str) else Spec(f"{os.fspath(wanted)}", None, {})
        offers = self._offers(spec)
        if not offers:
            raise InputError(f"{spec.target} offers no strategy. Write one with: arena new NAME")
        return [self._enter(offer, spec.options) for offer in _pick(offers, spec)]

    def warn_of_broken_plugins(self, entered: list[Offer]) -> None:
        for offer in vars(self).get("_installed", ()):
            if offer.problem and not any(offer is other for other in entered):
                log.warning(
                    f"The plugin {offer.source.origin} could not be loaded: {offer.problem}"
                )

    @cached_property
    def _installed(self) -> list[Offer]:
        offers = self._catalogue.offers(sources.installed())
        return list({(offer.file or offer.source, offer.name): offer for offer in offers}.values())

    def _offers(self, spec: Spec) -> list[Offer]:
        target = spec.target
        if target == ALL:
            return self._installed
        if not (target.endswith(".py") or target.startswith((".", "/", "\\", "~"))):
            named = [offer for offer in self._installed if offer.name == target and not spec.name]
            if found := _unambiguous(named) or self._of_origin(target):
                return found
        if files := sources.at_path(target):
            _warn_of_shadowing(files)
            return self._catalogue.offers(files)
        file, _, name = target.rpartition(":")
        if file and sources.at_path(file):
            raise InputError(f"{target} does not exist. To pick one strategy: {file}::{name}")
        if any(mark in target for mark in "./\\"):
            raise InputError(f"{target} does not exist. Check the path.")
        if ":" in target:
            raise InputError(
                f'"{target}" is no entrant. Write an option as in entropy:opener=crane.'
            )
        names = [*(offer.name for offer in self._installed), ALL]
        advice = f' Did you mean "{target}.py"?' if sources.at_path(f"{target}.py") else ""
        raise InputError(
            f'No strategy is called "{target}".{advice or did_you_mean(target, names)} '
            "See them all with: arena list"
        )

    def _of_origin(self, target: str) -> list[Offer]:
        return [
            offer
            for offer in self._installed
            if target == (source := offer.source).origin
            or (isinstance(source, Package) and target in (source.entry_name, source.reference))
        ]

    def _enter(self, offer: Offer, typed: dict[str, str]) -> Entrant:
        options = self._catalogue.canonical_options(offer, typed)
        if OPENER in options and self._rules:
            options[OPENER] = ",".join(checked_openers(options[OPENER], self._rules))
        return Entrant(
            with_options(offer.name, options),
            with_options(self._head(offer), options),
            offer,
            options,
        )

    def _head(self, offer: Offer) -> str:
        """The shortest target that names this offer and no other."""
        installed = vars(self).get("_installed", ())
        if [other for other in installed if other.name == offer.name] == [offer]:
            return offer.name
        alone = isinstance(offer.source, File) and len(self._catalogue.offers([offer.source])) == 1
        return offer.source.origin if alone else f"{offer.source.origin}::{offer.name}"


def _unambiguous(named: list[Offer]) -> list[Offer]:
    loaded = [offer for offer in named if offer.file] or named[:1]
    if len(loaded) > 1:
        choices = " or ".join(f"{offer.source.origin}::{offer.name}" for offer in loaded)
        raise InputError(f'Several plugins claim the name "{loaded[0].name}". Ask for {choices}.')
    return loaded


def _pick(offers: list[Offer], spec: Spec) -> list[Offer]:
    if spec.name is None:
        return offers
    unloaded = [offer for offer in offers if not offer.file]
    if picked := [offer for offer in offers if offer.name == spec.name] or unloaded:
        return picked
    names = [offer.name for offer in offers]
    raise InputError(
        f'{spec.target} has no strategy "{spec.name}".{did_you_mean(spec.name, names)} '
        f"It has: {', '.join(names)}."
    )


def checked_openers(opener: str, rules: Rules) -> list[str]:
    """The words of a comma-separated list, which must all be allowed."""
    words = [as_listed(word.strip(), allowed(rules)) for word in opener.split(",")]
    for word in words:
        if word not in allowed(rules):
            raise InputError(
                f'The opener "{word}" is not an allowed guess. Pick one from the list.'
            )
    return words


def _warn_of_shadowing(files: list[File]) -> None:
    for file in files:
        if file.is_python and file.path.stem in {*sys.stdlib_module_names, "arena", "numpy"}:
            log.warning(
                f'{file.origin} is named like the standard module "{file.path.stem}". arena keeps '
                "the two apart, but Python itself may not when run in that folder. Rename the file."
            )


def _told_apart(entrants: list[Entrant]) -> list[Entrant]:
    claims = Counter((entrant.offer.name, entrant.offer.source) for entrant in entrants)
    claimants = Counter(name for name, _ in claims)
    seen = Counter[str]()
    renamed = []
    for entrant in entrants:
        name, source = entrant.name, entrant.offer.source
        if claimants[entrant.offer.name] > 1:
            functions_only = all(
                isinstance(other, Function)
                for claim, other in claims
                if claim == entrant.offer.name
            )
            name = name if functions_only else f"{source.origin}::{name}"
        seen[name] += 1
        renamed.append(replace(entrant, name=name if seen[name] == 1 else f"{name}#{seen[name]}"))
    return renamed
