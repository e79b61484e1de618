"""A drawn face as one mesh with morph targets, and the weights that take it through a performance.

Named targets give animators something to work with. Lids and lips do not add up in straight lines, so what those leave
over is shared among more targets, which are the principal components of this performance's own faces.
"""

import numpy as np
from scipy import interpolate, ndimage

from greenroom.base.arrays import AnyArray, Floats, Ints
from greenroom.content.animation.faces import FACE_CHANNELS, Expression, faces
from greenroom.formats.writing.bodies import rigid
from greenroom.formats.writing.drawn_face import bands
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.face_signals import vrm_weights
from greenroom.motion.body.rig import JOINT

_ROWS = np.linspace(0, 1, 5)[:, None]
_LIFT, _LAYER = 0.0009, 0.00035
_THINNEST = 0.00001  # Blender loses the normals of triangles with no area, and would draw hidden teeth black.
_REACH, _CELLS = 0.135, 136  # of the map of the face's depth
_DETAILS, _SAMPLES, _CHUNK = 32, 360, 500
_EMOTIONS = {"happy": "joy", "angry": "anger", "sad": "sadness", "surprised": "surprise"}
_VOWELS = ("aa", "ih", "ou", "ee", "oh")


class FaceMorphs:
    """Builds a mesh of a generated character's eyes, brows and mouth, and morph targets that animate it."""

    def __init__(self, head: Floats, look: dict[str, Floats], skin: Floats) -> None:
        """`head` is its vertices in the bind pose, and `look` is from `look_uniforms`."""
        self._look, self._skin = look, skin
        self._centre, self._size = look["head_frame"][:3], look["head_frame"][3]
        points = (head - self._centre) / self._size
        front, axis = points[points[:, 2] > 0], np.linspace(-_REACH, _REACH, _CELLS)
        grid = np.stack(np.meshgrid(axis, axis, indexing="ij"), -1)
        # (_CELLS, _CELLS), the z of the face at each x and y
        self._depth = interpolate.griddata(front[:, :2], front[:, 2], grid, fill_value=0.0)
        self._neutral = self._points(np.zeros((1, len(FACE_CHANNELS))))[0]  # (vertices, 3), metres

    def mesh(self) -> dict[str, AnyArray]:
        parts = bands(np.zeros((1, len(FACE_CHANNELS))), self._look, self._skin)
        count = len(self._neutral)
        grid = np.arange(count).reshape(len(parts), len(_ROWS), -1)
        for numbers, band in zip(grid, parts, strict=True):
            if band.x.flat[0] > band.x.flat[-1]:  # So that it faces the front.
                numbers[:] = numbers[:, ::-1].copy()
        a, b, c, d = grid[:, :-1, :-1], grid[:, :-1, 1:], grid[:, 1:, 1:], grid[:, 1:, :-1]
        return {
            "position": self._neutral,
            "normal": q.unit(q.unit(self._neutral - self._centre) + 0.5 * q.Z),
            "colour": np.repeat([band.colour for band in parts], count // len(parts), axis=0),
            **rigid(JOINT["head"], count),
            "triangles": np.stack([a, b, c, a, c, d], -1).reshape(-1, 3),
        }

    def fit(self, performed: Floats) -> tuple[Floats, dict[str, Floats]]:
        """The targets, (targets, vertices, 3), and each one's weights by name, (frames,)."""
        named = {name: faces().emotions[label] for name, label in _EMOTIONS.items()}
        named |= {vowel: faces().visemes[vowel] for vowel in _VOWELS} | {"blink": Expression(blink=1)}
        targets = self._shifts(np.array([[value for _, value in each] for each in named.values()]))
        weights = np.stack([vrm_weights(performed)[name] for name in named], 1)

        def left_over(frames: Ints | slice) -> Floats:
            return np.asarray(self._shifts(performed[frames]) - weights[frames] @ targets)

        spread = np.linspace(0, len(performed) - 1, _SAMPLES).astype(int)
        blinks = np.argsort(performed[:, FACE_CHANNELS.index("blink")])[-_SAMPLES // 4 :]
        sample = left_over(np.unique(np.concatenate([spread, blinks, performed.argmax(0), performed.argmin(0)])))
        details = np.linalg.svd(sample, full_matrices=False)[2][:_DETAILS]
        chunks = (slice(start, start + _CHUNK) for start in range(0, len(performed), _CHUNK))
        shares = np.concatenate([left_over(chunk) @ details.T for chunk in chunks])
        most = np.abs(shares).max(0) + 1e-9
        names = [*named, *(f"detail {number}" for number in range(1, len(details) + 1))]
        every = np.concatenate([targets, details * most[:, None]]).reshape(len(names), -1, 3)
        return every, dict(zip(names, np.hstack([weights, shares / most]).T, strict=True))

    def _shifts(self, performed: Floats) -> Floats:
        return np.asarray((self._points(performed) - self._neutral).reshape(len(performed), -1))

    def _points(self, performed: Floats) -> Floats:
        """(frames, vertices, 3)"""
        parts = []
        for band in bands(performed, self._look, self._skin):
            y = band.bottom[:, None] + np.maximum(band.top - band.bottom, _THINNEST)[:, None] * _ROWS
            x = np.broadcast_to(band.x[..., None, :], y.shape)
            cells = (np.stack([x, y]) + _REACH) * ((_CELLS - 1) / (2 * _REACH))
            z = ndimage.map_coordinates(self._depth, cells, order=1, mode="nearest") + _LIFT + _LAYER * band.layer
            parts.append(np.stack([x, y, z], -1).reshape(len(performed), -1, 3))
        return np.asarray(self._centre + self._size * np.concatenate(parts, 1))
