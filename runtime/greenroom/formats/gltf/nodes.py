"""A file's nodes as arrays, in their rest pose."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from greenroom.base import limits
from greenroom.base.arrays import Floats, Ints
from greenroom.base.errors import GreenroomError
from greenroom.formats.gltf.schema import Node
from greenroom.formats.matrices import compose, decompose
from greenroom.motion.body import quaternions as q

_LARGEST = 1e15


@dataclass(frozen=True, slots=True, eq=False)
class Nodes:
    """The names, hierarchy and rest transforms of a glTF file's nodes, in the file's own units."""

    names: tuple[str, ...]  # empty where a node has none
    parents: Ints  # (n,), -1 for a root
    order: Ints  # (n,), parents before their children
    translations: Floats  # (n, 3), against the parent, as are the next two
    rotations: Floats  # (n, 4)
    scales: Floats  # (n, 3)
    world: Floats  # (n, 4, 4), for column vectors

    @classmethod
    def of(cls, nodes: Sequence[Node]) -> "Nodes":
        parents, levels = _tree(nodes)
        translations = np.array([node.translation for node in nodes], float).reshape(-1, 3)
        rotations = q.unit(np.array([node.rotation for node in nodes], float).reshape(-1, 4))
        rotations[q.length(rotations) < 0.5] = q.IDENTITY
        scales = np.array([node.scale for node in nodes], float).reshape(-1, 3)
        world = compose(translations, rotations, scales)
        if rows := [row for row, node in enumerate(nodes) if node.matrix]:
            world[rows, :3] = np.array([nodes[row].matrix for row in rows]).reshape(-1, 4, 4).mT[:, :3]
            translations[rows], rotations[rows], scales[rows] = decompose(world[rows])
        for level in levels[1:]:
            world[level] = world[parents[level]] @ world[level]
            if np.abs(world[level]).max() > _LARGEST:
                raise GreenroomError(f"nodes[{level[0]}]: is scaled beyond any size; apply the scales and export again")
        order = np.array([row for level in levels for row in level], int)
        return cls(tuple(node.name or "" for node in nodes), parents, order, translations, rotations, scales, world)


def _tree(nodes: Sequence[Node]) -> tuple[Ints, list[list[int]]]:
    parents = np.full(len(nodes), -1)
    for row, node in enumerate(nodes):
        for child in node.children:
            if child >= len(nodes):
                raise GreenroomError(f"nodes[{row}]: its child {child} is out of range; export the file again")
            if parents[child] >= 0:
                raise GreenroomError(f"nodes[{child}]: has two parents, or is in a cycle; export the file again")
            parents[child] = row
    levels = [np.flatnonzero(parents < 0).tolist()]
    while below := [child for row in levels[-1] for child in nodes[row].children]:
        levels.append(below)
        if len(levels) > limits.GLTF_DEPTH:
            raise GreenroomError(f"its nodes are nested over {limits.GLTF_DEPTH} deep; export a simpler skeleton")
    if unreached := set(range(len(nodes))).difference(*levels):
        raise GreenroomError(f"nodes[{min(unreached)}]: hangs from a cycle of nodes; export the file again")
    return parents, levels
