"""What runs in the process that performs and draws one call. Importing it loads no Panda3D, so the host may."""

from greenroom.content.scenes.camera_names import TABLEAU
from greenroom.language.reader import warm_up
from greenroom.stage.calls.call import Call
from greenroom.stage.calls.cues import Cue
from greenroom.stage.calls.setting import Setting
from greenroom.stage.cameras.camera import Size
from greenroom.stage.cameras.portrait import portrait
from greenroom.stage.cameras.reframing import Reframer
from greenroom.view.offscreen.picture_worker import new_warnings

_REHEARSED_FRAMES = 6  # enough for the scenery to be cached


class _Video:
    def __init__(self, setting: Setting, size: Size) -> None:
        from greenroom.view.offscreen.renderer import Renderer

        self.call, self._character, self._size = Call(setting), setting.character, size
        self._renderer = Renderer(size, tags=False, bubbles=False, live=True, software_antialias=False)
        self._reframer, self._time = Reframer(), 0.0

    def draw(self) -> bytes:
        frame, camera = self.call.performance.frame(), None
        if frame.camera == TABLEAU:  # The scene has chosen no other.
            shot = portrait(next(each for each in frame.figures if each.name == self._character), self._size)
            camera = self._reframer.follow(shot, frame.time - self._time, self._size).camera()
        self._time = frame.time
        return self._renderer.draw(frame, camera).tobytes()


_videos: list[_Video] = []


def prepare(setting: Setting, size: Size) -> None:
    """Does all that is slow the first time, so that no picture of the call is late for it."""
    new_warnings()
    _videos[:] = [_Video(setting, size)]
    warm_up()
    for _ in range(_REHEARSED_FRAMES):
        _videos[0].draw()


def picture(time: float, cues: list[Cue]) -> tuple[bytes, list[str]]:
    """Its RGB pixels, and any warnings."""
    _videos[0].call.run_to(time, cues)
    return _videos[0].draw(), new_warnings()
