"""Coloured shapes with their light painted on, so that they need no lights or shaders."""

import math
from itertools import pairwise

from panda3d import core

SUN = core.Vec3(-0.35, -0.55, 0.76)
SIDES = 14


def rgb(code):
    return core.Vec3(*(channel / 255 for channel in bytes.fromhex(code[1:])))


class Shapes:
    """Gathers shapes into one mesh. Places are Panda3D's, with Z up, and give the middle of a shape's base."""

    def __init__(self):
        self.data = core.GeomVertexData("shapes", core.GeomVertexFormat.get_v3c4(), core.Geom.UH_static)
        self.places, self.colours = (core.GeomVertexWriter(self.data, name) for name in ("vertex", "color"))
        self.triangles = core.GeomTriangles(core.Geom.UH_static)

    def quad(self, corners, colours):
        first = self.places.get_write_row()
        for corner, colour in zip(corners, colours, strict=True):
            self.places.add_data3(*corner)
            self.colours.add_data4(*colour)
        self.triangles.add_vertices(first, first + 1, first + 2)
        self.triangles.add_vertices(first, first + 2, first + 3)

    def lit_quad(self, corners, colour):
        a, b, c, d = (core.Vec3(*corner) for corner in corners)
        light = 0.86 + 0.18 * (c - a).cross(d - b).normalized().dot(SUN)
        near_floor = [min(0.84 + 0.25 * corner[2], 1) if a.z != c.z else 1 for corner in corners]
        self.quad(corners, [(*(rgb(colour) * light * shade), 1) for shade in near_floor])

    def box(self, at, size, colour):
        (x, y, z), (width, depth, height) = at, size
        ring = [(x + i * width / 2, y + j * depth / 2) for i, j in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
        self.lit_quad([(*corner, z + height) for corner in ring], colour)
        for a, b in pairwise([*ring, ring[0]]):
            self.lit_quad([(*a, z), (*b, z), (*b, z + height), (*a, z + height)], colour)

    def lathe(self, at, outline, colour):
        """`outline` is pairs of radius and height, from the bottom up."""
        x, y, z = at
        angles = [math.tau * side / SIDES for side in range(SIDES + 1)]
        for low, high in pairwise(outline):
            for left, right in pairwise(angles):
                corners = ((low, left), (low, right), (high, right), (high, left))
                self.lit_quad([(x + r * math.cos(a), y + r * math.sin(a), z + h) for (r, h), a in corners], colour)

    def ball(self, at, radius, colour):
        angles = [math.pi * step / 7 for step in range(8)]
        self.lathe(at, [(radius * math.sin(a), radius * (1 - math.cos(a))) for a in angles], colour)

    def shadow(self, at, size, blur=0.3):
        """A soft patch on the floor. Put these in a mesh of their own, with transparency."""
        signs = ((-1, -1), (1, -1), (1, 1), (-1, 1))
        inner, outer = (
            [(at[0] + i * (size[0] / 2 + more), at[1] + j * (size[1] / 2 + more), 0.003) for i, j in signs]
            for more in (-0.08, blur)
        )
        dark, clear = (0.15, 0.08, 0.1, 0.38), (0.15, 0.08, 0.1, 0)
        self.quad(inner, [dark] * 4)
        for a, b in pairwise([0, 1, 2, 3, 0]):
            self.quad([outer[a], outer[b], inner[b], inner[a]], [clear, clear, dark, dark])

    def node(self, parent):
        geom, node = core.Geom(self.data), core.GeomNode("shapes")
        geom.add_primitive(self.triangles)
        node.add_geom(geom, core.RenderState.make(core.ColorAttrib.make_vertex()))
        return parent.attach_new_node(node)
