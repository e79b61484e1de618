"""People who are too many or too far to draw, as a map of their colours."""

import numpy as np

from greenroom.content.arrays import Floats, Ints
from greenroom.stage.crowds.colouring import unpacked

_SMALLEST_CELL = 1.0  # metres


def grid_for(area: tuple[float, float], most_cells: int) -> tuple[int, int]:
    """Columns and rows of square cells, with at most `most_cells` along either side."""
    cell = max(max(area) / most_cells, _SMALLEST_CELL)
    return max(round(area[0] / cell), 1), max(round(area[1] / cell), 1)


def cells_of(places: Floats, area: tuple[float, float], grid: tuple[int, int]) -> Ints:
    column, row = (np.clip((places[i] / area[i] + 0.5) * grid[i], 0, grid[i] - 1).astype(np.intp) for i in range(2))
    return np.asarray(row * grid[0] + column)


def plan_of(cells: Ints, colours: Ints, grid: tuple[int, int]) -> Ints:
    """(rows, columns, RGBA) bytes: each cell's mean colour, the more opaque the more people are in it."""
    size = grid[0] * grid[1]
    heads = np.bincount(cells, minlength=size)
    means = [np.bincount(cells, channel, size) / np.maximum(heads, 1) for channel in unpacked(colours)]
    usual = len(cells) / max(int(np.count_nonzero(heads)), 1)
    cover = 255 * (1 - np.exp(-2 * heads / max(usual, 1)))
    return np.column_stack([*means, cover]).astype(np.uint8).reshape(grid[1], grid[0], 4)
