"""A scene's `[models]` table, which turns models off one at a time for control conditions."""

from typing import Literal

from greenroom.base.schema import Flag, Schema


class Switches(Schema):
    """The [models] table, which turns parts of the simulation off for an experiment's control conditions."""

    gaze: Literal["model", "random", "none"] = "model"
    responses: Flag = True
    contagion: Flag = True
    masking: Flag = True
    personality: Flag = True
    springs: Flag = True
    animation: Literal["full", "limited"] = "full"

    @property
    def limited(self) -> bool:
        """Zhang et al.'s (2009) control: one clip for each emotion, played only while it is one's own."""
        return self.animation == "limited"

    @property
    def gaze_in_force(self) -> str:
        return "none" if self.limited else self.gaze
