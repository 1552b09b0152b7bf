"""Names for the kinds of array that the fast paths pass around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.int32]
"""Words, as places in the sorted list of allowed guesses."""
Letters = NDArray[np.unsignedinteger[Any]]
"""Letters, as places in the list's alphabet."""
Codes = NDArray[np.unsignedinteger[Any]]
"""Feedback as numbers, one row a secret and one column a guess."""
Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
