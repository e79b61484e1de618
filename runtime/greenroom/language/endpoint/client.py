"""Chat completions over HTTP, off the caller's thread and within limits. Every failure is a None and a warning."""

import asyncio
import logging
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from time import monotonic
from typing import TypeVar

import aiohttp

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.language.endpoint.addresses import completions_url, proxy_for
from greenroom.language.endpoint.completions import Completion, Prompt, completion_in, error_in, without_secrets

log = logging.getLogger("greenroom")
T = TypeVar("T")

_AT_ONCE = 2
_REST_SECONDS, _LONGEST_REST = 10.0, 300.0
_LOADING_POLL_SECONDS = 0.25
_SHORTEST_SECRET = 8  # A shorter value in an address's query is a setting, and may be an everyday word.
_BAD_REQUEST, _UNAUTHORISED, _UNAVAILABLE = (400, 422), 401, 503


class _ServerError(GreenroomError):
    """The server, or the way to it, has failed, so it is left alone for `rest` seconds."""

    def __init__(self, message: str, status: int | None = None, rest: float = _REST_SECONDS) -> None:
        super().__init__(message)
        self.status, self.rest = status, min(rest, _LONGEST_REST)


class Endpoint:
    """A server with OpenAI's chat completions API. After a failure, it is not asked again for a while."""

    def __init__(
        self,
        url: str,
        model: str,
        key: str | None = None,
        timeout: float = limits.MODEL_SECONDS,
        proxy: str | None = None,
    ) -> None:
        self._url = completions_url(url)
        self._proxy = proxy_for(self._url, proxy)
        if key and not (key.isascii() and key.isprintable()):
            raise GreenroomError("the model's key holds a character that cannot be sent; check for a stray line break")
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}
        self._secrets = [key or "", *(each for each in self._url.query.values() if len(each) >= _SHORTEST_SECRET)]
        self._secrets += [self._proxy.password or ""] if self._proxy else []
        self._model, self.timeout = model, timeout
        self._free = threading.Semaphore(_AT_ONCE)
        self._resting_until = 0.0
        self._refused: frozenset[str] = frozenset()  # The parameters that this server does not take.
        self._most_tokens = limits.MODEL_TOKENS

    def ask(self, prompt: Prompt, read: Callable[[Completion], T]) -> "Future[T | None]":
        """`read` raises `GreenroomError` to refuse the answer. Cancelling hangs up, so the server can stop work."""
        future: Future[T | None] = Future()
        if monotonic() < self._resting_until or not self._free.acquire(blocking=False):
            future.set_result(None)
            return future

        async def answer() -> T:
            try:
                async with asyncio.timeout(self.timeout):
                    completion = await self._complete(prompt)
            except (TimeoutError, _ServerError) as error:
                late = _ServerError(f"it took over {self.timeout:g} s; --model-timeout allows it longer")
                failure = error if isinstance(error, _ServerError) else late
                self._resting_until = monotonic() + failure.rest
                raise failure from None
            return read(completion)

        future.add_done_callback(lambda _: self._free.release())
        return self._start(answer, future, "was not used")

    def warm_up(self, prompt: Prompt) -> "Future[float | None]":
        """Have the server load the model and read our instructions, and learn what it refuses. Gives the seconds."""

        async def wait() -> float:
            began = monotonic()
            try:
                async with asyncio.timeout(limits.MOST_MODEL_SECONDS):
                    while not await self._has_loaded(prompt):
                        await asyncio.sleep(_LOADING_POLL_SECONDS)
            except TimeoutError:
                raise GreenroomError(f"it gave no answer in {limits.MOST_MODEL_SECONDS:g} s") from None
            self._resting_until, seconds = 0.0, monotonic() - began
            log.info("The language model is ready. Its first answer took %.1f s.", seconds)
            return seconds

        return self._start(wait, Future(), "is not ready")

    def _start(self, work: Callable[[], Awaitable[T]], future: "Future[T | None]", failure: str) -> "Future[T | None]":
        async def run() -> None:
            result, task = None, asyncio.ensure_future(work())
            future.add_done_callback(lambda _: _cancel(task))
            try:
                result = await task
            except asyncio.CancelledError:
                pass
            except GreenroomError as error:
                log.warning("The language model %s: %s", failure, without_secrets(str(error), self._secrets))
            finally:
                with suppress(InvalidStateError):
                    future.set_result(result)

        threading.Thread(target=lambda: asyncio.run(run()), name="language model", daemon=True).start()
        return future

    async def _has_loaded(self, prompt: Prompt) -> bool:
        try:
            await self._complete(prompt)
        except _ServerError as error:
            if error.status == _UNAVAILABLE and "loading" in str(error).lower():
                return False
            raise
        return True

    async def _complete(self, prompt: Prompt) -> Completion:
        """A model that spends its few tokens on thinking is given more, from then on."""
        most_tokens = self._most_tokens
        completion = completion_in(await self._post_what_it_takes(prompt, most_tokens))
        if not (completion.thought and (completion.cut_short or not completion.text)):
            return completion
        spent = f"thinking used up its answer of {most_tokens:,} tokens"
        if most_tokens == limits.THINKING_MODEL_TOKENS:
            raise GreenroomError(f"{spent}; turn thinking off on the server, or choose another model")
        self._most_tokens = limits.THINKING_MODEL_TOKENS
        log.warning("The language model's %s, so it may now use %s.", spent, f"{self._most_tokens:,}")
        return await self._complete(prompt)

    async def _post_what_it_takes(self, prompt: Prompt, most_tokens: int) -> bytes:
        """A parameter that an error names is left out, and stays out if the request then succeeds."""
        refused = self._refused
        while True:
            limit = "max_completion_tokens" if "max_tokens" in refused else "max_tokens"
            wanted = {"temperature": prompt.temperature, limit: most_tokens}
            sent = {name: value for name, value in wanted.items() if name not in refused}
            try:
                body = await self._post({"model": self._model, "messages": prompt.messages(), **sent})
            except _ServerError as error:
                named = {name for name in sent if name in str(error).lower()}
                if error.status not in _BAD_REQUEST or not named:
                    raise
                refused |= named
                continue
            if learned := refused - self._refused:
                self._refused |= learned
                log.info("The language model does not take %s, so we leave that out.", " or ".join(sorted(learned)))
            return body

    async def _post(self, request: object) -> bytes:
        """No redirect is followed, and no proxy but the one asked for: chat and the key go only where the user said."""
        try:
            async with (
                aiohttp.ClientSession(timeout=aiohttp.ClientTimeout()) as session,
                session.post(
                    self._url, json=request, headers=self._headers, proxy=self._proxy, allow_redirects=False
                ) as response,
            ):
                body = b""
                while len(body) <= limits.LINE_BYTES and (piece := await response.content.read(limits.LINE_BYTES)):
                    body += piece
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise _ServerError(self._why_unreached(error)) from None
        if response.status == 200:
            return body
        said, wait = error_in(body).strip(), response.headers.get("Retry-After", "")
        message = f"it answered with HTTP status {response.status}" + (f": {said}" if said else "")
        if response.status == _UNAUTHORISED and not self._headers:
            message += " (put its key in GREENROOM_MODEL_KEY)"
        raise _ServerError(message, response.status, float(wait) if wait.isdecimal() else _REST_SECONDS)

    def _why_unreached(self, error: Exception) -> str:
        """The text of a `ClientResponseError` holds the whole address, with any password."""
        if isinstance(error, aiohttp.ClientHttpProxyError):
            return f"the proxy answered with HTTP status {error.status}: {error.message}"
        why = "its answer is not HTTP" if isinstance(error, aiohttp.ClientResponseError) else str(error)
        return f"it cannot be reached{' through the proxy' if self._proxy else ''}: {why or type(error).__name__}"


def _cancel(task: "asyncio.Future[T]") -> None:
    with suppress(RuntimeError):  # Its loop has closed.
        task.get_loop().call_soon_threadsafe(task.cancel)
