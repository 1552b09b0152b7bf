"""Names for the kinds of array that the fast paths pass around.

Each says what a kernel that takes it is compiled for: a numpy type, or a field of `ArrayTypes`
where that depends on the word list, and the number of dimensions.
"""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

Unsigned = NDArray[np.unsignedinteger[Any]]

Id = Annotated[int, "int32", 0]
"""A word, as its place in the sorted list of allowed guesses."""
Ids = Annotated[NDArray[np.int32], "int32", 1]
Letters = Annotated[Unsigned, "letters", 2]
"""Letters, as places in the list's alphabet."""
Codes = Annotated[Unsigned, "codes", 2]
"""Feedback as numbers, one row a secret and one column a guess."""
Labels = Annotated[Unsigned, "labels", 2]
"""Small codes that only compare within a column."""
Floats = Annotated[NDArray[np.float64], "float64", 1]
Ints = Annotated[NDArray[np.int64], "int64", 1]
