"""A stage inside your own program, with no window: python examples/in_python.py"""

from greenroom import Stage

stage = Stage.load({"staging": "natural", "default_relationship": "friend", "cast": {"ana": {}, "bo": {}}})
stage.send({"type": "say", "character": "ana", "text": "Bo, I passed! I am so happy!"})
stage.step(1.5)
print([notice["type"] for notice in stage.notices()])
pose = stage.pose()
print("Bo's smile:", pose.faces[pose.characters.index("bo"), pose.face_shapes.index("mouthSmileLeft")].round(2))
stage.picture(size=(640, 360)).save("stage.png")
