"""The table's kernels in separate units, so that a strategy waits only for those that it uses.

Each unit imports the kernels itself, because importing numba takes a third of a second.
"""

import numpy as np

from arena.kernels.loading import ArrayTypes


def codes(types: ArrayTypes) -> None:
    from arena.game import table_kernels
    from arena.kernels.compiler import compile_for

    letters, table = np.zeros((1, 1), types.letters), np.zeros((1, 1), types.codes)
    compile_for(table_kernels.fill_codes, letters, letters, table)
    if types.codes != "uint8":  # long words
        compile_for(table_kernels.renumber, table, np.zeros((1, 1), types.labels))


def costs(types: ArrayTypes) -> None:
    from arena.game import table_kernels
    from arena.kernels.compiler import compile_for

    labels, floats = np.zeros((1, 1), types.labels), np.zeros(1)
    compile_for(table_kernels.fill_costs, labels, 1, floats, False, floats)


def weights(types: ArrayTypes) -> None:
    from arena.game import table_kernels
    from arena.kernels.compiler import compile_for

    compile_for(table_kernels.weigh_groups, np.zeros((1, 1), types.labels), 1, np.zeros(1))
