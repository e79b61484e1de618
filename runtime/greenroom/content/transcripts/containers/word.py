"""The text of a Word file, with its tracked changes accepted."""

import re
from pathlib import Path
from xml.sax import ContentHandler, SAXException
from xml.sax.xmlreader import AttributesImpl

from defusedxml.expatreader import create_parser

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.content.transcripts.containers.archives import opened_archive, unpack

_UNSHOWN = {"Fallback", "moveFrom", "del", "tabs", "pPrChange"}
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SPACED_STYLE = re.compile("character|action|scene|slug|transition", re.IGNORECASE)


def word_text(path: Path) -> str:
    """A line for each paragraph, and for each row of a table, with tabs between its cells."""
    with opened_archive(path, "a Word file") as archive:
        main = [each for each in archive.infolist() if re.fullmatch(r"word/document\d*\.xml", each.filename)]
        document = unpack(path, archive, main[0] if main else archive.getinfo("word/document.xml"))
        if document.count(b"<") > limits.WORD_TAGS:
            raise GreenroomError(f"{path}: has more than the limit of {limits.WORD_TAGS:,} tags; save it as text")
        parser, handler = create_parser(forbid_dtd=True), _Text()
        parser.setContentHandler(handler)
        try:
            parser.feed(document)
            parser.close()
        except (SAXException, LookupError):
            raise GreenroomError(f"{path}: is damaged; save it again, or as UTF-8 text") from None
    return "".join(handler.parts)


class _Text(ContentHandler):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._unshown = self._cells = 0  # How many of each are open.
        self._in_text = False

    def startElement(self, name: str, attrs: AttributesImpl) -> None:  # noqa: N802
        name = name.rpartition(":")[2]
        self._unshown += name in _UNSHOWN
        self._cells += name == "tc"
        self._in_text = name == "t"
        if self._unshown:
            return
        if name in _CHARACTERS:
            self.parts.append(" " if self._cells and name != "noBreakHyphen" else _CHARACTERS[name])
        elif name == "pStyle" and not self._cells and _SPACED_STYLE.search(attrs.get("w:val", "")):
            self.parts.append("\n")  # A screenplay's styles stand for its blank lines.

    def endElement(self, name: str) -> None:  # noqa: N802
        name = name.rpartition(":")[2]
        self._unshown -= name in _UNSHOWN
        self._cells -= name == "tc"
        self._in_text = False
        if not self._unshown and name in ("p", "tc", "tr"):
            self.parts.append(" " if self._cells else "\t" if name == "tc" else "\n")

    def characters(self, content: str) -> None:
        if self._in_text and not self._unshown:
            self.parts.append(content)
