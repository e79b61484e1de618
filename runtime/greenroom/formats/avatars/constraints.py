"""VRM 1.0's node constraints, by which the skin of a shoulder or a sleeve follows a limb that it does not hang from."""

from greenroom.base.schema import at_field
from greenroom.formats.gltf.reader import Gltf, item
from greenroom.formats.gltf.schema import Index, Part, Real

_MOSTLY = 0.5


class _Source(Part):
    source: Index | None = None  # Exporters leave it out of one that was never set up.
    weight: Real = 1


class _Kinds(Part):
    """A roll only spreads a twist along the bone that it hangs from, and is done without."""

    aim: _Source | None = None
    rotation: _Source | None = None


class _Constraint(Part):
    constraint: _Kinds = _Kinds()


def leaders(gltf: Gltf) -> dict[int, int]:
    """From each constrained node to the node that it turns with. To aim at an elbow is to turn with the upper arm."""
    found = {}
    for number, node in enumerate(gltf.document.nodes):
        given = at_field(("nodes", number), node.extension, "VRMC_node_constraint", _Constraint)
        use = given and (given.constraint.aim or given.constraint.rotation)
        if given and use and use.source is not None and use.weight > _MOSTLY:
            at_field(("nodes", number), item, gltf.document.nodes, use.source, "node")
            found[number] = int(gltf.nodes.parents[use.source]) if given.constraint.aim else use.source
    return {node: leader for node, leader in found.items() if leader >= 0}
