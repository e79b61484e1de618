"""The cast of a `Stage`, drawn in your own Panda3D program."""

import logging

from panda3d.core import NodePath

from greenroom.api.stage import Stage, frame_of
from greenroom.base.errors import GreenroomError
from greenroom.view.hosted.hosted_cast import HostedCast

__all__ = ["StageNode"]

_log = logging.getLogger("greenroom")


class StageNode(NodePath):
    """A `NodePath` that draws a stage's cast, with their faces, hair and props, but with no set, crowd or bubbles.

    Move, turn, scale, hide or remove it as you would any other. A unit is a metre, and the stage's point `(x, y, z)` is
    at `(x, -z, y)` in this node, so a character whose `facing` is 0 looks along -Y.
    """

    def __init__(self, stage: Stage, parent: NodePath) -> None:
        """Attach the cast to your scene graph. This waits for any meshes that have never been built.

        Args:
            stage: The stage to draw. Any number of nodes may draw the same one.
            parent: The node to put it under, such as `base.render`.

        Raises:
            GreenroomError: Your window cannot draw the cast. The message says what to set.
        """
        if not isinstance(stage, Stage):
            raise GreenroomError(f"stage: should be a Stage, such as Stage.load('school_gate'), not {stage!r:.60}")
        if not isinstance(parent, NodePath) or parent.is_empty():
            raise GreenroomError(f"parent: should be a NodePath, such as base.render, not {parent!r:.60}")
        super().__init__("greenroom")
        self._drawing: tuple[Stage, HostedCast] | None = stage, HostedCast(self)
        self._has_failed = False
        self.reparent_to(parent)
        self.update()

    def update(self) -> None:
        """Show the stage as it is now. Call it every frame, after `Stage.step`.

        It never raises an error. If the cast cannot be drawn, they are hidden, and the reason is logged once to the
        `greenroom` logger.
        """
        if self._drawing is None:
            return
        stage, cast = self._drawing
        try:
            cast.show(frame_of(stage))
        except Exception as error:
            if not self._has_failed:
                _log.error("the cast cannot be drawn: %s", error, exc_info=not isinstance(error, GreenroomError))
            self._has_failed = True

    def remove_node(self, *arguments: object) -> None:
        """Leave the scene graph, and let go of the meshes and the stage. `update` then does nothing."""
        if self._drawing is not None:
            self._drawing[1].close()
            self._drawing = None
        super().remove_node(*arguments)  # type: ignore[arg-type]

    removeNode = remove_node  # type: ignore[assignment]  # noqa: N815
