"""From a simulation at some time to the `Frame` that viewers draw."""

import numpy as np

from greenroom.base.timing import NANOSECONDS, TICK, TICK_NANOSECONDS
from greenroom.mind import emotion
from greenroom.motion.body.rig import JOINTS, Pose
from greenroom.motion.pose.posing import pose
from greenroom.motion.pose.speech import Utterance
from greenroom.simulation import contagion_step
from greenroom.simulation.explaining.mind_reports import moods_and_reasons
from greenroom.simulation.explaining.reports import felt_by, focus_of, shown_by
from greenroom.simulation.simulation import Simulation
from greenroom.stage.frames.crowd.crowd_building import crowd_frame
from greenroom.stage.frames.frame import Figure, Frame, Speech


def frame_of(simulation: Simulation, nanoseconds: int) -> Frame:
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
    posed = pose(state.acting, model.motion, utterances, simulation.ticks, through)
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
    cast_pose = Pose(model.names, JOINTS, posed.positions, posed.rotations)
    scene, time = model.scene, nanoseconds / NANOSECONDS
    return Frame(
        time,
        scene.title,
        scene.set,
        tuple(figures),
        cast_pose,
        posed.faces,
        seating.table,
        scene.backdrop,
        scene.camera,
        crowd=crowd_frame(simulation, through),
        families={label: model.vocabulary.family(label) for label in model.vocabulary.names if catches or masks},
    )
