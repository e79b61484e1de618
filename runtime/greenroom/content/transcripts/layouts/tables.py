"""A conversation saved from a spreadsheet, with a row per line."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from greenroom.base import limits
from greenroom.base.errors import quote
from greenroom.content.transcripts.cues import FRONT_MATTER, WORDLESS, Cue, LineError, Transcript, too_long
from greenroom.content.transcripts.names import could_be_name, is_surname_first
from greenroom.content.transcripts.stamps import UNIX_SECONDS, Stamp, is_newest_first, read_stamp, unix_stamp

_SEPARATORS = "\t;,|"
# Where a file has two of a column's headings, the earlier one here is meant.
_HEADINGS = {
    "speaker": "speaker character speakername charactername sendername who name from sender"
    " author user username actor role",
    "text": "text message dialogue dialog utterance says said speech content words transcript chat line lines",
    "time": "at start starttime time timestamp when begin datetime",
    "end": "end endtime",
    "seconds": "seconds duration",
    "to": "to addressee listener recipient",
    "emotion": "emotion feeling",
    "intensity": "intensity strength",
}
_ONLY_HEADINGS = {"speaker", "character", "name", "text", "message", "dialogue", "utterance", "time", "timestamp"}
_UNITS = {"ms|msecs?|milliseconds?": 0.001, "s|secs?|seconds?": 1.0, "mins?|minutes?": 60.0, "%|percent": 0.01}
_MOST_COLUMNS = 30  # that are searched for dates
_SERIAL_DAYS = (36_526, 73_051)  # The years 2000 to 2099, as a spreadsheet counts days.

Row = tuple[int, list[str]]


def has_headings(text: str) -> bool:
    return any(_layout(text, separator) for separator in _SEPARATORS)


def is_table(text: str) -> bool:
    """It has headings, or a tab and no colon after each speaker."""
    if has_headings(text):
        return True
    rows, columns, _ = _without_headings(text, "\t") or ([], {}, 0)
    rows = [row for row in rows if not (columns["speaker"] and _is_day(row[1]))]
    speakers = [
        cells[columns["speaker"]] if len(cells) > columns["speaker"] else ""
        for _, cells in rows[: limits.HEADING_LINES]
    ]
    return bool(rows) and all(_is_name(each) and not re.search(r"[:<>\[]", each) for each in speakers)


def read_table(text: str) -> Transcript:
    found = Transcript("a table")
    for separator in _SEPARATORS:
        if layout := _layout(text, separator):
            (heading_line, headings), columns = layout
            rows = [row for row in _rows(text, separator) if row[0] > heading_line and row[1] != headings]
            units = {column: _unit(headings[place])[1] for column, place in columns.items()}
            _add_rows(found, rows, columns, len(headings), units)
            if rows and not found.cues:
                raise LineError(heading_line, f"no row has both a speaker and {quote(headings[columns['text']])}")
            return _with_titles(found, text, heading_line)
    for separator in _SEPARATORS:
        if bare := _without_headings(text, separator):
            _add_rows(found, *bare, {})
            return _with_titles(found, text, bare[0][0][0])
    raise LineError(1, 'cannot tell the columns apart; add a row of headings with "speaker" and "text"')


def _with_titles(found: Transcript, text: str, first_line: int) -> Transcript:
    for number, line in enumerate(text.split("\n", first_line - 1)[:-1], 1):
        found.skip(number, line.strip(_SEPARATORS), FRONT_MATTER)
    return found


def _is_name(cell: str) -> bool:
    return could_be_name(cell) or is_surname_first(cell)


def _is_day(cells: list[str]) -> bool:
    """LINE puts each day's date on a row of its own."""
    return len(cells) == 1 and re.search(r"\d[/.]\d\d?[/.]\d", cells[0]) is not None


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
    except csv.Error as error:
        if strict and "field limit" in str(error):
            raise too_long(line) from None
        if strict:
            raise LineError(
                line, 'has a stray quote mark; put the whole cell in "quotes" and double those inside'
            ) from None


def _layout(text: str, separator: str) -> tuple[Row, dict[str, int]] | None:
    """The row of headings, and each known column's place."""
    for line, cells in _rows(text, separator, strict=False):
        if line > limits.HEADING_LINES:
            break
        names = [_unit(cell)[0] for cell in cells]
        columns = {
            column: names.index(heading)
            for column, headings in _HEADINGS.items()
            for heading in reversed(headings.split())
            if heading in names
        }
        if {"speaker", "text"} <= columns.keys():
            return (line, cells), columns
    return None


