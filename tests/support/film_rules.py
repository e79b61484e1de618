"""The grammar of film as rules, measured from what a camera sees. Nothing here reads the planner's own notes.

Each rule gives the times at which it is broken.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise

import numpy as np

from greenroom.bodies.scenery.solids import solids_by_prop
from greenroom.content.scenes.sets import load_set
from greenroom.motion.body.quaternions import rotate
from greenroom.motion.body.rig import JOINT, both
from greenroom.stage.cameras.camera import Camera
from greenroom.stage.cameras.sightlines import in_the_way, places_in_view
from greenroom.stage.frames.frame import Frame
from greenroom.stage.frames.labels import head_of

STEP = 0.3  # seconds between the frames that are judged


@dataclass
class Picture:
    """One frame through one camera. Places in it run from 0 to 1, from the top left."""

    frame: Frame
    camera: Camera
    size: tuple[int, int]

    def __post_init__(self):
        self.time, self.joints, self.lens = self.frame.time, self.frame.pose.positions, np.array(self.camera.eye)
        self.rows = {figure.name: row for row, figure in enumerate(self.frame.figures)}
        self.eyes = self.joints[:, both("Eye")].mean(axis=1)
        self.at, self.scales = self.project(self.eyes)
        self.framed = {name for name, row in self.rows.items() if self.scales[row] and inside(self.at[row])}
        self.faces = rotate(self.frame.pose.rotations[:, JOINT["head"]], np.array([0.0, 0, 1]))
        self.speakers = [figure for figure in self.frame.figures if figure.speech]
        self.hidden = {}

    def project(self, points):
        pixels, scales = self.camera.project(points, self.size)
        return pixels / self.size, scales / self.size[1]

    @cached_property
    def is_wide(self):
        """Whether everyone who is not coming or going is seen from head to knee."""
        knees = self.project(self.joints[:, JOINT["leftLowerLeg"]])[0]
        there = [(row, each) for row, each in enumerate(self.frame.figures) if not (each.entering or each.leaving)]
        return all(each.name in self.framed and inside(knees[row]) for row, each in there)

    def turned(self, name):
        """Degrees between the face and the lens."""
        way = self.lens - self.eyes[self.rows[name]]
        return np.degrees(np.arccos(self.faces[self.rows[name]] @ way / np.linalg.norm(way)))

    @cached_property
    def subject(self):
        """Whoever the camera is focused on, if it is on one person."""
        depths = np.linalg.norm(self.eyes - self.lens, axis=1) - np.linalg.norm(self.camera.target - self.lens)
        central = (np.abs(depths) < 0.25) & (np.abs(self.at[:, 0] - 0.5) < 0.16)
        near = [name for name in self.framed if central[self.rows[name]]]
        return near[0] if len(near) == 1 and not self.is_wide else None

    @cached_property
    def bodies(self):
        """Balls that fill each head and trunk: their centres (people, 5, 3) and radii (people, 1)."""
        offsets, radii = map(np.array, zip(*(head_of(figure.look) for figure in self.frame.figures), strict=True))
        heads = self.joints[:, JOINT["head"]] + rotate(self.frame.pose.rotations[:, JOINT["head"]], offsets)
        trunks = self.joints[:, [JOINT[name] for name in ("hips", "spine", "chest", "upperChest")]]
        return np.concatenate([heads[:, None], trunks], axis=1), 0.85 * radii[:, None]

    def touches_people(self, points, margin):
        """For each person."""
        centres, radii = self.bodies
        return (np.linalg.norm(points[:, None, None] - centres, axis=-1) < radii + margin).any(axis=(0, 2))

    def touches_scenery(self, points, margin):
        if self.frame.backdrop:
            return False
        props, boxes, bounds = scenery(self.frame.set)
        marks = places_in_view(self.frame) if self.camera.cleared is None else self.camera.cleared
        reached = np.flatnonzero(holds(bounds, points, margin))
        for prop in reached[~in_the_way(bounds[reached], self.camera, marks)] if len(reached) else ():
            near = np.flatnonzero(holds(boxes[prop], points, margin))
            if any(props[prop][each].distance(points).min() < margin for each in near):
                return True
        return False

    def hides(self, name):
        if name not in self.hidden:
            face = self.eyes[self.rows[name]] - (0, 0.04, 0)
            ray = np.linspace(self.lens, face, int(np.linalg.norm(face - self.lens) / 0.06))
            by_people = np.delete(self.touches_people(ray, 0), self.rows[name]).any()
            self.hidden[name] = by_people or self.touches_scenery(ray, 0)
        return self.hidden[name]

    def shows(self, name):
        return name in self.framed and self.turned(name) < 110 and not self.hides(name)


def inside(place):
    return bool((place > 0).all() and (place < 1).all())


def holds(boxes, points, margin):
    return ((points > boxes[:, None, 0] - margin) & (points < boxes[:, None, 1] + margin)).all(axis=2).any(axis=1)


@cache
def scenery(name):
    props = list(solids_by_prop(load_set(name)))
    boxes = [np.array([each.centre + np.outer((-1, 1), each.extent(np.eye(3))) for each in prop]) for prop in props]
    return (
        props,
        boxes,
        np.array([(each[:, 0].min(axis=0), each[:, 1].max(axis=0)) for each in boxes]).reshape(-1, 2, 3),
    )


def shots_of(pictures):
    """A cut is wherever the lens jumps, or the view changes faster than any pan or zoom."""
    shots = [[pictures[0]]]
    for before, after in pairwise(pictures):
        turn = before.camera.axes()[2] @ after.camera.axes()[2]
        zoom = abs(np.log(before.camera.fov / after.camera.fov))
        if np.linalg.norm(before.lens - after.lens) > 0.05 or turn < np.cos(np.radians(15)) or zoom > 0.05:
            shots.append([])
        shots[-1].append(after)
    return shots


def cuts_of(pictures):
    """The pictures on either side of each cut within a set."""
    pairs = [(before[-1], after[0]) for before, after in pairwise(shots_of(pictures))]
    return [(before, after) for before, after in pairs if before.frame.set_since == after.frame.set_since]


def lines_of(pictures):
    lines = {}
    for picture in pictures:
        for figure in picture.speakers:
            lines.setdefault((figure.name, figure.speech.began, figure.speech.to), []).append(picture)
    return lines


def unestablished_sets(pictures):
    return [each.time for each in pictures if each.time - each.frame.set_since < 1.5 and not each.is_wide]


def unestablished_changes(pictures):
    """Entrances and exits with no wide shot near them."""

    def settled(picture):
        return {each.name for each in picture.frame.figures if not (each.entering or each.leaving)}

    changes = [after.time for before, after in pairwise(pictures) if settled(before) != settled(after)]
    wides = np.array([each.time for each in pictures if each.is_wide])
    return [time for time in changes if np.count_nonzero(np.abs(wides - time) < 3) * STEP < 1.2]


def unseen_speakers(pictures):
    """Lines of two seconds or more in which the speaker's face is not seen for one."""
    long = {line: during for line, during in lines_of(pictures).items() if len(during) * STEP >= 2}
    return [began for (name, began, _), during in long.items() if sum(each.shows(name) for each in during) * STEP < 0.9]


