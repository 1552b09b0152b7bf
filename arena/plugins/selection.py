"""Turning the user's arguments into the entrants of a run. Begin at `select_entrants`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple
from uuid import uuid4

from arena import keys
from arena.errors import InputError, PluginError
from arena.files import expand_home
from arena.game.rules import Rules
from arena.plugins.catalogue import Catalogue
from arena.plugins.confined.confinement import Confinement
from arena.plugins.entrant import LONGEST_NAME, Entrant
from arena.plugins.locating import LocatedArgument, Locator, UnlabelledArgument, pick_by_name
from arena.plugins.row_names import (
    LabelledEntrant,
    name_by_path,
    name_of_persons_row,
    with_unique_names,
)
from arena.plugins.sources import (
    EntrantFile,
    FileSource,
    Function,
    is_built_in,
    strategy_source_of,
)
from arena.plugins.sources.folders import Folder, advice_for_no_entrant
from arena.plugins.spec import Spec, with_options
from arena.plugins.strategy_options.conversion import option_as_json
from arena.plugins.strategy_options.opener import OPENER, checked_opener_option
from arena.plugins.submissions import Submission, the_strategy_meant
from arena.plugins.trusted.named_files import files_named_in_options

EntrantArgument = UnlabelledArgument | Mapping[str, UnlabelledArgument]
"""How a user names entrants: a spec, a path, a function, or a mapping from row names to those."""


class Selection(NamedTuple):
    """The entrants that a run's arguments came to, and the folders that were entered whole."""

    entrants: list[Entrant]
    """Any that cannot be loaded are among them."""
    folders: list[Folder]

    def single_entrant(self, argument: EntrantArgument) -> Entrant:
        """Return the selection's only entrant. Raise if there are several, or it cannot be loaded.

        `argument` is what the user gave to name it, and is only quoted in the error.
        """
        _require_single(self.entrants, argument)
        entrant = self.entrants[0]
        entrant.require_loadable()
        return entrant


def select_entrants(
    arguments: Sequence[EntrantArgument],
    rules: Rules | None,
    catalogue: Catalogue,
    recursive: bool = False,
    options: Mapping[str, object] | None = None,
) -> Selection:
    """Turn the user's arguments into entrants, each with its options and a name of its own.

    A mistake in an argument raises `InputError`. A plugin that cannot be loaded raises nothing: it
    gives an entrant that says why. `catalogue` loads the sources, and decides which are confined.
    Openers are checked against `rules`, if they are given. `recursive` says whether a folder's
    subfolders are searched too. `options` are given to every strategy, as Python values.
    """
    locator = Locator(catalogue, rules, recursive)
    labels = []
    located_arguments = []
    for label, argument in _with_labels(arguments):
        labels.append(label)
        located_arguments.append(locator.locate(argument, options or {}))

    _confine_untrusted_folders(located_arguments, catalogue.confinement)
    # List all the sources at once, so that they load in parallel. The catalogue keeps the lists.
    catalogue.list_strategies(
        [source for located in located_arguments for source in located.sources]
    )

    labelled = []
    for label, located in zip(labels, located_arguments, strict=True):
        entrants = _entrants_of(located, rules, catalogue)
        if label:  # a row name that the user chose, which can serve only one entrant
            _require_single(entrants, located.spec.target)
        labelled += [LabelledEntrant(label, entrant) for entrant in entrants]

    entrants = with_unique_names(_with_all_keys_hidden(_without_duplicates(labelled)))
    catalogue.warn_of_broken_plugins(entrants)
    run_id = uuid4().hex
    entrants = [replace(entrant, run_id=run_id) for entrant in entrants]

    # A spec such as entries::mine enters only part of its folder.
    whole_folders = [
        located.folder for located in located_arguments if located.folder and not located.spec.name
    ]
    return Selection(entrants, whole_folders)


def select_one_entrant(
    argument: EntrantArgument,
    rules: Rules | None,
    confinement: Confinement,
    options: Mapping[str, object] | None = None,
) -> Entrant:
    """Turn an argument into exactly one loadable entrant, for a single game, or else raise.

    Its own plugin may be loaded in this process if it is trusted, but no other plugin is. An opener
    is checked against `rules`, if they are given. `options` are the strategy's, as Python values.
    """
    catalogue = Catalogue(pool=None, confinement=confinement)
    return select_entrants([argument], rules, catalogue, options=options).single_entrant(argument)


def _with_labels(
    arguments: Sequence[EntrantArgument],
) -> Iterator[tuple[str | None, UnlabelledArgument]]:
    """Yield a (label, argument) pair for each argument, and for each item of a mapping.

    A label is a name that the user chose for a row, as in {"mine": "solver.py"}. In a contest it
    is the person's name. It is None for any other argument that came in no mapping.
    """
    for argument in arguments:
        if isinstance(argument, Submission):
            yield name_of_persons_row(argument), argument
        # A callable is a strategy, even if it happens to be a mapping too.
        elif callable(argument) or not isinstance(argument, Mapping):
            yield None, argument
        elif argument and all(isinstance(label, str) and label.strip() for label in argument):
            yield from argument.items()
        else:
            raise InputError('Give each entrant in a mapping a name, as in {"mine": "mine.py"}.')


