"""What runs in the posing process. It keeps what seldom changes, by key, and answers None if it needs that again."""

from collections import OrderedDict
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from greenroom.content.scene import Scene
from greenroom.simulation.model import Model, compile_scene
from greenroom.simulation.simulation import Simulation
from greenroom.stage.frame import Frame
from greenroom.stage.framing import frame_of
from greenroom.stage.playback import Playback
from greenroom.stage.recording import Recording

T = TypeVar("T")
Casting = tuple[Scene, Mapping[str, tuple[float, float, float]]]  # and the exits of those who are leaving

_MOST_KEPT = 128
_models: OrderedDict[int, Model] = OrderedDict()
_playbacks: OrderedDict[int, Playback] = OrderedDict()


def changing_parts(simulation: Simulation) -> dict[str, Any]:
    return {name: part for name, part in vars(simulation).items() if name not in ("model", "authored")}


def live_frame(key: int, casting: Casting | None, parts: dict[str, Any], nanoseconds: int) -> Frame | None:
    if (model := _kept(_models, key, None if casting is None else lambda: compile_scene(*casting))) is None:
        return None
    simulation = Simulation.__new__(Simulation)
    vars(simulation).update(parts, model=model)
    return frame_of(simulation, nanoseconds)


def replayed_frame(key: int, recording: Recording | None, seconds: float) -> Frame | None:
    if (playback := _kept(_playbacks, key, None if recording is None else lambda: Playback(recording))) is None:
        return None
    playback.seek(seconds)
    return playback.frame()


def _kept(kept: OrderedDict[int, T], key: int, make: Callable[[], T] | None) -> T | None:
    if make:
        kept[key] = make()
    if key not in kept:
        return None
    kept.move_to_end(key)
    if len(kept) > _MOST_KEPT:
        kept.popitem(last=False)
    return kept[key]
