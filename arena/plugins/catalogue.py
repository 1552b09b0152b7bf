"""Learning what sources offer, and looking up the installed strategies by name."""

import json
import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, Required, TypedDict

from arena.errors import ArenaError, InputError, PluginError
from arena.plugins import options, sources
from arena.plugins.calls import IMPORT_SECONDS, Call, make_calls
from arena.plugins.confining import Confinement
from arena.plugins.entrant import ALL, LONGEST_NAME, Entrant, Spec
from arena.plugins.entrant_file import in_its_folder
from arena.plugins.loading import code_that_ran, file_of, offered
from arena.plugins.options import OptionValues
from arena.plugins.snapshots import digest, possible_helpers, python_file, texts_of, with_code
from arena.plugins.sources import EntrantFile, File, Function, Package, Source
from arena.plugins.traits import Traits, summary, traits_of, yields
from arena.sandbox import Sandbox, original_of
from arena.wording import option, shortened
from arena.workers.diagnosis import LONGEST_MESSAGE, as_fault_message
from arena.workers.pool import Pool

log = logging.getLogger(__name__)

# For a confined file, as each strategy has a budget of its own, and takes room in the result.
_MOST_OFFERED = 100
_MOST_OPTIONS = 100
_LONGEST_OPTION = 200
_LONGEST_DIGEST = 64


class Catalogue:
    """Opens each source once. Its strategies come as entrants with no options."""

    def __init__(
        self,
        pool: Pool | None,
        confinement: Confinement | None = None,
        timeout: float = IMPORT_SECONDS,
    ) -> None:
        self._pool, self.confinement, self._timeout = pool, confinement or Confinement(), timeout
        self._opened: dict[Source, list[Entrant]] = {}
        self._possible_helpers = cache(possible_helpers)
        self.installed: list[Entrant] = []
        """It is filled by the first look-up, so that a run of files alone opens none."""

    def strategies(self, of: Sequence[Source]) -> list[Entrant]:
        """Every strategy of these sources. One that fails gives one stand-in, with the problem."""
        calls = []
        for source in [each for each in dict.fromkeys(of) if each not in self._opened]:
            try:
                sandbox = self.confinement.sandbox_for(source)
                kept = source if sandbox else self._snapshot(source)  # a sandbox has its own copy
                calls.append(Call(_open, kept, (), sandbox))
            except PluginError as error:
                self._opened[source] = [_stand_in(source, error, Sandbox({}, Path()))]
        for call, found in zip(calls, make_calls(calls, self._pool, self._timeout), strict=True):
            if call.sandbox and not isinstance(found, ArenaError) and len(found) > _MOST_OFFERED:
                found = PluginError(f"it offers over {_MOST_OFFERED} strategies. Offer fewer.")
            if isinstance(found, ArenaError):
                self._opened[call.source] = [_stand_in(call.source, found, call.sandbox)]
            else:
                self._opened[call.source] = [_entrant(call, each) for each in found]
        return [entrant for source in of for entrant in self._opened[source]]

    def read_options(
        self, entrant: Entrant, typed: dict[str, str]
    ) -> tuple[dict[str, str], OptionValues]:
        """The options that differ from their defaults, spelt in one way, and their values."""
        if entrant.problem or typed.keys() <= {options.OPENER}:
            return dict(typed), dict(typed)
        call = Call(_read_options, entrant.source, (entrant.strategy, typed), entrant.sandbox)
        [result] = make_calls([call], self._pool, self._timeout)
        if isinstance(result, ArenaError):
            raise result
        texts, values = result
        return texts, values

    def look_up(self, spec: Spec) -> list[Entrant]:
        """The installed strategies that the spec stands for: by name, by origin, or all."""
        if spec.target.endswith((".py", ".toml")) or spec.target.startswith((".", "/", "\\", "~")):
            return []
        if not self.installed:
            found = self.strategies(sources.installed())
            self.installed += {(e.file or e.source, e.strategy): e for e in found}.values()
        if spec.target == ALL:
            return [each for each in self.installed if not each.traits.needs_options]
        named = [] if spec.name else self.installed_as(spec.target)
        with_origin = [each for each in self.installed if spec.target in _origin_names(each.source)]
        return _unambiguous(named) or with_origin

    def installed_as(self, name: str) -> list[Entrant]:
        return [each for each in self.installed if each.strategy == name]

    def warn_of_broken(self, entered: list[Entrant]) -> None:
        """Those that were entered need no warning, as their rows say what is wrong."""
        in_rows = {(each.source, each.strategy) for each in entered}
        for each in self.installed:
            if each.problem and (each.source, each.strategy) not in in_rows:
                log.warning(f"The plugin {each.source.origin} could not be loaded: {each.problem}")

    def _snapshot(self, source: Source) -> Source:
        file = python_file(source)
        return with_code(source, self._possible_helpers(file.path.parent)) if file else source


