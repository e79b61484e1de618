"""The sheets of a workbook, as tab-separated text."""

import csv
import io
import zipfile
from datetime import datetime, time, timedelta
from pathlib import Path

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.files import read_bytes
from greenroom.base.processes import limit_memory
from greenroom.base.worker_pool import WorkerError, WorkerPool
from greenroom.content.transcripts.containers.archives import check_size, opened_archive

_FIX = "save it again with no password, or a sheet as CSV"


def sheet_texts(path: Path) -> dict[str, str]:
    """By name. Another process reads them, because one far cell makes the library ask for all the memory there is."""
    data = read_bytes(path)
    if zipfile.is_zipfile(io.BytesIO(data)):
        with opened_archive(path, "a workbook") as archive:
            check_size(path, [each for each in archive.infolist() if each.filename.endswith((".xml", ".bin"))])
    with WorkerPool() as pool:
        try:
            return pool.submit(_read, data).result(limits.WORKBOOK_SECONDS)
        except (WorkerError, TimeoutError):
            raise GreenroomError(f"{path}: is damaged, or too large a workbook to read; {_FIX}") from None
        except GreenroomError as error:
            raise GreenroomError(f"{path}: {error}") from None


def _read(data: bytes) -> dict[str, str]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum

    limit_memory(limits.WORKBOOK_MEMORY_BYTES)
    book, texts, cells, size = CalamineWorkbook.from_filelike(io.BytesIO(data)), {}, 0, 0
    for name in (each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet):
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        cells += sheet.height * sheet.width
        if cells > limits.WORKBOOK_CELLS:
            raise GreenroomError(f"spans more than the limit of {limits.WORKBOOK_CELLS:,} cells; save a sheet as CSV")
        text = io.StringIO()
        text.write("\n" * (sheet.start or (0, 0))[0])  # Each row's line has the row's number.
        writer = csv.writer(text, delimiter="\t", lineterminator="\n")
        for row in sheet.to_python():
            size += writer.writerow(map(_written, row))
            if size > limits.TRANSCRIPT_CHARACTERS:
                raise GreenroomError(f"has more than the limit of {limits.TRANSCRIPT_CHARACTERS:,} characters")
        if text.getvalue().strip():
            texts[name] = text.getvalue()
    return texts


def _written(cell: object) -> str:
    if isinstance(cell, timedelta):
        return str(cell.total_seconds())
    if isinstance(cell, datetime | time):
        return cell.isoformat()
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else " ".join(str(cell).split())
