"""People who are too many or too far to draw, as a map of their colours."""

import numpy as np

from greenroom.base.arrays import Floats, Ints
from greenroom.stage.frames.crowd.colouring import unpacked
from greenroom.stage.frames.crowd.crowd_frame import CrowdFrame

_SMALLEST_CELL = 1.0  # metres


def grid_for(area: tuple[float, float], most_cells: int) -> tuple[int, int]:
    """Columns and rows of square cells, with at most `most_cells` along either side."""
    cell = max(max(area) / most_cells, _SMALLEST_CELL)
    return max(round(area[0] / cell), 1), max(round(area[1] / cell), 1)


def cells_of(places: Floats, crowd: CrowdFrame, grid: tuple[int, int]) -> Ints:
    shares = ((places[axis] - crowd.centre[axis]) / crowd.area[axis] + 0.5 for axis in range(2))
    column, row = (np.clip(each * n, 0, n - 1).astype(np.intp) for each, n in zip(shares, grid, strict=True))
    return np.asarray(row * grid[0] + column)


def colour_map_of(who: Ints, cells: Ints, colours: Ints, grid: tuple[int, int]) -> Ints:
    """(rows, columns, RGBA) bytes, the more opaque the more people are in a cell.

    A cell takes the colour of one of them, chosen by lot, because a mean of two colours would be in no legend.
    """
    heads, drawn = np.bincount(cells, minlength=grid[0] * grid[1]), np.zeros(grid[0] * grid[1], np.uint32)
    lots = who.astype(np.uint32) * np.uint32(0x9E3779B1) & np.uint32(0xFF000000)
    np.maximum.at(drawn, cells, lots | colours.astype(np.uint32))
    usual = len(cells) / max(int(np.count_nonzero(heads)), 1)
    cover = 255 * (1 - np.exp(-2 * heads / max(usual, 1)))
    return np.column_stack([*unpacked(drawn & 0xFFFFFF), cover]).astype(np.uint8).reshape(grid[1], grid[0], 4)
