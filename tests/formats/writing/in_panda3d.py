"""Runs the Panda3D example, and saves what it shows. test_other_programs.py describes the arguments and the files."""

import json
import sys
from pathlib import Path

import numpy as np
import panda3d.core as p3d
from direct.task.TaskManagerGlobal import taskMgr

example, folder = Path(sys.argv[1]), Path(sys.argv[2])
wanted, names = json.loads((folder / "wanted.json").read_text()), {}


def vertices(node):
    for geom in node.get_geoms():
        reader = p3d.GeomVertexReader(geom.get_animated_vertex_data(True), "vertex")
        while not reader.is_at_end():
            yield tuple(reader.get_data3())


def look(task):
    base, cast, found = names["base"], names["cast"], {"hand": []}
    assert all(actor.get_current_anim() for actor in cast)
    base.camLens.set_fov(wanted["fov"])
    base.camLens.set_near(0.1)
    hand = next(joint for actor in cast for joint in actor.get_joints() if joint.name == wanted["hand"])
    for frame in range(cast[0].get_num_frames(cast[0].get_anim_names()[0])):
        for actor in cast:
            actor.pose(actor.get_anim_names()[0], frame)
            actor.update(force=True)
        hand.get_net_transform(matrix := p3d.Mat4())
        found["hand"].append(tuple(matrix.get_row3(3)))
        if camera := wanted["cameras"].get(str(frame)):
            for mesh in base.render.find_all_matches("**/+GeomNode"):
                found[f"{mesh.name} {frame}"] = list(vertices(mesh.node()))
            base.cam.set_pos(base.render, *camera["place"])
            base.cam.look_at(base.render, p3d.Point3(*camera["target"]), p3d.Vec3(*camera["up"]))
            base.graphics_engine.render_frame()
            base.win.save_screenshot(p3d.Filename.from_os_specific(str(folder / f"{frame}.png")))
    np.savez(folder / "found.npz", **found)
    sys.exit()


settings = "load-display p3headlessgl\nwindow-type offscreen\ndepth-bits 24\naudio-library-name null\nmodel-cache-dir\n"
p3d.load_prc_file_data("", f"{settings}win-size {wanted['pixels']} {wanted['pixels']}")
taskMgr.add(look)
exec(example.read_text(), names)
