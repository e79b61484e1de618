"""Each kind of behaviour as its natural timing, and as the events that play it once it has been given times."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, Literal

from greenroom.base import limits
from greenroom.base.errors import GreenroomError, quote
from greenroom.base.schema import FieldError, validate
from greenroom.base.timing import TICK
from greenroom.content.animation.clips import PARTS, Part
from greenroom.content.animation.gestures import END, READY, RELAX, START, STROKE, gesture_shapes, usual_times
from greenroom.content.bml.blocks import HELD, PLAIN, STROKED, SYNC_POINTS, Behaviour, Block, BmlError
from greenroom.content.bml.faces import USUAL_AMOUNT, face_of
from greenroom.content.bml.lexemes import lexemes
from greenroom.content.bml.values import choice, needed, number
from greenroom.content.protocol.admission import Admission
from greenroom.content.protocol.events import Event, LookAt, Move, Say, TakePosture
from greenroom.content.protocol.held_acting import HeldFace, HeldGaze, HeldPose, Influence
from greenroom.content.protocol.timed_acting import TimedGesture
from greenroom.content.psychology.vocabulary import NEUTRAL
from greenroom.motion.planning.clip_choice import seconds_to_stroke
from greenroom.simulation.held_acting import FOR_EVER
from greenroom.simulation.simulation import Simulation
from greenroom.stage.bml import phases
from greenroom.stage.bml.phases import Phase, Timing
from greenroom.stage.bml.whereabouts import Stance, Whereabouts

Times = Sequence[float]  # in stage seconds: the start of each phase, and the end of the last

# The usual seconds from the start to ready, relax and end.
_FACE, _BLINK, _GAZE, _POSE = (0, 0.3, 1.5, 2.0), (0, 0.1, 0.2, 0.35), (0, 0.5, 2.5, 3.0), (0, 0.9, 2.9, 3.8)
_HOLDS, _HAND_HOLDS, _SWINGS = (1,), (4,), (2, 3)  # the phases in which nothing moves, and those of a stroke
_CLIP_READY, _CLIP_LEAVES, _CLIP_LASTS = 0.7, 0.8, (1.5, 4.0)  # seconds
_USUAL_REPETITIONS = {"wave": 2}
_HAND_AMOUNT = 0.7  # The standard gives the hands no amount.
_MOST_REPETITIONS = 100
_HANDS = {f"{side}{suffix}": side for side in ("left", "right") for suffix in ("_hand", "")} | {
    "both_hands": "both",
    "both": "both",
}
_INFLUENCES: dict[str, Influence] = {
    "eyes": "eyes",
    "head": "head",
    "neck": "head",
    "shoulder": "shoulders",
    "waist": "waist",
    "whole": "waist",
}
_DIAGONAL = math.sqrt(0.5)
# Down, and to the character's own left.
_DIRECTIONS = {"right": (0, -1.0), "left": (0, 1.0), "up": (-1.0, 0), "down": (1.0, 0), "polar": (0, 0)} | {
    f"{up}{gap}{side}": (down * _DIAGONAL, left * _DIAGONAL)
    for gap in ("", "_")
    for up, down in (("up", -1), ("down", 1))
    for side, left in (("right", -1), ("left", 1))
}
_STANCES: dict[str, Stance] = {"standing": "stand", "sitting": "sit", "crouching": "kneel", "kneeling": "kneel"}
_ONE_LIMB = ("left_arm", "right_arm", "left_leg", "right_leg")


@dataclass(frozen=True, slots=True)
class Translation:
    """One behaviour, ready to be given its times."""

    timing: Timing
    events: Callable[[Times], list[Event]] = lambda _: []
    parts: tuple[Part, ...] = ()  # that it moves
    awaits: Literal["line_began", "arrived"] | None = None  # the notice which says that it has really happened


class Translator:
    """For one block. Ask for each behaviour's events in the order of their starts."""

    def __init__(self, block: Block, simulation: Simulation, admission: Admission, whereabouts: Whereabouts) -> None:
        self._block, self._admission, self._whereabouts = block, admission, whereabouts
        self._vocabulary, self._clips = simulation.model.vocabulary, simulation.model.motion.clip_library
        self._character = whereabouts.character
        self.moved_parts: set[Part] = set()  # Set it before asking for a speech's events.

    def translate(self, behaviour: Behaviour) -> Translation:
        """One that cannot be played is dropped from the block, and keeps a likely timing."""
        try:
            if not behaviour.has_failed:
                translation = self._translated(behaviour)
                if behaviour.kind not in ("speech", "wait", "locomotion") and not self._whereabouts.has_body:
                    raise BmlError("CANNOT_CREATE_BEHAVIOR", f"{self._character} is unseen, and has no body to move")
                return translation
        except BmlError as error:
            self._block.drop_behaviour(behaviour, error)
        if behaviour.kind == "speech":
            return Translation(phases.speech(behaviour))
        names = SYNC_POINTS.get(behaviour.kind, STROKED)
        usual = {len(STROKED): usual_times("beat"), len(HELD): _GAZE, len(PLAIN): _GAZE[:2]}[len(names)]
        return Translation(phases.movement(names, usual))

    def _translated(self, behaviour: Behaviour) -> Translation:
        match behaviour.kind:
            case "speech":
                return self._speech(behaviour)
            case "gesture" | "head" | "pointing":
                return self._gesture(behaviour)
            case "gaze" | "gazeShift" | "headDirectionShift":
                return self._gaze(behaviour)
            case "posture" | "postureShift":
                return self._posture(behaviour)
            case "locomotion":
                return self._locomotion(behaviour)
            case "wait":
                seconds = number(behaviour.attributes, "duration", 0, 0, limits.BML_SECONDS)
                wait = Phase(seconds, least=0 if "end" in behaviour.times else seconds, give=1)
                return Translation(phases.unbroken(wait))
        return self._face(behaviour)

    def _speech(self, behaviour: Behaviour) -> Translation:
        try:
            text = validate(Say, {"type": "say", "character": self._character, "text": " ".join(behaviour.words)}).text
        except FieldError as error:
            raise BmlError("CANNOT_CREATE_BEHAVIOR", f"its text {error.reason}") from None

        def events(times: Times) -> list[Event]:
            start = max(_nearest_tick(times[0]), self._whereabouts.next_tick)
            seconds = round(max(_nearest_tick(times[-1]) - start, TICK), 1)
            words = tuple(round(max(time - start, 0.0), 3) for time in times[1:-1:2])
            parts = tuple(part for part in PARTS if part in self.moved_parts)
            line = self._own("say", start, text=text, seconds=seconds, word_times=words, block_parts=parts)
            if any(each.kind.startswith("face") and not each.has_failed for each in self._block.behaviours.values()):
                line["emotion"] = NEUTRAL  # One that was read from the words would contradict the block's own face.
            return [Say(**line, id=self._id(behaviour))]

        return Translation(phases.speech(behaviour), events, awaits="line_began")

    def _gesture(self, behaviour: Behaviour) -> Translation:
        given, is_head = behaviour.attributes, behaviour.kind == "head"
        name = "point" if behaviour.kind == "pointing" else self._movement(needed(given, "lexeme"), is_head)
        target = self._target(needed(given, "target")) if behaviour.kind == "pointing" or "target" in given else None
        if name not in gesture_shapes():
            return self._clip(behaviour, name)
        count = number(given, "repetition", _USUAL_REPETITIONS.get(name, 1), 0, _MOST_REPETITIONS)
        manner = {
            "gesture": name,
            "amount": number(given, "amount", USUAL_AMOUNT if is_head else _HAND_AMOUNT, 0, 1),
            "hands": _HANDS[choice("mode", given["mode"], _HANDS)] if given.get("mode") else None,
            "target": target,
            "repetitions": max(math.ceil(count), 1),
        }
        usual = usual_times(name, max(math.ceil(count), 1))
        holds, swings = ((), _SWINGS) if name in ("nod", "shake", "wave") else (_HAND_HOLDS, ())

        def events(times: Times) -> list[Event]:
            return [TimedGesture(**self._own("timed_gesture", _tick_before(times[0]), times=tuple(times), **manner))]

        return Translation(phases.movement(STROKED, usual, holds, swings), events, gesture_shapes()[name].parts)

    def _movement(self, lexeme: str, is_head: bool) -> str:
        """The name of a timed gesture or a clip."""
        names = dict(lexemes().heads if is_head else lexemes().gestures)
        shapes = [name for name, shape in gesture_shapes().items() if not is_head or "head" in shape.parts]
        clips = [
            name for name, parts in zip(self._clips.names, self._clips.covers, strict=True) if not is_head or parts[0]
        ]
        names = {name: name for name in (*shapes, *clips)} | names
        return names[choice("lexeme", lexeme, names)]

    def _clip(self, behaviour: Behaviour, name: str) -> Translation:
        self._ignore(behaviour, "a clip plays as it was made", "mode", "amount", "repetition", "target")
        clip = self._clips.index[name]
        seconds = float(self._clips.traits.seconds[clip])
        seconds = seconds if self._clips.imported[clip] else min(max(seconds, _CLIP_LASTS[0]), _CLIP_LASTS[1])
        stroke = seconds_to_stroke(self._clips, clip)
        ready, relax = min(_CLIP_READY, stroke), max(seconds, stroke)
        usual = (0, ready, ready, stroke, relax, relax, relax + _CLIP_LEAVES)
        parts = tuple(part for part, is_moved in zip(PARTS, self._clips.covers[clip], strict=True) if is_moved)

        def events(times: Times) -> list[Event]:
            start = max(times[START], times[STROKE] - stroke)  # It plays at its own speed, so its stroke decides.
            held = start, max(times[READY], start + ready), times[RELAX], times[END]
            return [HeldPose(**self._own("held_pose", _nearest_tick(start), times=held, clip=name))]

        return Translation(phases.movement(STROKED, usual, (3,)), events, parts)

    def _face(self, behaviour: Behaviour) -> Translation:
        if behaviour.kind == "face" and not (behaviour.children or behaviour.attributes.keys() & {"au", "lexeme"}):
            raise BmlError("PARSING_FAILURE", 'it names no movement; add such as <lexeme lexeme="RAISE_BROWS"/>')
        face, is_shift = face_of(behaviour, self._vocabulary), behaviour.kind == "faceShift"
        is_blink = {behaviour.attributes.get(key, "").lower() for key in ("lexeme", "au")} & {"blink", "45"}

        def events(times: Times) -> list[Event]:
            return [HeldFace(**self._held("held_face", _tick_before(times[0]), times), face=face)]

        return Translation(_held_timing(behaviour, _BLINK if is_blink else _FACE, is_shift), events)

    def _gaze(self, behaviour: Behaviour) -> Translation:
        given, is_head = behaviour.attributes, behaviour.kind == "headDirectionShift"
        angle = number(given, "offsetAngle", 0, -180, 180)
        target = self._target(needed(given, "target")) if "target" in given or "offsetAngle" not in given else None
        asked = choice("influence", given["influence"], _INFLUENCES) if given.get("influence") else ""
        way = (
            choice("offsetDirection", given.get("offsetDirection", "").strip() or "right", _DIRECTIONS)
            if angle
            else "polar"
        )
        if way == "polar" and angle:
            self._ignore(behaviour, "POLAR gives no direction", "offsetAngle")
        influence = "head_alone" if is_head else _INFLUENCES.get(asked, "usual")
        manner = {"target": target, "influence": influence, "offset": tuple(angle * each for each in _DIRECTIONS[way])}
        is_shift = behaviour.kind != "gaze"

        def events(times: Times) -> list[Event]:
            found: list[Event] = [HeldGaze(**self._held("held_gaze", _tick_before(times[0]), times), **manner)]
            if asked == "whole" and target and (turn := self._whereabouts.turn_on_the_spot(self._block)):
                place, facing = turn
                found.append(Move(**self._own("move", _nearest_tick(times[0]), to=place, facing=target)))
                if not is_shift:
                    found.append(Move(**self._own("move", _nearest_tick(times[-2]), to=place, facing=facing)))
            return found

        return Translation(_held_timing(behaviour, _GAZE, is_shift), events)

    def _posture(self, behaviour: Behaviour) -> Translation:
        stance, clips, is_shift = None, [], behaviour.kind == "postureShift"
        for kind, given in behaviour.children:
            if kind == "stance":
                stance = _STANCES[choice("stance", needed(given, "type"), _STANCES)]
            elif clip := self._pose(behaviour, given):
                clips.append(clip)
        if not (stance or clips):
            raise BmlError("CANNOT_CREATE_BEHAVIOR", "it has no stance or pose that can be played")
        change = self._whereabouts.seconds_to_take(stance) if stance else 0.0
        usual = tuple(accumulate((max(change, _POSE[1]), _POSE[2] - _POSE[1], max(change, _POSE[1])), initial=0.0))

        def events(times: Times) -> list[Event]:
            start, found = _nearest_tick(times[0]), list[Event]()
            for clip, is_neutral in clips:
                held = self._held("held_pose", start, times)
                if is_shift and is_neutral:  # It hands the part back to the character's own acting.
                    held["times"] = times[0], times[-1], times[-1], times[-1] + _CLIP_LEAVES
                found.append(HeldPose(**held, clip=clip))
            if stance and stance != (before := self._whereabouts.stance):
                found.append(TakePosture(**self._own("posture", start, posture=stance), id=self._id(behaviour)))
                if is_shift:
                    self._whereabouts.stance = stance
                else:
                    found.append(TakePosture(**self._own("posture", _nearest_tick(times[-2]), posture=before)))
            return found

        parts = tuple(PARTS[self._clips.part[self._clips.index[clip]]] for clip, _ in clips)
        return Translation(_held_timing(behaviour, usual, is_shift), events, parts, "arrived")

    def _pose(self, behaviour: Behaviour, given: dict[str, str]) -> tuple[str, bool] | None:
        """Its clip, and whether it is a neutral one. The posture plays without one that is unknown."""
        names = lexemes().poses | {name: name for name in self._clips.names}
        try:
            lexeme = choice("pose", needed(given, "lexeme"), names)
        except BmlError as error:
            if len(behaviour.children) == 1 or behaviour.is_required:
                raise
            self._block.warn(behaviour.id, error.kind, error.reason)
            return None
        if given.get("part", "").lower() in _ONE_LIMB:
            reason = f"a pose cannot be kept to {quote(given['part'])}, so both sides take it"
            self._block.warn(behaviour.id, "CUSTOM_ATTRIBUTE_NOT_SUPPORTED", reason)
        return names[lexeme], lexeme.endswith("_neutral")

    def _locomotion(self, behaviour: Behaviour) -> Translation:
        target, manner = (
            self._target(needed(behaviour.attributes, "target")),
            behaviour.attributes.get("manner", "WALK"),
        )
        if manner.upper() not in ("WALK", "RUN"):
            self._ignore(behaviour, "the manners are WALK and RUN", "manner")
        walking, running = self._whereabouts.seconds_to_reach(target)
        natural = running if manner.upper() == "RUN" else walking

        def events(times: Times) -> list[Event]:
            runs = natural == running or times[-1] - times[0] < (walking + running) / 2
            move = self._own("move", _nearest_tick(times[0]), to=target, manner="run" if runs and walking else "walk")
            self._whereabouts.stance = "stand"
            return [Move(**move, id=self._id(behaviour))]

        return Translation(phases.unbroken(Phase(natural, least=running)), events, awaits="arrived")

    def _target(self, name: str) -> str:
        """In the scene's own spelling."""
        try:
            look = LookAt.model_construct(type="look", character=self._character, target=name[: limits.TEXT_CHARACTERS])
            checked: Any = self._admission.check(look)
        except GreenroomError as error:
            raise BmlError("NO_SUCH_TARGET", error.reason if isinstance(error, FieldError) else str(error)) from None
        return str(checked.target)

    def _ignore(self, behaviour: Behaviour, why: str, *attributes: str) -> None:
        if names := [quote(name) for name in attributes if name in behaviour.attributes]:
            reason = f"it plays without {', '.join(names)}, as {why}"
            self._block.warn(behaviour.id, "CUSTOM_ATTRIBUTE_NOT_SUPPORTED", reason)

    def _id(self, behaviour: Behaviour) -> str:
        return f"{self._block.id}:{behaviour.id}"

    def _own(self, kind: str, at: float, **fields: Any) -> dict[str, Any]:
        return {"type": kind, "character": self._character, "at": at, **fields}

    def _held(self, kind: str, at: float, times: Times) -> dict[str, Any]:
        """A shift has only a start and an end, by which it is complete."""
        is_shift = len(times) == len(PLAIN)
        return self._own(kind, at, times=(*times, FOR_EVER, FOR_EVER) if is_shift else tuple(times), is_shift=is_shift)


def _held_timing(behaviour: Behaviour, usual: Sequence[float], is_shift: bool) -> Timing:
    return (
        phases.movement(PLAIN, usual[:2]) if is_shift else phases.movement(SYNC_POINTS[behaviour.kind], usual, _HOLDS)
    )


def _nearest_tick(time: float) -> float:
    return round(time, 1)


def _tick_before(time: float) -> float:
    return round(math.floor(time / TICK + 1e-6) * TICK, 1)
