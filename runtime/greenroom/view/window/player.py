"""What a window can show: a live stage, a replay, or one frame."""

from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from greenroom.stage.frames.frame import Frame


class Player(Protocol):
    """A source of frames that follows the wall clock and can be paused."""

    @property
    def paused(self) -> bool: ...

    @property
    def stopped(self) -> bool: ...

    @property
    def notice(self) -> str | None: ...

    def advance(self) -> None: ...

    def frame(self) -> Frame: ...

    def toggle_pause(self) -> None: ...


@runtime_checkable
class Seekable(Protocol):
    """A player that gets a timeline. Times are seconds."""

    speed: float

    @property
    def duration(self) -> float: ...

    @property
    def time(self) -> float: ...

    def seek(self, seconds: float, /) -> None: ...


@runtime_checkable
class Listening(Protocol):
    """A player that gets a chat box."""

    def send(self, message: object, /) -> None: ...


@dataclass(frozen=True, slots=True)
class Still:
    """A player that shows one frame for ever."""

    held: Frame
    paused: bool = False
    stopped: bool = False
    notice: str | None = None

    def advance(self) -> None:
        """There is no clock."""

    def frame(self) -> Frame:
        return self.held

    def toggle_pause(self) -> None:
        """There is nothing to pause."""


@runtime_checkable
class Overloadable(Protocol):
    """A player that may get more events than it can take while the window draws at full rate."""

    @property
    def in_a_burst(self) -> bool: ...
