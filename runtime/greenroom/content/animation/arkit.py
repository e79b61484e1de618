"""The names of ARKit's 52 face shapes. Left and right are the face's own."""

_EYE = ("Blink", "LookDown", "LookIn", "LookOut", "LookUp", "Squint", "Wide")


def _pairs(*names: str) -> list[str]:
    return [name + side for name in names for side in ("Left", "Right")]


# In the order of Apple's documentation. `Pose.faces` has a column for each, so the order is public.
ARKIT_SHAPES = (
    *(f"eye{action}{side}" for side in ("Left", "Right") for action in _EYE),
    *("jawForward", "jawLeft", "jawRight", "jawOpen", "mouthClose", "mouthFunnel", "mouthPucker"),
    *_pairs("mouth", "mouthSmile", "mouthFrown", "mouthDimple", "mouthStretch"),
    *("mouthRollLower", "mouthRollUpper", "mouthShrugLower", "mouthShrugUpper"),
    *_pairs("mouthPress", "mouthLowerDown", "mouthUpperUp", "browDown"),
    "browInnerUp",
    *_pairs("browOuterUp"),
    "cheekPuff",
    *_pairs("cheekSquint", "noseSneer"),
    "tongueOut",
)
