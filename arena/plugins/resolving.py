"""From what the user wrote to entrants, each with a name of its own."""

import logging
import os
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from arena import keys
from arena.errors import InputError, describe
from arena.files import expanded, read_bytes
from arena.game.rules import Rules
from arena.plugins import entrant_file, sources
from arena.plugins.catalogue import Catalogue
from arena.plugins.confining import Confinement
from arena.plugins.entrant import ALL, LONGEST_NAME, Entrant, Spec, parse, with_options
from arena.plugins.folders import Folder, may_be_plugin, read_folder, remedy_for_no_entrant
from arena.plugins.hooks import AnyStrategy
from arena.plugins.option_values import as_json, spell
from arena.plugins.options import OPENER, checked_openers
from arena.plugins.own_files import named_files, with_their_helpers
from arena.plugins.sources import EntrantFile, File, Function, Package, Source
from arena.wording import did_you_mean, storable, unused_name

log = logging.getLogger(__name__)

_CODE = ".py", ".toml", ""

Unlabelled = str | os.PathLike[str] | AnyStrategy
Wanted = Unlabelled | Mapping[str, Unlabelled]
"""An entrant as a user gives it: a spec, a path or a function, or several of those by label."""


class Lineup(NamedTuple):
    """The entrants that were asked for, and the folders that were entered whole."""

    entrants: list[Entrant]
    """Any that cannot be loaded are among them."""
    folders: list[Folder]

    def only(self, wanted: Wanted) -> Entrant:
        """The one entrant that `wanted` came to, which must load."""
        _require_one(self.entrants, wanted)
        self.entrants[0].require_loadable()
        return self.entrants[0]


def resolve(
    wanted: Sequence[Wanted], rules: Rules | None, catalogue: Catalogue, recursive: bool = False
) -> Lineup:
    resolver = _Resolver(catalogue, rules, recursive)
    requests = [(label, resolver.locate(each)) for label, each in _with_labels(wanted)]
    named = [source for _, each in requests if not each.folder for source in each.sources]
    for _, request in requests:
        if request.folder and not catalogue.confinement.trusts(request.spec.target):
            catalogue.confinement.bring_in(expanded(request.folder.typed), request.sources, named)
    catalogue.strategies([source for _, each in requests for source in each.sources])  # at once
    distinct: dict[object, tuple[str | None, Entrant]] = {}
    for label, request in requests:
        entrants = resolver.entrants(request)
        if label:
            _require_one(entrants, request.spec.target)
        for each in entrants:
            place = each.source if isinstance(each.source, Function) else each.file or each.source
            identity = place, with_options(each.strategy, each.options), label
            distinct.setdefault(identity, (label, each))
    names = tuple(name for _, e in distinct.values() for name in keys.named_in(e.option_values))
    entrants = _named_apart([(label, _keyless(e, names)) for label, e in distinct.values()])
    catalogue.warn_of_broken(entrants)
    return Lineup(entrants, [it.folder for _, it in requests if it.folder and not it.spec.name])


def find_one(wanted: Wanted, rules: Rules | None, confinement: Confinement) -> Entrant:
    """One entrant for a single game, found without running any other's code here."""
    return resolve([wanted], rules, Catalogue(None, confinement)).only(wanted)


class _Request(NamedTuple):
    """One thing that the user named: some installed strategies, or sources yet to be opened."""

    spec: Spec
    installed: Sequence[Entrant] = ()
    sources: Sequence[Source] = ()
    folder: Folder | None = None
    is_one_file: bool = False
    """The spec picks one file of the folder by its path, and perhaps a strategy after that."""


