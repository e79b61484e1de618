"""The places from which a shot of one person, or of several, might be taken."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import asin, atan2, cos, degrees, dist, radians, sin

import numpy as np

from greenroom.base.arrays import NOBODY, Floats
from greenroom.stage.cameras.film.setups import EYE_LINE, Kind, Point, Setup, Tightness, aimed

# The least height and width of the picture at its subject, and the distance of the lens, in radii of the head.
_FRAMES = {
    Tightness.FULL: (11.5, 6.8, 21.0),
    Tightness.MEDIUM: (7.4, 5.3, 14.0),
    Tightness.MEDIUM_CLOSE: (4.7, 3.38, 11.0),
    Tightness.CLOSE: (3.6, 2.7, 8.5),
}
_OFF_LINE, _BEST_OFF_LINE, _BEST_WHEN_ALONE = (14, 26, 38, 52, 68, 85), 28.0, 16.0  # degrees
_PER_DEGREE = 0.004
_NEARER = 0.62  # A lens may come closer, to be in front of someone or inside the room.
# Shares of the distance and of the looking room, with their bias. Less room may leave out half a neighbour.
_ADJUSTMENTS = (1.0, 1.0, 0.0), (_NEARER, 1.0, 0.12), (1.0, 0.35, 0.07)
_LOOKING_ROOM, _MOST_LOOKING_ROOM = 0.26, 0.42  # of half the width, and at most in halves of the height
_TOWARD_PARTNERS_HEIGHT, _STEEPEST = 0.4, 0.16  # The second is a slope.
_LOWEST_LENS = 0.95  # metres, which clears tables and chairs
_OVER_APART = 0.55, 2.8  # metres between two people
_SHOULDER_APART, _WIDEST_OVER = 0.8, 0.64  # of half the width, between the two; and a sine, off the line
_SHOULDER_SPREADS, _SHOULDER_SIZES = (1.0, 0.82, 1.2), (1.6, 2.0)  # The second is its scale against the subject's.

_SLOPE, _WIDEST_SLOPE = 0.27, 0.5  # across the picture's shorter side
_SIDES, _TOP = 0.94, 0.92  # of the picture's halves, that people may fill
_FEET, _WAISTS, _ABOVE_MIDDLE = -0.86, -1.0, 0.02
_WIDE_YAWS, _WIDE_PITCHES = (0, -14, 14, -30, 30, -48, 48, -66, 66), (5.0, 13.0, 24.0)
_STEEP = 8.0  # degrees of pitch, beyond which a wide shot soon looks like surveillance
_GROUP_SWINGS, _GROUP_PITCHES = (0, -16, 16, -34, 34, -52, 52), (2.0, 11.0)
_BESIDE_WIDE, _BESIDE_GROUP, _DOWN_TO_WAIST, _ABOVE_EYES = 2.3, 1.7, 3.9, 1.4  # radii of the head


@dataclass(frozen=True, slots=True)
class Mark:
    """Where someone is, on the whole, while a setup is meant to be in use."""

    who: int
    eyes: Point
    radius: float
    yaw: float  # of the face, in radians


def singles(subject: Mark, partner: Mark | None, tightness: Tightness, aspect: float) -> Iterator[Setup]:
    height, distance = _frame(subject, tightness, aspect)
    best = _BEST_OFF_LINE if partner else _BEST_WHEN_ALONE
    for side, angle, (share, room, extra) in product((-1, 1), _OFF_LINE, _ADJUSTMENTS):
        bias = _PER_DEGREE * abs(angle - best) + extra
        room *= 1.0 if partner else min(angle / _BEST_OFF_LINE, 1.0) ** 2
        yield _lone(
            Kind.SINGLE, tightness, subject, partner, side * angle, distance * share, height, aspect, bias, room
        )


def overs(subject: Mark, partner: Mark, tightness: Tightness, aspect: float) -> Iterator[Setup]:
    """The partner's head is at the edge of the picture, and clear of the subject's face."""
    apart = dist(subject.eyes[::2], partner.eyes[::2])
    if not _OVER_APART[0] < apart < _OVER_APART[1]:
        return
    height, nearest = _frame(subject, tightness, aspect)
    half_width = height * aspect / 2
    for side, spread, size in product((-1, 1), _SHOULDER_SPREADS, _SHOULDER_SIZES):
        distance = max(apart * size / (size - 1), nearest * (_NEARER if size > _SHOULDER_SIZES[0] else 1))
        size = distance / (distance - 0.9 * apart)
        beside = max(
            _SHOULDER_APART * half_width * spread, (subject.radius + size * partner.radius) * max(spread, 0.92)
        )
        angle = degrees(asin(min(beside / size / apart, _WIDEST_OVER)))
        bias = 0.3 * abs(spread - 1) + _PER_DEGREE * max(angle - _BEST_OFF_LINE, 0) + 0.1 * abs(size - 1.6)
        yield _lone(Kind.OVER, tightness, subject, partner, side * angle, distance, height, aspect, bias, 1.0)


def groups(marks: list[Mark], aspect: float) -> list[Setup]:
    """From either side of the line along which they are spread."""
    first, second = max(product(marks, marks), key=lambda two: dist(two[0].eyes, two[1].eyes))
    across = degrees(atan2(second.eyes[0] - first.eyes[0], second.eyes[2] - first.eyes[2])) + 90
    trials = [
        (across + side + swing, pitch, _PER_DEGREE * (abs(swing) + 2 * pitch))
        for side, swing, pitch in product((0, 180), _GROUP_SWINGS, _GROUP_PITCHES)
    ]
    return _fitted(Kind.GROUP, marks, trials, aspect)


def wides(marks: list[Mark], aspect: float) -> list[Setup]:
    """`marks` may hold several for someone who walks."""
    trials = [
        (yaw, pitch, _PER_DEGREE * (abs(yaw) / 2 + pitch**2 / _STEEP))
        for yaw, pitch in product(_WIDE_YAWS, _WIDE_PITCHES)
    ]
    return _fitted(Kind.WIDE, marks, trials, aspect)


def _frame(subject: Mark, tightness: Tightness, aspect: float) -> tuple[float, float]:
    """The picture's height at the subject, and the usual distance, in metres."""
    height, width, distance = _FRAMES[tightness]
    least = 1.35 * subject.eyes[1] if tightness == Tightness.FULL else 0.0
    return max(max(height, width / aspect) * subject.radius, least), distance * subject.radius


