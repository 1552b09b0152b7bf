"""Loading a source to describe it in plain data, which a worker can send back to the catalogue."""

import sys
from pathlib import Path
from typing import Any, Required, TypedDict

from arena.keys import without_keys
from arena.plugins.digests import digest_of_code
from arena.plugins.loader.import_file import code_imported_by
from arena.plugins.loader.load_source import load_named_strategy, load_source
from arena.plugins.sources import (
    CodeByPath,
    EntrantFile,
    FileSource,
    Package,
    Source,
    plugin_file_of,
)
from arena.plugins.sources.working_folder import in_own_folder
from arena.plugins.strategy_options.signature import (
    NormalisedOptions,
    OptionValues,
    default_texts,
    default_values,
    normalise_options,
    why_not_a_strategy,
)
from arena.plugins.traits import Traits, description_of, is_generator_strategy, traits_of
from arena.plugins.trusted.snapshots import code_of
from arena.sandbox.paths import original_of


class StrategyDescription(TypedDict, total=False):
    """The fields of an `Entrant` that only a process that has loaded its plugin can fill in."""

    strategy: Required[str]
    description: str
    yields: bool
    traits: Traits
    default_texts: dict[str, str]
    option_values: OptionValues
    file: str
    imported: tuple[str, ...]
    digest: str
    why_not_loaded: str


def describe_strategies(source: Source) -> list[StrategyDescription]:
    """Load a source in this process, and describe each strategy that it offers.

    The descriptions are plain data, which a worker can send back to be made into entrants. Each
    also has the plugin's file, the files that it imported, and a digest of their code.
    """
    strategies = load_source(source)
    code = _code_that_ran(source)
    imported: tuple[str, ...] = ()
    if plugin_file_of(source):  # a package, a function or a file of games lists no imports
        # In a sandbox the paths are those of copies, so report the user's originals.
        imported = tuple(original_of(str(path)) for path in code)

    descriptions = []
    for name, strategy in strategies.items():
        description = _describe_strategy(name, strategy)
        description["file"] = _identifying_file(source)
        description["imported"] = imported
        description["digest"] = digest_of_code(code)
        descriptions.append(description)
    return descriptions


def describe_options(
    source: Source, strategy_name: str, typed_options: dict[str, str]
) -> NormalisedOptions:
    """Load a source in this process, and check and normalise the options for one strategy of it."""
    with in_own_folder(source):
        strategy = load_source(source)[strategy_name]
        return normalise_options(strategy_name, strategy, typed_options)


def _describe_strategy(name: str, strategy: Any) -> StrategyDescription:
    """Describe one strategy in plain data, from its docstring, traits and signature.

    If it cannot be called with a turn, the description only says why.
    """
    if reason := why_not_a_strategy(strategy):
        return StrategyDescription(strategy=name, why_not_loaded=reason)
    return StrategyDescription(
        strategy=name,
        description=description_of(strategy),
        yields=is_generator_strategy(strategy),
        traits=traits_of(strategy),
        default_texts=default_texts(strategy),
        option_values=default_values(strategy),
    )


def _identifying_file(source: Source) -> str:
    """Return the text by which two loaded sources are known to be the same plugin.

    A plugin may be both installed and named by its path, so this is the path of its file. A source
    that has no file, such as a function, gives its unique `key` instead.
    """
    if isinstance(source, FileSource):
        return str(source.path)
    if isinstance(source, Package):
        module = sys.modules.get(source.module)
        if file := getattr(module, "__file__", None):
            return str(Path(file).resolve())
    return source.key


def _code_that_ran(source: Source) -> CodeByPath:
    """Return the code that a loaded source's digest is taken of.

    For a plugin file, that is the file and only those helpers that it really imported. An entrant
    file has its settings, followed by the code of the strategy that it names.
    """
    if isinstance(source, EntrantFile) and source.strategy_source:
        return {source.path: _settings_of(source)} | _code_that_ran(source.strategy_source)
    if file := plugin_file_of(source):
        return code_imported_by(file)
    return code_of(source)


def _settings_of(entrant_file: EntrantFile) -> bytes:
    """Write out all that an entrant file says that can change a game, for its digest.

    That is its strategy's name, its options and its opener. They are spelt in one way, so that a
    new comment or layout changes no digest. API keys are left out, and so are options that only say
    how long the strategy waits.
    """
    options: dict[str, str] = {}
    with in_own_folder(entrant_file):
        name, strategy = load_named_strategy(entrant_file)
        if not why_not_a_strategy(strategy):
            options = normalise_options(name, strategy, entrant_file.options).texts

    options = traits_of(strategy).without_patience(options)
    settings = (name, sorted(options.items()), entrant_file.opener)
    return without_keys(repr(settings)).encode()
