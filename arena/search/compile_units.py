"""The search's kernels in units that can be compiled side by side.

Each unit imports the kernels itself, because importing numba takes a third of a second.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from arena.game import compile_units as table_units
from arena.game.position import Position
from arena.kernels.loading import ArrayTypes, load
from arena.search.state import Search, View

if TYPE_CHECKING:
    from arena.search.root_search import Searcher

# A value of each type that the kernels take.
_ID = np.int32(0)
_IDS = np.zeros(1, np.int32)
_LEGAL = np.zeros(1, np.uint64)
_SEARCH = Search(_IDS[None], False, 0, 0, 0, _LEGAL[None], np.zeros(1, np.int64))


def searcher_for(position: Position) -> Searcher:
    """A `Searcher` whose kernels are ready."""
    load(position.table.array_types, floors, table_units.codes, narrowing, last=whole_search)
    from arena.search.root_search import Searcher

    return Searcher(position)


def floors(types: ArrayTypes) -> None:
    from arena.kernels.compiler import compile_for
    from arena.search import bounds, branch_and_bound

    view, groups = _view(types), np.zeros((1, 1), np.int64)
    compile_for(bounds.rank_guesses, _SEARCH, view, _IDS, _LEGAL, 0, 0)
    compile_for(branch_and_bound.raise_floors, _SEARCH, view, _IDS, groups, _ID, 0, 0)


def narrowing(types: ArrayTypes) -> None:
    from arena.kernels.compiler import compile_for
    from arena.search import groups, letter_facts, subtables

    view = _view(types)
    compile_for(letter_facts.legal_columns, _SEARCH, view, _ID, _ID)
    compile_for(subtables.whole_view, _SEARCH, view.codes, _IDS, _IDS, _IDS, 0)
    compile_for(subtables.narrow, _SEARCH, view, _IDS, _LEGAL)
    compile_for(groups.split_rows, _SEARCH, view, _IDS, 0)


def whole_search(types: ArrayTypes) -> None:
    from arena.kernels.compiler import compile_for
    from arena.search.branch_and_bound import cost_of

    compile_for(cost_of, _SEARCH, _view(types), _IDS, 0, 0, 0)


def _view(types: ArrayTypes) -> View:
    return View(np.zeros((1, 1), types.labels), _IDS, _IDS, _IDS, _IDS, _LEGAL[None])
