"""Swinging a cast's hair and clothes, as frames are asked for. Nothing here is part of the simulation's state.

Springs follow poses at fixed times. They forget within a run-up, so after a seek or a gap they begin that long before.
"""

from copy import deepcopy
from dataclasses import replace

from greenroom.base.arrays import Floats
from greenroom.base.timing import TICKS_PER_SECOND
from greenroom.bodies.spring_rigs import spring_rig_of
from greenroom.motion.body.rig import Pose
from greenroom.motion.pose.world import Posed
from greenroom.motion.springs.rig import SpringRig
from greenroom.motion.springs.solver import BodyPose
from greenroom.motion.springs.swinging_body import SAMPLES_PER_SECOND, SwingingBody
from greenroom.simulation.model import Model
from greenroom.simulation.simulation import Simulation
from greenroom.stage.frames.building import PoseInput, pose_input

RUN_UP_TICKS = 2 * TICKS_PER_SECOND

_SAMPLES_PER_TICK = SAMPLES_PER_SECOND // TICKS_PER_SECOND


class SecondaryMotion:
    """The springs of one simulation's cast, and the recent ticks that they have yet to follow."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self._past: dict[int, PoseInput] = {}  # by tick, with no gaps
        self._sample = -1  # The latest that was followed, counted from the start of stage time.
        self._bodies: dict[str, SwingingBody] = {}
        self._model: Model | None = None
        self._swinging: list[tuple[int, str, SpringRig]] = []  # that model's rows, names and springs

    def keep_tick(self) -> None:
        """Call it just before the next tick, which changes the state that poses come from."""
        tick = self.simulation.ticks
        if tick - 1 not in self._past:
            self._past.clear()
        self._past.pop(tick - RUN_UP_TICKS, None)
        if self._sample < (tick + 1) * _SAMPLES_PER_TICK - 1 and self._cast(self.simulation.model):
            now = pose_input(self.simulation)
            self._past[tick] = replace(now, state=deepcopy(now.state))

    def moves(self, through: float, pose: Pose) -> dict[str, Floats]:
        """`Frame.springs` for the cast's pose at `through` of the way to the next tick."""
        if not self._cast(self.simulation.model):
            return {}
        tick = first = self.simulation.ticks
        self._past[tick] = pose_input(self.simulation)
        while first - 1 in self._past:
            first -= 1
        if self._sample < first * _SAMPLES_PER_TICK - 1:
            self._sample, self._bodies = first * _SAMPLES_PER_TICK - 1, {}
        now = (tick + through) * _SAMPLES_PER_TICK
        while self._sample + 1 <= min(now, (tick + 1) * _SAMPLES_PER_TICK - 1):
            self._sample += 1
            its_tick, part = divmod(self._sample, _SAMPLES_PER_TICK)
            if part == 0 and self._past[its_tick].is_cut:
                self._bodies = {}
            self._follow(self._past[its_tick].model, self._past[its_tick].pose(part / _SAMPLES_PER_TICK))
        self._past.clear()
        seconds, moves = max(now - self._sample, 0) / SAMPLES_PER_SECOND, {}
        for _, name, rig in self._cast(self.simulation.model):
            row = pose.characters.index(name)
            own = BodyPose(pose.positions[row], pose.rotations[row])
            body = self._body(name, rig) or SwingingBody(rig, own)  # An edit may have just changed its look.
            moves[name] = body.moves(own, seconds)
        return moves

    def _follow(self, model: Model, posed: Posed) -> None:
        bodies = {}
        for row, name, rig in self._cast(model):
            own = BodyPose(posed.positions[row], posed.rotations[row])
            if body := self._body(name, rig):
                body.follow(own)
            bodies[name] = body or SwingingBody(rig, own)
        self._bodies = bodies

    def _body(self, name: str, rig: SpringRig) -> SwingingBody | None:
        body = self._bodies.get(name)
        return body if body and body.rig is rig else None

    def _cast(self, model: Model) -> list[tuple[int, str, SpringRig]]:
        if model is not self._model:
            cast = enumerate(model.scene.cast if model.scene.models.springs else ())
            self._model = model
            self._swinging = [
                (row, each.name, rig) for row, each in cast if not each.unseen and (rig := spring_rig_of(each.look))
            ]
        return self._swinging
