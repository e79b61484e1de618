"""The process that converts one avatar. It answers with an archive, or a fault in JSON."""

import json
import sys
import zipfile
from io import BytesIO
from pathlib import Path

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.schema import FieldError
from greenroom.bodies.avatar_model import write_model
from greenroom.content.appearance.avatar_files import SUMMARY
from greenroom.content.appearance.avatars import Adjustments
from greenroom.formats.avatars.converting import convert_file


def answer(path: Path, adjustments: Adjustments) -> bytes:
    opened: list[Path] = []
    try:
        summary, model = convert_file(path, adjustments, opened)
    except GreenroomError as error:
        fault = error if isinstance(error, FieldError) else FieldError(("avatar",), str(error))
        return json.dumps({"place": fault.place, "reason": fault.reason, "opened": list(map(str, opened))}).encode()
    stored = BytesIO()
    with zipfile.ZipFile(stored, "w") as archive:
        archive.writestr(SUMMARY, summary.model_dump_json())
        write_model(archive, model)
    return stored.getvalue()


def _limit_memory() -> None:
    """A decoder written in C++ believes the sizes that its data claims."""
    if sys.platform == "linux":
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if hard == resource.RLIM_INFINITY or hard > limits.AVATAR_MEMORY_BYTES:
            resource.setrlimit(resource.RLIMIT_DATA, (limits.AVATAR_MEMORY_BYTES, hard))


if __name__ == "__main__":
    _limit_memory()
    name, written = json.load(sys.stdin)
    sys.stdout.buffer.write(answer(Path(name), Adjustments(**written)))
