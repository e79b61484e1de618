"""A generated character in glTF's terms. What our shaders paint becomes textures, vertex colours and morph targets."""

from io import BytesIO

import numpy as np
from PIL import Image

from greenroom.base.arrays import AnyArray, Floats
from greenroom.bodies.cache import load_figure
from greenroom.bodies.shader_inputs import bind_pose, look_uniforms
from greenroom.content.appearance.looks import Look
from greenroom.formats.writing.bodies import Body, matte, only, painted, primitive
from greenroom.formats.writing.face_morphs import FaceMorphs
from greenroom.formats.writing.glb import Glb
from greenroom.motion.body.rig import JOINT
from greenroom.motion.easing import ease, mix

_ROUGHNESS = {"face": 0.65, "body": 0.9, "hair": 0.55}
_DARKEST_CREASE = 0.45
_TILES = {"stripes": 0.052, "check": 0.052, "dots": 0.046, "band": 2.0}  # metres, as in body.frag.glsl
_TEXELS = 512


def generated_body(glb: Glb, look: Look, faces: Floats) -> Body:
    figure, uniforms = load_figure(look, "full"), look_uniforms(look)
    head, primitives = figure["face"], []
    skin = head["colour"][0, :3]
    for name, source in figure.items():
        light = mix(np.array(_DARKEST_CREASE), np.ones(1), source["colour"][:, 3:])
        colour = _complexion(source, uniforms) if name == "face" else source["colour"][:, :3]
        mesh = {key: source[key] for key in ("position", "normal", "joints", "weights", "triangles")}
        mesh["flat"], mesh["colour"] = colour, colour * light
        if name == "face":  # The drawn mouth keeps to the skull, so the chin must too.
            mesh["joints"] = np.full_like(mesh["joints"], JOINT["head"])
        patterned = (source["finish"][source["triangles"], 0] > 0.5).all(1)
        if name == "body" and look.pattern in _TILES and patterned.any():
            ground = np.median(colour[source["triangles"][patterned, 0]], axis=0)
            tile = glb.texture(_tile(look.pattern, ground, uniforms["cloth_pattern"][:3]), {})
            cloth = {
                "colour": mesh["colour"] / np.maximum(ground, 1e-4),
                "uv": source["weave"][:, :2] / _TILES[look.pattern],
            }
            material = matte("pattern", _ROUGHNESS[name], baseColorTexture={"index": tile})
            primitives.append(primitive(glb, only(mesh | cloth, patterned), material))
            mesh = only(mesh, ~patterned)
        primitives.append(painted(glb, mesh, matte(name, _ROUGHNESS[name])))
    morphs = FaceMorphs(head["position"][:, :3], uniforms, skin)
    targets, weights = morphs.fit(faces)
    moving = morphs.mesh() | {"shifts": targets.swapaxes(0, 1)}
    features = painted(glb, moving, matte("features", 0.8) | {"doubleSided": True})
    return Body(*bind_pose(look), primitives, [features], weights)


def _complexion(head: dict[str, AnyArray], look: dict[str, Floats]) -> Floats:
    """The cheeks' colour, the beard and a shaved scalp."""
    x, y, z = ((head["position"][:, :3] - look["head_frame"][:3]) / look["head_frame"][3]).T
    cheeks = np.exp(-(((np.abs(x) - 0.068) / 0.03) ** 2) - ((y + 0.05) / 0.021) ** 2) * (z > 0)
    skin = head["colour"][:, :3] * mix(np.ones(3), np.array([1.05, 0.5, 0.52]), 0.34 * cheeks[:, None])
    beard, scalp = ease(head["weave"][:, :2].T / 0.008 + 0.5)
    hairy = np.maximum(beard * look["face_sizes"][3], scalp * look["hair_paint"][3])
    return mix(skin, look["hair_paint"][:3], hairy[:, None])


def _tile(pattern: str, ground: Floats, accent: Floats) -> bytes:
    across, along = np.meshgrid(*[(np.arange(_TEXELS) + 0.5) / _TEXELS] * 2)
    bars = np.abs(np.stack([across, along]) - 0.5) < 0.009 / 0.052
    cover = {
        "stripes": bars[1],
        "check": 0.36 * bars.sum(0),
        "dots": np.hypot((across + along) % 1 - 0.5, (across - along) % 1 - 0.5) < 0.0055 / 0.0325,
        "band": np.abs(np.abs(along * _TILES["band"] - 1.03) - 0.022) < 0.016,
    }[pattern]
    pixels = np.rint(255 * np.clip(mix(ground, accent, cover[..., None]), 0, 1) ** (1 / 2.2)).astype(np.uint8)
    Image.fromarray(pixels).save(picture := BytesIO(), "PNG")
    return picture.getvalue()
