"""Acquisition: memories form, strengthen on recall, fade and are forgotten (Stertz 2017, section 4.2.4)."""

import math
from collections.abc import Iterable

from greenroom.base import limits
from greenroom.mind.mimetic.pad import Point
from greenroom.mind.mimetic.psyche import Memory

FORGOTTEN_BELOW = 0.05
_REHEARSAL = 0.3  # The share of the way to full strength that a recall takes a memory.
_HALF_LIFE, _HALF_LIFE_PER_INTENSITY = 120.0, 1080.0  # seconds
_LIKENESS_RANGE = 0.7  # in PAD


def half_life(intensity: float) -> float:
    return _HALF_LIFE + _HALF_LIFE_PER_INTENSITY * intensity


def accessibility(memory: Memory, emotion: Point) -> float:
    """Strong memories come to mind first, and so do those that felt like the present."""
    return memory.strength * math.exp(-((math.dist(memory.pad, emotion) / _LIKENESS_RANGE) ** 2))


def rehearse(recalled: Iterable[Memory]) -> None:
    for memory in recalled:
        memory.strength += _REHEARSAL * (1 - memory.strength)


def remember(memories: list[Memory], memory: Memory) -> None:
    if memory.strength < FORGOTTEN_BELOW:
        return
    # Room is made first, or a mind full of strong memories could learn nothing new.
    if len(memories) >= limits.MEMORIES:
        memories.remove(min(memories, key=lambda each: each.strength))
    memories.append(memory)


def fade(memories: list[Memory], seconds: float) -> None:
    for memory in memories:
        memory.strength *= 0.5 ** (seconds / memory.half_life)
    memories[:] = [memory for memory in memories if memory.strength >= FORGOTTEN_BELOW]
