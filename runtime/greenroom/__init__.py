"""Greenroom animates a cast of 3D characters that feel, look and respond.

`Stage` runs a scene, `Pose` holds its characters' joints at one moment, `Client` drives a stage over its
socket, `render` makes a picture or a video, `sweep` runs a scene under many settings, and `GreenroomError` reports bad
input. `greenroom.panda.StageNode` draws a cast in a Panda3D program. Everything else in the package is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from greenroom.base.errors import GreenroomError

if TYPE_CHECKING:
    from greenroom.api.rendering import render
    from greenroom.api.stage import Stage
    from greenroom.lab.sweeps.public import sweep
    from greenroom.motion.body.rig import Pose
    from greenroom.net.async_client import Client

__all__ = ["Client", "GreenroomError", "Pose", "Stage", "render", "sweep"]

# Loaded on first use, so that commands which need no simulation start at once.
_HOMES = {
    "Client": "greenroom.net.async_client",
    "Pose": "greenroom.motion.body.rig",
    "Stage": "greenroom.api.stage",
    "render": "greenroom.api.rendering",
    "sweep": "greenroom.lab.sweeps.public",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'greenroom' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
