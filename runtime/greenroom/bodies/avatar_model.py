"""An imported avatar as the shaders need it, and its archive. static/viewer/webgl/avatar.js draws the same numbers."""

import json
import zipfile
from dataclasses import dataclass, replace
from io import BytesIO
from typing import Any, Literal

import numpy as np

from greenroom.base.arrays import AnyArray, Floats, Ints
from greenroom.content.appearance.avatar_files import archive_of
from greenroom.content.appearance.avatars import ImportedLook
from greenroom.motion.body.face_signals import signal_weights

EXPRESSION_VECTORS = 16  # of four weights each
MORPH_WIDTH = 1024  # texels in a row of the morph texture

# The rows of a material, each a vec4 that avatar_material.glsl describes.
MATERIAL_ROWS = 6
TINT, PLACE, TURN, SHADE, GLOW, STYLE = range(MATERIAL_ROWS)
TOON_ROWS = 11  # A toon material has more.
RAMP, RIM, MATCAP, OUTLINE, WIDTH = range(MATERIAL_ROWS, TOON_ROWS)
LIT, UNLIT, TOON = range(3)

# The shaders' names for the textures that only a toon material has.
TOON_SAMPLERS = ("shade_picture", "shift_picture", "rim_picture", "width_picture", "matcap_picture")

Pass = Literal["solid", "outline", "sheer"]


@dataclass(frozen=True, slots=True, eq=False)
class Picture:
    """One of an avatar's textures, with how it is sampled."""

    data: bytes  # PNG or JPEG
    wrap: tuple[int, int]  # OpenGL's numbers, as glTF gives them
    smooth: bool


@dataclass(frozen=True, slots=True, eq=False)
class Piece:
    """The part of an avatar that is drawn with one material."""

    name: str
    # (vertices, width) each: position, normal, colour, uv, joints (the rig's), weights, morphs (its first entry in
    # the morph table, and how many), spring_joints and spring_weights. Also triangles, (triangles, 3).
    mesh: dict[str, AnyArray]
    few_triangles: Ints  # (triangles, 3), fewer of them over the same vertices, for a machine with no graphics card
    material: Floats  # (rows, 4), with MATERIAL_ROWS or TOON_ROWS
    changes: Floats  # (expressions, rows, 4), added at each expression's full weight
    samplers: dict[str, int]  # the numbers of the pictures that it has, by the shaders' names for them
    blended: bool
    double_sided: bool

    @property
    def picture(self) -> int:
        """-1 for none."""
        return self.samplers.get("picture", -1)

    @property
    def glow_picture(self) -> int:
        return self.samplers.get("glow_picture", -1)

    @property
    def toon(self) -> bool:
        return bool(self.material[STYLE, 0] == TOON)

    def passes(self) -> dict[Pass, tuple[str, ...]]:
        """Each time that it is drawn, with the defines that leave out of the shaders what it does not use."""
        defines = (
            f"EXPRESSION_VECTORS {EXPRESSION_VECTORS}",
            f"MORPH_WIDTH {MORPH_WIDTH}",
            f"MATERIAL_ROWS {len(self.material)}",
            *["OPAQUE"] * bool(self.material[TURN, 2] < 0),
            *["TOON"] * self.toon,
            *["SHADE_IS_PICTURE"] * (self.samplers.get("shade_picture") == self.picture),
            *(name.upper() for name in TOON_SAMPLERS if name in self.samplers),
        )
        passes: dict[Pass, tuple[str, ...]] = {"solid": defines}
        if self.toon and self.material[WIDTH, :2].any():
            passes["outline"] = (*defines, "OUTLINE")
        if self.blended:
            passes["sheer"] = (*defines, "SHEER")
        return passes

    def scaled(self, height: float) -> "Piece":
        material = self.material.copy()
        if self.toon:
            material[WIDTH, 0] *= height
        return replace(self, mesh=self.mesh | {"position": self.mesh["position"] * height}, material=material)

    def lightened(self) -> "Piece":
        used, corners = np.unique(self.few_triangles, return_inverse=True)
        triangles = corners.reshape(-1, 3).astype(np.uint32)
        vertices = {name: values[used] for name, values in self.mesh.items() if name != "triangles"}
        return replace(self, mesh=vertices | {"triangles": triangles}, few_triangles=triangles)

    def material_at(self, expressions: Floats) -> Floats:
        return np.asarray(self.material + np.tensordot(expressions, self.changes, 1))


