"""From a simulation at some time to the `Frame` that viewers draw."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from greenroom.base.timing import NANOSECONDS, TICK, TICK_NANOSECONDS
from greenroom.mind import emotion
from greenroom.motion.body.rig import JOINTS, Pose
from greenroom.motion.model import MotionModel
from greenroom.motion.motion_state import MotionState
from greenroom.motion.pose.posing import pose
from greenroom.motion.pose.speech import Utterance
from greenroom.motion.pose.world import Posed
from greenroom.simulation import contagion_step
from greenroom.simulation.explaining.mind_reports import moods_and_reasons
from greenroom.simulation.explaining.reports import felt_by, focus_of, shown_by
from greenroom.simulation.model import Model
from greenroom.simulation.simulation import Simulation
from greenroom.stage.frames.crowd.crowd_building import crowd_frame
from greenroom.stage.frames.frame import Figure, Frame, Speech


@dataclass(frozen=True, slots=True)
class PoseInput:
    """All that posing needs besides the model. It is small enough to send to another process for every frame."""

    state: MotionState  # The next tick changes it, so pose or copy it before then.
    utterances: Mapping[int, Utterance]  # by character
    tick: int
    through: float  # 0..1, of the way to the next tick

    def pose(self, model: MotionModel) -> Posed:
        return pose(self.state, model, self.utterances, self.tick, self.through)


@dataclass(frozen=True, slots=True)
class UnposedFrame:
    """A frame without its joints and faces, which are most of the work."""

    model: Model
    pose_input: PoseInput
    _frame: Callable[..., Frame]

    def posed(self, posed: Posed | None = None) -> Frame:
        """Pass `posed` if it was worked out elsewhere."""
        posed = posed or self.pose_input.pose(self.model.motion)
        return self._frame(pose=Pose(self.model.names, JOINTS, posed.positions, posed.rotations), faces=posed.faces)


def unposed_frame(simulation: Simulation, nanoseconds: int) -> UnposedFrame:
    """It includes those who have left and are still walking off."""
    model, state = simulation.model, simulation.state
    through = max(nanoseconds / TICK_NANOSECONDS - simulation.ticks, 0.0)
    speeches = {
        name: Speech(line.say.text, line.began * TICK, line.ends * TICK, line.say.to)
        for name, line in simulation.lines.speaking.items()
    }
    utterances = {
        model.index[name]: Utterance(
            each.text, each.began, round(each.ends - each.began, 1), simulation.lines.speaking[name].say.visemes
        )
        for name, each in speeches.items()
    }
    terms = emotion.terms(state.feelings, model.temperament).tolist()
    seating, seated = model.motion.seating, (state.acting.footwork.seated @ (1 - through, through)).tolist()
    catches, masks = contagion_step.catches(state, model), contagion_step.masks_on(state, model)
    minds = moods_and_reasons(simulation)
    figures = []
    for number, (member, (x, z, facing)) in enumerate(zip(model.scene.cast, model.motion.marks.tolist(), strict=True)):
        shown = shown_by(simulation, number)
        base, own, response = terms[number]
        figure = Figure(
            name=member.name,
            look=member.look,
            place=(x, z),
            facing=float(np.degrees(facing)),
            speech=speeches.get(member.name),
            focus=focus_of(simulation, number),
            shown=shown,
            family=model.vocabulary.family(shown[0]),
            terms=(base, own, response),
            leaving=member.name in model.exits,
            seated=seated[number] if seating.has_chair[number] else None,
            felt=felt_by(simulation, number),
            mask=masks[number][0] if number in masks else None,
            caught=catches.get(number),
            mind=minds.get(number),
        )
        figures.append(figure)
    scene = model.scene
    frame = partial(
        Frame,
        nanoseconds / NANOSECONDS,
        scene.title,
        scene.set,
        tuple(figures),
        table=seating.table,
        backdrop=scene.backdrop,
        camera=scene.camera,
        crowd=crowd_frame(simulation, through),
        families={label: model.vocabulary.family(label) for label in model.vocabulary.names if catches or masks},
    )
    return UnposedFrame(model, PoseInput(state.acting, utterances, simulation.ticks, through), frame)
