"""Open an exported GLB, ready to play: blender --factory-startup --python examples/glb_in_blender.py -- gate.glb"""

import sys

import bpy

scene = bpy.context.scene
bpy.data.objects.remove(scene.objects["Cube"])
scene.render.fps = 30  # Before the import, which turns seconds into frames.
bpy.ops.import_scene.gltf(filepath=sys.argv[-1])
scene.frame_start, scene.frame_end = 0, round(max(action.frame_range[1] for action in bpy.data.actions))
scene.camera.location, scene.camera.rotation_euler = (0, -7, 1.3), (1.52, 0, 0)
scene.objects["Light"].location = (2, -5, 3)
scene.view_settings.view_transform = "Standard"  # The default washes flat colours out.
