"""Avatars made of boxes, written as other makers' tools would write them."""

import io
import json
import struct

import numpy as np
from PIL import Image

from greenroom.formats.matrices import compose, decompose
from greenroom.motion.body import quaternions as q

# Each joint's parent and its place in a T-pose, in metres. The right side mirrors the left.
_LEFT_AND_CENTRE = {
    "hips": (None, (0, 0.95, 0)),
    "spine": ("hips", (0, 1.05, 0)),
    "chest": ("spine", (0, 1.2, 0)),
    "upperChest": ("chest", (0, 1.32, 0)),
    "neck": ("upperChest", (0, 1.47, 0)),
    "head": ("neck", (0, 1.55, 0)),
    "leftUpperLeg": ("hips", (0.1, 0.9, 0)),
    "leftLowerLeg": ("leftUpperLeg", (0.1, 0.5, 0)),
    "leftFoot": ("leftLowerLeg", (0.1, 0.09, 0)),
    "leftToes": ("leftFoot", (0.1, 0.03, 0.12)),
    "leftShoulder": ("upperChest", (0.04, 1.42, 0)),
    "leftUpperArm": ("leftShoulder", (0.18, 1.42, 0)),
    "leftLowerArm": ("leftUpperArm", (0.45, 1.42, 0)),
    "leftHand": ("leftLowerArm", (0.7, 1.42, 0)),
}
BODY = _LEFT_AND_CENTRE | {
    joint.replace("left", "right"): (parent.replace("left", "right"), (-x, y, z))
    for joint, (parent, (x, y, z)) in _LEFT_AND_CENTRE.items()
    if joint.startswith("left")
}
HEIGHT = 1.8
_TIPS = {"head": (0, 0.22, 0), "leftHand": (0.12, 0, 0), "rightHand": (-0.12, 0, 0)}
_KINDS = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
_CORNERS = np.array([(x, y, z) for x in (0, 1) for y in (0, 1) for z in (0, 1)])
_QUADS = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
_BOX = _QUADS[:, [0, 1, 2, 0, 2, 3]].ravel()


def named(trunk, limbs, left, right):
    """A maker's names, from those of its trunk and limbs and the patterns that give a limb its side."""
    names = dict(zip(BODY, trunk.split(","), strict=False))
    for joint, name in zip(list(_LEFT_AND_CENTRE)[6:], limbs.split(","), strict=True):
        names |= {joint: left.format(name), joint.replace("left", "right"): right.format(name)}
    return names


def png(colour, size=(4, 4), kind="PNG"):
    written = io.BytesIO()
    (colour if isinstance(colour, Image.Image) else Image.new("RGBA", size, colour)).save(written, kind, lossless=True)
    return written.getvalue()


class Model:
    def __init__(self):
        self.json, self.binary = {"asset": {"version": "2.0"}}, b""

    def add(self, kind, **entry):
        self.json.setdefault(kind, []).append(entry)
        return len(self.json[kind]) - 1

    def view(self, data, **more):
        start = len(self.binary)
        self.binary += data + bytes(-len(data) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=start, byteLength=len(data), **more)

    def accessor(self, values, kind="f4", **more):
        values = np.asarray(values).astype(kind).reshape(len(values), -1)
        shape = {"componentType": _KINDS[kind], "count": len(values), "type": _TYPES[values.shape[1]]}
        return self.add("accessors", bufferView=self.view(values.tobytes()), **shape, **more)

    def texture(self, data):
        return self.add("textures", source=self.add("images", bufferView=self.view(data)))

    def document(self, **buffer):
        return self.json | {"buffers": [{"byteLength": len(self.binary), **buffer}]}

    def save(self, path):
        """A .gltf has its buffer beside it."""
        if path.suffix == ".gltf":
            path.with_suffix(".bin").write_bytes(self.binary)
            path.write_text(json.dumps(self.document(uri=path.with_suffix(".bin").name)))
        else:
            path.write_bytes(glb(self.document(), self.binary))
        return path


def glb(document, binary):
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(binary), b"BIN\0") + binary
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


