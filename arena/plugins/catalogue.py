"""Listing the strategies that sources offer, and looking up the installed ones by name."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import cast

from arena.errors import ArenaError, InputError, PluginError
from arena.plugins.confined.confinement import Confinement
from arena.plugins.confined.untrusted_claims import MAX_STRATEGIES, with_checked_claims
from arena.plugins.contest_libraries import digest_of_libraries
from arena.plugins.entrant import LONGEST_NAME, Entrant
from arena.plugins.loader.describe_source import (
    StrategyDescription,
    describe_options,
    describe_strategies,
)
from arena.plugins.loader.worker_calls import (
    LOAD_TIMEOUT,
    LoadingTimeoutError,
    SourceCall,
    run_calls,
    traceback_noted_on,
)
from arena.plugins.sources import (
    EntrantFile,
    File,
    Function,
    Package,
    Source,
    installed_sources,
    person_of,
    plugin_file_of,
)
from arena.plugins.spec import ALL, Spec
from arena.plugins.strategy_options.opener import OPENER
from arena.plugins.strategy_options.signature import NormalisedOptions
from arena.plugins.trusted.snapshots import possible_helpers, read_code, with_snapshot
from arena.sandbox.description import Sandbox
from arena.wording import did_you_mean, shortened
from arena.workers.diagnosis import LONGEST_MESSAGE
from arena.workers.kept_output import KeptOutput
from arena.workers.pool import Pool

log = logging.getLogger(__name__)

Recall = Callable[[Source, Sandbox], Entrant | None]
"""Gives the one entrant of a confined source from an earlier result, if that is still true."""


class Catalogue:
    """Lists the strategies of sources, as entrants that have no options yet.

    Each source is loaded only once.
    """

    def __init__(
        self,
        pool: Pool | None,
        confinement: Confinement | None = None,
        timeout: float = LOAD_TIMEOUT,
        recall: Recall | None = None,
    ) -> None:
        """Start an empty catalogue of the strategies that sources offer.

        The workers of `pool` load the sources, each within `timeout` seconds. With no pool, the
        built-ins and a lone trusted source are loaded in this process, and any others in a
        temporary pool. `confinement` decides which are loaded in a sandbox; by default, none is.
        A source is not loaded at all if `recall` knows its entrant.
        """
        self.confinement = confinement or Confinement()
        self._pool = pool
        self._timeout = timeout
        self._recall = recall
        self._recalled: set[Source] = set()
        self._strategies_by_source: dict[Source, list[Entrant]] = {}
        self._possible_helpers = cache(possible_helpers)  # many plugins may share a folder
        self._installed: list[Entrant] = []
        """The installed strategies. They are listed on demand, as a run of files needs none."""

    def list_strategies(self, sources: Sequence[Source]) -> list[Entrant]:
        """List the sources' strategies. A source that fails gives one entrant, which says why.

        Each strategy is an entrant with no options yet. Only sources that are new to the catalogue
        are loaded.
        """
        distinct_sources = dict.fromkeys(sources)
        new_sources = [
            source for source in distinct_sources if source not in self._strategies_by_source
        ]
        self._load(new_sources)
        return [entrant for source in sources for entrant in self._strategies_by_source[source]]

    def read_options(self, entrant: Entrant, typed_options: dict[str, str]) -> NormalisedOptions:
        """Check the options typed for a strategy against its signature, and normalise them.

        This takes a call into the strategy's plugin. For an entrant that cannot be loaded, the
        options are returned as they were typed.
        """
        # The opener is no parameter of the strategy, so it alone is no reason to load the plugin.
        if entrant.why_not_loaded or typed_options.keys() <= {OPENER}:
            return NormalisedOptions(texts=dict(typed_options), values=dict(typed_options))

        arguments = (entrant.strategy, typed_options)
        call = SourceCall(describe_options, entrant.source, arguments, entrant.sandbox)
        [result] = run_calls([call], self._pool, self._timeout)
        if isinstance(result, ArenaError):
            raise result
        return cast(NormalisedOptions, result)

    def look_up_installed(self, spec: Spec) -> list[Entrant]:
        """Find the installed strategies that a spec's target stands for, if there are any.

        The target may be "all", the name of a strategy, or the name of a plugin, which stands for
        all its strategies. "all" leaves out those that cannot play without options.
        """
        if _is_clearly_a_path(spec.target):
            return []
        if not self._installed:
            self._installed = _without_duplicates(self.list_strategies(installed_sources()))

        if spec.target == ALL:
            return [entrant for entrant in self._installed if not entrant.traits.needs_options]
        if not spec.name:  # in "target::name", the target can only be a plugin
            namesakes = self.installed_with_name(spec.target)
            if namesakes:
                return [_only_claimant(namesakes)]
        return [
            entrant
            for entrant in self._installed
            if spec.target in _names_of_plugin(entrant.source)
        ]

    def installed_with_name(self, strategy_name: str) -> list[Entrant]:
        """List the installed strategies of this name, without loading anything.

        The list is empty unless `look_up_installed` has already had the installed plugins loaded.
        """
        return [entrant for entrant in self._installed if entrant.strategy == strategy_name]

    def suggest_name(self, unknown_name: str) -> str:
        """Return a sentence that suggests a similar name of an installed strategy, or else ""."""
        names = [entrant.name for entrant in self._installed]
        return did_you_mean(unknown_name, [*names, ALL])

    def warn_of_broken_plugins(self, entrants: list[Entrant]) -> None:
        """Warn of installed plugins that failed to load, unless the entrants' rows will say so.

        `entrants` are those of the run. A broken one among them gets a row that gives its error.
        """
        entered = {(entrant.source, entrant.strategy) for entrant in entrants}
        for installed in self._installed:
            if installed.why_not_loaded and (installed.source, installed.strategy) not in entered:
                log.warning(
                    f"The plugin {installed.source.origin} could not be loaded: "
                    f"{installed.why_not_loaded}"
                )

    @cached_property
    def contest_libraries_digest(self) -> str:
        """In `arena contest`, whose folder is the working folder: a digest of its libraries."""
        return digest_of_libraries(Path())

    def has_recalled(self, source: Source) -> bool:
        """Whether a source's entrant came from an earlier result, and not from loading it."""
        return source in self._recalled

    def failed_entrant(self, source: Source, error: PluginError) -> Entrant:
        """Make the entrant that gives a row to a person in a contest, who has nothing to play."""
        # It needs no sandbox. An empty one still marks its row as confined, like its rivals'.
        is_confined = not self.confinement.trusts_folder(source.origin)
        return _failed_entrant(source, error, Sandbox({}, Path()) if is_confined else None)

    def _load(self, sources: list[Source]) -> None:
        """Have the sources loaded in parallel, and keep the list of each one's strategies.

        A source that fails is kept as one entrant that says why.
        """
        calls = []
        for source in sources:
            try:
                call = self._listing_call(source)
            except PluginError as error:
                # No sandbox could be made for it. An empty one still marks its row as confined.
                failed = _failed_entrant(source, error, Sandbox({}, Path()))
                self._strategies_by_source[source] = [failed]
                continue

            known = self._recall(source, call.sandbox) if self._recall and call.sandbox else None
            if known:
                self._strategies_by_source[source] = [known]
                self._recalled.add(source)
            else:
                calls.append(call)

        results = run_calls(calls, self._pool, self._timeout)
        for call, result in zip(calls, results, strict=True):
            entrants = _entrants_from(result, call)
            if call.kept_output:
                printed = call.kept_output.data
                entrants = [replace(entrant, printed=printed) for entrant in entrants]
            self._strategies_by_source[call.source] = entrants

    def _listing_call(self, source: Source) -> SourceCall:
        """Prepare, but do not make, the call that loads a source and describes its strategies.

        A confined source gets its sandbox. A trusted plugin file gets a snapshot of itself and of
        the Python files beside it. Raise `PluginError` if a sandbox is needed and cannot be made.
        """
        sandbox = self.confinement.sandbox_for(source)
        file = plugin_file_of(source)
        if file and not sandbox:  # a sandbox has its own copy of the code
            source = with_snapshot(source, self._possible_helpers(file.path.parent))
        kept_output = KeptOutput() if person_of(source) else None
        return SourceCall(describe_strategies, source, sandbox=sandbox, kept_output=kept_output)


