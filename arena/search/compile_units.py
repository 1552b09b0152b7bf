"""The search's kernels in units that can be compiled side by side.

Each unit imports the kernels itself, because importing numba takes a third of a second.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from arena.game import compile_units as table_units
from arena.game.position import Position
from arena.kernels.loading import ArrayTypes, load
from arena.lists.shipped import Words
from arena.search.state import Search, View

if TYPE_CHECKING:
    from arena.search.searcher import Searcher

# A value of each type that the kernels take.
_ID = np.int32(0)
_IDS = np.zeros(1, np.int32)
_INTS = np.zeros(1, np.int64)
_FLOATS = np.zeros(1)
_COSTS = np.zeros(1, complex)
_LEGAL = np.zeros(1, np.uint64)
_SEARCH = Search(_IDS[None], _IDS[None], 0, False, False, 0, 0, 0, 0, 0, _LEGAL[None], _INTS)


def searcher_for(
    position: Position, secrets: Words, memo_bits: int, weighted: bool = False
) -> Searcher:
    """A `Searcher` whose kernels are ready."""
    types, shared = position.table.array_types, (narrowing, table_units.codes)
    if weighted:
        load(types, weighted_floors, *shared, last=weighted_search)
    else:
        load(types, losses, floors, *shared, last=whole_search)
    from arena.search.searcher import Searcher

    return Searcher(position, position.table.ids(secrets), memo_bits)


def losses(types: ArrayTypes) -> None:
    from arena.kernels.compiler import compile_for
    from arena.search.group_floors import raise_losses

    compile_for(raise_losses, _SEARCH, _view(types), _IDS, _INTS[None], _ID, 0, 0)


def floors(types: ArrayTypes) -> None:
    from arena.kernels.compiler import compile_for
    from arena.search import bounds, group_floors

    view = _view(types)
    compile_for(bounds.rank_guesses, _SEARCH, view, _IDS, _LEGAL, 0, 0, 0, 0)
    compile_for(group_floors.raise_floors, _SEARCH, view, _IDS, _INTS[None], _ID, 0, 0)


def narrowing(types: ArrayTypes) -> None:
    from arena.kernels.compiler import compile_for
    from arena.search import groups, letter_facts, subtables

    view = _view(types)
    compile_for(letter_facts.legal_columns, _SEARCH, view, _ID, _ID)
    compile_for(subtables.whole_view, _SEARCH, view.codes, _IDS, _IDS, _IDS, 0)
    compile_for(subtables.narrow, _SEARCH, view, _IDS, _LEGAL)
    compile_for(subtables.view_after, _SEARCH, view, _IDS, _ID)
    compile_for(groups.split_rows, _SEARCH, view, _IDS, 0)


def whole_search(types: ArrayTypes) -> None:
    from arena.kernels.compiler import compile_for
    from arena.search.branch_and_bound import cost_of

    compile_for(cost_of, _SEARCH, _view(types), _IDS, 0, 0, 0, 0)


def weighted_floors(types: ArrayTypes) -> None:
    from arena.kernels.compiler import compile_for
    from arena.search.weighted_bounds import weigh_guesses

    compile_for(weigh_guesses, _SEARCH, _view(types), _IDS, _FLOATS, _LEGAL)


def weighted_search(types: ArrayTypes) -> None:
    from arena.kernels.compiler import compile_for
    from arena.search.weighted_branch_and_bound import Weighing, weighted_cost_of

    compile_for(weighted_cost_of, _SEARCH, Weighing(_FLOATS, _COSTS), _view(types), _IDS, 0, 0, 0j)


def _view(types: ArrayTypes) -> View:
    return View(np.zeros((1, 1), types.labels), _IDS, _IDS, _IDS, _IDS, _LEGAL[None], (0, 0))
