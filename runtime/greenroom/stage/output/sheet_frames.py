"""One character acting one emotion or clip to an unseen partner, for contact sheets."""

from collections.abc import Iterable
from dataclasses import replace

from greenroom.content.animation.clips import PARTS, built_in_clips, clip_sets
from greenroom.content.animation.faces import FACE
from greenroom.content.appearance.looks import Look
from greenroom.content.scenes.scene import Member, Scene
from greenroom.motion.body.rig import Pose
from greenroom.simulation.model import compile_scene
from greenroom.simulation.simulation import Simulation
from greenroom.stage.frames.frame import Frame
from greenroom.stage.performance import Performance
from greenroom.stage.timeline.timeline import Timeline

_PARTNER_AT = (1.7, 2.2)
_INTENSITY = 0.9
_SETTLED = 1.35  # Seconds, by when a cross-fade is over.
_BLINK_SECONDS = 0.3


class SheetFrames:
    """Makes the frames of a contact sheet, in each of which one character acts one emotion or clip."""

    def __init__(self, look: Look) -> None:
        actor = Member(name="actor", look=look, position=(0, 0), facing=18)
        self._model = compile_scene(Scene(cast=(actor, Member(name="partner", look=look, position=_PARTNER_AT))))

    def emotion(self, label: str) -> Frame:
        """With the first clip of each part in the emotion's set."""
        own = clip_sets().emotions[label]
        return _eyes_open(self._begin(label, [own.of(part)[0] for part in PARTS]))

    def composed(self, label: str, seconds: float) -> Frame:
        """With whatever clips the composer has drawn after this long."""
        performance = self._begin(label)
        performance.step(seconds)
        return _eyes_open(performance)

    def clip(self, name: str) -> Frame:
        """With the other parts at ease."""
        part = built_in_clips()[name].part
        return _eyes_open(
            self._begin("neutral", [name if each == part else clip_sets().mild.of(each)[0] for each in PARTS])
        )

    def _begin(self, label: str, clips: Iterable[str] = ()) -> Performance:
        performance = Performance(Timeline(Simulation(self._model)))
        performance.send({"type": "look", "character": "actor", "target": "partner", "seconds": 600})
        performance.step(1)
        performance.send(
            {"type": "emotion", "character": "actor", "emotion": label, "intensity": _INTENSITY, "seconds": 600}
        )
        for clip in clips:
            performance.send({"type": "gesture", "character": "actor", "clip": clip})
        return performance


def _alone(frame: Frame) -> Frame:
    """The frame without the partner."""
    pose = frame.pose
    solo = Pose(pose.characters[:1], pose.joints, pose.positions[:1], pose.rotations[:1])
    return replace(frame, figures=frame.figures[:1], pose=solo, faces=frame.faces[:1])


def _eyes_open(performance: Performance) -> Frame:
    performance.expect_frames()
    performance.step(_SETTLED)
    first = _alone(performance.frame())
    performance.step(_BLINK_SECONDS)
    return min(first, _alone(performance.frame()), key=lambda frame: round(frame.faces[0, FACE["blink"]], 1))
