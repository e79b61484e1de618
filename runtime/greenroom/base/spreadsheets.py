"""Users' text in a CSV file."""

_FORMULA_MARKS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")  # Some spreadsheets take the full-width ones too.


def inert(text: str) -> str:
    """A cell that a spreadsheet shows, and does not run. Where ; parts the cells, one may begin inside the text."""
    parts = text.split(";")
    return ";".join("'" + part if part.lstrip(' "').startswith(_FORMULA_MARKS) else part for part in parts)