class _Description(TypedDict, total=False):
    """The fields of an `Entrant` that only its plugin's process can tell."""

    strategy: Required[str]
    description: str
    yields: bool
    traits: Traits
    default_texts: dict[str, str]
    option_values: OptionValues
    file: str
    imported: tuple[str, ...]
    digest: str
    problem: str


def _open(source: Source) -> list[_Description]:
    strategies, code = offered(source), code_that_ran(source)
    imported = tuple(original_of(str(path)) for path in code) if python_file(source) else ()
    return [
        _describe(name, strategy)
        | {"file": file_of(source), "imported": imported, "digest": digest(code)}
        for name, strategy in strategies.items()
    ]


def _describe(name: str, strategy: Any) -> _Description:
    if problem := options.fault_in_signature(strategy):
        return {"strategy": name, "problem": problem}
    return {
        "strategy": name,
        "description": summary(strategy),
        "yields": yields(strategy),
        "traits": traits_of(strategy),
        "default_texts": options.default_texts(strategy),
        "option_values": options.default_values(strategy),
    }


def _read_options(
    source: Source, name: str, typed: dict[str, str]
) -> tuple[dict[str, str], OptionValues]:
    with in_its_folder(source):
        return options.read(name, offered(source)[name], typed)


def _entrant(call: Call, description: _Description) -> Entrant:
    name = shortened(description["strategy"], LONGEST_NAME)
    entrant = Entrant(call.source, name=name, sandbox=call.sandbox, **description)
    return _within_bounds(entrant, call.sandbox) if call.sandbox else _with_its_imports(entrant)


def _with_its_imports(entrant: Entrant) -> Entrant:
    """The entrant, whose snapshot gains what it imported, such as another plugin in its folder."""
    file = python_file(entrant.source)
    if file is None:
        return entrant
    paths = {Path(each) for each in entrant.imported if each.endswith(".py")}
    beside = (path for path in paths - file.code.keys() if file.path.parent in path.parents)
    code = texts_of(path for path in beside if ".." not in path.parts)
    return replace(entrant, source=with_code(entrant.source, code))


def _within_bounds(entrant: Entrant, sandbox: Sandbox) -> Entrant:
    """The confined entrant, less any claim to be another, and with its texts cut short."""
    source = entrant.source
    values = list(entrant.option_values.items())[:_MOST_OPTIONS]
    entrant = replace(
        entrant,
        file=str(source.path) if isinstance(source, File | EntrantFile) else entrant.file,
        imported=tuple(each for each in entrant.imported if Path(each) in sandbox.files),
        digest=entrant.digest[:_LONGEST_DIGEST],
        problem=entrant.problem and as_fault_message(entrant.problem),
        option_values={shortened(key, _LONGEST_OPTION): _brief(value) for key, value in values},
    )
    if entrant.traits.costs_money:
        return replace(entrant, problem=_needs_network(source), traits=Traits())
    return entrant


def _brief(value: object) -> object:
    """An option's value, or the beginning of its text if it is long."""
    try:
        text = value if isinstance(value, str) else json.dumps(value)
    except RecursionError:
        return "..."
    return value if len(text) <= _LONGEST_OPTION else shortened(text, _LONGEST_OPTION)


def _needs_network(source: Source) -> str:
    return (
        "it pays a server for its moves, and a confined entry has no network and no key. If you "
        f"trust it, name its file, {source.origin}, without {option('sandbox', True)}."
    )


def _stand_in(source: Source, error: ArenaError, sandbox: Sandbox | None) -> Entrant:
    name = source.path.name.removesuffix(".py") if isinstance(source, File) else source.origin
    if isinstance(source, EntrantFile):
        name = source.path.stem
    if isinstance(source, Function):
        name = source.name
    traceback = "".join(getattr(error, "__notes__", ()))
    problem = shortened(str(error), LONGEST_MESSAGE)
    return Entrant(source, name, name, problem=problem, traceback=traceback, sandbox=sandbox)


def _origin_names(source: Source) -> list[str]:
    if isinstance(source, Package):
        return [source.origin, source.entry_name, source.reference]
    return [source.origin]


def _unambiguous(named: list[Entrant]) -> list[Entrant]:
    loaded = [each for each in named if each.file] or named[:1]
    if len(loaded) > 1:
        choices = " or ".join(f"{each.source.origin}::{each.name}" for each in loaded)
        raise InputError(f'Several plugins claim the name "{loaded[0].name}". Ask for {choices}.')
    return loaded
