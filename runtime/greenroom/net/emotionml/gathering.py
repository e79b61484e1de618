"""Finding where an XML document ends in a stream of lines. Whether it is sound is for its parser to say."""

import re
from collections.abc import Iterator

from greenroom.base import limits
from greenroom.net.wire import is_xml

_MARKUP = re.compile(
    rb"""[^<]*+ (?: <!--.*?--> | <!\[CDATA\[.*?]]> | <\?.*?\?>
    | <(?!!--|!\[CDATA\[|\?) (?P<name>[/!]?[^\s<>/]*+) (?:[^<>"']++ | "[^"]*+" | '[^']*+')*+ (?:>|(?=<)) )""",
    re.VERBOSE | re.DOTALL,
)
_ROOTS = (b"emotionml", b"emotion")
_ANOTHER_MESSAGE = re.compile(rb'\s*(?:\{\s*"|<\?xml\s)')
_LAST_LINE = re.compile(rb"</(?:[\w.-]+:)?emotionml\s*>\s*$")
_NEXT_ROOT = re.compile(rb"\s*<(?:[\w.-]+:)?emotionml[\s>]")


class MessageGatherer:
    """Gives each message with the number of its first line: a line of JSON, or all the lines of a document.

    A document that is too long, or has a document type, is given at once for its refusal, and its rest is dropped.
    """

    def __init__(self) -> None:
        self._lines = self._first_line = self._scanned = 0
        self._document = b""
        self._root: bytes | None = None
        self._dropping = False

    def feed(self, line: bytes) -> Iterator[tuple[bytes, int]]:
        self._lines += 1
        if _ANOTHER_MESSAGE.match(line) or (self._root and _NEXT_ROOT.match(line)):
            yield from self.finish()
        if self._dropping:
            self._dropping = not _LAST_LINE.search(line)
        elif not self._document and not is_xml(line):
            yield line, self._lines
        else:
            self._first_line = self._first_line if self._document else self._lines
            self._document += line + b"\n"
            yield from self._complete_documents()

    def finish(self) -> Iterator[tuple[bytes, int]]:
        """Give up on the present document."""
        self._dropping = False
        if self._document:
            yield self._take(len(self._document))

    def _complete_documents(self) -> Iterator[tuple[bytes, int]]:
        refused = len(self._document) > limits.LINE_BYTES or self._lines - self._first_line >= limits.XML_LINES
        while not refused and (found := _MARKUP.match(self._document, self._scanned)):
            self._scanned, name = found.end(), found["name"]
            if name is None:
                continue
            if name.startswith(b"!"):
                refused = True
            elif self._root is None and name.rpartition(b":")[2] not in _ROOTS:
                yield self._take(len(self._document))
            elif (self._root is None and found[0].endswith(b"/>")) or name == b"/" + (self._root or b""):
                yield self._take(found.end())
            else:
                self._root = self._root or name
        if refused:
            self._dropping = not _LAST_LINE.search(self._document)
            yield self._take(len(self._document))

    def _take(self, length: int) -> tuple[bytes, int]:
        taken = self._document[:length], self._first_line
        self._document, self._first_line = self._document[length:].lstrip(), self._lines
        self._root, self._scanned = None, 0
        return taken
