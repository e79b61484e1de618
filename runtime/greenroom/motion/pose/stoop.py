"""The rounded back of old age."""

from greenroom.base.arrays import Floats
from greenroom.motion.clips import channels as c
from greenroom.motion.pose.buffers import Channels

# Shares of the stoop. The head comes forward on its neck, and lifts to look ahead.
_WAIST, _CHEST, _JUT, _LIFT, _SHOULDERS = 0.5, 0.2, 1.0, 0.3, 0.4


def add_stoop(stoops: Floats, channels: Channels) -> None:
    """`stoops` is each character's, in radians."""
    channels.torso[:, c.WAIST + c.PITCH] += _WAIST * stoops
    channels.torso[:, c.CHEST + c.PITCH] += _CHEST * stoops
    channels.torso[:, c.SHOULDER_FORWARD] += _SHOULDERS * stoops[:, None]
    channels.head[:, c.JUT] += _JUT * stoops
    channels.head[:, c.PITCH] -= _LIFT * stoops