def _lone(
    kind: Kind,
    tightness: Tightness,
    subject: Mark,
    partner: Mark | None,
    off_line: float,
    distance: float,
    height: float,
    aspect: float,
    bias: float,
    room: float,
) -> Setup:
    x, y, z = subject.eyes
    yaw = (atan2(partner.eyes[0] - x, partner.eyes[2] - z) if partner else subject.yaw) + radians(off_line)
    # The lens leans toward the partner's point of view, so a child is seen from above and looks up to an adult.
    rise = (partner.eyes[1] - y) * (1.0 if kind == Kind.OVER else _TOWARD_PARTNERS_HEIGHT) if partner else 0.0
    rise = min(max(rise, -_STEEPEST * distance), _STEEPEST * distance)
    lens = x + distance * sin(yaw), max(y + rise, _LOWEST_LENS), z + distance * cos(yaw)
    # From round to their left they look to the picture's left, so they belong on its right.
    spot = (1 if off_line > 0 else -1) * room * min(_LOOKING_ROOM * aspect * min(aspect, 1), _MOST_LOOKING_ROOM)
    slope, other = height / 2 / distance, partner.who if partner else NOBODY
    return Setup(kind, tightness, (subject.who,), lens, slope, subject.eyes, (spot, EYE_LINE), bias, other, off_line)


