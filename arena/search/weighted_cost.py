"""The cost of play where each secret has a weight.

Such a cost does not fit in one integer, so it is held as a complex number. That is only a handy
pair of floats, which numba can add, subtract and keep in arrays:

    cost.real  the total weight of the games that are lost
    cost.imag  the guesses of each game times its weight, summed
"""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from arena.kernels.compiler import lean_kernel

WeightedCost = complex
WeightedCosts = Annotated[NDArray[np.complex128], "complex128", 1]


@lean_kernel
def is_cheaper(cost: WeightedCost, other: WeightedCost) -> bool:
    """Whether `cost` loses less weight than `other`, or as much in fewer guesses.

    A weighted cost's real part is the weight of the lost games, and its imaginary part the weighted
    guesses.
    """
    return cost.real < other.real or (cost.real == other.real and cost.imag < other.imag)


@lean_kernel
def bound_by_weight(total_weight: float, heaviest: float, guesses_left: int) -> WeightedCost:
    """A lower bound on the cost of any candidates, from their total weight and their heaviest.

    At best the heaviest is guessed at once, and each other takes two guesses. A lost game counts as
    one guess more than were left. The bound is exact for two words, or with at most one guess left.
    Its real part is the weight lost, and its imaginary part the weighted guesses.
    """
    if guesses_left == 0:
        return complex(total_weight, total_weight)
    lost = total_weight - heaviest if guesses_left == 1 else 0.0
    return complex(lost, 2 * total_weight - heaviest)
