"""What runs in the process that plays replays. It keeps each by key, and answers None if it needs one again."""

from collections import OrderedDict

from greenroom.stage.frames.frame import Frame
from greenroom.stage.recordings.playback import Playback
from greenroom.stage.recordings.recording import Recording

_MOST_KEPT = 96
_playbacks: OrderedDict[int, Playback] = OrderedDict()


def replayed_frame(key: int, recording: Recording | None, seconds: float) -> Frame | None:
    if recording is not None:
        _playbacks[key] = Playback(recording)
    if key not in _playbacks:
        return None
    _playbacks.move_to_end(key)
    if len(_playbacks) > _MOST_KEPT:
        _playbacks.popitem(last=False)
    _playbacks[key].seek(seconds)
    return _playbacks[key].frame()
