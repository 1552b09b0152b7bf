"""Names for the kinds of array that the fast paths pass around.

A kernel is compiled for the types in its annotations, so each name carries two more things: the
numpy type of the elements, and the number of dimensions. Where the type depends on the word list,
it is given as a field of `ArrayTypes`: "letters", "codes" or "labels".
"""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

Unsigned = NDArray[np.unsignedinteger[Any]]
"""Any array of unsigned integers. A kernel that Python calls needs one of the names below."""

Id = Annotated[int, "int32", 0]
"""A word, as its index in the sorted list of allowed guesses."""

Ids = Annotated[NDArray[np.int32], "int32", 1]
"""Words by their `Id`, or other small numbers, such as the rows or columns of a table."""

IdRows = Annotated[NDArray[np.int32], "int32", 2]
"""A table of small numbers, such as the numbers of each word's facts."""

Letters = Annotated[Unsigned, "letters", 2]
"""The letters of some words, each as its index in the word list's alphabet."""

Codes = Annotated[Unsigned, "codes", 2]
"""Feedback as numbers, with a row for each secret and a column for each guess. A code has a digit
in base 3 for each tile, the first tile first: 0 grey, 1 yellow, 2 green. So BBBYG is 5."""

Labels = Annotated[Unsigned, "labels", 2]
"""Like `Codes`, but small enough to index a histogram. For short words they are the codes. For long
words each column is numbered afresh, so labels can be compared only within a column."""

Bits = Annotated[NDArray[np.uint64], "uint64", 1]
"""Numbers that are used as sets of bits."""

BitRows = Annotated[NDArray[np.uint64], "uint64", 2]
"""A table with `Bits` in each row."""

Floats = Annotated[NDArray[np.float64], "float64", 1]
Floats32 = Annotated[NDArray[np.float32], "float32", 1]
Ints = Annotated[NDArray[np.int64], "int64", 1]
