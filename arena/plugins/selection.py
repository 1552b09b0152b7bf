"""Turning the user's arguments into the entrants of a run. Begin at `select_entrants`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from arena import keys
from arena.errors import InputError
from arena.files import expand_home
from arena.game.rules import Rules
from arena.plugins.catalogue import Catalogue
from arena.plugins.confined.confinement import Confinement
from arena.plugins.entrant import LONGEST_NAME, Entrant
from arena.plugins.locating import LocatedArgument, Locator, UnlabelledArgument, pick_by_name
from arena.plugins.row_names import LabelledEntrant, name_by_path, with_unique_names
from arena.plugins.sources import EntrantFile, FileSource, Function, is_built_in
from arena.plugins.sources.folders import Folder, advice_for_no_entrant
from arena.plugins.spec import Spec, with_options
from arena.plugins.strategy_options.conversion import option_as_json
from arena.plugins.strategy_options.opener import OPENER, checked_opener_option

EntrantArgument = UnlabelledArgument | Mapping[str, UnlabelledArgument]
"""How a user names entrants: a spec, a path, a function, or a mapping from row names to those."""


class Selection(NamedTuple):
    """The entrants that a run's arguments came to, and the folders that were entered whole."""

    entrants: list[Entrant]
    """Any that cannot be loaded are among them."""
    folders: list[Folder]

    def single_entrant(self, argument: EntrantArgument) -> Entrant:
        """Return the one entrant that `argument` came to. Raise if several did, or it is broken."""
        _require_single(self.entrants, argument)
        entrant = self.entrants[0]
        entrant.require_loadable()
        return entrant


def select_entrants(
    arguments: Sequence[EntrantArgument],
    rules: Rules | None,
    catalogue: Catalogue,
    recursive: bool = False,
) -> Selection:
    """Turn the user's arguments into entrants, each with its options and a name of its own.

    A mistake in an argument raises `InputError`. A plugin that cannot be loaded raises nothing: it
    gives an entrant that says why. Openers are checked against the rules, if those are given.
    """
    locator = Locator(catalogue, rules, recursive)
    labels = []
    located_arguments = []
    for label, argument in _with_labels(arguments):
        labels.append(label)
        located_arguments.append(locator.locate(argument))

    _confine_untrusted_folders(located_arguments, catalogue.confinement)
    # List all the sources in one batch, so that the workers load them side by side.
    catalogue.list_strategies(
        [source for located in located_arguments for source in located.sources]
    )

    labelled = []
    for label, located in zip(labels, located_arguments, strict=True):
        entrants = _entrants_of(located, rules, catalogue)
        if label:
            _require_single(entrants, located.spec.target)
        labelled += [LabelledEntrant(label, entrant) for entrant in entrants]

    entrants = with_unique_names(_with_all_keys_hidden(_without_duplicates(labelled)))
    catalogue.warn_of_broken_plugins(entrants)

    whole_folders = [
        located.folder for located in located_arguments if located.folder and not located.spec.name
    ]
    return Selection(entrants, whole_folders)


def select_one_entrant(
    argument: EntrantArgument, rules: Rules | None, confinement: Confinement
) -> Entrant:
    """Turn an argument into one entrant for a single game. No other's code runs in this process."""
    catalogue = Catalogue(pool=None, confinement=confinement)
    return select_entrants([argument], rules, catalogue).single_entrant(argument)


def _with_labels(
    arguments: Sequence[EntrantArgument],
) -> Iterator[tuple[str | None, UnlabelledArgument]]:
    """Yield (label, argument) pairs. Only an argument that comes in a mapping has a label."""
    for argument in arguments:
        if callable(argument) or not isinstance(argument, Mapping):
            yield None, argument
        elif argument and all(isinstance(label, str) and label.strip() for label in argument):
            yield from argument.items()
        else:
            raise InputError('Give each entrant in a mapping a name, as in {"mine": "mine.py"}.')


def _confine_untrusted_folders(
    located_arguments: list[LocatedArgument], confinement: Confinement
) -> None:
    """Mark the entries of each untrusted folder as confined, less any that the user also named."""
    named_sources = [
        source for located in located_arguments if not located.folder for source in located.sources
    ]
    for located in located_arguments:
        if located.folder and not confinement.trusts_folder(located.spec.target):
            confinement.confine_entries(
                expand_home(located.folder.origin), located.sources, named_sources
            )


def _entrants_of(
    located: LocatedArgument, rules: Rules | None, catalogue: Catalogue
) -> list[Entrant]:
    """Make the entrants of one argument: pick the strategies that it means, and apply its options.

    Their names are not yet unique.
    """
    spec = located.spec
    folder = located.folder

    strategies = list(located.strategies) or catalogue.list_strategies(located.sources)
    if folder and not spec.name and not spec.options:
        strategies = _skip_those_needing_options(strategies, folder)
    if not strategies:
        raise InputError(f"{spec.target} offers no strategy. {advice_for_no_entrant(folder)}")

    if located.picks_one_file:
        # The name begins with the file's path, as in "ann/mine::fast". The rest is the strategy's.
        _, _, strategy_name = str(spec.name).partition("::")
        strategies = pick_by_name(strategies, spec._replace(name=strategy_name or None))
    else:
        strategies = pick_by_name(strategies, spec)

    entrants = [_apply_options(strategy, spec.options, rules, catalogue) for strategy in strategies]
    if folder and folder.recursive:
        confinement = catalogue.confinement
        return [_as_entry_of(folder, spec, entrant, confinement) for entrant in entrants]
    return entrants