class Rig(Model):
    """Node n is joint n of BODY. Every joint has a rest rotation of its own, as in files from Blender."""

    def __init__(self, names=None, turn=q.IDENTITY, unit=1.0, arms=0.0, skins=1, body=BODY):
        """`arms` is the degrees by which they are lowered. With no `skins`, each box hangs from its bone."""
        super().__init__()
        self.joints, self._turn, self._unit = list(body), turn, unit
        rolls = q.unit(np.random.default_rng(1).normal(size=(len(body), 4)))
        self._world, boxes = {}, []
        for number, (joint, (parent, place)) in enumerate(body.items()):
            below = [each for above, each in body.values() if above == joint]
            ends = np.array([place, below[0] if below else np.add(place, _TIPS.get(joint, (0, 0, 0.04)))], float)
            girth = (0.12, 0.03, 0.09) if number < 4 or joint == "head" else 0.03
            low, high = ends.min(0) - girth, ends.max(0) + girth
            points = np.vstack([place, low + _CORNERS * (high - low)])
            if joint.endswith(("Arm", "Hand")):
                shoulder = np.array(body[joint[: 4 + joint.startswith("r")] + "UpperArm"][1])
                lowered = q.about(q.Z, -np.radians(arms) * np.sign(shoulder[0]))
                points = shoulder + q.rotate(lowered, points - shoulder)
            points = self.in_file(points)
            self._world[joint] = compose(points[0], rolls[number], np.ones(3))
            local = np.linalg.inv(self._world[parent]) @ self._world[joint] if parent else self._world[joint]
            self.add("nodes", matrix=local.T.ravel().tolist(), **({"name": names[joint]} if names else {}))
            if parent:
                self.json["nodes"][self.joints.index(parent)].setdefault("children", []).append(number)
            boxes.append(points[1:])
        for skin in range(skins):
            self._skin(list(range(len(body)))[:: -1 if skin else 1], dict(list(enumerate(boxes))[skin::skins]))
        for joint, box in zip(self.joints, [] if skins else boxes, strict=False):
            self.hang(joint, box, _BOX)

    def in_file(self, points):
        return q.rotate(self._turn, np.asarray(points, float)) / self._unit

    def turned(self, joint, turn):
        """The node's rotation after a turn about the file's axes."""
        node = self.json["nodes"][self.joints.index(joint)]
        local, world = decompose(np.array([np.reshape(node["matrix"], (4, 4)).T, self._world[joint]]))[1]
        return q.multiply(q.multiply(local, q.inverse(world)), q.multiply(turn, world))

    def hang(self, joint, points, corners, name=None, attributes=(), **primitive):
        """An unskinned mesh on a bone. Gives its node."""
        local = (np.linalg.inv(self._world[joint]) @ np.column_stack([points, np.ones(len(points))]).T).T[:, :3]
        primitive |= {"attributes": {"POSITION": self.accessor(local), **dict(attributes)}}
        mesh = self.add("meshes", primitives=[primitive | {"indices": self.accessor(corners, "u2")}])
        node = self.add("nodes", mesh=mesh, **({"name": name} if name else {}))
        self.json["nodes"][self.joints.index(joint)].setdefault("children", []).append(node)
        return node

    def panel(self, x, material, name=None, backwards=False, z=0.3, **attributes):
        """A square of 0.2 m in front of the head, whose texture is upright."""
        corners = np.array([(0, 0), (0, 1), (1, 1), (1, 0)])
        points = self.in_file(np.column_stack([x - 0.1 + 0.2 * corners[:, 0], 1.75 - 0.2 * corners[:, 1], [z] * 4]))
        order = [0, 1, 2, 0, 2, 3][:: -1 if backwards else 1]
        attributes |= {"TEXCOORD_0": self.accessor(corners)}
        return self.hang("head", points, order, name, attributes, material=self.add("materials", **material))

    def shapes(self, *names):
        """Shape n pushes one corner of the head forward by n + 1 cm. Each is stored only sparsely."""
        mesh = self.json["meshes"][0]
        corner = {"bufferView": self.view(struct.pack("<H", 8 * self.joints.index("head"))), "componentType": 5123}
        targets = mesh["primitives"][0]["targets"] = []
        for number in range(len(names)):
            values = {"bufferView": self.view(self.in_file([0, 0, 0.01 * (number + 1)]).astype("f4").tobytes())}
            shape = {"componentType": 5126, "count": 8 * len(self.joints), "type": "VEC3"}
            sparse = {"count": 1, "indices": corner, "values": values}
            targets.append({"POSITION": self.add("accessors", **shape, sparse=sparse)})
        mesh["extras"] = {"targetNames": list(names)}
        return self

    def vrm(self, expressions=(), **more):
        bones = {joint: {"node": node} for node, joint in enumerate(self.joints)}
        vrm = {"specVersion": "1.0", "humanoid": {"humanBones": bones}, "expressions": {"preset": dict(expressions)}}
        self.json["extensions"] = {"VRMC_vrm": vrm | more}
        return self

    def old_vrm(self, groups=(), **more):
        bones = [{"bone": joint, "node": node} for node, joint in enumerate(self.joints)]
        vrm = {"humanoid": {"humanBones": bones}, "blendShapeMaster": {"blendShapeGroups": list(groups)}}
        self.json["extensions"] = {"VRM": vrm | more}
        return self

    def bind(self, shape, **rules):
        """A VRM 1.0 expression."""
        return {"morphTargetBinds": [{"node": len(self.joints), "index": shape, "weight": 1}], **rules}

    def _skin(self, order, boxes):
        unbind = [np.linalg.inv(self._world[self.joints[joint]]).T.ravel() for joint in order]
        slots = np.repeat([(order.index(joint), 0, 0, 0) for joint in boxes], 8, axis=0)
        attributes = {
            "POSITION": self.accessor(np.concatenate(list(boxes.values()))),
            "JOINTS_0": self.accessor(slots, "u1"),
            "WEIGHTS_0": self.accessor([(255, 0, 0, 0)] * len(slots), "u1", normalized=True),
        }
        corners = self.accessor((_BOX + 8 * np.arange(len(boxes))[:, None]).ravel(), "u2")
        mesh = self.add("meshes", name="body", primitives=[{"attributes": attributes, "indices": corners}])
        skin = self.add("skins", joints=order, inverseBindMatrices=self.accessor(unbind))
        self.add("nodes", mesh=mesh, skin=skin, translation=[5, 0, 0])  # A skinned mesh ignores its node's place.


def skinned(model, positions, rotations):
    """Every vertex of an `AvatarModel` in a pose of the rig, worked out apart from the shader."""
    turns, found = q.multiply(rotations, q.inverse(model.bind_rotations)), []
    for mesh in (piece.mesh for piece in model.pieces):
        joints = mesh["joints"].astype(int)
        moved = positions[joints] + q.rotate(turns[joints], mesh["position"][:, None] - model.bind_positions[joints])
        found.append((moved * mesh["weights"][..., None]).sum(1))
    return np.concatenate(found)
