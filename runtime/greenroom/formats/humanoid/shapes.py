"""Finding limbs by a skeleton's shape alone: two pairs of like chains, of which one stands and one is carried."""

from dataclasses import dataclass
from itertools import combinations, pairwise, permutations

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.formats.humanoid.bones import Bones, Found
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import FINGERS, SIDES, finger_joints

_MOST_BRANCHES, _MOST_PAIRS, _LONGEST_LIMB = 16, 32, 12


@dataclass(frozen=True, slots=True)
class _Pair:
    fork: int
    chains: tuple[list[int], list[int]]
    root: Floats  # (3,), midway between the starts of the two chains
    tip: Floats  # (3,), midway between their ends
    across: Floats  # (3,), from the second's tip to the first's


def limbs_by_shape(bones: Bones) -> Found:
    """Empty if there is no such shape."""
    scored = [(_likeness(bones, legs, arms), legs, arms) for legs, arms in permutations(_pairs(bones), 2)]
    if not any(score for score, _, _ in scored):
        return {}
    _, legs, arms = max(scored, key=lambda each: each[0])
    up = q.unit(arms.root - legs.root)
    two_legs = [_leg(bones, chain, q.unit(legs.root - legs.tip) + up) for chain in legs.chains]
    left = q.unit(q.cross(up, _ahead(bones, two_legs, arms)))
    found: Found = {}
    for pair, limbs in ((legs, two_legs), (arms, [_arm(bones, chain, arms) for chain in arms.chains])):
        for side, limb in zip(SIDES, limbs if pair.across @ left > 0 else limbs[::-1], strict=True):
            found |= {side + joint: bone for joint, bone in limb.items()}
    return found


def _pairs(bones: Bones) -> list[_Pair]:
    at, alike = bones.positions, []
    for fork, children in enumerate(bones.children):
        longest = sorted(children, key=lambda each: -bones.reach[each])[:_MOST_BRANCHES]
        alike += [(fork, a, b) for a, b in combinations(longest, 2) if bones.reach[b] > 0.8 * bones.reach[a]]
    pairs = []
    for fork, *starts in sorted(alike, key=lambda each: -bones.reach[each[2]])[:_MOST_PAIRS]:
        a, b = map(bones.chain, starts)
        if min(len(a), len(b)) >= 3:
            root, tip = (at[a[0]] + at[b[0]]) / 2, (at[a[-1]] + at[b[-1]]) / 2
            pairs.append(_Pair(fork, (a, b), root, tip, at[a[-1]] - at[b[-1]]))
    return pairs


def _likeness(bones: Bones, legs: _Pair, arms: _Pair) -> float:
    up, apart = q.unit(arms.root - legs.root), q.unit(legs.across)
    below_a_leg = {legs.chains[0][0], legs.chains[1][0]} & set(bones.lineage(arms.chains[0][0]))
    standing = q.unit(legs.root - legs.tip) @ up
    level = abs(apart @ q.unit(arms.across))
    if below_a_leg or legs.fork == arms.fork or standing < 0.7 or level < 0.85 or abs(apart @ up) > 0.3:
        return 0
    if not 0.25 < bones.reach[arms.chains[0][0]] / bones.reach[legs.chains[0][0]] < 3:
        return 0
    # Skirts and hair come in like chains too, but stop short of the floor, hang close to the body and have no fingers.
    fingers = any(len(bones.children[bone]) >= 3 for bone in arms.chains[0][2:])
    return float(level * standing * ((legs.root - legs.tip) @ up) * q.length(arms.across) * (1 + 2 * fingers))


def _leg(bones: Bones, chain: list[int], up: Floats) -> Found:
    chain, up = chain[:_LONGEST_LIMB], q.unit(up)
    steps = np.diff(bones.positions[chain], axis=0)
    heights = (bones.positions[chain] - bones.positions[chain[-1]]) @ up
    downward = -q.unit(steps) @ up > 0.8
    hip = next((at for at in range(len(chain) - 2) if downward[at] and -steps[at] @ up > 0.1 * heights[0]), 0)
    turns = [at for at in range(hip + 2, len(steps)) if not downward[at] and heights[at] < 0.4 * heights[hip]]
    low = [at for at in range(hip + 2, len(chain)) if heights[at] < 0.2 * heights[hip]]
    ankle = min([*turns, *low, len(chain) - 1])
    knee = min(range(hip + 1, ankle), key=lambda at: abs(2 * heights[at] - heights[hip] - heights[ankle]))
    return dict(zip(("UpperLeg", "LowerLeg", "Foot", "Toes"), [chain[hip], chain[knee], *chain[ankle:]], strict=False))


