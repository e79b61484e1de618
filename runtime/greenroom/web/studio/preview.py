"""The live stage beside the editor, and the recent past that its charts show."""

from collections import deque
from typing import Any

from greenroom.base.errors import GreenroomError
from greenroom.base.timing import TICKS_PER_SECOND
from greenroom.content.protocol.events import Event
from greenroom.content.scenes.scene import Scene
from greenroom.simulation import contagion_step
from greenroom.simulation.explaining import reports
from greenroom.simulation.explaining.mind_reports import moods_and_reasons
from greenroom.simulation.model import Model, compile_scene
from greenroom.simulation.simulation import Simulation
from greenroom.stage.dialogue.ai_actors import AiActors
from greenroom.stage.live import LiveStage

CHART_SECONDS = 30
_DECIMALS = 3
_TRIALS = "emotion", "say", "look", "mask", "stimulus", "happen"


class Preview:
    def __init__(self, scene: Scene) -> None:
        self.live = LiveStage(scene)
        self.model: Model = self.live.performance.simulation.model  # As authored, whatever events have done since.
        self._samples: deque[dict[str, Any]] = deque(maxlen=CHART_SECONDS * TICKS_PER_SECOND)
        self.live.performance.listeners.append(lambda _: self._samples.append(self._sample()))

    def show(self, scene: Scene) -> None:
        """Time and feelings carry on, but a crowd starts again if it is to start with other feelings."""
        if scene != self.model.scene:
            regather = _opening_feelings(scene) != _opening_feelings(self.model.scene)
            self.model = compile_scene(scene, previous=self.model)
            with self.live.lock:
                self.live.performance.revise(scene, list(self.live.performance.script))
                if regather:
                    simulation = self.live.performance.simulation
                    simulation.crowd = contagion_step.initial_crowd(simulation.model)

    def send(self, event: object) -> None:
        if not isinstance(event, dict) or event.get("type") not in _TRIALS:
            raise GreenroomError(f"only these events can be tried here: {', '.join(_TRIALS)}")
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
        """Everyone is as the scene opens, with no script, lines, memories or tried masks. Only the clock runs on."""
        with self.live.lock:
            performance, fresh = self.live.performance, Simulation(self.model)
            performance.pending.clear()
            performance.scheduled.clear()
            fresh.ticks = performance.simulation.ticks
            performance.simulation, performance.ai_actors = fresh, AiActors()
            performance.revise(self.model.scene, [])

    def samples_after(self, time: float) -> list[dict[str, Any]]:
        with self.live.lock:
            return [sample for sample in self._samples if sample["time"] > time]

    def _sample(self) -> dict[str, Any]:
        simulation = self.live.performance.simulation
        rows = [dict(zip(reports.TRACE_COLUMNS, row, strict=True)) for row in reports.trace_rows(simulation)]
        notes = _notes(simulation)
        return {
            "time": simulation.ticks / TICKS_PER_SECOND,
            "playing": bool(self.live.performance.script),
            "cast": [
                {
                    "name": row["character"],
                    "focus": row["focus"],
                    "emotion": row["shown_emotion"],
                    "intensity": round(row["shown_intensity"], _DECIMALS),
                    "terms": [round(term, _DECIMALS) for term in _terms(row)],
                    **notes[row["character"]],
                }
                for row in rows
            ],
        }


def _terms(row: dict[str, Any]) -> tuple[float, ...]:
    """A trace counts what was caught as part of the base. A chart shows it apart."""
    return row["base"] - row["caught"], row["caught"], row["own"], row["response"]


def _opening_feelings(scene: Scene) -> object:
    return scene.crowd and [group.emotions for group in scene.crowd.everyone().values()]


def _notes(simulation: Simulation) -> dict[str, dict[str, Any]]:
    """By name, what only some have: a mood and its reason, a mask and what it hides, and a caught emotion."""
    model = simulation.model
    notes: list[dict[str, Any]] = [{} for _ in model.names]
    for number, (mood, why) in moods_and_reasons(simulation).items():
        notes[number] |= {"mood": mood, "why": why}
    for number in contagion_step.masks_on(simulation.state, model):
        notes[number]["beneath"] = reports.felt_by(simulation, number)[0]
    for number, catch in contagion_step.catches(simulation.state, model).items():
        notes[number]["caught"] = {"emotion": catch.emotion, "from": catch.source}
    return dict(zip(model.names, notes, strict=True))
