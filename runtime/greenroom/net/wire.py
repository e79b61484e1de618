"""Where one message ends and the next begins in a stream of bytes.

A message is a line of JSON, or an EmotionML or BML document of any number of lines. Whether it is sound is for its
parser to say.
"""

import json
import re
from collections.abc import Callable, Iterator

from greenroom.base import limits
from greenroom.content.bml.documents import ROOTS as BML_ROOTS

CHUNK_BYTES = 64 * 1024
# Room for a carriage return, and one byte more so that a line which was cut is still too long for the parser.
_SPARE_BYTES = 2
_JSON_OBJECT = re.compile(rb"(?:\xef\xbb\xbf)?\s{0,100}\{")
_WEB = re.compile(
    rb"""
      [\w!#$%&'*+.^`|~-]++ [ ] (?: \S++ [ ] HTTP/ | (?:/|https?:) \S{1000} )  # a request line, or a long one's start
    | host:  # the header that every browser sends, whatever came before it
    """,
    re.VERBOSE | re.IGNORECASE,
)
_XML = re.compile(rb"(?:\xef\xbb\xbf)?\s*<")
_TLS_HANDSHAKE = b"\x16\x03"
_MARKUP = re.compile(
    rb"""[^<]*+ (?: <!--.*?--> | <!\[CDATA\[.*?]]> | <\?.*?\?>
    | <(?!!--|!\[CDATA\[|\?) (?P<name>[/!]?[^\s<>/]*+) (?:[^<>"']++ | "[^"]*+" | '[^']*+')*+ (?:>|(?=<)) )""",
    re.VERBOSE | re.DOTALL,
)
_ROOTS = (b"emotionml", b"emotion", *(root.encode() for root in BML_ROOTS))
_ANOTHER_MESSAGE = re.compile(rb'\s*(?:\{\s*"|<\?xml\s)')
_LAST_LINE = re.compile(rb"</(?:[\w.-]+:)?(?:emotionml|bml|act|fml-apml)\s*>\s*$")
_NEXT_ROOT = re.compile(rb"\s*<(?:[\w.-]+:)?(emotionml|bml|act)[\s>]")
_EMPTY_BLOCK = re.compile(rb"<(?:[\w.-]++:)?bml\s[^<>]*/>$")
_LONGEST_TAG = 1000


def encode(message: object) -> bytes:
    return json.dumps(message).encode() + b"\n"


def is_http(line: bytes) -> bool:
    """Any web page can make a browser post to a local port, with events in the body."""
    return _WEB.match(line) is not None


def is_xml(message: bytes | str) -> bool:
    start = message[:1000]
    return _XML.match(start if isinstance(start, bytes) else start.encode(errors="replace")) is not None


def is_tls(first_bytes: bytes) -> bool:
    return first_bytes.startswith(_TLS_HANDSHAKE)


def _ends_document(tail: bytes) -> bool:
    return tail.endswith(b">") and bool(_LAST_LINE.search(tail) or _EMPTY_BLOCK.search(tail))


class LineSplitter:
    """Cuts a stream into lines in bounded memory. Of a line over the limit, it gives the start and drops the rest."""

    def __init__(self, may_send_audio: Callable[[], bool] = lambda: True) -> None:
        self._may_send_audio = may_send_audio
        self._line = bytearray()
        self._dropping = False

    def feed(self, data: bytes) -> Iterator[bytes]:
        """No data means the end of the stream, which also ends a last line that has no newline."""
        *ended, rest = data.split(b"\n") if data or not self._line else (b"", b"")
        for piece in ended:
            if not self._dropping:
                yield self._take(piece)
            self._dropping = False
        if self._dropping:
            return
        self._line += rest
        if len(self._line) >= self._kept_bytes():
            self._dropping = True
            yield self._take(b"")
        elif _ends_document(bytes(self._line[-_LONGEST_TAG:])) and not self._line.lstrip().startswith(b"{"):
            yield self._take(b"")  # XML writers often end a document with no newline.

    def _take(self, ending: bytes) -> bytes:
        self._line += ending
        del self._line[self._kept_bytes() :]
        line = bytes(self._line)
        self._line.clear()
        return line.removesuffix(b"\r")

    def _kept_bytes(self) -> int:
        is_long = len(self._line) > limits.LINE_BYTES and self._may_send_audio() and _JSON_OBJECT.match(self._line)
        return (limits.AUDIO_MESSAGE_BYTES if is_long else limits.LINE_BYTES) + _SPARE_BYTES


class MessageGatherer:
    """Joins lines into messages, and gives each with the number of its first line.

    A document that is too long, or has a document type, is given at once for its refusal, and its rest is dropped.
    """

    def __init__(self) -> None:
        self._lines = self._first_line = self._scanned = 0
        self._document = b""
        self._root: bytes | None = None
        self._dropping = False

    def feed(self, line: bytes) -> Iterator[tuple[bytes, int]]:
        self._lines += 1
        if _ANOTHER_MESSAGE.match(line) or self._begins_another(line):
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

    def _begins_another(self, line: bytes) -> bool:
        found = self._root and _NEXT_ROOT.match(line)
        is_wrapped = found and found[1] == b"bml" and self._root in (b"act", b"fml-apml")
        return bool(found and not is_wrapped and not self._document[self._scanned :].lstrip().startswith(b"<!--"))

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
