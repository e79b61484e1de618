"""The live stage beside the editor, and the recent past that its charts show."""

from collections import deque
from typing import Any

from greenroom.base.errors import GreenroomError
from greenroom.base.timing import TICKS_PER_SECOND
from greenroom.content.protocol.events import Event
from greenroom.content.scenes.scene import Scene
from greenroom.simulation.explaining.chart_samples import chart_sample
from greenroom.simulation.model import compile_scene
from greenroom.stage.live import LiveStage

CHART_SECONDS = 30
_TRIALS = "emotion", "say", "look", "mask", "stimulus", "happen", "set", "camera"


class Preview:
    """A live stage that follows the scene being edited, with a sample of each of its recent ticks."""

    def __init__(self, scene: Scene) -> None:
        self.live = LiveStage(scene)
        self.model = self.live.model  # As authored, whatever events have done since.
        self._samples: deque[dict[str, Any]] = deque(maxlen=CHART_SECONDS * TICKS_PER_SECOND)
        self.live.add_listener(self._sample)

    def show(self, scene: Scene) -> None:
        """Time and feelings carry on, but a crowd starts again if it is to start with other feelings."""
        if scene != self.model.scene:
            new_crowd = _opening_feelings(scene) != _opening_feelings(self.model.scene)
            self.model = compile_scene(scene, previous=self.model)
            self.live.revise(scene, new_crowd)

    def send(self, event: object) -> None:
        if not isinstance(event, dict) or event.get("type") not in _TRIALS:
            raise GreenroomError(f"only these events can be tried here: {', '.join(_TRIALS)}")
        self.live.send(event)

    def play(self, script: list[Event]) -> None:
        self.live.restart(self.model, script)

    def drop_script(self) -> None:
        self.live.drop_script()

    def calm(self) -> None:
        """Everyone is as the scene opens, with no script, lines, memories or tried masks. Only the clock runs on."""
        self.live.restart(self.model)

    def samples_after(self, time: float) -> list[dict[str, Any]]:
        return [sample for sample in self._samples.copy() if sample["time"] > time]  # A tick may add one meanwhile.

    def _sample(self, _: object) -> None:
        self._samples.append(self.live.report(chart_sample) | {"playing": self.live.has_script})


def _opening_feelings(scene: Scene) -> object:
    return scene.crowd and [group.emotions for group in scene.crowd.everyone().values()]