@dataclass(frozen=True, slots=True, eq=False)
class FaceRig:
    """The rules that turn our face channels into the weights of an avatar's own expressions."""

    names: tuple[str, ...]
    signals: Floats  # (expressions, 2, 2 * face channels), from motion.body.face_signals.signal_matrices
    binary: Floats  # (expressions,), 1 where it is either on or off
    blends: Floats  # (expressions, expressions), 0..1: how far the column's weight takes away the row's
    blocks: Floats  # (expressions, expressions), 0 or 1: whether any weight of the column takes away all of the row's

    def weights(self, face: Floats) -> Floats:
        """(expressions,) from (face channels,), by VRM 1.0's rules for isBinary and overrides."""
        wanted = signal_weights(self.signals, face)
        shown = np.where(self.binary, wanted > 0.5, wanted)
        overridden = np.minimum(self.blends @ shown + self.blocks @ (shown > 0.01), 1)
        return np.asarray(shown * np.where(self.binary, overridden < 0.01, 1 - overridden))


@dataclass(frozen=True, slots=True, eq=False)
class AvatarModel:
    """An imported avatar on our rig: its meshes, textures and face. As converted, its height is the unit of length."""

    bind_positions: Floats  # (joints, 3), in the pose that the meshes are in
    bind_rotations: Floats  # (joints, 4)
    pieces: tuple[Piece, ...]
    pictures: tuple[Picture, ...]
    morphs: Floats  # (entries, 2, 4): a shift and its expression's number, then the change of normal
    face: FaceRig

    def scaled(self, height: float) -> "AvatarModel":
        morphs = self.morphs.copy()
        morphs[:, 0, :3] *= height
        pieces = (each.scaled(height) for each in self.pieces)
        return replace(self, bind_positions=self.bind_positions * height, pieces=tuple(pieces), morphs=morphs)

    def morph_texels(self) -> Floats:
        """(rows, MORPH_WIDTH, 4)."""
        texels = np.zeros((2 * len(self.morphs) // MORPH_WIDTH + 1, MORPH_WIDTH, 4), np.float32)
        texels.reshape(-1, 2, 4)[: len(self.morphs)] = self.morphs
        return texels


_CLASSES: dict[str, Any] = {each.__name__: each for each in (AvatarModel, FaceRig, Piece, Picture)}


def load_avatar(look: ImportedLook, light: bool = False) -> AvatarModel:
    """In metres. It may take seconds, and raises if the file is needed again and has changed."""
    model = read_model(zipfile.ZipFile(BytesIO(archive_of(look.avatar)))).scaled(look.height or 1)
    return replace(model, pieces=tuple(piece.lightened() for piece in model.pieces)) if light else model


def write_model(archive: zipfile.ZipFile, model: AvatarModel) -> None:
    def stored(value: Any) -> dict[str, Any]:
        name = str(len(archive.namelist()))
        if isinstance(value, bytes):
            archive.writestr(name, value)
            return {"bytes": name}
        if isinstance(value, np.ndarray):
            with archive.open(name, "w") as entry:
                np.lib.format.write_array(entry, value, allow_pickle=False)
            return {"array": name}
        return {"class": type(value).__name__, **{field: getattr(value, field) for field in value.__slots__}}

    archive.writestr("model.json", json.dumps(model, default=stored))


def read_model(archive: zipfile.ZipFile) -> AvatarModel:
    def restored(table: dict[str, Any]) -> object:
        if "bytes" in table:
            return archive.read(table["bytes"])
        if "array" in table:
            return np.lib.format.read_array(archive.open(table["array"]))
        if "class" in table:
            fields = {name: tuple(value) if isinstance(value, list) else value for name, value in table.items()}
            return _CLASSES[str(fields.pop("class"))](**fields)
        return table

    model: AvatarModel = json.loads(archive.read("model.json"), object_hook=restored)
    return model