def _entrants_from(
    result: list[StrategyDescription] | ArenaError, call: SourceCall
) -> list[Entrant]:
    """Make an entrant for each strategy that a source was found to offer.

    `result` is what came of `call`, which listed the source. An error gives one entrant that says
    why. A confined source could have reported anything, so its descriptions are checked.
    """
    if isinstance(result, ArenaError):
        return [_failed_entrant(call.source, result, call.sandbox)]
    if call.sandbox and len(result) > MAX_STRATEGIES:
        error = PluginError(f"it offers over {MAX_STRATEGIES} strategies. Offer fewer.")
        return [_failed_entrant(call.source, error, call.sandbox)]

    entrants = []
    for description in result:
        row_name = shortened(description["strategy"], LONGEST_NAME)
        entrant = Entrant(call.source, name=row_name, sandbox=call.sandbox, **description)
        if call.sandbox:
            entrants.append(with_checked_claims(entrant, call.sandbox))
        else:
            entrants.append(_with_imports_in_snapshot(entrant))
    return entrants


def _with_imports_in_snapshot(entrant: Entrant) -> Entrant:
    """Add to a trusted entrant's snapshot whatever else it imported from its folder.

    The snapshot was taken before the plugin ran, from a guess at its helpers. That guess leaves out
    other plugins, for example, which this one may yet have imported.
    """
    file = plugin_file_of(entrant.source)
    if file is None:
        return entrant

    missing_paths = []
    for name in entrant.imported:
        path = Path(name)
        # A path such as folder/../other.py has the folder among its parents, yet lies outside it.
        is_in_folder = file.path.parent in path.parents and ".." not in path.parts
        if name.endswith(".py") and is_in_folder and path not in file.code:
            missing_paths.append(path)
    return replace(entrant, source=with_snapshot(entrant.source, read_code(missing_paths)))


