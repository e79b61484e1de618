"""A scene's `[models]` table, which turns models off one at a time for control conditions."""

from typing import Literal, TypeAlias

from greenroom.base.schema import Flag, Schema

NaturalPart: TypeAlias = Literal[
    "attitudes", "varied_gaze", "blends", "chosen_masks", "spacing", "actions", "touch", "gestures"
]


class Switches(Schema):
    """The [models] table, which turns parts of the simulation off for an experiment's control conditions."""

    gaze: Literal["model", "random", "none"] = "model"
    responses: Flag = True
    contagion: Flag = True
    masking: Flag = True
    personality: Flag = True
    springs: Flag = True
    idle: Flag = True
    animation: Literal["full", "limited"] = "full"
    # The parts of natural staging. One that is not given follows the scene's `staging`.
    attitudes: Flag | None = None
    varied_gaze: Flag | None = None
    blends: Flag | None = None
    chosen_masks: Flag | None = None
    spacing: Flag | None = None
    actions: Flag | None = None
    touch: Flag | None = None
    gestures: Flag | None = None

    @property
    def limited(self) -> bool:
        """Zhang et al.'s (2009) control: one clip for each emotion, played only while it is one's own."""
        return self.animation == "limited"

    @property
    def gaze_in_force(self) -> str:
        return "none" if self.limited else self.gaze
