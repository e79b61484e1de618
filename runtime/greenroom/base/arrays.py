"""Names for array types, and the declaration of state that is kept as arrays over all characters.

An array field has a comment with its shape, and its unit or range. In a shape, `n` is the number of characters or
people. A label is an emotion's index in the vocabulary, with -1 for neutral, so a table by label has one more row
than there are emotions.
"""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Complexes: TypeAlias = NDArray[np.complexfloating[Any, Any]]  # Places and directions on the floor, as x + iz.
AnyArray: TypeAlias = NDArray[Any]  # Only for code that copies, stores or packs arrays of every dtype.


@dataclass(frozen=True, slots=True)
class Layout:
    """The exact type of an array that a kernel takes. The array must also be writable and in C order."""

    dtype: str
    axes: int


# Arrays for kernels, named by their number of axes. Singles are 32-bit floats, which large crowds use.
Floats1: TypeAlias = Annotated[Floats, Layout("float64", 1)]
Floats2: TypeAlias = Annotated[Floats, Layout("float64", 2)]
Floats3: TypeAlias = Annotated[Floats, Layout("float64", 3)]
Floats4: TypeAlias = Annotated[Floats, Layout("float64", 4)]
Floats5: TypeAlias = Annotated[Floats, Layout("float64", 5)]
Singles1: TypeAlias = Annotated[Floats, Layout("float32", 1)]
Singles2: TypeAlias = Annotated[Floats, Layout("float32", 2)]
Singles3: TypeAlias = Annotated[Floats, Layout("float32", 3)]
Singles4: TypeAlias = Annotated[Floats, Layout("float32", 4)]
Ints1: TypeAlias = Annotated[Ints, Layout("int64", 1)]
Ints2: TypeAlias = Annotated[Ints, Layout("int64", 2)]
Ints3: TypeAlias = Annotated[Ints, Layout("int64", 3)]
Bools1: TypeAlias = Annotated[Bools, Layout("bool", 1)]
Bools2: TypeAlias = Annotated[Bools, Layout("bool", 2)]
Bools3: TypeAlias = Annotated[Bools, Layout("bool", 3)]
Bools4: TypeAlias = Annotated[Bools, Layout("bool", 4)]
Points1: TypeAlias = Annotated[Complexes, Layout("complex64", 1)]
Points2: TypeAlias = Annotated[Complexes, Layout("complex64", 2)]
SmallInts1: TypeAlias = Annotated[Ints, Layout("int8", 1)]
Indices1: TypeAlias = Annotated[Ints, Layout("uint32", 1)]  # Unsigned, so that a look-up need not test for a minus.
Indices2: TypeAlias = Annotated[Ints, Layout("uint32", 2)]
People1: TypeAlias = Annotated[Ints, Layout("int32", 1)]  # People's numbers, or NOBODY.
Streams: TypeAlias = Annotated[Ints, Layout("uint64", 1)]  # One random stream for each row.

Catalogue: TypeAlias = Literal["characters", "emotions", "clips", "face_channels"]
NOBODY = -1


def some(array: AnyArray) -> bool:
    """`array.any()`, in a tenth of the time on small arrays. A tick asks a dozen times."""
    return len(array.nonzero()[0]) > 0


@dataclass(frozen=True, slots=True)
class Column:
    """Annotates a state array, which has a row for each character, with what else it refers to.

    With that, the array survives a change of cast, a scene edit or a snapshot from another version.
    """

    across: Catalogue | None = None  # What its second axis runs over.
    holds: Catalogue | None = None  # What its values index, with -1 for none.
    choices: int | None = None  # Or how many fixed choices they index, from 0.
