"""One page that is watching. It says what it needs and how many frames it has seen, and is sent the newest."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from time import monotonic
from typing import Annotated

from aiohttp import WSCloseCode, WSMsgType, web
from pydantic import Field

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.json_lines import parse_json_line
from greenroom.base.schema import Flag, Number, Schema, Text, validate
from greenroom.bodies.cache import Detail
from greenroom.net.fault_log import FaultLog
from greenroom.net.pacing import Pacer
from greenroom.web.viewer.broadcast import Audience
from greenroom.web.viewer.frame_encoder import FrameUpdate
from greenroom.web.viewer.page_camera import shape_of
from greenroom.web.viewer.sound_blocks import SoundBlocks

WRONG_TOKEN = 4401  # a close code

_SIGN_OF_LIFE_SECONDS = 1.0  # between frames of a paused stage


class Report(Schema):
    """What a viewer sends: its token at first, the picture that it needs, and how many frames it has seen."""

    token: Text = ""
    aspect: Annotated[Number, Field(gt=0)] = 16 / 9
    detail: Detail | None = None
    seen: int = 0
    hears: Flag = False  # Whether it is playing sound.


class ViewSocket:
    """A `Watcher` at the other end of a WebSocket. It holds only the newest frame, so it never has a backlog."""

    def __init__(self, faults: FaultLog, name: str, socket: web.WebSocketResponse, pacer: Pacer | None = None) -> None:
        self._pacer = pacer or Pacer()
        self.shape = 0
        self.detail: Detail | None = None
        self._faults, self._name, self._socket = faults, name, socket
        self.sent = self._seen = 0
        self._hears = False
        self._newest = FrameUpdate({}, b"", SoundBlocks())
        self._has_news = asyncio.Event()
        self._shown_at = 0.0
        self.may_say: Callable[[str, str], bool] | None = None  # By speaker and text, if some lines are not for it.

    @property
    def keeping_up(self) -> bool:
        """Counting what the page has seen also covers the buffers of a proxy, and a tab that is hidden."""
        return self.sent - self._seen < limits.UNSEEN_FRAMES

    def show(self, update: FrameUpdate) -> None:
        if update != self._newest or monotonic() - self._shown_at > _SIGN_OF_LIFE_SECONDS:
            self._newest, self._shown_at = update, monotonic()
            self._has_news.set()

    async def serve(self, admit: Callable[[str], Awaitable[Audience | None]]) -> None:
        """`admit` gives what the holder of a token may watch."""
        try:
            first = await asyncio.wait_for(self._receive(), limits.HELLO_SECONDS)
            if first is None:
                return
            if broadcast := await admit(first.token):
                await self._watch(broadcast)
            else:
                await self._refuse(WRONG_TOKEN, "the token is missing or wrong")
        except TimeoutError:
            await self._refuse(WSCloseCode.POLICY_VIOLATION, f"it said nothing for {limits.HELLO_SECONDS:g} s")
        except GreenroomError as error:
            reason = f"{error}; events go to /events" if self._faults.may_quote else "it sent something unreadable"
            await self._refuse(WSCloseCode.POLICY_VIOLATION, reason)

    async def _watch(self, broadcast: Audience) -> None:
        writing = asyncio.create_task(self._send_news())
        try:
            with broadcast.watched_by(self):
                while await self._receive():
                    await self._pacer.rest_if_due()
        finally:
            writing.cancel()

    async def _receive(self) -> Report | None:
        message = await self._socket.receive()
        if message.type not in (WSMsgType.TEXT, WSMsgType.BINARY):
            return None
        report = validate(Report, parse_json_line(message.data))
        self.shape, self.detail, self._seen = shape_of(report.aspect), report.detail, report.seen
        self._hears = report.hears
        return report

    async def _refuse(self, code: int, reason: str) -> None:
        self._faults.report(self._name, f"disconnected: {reason}")
        await self._socket.close(code=code, drain=False)

    def _allowed(self, parts: dict[str, bytes]) -> dict[str, bytes]:
        """It is asked as a frame is sent, since a line may have been hidden after the frame was posed."""
        if self.may_say is None:
            return parts
        lines = [
            each for each in json.loads(b"{%s}" % parts["lines"])["lines"] if self.may_say(each["name"], each["text"])
        ]
        return parts | {"lines": b'"lines":%s' % json.dumps(lines).encode()}

    async def _send_news(self) -> None:
        known: dict[str, bytes] = {}
        heard: dict[str, int] = {}
        with suppress(ConnectionError):
            while await self._has_news.wait():
                self._has_news.clear()
                update = self._newest
                self.sent += 1
                parts = self._allowed(update.parts)
                if changed := [part for name, part in parts.items() if known.get(name) != part]:
                    await self._socket.send_frame(b"{%s}" % b",".join(changed), WSMsgType.TEXT)
                known = parts
                await self._socket.send_bytes(update.frame)
                blocks, heard = update.sound.after(heard) if self._hears and not self.may_say else ([], {})
                for block in blocks:
                    await self._socket.send_frame(block, WSMsgType.TEXT)
