"""A skeleton as a file gives it, and the walks along it that finding a humanoid needs."""

import math
from collections.abc import Sequence

import numpy as np

from greenroom.base.arrays import Bools, Floats, Ints

Found = dict[str, int]  # from the rig's joint to a bone's index


class Bones:
    """A skeleton as a file gives it, with the walks along it that finding a humanoid needs.

    `positions` (n, 3) are at rest, in the file's world space and units. `parents` has -1 for a root, and no cycle.

    `usable` marks what may be a joint, leaving out meshes and the like. `flesh` (n, 3) is the centre of the vertices
    that each bone moves, or NaN where it moves none.
    """

    def __init__(
        self,
        names: Sequence[str],
        parents: Ints,
        positions: Floats,
        usable: Bools | None = None,
        flesh: Floats | None = None,
    ) -> None:
        self.names, self.positions, self.flesh = tuple(names), np.asarray(positions, float), flesh
        self.parents: list[int] = np.asarray(parents).tolist()
        self.usable = np.ones(len(names), bool) if usable is None else usable
        self.children: list[list[int]] = [[] for _ in names]
        for bone, parent in enumerate(self.parents):
            if parent >= 0:
                self.children[parent].append(bone)
        self.order = [bone for bone, parent in enumerate(self.parents) if parent < 0]
        self.depths = [0] * len(names)
        for bone in self.order:  # It grows as it is read.
            self.order += self.children[bone]
            for child in self.children[bone]:
                self.depths[child] = self.depths[bone] + 1
        self.reach = np.zeros(len(names))  # (n,), the length of the longest chain below each bone
        self._onward = [-1] * len(names)
        for bone in reversed(self.order):
            self.children[bone] = [each for each in self.children[bone] if self.usable[each] or self.children[each]]
            for child in self.children[bone]:
                length = self.reach[child] + self.distance(bone, child)
                if length >= self.reach[bone]:
                    self.reach[bone], self._onward[bone] = length, child

    def label(self, bone: int) -> str:
        return self.names[bone] or f"node {bone}"

    def distance(self, a: int, b: int) -> float:
        return math.dist(self.positions[a], self.positions[b])

    def lineage(self, bone: int) -> list[int]:
        """From the root down to the bone."""
        line = [bone]
        while self.parents[line[-1]] >= 0:
            line.append(self.parents[line[-1]])
        return line[::-1]

    def fork(self, *bones: int) -> int:
        """The last bone that all hang from, or -1."""
        shared = [line[0] for line in zip(*map(self.lineage, bones), strict=False) if len(set(line)) == 1]
        return shared[-1] if shared else -1

    def between(self, upper: int, lower: int) -> list[int]:
        """Those on the way down from one to the other, without either; none if there is no way."""
        line = self.lineage(lower)
        return line[line.index(upper) + 1 : -1] if upper in line else []

    def chain(self, bone: int) -> list[int]:
        """The bone and the longest chain below it."""
        line = [bone]
        while self._onward[line[-1]] >= 0:
            line.append(self._onward[line[-1]])
        return line

    def pointing(self, bone: int) -> Floats:
        """From a bone to the end of its chain, or else to its flesh; zero with neither."""
        end = self.positions[self.chain(bone)[-1]]
        if not self.reach[bone] and self.flesh is not None and np.isfinite(self.flesh[bone]).all():
            end = self.flesh[bone]
        return np.asarray(end - self.positions[bone])
