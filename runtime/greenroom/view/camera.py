"""The camera that a `Renderer` takes."""

from greenroom.stage.cameras.camera import Camera, Size

__all__ = ["Camera", "Size"]
