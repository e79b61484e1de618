"""The measurements, in metres, that seated bodies and the furniture drawn under them must agree on."""

from dataclasses import dataclass

SEAT_HEIGHT = 0.40
TABLE_HEIGHT = 0.64
CHAIR_PULLED_BACK = 0.5  # From a seated character's mark to their chair, once they have stood up.
TABLE_GAP = 0.25  # From a seated character's mark to the table's edge.


@dataclass(frozen=True, slots=True)
class Table:
    """A round table. Its diners sit along the far side."""

    centre: tuple[float, float]  # x and z
    radius: float
