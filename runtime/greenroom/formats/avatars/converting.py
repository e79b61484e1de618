"""From a file to an avatar: its model, its measurements and what there is to say about it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from greenroom.base.arrays import AnyArray, Floats, Ints
from greenroom.base.errors import GreenroomError
from greenroom.base.schema import FieldError, at_field
from greenroom.bodies.avatar_model import GLOW, MATCAP, RIM, STYLE, WIDTH, AvatarModel, Piece
from greenroom.content.appearance.avatar_files import Summary
from greenroom.content.appearance.avatars import Adjustments
from greenroom.formats.avatars import constraints, faces, props, reporting, rigging, sampling
from greenroom.formats.avatars.empty_shapes import EmptyShapes
from greenroom.formats.avatars.faces import Driven
from greenroom.formats.avatars.materials import Finish, material_changes, read_finish
from greenroom.formats.avatars.measuring import Fit, measure
from greenroom.formats.avatars.mtoon import WIDEST_OUTLINE
from greenroom.formats.avatars.spring_rigging import rig_springs
from greenroom.formats.avatars.standing import stand
from greenroom.formats.avatars.surfaces import Surface
from greenroom.formats.avatars.textures import KTX2, PICTURE_EXTENSIONS, Textures, read_textures
from greenroom.formats.avatars.thinning import thinned
from greenroom.formats.avatars.vrm import Vrm, read_vrm
from greenroom.formats.gltf import meshopt
from greenroom.formats.gltf.meshes import DRACO
from greenroom.formats.gltf.reader import Gltf, naming
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import JOINT, both

# Without the others that a file may require, it would be drawn wrongly and not merely more plainly.
_READ = (DRACO, *meshopt.EXTENSIONS, *PICTURE_EXTENSIONS, "KHR_mesh_quantization", "KHR_texture_transform")
_HARMLESS = ("KHR_materials_", "KHR_lights_", "KHR_xmp", "KHR_animation_pointer", "VRM", KTX2)
_LEAST_SHIFT = 2e-5  # of the height
_FURTHEST = 50  # heights
_MORPH_ENTRY_COST = 200  # bytes


def convert_file(path: Path, adjustments: Adjustments, opened: list[Path]) -> tuple[Summary, AvatarModel]:
    """A fault in `adjustments` is a `FieldError` at its key. Any other names the file."""
    try:
        with np.errstate(all="ignore"):
            return _convert(Gltf(path, opened), adjustments)
    except GreenroomError as error:
        if isinstance(error, FieldError) and error.place and error.place[0] in Adjustments.model_fields:
            raise
        with naming(path):
            raise


def _convert(gltf: Gltf, adjustments: Adjustments) -> tuple[Summary, AvatarModel]:
    document = gltf.document
    for name in document.extensions_required:
        if name not in _READ and not name.startswith(_HARMLESS):
            raise GreenroomError(f"needs the extension {name}, which Greenroom does not read; export it without")
    vrm = read_vrm(document)
    standing = stand(gltf, vrm, adjustments)
    surfaces, bones, found = standing.surfaces, standing.bones, standing.humanoid
    humanoid = rigging.without_gaps(found)
    shapes = faces.shape_names(document, dict.fromkeys(each.mesh for each in surfaces))
    empty = EmptyShapes(surfaces)
    driven = faces.choose(vrm, shapes, empty, adjustments.face)
    # Shapes and bones that do the same job would do it twice.
    still = [JOINT["jaw"]] * faces.does_the_job(driven, "mouth", empty)
    still += both("Eye") * faces.does_the_job(driven, "look", empty)
    joints = rigging.joints_of_bones(bones, humanoid, still, constraints.leaders(gltf))
    used = sorted({each.material for each in surfaces})
    finishes = {index: at_field(("materials", index), read_finish, document, vrm, index) for index in used}
    toon_textures = [index for each in finishes.values() for index in each.toon_textures.values()]
    textures = read_textures(gltf, _alpha_used(list(finishes.values())), toon_textures)

    meshes = [at_field(("meshes", each.mesh), _vertices, each, finishes[each.material], joints) for each in surfaces]
    samples = sampling.sample(meshes, [finishes[each.material] for each in surfaces], textures)
    fit = measure(humanoid, bones.positions, samples.points, samples.joints, vrm)
    springs = rig_springs(gltf, surfaces, humanoid, joints, fit)
    morphs: list[Floats] = []
    for surface, mesh in zip(surfaces, meshes, strict=True):
        mesh["position"], mesh["normal"] = fit.points(mesh["position"]), q.rotate(fit.upright, mesh["normal"])
        if not np.abs(mesh["position"]).max() < _FURTHEST:
            raise GreenroomError(f"{surface.name} lies far from the skeleton; export it again, or name it under `hide`")
        counts, entries = at_field(("meshes", surface.mesh), _morphs, gltf, surface, driven, fit)
        mesh["morphs"] = np.column_stack([sum(map(len, morphs)) + np.cumsum(counts) - counts, counts])
        mesh |= springs.attributes(surface.influences)
        morphs.append(entries)
    order = sorted(used, key=lambda each: finishes[each].order)
    owned = ([mesh for mesh, each in zip(meshes, surfaces, strict=True) if each.material == index] for index in order)
    merged = list(map(sampling.joined, owned))
    pieces = (
        _piece(index, finishes[index], mesh, few, driven, textures, fit)
        for index, mesh, few in zip(order, merged, thinned(merged), strict=True)
    )
    model = AvatarModel(
        fit.bind_positions,
        q.inverse(humanoid.straighten),
        tuple(pieces),
        tuple(textures.pictures),
        np.concatenate(morphs),
        faces.face_rig(driven, vrm),
    )
    crowded = props.crowded_hands([each.name for each in surfaces], meshes, adjustments.hide)
    findings = reporting.Findings(
        gltf,
        vrm,
        surfaces,
        bones,
        found,
        fit,
        shapes,
        empty,
        driven,
        model,
        textures,
        list(finishes.values()),
        springs,
        crowded,
    )
    return _summary(gltf, vrm, fit, samples, findings), model


def _summary(gltf: Gltf, vrm: Vrm, fit: Fit, samples: sampling.Samples, findings: reporting.Findings) -> Summary:
    return Summary(
        sha256=gltf.digest(),
        companions=tuple(path.relative_to(gltf.path.parent).as_posix() for path in gltf.companions),
        measures=fit.measures,
        springs=findings.springs.springs,
        height=fit.metres,
        colours=samples.look_colours(fit),
        kind=f"VRM {vrm.version}" if vrm.version else "glTF",
        sentences=tuple(findings.sentences()),
        warnings=tuple(findings.warnings()),
    )


def _alpha_used(finishes: Sequence[Finish]) -> dict[int, bool]:
    used = {index: False for each in finishes for index in (each.texture, each.glow_texture) if index is not None}
    return used | {each.texture: True for each in finishes if each.texture is not None and each.alpha_mode != "OPAQUE"}


def _vertices(surface: Surface, finish: Finish, joints_of_bones: Ints) -> dict[str, AnyArray]:
    count, geometry = len(surface.positions), surface.geometry
    colour, uv = np.ones((count, 4)), geometry.attribute(f"TEXCOORD_{finish.uv_set}", 2)
    if not finish.toon and (given := geometry.attribute("COLOR_0", 3, 4)) is not None:
        colour[:, : given.shape[1]] = np.clip(given, 0, 1)
    joints, weights = rigging.strongest(surface.influences, joints_of_bones)
    return {
        "position": surface.positions,
        "normal": surface.normals,
        "colour": colour,
        "uv": np.zeros((count, 2)) if uv is None else uv,
        "joints": joints,
        "weights": weights,
        "triangles": surface.triangles,
    }


def _morphs(gltf: Gltf, surface: Surface, driven: Mapping[str, Driven], fit: Fit) -> tuple[Ints, Floats]:
    """How many expressions move each vertex, and their entries in the morph table, by vertex."""
    owners, entries = [np.zeros(0, int)], [np.zeros((0, 2, 4), np.float32)]
    for number, each in enumerate(driven.values()):
        if targets := [(target, weight) for (mesh, target), weight in each.shapes.items() if mesh == surface.mesh]:
            change = np.zeros((len(surface.positions), 2, 3))
            for target, weight in targets:
                gltf.spend(len(change))
                change[:, 0] += weight * surface.influences.vectors(surface.geometry.target(target)) / fit.height
                change[:, 1] += weight * surface.normal_shifts(target)
            owners.append(np.flatnonzero(q.length(change[:, 0]) > _LEAST_SHIFT))
            gltf.spend(_MORPH_ENTRY_COST * len(owners[-1]))
            entries.append(np.full((len(owners[-1]), 2, 4), number, np.float32))
            entries[-1][..., :3] = np.clip(np.nan_to_num(q.rotate(fit.upright, change[owners[-1]])), -2, 2)
    owner = np.concatenate(owners)
    return np.bincount(owner, minlength=len(surface.positions)), np.concatenate(entries)[owner.argsort(kind="stable")]


def _piece(
    index: int,
    finish: Finish,
    merged: dict[str, AnyArray],
    few: Ints,
    driven: Mapping[str, Driven],
    textures: Textures,
    fit: Fit,
) -> Piece:
    mesh = {name: values.astype(np.uint32 if name == "triangles" else np.float32) for name, values in merged.items()}
    picture, glow = (textures.number(each) for each in (finish.texture, finish.glow_texture))
    rows = finish.rows.copy()
    rows[STYLE, 1:3] = picture >= 0, glow >= 0
    if glow < 0 and finish.glow_texture is not None:  # Without the picture that masks it, all of it would glow.
        rows[GLOW, :3] = 0
    samplers = {"picture": picture, "glow_picture": glow}
    samplers |= {name: textures.number(texture) for name, texture in finish.toon_textures.items()}
    if samplers.get("shade_picture") == -1:  # The main picture is more like a lost one than plain white is.
        samplers["shade_picture"] = picture
    if samplers.get("rim_picture") == -1:  # Without its mask, the rim would be where it is not meant to be.
        rows[[RIM, MATCAP], :3] = 0
    samplers = {name: number for name, number in samplers.items() if number >= 0}
    if finish.toon:
        rows[WIDTH, 0] = min(rows[WIDTH, 0] / fit.height, WIDEST_OUTLINE)
    changes = np.array([material_changes(finish, index, each.rules) for each in driven.values()])
    changes = changes.reshape(len(driven), *rows.shape)
    blended = finish.alpha_mode == "BLEND"
    return Piece(finish.name, mesh, few.astype(np.uint32), rows, changes, samplers, blended, finish.double_sided)
