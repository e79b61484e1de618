"""Finding limbs by the words in their names: Mixamo, Unreal, Rigify, Daz, 3ds Max, CMU, MakeHuman and their like."""

import re
from collections import Counter

import numpy as np

from greenroom.formats.humanoid.bones import Bones, Found
from greenroom.motion.body.rig import FINGERS, SIDES, finger_joints

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_SIDES = {"l": "left", "left": "left", "lf": "left", "r": "right", "right": "right", "rt": "right"}
# Controls, helpers and end markers, which are named after the joints that they serve.
_NO_JOINT = re.compile(
    r"\b(ik|fk|pole|target|ctrl|control|mch|vis|tweak|twist|roll|end|nub|leaf|tip|top|site|slot|socket|share|helper|"
    r"corrective|parent|lid|brow|lash)\b"
)
# The first that matches decides. Words are joined, so that "ForeArm", "fore_arm" and "forearm" are alike.
_PARTS = {
    "toes": "toe|ball$(?<!eyeball)",
    "Thumb": "thumb",
    "palm": "carpal|palm|inhand",
    "Index": "index",
    "Middle": "middle|mid$",
    "Ring": "(?<!ear)(?<!sp)(?<!st)ring(finger|proximal|intermediate|distal)?$",
    "Little": "pinky|pinkie|little",
    "finger": "finger",
    "forearm": "forearm|lowerarm|lowarm|loarm|armlower|elbow",
    "arm": "upperarm|uparm|armupper|shldr|arm$",
    "collar": "clavicle|collar",
    "shoulder": "shoulder",
    "hand": "hand$|wrist",
    "thigh": "thigh|upperleg|upleg|legupper",
    "shin": "lowerleg|lowleg|loleg|leglower|shin$|calf|knee",
    "leg": "leg$",
    "foot": "foot|ankle",
    "hips": "hips?$|pelvis",
    "neck": "neck",
    "head": "(?<!fore)head$",
    "eye": "eye(ball)?$",
    "jaw": "(?<!upper)jaw(root)?$",
    "spine": "spine|chest|abdomen|torso|waist|back$",
}
_PATTERNS = {part: re.compile(pattern) for part, pattern in _PARTS.items()}
_FILLERS = {"bend", "jnt", "joint", "bone", "bind", "def", "org", "x", "stretch"}
_GLUED_SIDE = re.compile(
    r"left|right|^[lr](?=hand|foot|thigh|shin|calf|forearm|upperarm|shldr|shoulder|collar|hip|knee|elbow|wrist|ankle|"
    r"toe|eye|thumb|index)"
)


class Names:
    """An index of a skeleton's bones by the body part that each one's name suggests, with the likeliest first."""

    def __init__(self, bones: Bones) -> None:
        self._bones = bones
        self._parts: dict[tuple[str, str], list[int]] = {}
        usable: list[int] = np.flatnonzero(bones.usable).tolist()
        words = dict(zip(usable, _without_shared_ends([_words(bones.names[bone]) for bone in usable]), strict=True))
        # A whole Rigify rig has each bone three times, and those marked DEF move the mesh.
        deforming = [bone for bone in usable if bones.names[bone].startswith("DEF-")]
        for bone in sorted(deforming if len(deforming) > 12 else usable, key=bones.depths.__getitem__):
            if meaning := _meaning(words[bone]):
                self._parts.setdefault(meaning, []).append(bone)

    def all(self, side: str, part: str) -> list[int]:
        return self._parts.get((side, part), [])

    def first(self, side: str, *parts: str, above: int | None = None) -> int | None:
        """Of the first part that has a bone, preferring one that `above` hangs from."""
        line = set(self._bones.lineage(above)[:-1]) if above is not None else set()
        candidates = [bone for part in parts for bone in self.all(side, part) if bone != above]
        return next((bone for bone in candidates if bone in line), candidates[0] if candidates else None)

    def limbs(self) -> Found:
        found: dict[str, int | None] = {"head": self.first("", "head"), "jaw": self.first("", "jaw")}
        for side in SIDES:
            hand, foot = self._end(side, "hand", "forearm"), self._end(side, "foot", "shin", "leg")
            forearm = self.first(side, "forearm", above=hand)
            arm = self.first(side, "arm", "shoulder", above=forearm)
            # "Leg" is the shin beside an "UpLeg", and the thigh beside a "Knee".
            shin = self.first(side, "shin", "leg", above=foot)
            thighs = [*self.all(side, "thigh"), *self.all(side, "leg"), *reversed(self.all(side, "hips"))]
            below_ankle = [bone for bone in self.all(side, "foot") if self._bones.parents[bone] == foot]
            limbs = {
                "Hand": self._beyond(forearm) if hand is None else hand,
                "LowerArm": forearm,
                "UpperArm": arm,
                "Shoulder": self.first(side, "collar", "shoulder", above=arm),
                "Foot": self._beyond(shin) if foot is None else foot,
                "LowerLeg": shin,
                "UpperLeg": next((bone for bone in thighs if bone != shin), None),
                "Toes": next(iter(self.all(side, "toes") or below_ankle), None),
                "Eye": self.first(side, "eye"),
            }
            found |= {side + joint: bone for joint, bone in limbs.items()}
            for finger in FINGERS:
                found.update(zip(finger_joints(side, finger), self.all(side, finger), strict=False))
        return {joint: bone for joint, bone in found.items() if bone is not None}

    def _end(self, side: str, part: str, *limb: str) -> int | None:
        """Controls and trinkets are named after hands and feet too. The joint hangs from its limb and bears most."""
        bones, above = self._bones, {bone for each in limb for bone in self.all(side, each)}
        named = self.all(side, part)
        return max(named, default=None, key=lambda it: (not above.isdisjoint(bones.lineage(it)), bones.reach[it]))

    def _beyond(self, bone: int | None) -> int | None:
        """Where a forearm or a shin ends, in a rig with nothing named a hand or a foot."""
        bones = self._bones
        below = [] if bone is None else bones.chain(bone)
        return next((each for each in below[1:] if bones.distance(below[0], each) > 0.6 * bones.reach[below[0]]), None)


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(re.split(r"[:|]", name)[-1])]


def _without_shared_ends(names: list[list[str]]) -> list[list[str]]:
    """Drop any prefix or suffix that most names share, whatever it says."""
    for end, rest in ((0, slice(1, None)), (-1, slice(-1))):
        while counts := Counter(words[end] for words in names if len(words) > 1):
            word, count = counts.most_common(1)[0]
            if count < 0.6 * sum(map(bool, names)):
                break
            names = [words[rest] if len(words) > 1 and words[end] == word else words for words in names]
    return names


def _meaning(words: list[str]) -> tuple[str, str] | None:
    if _NO_JOINT.search(" ".join(words)):
        return None
    side = next((_SIDES[word] for word in reversed(words) if word in _SIDES), "")
    joined = "".join(word for word in words if word not in _SIDES and word not in _FILLERS)
    if not side and (glued := _GLUED_SIDE.search(joined)):
        side, joined = _SIDES[glued[0]], joined[: glued.start()] + joined[glued.end() :]
    return next(((side, part) for part, pattern in _PATTERNS.items() if pattern.search(joined)), None)
