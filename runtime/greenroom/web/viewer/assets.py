"""What a browser downloads once and keeps. These functions run in a worker process."""

import gzip
import hashlib
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path

import numpy as np

from greenroom.base.arrays import Floats, Ints
from greenroom.base.pictures import read_picture
from greenroom.bodies.avatar_model import load_avatar
from greenroom.bodies.cache import Detail, load_figure
from greenroom.bodies.held_props import prop_mesh
from greenroom.bodies.scenery.cache import set_meshes
from greenroom.bodies.scenery.furniture import Place, chair_mesh, obstacle_mesh, table_mesh
from greenroom.bodies.scenery.meshes import Piece
from greenroom.bodies.shader_inputs import DEFINES, bind_pose, look_uniforms
from greenroom.bodies.shading import shader_source
from greenroom.bodies.spring_rigs import spring_rig_of
from greenroom.content.animation.props import PROPS
from greenroom.content.appearance.avatars import ImportedLook
from greenroom.content.appearance.looks import Look
from greenroom.content.scenes.furniture import Table
from greenroom.content.scenes.sets import Light
from greenroom.motion.body.rig import PARENTS
from greenroom.motion.proportions import body_of
from greenroom.stage.frames.labels import head_of
from greenroom.web.viewer.avatar_assets import avatar_facts
from greenroom.web.viewer.packing import pack

_PICTURE_SIDE = 2048  # the largest texture that every WebGL2 must take
_PROGRAMS = {
    **{each: ("figure", each, (*DEFINES, each.upper())) for each in ("face", "body", "hair")},
    "contact": ("contact", "contact", DEFINES),
    "set": ("set", "set", ()),
    "sky": ("set", "set", ("SKY",)),
    "furniture": ("set", "set", ("MOVABLE",)),
    "prop": ("prop", "prop", ()),
    "shade": ("shade", "shade", ()),
    "backdrop": ("backdrop", "card", ()),
}


@dataclass(frozen=True, slots=True, eq=False)
class Asset:
    """A compressed download, such as a body's meshes or a set, named by its digest."""

    digest: str  # of its content, which is therefore never stale
    gzipped: bytes
    props: Floats = field(default_factory=lambda: np.empty((0, 2, 3)))  # a set's: (props, low and high, 3)


def shaders() -> Asset:
    sources = {
        name: [shader_source(file, "300 es", defines) for file in (f"{vertex}.vert.glsl", f"{fragment}.frag.glsl")]
        for name, (vertex, fragment, defines) in _PROGRAMS.items()
    }
    return Asset(*_sealed(pack(sources, {})))


def figure(look: Look, detail: Detail) -> Asset:
    body, (centre, radius) = body_of(look), head_of(look)
    facts: dict[str, object] = {
        "bones": (body.rest - body.rest[np.maximum(PARENTS, 0)]) * body.scale,
        "headCentre": centre,
        "headRadius": radius,
        "springs": _springs(look),
    }
    if isinstance(look, ImportedLook):
        model = load_avatar(look, detail == "light")
        positions, rotations = model.bind_positions, model.bind_rotations
        meshes = {str(number): piece.mesh for number, piece in enumerate(model.pieces)}
        facts |= {"uniforms": {}, "avatar": avatar_facts(model)}
    else:
        (positions, rotations), meshes = bind_pose(look), load_figure(look, detail)
        facts["uniforms"] = look_uniforms(look)
    return Asset(*_sealed(pack(facts | {"bindPositions": positions, "bindRotations": rotations}, meshes)))


def scenery(name: str) -> Asset:
    """The props and then the floor are one mesh. `ends` has the number of triangles up to the end of each."""
    built = set_meshes(name)
    pieces = [*built.props, *([built.floor] if built.floor else [])]
    meshes = {"sky": _mesh([built.sky])} | ({"set": _mesh(pieces)} if pieces else {})
    facts = {"ends": np.cumsum([len(piece.triangles) for piece in pieces])}
    bounds = [(piece.positions.min(axis=0), piece.positions.max(axis=0)) for piece in built.props]
    return Asset(*_sealed(pack(facts, meshes)), np.array(bounds).reshape(-1, 2, 3))


def chair(facing: int, light: Light) -> Asset:
    return Asset(*_sealed(pack({}, {"furniture": _mesh([chair_mesh(facing, light)])})))


def table(shape: Table, diners: tuple[Place, ...], light: Light) -> Asset:
    return Asset(*_sealed(pack({}, {"furniture": _mesh([table_mesh(shape, diners, light)])})))


def obstacle(size: tuple[float, float], light: Light) -> Asset:
    return Asset(*_sealed(pack({}, {"furniture": _mesh([obstacle_mesh(size, light)])})))


def held_props() -> Asset:
    return Asset(*_sealed(pack({}, {name: prop_mesh(name) for name in PROPS})))


def picture(path: Path, _version: object) -> Asset:
    """Encoded afresh, so that only pixels leave this machine, and not where a photograph was taken."""
    image, encoded = read_picture(path), BytesIO()
    image.thumbnail((_PICTURE_SIDE, _PICTURE_SIDE))
    image.info.clear()
    image.save(encoded, "JPEG", quality=85)
    return Asset(*_sealed(encoded.getvalue()))


def _springs(look: Look) -> dict[str, object] | None:
    """For static/viewer/webgl/springs.js, which needs only where each joint's head is."""
    if not (rig := spring_rig_of(look)):
        return None
    heads = slice(0, 2 * len(rig.parents), 2)
    return {"parents": rig.parents} | {name: getattr(rig, name)[heads] for name in ("carriers", "shares", "offsets")}


def _mesh(pieces: list[Piece]) -> dict[str, Floats | Ints]:
    starts = np.cumsum([0, *(len(piece.positions) for piece in pieces[:-1])])
    return {
        "position": np.concatenate([piece.positions for piece in pieces]),
        "colour": np.concatenate([piece.colours for piece in pieces]),
        "triangles": np.concatenate([piece.triangles + start for piece, start in zip(pieces, starts, strict=True)]),
    }


def _sealed(content: bytes) -> tuple[str, bytes]:
    return hashlib.sha256(content).hexdigest()[:32], gzip.compress(content, 6, mtime=0)