def hidden_speakers(pictures):
    """Someone may pass in front for a moment."""
    hidden = [{f.name for f in each.speakers if f.name in each.framed and each.hides(f.name)} for each in pictures]
    return [each.time for number, each in enumerate(pictures[2:]) if set.intersection(*hidden[number : number + 3])]


def buried_lenses(pictures):
    def is_buried(each):
        in_person = each.touches_people(each.lens[None], 0.15).any()
        return in_person or each.lens[1] < 0.8 or each.touches_scenery(each.lens[None], 0.1)

    return [each.time for each in pictures if is_buried(each)]


def crossed_lines(pictures):
    """Cuts between shots of two who are talking that jump to the other side of the line through them."""
    faults, lines = [], lines_of(pictures)
    for before, after in cuts_of(pictures):
        pair = next(([name, to] for name, began, to in reversed(lines) if began < after.time + 0.45), [None])
        if all(name in before.rows and name in after.rows for name in pair) and {before.subject, after.subject} <= {
            *pair
        }:
            first, second = (after.eyes[after.rows[name]] for name in pair)
            sides = [np.cross(second - first, each.lens - first)[1] for each in (before, after)]
            faults += [after.time] * bool(sides[0] * sides[1] < 0)
    return faults


def jump_cuts(pictures):
    """Cuts after which the picture's main people are seen from within 30 degrees, at much the same size."""
    faults = []
    for before, after in cuts_of(pictures):
        for name in before.framed & after.framed & ({before.subject, after.subject} - {None} or after.framed):
            ways = [(each.lens - each.eyes[each.rows[name]])[::2] for each in (before, after)]
            cosine = ways[0] @ ways[1] / np.linalg.norm(ways, axis=1).prod()
            growth = abs(np.log(after.scales[after.rows[name]] / before.scales[before.rows[name]]))
            faults += [after.time] * bool(cosine > np.cos(np.radians(30)) and growth < np.log(1.4))
    return faults


def bad_compositions(pictures):
    """Shots of one person whose eyes are not a third from the top, or who looks out of the nearer side."""
    faults = []
    for shot in shots_of(pictures):
        alone = [(each, each.rows[each.subject]) for each in shot if each.subject and len(each.framed) < 3]
        if len(alone) > 0.7 * len(shot):
            x, y = np.median([each.at[row] for each, row in alone], axis=0)
            looks = np.median([each.faces[row] @ each.camera.axes()[0] for each, row in alone])
            faults += [shot[0].time] * bool(abs(y - 1 / 3) > 0.08 or (abs(looks) > 0.4 and looks * (x - 0.5) > 0.02))
    return faults


def faces_under_subtitles(pictures):
    def is_low(each, name):
        return name in each.framed and each.project(each.joints[each.rows[name], JOINT["jaw"]])[0][1] > 0.78

    return [each.time for each in pictures if any(is_low(each, figure.name) for figure in each.speakers)]


def bad_lengths(pictures):
    """Flashes, and shots that are held through too much talk."""
    shots = shots_of(pictures)
    return [shot[0].time for shot in shots if len(shot) * STEP < 1.4 or sum(bool(p.speakers) for p in shot) * STEP > 13]


def shakes(pictures):
    """Sudden changes in the speed of a pan, against the picture's height."""
    faults = []
    for shot in shots_of(pictures):
        ways = np.array([each.camera.axes()[2] for each in shot])
        jerks = np.linalg.norm(np.diff(ways, 2, axis=0), axis=1) / np.radians(shot[0].camera.fov)
        faults += [shot[number].time for number in np.flatnonzero(jerks > 0.07)]
    return faults


RULES = (
    unestablished_sets,
    unestablished_changes,
    unseen_speakers,
    hidden_speakers,
    buried_lenses,
    crossed_lines,
    jump_cuts,
    bad_compositions,
    faces_under_subtitles,
    bad_lengths,
    shakes,
)


def broken_rules(pictures):
    return {rule.__name__: [round(time, 1) for time in times] for rule in RULES if (times := rule(pictures))}
