"""The public client of a stage's socket. It imports nothing heavy."""

import asyncio
import base64
import json
import secrets
from collections import defaultdict, deque
from collections.abc import AsyncIterable, Mapping
from contextlib import suppress
from itertools import count
from typing import Any, Self

from greenroom.base import limits
from greenroom.base.errors import GreenroomError, quote
from greenroom.base.schema import fold
from greenroom.net import wire
from greenroom.net.address import DEFAULT_HOST, DEFAULT_PORT, url
from greenroom.net.client import PATIENCE_SECONDS, Message, not_a_stage, unreachable

Piece = str | bytes | Mapping[str, Any]
_LAST_NOTICES = ("line_ended", "line_dropped")
_LINE_IS_CLOSED = "has no open line"


class Client:
    """A connection to a running stage, for a program that uses asyncio. Use it in an `async with` block.

    Several tasks may share one. Every method raises `GreenroomError` if the stage refuses a message or has gone.

    Args:
        host: The stage's address.
        port: The stage's TCP port.
        token: The stage's secret, if it has one.
    """

    def __init__(self, host: str = DEFAULT_HOST, port: int = DEFAULT_PORT, token: str | None = None) -> None:
        self._host, self._port, self._token = host, port, token
        self._writer: asyncio.StreamWriter | None = None
        self._reading: asyncio.Task[None] | None = None
        self._fault = "the client is not connected; use it in an `async with` block"
        self._ids = (f"{prefix}-{number}" for prefix in [secrets.token_hex(4)] for number in count(1))
        self._replies: deque[asyncio.Future[Message]] = deque()  # The stage answers messages in order.
        self._lines: defaultdict[tuple[str, str], deque[asyncio.Future[Message]]] = defaultdict(deque)
        self._streaming: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)  # One open line a character.
        self._sending: dict[str, asyncio.Task[None]] = {}

    async def __aenter__(self) -> Self:
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                reader, self._writer = await asyncio.open_connection(self._host, self._port, limit=limits.BACKLOG_BYTES)
                self._reading = asyncio.create_task(self._read(reader))
                await self._ask({"type": "hello", "token": self._token})
                await self._ask({"type": "subscribe", "rate": limits.LEAST_STATE_RATE})
        except BaseException as error:
            await self.__aexit__()
            if isinstance(error, OSError | ValueError | OverflowError) and not isinstance(error, GreenroomError):
                raise unreachable(url(self._host, self._port), error) from None
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        self._close("the client has been closed")
        if self._reading:
            self._reading.cancel()
            await asyncio.wait([self._reading])

    async def send(self, event: Mapping[str, Any]) -> None:
        """Send an event of the socket protocol, and return once the stage has accepted it.

        Its `audio` may be the bytes of a WAV file.
        """
        if not isinstance(event, Mapping):
            raise GreenroomError(f"an event is a dictionary, not {quote(event)}")
        ends_lines = event.get("type") in ("cancel", "leave") and event.keys() <= {"type", "character", "id"}
        if ends_lines and (sending := self._sending.get(fold(str(event.get("character"))))):
            sending.cancel()  # Its next piece might otherwise join the line that follows.
        await self._ask(event)

    async def state(self) -> dict[str, Any]:
        """Return the stage's state message."""
        return await self._ask({"type": "state"})

    async def say(self, character: str, text: str | AsyncIterable[Piece], **fields: Any) -> dict[str, Any]:
        """Speak a line, and return its last notice, which is `line_ended` or `line_dropped`.

        Args:
            character: Who speaks.
            text: The whole line, or its pieces as they come. A piece is text, the bytes of a WAV file, or a dictionary
                with the fields of a `more` event. If the line is interrupted, no more pieces are read.
            **fields: Other fields of the `say` event, such as `to`, `emotion`, `tags` or `audio`.
        """
        say = {"type": "say", "character": character, **fields}
        if not isinstance(text, AsyncIterable):
            return await (await self._begin(say | {"text": text}, []))
        async with self._streaming[fold(character)]:
            last_notice = await self._stream(say | {"open": True}, text)
        return await last_notice

    async def _stream(self, say: Message, pieces: AsyncIterable[Piece]) -> asyncio.Future[Message]:
        """The pieces are read by a task of their own, so that an interruption need not wait for the next."""
        name, endings = fold(say["character"]), list[asyncio.Future[Message]]()
        sending = self._sending[name] = asyncio.create_task(self._send_pieces(say, pieces, endings))
        try:
            await asyncio.wait([sending])
        finally:
            del self._sending[name]
            if endings and not sending.cancelled() and self._writer:
                sending.cancel()
                await self._add({"type": "more", "character": say["character"], "end": True}, endings[-1])
            sending.cancel()
        if not sending.cancelled():
            sending.result()
        if not endings:  # No piece came, so there was no line.
            endings.append(asyncio.get_running_loop().create_future())
            endings[0].set_result({"type": "line_dropped", "character": say["character"], "text": ""})
        return endings[-1]

    async def _send_pieces(
        self, say: Message, pieces: AsyncIterable[Piece], endings: list[asyncio.Future[Message]]
    ) -> None:
        """A line that has ended by itself, for want of a piece, goes on as a new one."""
        more, task = {"type": "more", "character": say["character"]}, asyncio.current_task()
        async for piece in pieces:
            fields = _fields_of(piece)
            if not (endings and await self._add(more | fields, endings[-1])):
                if endings and _was_cut(await asyncio.shield(endings[-1])):
                    return
                ending = await self._begin(say | fields, endings)
                ending.add_done_callback(lambda done: task and _is_lost(done) and task.cancel())

    async def _begin(self, say: Message, endings: list[asyncio.Future[Message]]) -> asyncio.Future[Message]:
        """The line's ending is put in `endings` before anything is awaited."""
        say = {"id": next(self._ids)} | {key: value for key, value in say.items() if value is not None}
        endings.append(ending := asyncio.get_running_loop().create_future())
        self._lines[_key(say)].append(ending)
        try:
            await self._ask(say)
        except GreenroomError:
            self._take_line(_key(say), endings.pop())
            raise
        return ending

    async def _add(self, more: Message, ending: asyncio.Future[Message]) -> bool:
        """False if the line has closed."""
        try:
            return not ending.done() and bool(await self._ask(more))
        except GreenroomError as error:
            if _LINE_IS_CLOSED not in str(error):
                raise
            return False

    async def _ask(self, message: Mapping[str, Any]) -> Message:
        if self._writer is None:
            raise GreenroomError(self._fault)
        message = {**message, "id": next(self._ids) if message.get("id") is None else message["id"]}
        if isinstance(message.get("audio"), bytes | bytearray | memoryview):
            message["audio"] = base64.b64encode(message["audio"]).decode()
        try:
            self._writer.write(wire.encode(message))
        except (TypeError, ValueError) as error:
            raise GreenroomError(f"the event cannot be written as JSON: {error}") from None
        self._replies.append(reply := asyncio.get_running_loop().create_future())
        answer: Message = await reply
        return answer

    async def _read(self, reader: asyncio.StreamReader) -> None:
        address, state = url(self._host, self._port), None
        fault = f"the stage on {address} has gone: it closed the connection"
        try:
            with suppress(OSError):
                async for line in reader:
                    message = json.loads(line)
                    if message["type"] == "state":
                        state = message
                    elif message["type"] in _LAST_NOTICES and (ending := self._take_line(_key(message))):
                        _settle(ending, message)
                    elif message["type"] == "ok":
                        _settle(self._replies.popleft(), state or message)
                    elif message["type"] == "error" and "line" not in message:  # It is about to disconnect.
                        fault = message["message"]
                    elif message["type"] == "error":
                        _settle(self._replies.popleft(), GreenroomError(message["message"]))
        except (ValueError, LookupError, TypeError, RecursionError):
            fault = str(not_a_stage(address))
        self._close(fault)

    def _take_line(
        self, key: tuple[str, str], ending: asyncio.Future[Message] | None = None
    ) -> asyncio.Future[Message] | None:
        waiting = self._lines.pop(key, deque())
        ending = ending or next(iter(waiting), None)
        if others := deque(each for each in waiting if each is not ending):
            self._lines[key] = others
        return ending

    def _close(self, fault: str) -> None:
        if self._writer:
            self._writer.close()
            self._writer, self._fault = None, fault
        for future in [*self._replies, *(each for waiting in self._lines.values() for each in waiting)]:
            _settle(future, GreenroomError(fault))
        self._replies.clear()
        self._lines.clear()


def _fields_of(piece: Piece | None) -> Message:
    if isinstance(piece, Mapping):
        return dict(piece)
    return {"audio": piece} if isinstance(piece, bytes | bytearray | memoryview) else {"text": piece or ""}


def _is_lost(ending: asyncio.Future[Message]) -> bool:
    return ending.cancelled() or ending.exception() is not None or _was_cut(ending.result())


def _was_cut(notice: Message) -> bool:
    return bool(notice.get("interrupted", True))


def _key(message: Message) -> tuple[str, str]:
    return fold(str(message.get("character"))), json.dumps(message.get("id"), default=str)


def _settle(future: asyncio.Future[Message], outcome: Message | GreenroomError) -> None:
    if future.done():
        return
    if isinstance(outcome, GreenroomError):
        future.set_exception(outcome)
        future.exception()  # Nobody may be waiting any more, and asyncio would complain.
    else:
        future.set_result(outcome)
