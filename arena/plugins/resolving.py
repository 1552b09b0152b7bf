"""From what the user wrote to entrants, each with a name of its own."""

import logging
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from arena.errors import InputError
from arena.files import read_bytes
from arena.game.rules import Rules
from arena.messages import did_you_mean
from arena.plugins import entrant_file, sources
from arena.plugins.catalogue import Catalogue, Runner
from arena.plugins.entrant import Entrant, StrategyInfo
from arena.plugins.folders import (
    Folder,
    helpers_and_skipped,
    mentions_a_hook,
    read_folder,
    remedy_for_no_entrant,
)
from arena.plugins.hooks import AnyStrategy
from arena.plugins.installed import Installed
from arena.plugins.named_files import named_files
from arena.plugins.openers import checked_openers
from arena.plugins.option_values import spell
from arena.plugins.options import OPENER
from arena.plugins.row_names import UnnamedEntrant, named_apart
from arena.plugins.sources import EntrantFile, File, Function, Package, Source
from arena.plugins.spec import ALL, Spec, parse, with_options

log = logging.getLogger(__name__)

Unlabelled = str | os.PathLike[str] | AnyStrategy
Wanted = Unlabelled | Mapping[str, Unlabelled]
"""An entrant as a user gives it: a spec, a path or a function, or several of those by label."""


class Lineup(NamedTuple):
    """The entrants that were asked for, and whatever else their folders hold."""

    entrants: list[Entrant]
    """Any that cannot be loaded are among them."""
    helpers: list[str]
    skipped: dict[str, str]
    """With the reasons."""


def resolve(
    wanted: Sequence[Wanted], rules: Rules | None, runner: Runner, recursive: bool = False
) -> Lineup:
    catalogue = Catalogue(runner)
    resolver = _Resolver(catalogue, rules, recursive)
    requests = [resolver.locate(each, label) for label, each in _with_labels(wanted)]
    catalogue.strategies([source for request in requests for source in request.sources])  # at once
    distinct: dict[object, UnnamedEntrant] = {}
    for request in requests:
        for entrant in resolver.entrants(request):
            info = entrant.strategy
            is_function = isinstance(info.source, Function)
            same = info.source.key if is_function else info.file or info.source
            unnamed = UnnamedEntrant(entrant, request.label, request.folder)
            distinct.setdefault((same, entrant.name, request.label), unnamed)
    resolver.installed.warn_of_broken([each.entrant.strategy for each in distinct.values()])
    folders = [each.folder for each in requests if each.folder and not each.spec.name]
    entrants = named_apart(list(distinct.values()))
    return Lineup(entrants, *helpers_and_skipped(folders, entrants))


def single_entrant(entrants: list[Entrant], wanted: Wanted) -> Entrant:
    """The one entrant that `wanted` resolved to, which must load."""
    _require_one(entrants, wanted)
    entrants[0].require_loadable()
    return entrants[0]


class _Request(NamedTuple):
    """One thing that the user named: some installed strategies, or sources yet to be opened."""

    spec: Spec
    label: str | None
    installed: Sequence[StrategyInfo] = ()
    sources: Sequence[Source] = ()
    folder: Folder | None = None


