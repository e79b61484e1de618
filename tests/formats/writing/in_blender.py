"""Runs the Blender example, and saves what it shows. test_other_programs.py describes the arguments and the files."""

import json
import math
import runpy
import sys
from pathlib import Path

import bpy
import numpy as np
from mathutils import Matrix, Vector

example, folder = sys.argv[-3], Path(sys.argv[-2])
wanted, found = json.loads((folder / "wanted.json").read_text()), {"hand": []}
runpy.run_path(example)

scene = bpy.context.scene
scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 8, False  # It needs no GPU.
scene.render.resolution_x = scene.render.resolution_y = wanted["pixels"]
scene.camera.data.angle = math.radians(wanted["fov"])
# Even white light shows each surface in about its own colour.
scene.objects["Light"].hide_render = True
scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (1, 1, 1, 1)
armature = next(each for each in scene.objects if each.pose and wanted["hand"] in each.pose.bones)
for frame in range(scene.frame_start, scene.frame_end + 1):
    scene.frame_set(frame)
    found["hand"].append(armature.matrix_world @ armature.pose.bones[wanted["hand"]].head)
    if camera := wanted["cameras"].get(str(frame)):
        for each in bpy.context.evaluated_depsgraph_get().objects:
            if each.type == "MESH":
                found[f"{each.data.name} {frame}"] = [each.matrix_world @ vertex.co for vertex in each.data.vertices]
        back, up = (Vector(camera["place"]) - Vector(camera["target"])).normalized(), Vector(camera["up"])
        scene.camera.location = camera["place"]
        scene.camera.rotation_euler = Matrix([up.cross(back), up, back]).transposed().to_euler()
        scene.render.filepath = str(folder / f"{frame}.png")
        bpy.ops.render.render(write_still=True)
np.savez(folder / "found.npz", **found)
