"""The parts of glTF's JSON that we read. Other keys are ignored, as the format requires."""

from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from greenroom.base import limits
from greenroom.base.schema import at_field, validate

_LONGEST_LABEL = 300


def label(text: str) -> str:
    """A file's text, made safe to print."""
    return "".join(each if each.isprintable() else " " for each in text[:_LONGEST_LABEL])


Index = Annotated[int, Field(ge=0, lt=2**32)]
Real = Annotated[float, Field(ge=-1e12, le=1e12)]
Label = Annotated[str, AfterValidator(label)]
Vector2 = tuple[Real, Real]
Vector3 = tuple[Real, Real, Real]
Vector4 = tuple[Real, Real, Real, Real]
_FEW, _MANY = Field(max_length=limits.GLTF_NODES), Field(max_length=limits.GLTF_ACCESSORS)

P = TypeVar("P", bound="Part")


class Part(BaseModel):
    """The base of every object in a glTF file's JSON. Fields are the specification's, in snake case."""

    model_config = ConfigDict(frozen=True, alias_generator=to_camel, allow_inf_nan=False, defer_build=True)


def fits(schema: type[Part], value: Any) -> bool:
    """For what is left out if it is faulty, and does not refuse the file."""
    try:
        schema.model_validate(value)
    except ValidationError:
        return False
    return True


class Extensible(Part):
    """An object that may have a name, extensions and extras."""

    name: Label | None = None
    extensions: dict[str, Any] | None = None
    extras: Any = None

    def extension(self, name: str, schema: type[P]) -> P | None:
        found = (self.extensions or {}).get(name)
        return None if found is None else at_field(("extensions", name), validate, schema, found)


class Asset(Extensible):
    """The file's glTF version, the program that wrote it and its copyright."""

    version: Label
    generator: Label | None = None
    copyright: Label | None = None


class Buffer(Extensible):
    """A block of binary data: the GLB's own chunk, a data URI or another file."""

    byte_length: Index
    uri: str | None = None


class BufferView(Extensible):
    """A range of bytes in a buffer."""

    buffer: Index
    byte_length: Index
    byte_offset: Index = 0
    byte_stride: Annotated[int, Field(ge=0, le=256)] | None = None


class SparseValues(Part):
    """Where the replacement rows of a sparse accessor are stored."""

    buffer_view: Index
    byte_offset: Index = 0


class SparseIndices(SparseValues):
    """Where a sparse accessor stores the numbers of the rows that it replaces."""

    component_type: Literal[5121, 5123, 5125]


class Sparse(Part):
    """The rows of an accessor that differ from its buffer view, or from zero."""

    count: Index
    indices: SparseIndices
    values: SparseValues


class Accessor(Part):
    """A typed array in a buffer view."""

    component_type: Literal[5120, 5121, 5122, 5123, 5125, 5126]
    count: Index
    type: Literal["SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"]
    buffer_view: Index | None = None
    byte_offset: Index = 0
    normalized: bool = False
    sparse: Sparse | None = None


class Node(Extensible):
    """A transform in the scene's hierarchy, which may be a bone or hold a mesh."""

    children: tuple[Index, ...] = ()
    mesh: Index | None = None
    skin: Index | None = None
    matrix: Annotated[tuple[Real, ...], Field(min_length=16, max_length=16)] | None = None
    translation: Vector3 = (0, 0, 0)
    rotation: Vector4 = (0, 0, 0, 1)
    scale: Vector3 = (1, 1, 1)
    weights: tuple[Real, ...] | None = None


class Skin(Part):
    """The nodes that deform a mesh, and their inverse transforms in the pose that it was modelled in."""

    joints: Annotated[tuple[Index, ...], Field(min_length=1, max_length=limits.GLTF_NODES)]
    inverse_bind_matrices: Index | None = None


class MorphTarget(Part):
    """The changes of position and normal that make one shape. Each is an accessor, or -1 for none."""

    position: int = Field(-1, alias="POSITION")
    normal: int = Field(-1, alias="NORMAL")


class Primitive(Extensible):
    """The part of a mesh that has one material."""

    attributes: dict[Label, int]
    indices: Index | None = None
    material: Index | None = None
    mode: Annotated[int, Field(ge=0, le=6)] = 4
    targets: tuple[MorphTarget, ...] = ()


class Mesh(Extensible):
    """A set of primitives, with the default weights of their morph targets."""

    primitives: tuple[Primitive, ...]
    weights: tuple[Real, ...] | None = None


class TextureUse(Extensible):
    """A material's reference to a texture, and the set of texture coordinates that it uses."""

    index: Index
    tex_coord: Index = 0


class Surface(Part):
    """A material's metallic-roughness properties, which include its base colour."""

    base_color_factor: Vector4 = (1, 1, 1, 1)
    base_color_texture: TextureUse | None = None
    metallic_factor: Real = 1
    roughness_factor: Real = 1


class Material(Extensible):
    """How a primitive is coloured, and whether it is transparent."""

    pbr_metallic_roughness: Surface = Surface()
    emissive_factor: Vector3 = (0, 0, 0)
    emissive_texture: TextureUse | None = None
    alpha_mode: Literal["OPAQUE", "MASK", "BLEND"] = "OPAQUE"
    alpha_cutoff: Real = 0.5
    double_sided: bool = False


class Texture(Extensible):
    """An image together with a sampler."""

    source: Index | None = None
    sampler: Index | None = None


class Sampler(Part):
    """How a texture is filtered and how it wraps, as OpenGL's numbers."""

    mag_filter: int | None = None
    wrap_s: int = 10497
    wrap_t: int = 10497


class Image(Part):
    """Where a picture is stored: at a URI or in a buffer view."""

    uri: str | None = None
    buffer_view: Index | None = None


class Target(Part):
    """The node, and the property of it, that an animation channel moves."""

    node: Index | None = None
    path: Label


class Channel(Part):
    """One animated property, and the sampler that gives its values."""

    sampler: Index
    target: Target


class AnimationSampler(Part):
    """The accessors that hold a curve's times and values, and how they are interpolated."""

    input: Index
    output: Index
    interpolation: Literal["LINEAR", "STEP", "CUBICSPLINE"] = "LINEAR"


class Animation(Extensible):
    """A set of channels that play together."""

    channels: tuple[Channel, ...]
    samplers: tuple[AnimationSampler, ...]


class Scene(Part):
    """The root nodes that are shown together."""

    nodes: tuple[Index, ...] = ()


class Document(Extensible):
    """The whole of a glTF file's JSON."""

    asset: Asset
    extensions_required: tuple[Label, ...] = ()
    extensions_used: tuple[Label, ...] = ()
    scene: Index | None = None
    scenes: Annotated[tuple[Scene, ...], _FEW] = ()
    nodes: Annotated[tuple[Node, ...], _FEW] = ()
    meshes: Annotated[tuple[Mesh, ...], _FEW] = ()
    skins: Annotated[tuple[Skin, ...], _FEW] = ()
    materials: Annotated[tuple[Material, ...], _FEW] = ()
    textures: Annotated[tuple[Texture, ...], _FEW] = ()
    samplers: Annotated[tuple[Sampler, ...], _FEW] = ()
    images: Annotated[tuple[Image, ...], _FEW] = ()
    animations: Annotated[tuple[Animation, ...], _FEW] = ()
    buffers: Annotated[tuple[Buffer, ...], _FEW] = ()
    buffer_views: Annotated[tuple[BufferView, ...], _MANY] = ()
    accessors: Annotated[tuple[Accessor, ...], _MANY] = ()