class _Resolver:
    def __init__(self, catalogue: Catalogue, rules: Rules | None, recursive: bool) -> None:
        self._catalogue, self.installed = catalogue, Installed(catalogue)
        self._rules, self._recursive = rules, recursive

    def locate(self, wanted: Unlabelled, label: str | None) -> _Request:
        entrant = getattr(wanted, "entrant", None)
        if isinstance(entrant, Entrant) and entrant.strategy.yields:  # from `arena.strategy`
            return _Request(Spec("", None, entrant.options), label, [entrant.strategy])
        if callable(wanted):
            return _Request(Spec("", None, {}), label, sources=[Function(wanted)])
        if not isinstance(wanted, str | os.PathLike):
            raise InputError(f"An entrant is a name, a path or a function, not {wanted!r}.")
        spec = parse(wanted) if isinstance(wanted, str) else Spec(f"{os.fspath(wanted)}", None, {})
        installed = self.installed.matching(spec)
        if installed and not _is_meant_as_path(spec, installed[0]):
            return _Request(spec, label, installed)
        if not (file := sources.file_at(spec.target)):
            raise self._not_found(spec.target)
        folder = read_folder(spec.target, self._recursive) if file.path.is_dir() else None
        found = self._as_sources(folder.files if folder else [file])
        return _Request(spec, label, sources=found, folder=folder)

    def entrants(self, request: _Request) -> list[Entrant]:
        spec = request.spec
        found = list(request.installed) or self._catalogue.strategies(request.sources)
        if not found:
            remedy = remedy_for_no_entrant(request.folder)
            raise InputError(f"{spec.target} offers no strategy. {remedy}")
        entrants = [self._enter(info, spec.options) for info in _pick(found, spec)]
        if request.label:
            _require_one(entrants, spec.target)
        if request.folder and self._recursive:
            entrants = [replace(each, folder=spec.as_text()) for each in entrants]
        return entrants

    def _as_sources(self, files: list[File]) -> list[Source]:
        """A script that an entrant file runs is no plugin, and would wait for input if imported."""
        entrant_files = [
            found for file in files if file.is_toml and (found := self._entrant_file(file))
        ]
        scripts = {path for each in entrant_files for path in named_files(each)}
        others = [
            file
            for file in files
            if not file.is_toml and (file.path not in scripts or mentions_a_hook(file))
        ]
        _warn_of_shadowing(others)
        return [*others, *entrant_files]

    def _entrant_file(self, file: File) -> EntrantFile | None:
        """The file as a source, perhaps with a problem. None if it is a folder's other TOML."""
        source = EntrantFile(file.path, file.origin)
        try:
            source = replace(source, text=read_bytes(file.path))
            if file.may_be_helper and entrant_file.is_about_something_else(source.text):
                return None
            keys = entrant_file.read_keys(source.text)
            spec = parse(entrant_file.strategy_in(keys))
            base, name = self._base_of(spec, file)
            options = spec.options | keys
            del options[entrant_file.STRATEGY]
            opener = self._opener(spell(options.pop(OPENER))) if OPENER in options else None
        except InputError as error:
            return replace(source, problem=str(error))
        return replace(source, base=base, strategy=name, options=options, opener=opener)

    def _base_of(self, spec: Spec, file: File) -> tuple[File | Package, str | None]:
        """The source of the strategy that an entrant file names, and its name there."""
        if found := self.installed.matching(spec):
            installed = _pick(found, spec)
            source = installed[0].source
            if len(installed) > 1 or not isinstance(source, File | Package):
                raise InputError(f'"{spec.target}" stands for several strategies. Name one.')
            return source, installed[0].name
        path = file.path.parent / os.path.expanduser(spec.target)  # noqa: PTH111 (it never raises)
        if not os.path.exists(path):  # noqa: PTH110
            raise self._not_found(spec.target)
        base = File(path.resolve(), spec.target)
        if base.is_toml or path.is_dir():
            raise InputError(f"its strategy is {spec.target}. Name a strategy or a plugin file.")
        return base, spec.name

    def _opener(self, typed: str) -> str:
        return ",".join(checked_openers(typed.split(","), self._rules)) if self._rules else typed

    def _not_found(self, target: str) -> InputError:
        file, _, name = target.rpartition(":")
        if file and sources.file_at(file):
            return InputError(f"{target} does not exist. To pick one strategy: {file}::{name}")
        if target.startswith("~") or any(mark in target for mark in "./\\"):
            return InputError(f"{target} does not exist. Check the path.")
        if ":" in target:
            return InputError(
                f'"{target}" is no entrant. Write an option as in entropy:opener=crane.'
            )
        names = [*self.installed.names, ALL, sources.PROGRAM, sources.MODEL]
        advice = f' Did you mean "{target}.py"?' if sources.file_at(f"{target}.py") else ""
        return InputError(
            f'No strategy is called "{target}".{advice or did_you_mean(target, names)} '
            "See them all with: arena list"
        )

    def _enter(self, info: StrategyInfo, typed: dict[str, str]) -> Entrant:
        options, values = self._catalogue.read_options(info, typed)
        if OPENER in options:
            values[OPENER] = options[OPENER] = self._opener(options[OPENER])
        elif isinstance(info.source, EntrantFile) and info.source.opener:
            values[OPENER] = info.source.opener
        spec = "" if isinstance(info.source, Function) else with_options(self._head(info), options)
        name = with_options(info.name, options)
        return Entrant(name, spec, info, options, info.default_values | values)

    def _head(self, info: StrategyInfo) -> str:
        """The shortest target that names this strategy and no other."""
        if self.installed.with_name(info.name) == [info]:
            return info.name
        source = info.source
        alone = (
            isinstance(source, File | EntrantFile)
            and len(self._catalogue.strategies([source])) == 1
        )
        return source.origin if alone else f"{source.origin}::{info.name}"


def _is_meant_as_path(spec: Spec, installed: StrategyInfo) -> bool:
    """`program` and `model` cannot play without options, so then a path of that name wins."""
    is_bare = sources.needs_options(installed.source) and not spec.options
    return is_bare and os.path.exists(spec.target)  # noqa: PTH110


def _with_labels(wanted: Sequence[Wanted]) -> Iterator[tuple[str | None, Unlabelled]]:
    for each in wanted:
        if callable(each) or not isinstance(each, Mapping):
            yield None, each
        elif not each or not all(isinstance(label, str) and label.strip() for label in each):
            raise InputError('Give each entrant in a mapping a name, as in {"mine": "mine.py"}.')
        else:
            yield from each.items()


def _require_one(entrants: list[Entrant], wanted: object) -> None:
    if len(entrants) > 1:
        specs = ", ".join(each.spec or each.name for each in entrants)
        raise InputError(f'"{wanted}" stands for several strategies. Pick one: {specs}.')


def _pick(found: list[StrategyInfo], spec: Spec) -> list[StrategyInfo]:
    if spec.name is None:
        return found
    unloaded = [info for info in found if not info.file]
    if picked := [info for info in found if info.name == spec.name] or unloaded:
        return picked
    names = [info.name for info in found]
    raise InputError(
        f'{spec.target} has no strategy "{spec.name}".{did_you_mean(spec.name, names)} '
        f"It has: {', '.join(names)}."
    )


def _warn_of_shadowing(files: list[File]) -> None:
    for file in files:
        if file.is_python and file.path.stem in {*sys.stdlib_module_names, "arena", "numpy"}:
            log.warning(
                f'{file.origin} is named like the standard module "{file.path.stem}". arena keeps '
                "the two apart, but Python itself may not when run in that folder. Rename the file."
            )