class _Resolver:
    def __init__(self, catalogue: Catalogue, rules: Rules | None, recursive: bool) -> None:
        self._catalogue, self._rules, self._recursive = catalogue, rules, recursive

    def locate(self, wanted: Unlabelled) -> _Request:
        entrant = getattr(wanted, "entrant", None)
        if isinstance(entrant, Entrant) and (entrant.yields or entrant.sandbox):
            # From `arena.strategy`. As a mere function it would lose its games, or its sandbox.
            if entrant.sandbox:
                self._catalogue.confinement.settled[entrant.source] = entrant.sandbox
            return _Request(Spec("", None, entrant.options), [entrant])
        if callable(wanted):
            return _Request(Spec("", None, {}), sources=[Function(wanted)])
        if not isinstance(wanted, str | os.PathLike):
            raise InputError(f"An entrant is a name, a path or a function, not {wanted!r}.")
        spec = parse(wanted) if isinstance(wanted, str) else Spec(f"{os.fspath(wanted)}", None, {})
        if installed := self._catalogue.look_up(spec):
            return _Request(spec, installed)
        if not (file := sources.file_at(spec.target)):
            raise self._not_found(spec.target)
        if (file.is_python or file.is_toml) and Path(spec.target).suffix.lower() not in _CODE:
            raise InputError(
                f"{spec.target} is a link to code, which its name hides. To run that code, name "
                f"{file.path}."
            )
        if not file.path.is_dir():
            return _Request(spec, sources=self._as_sources([file]))
        return self._locate_in_folder(spec)

    def _locate_in_folder(self, spec: Spec) -> _Request:
        """A folder's entries, or the one file that a spec such as entries::ann/mine picks."""
        is_trusted = self._catalogue.confinement.trusts(spec.target)
        path_below, _, _ = (spec.name or "").partition("::")
        names_a_path = "/" in path_below
        folder = read_folder(spec.target, self._recursive or names_a_path, follows_links=is_trusted)
        picked = []
        if names_a_path:
            picked = [each for each in folder.files if folder.path_to(each) == path_below]
        found = self._as_sources(picked or folder.files)
        return _Request(spec, sources=found, folder=folder, is_one_file=bool(picked))

    def entrants(self, request: _Request) -> list[Entrant]:
        """Each is named by its strategy, or in a folder taken with its subfolders by its path."""
        spec, folder = request.spec, request.folder
        found = list(request.installed) or self._catalogue.strategies(request.sources)
        if folder and not (spec.name or spec.options):
            for each in list(found):
                if each.traits.needs_options and not isinstance(each.source, EntrantFile):
                    folder.pass_over(each.source.origin, "it needs options")
                    found.remove(each)
        if not found:
            raise InputError(f"{spec.target} offers no strategy. {remedy_for_no_entrant(folder)}")
        wanted = spec
        if request.is_one_file:
            _, _, strategy = str(spec.name).partition("::")
            wanted = spec._replace(name=strategy or None)
        entrants = [self._enter(each, spec.options) for each in _pick(found, wanted)]
        if folder and folder.recursive:
            return [self._named_by_path(each, folder, spec) for each in entrants]
        return entrants

    def _named_by_path(self, entrant: Entrant, folder: Folder, spec: Spec) -> Entrant:
        entrant = replace(entrant, name=folder.name_of(entrant), folder=spec.as_text())
        if self._catalogue.confinement.gains_by_its_subfolder(entrant.source):
            # A command that named only its file would not give it the same games.
            head = f"{folder.typed}::{entrant.name}"
            return replace(entrant, spec=with_options(head, entrant.shown_options))
        return entrant

    def _as_sources(self, files: list[File]) -> list[Source]:
        """A script that an entrant file runs is no plugin, and would wait for input if imported."""
        entrant_files = [
            found for file in files if file.is_toml and (found := self._entrant_file(file))
        ]
        scripts = with_their_helpers([p for each in entrant_files for p in named_files(each)])
        others = [
            file
            for file in files
            if not file.is_toml and (file.path not in scripts or may_be_plugin(file))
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
            table = entrant_file.read_keys(source.text)
            spec = parse(entrant_file.strategy_in(table))
            base, name = self._base_of(spec, file)
            options = spec.options | table
            del options[entrant_file.STRATEGY]
            opener = self._opener(spell(options.pop(OPENER))) if OPENER in options else None
            whole = replace(source, base=base, strategy=name, options=options, opener=opener)
            named_files(whole)  # now, while a value that is no path at all is only its fault
        except (ValueError, RecursionError) as error:
            return replace(source, problem=describe(error))
        return whole

    def _base_of(self, spec: Spec, file: File) -> tuple[File | Package, str | None]:
        """The source of the strategy that an entrant file names, and its name there."""
        if found := self._catalogue.look_up(spec):
            installed = _pick(found, spec)
            source = installed[0].source
            if len(installed) > 1 or not isinstance(source, File | Package):
                raise InputError(f'"{spec.target}" stands for several strategies. Name one.')
            return source, installed[0].strategy
        path = file.path.parent / expanded(spec.target)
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
        names = [*(each.name for each in self._catalogue.installed), ALL]
        advice = f' Did you mean "{target}.py"?' if sources.file_at(f"{target}.py") else ""
        return InputError(
            f'No strategy is called "{target}".{advice or did_you_mean(target, names)} '
            "See them all with: arena list"
        )

    def _enter(self, bare: Entrant, typed: dict[str, str]) -> Entrant:
        options, values = self._catalogue.read_options(bare, typed)
        if OPENER in options:
            values[OPENER] = options[OPENER] = self._opener(options[OPENER])
        elif isinstance(bare.source, EntrantFile) and bare.source.opener:
            values[OPENER] = bare.source.opener
        is_function = isinstance(bare.source, Function)
        bare = replace(bare, options=options, option_values=bare.option_values | values)
        keys.remember(keys.named_in(bare.option_values))
        spec = "" if is_function else with_options(self._head(bare), bare.shown_options)
        if sources.is_built_in(bare.source) and bare.traits.needs_options:
            runs_a_program = not bare.traits.costs_money
            sandbox = self._catalogue.confinement.sandbox_for(bare.source, runs_a_program)
            bare = replace(bare, sandbox=sandbox)
        return replace(bare, name=bare.shown_strategy, spec=spec)

    def _head(self, bare: Entrant) -> str:
        """The shortest target that names this strategy and no other."""
        source, name = bare.source, bare.strategy
        if [each.source for each in self._catalogue.installed_as(name)] == [source]:
            return name
        is_file = isinstance(source, File | EntrantFile)
        is_alone = is_file and len(self._catalogue.strategies([source])) == 1
        return source.origin if is_alone or len(name) > LONGEST_NAME else f"{source.origin}::{name}"


def _keyless(entrant: Entrant, key_names: tuple[str, ...]) -> Entrant:
    """Its own process could not tell which variables the other entrants name as keys."""
    values = {key: as_json(value) for key, value in entrant.option_values.items()}
    return replace(entrant, key_names=key_names, option_values=values)


def _named_apart(labelled: Sequence[tuple[str | None, Entrant]]) -> list[Entrant]:
    """Each entrant under its label, or else its name, with its origin or a number if need be."""
    sources_by_name = defaultdict[str, set[Source]](set)
    for label, each in labelled:
        if not (label or _looks_built_in(each)):
            sources_by_name[each.name].add(each.source)

    def own_name(each: Entrant) -> str:
        rivals, name = sources_by_name[each.name], with_options(each.name, each.shown_options)
        is_contested = len(rivals) > 1 and not all(isinstance(one, Function) for one in rivals)
        if sources.is_built_in(each.source) or not (is_contested or _looks_built_in(each)):
            return name
        return f"{each.source.origin}::{name}"

    names: dict[int, str] = {}
    for place, (label, each) in sorted(enumerate(labelled), key=lambda item: not item[1][0]):
        # Names must differ as a result stores them.
        names[place] = unused_name(storable(label or own_name(each)), names.values())
    return [replace(each, name=names[place]) for place, (_, each) in enumerate(labelled)]


def _looks_built_in(entrant: Entrant) -> bool:
    """Whether its name alone would pass for a built-in's. A function is the user's own to name."""
    if isinstance(entrant.source, Function) or sources.is_built_in(entrant.source):
        return False
    plain = unicodedata.normalize("NFKC", entrant.name.partition(":")[0])
    visible = "".join(char for char in plain if unicodedata.category(char) != "Cf")
    return visible.strip().casefold() in _built_in_names()


@cache
def _built_in_names() -> set[str]:
    """They come from the files' names, so that a run of files alone need not open those."""
    # The file of `random` has a longer name, as Python has a module called that.
    stems = (file.path.stem.removesuffix("_candidate") for file in sources.built_in())
    return {stem.replace("_", "-") for stem in stems}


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


def _pick(found: list[Entrant], spec: Spec) -> list[Entrant]:
    if spec.name is None:
        return found
    unloaded = [each for each in found if not each.file]
    if picked := [each for each in found if each.strategy == spec.name] or unloaded:
        return picked
    names = [each.strategy for each in found]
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