def _failed_entrant(source: Source, error: ArenaError, sandbox: Sandbox | None) -> Entrant:
    """Make the entrant that stands for a source that could not be loaded, to give it a row.

    It is named after the source, whose strategies are unknown. `sandbox` is None for a trusted
    source.
    """
    match source:
        case File():  # `module_path` is the file, or a built-in package's folder
            name = source.module_path.name.removesuffix(".py")
        case EntrantFile():
            name = source.path.stem
        case Function():
            name = source.name
        case Package():
            name = source.origin

    return Entrant(
        source,
        strategy=name,
        name=name,
        why_not_loaded=shortened(str(error), LONGEST_MESSAGE),
        traceback=traceback_noted_on(error),
        has_timed_out=isinstance(error, LoadingTimeoutError),
        sandbox=sandbox,
    )


def _is_clearly_a_path(target: str) -> bool:
    """Whether a spec's target is written as a path, and so cannot name anything installed."""
    return target.endswith((".py", ".toml")) or target.startswith((".", "/", "\\", "~"))


def _without_duplicates(strategies: list[Entrant]) -> list[Entrant]:
    """Keep one entrant for each strategy, where several sources lead to the same plugin file."""
    distinct = {}
    for entrant in strategies:
        # A source that failed to load has no file.
        plugin = entrant.file or entrant.source
        distinct[plugin, entrant.strategy] = entrant
    return list(distinct.values())


def _names_of_plugin(source: Source) -> list[str]:
    """List the names by which a spec's target may refer to an installed plugin.

    A package goes by the name of its distribution, and by the name and the value of its entry
    point, such as "bots.fast:plugin".
    """
    if isinstance(source, Package):
        return [source.origin, source.entry_name, source.reference]
    return [source.origin]


def _only_claimant(namesakes: list[Entrant]) -> Entrant:
    """Pick the strategy that a name means, among the installed ones that have that name.

    It is the one whose source loaded, and `InputError` is raised if several did. If none did, it is
    the first, so that the user learns why it failed.
    """
    loaded = [entrant for entrant in namesakes if entrant.file]  # only those have a file
    if len(loaded) > 1:
        choices = " or ".join(f"{entrant.source.origin}::{entrant.name}" for entrant in loaded)
        raise InputError(f'Several plugins claim the name "{loaded[0].name}". Ask for {choices}.')
    return loaded[0] if loaded else namesakes[0]
