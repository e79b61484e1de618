"""A whole character: its parts made, shaded and packed as one mesh for each material."""

import numpy as np

from greenroom.base.arrays import AnyArray, Floats
from greenroom.bodies.people.accessories import make_earrings, make_glasses
from greenroom.bodies.people.bottoms import make_bottom
from greenroom.bodies.people.fitting import Fitting
from greenroom.bodies.people.hair import make_hair, make_ties, make_whiskers
from greenroom.bodies.people.hands import make_hands
from greenroom.bodies.people.hats import make_hat, under_hat
from greenroom.bodies.people.head import into_hair, make_ears, make_head
from greenroom.bodies.people.hijab import make_hijab
from greenroom.bodies.people.loose_parts import spring_weights
from greenroom.bodies.people.occlusion import openness
from greenroom.bodies.people.shoes import make_shoes
from greenroom.bodies.people.surfaces import Surface, join
from greenroom.bodies.people.tops import make_top, top_field
from greenroom.bodies.shader_inputs import spring_attributes
from greenroom.content.appearance.looks import Look
from greenroom.content.appearance.wardrobe import clothes, features, hair_styles, hats
from greenroom.motion.body.physique import physique

Mesh = dict[str, AnyArray]  # "triangles", and the attributes that figure.vert reads

_INFLUENCES = 4


def build_figure(look: Look, fineness: float) -> dict[str, Mesh]:
    """Meshes in metres, in the bind pose, by material: "face", "body" and perhaps "hair"."""
    fitting = Fitting(look, physique(look.age, look.build, look.height), fineness)
    surfaces = {material: join(parts) for material, parts in _parts(fitting).items() if parts}
    ends = np.cumsum([len(each.points) for each in surfaces.values()])
    light = np.split(openness(join(surfaces.values())), ends[:-1])
    return {name: _packed(surfaces[name], lit, fitting) for name, lit in zip(surfaces, light, strict=True)}


def _parts(fitting: Fitting) -> dict[str, list[Surface]]:
    look = fitting.look
    top, style = fitting.top, hair_styles().styles[look.hair]
    if style.hijab:
        top = top.model_copy(update={"hood": False, "collar": None, "ruff": None})
    overwear = clothes().overwear.get(look.overwear)
    if overwear and overwear.over_sleeves:
        top = top.model_copy(update={"puff": 0, "hood": False})
    body = [
        *make_top(fitting, top, overwear),
        make_hands(fitting, top.sleeve),
        *make_bottom(fitting, fitting.bottom, top.hem),
        make_shoes(fitting, clothes().shoes[look.shoes]),
    ]
    head, worn = make_head(fitting), make_ties(fitting, style)
    hair: list[Surface] = []
    if style.hijab:
        body += make_hijab(fitting, top_field(fitting, top))
    elif style.cap:
        (worn if style.cloth else hair).append(make_hair(fitting, style))
        head = head.only(into_hair(style, head.points)[head.triangles].min(axis=1) < 0.015)
    if (hat := hats().get(look.hat)) and not (style.hijab or style.cloth):
        hair = [under_hat(hat, each) for each in hair]
        worn = [*(under_hat(hat, tie) for tie in worn), make_hat(fitting, hat)]
    hair += make_whiskers(fitting, features().facial_hair[look.facial_hair])
    if style.ears:
        worn += [make_ears(fitting), *([make_earrings(fitting)] if look.earrings else [])]
    if look.glasses != "none":
        worn.append(make_glasses(fitting, features().glasses[look.glasses]))
    return {
        "face": [fitting.on_head(head)],
        "body": [*body, *map(fitting.on_head, worn)],
        "hair": [*map(fitting.on_head, hair)],
    }


def _packed(part: Surface, light: Floats, fitting: Fitting) -> Mesh:
    joints = np.argsort(-part.layers["weights"], axis=1, kind="stable")[:, :_INFLUENCES]
    weights = np.take_along_axis(part.layers["weights"], joints, axis=1)
    swung = spring_weights(fitting, part.points, part.layers["loose"])
    attributes = {
        "position": np.hstack([part.points, part.layers["slack"]]) * fitting.body.scale,
        "normal": part.normals,
        "colour": np.column_stack([part.layers["colour"], light]),
        "finish": part.layers["finish"],
        "weave": part.layers["weave"],
        "joints": joints,
        "weights": weights / weights.sum(axis=1, keepdims=True),
    } | spring_attributes(np.indices(swung.shape)[1], swung)
    # Neighbouring triangles are drawn together, so that each vertex is skinned about once.
    triangles = part.triangles[np.argsort(part.triangles.min(axis=1), kind="stable")]
    return {name: values.astype(np.float32) for name, values in attributes.items()} | {
        "triangles": triangles.astype(np.uint32)
    }
