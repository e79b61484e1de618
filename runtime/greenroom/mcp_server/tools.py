"""The tools. Each sends the events that a socket would, so none of them can name a file."""

import asyncio
import io
import json
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import Annotated, Any, Literal

from mcp.server.mcpserver import Image
from pydantic import Field

from greenroom.api.pictures import Pictures
from greenroom.base.errors import GreenroomError
from greenroom.base.schema import at_field, fold
from greenroom.base.timing import TICK
from greenroom.content.protocol.events import AWAITED, DEFAULT_INTENSITY
from greenroom.content.psychology.vocabulary import spelling
from greenroom.content.scenes.camera_names import CLOSE_UP
from greenroom.content.scenes.places import FLOOR
from greenroom.content.scenes.scene import Roster
from greenroom.simulation.simulation import Notice
from greenroom.stage.live import LiveStage

_LONGEST_WAIT_SECONDS = 50.0  # Many clients give up on a call after a minute.
_SHOWING_SECONDS = 0.7  # after which a picture shows a new feeling or gesture
_FEELING_SECONDS = 30.0  # The stage's usual 8 would often be over before a model's next call.
_PICTURE_SIZE, _JPEG_QUALITY = (960, 540), 85
_LAST_NOTICES = ("line_ended", "line_dropped", "arrived", "blocked")
_REASONS = {
    "unreachable": "there is no way there, or no room",
    "taken": "every seat there is taken",
    "gone": "the other character has left, or has been given something else to do",
    "replaced": "a later call gave them something else to do",
    "busy": "the other character is busy with someone else",
    "cannot_move": "the other character must be standing",
    "empty_handed": "they hold nothing; send a `hold` event first",
    "hands_full": "the other character holds something already",
}

Character = Annotated[str, Field(description="The name of someone on stage.")]
Target = str | list[float]


