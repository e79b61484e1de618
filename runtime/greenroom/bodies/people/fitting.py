"""One character's measurements and colours, as the makers of its parts need them.

Parts are made at the reference teenager's size, with the arms lowered half way: the middle of their range.
"""

from dataclasses import dataclass

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.bodies.people.curves import bell, profile
from greenroom.bodies.people.surfaces import Surface
from greenroom.bodies.shading import linear
from greenroom.content.appearance.builds import Age, builds
from greenroom.content.appearance.looks import Look
from greenroom.content.appearance.wardrobe import Bottom, Dyed, Top, clothes, colours, hats
from greenroom.motion.body.physique import Physique
from greenroom.motion.body.quaternions import Z, about, inverse, rotate
from greenroom.motion.body.rig import JOINT

ARM_DROP = about(Z, np.radians(-45))  # the left arm's
_AVERAGE_CHEST = 0.132
_WAIST = 0.925, 0.085  # its height, and how far up and down a fitted top is drawn in


@dataclass(frozen=True, slots=True)
class Fitting:
    """One character's look and measurements, and the level of detail at which its parts are to be made."""

    look: Look
    body: Physique
    fineness: float  # 1 at full detail

    def count(self, full: int, least: int = 3) -> int:
        return max(round(full * self.fineness), least)

    def around(self, full: int) -> int:
        """An even count, so that a ring is the same on both sides."""
        return 2 * self.count(full // 2, 2)

    def joint(self, name: str) -> Floats:
        """Its place in the T-pose."""
        return np.asarray(self.body.rest[JOINT[name]])

    @property
    def age(self) -> Age:
        return builds().ages[self.look.age]

    @property
    def top(self) -> Top:
        return clothes().tops[self.look.top]

    @property
    def bottom(self) -> Bottom:
        return clothes().bottoms[self.look.bottom]

    @property
    def is_shaped(self) -> bool:
        """Whether a fitted top gives it a waist and a bust. A child has neither."""
        return self.age.maturity >= 0

    @property
    def girth(self) -> float:
        return float(self.body.torso[4, 1] / _AVERAGE_CHEST)

    def section(self, heights: Floats) -> tuple[Floats, Floats]:
        """The clothed torso's half width and half depth."""
        sizes = profile(self.body.torso, heights)
        if self.top.waist and self.is_shaped:
            sizes = sizes * (1 - self.top.waist * bell(heights, *_WAIST))[..., None]
        return sizes[..., 0], sizes[..., 1]

    def along_arm(self, points: Floats) -> Floats:
        """In the left arm's own space: from the shoulder, with X toward the hand and Z forward."""
        return rotate(inverse(ARM_DROP), points - self.joint("leftUpperArm"))

    def on_arm(self, part: Surface) -> Surface:
        """From the left arm's own space."""
        return part.at(rotate(ARM_DROP, part.points) + self.joint("leftUpperArm")).facing(
            rotate(ARM_DROP, part.normals)
        )

    def on_head(self, part: Surface) -> Surface:
        """From the head's own space: about its centre, at a teenager's size."""
        return part.at(part.points * self.body.head_size + self.body.head_centre)

    def colour(self, name: str) -> Floats:
        """Linear RGB for one of the look's colours, such as "top" or "skin", or else for a colour of cloth."""
        look, palettes = self.look, colours()
        if name == "legs":
            name = "tights" if look.tights_colour else "skin"
        palette = {"skin": palettes.skin, "hair": palettes.hair, "eye": palettes.eyes}.get(name, palettes.cloth)
        chosen = look.skin if name == "skin" else getattr(look, f"{name}_colour", name)
        if chosen is None:
            chosen = (hats()[look.hat] if name == "hat" else clothes().overwear[look.overwear]).usual_colour
        return linear(palette.get(chosen, chosen))

    def dye(self, piece: Dyed) -> Floats:
        return np.asarray(self.colour(piece.colour) * piece.tone)
