"""A conversation saved from a spreadsheet, with a row per line."""

import csv
import io
import re
from collections.abc import Iterator

from greenroom.content.errors import quote
from greenroom.content.transcripts.cues import Cue, LineError, Stamp, could_be_name, read_stamp

_SEPARATORS = "\t;,|"
_HEADER_WITHIN = 30
# Where a file has two of a column's headings, the earlier one here is meant.
_HEADINGS = {
    "speaker": "speaker character speakername charactername who name from sender author user username actor role",
    "text": "text message dialogue dialog utterance says said speech content words transcript chat line lines",
    "time": "at start starttime time timestamp when begin datetime",
    "end": "end endtime",
    "seconds": "seconds duration",
    "to": "to addressee listener recipient",
    "emotion": "emotion feeling",
    "intensity": "intensity strength",
}

Row = tuple[int, list[str]]


def has_headings(text: str) -> bool:
    return any(_layout(text, separator) for separator in _SEPARATORS)


def read_table(text: str) -> list[Cue]:
    for separator in _SEPARATORS:
        if layout := _layout(text, separator):
            heading_line, columns, width = layout
            return list(_cues([row for row in _rows(text, separator) if row[0] > heading_line], columns, width))
    for separator in _SEPARATORS:
        if bare := _without_headings(text, separator):
            return list(_cues(*bare))
    raise LineError(1, 'cannot tell the columns apart; add a row of headings with "speaker" and "text"')


def _rows(text: str, separator: str, strict: bool = True) -> Iterator[Row]:
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict and separator != "\t"
    )
    line = 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells) and not cells[0].lower().startswith("sep="):
                yield line, [" ".join(cell.split()) for cell in cells]
            line = reader.line_num + 1
    except csv.Error:
        if strict:
            raise LineError(
                line, 'has a stray quote mark; put the whole cell in "quotes" and double those inside'
            ) from None


def _layout(text: str, separator: str) -> tuple[int, dict[str, int], int] | None:
    """The headings' line, each known column's place, and the number of columns."""
    for line, cells in _rows(text, separator, strict=False):
        if line > _HEADER_WITHIN:
            break
        names = [re.sub(r"\(.*\)|[\W_]", "", cell[:80].casefold()) for cell in cells]
        columns = {
            column: names.index(heading)
            for column, headings in _HEADINGS.items()
            for heading in reversed(headings.split())
            if heading in names
        }
        if {"speaker", "text"} <= columns.keys():
            return line, columns, len(cells)
    return None


def _without_headings(text: str, separator: str) -> tuple[list[Row], dict[str, int], int] | None:
    """Speaker and text, perhaps after a time. Rows of one cell above them are titles."""
    rows = list(_rows(text, separator, strict=False))
    while rows and sum(map(bool, rows[0][1])) < 2:
        rows.pop(0)
    if not rows:
        return None
    first = rows[0][1]
    timed = read_stamp(first[0]) is not None or _is_number(first[0])
    order = ("time", "speaker", "text") if timed else ("speaker", "text")
    if len(first) < len(order) or any(first[len(order) :]) or not could_be_name(first[timed]):
        return None
    columns = {column: place for place, column in enumerate(order)}
    return [row for row in _rows(text, separator) if row[0] >= rows[0][0]], columns, len(order)


def _cues(rows: list[Row], columns: dict[str, int], width: int) -> Iterator[Cue]:
    for line, cells in rows:
        if any(cells[width:]):
            raise LineError(line, f'has more than {width} cells; put text that holds the separator in "quotes"')
        row = {column: cells[place] for column, place in columns.items() if place < len(cells) and cells[place]}
        if "speaker" not in row and "text" in row and not re.fullmatch(r"\[.*\]|\(.*\)", row["text"]):
            raise LineError(line, "has text and no speaker; name one, or put a stage direction in [brackets]")
        if "speaker" not in row or "text" not in row:
            continue
        cue = Cue(line, row["speaker"], row["text"], _time(row["time"], line) if "time" in row else None)
        cue.fields |= {key: row[key] for key in ("to", "emotion") if key in row}
        cue.fields |= {key: _number(row[key], key, line) for key in ("intensity", "seconds") if key in row}
        if "end" in row and cue.stamp:
            cue.fields["seconds"] = _time(row["end"], line).seconds - cue.stamp.seconds
        yield cue


def _is_number(cell: str) -> bool:
    return re.fullmatch(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)? ?(%|s)?", cell[:40]) is not None


def _number(cell: str, column: str, line: int) -> float:
    if not _is_number(cell) or len(cell) > 40:
        raise LineError(line, f"{column}: {quote(cell)} is not a number")
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell):
        raise LineError(
            line, f"{column}: the comma in {quote(cell)} could mark thousands or decimals; use a point, or none"
        )
    return float(cell.rstrip("%s ").replace(",", ".")) / (100 if cell.endswith("%") else 1)


def _time(cell: str, line: int) -> Stamp:
    return read_stamp(cell) or Stamp(_number(cell, "time", line), exact=True)
