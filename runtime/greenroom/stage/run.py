"""What a performance and the playback of a recording have in common."""

from collections.abc import Callable
from typing import Any, Protocol

from greenroom.content.protocol.events import Event
from greenroom.content.scenes.scene import Scene
from greenroom.simulation.simulation import Notice, Simulation
from greenroom.stage.frames.frame import Frame


class Run(Protocol):
    simulation: Simulation
    applied: list[Event]
    listeners: list[Callable[[list[Notice]], None]]
    revision_listeners: list[Callable[[Scene], None]]

    @property
    def time(self) -> float: ...

    @property
    def is_finished(self) -> bool: ...

    def step(self, seconds: float) -> None: ...

    def state(self) -> dict[str, Any]: ...

    def frame(self) -> Frame: ...
