"""NumPy arrays and GLSL as Panda3D objects."""

from collections.abc import Mapping

import numpy as np
from panda3d.core import (
    ATS_none,
    BitMask32,
    Geom,
    GeomNode,
    GeomTriangles,
    GeomVertexArrayFormat,
    GeomVertexData,
    GeomVertexFormat,
    InternalName,
    NodePath,
    OmniBoundingVolume,
    PTA_LVecBase4f,
    SamplerState,
    Shader,
    Texture,
)

from greenroom.base.arrays import AnyArray, Floats, Ints
from greenroom.bodies.shading import shader_source

_shaders: dict[tuple[str, str, tuple[str, ...]], Shader] = {}


def mesh_node(attributes: Mapping[str, AnyArray], triangles: Ints, name: str = "mesh") -> NodePath:
    """Each attribute is (vertices,) or (vertices, 2 to 4), and reaches the shader as floats under its own name.

    Triangles are counter-clockwise from the front. The node is never culled, because only its shader knows where it is.
    """
    columns = {key: np.asarray(values, np.float32) for key, values in attributes.items()}
    layout = GeomVertexArrayFormat()
    for key, values in columns.items():
        layout.add_column(InternalName.make(key), values[0].size, Geom.NT_float32, Geom.C_other)
    data = GeomVertexData(name, GeomVertexFormat.register_format(GeomVertexFormat(layout)), Geom.UH_static)
    data.modify_array_handle(0).copy_data_from(np.column_stack(list(columns.values())).tobytes())
    primitive = GeomTriangles(Geom.UH_static)
    primitive.set_index_type(Geom.NT_uint32)
    primitive.modify_vertices().modify_handle().copy_data_from(np.asarray(triangles, np.uint32).tobytes())
    geom = Geom(data)
    geom.add_primitive(primitive)
    geom.set_bounds(OmniBoundingVolume())
    node = GeomNode(name)
    node.add_geom(geom)
    node.set_bounds(OmniBoundingVolume())
    node.set_final(True)
    node.set_into_collide_mask(BitMask32.all_off())  # A host's rays would look for vertices, and find none.
    return NodePath(node)


def uniform_array(node: NodePath, name: str, size: int) -> Floats:
    """An array of vec4 that Panda3D reads in place, so that a new frame makes no new render state."""
    array = PTA_LVecBase4f.empty_array(size)
    node.set_shader_input(name, array)
    values = np.asarray(array)
    values[:] = 0
    return values


def load_shader(vertex: str, fragment: str, defines: tuple[str, ...] = ()) -> Shader:
    """From two file names in bodies/shaders. It compiles when first drawn; `Engine.render` raises if that fails."""
    key = (vertex, fragment, defines)
    if key not in _shaders:
        sources = (shader_source(name, defines=defines) for name in (vertex, fragment))
        _shaders[key] = Shader.make(Shader.SL_GLSL, *sources)
    return _shaders[key]


def failed_shaders() -> list[str]:
    """Name the shaders that the driver has refused."""
    return [f"{vertex} with {fragment}" for (vertex, fragment, _), each in _shaders.items() if each.get_error_flag()]


def take_failed_shaders() -> list[str]:
    """Name the shaders that the driver has refused since the last call."""
    failed = failed_shaders()
    for key in [key for key, shader in _shaders.items() if shader.get_error_flag()]:
        del _shaders[key]
    return failed


def table_texture(name: str) -> Texture:
    """A texture for numbers, which no setting of a host's may filter, resize or compress."""
    texture = Texture(name)
    texture.minfilter = texture.magfilter = SamplerState.FT_nearest
    texture.auto_texture_scale, texture.compression = ATS_none, Texture.CM_off
    return texture
