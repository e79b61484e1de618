"""The BML side of one connection: it passes blocks to the stage, and their feedback back."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from importlib import import_module
from xml.etree.ElementTree import Element

from greenroom.base.errors import GreenroomError
from greenroom.base.xml_documents import xml_text
from greenroom.content.animation.gestures import gesture_shapes
from greenroom.content.bml.blocks import Block, BmlError, BmlWarning
from greenroom.content.bml.documents import find_blocks, likely_id
from greenroom.content.bml.lexemes import lexemes
from greenroom.content.bml.parsing import parse_block
from greenroom.language.reader import warm_up
from greenroom.stage.bml import feedback
from greenroom.stage.live import LiveStage


class BmlClient:
    """It lives on the connection's event loop."""

    def __init__(self, live: LiveStage, write: Callable[[bytes], None]) -> None:
        self._live, self._write = live, write
        self._playing = 0
        self._is_done = asyncio.Event()

    async def take(self, document: bytes | str, report: Callable[[str], None]) -> None:
        """`report` logs a warning."""
        tell = partial(self._tell_from_any_thread, asyncio.get_running_loop(), report)
        for block in await asyncio.to_thread(_read, document):
            if isinstance(block, BmlWarning):
                tell(feedback.warning(block, None))
            else:
                self._live.perform(block, tell)
            await asyncio.sleep(0)  # Its first feedback goes before the reply to the next message.

    async def finish(self) -> None:
        """It waits until the last block has ended, or `end` is called."""
        if self._playing > 0:
            await self._is_done.wait()

    def end(self) -> None:
        self._playing = 0
        self._is_done.set()

    def _tell_from_any_thread(
        self, loop: asyncio.AbstractEventLoop, report: Callable[[str], None], told: Element
    ) -> None:
        with suppress(RuntimeError):  # The server has stopped.
            loop.call_soon_threadsafe(self._tell, told, report)

    def _tell(self, told: Element, report: Callable[[str], None]) -> None:
        if told.tag == "predictionFeedback":
            self._playing += 1
            self._is_done.clear()
        elif told.tag == "blockProgress" and told.get("id", "").endswith(":end"):
            self._playing -= 1
        elif words := feedback.warning_in(told):
            report(words)
        if self._playing <= 0:
            self._is_done.set()
        self._write(feedback.encode(told))


@cache
def _prepare() -> None:
    """What the first block would otherwise load while it holds up the ticks."""
    import_module("greenroom.stage.bml.realiser")
    lexemes()
    gesture_shapes()
    warm_up()


def _read(document: bytes | str) -> list[Block | BmlWarning]:
    _prepare()
    try:
        elements = find_blocks(xml_text(document))
    except GreenroomError as error:
        reason = error.reason if isinstance(error, BmlError) else str(error)
        return [BmlWarning(likely_id(document), "PARSING_FAILURE", reason)]
    return [_parsed(element) for _, element in elements]


def _parsed(element: Element) -> Block | BmlWarning:
    try:
        return parse_block(element)
    except BmlError as error:
        return BmlWarning(element.get("id", ""), error.kind, error.reason)