def _skip_those_needing_options(strategies: list[Entrant], folder: Folder) -> list[Entrant]:
    """Drop a folder's strategies that need options and have none, and note why they are skipped."""
    kept = []
    for entrant in strategies:
        if entrant.traits.needs_options and not isinstance(entrant.source, EntrantFile):
            folder.set_why_skipped(entrant.source.origin, "it needs options")
        else:
            kept.append(entrant)
    return kept


def _apply_options(
    listed: Entrant, typed_options: dict[str, str], rules: Rules | None, catalogue: Catalogue
) -> Entrant:
    """Complete a strategy from the catalogue with its options, and with what follows from them.

    That is the spec that names it again, and a sandbox if it is to run a confined program.
    """
    source = listed.source
    texts, values = catalogue.read_options(listed, typed_options)
    if OPENER in texts:
        texts[OPENER] = checked_opener_option(texts[OPENER], rules)
        values[OPENER] = texts[OPENER]
    elif isinstance(source, EntrantFile) and source.opener:
        values[OPENER] = source.opener

    entrant = replace(listed, options=texts, option_values=listed.option_values | values)
    keys.remember_key_variables(
        keys.key_variables_in(entrant.option_values)
    )  # so that `shown_options` hides them

    spec = ""
    if not isinstance(source, Function):
        spec = with_options(_shortest_spec(entrant, catalogue), entrant.shown_options)

    sandbox = entrant.sandbox
    if is_built_in(source) and entrant.traits.needs_options:
        # Such a built-in either asks a paid server for its moves, or runs a program.
        runs_a_program = not entrant.traits.costs_money
        sandbox = catalogue.confinement.sandbox_for(source, runs_a_program)
    return replace(entrant, name=entrant.shown_strategy, spec=spec, sandbox=sandbox)


def _shortest_spec(entrant: Entrant, catalogue: Catalogue) -> str:
    """Return the shortest spec, without options, that names an entrant's strategy and no other.

    That is one of "entropy", "mine.py" and "mine.py::fast".
    """
    source = entrant.source
    name = entrant.strategy

    sources_with_name = [namesake.source for namesake in catalogue.installed_with_name(name)]
    if sources_with_name == [source]:
        return name

    is_alone_in_file = (
        isinstance(source, FileSource) and len(catalogue.list_strategies([source])) == 1
    )
    if is_alone_in_file or len(name) > LONGEST_NAME:
        return source.origin
    return f"{source.origin}::{name}"


def _as_entry_of(
    folder: Folder, folder_spec: Spec, entrant: Entrant, confinement: Confinement
) -> Entrant:
    """Name an entrant by its path in a folder that was entered with its subfolders."""
    entrant = replace(entrant, name=name_by_path(entrant, folder), folder=folder_spec.as_text())
    if not confinement.has_more_files_as_entry(entrant.source):
        return entrant

    # A command that named only its file would not give it the same games.
    spec = with_options(f"{folder.origin}::{entrant.name}", entrant.shown_options)
    return replace(entrant, spec=spec)


def _without_duplicates(labelled: list[LabelledEntrant]) -> list[LabelledEntrant]:
    """Keep the first of any entrants that have the same plugin, strategy, options and label."""
    distinct: dict[object, LabelledEntrant] = {}
    for label, entrant in labelled:
        # One plugin file may be reached through several sources: by its path, and as a package.
        has_file = entrant.file and not isinstance(entrant.source, Function)
        plugin = entrant.file if has_file else entrant.source
        identity = (plugin, with_options(entrant.strategy, entrant.options), label)
        distinct.setdefault(identity, LabelledEntrant(label, entrant))
    return list(distinct.values())


def _with_all_keys_hidden(labelled: list[LabelledEntrant]) -> list[LabelledEntrant]:
    """Tell every entrant which variables hold API keys, and hide those keys in its option values.

    An entrant's own process could not tell which variables the other entrants name as keys.
    """
    key_names: list[str] = []
    for _, entrant in labelled:
        key_names += keys.key_variables_in(entrant.option_values)

    result = []
    for label, entrant in labelled:
        # The conversion hides every key that this process knows of.
        values = {key: option_as_json(value) for key, value in entrant.option_values.items()}
        keyless = replace(entrant, key_names=tuple(key_names), option_values=values)
        result.append(LabelledEntrant(label, keyless))
    return result


def _require_single(entrants: list[Entrant], argument: object) -> None:
    """Raise `InputError`, with the choices, if an argument came to more than one entrant."""
    if len(entrants) > 1:
        specs = ", ".join(entrant.spec or entrant.name for entrant in entrants)
        raise InputError(f'"{argument}" stands for several strategies. Pick one: {specs}.')
