"""The protocol of one connection, whatever carries it. docs/reference/protocol.md describes it."""

import asyncio
import hmac
import json
from collections.abc import Awaitable, Callable
from functools import partial
from time import monotonic
from typing import Annotated, Any, Literal, Protocol
from xml.etree.ElementTree import Element

from pydantic import Field

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.json_lines import parse_event_line, parse_json_line
from greenroom.base.schema import FieldError, Number, Schema, Text, validate
from greenroom.base.timing import TICKS_PER_SECOND
from greenroom.base.xml_documents import parse_xml
from greenroom.content.bml.documents import is_bml
from greenroom.content.protocol.events import LASTING, parse_event
from greenroom.net.bml_client import BmlClient
from greenroom.net.dispatcher import Dispatcher
from greenroom.net.emotionml import mapping
from greenroom.net.wire import encode, is_xml
from greenroom.simulation.explaining.reports import state_message

_ROOM_WAIT = 0.02


class Peer(Protocol):
    """The other end, as a transport presents it."""

    @property
    def name(self) -> str: ...

    @property
    def backlog(self) -> int:
        """Bytes written and not yet sent."""

    def write(self, message: bytes) -> None:
        """Queue one message, without waiting."""

    def hang_up(self) -> None:
        """End the connection now, dropping the backlog."""


class Hello(Schema):
    """A client's first message, if the stage has a token."""

    type: Literal["hello"]
    token: Text | None = None


class AskState(Schema):
    """Asks for one state message."""

    type: Literal["state"]
    format: Literal["json", "emotionml"] = "json"


class Subscribe(Schema):
    """Asks for state messages at a steady rate, and for notices as they happen."""

    type: Literal["subscribe"]
    format: Literal["json", "emotionml"] = "json"
    rate: Annotated[Number, Field(ge=limits.LEAST_STATE_RATE, le=limits.MOST_STATE_RATE)] = TICKS_PER_SECOND


