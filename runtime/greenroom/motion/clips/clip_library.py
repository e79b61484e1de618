"""Every clip that a scene can play, and which of them suit each emotion, compiled to arrays."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from greenroom.base.arrays import Bools, Floats
from greenroom.content.animation.clips import PARTS, Clip, ClipSet, Key, Part, built_in_clips, clip_sets
from greenroom.content.animation.faces import FACE_CHANNELS, Expression, faces
from greenroom.content.animation.hands import Place, hand_presets
from greenroom.content.animation.imported_clips import ImportedClip
from greenroom.content.psychology.vocabulary import NEUTRAL, Vocabulary
from greenroom.motion.body.physique import physique
from greenroom.motion.clips import channels, hand_keys
from greenroom.motion.clips.curves import Timeline
from greenroom.motion.clips.mocap import Capture, Captures

SILENT, SPEAKING, LISTENING, WALKING = ACTIVITIES = range(4)
# Each part's clips begin with this one, the pose that a weak emotion shrinks toward.
_AT_EASE = {part: Clip(part=part, seconds=1, keys=(Key(time=0),)) for part in PARTS}


class ClipLibrary:
    """Every clip that a scene can play, with what the composer needs to choose among them and to sample them.

    An imported clip appears among `clips` as standing at ease, and its motion is in `captures`.
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        added: Mapping[str, Clip | ImportedClip],
        added_to: Mapping[str, tuple[str, ...]],
        captures: Mapping[str, Capture] | None = None,
    ) -> None:
        """`captures` holds the motion of each imported clip."""
        self._vocabulary, self._added_to = vocabulary, added_to
        every, captures = {**built_in_clips(), **added}, captures or {}
        parts = {name: _parts(clip, captures.get(name)) for name, clip in every.items()}
        self.clips = {
            name: clip if isinstance(clip, Clip) else _AT_EASE[parts[name][0]] for name, clip in every.items()
        }
        self.names = tuple(self.clips)
        self.index = {name: number for number, name in enumerate(self.names)}
        clips = list(self.clips.values())
        self.part = np.array([PARTS.index(clip.part) for clip in clips])  # (clips,), in PARTS
        self.imported = np.array([name in captures for name in self.names])  # (clips,)
        self.captures = Captures(self.names, captures) if captures else None
        # (clips, parts), what each moves
        self.covers = np.array([[part in own for part in PARTS] for own in parts.values()])
        self.seconds = np.array([captures.get(name, clip).seconds for name, clip in self.clips.items()])  # (clips,)
        self.least_intensity = np.array([clip.least_intensity for clip in every.values()])  # (clips,), 0..1
        self.contact = np.array([clip.contact for clip in clips])  # (clips,), whether the hands touch something
        # (clips,), whether a hand points at the focus
        self.aimed = np.array([any(place.follows == "focus" for place in _places(clip)) for clip in clips])
        # (clips,), whether a hand goes to the head or the back
        self.roundabout = np.array([any(map(_is_roundabout, _places(clip))) for clip in clips])
        # (clips, 2 feet, 3): metres out, metres forward and radians of turn
        self.stance = np.array([(clip.stance.left, clip.stance.right) for clip in clips]) * (0.01, 0.01, np.pi / 180)
        self._by_part = {part: [_AT_EASE[part], *(clip for clip in clips if clip.part == part)] for part in PARTS}
        # (clips,), each one's number in its part's timeline
        self.place_in_part = (self.part[:, None] == np.arange(len(PARTS))).cumsum(0)[np.arange(len(clips)), self.part]
        self.place_in_part[self.imported] = 0

        labels = vocabulary.names
        self.suits = np.array([self._suits(label) for label in labels])  # (labels, activities, parts, clips)
        # (parts, clips), for when none suits
        self.mild = np.array([self._members(clip_sets().mild, part) for part in PARTS])
        self.arousal = np.array([vocabulary.pad(label)[1] for label in labels])  # (labels,), -1..1
        self.expressions = np.array([self._expression(label) for label in labels])  # (labels, FACE_CHANNELS)
        self._fitted: dict[tuple[str, str], Floats] = {}

    @cached_property
    def timelines(self) -> dict[Part, Timeline]:
        return {part: Timeline(clips) for part, clips in self._by_part.items()}

    @cached_property
    def curves(self) -> dict[Part, Floats]:
        """(mirrored, keys, 4, channels) for each part that is the same on every build."""
        return {
            part: np.stack([self.timelines[part].fit(values) for values in channels.key_values(part, clips)])
            for part, clips in self._by_part.items()
            if part != "arms"
        }

    def arm_curves(self, age: str, build: str) -> Floats:
        """(mirrored, keys, 4, two hands' channels)."""
        if (age, build) not in self._fitted:
            hands = hand_keys.fit(self._hand_keys, physique(age, build))
            sides = [each.reshape(len(hands), -1) for each in (hands, hands[:, ::-1])]
            self._fitted[age, build] = np.stack([self.timelines["arms"].fit(values) for values in sides])
        return self._fitted[age, build]

    @cached_property
    def _hand_keys(self) -> hand_keys.HandKeys:
        return hand_keys.read_keys(self._by_part["arms"])

    def _members(self, clip_set: ClipSet | None, part: Part) -> Bools:
        return self._marked(clip_set.of(part) if clip_set else (), part)

    def _marked(self, names: tuple[str, ...], part: Part) -> Bools:
        marked = np.zeros(len(self.names), bool)
        marked[[self.index[name] for name in names]] = True
        return np.asarray(marked & self.covers[:, PARTS.index(part)])

    def _own(self, label: str, part: Part) -> Bools:
        named = self._vocabulary.emotions[label].clips if label != NEUTRAL else ()
        joined = tuple(name for name, labels in self._added_to.items() if label in labels)
        return np.asarray(self._members(clip_sets().emotions.get(label), part) | self._marked(named + joined, part))

    def _suits(self, label: str) -> Bools:
        family = self._vocabulary.family(label)
        suits = np.zeros((len(ACTIVITIES), len(PARTS), len(self.names)), bool)
        for number, part in enumerate(PARTS):
            own = self._own(label, part)
            suits[:, number] = own if own.any() else self._own(self._vocabulary.head(label), part)
            if (manner := self._members(clip_sets().speaking.get(family), part)).any():
                suits[SPEAKING, number] = manner
            if (attentive := self._members(clip_sets().listening.get(family), part)).any():
                suits[LISTENING, number] = attentive | (suits[SILENT, number] & (label != NEUTRAL))
            if label == NEUTRAL:
                suits[WALKING, number] = self._members(clip_sets().mild, part)
        return suits

    def _expression(self, label: str) -> list[float]:
        known = faces().emotions
        expression = known.get(label) or known.get(self._vocabulary.head(label)) or Expression()
        return [getattr(expression, channel) for channel in FACE_CHANNELS]


def _parts(clip: Clip | ImportedClip, capture: Capture | None) -> tuple[Part, ...]:
    if isinstance(clip, Clip):
        return (clip.part,)
    return ("head",) if capture and not capture.moved.any() else clip.parts


def _is_roundabout(place: Place) -> bool:
    """On its way to the head or the back a hand passes the shoulder, where the arm turns fastest."""
    return place.on == "head" or place.around > 90


def _places(clip: Clip) -> list[Place]:
    hands = [hand for key in clip.keys for hand in (key.both, key.left, key.right)]
    return [hand_presets().places[hand.at] for hand in hands if hand is not None and hand.at is not None]