def _unit(heading: str) -> tuple[str, float]:
    """The bare heading, and what its numbers are multiplied by, as for `Start (ms)` or `start_ms`."""
    heading, factor = heading[:80].casefold(), 1.0
    for unit, size in _UNITS.items():
        if found := re.search(rf"(?<=.)[ _(\[](?:in )?(?:{unit})[)\]]?$", heading):
            heading, factor = heading[: found.start()], size
    return re.sub(r"\(.*\)|[\W_]", "", heading), factor


def _without_headings(text: str, separator: str) -> tuple[list[Row], dict[str, int], int] | None:
    """Speaker and text, perhaps after a time. Rows of one cell above them are titles."""
    filled = (row for row in _rows(text, separator, strict=False) if sum(map(bool, row[1])) > 1)
    first_line, first = next(filled, (0, []))
    if not first:
        return None
    timed = read_stamp(first[0]) is not None or _is_number(first[0])
    order = ("time", "speaker", "text") if timed else ("speaker", "text")
    if len(first) < len(order) or any(first[len(order) :]) or not _is_name(first[timed]):
        return None
    if {_unit(cell)[0] for cell in first} & _ONLY_HEADINGS:
        return None  # These are headings, and one is missing.
    columns = {column: place for place, column in enumerate(order)}
    return [row for row in _rows(text, separator) if row[0] >= first_line], columns, len(order)


def _add_rows(found: Transcript, rows: list[Row], columns: dict[str, int], width: int, units: dict[str, float]) -> None:
    every_column = ([cells[place] if place < len(cells) else "" for _, cells in rows] for place in range(width))
    if any(is_newest_first(column) for column in islice(every_column, _MOST_COLUMNS)):
        found.layout, rows = "a table, with the newest row first", rows[::-1]
    for line, cells in rows:
        if any(cells[width:]):
            raise LineError(line, f'has more than {width} cells; put text that holds the separator in "quotes"')
        row = {column: cells[place] for column, place in columns.items() if place < len(cells) and cells[place]}
        if "speaker" not in row and "text" in row and not re.fullmatch(r"\[.*\]|\(.*\)", row["text"]):
            raise LineError(line, "has text and no speaker; name one, or put a stage direction in [brackets]")
        if "speaker" not in row and "text" in row:
            found.direct(line, row["text"])
            continue
        if "speaker" not in row or not row.keys() & {"text", "emotion"}:
            found.skip(line, " ".join(cells), WORDLESS)
            continue
        times = {key: _time(row[key], key, line, units.get(key, 1)) for key in ("time", "end", "seconds") if key in row}
        cue = Cue(line, row["speaker"], row.get("text", ""), times.get("time"))
        cue.fields |= {key: row[key] for key in ("to", "emotion") if key in row}
        if "intensity" in row:
            unit = 1 if row["intensity"].endswith("%") else units["intensity"]
            cue.fields["intensity"] = _number(row["intensity"], "intensity", line) * unit
        if "seconds" in times:
            cue.fields["seconds"] = times["seconds"].seconds
        if "end" in times and cue.stamp:
            cue.fields["seconds"] = times["end"].seconds - cue.stamp.seconds
        found.cues.append(cue)


def _is_number(cell: str) -> bool:
    return re.fullmatch(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)? ?(%|s)?", cell[:40]) is not None


def _number(cell: str, column: str, line: int) -> float:
    if not _is_number(cell) or len(cell) > 40:
        wanted = "0.5" if column == "intensity" else "1200.5, with no mark for thousands, or a time like 0:20:00"
        raise LineError(line, f"{column}: {quote(cell)} is not a number; write one like {wanted}")
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell):
        raise LineError(
            line, f"{column}: the comma in {quote(cell)} could mark thousands or decimals; use a point, or none"
        )
    return float(cell.rstrip("%s ").replace(",", ".")) / (100 if cell.endswith("%") else 1)


def _time(cell: str, column: str, line: int, unit: float) -> Stamp:
    if stamp := read_stamp(cell):
        return stamp
    number = _number(cell, column, line)
    if number >= UNIX_SECONDS:
        return unix_stamp(number)
    if unit == 1 and _SERIAL_DAYS[0] <= number < _SERIAL_DAYS[1] and re.search(r"[.,]\d{4}", cell):
        raise LineError(line, f"{column}: {quote(cell)} looks like a spreadsheet's date; format its column as a time")
    return Stamp(number * unit, exact=True)
