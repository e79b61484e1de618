"""Chat completions over HTTP, off the caller's thread and within limits. Every failure is a None and a warning."""

import json
import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from time import monotonic
from typing import TypeVar
from urllib.parse import urlsplit

from greenroom.base import limits
from greenroom.base.errors import GreenroomError, quote
from greenroom.base.json_lines import parse_json_line

log = logging.getLogger("greenroom")
T = TypeVar("T")

_AT_ONCE = 2
_REST_SECONDS, _LONGEST_REST = 10.0, 300.0
_MOST_TOKENS = 120


class Endpoint:
    """A server with OpenAI's chat completions API. After a failure, it is not asked again for a while."""

    def __init__(self, url: str, model: str, key: str | None = None, timeout: float = limits.MODEL_SECONDS) -> None:
        try:
            parts = urlsplit(url)
            self._address = parts.hostname or "", parts.port
        except ValueError:
            parts = urlsplit("")
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.username or not url.isascii():
            raise GreenroomError(f"{quote(url)} is not an endpoint; give one like http://localhost:11434/v1")
        if key and not (key.isascii() and key.isprintable()):
            raise GreenroomError("the model's key holds a character that cannot be sent; check for a stray line break")
        self._connect = HTTPSConnection if parts.scheme == "https" else HTTPConnection
        base = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        self._path = f"{base}/chat/completions" + (f"?{parts.query}" if parts.query else "")
        self._headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {key}"} if key else {})
        self._model, self.timeout = model, timeout
        self._free = threading.Semaphore(_AT_ONCE)
        self._resting_until = 0.0

    def ask(self, instructions: str, data: object, temperature: float, read: Callable[[str], T]) -> "Future[T | None]":
        """`data` goes in as JSON, in a message of its own. `read` raises `GreenroomError` to refuse the answer."""
        future: Future[T | None] = Future()
        if monotonic() < self._resting_until or not self._free.acquire(blocking=False):
            future.set_result(None)
            return future
        messages = [
            {"role": "system", "content": instructions},
            {"role": "user", "content": json.dumps(data, ensure_ascii=False)},
        ]
        request = {"model": self._model, "messages": messages, "temperature": temperature, "max_tokens": _MOST_TOKENS}

        def work() -> None:
            answer = None
            try:
                answer = read(_content(self._post(json.dumps(request).encode())))
            except GreenroomError as error:
                log.warning("The language model was not used: %s", error)
            finally:
                self._free.release()
                future.set_result(answer)

        threading.Thread(target=work, name="language model", daemon=True).start()
        return future

    def _post(self, body: bytes) -> bytes:
        """No redirect or proxy is followed: chat and the key go only where the user said."""
        deadline = monotonic() + self.timeout
        connection = self._connect(*self._address, timeout=self.timeout)
        try:
            connection.request("POST", self._path, body, self._headers)
            response = connection.getresponse()
            if response.status != 200:
                asked = response.getheader("Retry-After", "")
                self._rest(float(asked) if asked.isdecimal() else _REST_SECONDS)
                raise GreenroomError(f"it answered with HTTP status {response.status}")
            received = b""
            while len(received) <= limits.LINE_BYTES and (piece := response.read1(8192)):
                received += piece
                if monotonic() > deadline:
                    raise TimeoutError
            return received
        except (OSError, HTTPException, UnicodeError) as error:
            self._rest(_REST_SECONDS)
            late = isinstance(error, TimeoutError)
            raise GreenroomError(
                f"it took over {self.timeout:g} s" if late else f"it cannot be reached: {error!r}"
            ) from None
        finally:
            connection.close()

    def _rest(self, seconds: float) -> None:
        self._resting_until = monotonic() + min(seconds, _LONGEST_REST)


def _content(body: bytes) -> str:
    match parse_json_line(body):
        case {"choices": [{"message": {"content": str(content)}}, *_]}:
            return content
    raise GreenroomError("its answer is not a chat completion")
