"""A file of BML blocks as a script. They are all taken at its start, in order, as if a socket had sent them."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import tostring

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.files import read_text
from greenroom.base.schema import validate
from greenroom.content.bml.blocks import BmlError
from greenroom.content.bml.documents import ENDINGS, find_blocks
from greenroom.content.bml.parsing import parse_block
from greenroom.content.protocol.held_acting import BmlBlock
from greenroom.content.scenes.scene import Roster, Scene
from greenroom.content.transcripts.cues import LineError

_ANYONE = "someone"  # for a script that is checked with no scene


def is_bml_script(path: Path) -> bool:
    return path.suffix.lower() in ENDINGS


def scripted_blocks(path: Path, scene: Scene | None) -> Iterator[tuple[int, BmlBlock]]:
    """Each with its line."""
    try:
        elements = find_blocks(read_text(path, limits.BML_SCRIPT_BYTES, legacy=True))
    except BmlError as error:
        raise GreenroomError(f"{path}: {error}") from None
    if len(elements) > limits.BML_BLOCKS:
        raise GreenroomError(f"{path}: has more than the limit of {limits.BML_BLOCKS} blocks")
    first = next((member.name for member in scene.cast if not member.unseen), _ANYONE) if scene else _ANYONE
    cast = Roster(member.name for member in scene.cast) if scene else None
    for line, element in elements:
        try:
            character = parse_block(element).character or first
            character = character if cast is None else cast.find(character)
            event = validate(BmlBlock, {"type": "bml", "character": character, "xml": tostring(element, "unicode")})
        except BmlError as error:
            raise LineError(line, str(error)) from None
        except GreenroomError as error:
            raise LineError(line, f"NO_SUCH_TARGET: characterId: {error}") from None
        yield line, event
