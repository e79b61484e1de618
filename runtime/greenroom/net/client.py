"""The other end of the socket, for `greenroom send`. It imports nothing heavy."""

import json
import secrets
import socket
import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, Self

from greenroom.base import limits
from greenroom.base.command_lines import command_line
from greenroom.base.errors import GreenroomError
from greenroom.net import wire
from greenroom.net.address import url

Message = dict[str, Any]
PATIENCE_SECONDS = 10.0


class BlockingClient:
    """A greeted connection to a stage. Use it in a `with` block."""

    def __init__(self, host: str, port: int, token: str | None = None) -> None:
        self._url, self._token = url(host, port), token
        self._own_id = secrets.token_hex(8)  # No forwarded line will have it.
        try:
            self._socket = socket.create_connection((host, port), PATIENCE_SECONDS)
        except (OSError, ValueError) as error:
            raise unreachable(self._url, error) from None
        self._replies = self._socket.makefile("rb")

    def __enter__(self) -> Self:
        try:
            self.send({"type": "hello", "token": self._token})
        except GreenroomError:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._replies.close()
        self._socket.close()

    def send(self, message: Message) -> None:
        """Returns once the stage has accepted it, and otherwise raises the stage's error."""
        with suppress(OSError):  # The reply, or the lack of one, says why.
            self._socket.sendall(wire.encode(message | {"id": self._own_id}))
        reply = self._reply()
        if reply is None:
            raise GreenroomError(f"{self._url} closed the connection without answering")
        if reply["type"] != "ok":
            raise GreenroomError(str(reply.get("message", not_a_stage(self._url))))

    def forward(self, chunks: Iterable[bytes]) -> Iterator[Message]:
        """Send JSON Lines as they come, and give the replies. An error's `line` counts the lines forwarded."""
        self._socket.settimeout(None)
        threading.Thread(target=self._send_lines, args=(chunks,), daemon=True).start()
        all_read = False
        while (reply := self._reply()) is not None:
            if reply.get("id") == self._own_id:
                all_read = True
            else:
                yield reply | {"line": reply["line"] - 1} if "line" in reply else reply
        if not all_read:
            raise GreenroomError(f"the stage on {self._url} closed the connection before the input ended")

    def _send_lines(self, chunks: Iterable[bytes]) -> None:
        splitter = wire.LineSplitter()
        with suppress(OSError):
            try:
                for chunk in chunks:
                    self._socket.sendall(b"".join(map(_uncommented, splitter.feed(chunk))))
                last = b"".join(map(_uncommented, splitter.feed(b"")))
                self._socket.sendall(last + wire.encode({"type": "hello", "id": self._own_id}))
            finally:
                self._socket.shutdown(socket.SHUT_WR)

    def _reply(self) -> Message | None:
        try:
            line = self._replies.readline(limits.BACKLOG_BYTES)
            if line.startswith(b"<emotionml"):
                return {"type": "emotionml", "document": line.decode().rstrip()}
            reply = json.loads(line) if line else None
        except TimeoutError:
            raise GreenroomError(f"{self._url} did not answer in {PATIENCE_SECONDS:g} s; check --port") from None
        except OSError:
            return None
        except (ValueError, RecursionError):
            raise not_a_stage(self._url) from None
        if line and not (isinstance(reply, dict) and "type" in reply):
            raise not_a_stage(self._url)
        return reply


def unreachable(address: str, error: Exception) -> GreenroomError:
    if isinstance(error, ConnectionRefusedError):
        fix = f"start one with `{command_line('stage')}`, or give its --port"
        return GreenroomError(f"no stage is listening on {address}; {fix}")
    reason = getattr(error, "strerror", None) or str(error) or "it did not answer"
    return GreenroomError(f"cannot reach {address}: {reason}; check --host and --port")


def not_a_stage(address: str) -> GreenroomError:
    return GreenroomError(f"what listens on {address} is not a Greenroom stage; check --port")


def _uncommented(line: bytes) -> bytes:
    """A script's comments become blank lines, which keeps the numbering."""
    return b"\n" if line.removeprefix(b"\xef\xbb\xbf").lstrip().startswith((b"#", b"//")) else line + b"\n"
