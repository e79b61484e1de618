"""What runs in the process that converts one avatar."""

import zipfile
from io import BytesIO
from pathlib import Path

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.processes import limit_memory
from greenroom.base.schema import FieldError
from greenroom.bodies.avatar_model import write_model
from greenroom.content.appearance.avatar_files import SUMMARY
from greenroom.content.appearance.avatars import Adjustments
from greenroom.formats.avatars.converting import convert_file


def archive_or_fault(path: Path, adjustments: Adjustments) -> bytes | tuple[FieldError, list[Path]]:
    """A fault comes with the files that were read. This limits the memory of the process that calls it."""
    limit_memory(limits.AVATAR_MEMORY_BYTES)
    opened: list[Path] = []
    try:
        summary, model = convert_file(path, adjustments, opened)
    except GreenroomError as error:
        return error if isinstance(error, FieldError) else FieldError(("avatar",), str(error)), opened
    stored = BytesIO()
    with zipfile.ZipFile(stored, "w") as archive:
        archive.writestr(SUMMARY, summary.model_dump_json())
        write_model(archive, model)
    return stored.getvalue()
