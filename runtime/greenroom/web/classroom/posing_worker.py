"""What runs in the posing process. It keeps what seldom changes, by key, and answers None if it needs that again."""

from collections import OrderedDict
from collections.abc import Callable, Mapping
from typing import TypeVar

from greenroom.content.scenes.scene import Scene
from greenroom.motion.model import MotionModel
from greenroom.motion.pose.world import Posed
from greenroom.simulation.model import compile_scene
from greenroom.stage.frames.building import PoseInput
from greenroom.stage.frames.frame import Frame
from greenroom.stage.recordings.playback import Playback
from greenroom.stage.recordings.recording import Recording

T = TypeVar("T")
Casting = tuple[Scene, Mapping[str, tuple[float, float, float]]]  # and the exits of those who are leaving

_MOST_KEPT = 96
_models: OrderedDict[int, MotionModel] = OrderedDict()
_playbacks: OrderedDict[int, Playback] = OrderedDict()


def live_pose(key: int, casting: Casting | None, pose_input: PoseInput) -> Posed | None:
    model = _kept(_models, key, None if casting is None else lambda: compile_scene(*casting).motion)
    return pose_input.pose(model) if model else None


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
