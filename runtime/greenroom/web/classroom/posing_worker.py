"""What runs in the posing process. It keeps what seldom changes, by key, and answers None if it needs that again."""

import io
import pickle
from collections import OrderedDict
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from typing import TypeVar

from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.content.scenes.scene import Scene
from greenroom.simulation.model import Model, compile_scene
from greenroom.simulation.simulation import Simulation
from greenroom.stage.frames.building import frame_of
from greenroom.stage.frames.frame import Frame
from greenroom.stage.recordings.playback import Playback
from greenroom.stage.recordings.recording import Recording

T = TypeVar("T")
Casting = tuple[Scene, Mapping[str, tuple[float, float, float]]]  # and the exits of those who are leaving

_MOST_KEPT = 96
_models: OrderedDict[int, Model] = OrderedDict()
_playbacks: OrderedDict[int, Playback] = OrderedDict()


def _lasting_parts(model: Model) -> list[object]:
    """Megabytes, which both processes have. Whatever refers to one is sent only its number."""
    parts = (getattr(model, field.name) for field in fields(model))
    return [model, *(part for part in parts if is_dataclass(part) or isinstance(part, Scene | Vocabulary))]


class _Pickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO, model: Model) -> None:
        super().__init__(file)
        self._numbers = {id(part): number for number, part in enumerate(_lasting_parts(model))}

    def persistent_id(self, part: object) -> int | None:
        return self._numbers.get(id(part))


def changing_parts(simulation: Simulation) -> bytes:
    _Pickler(packed := io.BytesIO(), simulation.model).dump(vars(simulation) | {"authored": None})
    return packed.getvalue()


class _Unpickler(pickle.Unpickler):
    def __init__(self, parts: bytes, model: Model) -> None:
        super().__init__(io.BytesIO(parts))
        self._lasting = _lasting_parts(model)

    def persistent_load(self, number: int) -> object:
        return self._lasting[number]


def live_frame(key: int, casting: Casting | None, parts: bytes, nanoseconds: int) -> Frame | None:
    if (model := _kept(_models, key, None if casting is None else lambda: compile_scene(*casting))) is None:
        return None
    simulation = Simulation.__new__(Simulation)
    vars(simulation).update(_Unpickler(parts, model).load())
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