def _fitted(kind: Kind, marks: list[Mark], trials: Sequence[tuple[float, float, float]], aspect: float) -> list[Setup]:
    """For each yaw, pitch and bias, the tightest pictures that hold everyone, with the highest eyes on the eye line."""
    is_wide = kind == Kind.WIDE
    eyes, radii = np.array([each.eyes for each in marks]), np.array([each.radius for each in marks])
    lowest = eyes * (1, 0, 1) if is_wide else eyes - np.outer(radii, (0, _DOWN_TO_WAIST, 0))
    points = np.stack([eyes, eyes + np.outer(radii, (0, _ABOVE_EYES, 0)), lowest])
    beside, bottom = radii * (_BESIDE_WIDE if is_wide and aspect > 1 else _BESIDE_GROUP), _FEET if is_wide else _WAISTS
    centre = (eyes.min(axis=0) + eyes.max(axis=0)) / 2
    yaws, pitches, biases = np.array(trials).T
    yaws, pitches = np.radians(yaws), np.radians(pitches)
    backs = np.column_stack([np.sin(yaws) * np.cos(pitches), np.sin(pitches), np.cos(yaws) * np.cos(pitches)])

    def fit(lenses: Floats) -> tuple[Floats, Floats, Floats]:
        ways, slopes, spots = centre - lenses, np.zeros(len(lenses)), np.zeros(len(lenses))
        for _ in range(3):  # Each aim changes the perspective a little.
            axes = aimed(ways, np.outer(slopes * spots, (0, 1)))
            x, y, depth = ((points - lenses[:, None, None]) @ axes[:, None].swapaxes(-1, -2)).transpose(3, 0, 1, 2)
            depth = np.maximum(depth, 0.1)
            left, right = ((x - beside) / depth).min(axis=(1, 2)), ((x + beside) / depth).max(axis=(1, 2))
            level, top, low = (y / depth)[:, 0].max(axis=1), (y / depth)[:, 1].max(axis=1), (y / depth).min(axis=(1, 2))
            tall = np.maximum((top - level) / (_TOP - EYE_LINE), (level - low) / (EYE_LINE - bottom))
            slopes = np.maximum((right - left) / 2 / (_SIDES * aspect), tall)
            # Small figures in a tall picture come down toward its middle, or half of it would be floor.
            spots = np.minimum(_ABOVE_MIDDLE + (level - low) / slopes / 2, EYE_LINE)
            ways = axes[:, 2] + axes[:, 0] * ((left + right) / 2)[:, None] + axes[:, 1] * level[:, None]
        reach = np.linalg.norm(centre - lenses, axis=1) / np.linalg.norm(ways, axis=1)
        return lenses + ways * reach[:, None], slopes, spots

    far = 10 * (float(np.ptp(eyes, axis=0).max()) + 1)
    nearest = ((eyes - centre) @ backs.T).max(axis=0)
    distances = far * fit(centre + backs * far)[1] * min(aspect, 1) / _SLOPE
    lenses = np.vstack([centre + backs * (nearest / 2 + distances * share)[:, None] for share in (1, _NEARER)])
    lenses[:, 1] = np.maximum(lenses[:, 1], _LOWEST_LENS)
    anchors, slopes, spots = fit(lenses)
    biases = np.tile(biases, 2) + np.interp(slopes * min(aspect, 1), (_SLOPE, _WIDEST_SLOPE, 1), (0, 0.15, 3))
    subjects = () if is_wide else tuple(each.who for each in marks)
    tightness = Tightness.FULL if is_wide else Tightness.MEDIUM
    columns = (each.tolist() for each in (lenses, slopes, anchors, spots, biases))
    return [
        Setup(kind, tightness, subjects, tuple(lens), slope, tuple(anchor), (0.0, spot), bias)
        for lens, slope, anchor, spot, bias in zip(*columns, strict=True)
    ]