def _confine_untrusted_folders(
    located_arguments: list[LocatedArgument], confinement: Confinement
) -> None:
    """Mark the entries of each folder that the user does not trust as confined.

    A file that the user has also named by itself is trusted, and so is not marked.
    """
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

    Their names are not yet unique. An opener is checked against `rules`, if they are given.
    """
    spec = located.spec
    folder = located.folder

    strategies = list(located.strategies) or catalogue.list_strategies(located.sources)
    if located.submission:
        return [_entry_among(strategies, located, rules, catalogue)]
    # A folder that is entered whole and without options skips the strategies that need some.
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
    if folder and folder.recursive:  # subfolders may repeat a file's name, so name rows by path
        confinement = catalogue.confinement
        return [_as_entry_of(folder, spec, entrant, confinement) for entrant in entrants]
    return entrants


def _entry_among(
    strategies: list[Entrant], located: LocatedArgument, rules: Rules | None, catalogue: Catalogue
) -> Entrant:
    """Make a person's one entrant, of the strategies that the file in their folder offers.

    Whatever is wrong, the result is an entrant, whose row will say so. The run goes on.
    """
    assert located.submission
    if not located.sources:  # the folder has no such file, and the one entrant says why
        return strategies[0]
    [source] = located.sources
    if catalogue.has_recalled(source):  # its entrant is complete, as an earlier result has it
        return strategies[0]

    try:
        entrant = _apply_options(the_strategy_meant(strategies), {}, rules, catalogue)
        if not entrant.sandbox:
            folder_digest = located.submission.digest(catalogue.contest_libraries_digest)
            entrant = replace(entrant, folder_digest=folder_digest)
    except PluginError as error:
        return catalogue.failed_entrant(source, error)
    return entrant


def _skip_those_needing_options(strategies: list[Entrant], folder: Folder) -> list[Entrant]:
    """Drop a folder's strategies that need options and have none, and note why they are skipped.

    An entrant file is kept, as it gives its strategy's options itself.
    """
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
    """Make an entrant of a strategy that the catalogue `listed`, and the options typed for it.

    The entrant also gets the spec that names it on a command line, and a sandbox if it is to run a
    confined program. An opener is checked against `rules`, if they are given.
    """
    source = listed.source
    # `texts` spell the typed options for the row's name and spec, and `values` for its JSON.
    texts, values = catalogue.read_options(listed, typed_options)
    if OPENER in texts:
        texts[OPENER] = checked_opener_option(texts[OPENER], rules)
        values[OPENER] = texts[OPENER]
    elif isinstance(source, EntrantFile) and source.opener:
        values[OPENER] = source.opener  # not in `texts`, as the file gives it and nobody typed it

    entrant = replace(listed, options=texts, option_values=listed.option_values | values)
    # An option may name variables that hold API keys. Note them, so `shown_options` hides the keys.
    keys.remember_key_variables(keys.key_variables_in(entrant.option_values))

    spec = ""
    if not isinstance(source, Function):
        spec = with_options(_shortest_spec(entrant, catalogue), entrant.shown_options)

    sandbox = entrant.sandbox
    if not sandbox and _runs_a_program(entrant):
        named_files = files_named_in_options(source, texts)
        sandbox = catalogue.confinement.sandbox_for_program(source, named_files)
    return replace(entrant, name=entrant.shown_strategy, spec=spec, sandbox=sandbox)


def _runs_a_program(entrant: Entrant) -> bool:
    """Whether an entrant's strategy is a built-in that runs a program which its options name."""
    # A built-in that needs options either does that, or asks a paid server for its moves.
    traits = entrant.traits
    is_arenas = is_built_in(strategy_source_of(entrant.source))
    return is_arenas and traits.needs_options and not traits.costs_money


def _shortest_spec(entrant: Entrant, catalogue: Catalogue) -> str:
    """Return the shortest spec, without options, that names an entrant's strategy and no other.

    That is one of "entropy", "mine.py" and "mine.py::fast", for the commands that the user is
    shown. A name that is too long to store is left off.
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
    """Name an entrant by its path in a folder that was entered with its subfolders.

    `folder_spec` is how the user named the folder, which the entrant keeps for its row.
    """
    entrant = replace(entrant, name=name_by_path(entrant, folder), folder=folder_spec.as_text())
    if not confinement.has_more_files_as_entry(entrant.source):
        return entrant

    # Named by its file alone, it would lack some of its files and might play other games. So its
    # spec names it through the folder.
    spec = with_options(f"{folder.origin}::{entrant.name}", entrant.shown_options)
    return replace(entrant, spec=spec)


def _without_duplicates(labelled: list[LabelledEntrant]) -> list[LabelledEntrant]:
    """Keep the first of any entrants that have the same plugin, strategy, options and label.

    So an entrant that two arguments name plays once. A label is a name that the user chose for a
    row.
    """
    distinct: dict[object, LabelledEntrant] = {}
    for label, entrant in labelled:
        # One plugin file may be reached through several sources: by its path, and as a package.
        # A function's `file` is no real path, and a source that failed to load has none.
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
        # `option_as_json` hides every API key that this process knows of, by now every entrant's.
        values = {key: option_as_json(value) for key, value in entrant.option_values.items()}
        keyless = replace(entrant, key_names=tuple(key_names), option_values=values)
        result.append(LabelledEntrant(label, keyless))
    return result


def _require_single(entrants: list[Entrant], argument: object) -> None:
    """Raise `InputError`, with the choices, if an argument stands for more than one entrant.

    `argument` is what the user gave, and is only quoted in the error.
    """
    if len(entrants) > 1:
        specs = ", ".join(entrant.spec or entrant.name for entrant in entrants)
        raise InputError(f'"{argument}" stands for several strategies. Pick one: {specs}.')
