"""A table as an Excel workbook. Unlike CSV, it can mark a cell as text, so the words need no changing."""

import io
from collections.abc import Sequence

from xlsxwriter import Workbook

_WIDEST_PIXELS = 640


def workbook(rows: Sequence[Sequence[str | float]]) -> bytes:
    """The first row is the heading."""
    output = io.BytesIO()
    with Workbook(output, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        text = book.add_format({"quote_prefix": True})  # It stays text even when the cell is edited.
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                if not isinstance(cell, str):
                    sheet.write_number(row, column, cell)
                elif cell.startswith("<r>") and cell.endswith("</r>"):  # The library would take it for its own XML.
                    sheet.write_rich_string(row, column, cell[:1], text, cell[1:], text)
                elif cell:
                    sheet.write_string(row, column, cell, text)
        sheet.freeze_panes(1, 0)
        sheet.autofit(_WIDEST_PIXELS)
    return output.getvalue()
