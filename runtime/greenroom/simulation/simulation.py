"""The fixed tick: events, appraisal, the crowd, and then the cast's attention, emotion and motion."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from greenroom.base.arrays import NOBODY, Bools, Ints
from greenroom.base.timing import TICKS_PER_SECOND, ticks_in
from greenroom.content.protocol.admission import Admission
from greenroom.content.protocol.events import (
    Activity,
    Cancel,
    Event,
    Feel,
    Gesture,
    Happen,
    Hold,
    Interact,
    Join,
    Leave,
    LookAt,
    More,
    Move,
    PlaceAt,
    Relate,
    Say,
    Sentence,
    Stimulus,
    TakePosture,
    WearMask,
)
from greenroom.content.protocol.exact_acting import Express, SetGaze, ShowUnits
from greenroom.content.protocol.held_acting import EndHeld, HeldEvent, HeldFace, HeldGaze, HeldPose
from greenroom.content.protocol.scene_events import ChangeSet, ChooseCamera
from greenroom.content.protocol.timed_acting import EndGestures, TimedGesture
from greenroom.content.scenes.places import Target
from greenroom.content.scenes.scene import Roster, Scene
from greenroom.mind import attention, emotion
from greenroom.motion import motion_state
from greenroom.motion.clips.timed_gestures import Gesturing
from greenroom.motion.planning import composer
from greenroom.motion.planning.composition import ARMS
from greenroom.simulation import contagion_step, entrances, exact_acting, feeling_step, held_acting, set_changes, state
from greenroom.simulation.conversation import activities, attending, nods
from greenroom.simulation.gestures import gesturing, word_gestures
from greenroom.simulation.minds import Minds
from greenroom.simulation.model import Model, compile_scene, stands_in_groups, with_relationships
from greenroom.simulation.motion_cues import cues_for
from greenroom.simulation.movement import body_language, interactions, movement, orders, targets
from greenroom.simulation.movement.intentions import Intention
from greenroom.simulation.scene_edits import merge
from greenroom.simulation.speech import speaking, spoken_events
from greenroom.simulation.speech.lines import Lines

Notice = dict[str, Any]
_MOST_WALKING_OFF = 12
_PARTNER_LOOK_TICKS = 2


class Simulation:
    """A compiled scene and its state. Each call of `tick` applies events and moves it on by 0.1 s."""

    def __init__(self, model: Model, tick: int = 0) -> None:
        self.model = model
        self.authored = model.scene  # As last read from its file.
        self.state = state.initial(model, tick)
        self.minds = Minds(model, tick=tick)
        self.crowd = contagion_step.initial_crowd(model)
        self.lines = Lines()
        self.gestures: dict[str, list[Gesturing]] = {}  # Those running and to come, in the order of their starts.
        self.held: dict[str, list[HeldEvent]] = {}  # Faces, gazes and poses; later ones lie over earlier ones.
        self.exact: exact_acting.Settings = {}
        self.word_gestures = word_gestures.WordGestures()
        self.ticks = tick
        self.set_tick = 0  # That of the latest cut to a set, or 0 before any.
        self.idle_ticks = 0  # Those in which feelings stood still.
        self.began: list[Say] = []  # The lines, and the sentences of open lines, that began on the latest tick.
        self.completed: list[Say] = []  # The lines whose whole text became known on it.
        self.notices: list[Notice] = []
        self._fresh: set[str] = set()
        self._happened: list[Happen] = []
        self._stimuli: list[Stimulus] = []
        self._own_ticks: Ints | None = None
        self._related: Scene | None = None
        self.resume({})
        if any(map(model.scene.takes_a_seat, model.scene.cast)):
            set_changes.put_in_places(self.errands)

    def resume(self, intentions: dict[str, Intention]) -> None:
        """Call it when `model` or `state` has been replaced."""
        self.errands = movement.begin(self.model, self.state, self.notice, intentions)

    def tick(self, events: Iterable[Event], idle: bool = False) -> list[Notice]:
        """`events` have been admitted against the present scene, in this order. They are read one at a time, after
        the lines that are over have ended, so each may depend on what those before it did.

        With `idle`, feelings stand still, unless there is something new to feel or an event.
        """
        self.ticks += 1
        self._fresh, self._own_ticks = set(), None
        self.began, self.completed, self._happened, self._stimuli = [], [], [], []
        if self.lines.speaking:
            speaking.finish(self)
        for event in events:
            self._apply(event)
            idle = idle and event.type == "say"  # Its turn may have been long in coming.
        if self._related and stands_in_groups(self._related, len(self.model.on_stage)):
            self._recast(self._related, self.model.exits)
        elif self._related:
            self.model, self._related = with_relationships(self.model, self._related), None
            self.minds.recast(self.model, self.ticks)
            self.errands.model = self.model
        if self.set_tick == self.ticks:
            self._drop(list(self.model.exits))
            set_changes.finish_walks(self.errands)
        if self.model.exits:
            self._drop(movement.offstage(self.errands))
        if self.model.natures:
            self._appraise()
        idle = idle and not self._fresh
        self.idle_ticks += idle
        contagion_step.decay_and_step_crowd(self.crowd, self.state, self.model, self._stimuli, self.ticks, idle)
        if self.model.names:
            self._update_cast(idle)
        if (self.lines.speaking or self.word_gestures.speakers) and "gestures" in self.model.uses:
            word_gestures.update(self)
        if self.gestures:
            gesturing.update(self)
        if self.held:
            held_acting.update(self)
        if self.exact:
            exact_acting.update(self)
        notices, self.notices = self.notices, []
        return notices

    def revise(self, scene: Scene) -> None:
        """Take an edited scene, keeping time, emotions, gaze and held looks."""
        merged = merge(
            self.authored, scene, self.model.scene.model_copy(update={"cast": entrances.present(self.model)})
        )
        self.authored = scene
        self._recast(merged, {})
        roster = Roster(self.model.index)
        for name in list(self.lines.speaking):
            if name not in roster:
                speaking.interrupt(self, name)
            elif name not in self.model.index:
                self.lines.respell(name, roster.find(name))

    def admission(self, present: Iterable[str] | None = None) -> Admission:
        """For the events of the next tick, or of a time when those `present` differ."""
        model = self.model
        return Admission(model.scene, model.vocabulary, model.index if present is None else present, self.minds.goals())

    def _appraise(self) -> None:
        self.minds.locate(self.state)
        self.minds.cued(self.state, self._fresh, self.began)
        heard = spoken_events.happenings(self.began, self.model, self.state.attention.focus)
        for name, feeling in self.minds.appraise(self.state, [*self._happened, *heard], self.ticks, self._fresh):
            self.feel(name, feeling.emotion, feeling.intensity, self.usual_ticks(name))

    def _update_cast(self, idle: bool) -> None:
        model, gazes, feelings = self.model, self.state.attention, self.state.feelings
        talking, fresh = self._marked(self.lines.speaking), self._marked(self._fresh)
        before = feelings.label.tolist()
        if self._fresh and model.scene.glances:
            strong = fresh & (feelings.own_intensity >= emotion.STRONG)
            gazes.owed[strong & (model.temperament.matrix_of > 0)] = attention.GLANCE
        for who, partner in interactions.looking(self.errands):
            if gazes.held[who] <= _PARTNER_LOOK_TICKS:  # A look that an event asked for is longer, and wins.
                attention.hold(gazes, who, partner, _PARTNER_LOOK_TICKS)
        partners = attending.direct_gazes(self)
        feeling_step.attend(self.state, model, talking, self.ticks)
        if not idle:
            liking = self.minds.liking
            contagion_step.spread_among_cast(self.state, model, fresh, liking, self.ticks, self.ticks - self.idle_ticks)
            feeling_step.update(self.state, model, fresh, talking, liking, self.ticks - self.idle_ticks)
            self.minds.update_moods(self.state)
        movement.update(self.errands, self.state, self._fresh, self.began, self.minds.liking, self.ticks)
        minds = self.state.attitudes, self.state.blends, self.state.moods
        cues = cues_for(model, gazes, feelings, *minds, self.ticks, fresh, talking)
        body_language.take_stances(self.errands, self.state, cues)
        attending.show(self, partners, cues)
        nods.update(self)
        body = exact_acting.body_cues(self, cues) if self.exact else cues
        motion_state.update(self.state.acting, model.motion, body, cues)
        for changed in (feelings.label != before).nonzero()[0] if feelings.label.tolist() != before else ():
            label, intensity = model.vocabulary.names[feelings.label[changed]], float(feelings.intensity[changed])
            if model.names[changed] in model.index:
                self.notice("emotion_changed", model.names[changed], emotion=label, intensity=intensity)

    def _marked(self, names: Iterable[str]) -> Bools:
        marked = np.zeros(len(self.model.names), bool)
        for name in names:
            if name in self.model.index:
                marked[self.model.index[name]] = True
        return marked

    def _apply(self, event: Event) -> None:
        index = self.model.index
        match event:
            case Feel():
                ticks = max(ticks_in(event.seconds), 1) if event.seconds else self.usual_ticks(event.character)
                self.feel(event.character, event.emotion, event.intensity, ticks)
            case Stimulus():
                self._stimuli.append(event)
                for name in contagion_step.reached_by(event, self.state, self.model):
                    self.feel(name, event.emotion, event.intensity, self.usual_ticks(name))
            case WearMask():
                contagion_step.wear(event, self.state, self.model)
            case Say():
                speaking.begin(self, event)
            case More():
                speaking.extend(self, event)
            case Sentence():
                speaking.begin_sentence(self, event)
            case LookAt():
                self.look(index[event.character], event.target, event.seconds)
            case Gesture():
                motion, who = self.model.motion, index[event.character]
                clip = motion.clip_library.index[event.clip]
                composer.request(self.state.acting.composition, motion, who, clip, event.seconds or 0.0)
                self.word_gestures.reconsider(event.character)
                if motion.clip_library.covers[clip, ARMS]:
                    interactions.free_hands(self.errands, who)
                if event.target is not None:
                    self.look(who, event.target, event.seconds or motion.clip_library.traits.seconds[clip])
            case TimedGesture():
                manner = event.amount, event.hands, event.target, event.repetitions
                gesturing.start(self, event.character, event.gesture, event.times, *manner)
            case EndGestures():
                gesturing.ease_out(self, event.character)
            case HeldFace() | HeldGaze() | HeldPose():
                held_acting.begin(self, event)
            case EndHeld():
                held_acting.fade_out(self, event.character)
            case ShowUnits() | Express() | SetGaze():
                exact_acting.begin(self, event)
            case Move():
                orders.move(self.errands, event)
            case PlaceAt():
                orders.place(self.errands, event)
            case TakePosture():
                orders.take_posture(self.errands, event)
            case Interact():
                interactions.interact(self.errands, event)
            case Hold():
                interactions.hold(self.errands, event)
            case Activity():
                activities.take_up(self, event.character, event.activity)
            case Relate():
                self._related = self._scene().related(event.character, event.to, event.relationship())
            case Cancel():
                speaking.interrupt(self, event.character)
                gesturing.ease_out(self, event.character)
                exact_acting.cancel(self, event.character)
            case Happen():
                self._happened.append(event)
            case Join():
                self._recast(*entrances.after_join(self._scene(), self.model, event))
                if self.set_tick == self.ticks:  # So that the next event finds them on stage.
                    set_changes.finish_walks(self.errands)
            case Leave():
                self._leave(event.character)
            case ChangeSet():
                self._cut_to(event.set)
            case ChooseCamera():
                self._choose_camera(event.camera)

    def look(self, who: int, target: Target, seconds: float) -> None:
        other, ticks, goals = (
            targets.character_named(self.errands, target),
            max(ticks_in(seconds), 1),
            self.state.acting.goals,
        )
        attention.hold(self.state.attention, who, NOBODY if other is None else other, ticks)
        goals.sight[who], goals.sight_ends[who] = (
            targets.point_of(self.errands, target),
            self.ticks + ticks if other is None else 0,
        )

    def _scene(self) -> Scene:
        """With the relate events of this tick, which are compiled together at its end."""
        return self._related or self.model.scene

    def usual_ticks(self, name: str) -> int:
        if self._own_ticks is None:
            self._own_ticks = emotion.random_ticks(self.model.motion.streams, self.ticks - self.idle_ticks)
        return int(self._own_ticks[self.model.index[name]])

    def feel(self, name: str, label: str, intensity: float, ticks: int) -> None:
        emotion.set_own(
            self.state.feelings, self.model.index[name], self.model.vocabulary.index[label], intensity, ticks
        )
        self._fresh.add(name)

    def _leave(self, name: str) -> None:
        speaking.interrupt(self, name)
        gesturing.ease_out(self, name)
        self._recast(*entrances.after_leave(self._scene(), self.model, name))
        self._drop(list(self.model.exits)[:-_MOST_WALKING_OFF])

    def _cut_to(self, name: str) -> None:
        self.set_tick = self.ticks
        set_changes.end_movements(self.errands)
        for character in list(self.gestures):
            gesturing.ease_out(self, character, lambda each: each.point is not None)
        self._recast(set_changes.scene_after(self._scene(), self.model, name), {})
        set_changes.put_in_places(self.errands)

    def _choose_camera(self, camera: str) -> None:
        """Nothing that is compiled depends on it."""
        self._related = self._related and self._related.model_copy(update={"camera": camera})
        scene = self.model.scene.model_copy(update={"camera": camera})
        self.model = self.errands.model = replace(self.model, scene=scene)

    def _drop(self, names: list[str]) -> None:
        if names:
            self._recast(*entrances.without(self._scene(), self.model, names))

    def _recast(self, scene: Scene, exits: entrances.Exits) -> None:
        old, model = self.model, compile_scene(scene, exits, self.model)
        occupied = self.errands.places()
        starts = np.array([entrances.way_in(model, who, occupied) for who in range(len(model.names))]).reshape(-1, 3)
        carried = state.initial(model, self.ticks, starts)
        state.carry_over(state.arrays(self.state), old.catalogues, carried, model.catalogues)
        self.crowd = contagion_step.carry_over_crowd(self.crowd, old, model)
        self.model, self.state, self._related, self._own_ticks = model, carried, None, None
        self.minds.recast(model, self.ticks)
        self.resume(movement.by_name(self.errands))
        movement.follow_marks(self.errands, old)
        body_language.direct_attention(self.errands, self.state)

    def notice(self, kind: str, character: str, **details: object) -> None:
        self.notices.append({"type": kind, "time": self.ticks / TICKS_PER_SECOND, "character": character, **details})
