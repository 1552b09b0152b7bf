"""The slow set-up that a fork server does once, so that its workers need not each do it.

The functions that do the work run in a fork server, which has imported numpy already. They import
the rest themselves, so that the command's own process does not wait for it.
"""

from collections.abc import Sequence
from functools import partial
from importlib import import_module
from runpy import run_path

from arena.game.rules import Rules, allowed_words
from arena.installation import shipped_folder
from arena.plugins.entrant import Entrant
from arena.plugins.sources import is_built_in, strategy_source_of
from arena.plugins.trusted.audit_hook import unrecorded_folders
from arena.preload import Preload


def word_preload(rules: Rules) -> Preload:
    """The set-up that every worker needs, whoever plays: indexing these rules' words."""
    return Preload(partial(_index_words, rules))


def kernel_preload(rules: Rules, on_demand: bool) -> Preload:
    """The set-up that a trusted worker needs for `turn.costs`. It is skipped if it takes compiling.

    With `on_demand`, the fork server does it only once some worker has needed set-up.
    """
    return Preload(partial(_load_cost_kernels, rules, in_full=False), on_demand=on_demand)


def entrant_preloads(entrants: Sequence[Entrant], rules: Rules, pool_size: int) -> list[Preload]:
    """The set-up that several trusted workers of these entrants would otherwise each do.

    `pool_size` is how many workers run at once. With more entrants than that, some start later.
    """
    trusted = [entrant for entrant in entrants if not entrant.sandbox]
    built_in = [entrant for entrant in trusted if is_built_in(strategy_source_of(entrant.source))]

    preloads = []
    # A built-in strategy may name a script that does its slow set-up. No other is trusted to.
    for script in {entrant.traits.warm_up for entrant in built_in if entrant.traits.warm_up}:
        preloads.append(Preload(partial(run_path, str(shipped_folder("strategies") / script))))

    # Loading the kernels delays every worker, and many plugins never use them. A slow built-in
    # searches, so it surely does. Else they are loaded once a worker has needed them, which helps
    # only if other workers start later.
    if len(trusted) > 1 and any(entrant.traits.slow for entrant in built_in):
        preloads.append(kernel_preload(rules, on_demand=False))
    elif len(trusted) > pool_size:
        preloads.append(kernel_preload(rules, on_demand=True))
    return preloads


def confined_preloads(rules: Rules) -> tuple[Preload, ...]:
    """All the set-up that a confined entry may need, since it cannot do any off its own clock.

    The commonest need comes first, and the rest waits for demand: the search is slow to compile.
    """
    return (
        word_preload(rules),
        Preload(partial(import_module, "numpy.random")),  # a contest seeds it for every entry
        Preload(partial(_load_cost_kernels, rules, in_full=True), on_demand=True),
        Preload(partial(_load_search, rules, weighted=False), on_demand=True),
        Preload(partial(_load_search, rules, weighted=True), on_demand=True),
        Preload(partial(_load_playouts, rules), on_demand=True),
    )


def _index_words(rules: Rules) -> None:
    """In a fork server: fill the caches that every player uses, so that workers inherit them."""
    from arena.game.table import table_for

    unrecorded_folders()  # the libraries, whose files do not count as an entrant's own
    allowed_words(rules)
    table_for(rules)


def _load_cost_kernels(rules: Rules, in_full: bool) -> None:
    """In a fork server: load the kernels and build the feedback table that `turn.costs` needs.

    `in_full` also loads those for weights, and compiles if need be. Without it, nothing is done
    unless the kernels have been compiled before.
    """
    from arena.game.table import table_for

    table_for(rules).preload(in_full)


def _load_search(rules: Rules, weighted: bool) -> None:
    """In a fork server: load the kernels of `arena.solve`, for equal or for weighted words."""
    from arena.game.table import table_for
    from arena.search.solver import load_search

    load_search(table_for(rules), weighted)


def _load_playouts(rules: Rules) -> None:
    """In a fork server: load the kernels of `arena.advise`, so that workers inherit them."""
    from arena.game.table import table_for
    from arena.search.advice import load_playouts

    load_playouts(table_for(rules))