def _ahead(bones: Bones, legs: list[Found], arms: _Pair) -> Floats:
    """The way that the feet point, or else the knees, or else the way that files usually face."""
    at, size = bones.positions, bones.distance(legs[0]["UpperLeg"], legs[0]["Foot"])
    either_way = q.unit(q.cross(arms.across, arms.root - at[legs[0]["Foot"]]))
    feet = np.sum([bones.pointing(leg["Foot"]) for leg in legs], axis=0)
    knees = np.sum([2 * at[leg["LowerLeg"]] - at[leg["UpperLeg"]] - at[leg["Foot"]] for leg in legs], axis=0)
    for sign in (feet @ either_way, knees @ either_way):
        if abs(sign) > 0.03 * size:
            return np.asarray(np.sign(sign) * either_way)
    return either_way if either_way @ (0.1, -0.5, 1) > 0 else -either_way


def _arm(bones: Bones, chain: list[int], arms: _Pair) -> Found:
    chain = chain[:_LONGEST_LIMB]
    outward = np.abs((bones.positions[chain] - arms.root) @ q.unit(arms.across))
    along = bones.reach[chain[0]] - bones.reach[chain]
    palms = [at for at in range(2, len(chain)) if len(bones.children[chain[at]]) >= 3 and along[at] > 0.6 * along[-1]]

    def likeness(joints: tuple[int, int, int]) -> float:
        """Two long bones of like length, with nothing between the joints but twist bones near their middles."""
        score = 1.0 if not palms or abs(along[joints[2]] - along[palms[0]]) < 0.1 * along[-1] else 0.3
        lengths = np.diff(along[list(joints)])
        if outward[joints[0]] < 0.12 * lengths.sum():
            score *= 0.4  # A collarbone starts at the breastbone.
        for (start, end), length in zip(pairwise(joints), lengths, strict=True):
            for skipped in along[start + 1 : end] - along[start]:
                score *= 0.95 if 0.38 * length < skipped < 0.62 * length else 0.65
        return float(score * (lengths.sum() - 0.9 * np.ptp(lengths)))

    top, elbow, wrist = max(combinations(range(len(chain)), 3), key=likeness)
    collar = {"Shoulder": chain[0]} if top else {}
    return {"UpperArm": chain[top], "LowerArm": chain[elbow], "Hand": chain[wrist]} | collar


def head_by_shape(bones: Bones, found: Found, up: Floats) -> int | None:
    """The bone above the shoulders on which the face and hair hang, or else the last but for an end marker."""
    arms = [found[side + "UpperArm"] for side in SIDES]
    chest = bones.fork(*arms)
    in_arms = {bone for arm in arms for bone in bones.lineage(arm)}

    def rise(bone: int) -> float:
        return float(((bones.positions[bones.chain(bone)[:3]] - bones.positions[chest]) @ up).max())

    necks = [bone for bone in bones.children[chest] if bone not in in_arms and rise(bone) > 0] if chest >= 0 else []
    if not necks:
        return None
    across = q.unit(bones.positions[arms[0]] - bones.positions[arms[1]])
    line = [
        max(necks, key=lambda bone: rise(bone) - 2 * abs((bones.positions[bone] - bones.positions[chest]) @ across))
    ]
    while len(bones.children[line[-1]]) == 1:
        line += bones.children[line[-1]]
    marker = len(line) > 2 if bones.flesh is None else np.isnan(bones.flesh[line[-1], 0])
    return line[-2] if marker and len(line) > 1 and not bones.children[line[-1]] else line[-1]


def fingers_by_shape(bones: Bones, side: str, hand: int, ahead: Floats) -> Found:
    """The thumb lies nearest the wrist and furthest forward, and the others follow in their order away from it."""
    palm = hand
    while len(bones.children[palm]) == 1:
        palm = bones.children[palm][0]
    chains = [chain for chain in map(bones.chain, bones.children[palm][:_MOST_BRANCHES]) if len(chain) >= 2]
    if len(chains) < 2:
        return {}
    for chain in chains:
        if len(chain) > 3 and bones.distance(*chain[:2]) > 1.8 * bones.distance(*chain[1:3]):
            del chain[0]  # a bone in the palm
    thumb = min(chains, key=lambda chain: bones.distance(hand, chain[1]) - (bones.positions[chain[1]] @ ahead))
    others = sorted((each for each in chains if each is not thumb), key=lambda each: bones.distance(each[0], thumb[-1]))
    return {
        joint: bone
        for finger, chain in zip(FINGERS, [thumb, *others], strict=False)
        for joint, bone in zip(finger_joints(side, finger), chain, strict=False)
    }
