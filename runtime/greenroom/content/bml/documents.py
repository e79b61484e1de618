"""Finding the blocks in a message or a file, whatever they are wrapped in."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.xml_documents import DOCTYPE_REFUSAL, parse_xml_loosely, split_name
from greenroom.content.bml.blocks import BmlError

ENDINGS = (".xml", ".bml")
ROOTS = ("bml", "act", "fml-apml")  # SmartBody and Greta wrap their blocks in the last two.
_ROOT = re.compile(
    rf"(?:[^<]|<\?.*?\?>|<!--.*?-->)*+<(?:!DOCTYPE\s+)?(?:[\w.-]++:)?(?:{'|'.join(ROOTS)})(?![\w:.-])", re.DOTALL
)
_DECLARATION = re.compile(r"<\?xml\s[^<>]*+>")
_DOCTYPE = re.compile(r"(?:[^<]|<\?.*?\?>|<!--.*?-->)*+<!(?:DOCTYPE|ENTITY)", re.DOTALL)
_BLOCK_ID = re.compile(r"""<(?:[\w.-]++:)?bml\s[^<>]{0,1000}?(?<![\w:])id\s*=\s*["']([\w.-]{1,200})["']""")


def is_bml(message: bytes | str) -> bool:
    """By its first element alone, so that a broken block is still answered in BML."""
    return _ROOT.match(_readable(message)) is not None


def likely_id(message: bytes | str) -> str:
    """For the warning about a block that cannot be parsed."""
    found = _BLOCK_ID.search(_readable(message))
    return found[1] if found else ""


def find_blocks(text: str) -> list[tuple[int, Element]]:
    """Each `<bml>` element, with its line. One whose wrapper names the actor gains that as its `characterId`."""
    if _DOCTYPE.match(text):
        raise BmlError("PARSING_FAILURE", DOCTYPE_REFUSAL)
    # Several documents may follow each other, each with a declaration.
    inner = _DECLARATION.sub(lambda found: "\n" * found[0].count("\n"), text)
    try:
        root, lines = parse_xml_loosely(f"<blocks>{inner}</blocks>")
    except GreenroomError as error:
        raise BmlError("PARSING_FAILURE", str(error)) from None
    if not (blocks := list(_blocks_in(root))):
        raise BmlError("PARSING_FAILURE", 'the XML holds no block; write one as <bml id="bml1">...</bml>')
    return [(lines[block], block) for block in blocks]


def _blocks_in(wrapper: Element) -> Iterator[Element]:
    people = [each for each in wrapper if split_name(each.tag)[1] == "participant"]
    actor = next((each.get("id") for each in people if each.get("role", "actor") == "actor"), None)
    # Greta's intentions come beside the block, and should get the warning that they would get inside it.
    intentions = [each for each in wrapper if split_name(each.tag)[1] == "fml" and len(each)]
    for child in wrapper:
        if split_name(child.tag)[1] != "bml":
            yield from _blocks_in(child)
            continue
        if actor:
            child.attrib.setdefault("characterId", actor)
        child.extend(Element(each.tag) for each in intentions)
        child.tail, intentions = None, []
        yield child


def _readable(message: bytes | str) -> str:
    start = message[: limits.LINE_BYTES]
    return start.decode(errors="replace") if isinstance(start, bytes) else start