class Session:
    """One client's connection: it checks the token, answers requests and passes events to the stage."""

    def __init__(self, dispatcher: Dispatcher, peer: Peer) -> None:
        self._dispatcher, self._peer = dispatcher, peer
        self.trusted = not dispatcher.token
        self.refused = False  # The transport should then stop reading, send the backlog and close.
        # Closing a socket that holds unread replies resets it and loses events, so only a reader is ever written to.
        self._reads = False
        self._lines = 0
        self._subscription: asyncio.Task[None] | None = None
        self._ended = False
        self._patience: asyncio.Timeout | None = None
        self.bml = BmlClient(dispatcher.live, self._write)

    @property
    def subscribed(self) -> bool:
        return self._subscription is not None

    async def listen(self, read: Callable[[], Awaitable[None]]) -> None:
        """Run the transport's reading, and refuse a client whose token is too long in coming."""
        try:
            async with asyncio.timeout(None if self.trusted else limits.HELLO_SECONDS) as self._patience:
                await read()
        except TimeoutError:
            if self.trusted:
                raise
            self.refuse(f"no token came within {limits.HELLO_SECONDS:g} s")
        finally:
            self._dispatcher.live.end_open_lines(self)

    async def receive(self, line: bytes | str, number: int | None = None) -> None:
        """`number` is that of the message's first line, where a message may span several."""
        self._lines = number or self._lines + 1
        if len(line) <= limits.LINE_BYTES and not line.strip():
            return
        reference: dict[str, Any] = {}
        try:
            is_document = self.trusted and is_xml(line)
            if is_document and is_bml(line):
                self._reads = True
                await self.bml.take(
                    line, partial(self._dispatcher.faults.report, f"{self._peer.name}, line {self._lines}")
                )
            elif is_document:
                document = parse_xml(line)
                name, asked = mapping.id_of(document)
                self._reads |= asked
                reference = {"id": name} if self._reads and name is not None else {}
                await self._take_document(document)
            else:
                is_long = self.trusted and len(line) > limits.LINE_BYTES
                message = await asyncio.to_thread(parse_event_line, line) if is_long else parse_json_line(line)
                if isinstance(message, dict) and "id" in message:
                    self._reads = True
                    reference = {"id": _echoable(message.pop("id"))}
                    message |= reference if message.get("type") in LASTING else {}
                await self._act(message)
        except GreenroomError as error:
            if not self.trusted:
                first = 'send {"type": "hello", "token": "..."} first, or pass --token'
                self.refuse(f"the token is missing or wrong; {first}", reference.get("id"))
                return
            self._dispatcher.faults.report(f"{self._peer.name}, line {self._lines}", str(error))
            if self._reads:
                self._write(encode(_error(str(error), reference.get("id")) | {"line": self._lines}))
        else:
            if reference:
                self._write(encode({"type": "ok", **reference}))

    def refuse(self, reason: str, reference: object = None) -> None:
        self._dispatcher.faults.report(self._peer.name, f"disconnected: {reason}")
        self._write(encode(_error(reason, reference)))
        self.refused = True
        self.end()

    def end(self) -> None:
        """Write no more. Events that were sent before the peer went may still be received."""
        self._ended = True
        self.bml.end()
        self._dispatcher.subscribers.discard(self._write)
        if self._subscription:
            self._subscription.cancel()
            self._subscription = None

    async def _act(self, message: object) -> None:
        kind = message.get("type") if isinstance(message, dict) else None
        if kind == "hello":
            token = validate(Hello, message).token or ""
            self.trusted |= hmac.compare_digest(_bytes(token), _bytes(self._dispatcher.token or ""))
            if self.trusted and self._patience:
                self._patience.reschedule(None)
        if not self.trusted:
            raise GreenroomError("no token")
        if kind == "state":
            self._reads = True
            as_json = validate(AskState, message).format == "json"
            self._write(encode(self._dispatcher.live.state()) if as_json else self._document())
        elif kind == "subscribe":
            self._reads = True
            self._subscribe(validate(Subscribe, message))
        elif kind != "hello":
            await self._send(message)

    async def _send(self, message: object) -> None:
        """The client is not read while this waits, which slows down one that sends too much."""
        live, has_audio = self._dispatcher.live, isinstance(message, dict) and "audio" in message
        event = await asyncio.to_thread(parse_event, message) if has_audio else parse_event(message)
        if read := live.reader_for(event):
            event = await asyncio.to_thread(read)  # Reading it here would hold up the ticks.
        while not live.has_room_for(event):
            await asyncio.sleep(_ROOM_WAIT)
        live.send(event, self)

    async def _take_document(self, document: Element) -> None:
        live = self._dispatcher.live
        warn = partial(self._dispatcher.faults.report, f"{self._peer.name}, line {self._lines}")
        for message in mapping.to_events(document, live.cast(), live.model.vocabulary, live.time, warn):
            await self._send(message)

    def _document(self) -> bytes:
        live = self._dispatcher.live
        return live.report(lambda now: mapping.from_state(state_message(now, live.time), now.model.vocabulary))

    def _subscribe(self, request: Subscribe) -> None:
        if self._subscription:
            self._subscription.cancel()
        if not self._ended:
            as_json = request.format == "json"
            (self._dispatcher.subscribers.add if as_json else self._dispatcher.subscribers.discard)(self._write)
            state = self._dispatcher.recent_state if as_json else self._document
            self._subscription = asyncio.create_task(self._send_states(1 / request.rate, state))

    async def _send_states(self, period: float, state: Callable[[], bytes]) -> None:
        due = monotonic()
        while True:
            if self._peer.backlog < limits.BEHIND_BYTES:
                self._write(state())
            due = max(due + period, monotonic())
            await asyncio.sleep(due - monotonic())

    def _write(self, message: bytes) -> None:
        if self._ended:
            return
        if self._peer.backlog + len(message) <= limits.BACKLOG_BYTES:
            self._peer.write(message)
            return
        unread = f"{limits.BACKLOG_BYTES // 2**20} MiB of replies unread"
        self._dispatcher.faults.report(self._peer.name, f"disconnected: it left {unread}; read them, or send no id")
        self.end()
        self._peer.hang_up()


def _error(message: str, reference: object) -> dict[str, object]:
    return {"type": "error", "message": message, "id": reference}


def _echoable(reference: object) -> object:
    """Python reads NaN and lone surrogates, but sending them back would break a stricter client's parser."""
    try:
        json.dumps(reference, allow_nan=False, ensure_ascii=False).encode()
    except ValueError:
        raise FieldError(("id",), "cannot be sent back; use Unicode text or a finite number") from None
    return reference


def _bytes(token: str) -> bytes:
    return token.encode(errors="surrogatepass")