class Tools:
    """Each public method is a tool, and `descriptions` says what it does."""

    def __init__(self, live: LiveStage, viewer: str) -> None:
        self._live, self._viewer, self._pictures = live, viewer, Pictures()
        self._ids = (f"mcp-{number}" for number in count(1))
        self._endings: dict[object, Future[Notice]] = {}  # by the event's id
        live.add_listener(self._after_tick)

    async def state(self) -> str:
        state, places = await asyncio.to_thread(self._live.state), self._live.model.scene.named_places()
        state.pop("type")
        state["places"] = {name: {"at": place.at, "seats": len(place.seats)} for name, place in places.items()}
        return json.dumps(state | {"viewer": self._viewer}, ensure_ascii=False)

    async def cast(
        self,
        character: Annotated[str, Field(description="The new character's name.")],
        like: Annotated[str | None, Field(description="A built-in character whose appearance they take.")] = None,
        look: Annotated[dict[str, Any] | None, Field(description='Such as {"age": "adult", "hair": "bun"}.')] = None,
    ) -> str:
        await self._send({"type": "join", "character": character, **_given(like=like, look=look)})
        with suppress(TimeoutError):
            async with asyncio.timeout(_LONGEST_WAIT_SECONDS):
                await self._let_pass(2 * TICK)
                while await asyncio.to_thread(self._is_entering, character):
                    await self._let_pass(2 * TICK)
        return f"On stage now: {', '.join(self._live.cast())}."

    async def speak(
        self,
        character: Character,
        text: str,
        to: Annotated[str | None, Field(description="The character whom the line is for.")] = None,
        emotion: Annotated[str | None, Field(description="As in `feel`. By default it is read from the words.")] = None,
        wait: Annotated[bool, Field(description="False returns at once, so that a picture can show the line.")] = True,
    ) -> str:
        say = {"type": "say", "character": character, "text": text, "tags": True, **_given(to=to, emotion=emotion)}
        if wait:
            return await self._perform(say)
        await self._send(say)
        await self._let_pass(_SHOWING_SECONDS)
        return f"{character} is saying the line, or will after their earlier ones."

    async def feel(
        self,
        character: Character,
        emotion: str,
        intensity: Annotated[float, Field(description="From 0 to 1.")] = DEFAULT_INTENSITY,
        seconds: Annotated[float, Field(description="How long it lasts before it fades.")] = _FEELING_SECONDS,
    ) -> str:
        feeling = {"emotion": emotion, "intensity": intensity, "seconds": seconds}
        await self._send({"type": "emotion", "character": character, **feeling})
        await self._let_pass(_SHOWING_SECONDS)
        return self._shown()

    async def gesture(
        self,
        character: Character,
        clip: str,
        target: Annotated[Target | None, Field(description="A character or a place to look and point at.")] = None,
        seconds: Annotated[float | None, Field(description="Keeps it up for so long. By default, plays once.")] = None,
    ) -> str:
        await self._send(
            {"type": "gesture", "character": character, **_given(clip=clip, target=target, seconds=seconds)}
        )
        await self._let_pass(_SHOWING_SECONDS)
        return f"{character} is playing {clip}."

    async def move(
        self,
        character: Character,
        to: Annotated[Target | None, Field(description="x is to the right, and z toward the audience.")] = None,
        posture: Literal["stand", "sit", "kneel"] | None = None,
        facing: Annotated[str | None, Field(description="A character or a place to face after walking.")] = None,
        manner: Literal["walk", "run"] = "walk",
    ) -> str:
        if to is None and posture is None:
            raise GreenroomError("give `to`, `posture` or both")
        walk = {"type": "move", "character": character, "to": to, "manner": manner, **_given(facing=facing)}
        settle = {"type": "posture", "character": character, "posture": posture}
        if to is None or (posture and isinstance(to, str) and self._supports(to, posture)):
            if facing:
                raise GreenroomError("facing: goes with a walk, and not with a seat or a posture alone; leave it out")
            return await self._perform(settle | _given(on=to))
        arrival = await self._perform(walk)
        return await self._perform(settle) if posture else arrival

    async def picture(
        self, close_up: Annotated[str | None, Field(description="A character to show alone, from the waist up.")] = None
    ) -> Image:
        return Image(data=await asyncio.to_thread(self._draw, close_up), format="jpeg")

    async def send_event(self, event: dict[str, Any]) -> str:
        if event.get("type") in AWAITED and not event.keys() & {"id", "at", "after", "during", "open"}:
            return await self._perform(event)
        await self._send(event)
        await self._let_pass(2 * TICK)
        return "The stage has accepted the event."

    async def _send(self, event: dict[str, Any]) -> None:
        await asyncio.to_thread(self._live.send, event)

    async def _perform(self, event: dict[str, Any]) -> str:
        """Sends an event that ends in a notice, and says how it ended."""
        key = next(self._ids)
        ending = self._endings[key] = Future[Notice]()
        ending.set_running_or_notify_cancel()  # So that it cannot be cancelled while the stage's thread settles it.
        try:
            await self._send(event | {"id": key})
            async with asyncio.timeout(_LONGEST_WAIT_SECONDS):
                return self._outcome(await asyncio.wrap_future(ending))
        except TimeoutError:
            return f"It is still going on after {_LONGEST_WAIT_SECONDS:.0f} seconds. `state` shows when it has ended."
        finally:
            self._endings.pop(key, None)

    def _after_tick(self, notices: list[Notice]) -> None:
        for notice in notices:
            if notice["type"] in _LAST_NOTICES and (ending := self._endings.pop(str(notice.get("id")), None)):
                ending.set_result(notice)

    def _outcome(self, notice: Notice) -> str:
        name = notice["character"]
        match notice["type"]:
            case "blocked":
                raise GreenroomError(f"{name} could not do that: {_REASONS.get(notice['reason'], notice['reason'])}")
            case "arrived":
                now = self._live.state()["characters"].get(name, {})
                return f"Done. {name} is at {now.get('position')}, with the posture {now.get('posture')}."
            case "line_dropped":
                return f"{name}'s line was cancelled before it began."
        said = "was cut off after" if notice["interrupted"] else "said"
        return f'{name} {said} "{notice["spoken"]}" {self._shown()}'

    def _shown(self) -> str:
        cast = self._live.state()["characters"].items()
        shown = (f"{name} shows {each['shown']['emotion']}" for name, each in cast if not each.get("unseen"))
        return f"Now {', '.join(shown) or 'nobody is to be seen'}."

    async def _let_pass(self, seconds: float) -> None:
        """Of the stage's time, which stands still while its code is being compiled."""
        until = self._live.time + seconds
        while self._live.time < until and not self._live.stopped:
            await asyncio.sleep(TICK / 2)

    def _is_entering(self, character: str) -> bool:
        return any(each.entering and fold(each.name) == fold(character) for each in self._live.frame().figures)

    def _supports(self, name: str, posture: str) -> bool:
        """Whether it is something to take that posture on, and not only somewhere to go."""
        if name in self._live.cast():
            return False
        place = self._live.model.scene.named_places().get(spelling(name))
        return spelling(name) == FLOOR or bool(place and place.seats and posture == "sit")

    def _draw(self, close_up: str | None) -> bytes:
        frame, file = self._live.frame(), io.BytesIO()
        if close_up is not None:
            seen = Roster(each.name for each in frame.figures if not each.leaving)
            frame = replace(frame, camera=CLOSE_UP + at_field(("close_up",), seen.find, close_up))
        self._pictures.draw(frame, _PICTURE_SIZE).save(file, "JPEG", quality=_JPEG_QUALITY)
        return file.getvalue()


def _given(**fields: object) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}
