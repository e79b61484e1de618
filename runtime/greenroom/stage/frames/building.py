"""From a simulation at some time to the `Frame` that viewers draw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import degrees, dist

from greenroom.base.arrays import some
from greenroom.base.timing import NANOSECONDS, TICK, TICK_NANOSECONDS
from greenroom.mind import emotion
from greenroom.motion.body.rig import JOINTS, Pose
from greenroom.motion.clips.timed_gestures import Gesturing
from greenroom.motion.motion_state import MotionState
from greenroom.motion.planning.attentiveness import EYES_ON_LENS, HEAD_ON_LENS, levels_at
from greenroom.motion.planning.goals import TO_MARK
from greenroom.motion.planning.postures import ON_CHAIR
from greenroom.motion.pose.exact_acting import ExactLayers
from greenroom.motion.pose.held_acting import HeldLayers
from greenroom.motion.pose.posing import pose
from greenroom.motion.pose.speech import Utterance
from greenroom.motion.pose.world import Posed
from greenroom.simulation import contagion_step, exact_acting, held_acting
from greenroom.simulation.explaining import causes
from greenroom.simulation.explaining.action_reports import doing_of
from greenroom.simulation.explaining.mind_reports import moods_and_reasons
from greenroom.simulation.explaining.reports import felt_by, focus_of, shown_by
from greenroom.simulation.gestures import gesturing
from greenroom.simulation.model import Model
from greenroom.simulation.simulation import Simulation
from greenroom.stage.frames.crowd.crowd_building import crowd_frame, with_crowd
from greenroom.stage.frames.frame import EyeContact, Figure, Frame, OwnChair, Speech
from greenroom.stage.frames.line_sound import line_sounds

_THERE, _EXACTLY_THERE = 0.05, 0.005  # metres from a place


@dataclass(frozen=True, slots=True)
class PoseInput:
    """All that is needed to pose the cast at any moment from one tick to the next."""

    model: Model
    state: MotionState  # The next tick changes it, so pose or copy it before then.
    utterances: Mapping[int, Utterance]  # by character
    tick: int
    gestures: Mapping[int, Sequence[Gesturing]]  # by character
    held: HeldLayers | None
    is_cut: bool  # The set changed on this tick.
    exact: Sequence[ExactLayers] = ()

    def pose(self, through: float) -> Posed:
        """`through` is 0..1, of the way to the next tick."""
        layers = self.gestures, self.held, self.exact
        return pose(self.state, self.model.motion, self.utterances, self.tick, through, *layers)


def pose_input(simulation: Simulation) -> PoseInput:
    model = simulation.model
    utterances = {
        model.index[name]: line.utterance(simulation.ticks) for name, line in simulation.lines.speaking.items()
    }
    gestures, held = gesturing.in_this_tick(simulation), held_acting.layers(simulation) if simulation.held else None
    is_cut, exact = simulation.set_tick == simulation.ticks, exact_acting.layers(simulation)
    return PoseInput(model, simulation.state.acting, utterances, simulation.ticks, gestures, held, is_cut, exact)


def through_tick(simulation: Simulation, nanoseconds: int) -> float:
    """How far a time is from the latest tick to the next, from 0 to 1."""
    return max(nanoseconds / TICK_NANOSECONDS - simulation.ticks, 0.0)


def build_pose(simulation: Simulation, nanoseconds: int, with_its_crowd: bool) -> Pose:
    """Of those who are present, without the rest of a frame."""
    model, through = simulation.model, through_tick(simulation, nanoseconds)
    posed, present = (
        pose_input(simulation).pose(through),
        model.on_stage if model.exits or model.unseen else slice(None),
    )
    names = tuple(model.names[who] for who in model.on_stage)
    cast = Pose(names, JOINTS, posed.positions[present], posed.rotations[present], (posed.faces[present],))
    crowd = crowd_frame(simulation, through) if with_its_crowd else None
    return with_crowd(cast, crowd) if crowd else cast


def build_frame(simulation: Simulation, nanoseconds: int, reasons: bool = True) -> Frame:
    """It includes those who have left and are still walking off. It has no springs.

    Without `reasons`, it leaves out what only explains feelings and actions.
    """
    model, state, through = simulation.model, simulation.state, through_tick(simulation, nanoseconds)
    speeches = {
        name: Speech(line.say.text, line.began * TICK, line.ends * TICK, line.say.to, line.reached(simulation.ticks))
        for name, line in simulation.lines.speaking.items()
    }
    terms = emotion.terms(state.feelings, model.temperament).tolist()
    seating, seated = model.motion.seating, (state.acting.footwork.seated @ (1 - through, through)).tolist()
    lowered = (state.acting.footwork.head_shift[..., 1] @ (through - 1, -through)).tolist()
    catches, masks = contagion_step.catches(state, model), contagion_step.masks_on(state, model)
    minds, undertones = (moods_and_reasons(simulation), causes.undertones_of(simulation)) if reasons else ({}, {})
    inputs = pose_input(simulation)
    contacts = _eye_contacts(inputs, through)
    figures, places = [], state.acting.goals.place.tolist()
    roots = (state.acting.footwork.root + state.acting.footwork.velocity * through * TICK).tolist()
    for number, (member, (x, z, facing)) in enumerate(zip(model.scene.cast, places, strict=True)):
        shown = shown_by(simulation, number)
        base, own, response = terms[number]
        position = roots[number][0], roots[number][1]
        figure = Figure(
            name=member.name,
            look=member.look,
            place=(x, z),
            facing=degrees(facing),
            speech=speeches.get(member.name),
            focus=focus_of(simulation, number),
            shown=shown,
            family=model.vocabulary.family(shown[0]),
            terms=(base, own, response),
            leaving=member.name in model.exits,
            seated=seated[number] if seating.has_chair[number] else None,
            lowered=lowered[number],
            felt=felt_by(simulation, number),
            mask=masks[number][0] if number in masks else None,
            caught=catches.get(number),
            mind=minds.get(number),
            responding_to=causes.responding_to(simulation, number) if reasons else None,
            undertone=undertones.get(number),
            doing=doing_of(simulation, number) if reasons else None,
            passing=position if dist(position, (x, z)) > _EXACTLY_THERE else None,
            heading=degrees(roots[number][2]),
            eye_contact=contacts.get(number),
            entering=dist(position, (x, z)) > _THERE and _is_entering(simulation, number),
            chair=_own_chair(simulation, number, position, seated[number]) if seating.has_chair[number] else None,
        )
        figures.append(figure)
    scene, posed = model.scene, inputs.pose(through)
    if model.unseen:
        posed = _of_rows(posed, model.drawn)
    return Frame(
        nanoseconds / NANOSECONDS,
        scene.title,
        scene.set,
        tuple(figures[who] for who in model.drawn),
        Pose(tuple(model.names[who] for who in model.drawn), JOINTS, posed.positions, posed.rotations),
        posed.faces,
        unseen=tuple(figures[who] for who in model.unseen),
        props=posed.props,
        sounds=line_sounds(simulation.lines, nanoseconds / NANOSECONDS),
        table=seating.table,
        obstacles=scene.obstacles,
        backdrop=scene.backdrop,
        camera=scene.camera,
        set_since=simulation.set_tick * TICK,
        crowd=crowd_frame(simulation, through),
        families={
            label: model.vocabulary.family(label) for label in model.vocabulary.names if catches or masks or undertones
        },
    )


def _eye_contacts(inputs: PoseInput, through: float) -> dict[int, EyeContact]:
    state = inputs.state
    if not some(state.attentiveness.levels):
        return {}
    shares = levels_at(state.attentiveness, through)[:, [EYES_ON_LENS, HEAD_ON_LENS]].tolist()
    for layers in inputs.exact:
        shares[layers.who] = [each * layers.own_gaze((inputs.tick + through) * TICK) for each in shares[layers.who]]
    aims = (state.gaze.eyes @ (1 - through, through)).tolist()
    return {who: EyeContact(eyes, head, tuple(aims[who])) for who, (eyes, head) in enumerate(shares) if eyes or head}


def _of_rows(posed: Posed, rows: list[int]) -> Posed:
    props = tuple(replace(prop, holder=rows.index(prop.holder)) for prop in posed.props if prop.holder in rows)
    return Posed(posed.positions[rows], posed.rotations[rows], posed.faces[rows], props)


def _is_entering(simulation: Simulation, who: int) -> bool:
    """A tableau's walks to a mark count as entrances, since the camera shows only their ends."""
    return bool(simulation.errands.people[who].is_entering or simulation.state.acting.goals.manner[who] == TO_MARK)


def _own_chair(simulation: Simulation, who: int, position: tuple[float, float], seated: float) -> OwnChair:
    acting, (x, z, facing) = simulation.state.acting, simulation.model.motion.marks[who].tolist()
    is_elsewhere = dist(position, (x, z)) > _THERE and acting.goals.manner[who] != TO_MARK
    is_on_it = not is_elsewhere and acting.footwork.seat[who] == ON_CHAIR
    return OwnChair((x, z), degrees(facing), seated * is_on_it)
