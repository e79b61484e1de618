"""JSON Lines as bytes."""

import json
import re
from collections.abc import Iterator

from greenroom.base import limits

CHUNK_BYTES = 64 * 1024
# Room for a carriage return, and one byte more so that a line which was cut is still too long for the parser.
_KEPT_BYTES = limits.LINE_BYTES + 2
_WEB = re.compile(
    rb"""
      [\w!#$%&'*+.^`|~-]++ [ ] (?: \S++ [ ] HTTP/ | (?:/|https?:) \S{1000} )  # a request line, or a long one's start
    | host:  # the header that every browser sends, whatever came before it
    """,
    re.VERBOSE | re.IGNORECASE,
)
_XML = re.compile(rb"(?:\xef\xbb\xbf)?\s*<")
_TLS_HANDSHAKE = b"\x16\x03"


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


class LineSplitter:
    """Cuts a stream into lines in bounded memory. Of a line over the limit, it gives the start and drops the rest."""

    def __init__(self) -> None:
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
        if len(self._line) >= _KEPT_BYTES:
            self._dropping = True
            yield self._take(b"")
        elif self._line.endswith(b"</emotionml>") and not self._line.lstrip().startswith(b"{"):
            yield self._take(b"")  # XML writers often end a document with no newline.

    def _take(self, ending: bytes) -> bytes:
        line = bytes(self._line) + ending
        self._line.clear()
        return line[:_KEPT_BYTES].removesuffix(b"\r")
