"""The live stage beside the editor, and the recent past that its charts show."""

from collections import deque
from typing import Any

from greenroom.content.errors import GreenroomError
from greenroom.content.events import Event
from greenroom.content.scene import Scene
from greenroom.content.timing import TICKS_PER_SECOND
from greenroom.simulation import reports
from greenroom.simulation.model import Model, compile_scene
from greenroom.stage.live import LiveStage

CHART_SECONDS = 30
_DECIMALS = 3


class Preview:
    def __init__(self, scene: Scene) -> None:
        self.live = LiveStage(scene)
        self.model: Model = self.live.performance.simulation.model  # As authored, whatever events have done since.
        self._samples: deque[dict[str, Any]] = deque(maxlen=CHART_SECONDS * TICKS_PER_SECOND)
        self.live.performance.listeners.append(lambda _: self._samples.append(self._sample()))

    def show(self, scene: Scene) -> None:
        """Time and feelings carry on."""
        if scene != self.model.scene:
            self.model = compile_scene(scene, previous=self.model)
            with self.live.lock:
                self.live.performance.revise(scene, list(self.live.performance.script))

    def send(self, event: object) -> None:
        if not isinstance(event, dict) or event.get("type") not in ("emotion", "say", "look"):
            raise GreenroomError("only an emotion, say or look event can be tried here")
        self.live.send(event)

    def play(self, script: list[Event]) -> None:
        with self.live.lock:
            self.calm()
            performance = self.live.performance
            performance.script.extend(
                event.model_copy(update={"at": performance.time + (event.at or 0.0)}) for event in script
            )

    def drop_script(self) -> None:
        with self.live.lock:
            self.live.performance.script.clear()

    def calm(self) -> None:
        """Stop the script, end every line and own emotion, and take back its joins, leaves and relates."""
        with self.live.lock:
            performance, running = self.live.performance, self.live.performance.simulation.model
            performance.pending.clear()
            performance.scheduled.clear()
            # A revision keeps whatever differs between the authored scene and the running one.
            present = tuple(member for member in running.scene.cast if member.name in running.index)
            performance.simulation.authored = running.scene.model_copy(update={"cast": present})
            performance.revise(self.model.scene, [])
            for name in self.model.names:
                performance.send({"type": "cancel", "character": name})
                performance.send({"type": "emotion", "character": name, "emotion": "neutral"})

    def samples_after(self, time: float) -> list[dict[str, Any]]:
        with self.live.lock:
            return [sample for sample in self._samples if sample["time"] > time]

    def _sample(self) -> dict[str, Any]:
        simulation = self.live.performance.simulation
        rows = [dict(zip(reports.TRACE_COLUMNS, row, strict=True)) for row in reports.trace_rows(simulation)]
        return {
            "time": simulation.ticks / TICKS_PER_SECOND,
            "playing": bool(self.live.performance.script),
            "cast": [
                {
                    "name": row["character"],
                    "focus": row["focus"],
                    "emotion": row["shown_emotion"],
                    "intensity": round(row["shown_intensity"], _DECIMALS),
                    "terms": [round(row[term], _DECIMALS) for term in ("base", "own", "response")],
                }
                for row in rows
            ],
        }
