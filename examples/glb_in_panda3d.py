"""Play an exported GLB with panda3d-gltf, and no Greenroom: python examples/glb_in_panda3d.py gate.glb"""

import sys

from direct.actor.Actor import Actor
from direct.showbase.ShowBase import ShowBase
from panda3d.core import Filename, OmniBoundingVolume, load_prc_file_data

load_prc_file_data("", "framebuffer-srgb true")  # Without this, glTF's colours come out dark.
base = ShowBase()
model = base.loader.load_model(Filename.from_os_specific(sys.argv[-1]))
cast = [Actor(character) for character in model.find_all_matches("**/+Character")]
for actor in cast:
    actor.reparent_to(base.render)
    actor.loop(actor.get_anim_names()[0])
    actor.node().set_bounds(OmniBoundingVolume())  # Panda3D would hide someone whose first place is out of sight.
    actor.node().set_final(True)
base.trackball.node().set_pos(0, 6, -1)
base.run()
