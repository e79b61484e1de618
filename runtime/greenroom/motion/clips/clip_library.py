"""Every clip that a scene can play, and which of them suit each emotion and action, compiled to arrays."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from greenroom.base.arrays import Bools, Bools1, Bools2, Bools3, Bools4, Floats, Floats1, Floats2, Floats3, Ints
from greenroom.content.animation.clips import PARTS, Clip, ClipSet, Key, Part, built_in_clips, clip_sets
from greenroom.content.animation.faces import FACE_CHANNELS, Expression, faces
from greenroom.content.animation.hands import Place, hand_presets
from greenroom.content.animation.imported_clips import ImportedClip
from greenroom.content.psychology.actions import ACTIONS
from greenroom.content.psychology.vocabulary import FAMILIES, NEUTRAL, NEUTRAL_INDEX, Vocabulary
from greenroom.motion.body.physique import physique
from greenroom.motion.clips import channels, curves, hand_keys
from greenroom.motion.clips.curves import Curves, Timeline
from greenroom.motion.clips.mocap import Capture, captures_of
from greenroom.motion.clips.mood_style import mood_styles
from greenroom.motion.clips.strokes import stroke_of

SILENT, SPEAKING, LISTENING, WALKING = ACTIVITIES = range(4)
# Each part's clips begin with this one, the pose that a weak emotion shrinks toward.
_AT_EASE = {part: Clip(part=part, seconds=1, keys=(Key(time=0),)) for part in PARTS}
_STANCE_UNITS = (0.01, 0.01, np.pi / 180)  # Clips give centimetres and degrees.
_BEHIND = 90  # degrees round the body


class ClipTraits(NamedTuple):
    """What a tick needs to know of each clip and each emotion, to choose clips and to follow them.

    The rows of `suits` and `arousal` are the emotions, the actions, the undertones, and last of all neutral.
    """

    seconds: Floats1  # (clips,)
    least_intensity: Floats1  # (clips,), 0..1
    aimed: Bools1  # (clips,), whether a hand points at the focus
    sided: Bools1  # (clips,), whether it is mirrored by the side that the other is on, as every aimed clip is
    roundabout: Bools1  # (clips,), whether a hand goes to the head or the back
    stance: Floats3  # (clips, 2 feet, 3): metres out, metres forward and radians of turn
    suits: Bools4  # (rows, activities, parts, clips)
    suits_mood: Bools3  # (octants, parts, clips), for someone at rest
    mild: Bools2  # (parts, clips), for when none suits
    arousal: Floats1  # (rows,), -1..1
    expressions: Floats2  # (labels, FACE_CHANNELS)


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
        self.vocabulary, self._added_to = vocabulary, added_to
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
        self.captures = captures_of(self.names, captures) if captures else None
        # (clips, parts), what each moves
        self.covers = np.array([[part in own for part in PARTS] for own in parts.values()])
        self.contact = np.array([clip.contact for clip in clips])  # (clips,), whether the hands touch something
        self._by_part = {part: [_AT_EASE[part], *(clip for clip in clips if clip.part == part)] for part in PARTS}
        # A hand that touches something must get all the way there.
        self._least_size = np.array([1 if clip.contact and clip.part == "arms" else clip.least_size for clip in clips])
        labels, sets = vocabulary.labels, clip_sets()
        plain = [sets.actions[action] for action in ACTIONS]
        powerful = [sets.actions_with_power.get(action, ClipSet()) for action in ACTIONS]
        acted = [self._suits_action(each) for each in (*zip(plain), *zip(powerful, plain, strict=True))]
        # (ACTIONS,), each one's row of `suits`, and its row for someone who has power over the other
        self.action_rows, self.action_rows_with_power = len(labels) + np.arange(len(acted)).reshape(2, -1)
        self.rows_of_actions = range(len(labels), len(labels) + len(acted))
        families = [FAMILIES.index(vocabulary.family(label)) for label in labels]
        self.undertone_rows = len(labels) + len(acted) + np.array(families)  # (emotions,), each one's row of `suits`
        acted += [self._suits_action([sets.undertones[family]]) for family in FAMILIES]
        # (ACTIONS, parts), what each takes over from the emotion
        self.action_parts = np.array([[bool(each.of(part)) for part in PARTS] for each in plain])
        aimed = np.array([any(place.follows == "focus" for place in _places(clip)) for clip in clips])
        self.traits = ClipTraits(
            seconds=np.array([captures.get(name, clip).seconds for name, clip in self.clips.items()], float),
            least_intensity=np.array([clip.least_intensity for clip in every.values()], float),
            aimed=aimed,
            sided=aimed | [clip.sided for clip in clips],
            roundabout=np.array([any(map(_is_roundabout, _places(clip))) for clip in clips]),
            stance=np.array([(clip.stance.left, clip.stance.right) for clip in clips]) * _STANCE_UNITS,
            suits=np.array([*map(self._suits, labels), *acted, self._suits(NEUTRAL)]),
            suits_mood=np.array([self._by_own_part(names) for names in mood_styles().clips]),
            mild=np.array([self._members(sets.mild, part) for part in PARTS]),
            arousal=np.pad([float(vocabulary.pad(label)[1]) for label in labels], (0, len(acted) + 1)),
            expressions=np.array([self._expression(label) for label in vocabulary.names], float),
        )
        self._fitted: dict[tuple[str, str], Floats] = {}
        self._strokes: dict[int, float] = {}

    def curves(self, builds: Sequence[tuple[str, str]], build: Ints) -> list[Curves]:
        """By part, for characters whose `build` indexes these ages and builds. Only the arms differ between those."""
        found = []
        for part, timeline in self._timelines.items():
            sizes = np.column_stack([self._least_size, np.full(len(self.names), np.inf)])
            if part == "arms":
                sizes[:, 1] = 1  # No hand may go past its place.
                found.append(Curves(timeline, np.stack([self._arm_cubics(*each) for each in builds]), build, sizes))
            else:
                found.append(Curves(timeline, self._cubics[part][None], np.zeros_like(build), sizes))
        return found

    def stroke(self, clip: int) -> float:
        """Seconds into it."""
        if clip not in self._strokes:
            self._strokes[clip] = stroke_of(self.clips[self.names[clip]])
        return self._strokes[clip]

    @cached_property
    def gesturing_traits(self) -> ClipTraits:
        """For speakers who take gestures from their words, and so need quieter arms between those."""
        suits, labels = self.traits.suits.copy(), self.vocabulary.labels
        for row, label in [*enumerate(labels), (-1, NEUTRAL)]:
            if quieter := clip_sets().gesturing.get(self.vocabulary.family(label)):
                suits[row, SPEAKING, PARTS.index("arms")] = self._members(quieter, "arms")
        return self.traits._replace(suits=suits)

    def without_idling(self, traits: ClipTraits) -> ClipTraits:
        """With these, a part that shows no emotion has only the plainest clip."""
        suits, mild = traits.suits.copy(), clip_sets().mild
        suits[[NEUTRAL_INDEX, -1]] = self._by_own_part(tuple(mild.of(part)[0] for part in PARTS))
        return traits._replace(suits=suits)

    @cached_property
    def _timelines(self) -> dict[Part, Timeline]:
        own = self.part == np.arange(len(PARTS))[:, None]
        places = own.cumsum(1) * (own & ~self.imported)
        return {part: curves.timeline_of(self._by_part[part], each) for part, each in zip(PARTS, places, strict=True)}

    @cached_property
    def _cubics(self) -> dict[Part, Floats]:
        return {
            part: np.array([curves.fit(self._timelines[part], values) for values in channels.key_values(part, clips)])
            for part, clips in self._by_part.items()
            if part != "arms"
        }

    def _arm_cubics(self, age: str, build: str) -> Floats:
        if (age, build) not in self._fitted:
            hands = hand_keys.fit(self._hand_keys, physique(age, build))
            sides = [each.reshape(len(hands), -1) for each in (hands, hands[:, ::-1])]
            self._fitted[age, build] = np.stack([curves.fit(self._timelines["arms"], values) for values in sides])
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

    def _by_own_part(self, names: tuple[str, ...]) -> list[Bools]:
        return [self._marked(names, part) & (self.part == number) for number, part in enumerate(PARTS)]

    def _own(self, label: str, part: Part) -> Bools:
        named = self.vocabulary.emotions[label].clips if label != NEUTRAL else ()
        joined = tuple(name for name, labels in self._added_to.items() if label in labels)
        return np.asarray(self._members(clip_sets().emotions.get(label), part) | self._marked(named + joined, part))

    def _suits(self, label: str) -> Bools:
        family = self.vocabulary.family(label)
        suits = np.zeros((len(ACTIVITIES), len(PARTS), len(self.names)), bool)
        for number, part in enumerate(PARTS):
            own = self._own(label, part)
            suits[:, number] = own if own.any() else self._own(self.vocabulary.head(label), part)
            if (manner := self._members(clip_sets().speaking.get(family), part)).any():
                suits[SPEAKING, number] = manner
            if (attentive := self._members(clip_sets().listening.get(family), part)).any():
                suits[LISTENING, number] = attentive | (suits[SILENT, number] & (label != NEUTRAL))
            if label == NEUTRAL:
                suits[WALKING, number] = self._members(clip_sets().mild, part)
        return suits

    def _suits_action(self, choices: Sequence[ClipSet]) -> Bools:
        """Each part takes the first of these sets that has clips for it, whatever the character is doing."""
        names = [next((each.of(part) for each in choices if each.of(part)), ()) for part in PARTS]
        return np.array([list(map(self._marked, names, PARTS))] * len(ACTIVITIES))

    def _expression(self, label: str) -> list[float]:
        known = faces().emotions
        expression = known.get(label) or known.get(self.vocabulary.head(label)) or Expression()
        return [getattr(expression, channel) for channel in FACE_CHANNELS]


def _parts(clip: Clip | ImportedClip, capture: Capture | None) -> tuple[Part, ...]:
    if isinstance(clip, Clip):
        return (clip.part,)
    return ("head",) if capture and not capture.moved.any() else clip.parts


def _is_roundabout(place: Place) -> bool:
    """On its way to the head or the back a hand passes the shoulder, where the arm turns fastest."""
    return place.on == "head" or place.around > _BEHIND


def _places(clip: Clip) -> list[Place]:
    hands = [hand for key in clip.keys for hand in (key.both, key.left, key.right)]
    return [hand_presets().places[hand.at] for hand in hands if hand is not None and hand.at is not None]
