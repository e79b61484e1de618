"""Names for array types, and the declaration of state that is kept as arrays over all characters.

An array field has a comment with its shape, and its unit or range. In a shape, `n` is the number of characters or
people. A label is an emotion's index in the vocabulary, with -1 for neutral, so a table by label has one more row
than there are emotions.
"""

from dataclasses import field
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Complexes: TypeAlias = NDArray[np.complexfloating[Any, Any]]  # Places and directions on the floor, as x + iz.
AnyArray: TypeAlias = NDArray[Any]  # Only for code that copies, stores or packs arrays of every dtype.

Catalogue: TypeAlias = Literal["characters", "emotions", "clips", "face_channels"]
NOBODY = -1


def some(array: AnyArray) -> bool:
    """`array.any()`, in a third of the time on small arrays. A tick asks a dozen times."""
    return bool(np.count_nonzero(array))


def column(*, across: Catalogue | None = None, holds: Catalogue | None = None) -> Any:
    """Declare a state array with a row per character.

    `across` names what its second axis runs over, and `holds` what its values index (-1 for none). With them, the
    array survives a change of cast, a scene edit or a snapshot from another version.
    """
    return field(metadata={"across": across, "holds": holds})
