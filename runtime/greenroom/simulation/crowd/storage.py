"""A crowd's state as JSON data and back, and how it carries over to an edited scene."""

import base64
import math
import zlib
from collections.abc import Iterable
from dataclasses import fields
from typing import Any

import numpy as np

from greenroom.base import limits
from greenroom.base.arrays import NOBODY, AnyArray, Ints
from greenroom.content.psychology.vocabulary import NEUTRAL_INDEX, Vocabulary
from greenroom.content.scenes.crowds import TOP_SPEED
from greenroom.motion.crowd.crowd_motion import TAKES
from greenroom.simulation.crowd.population import Population
from greenroom.simulation.crowd.state import CrowdState, add_labels

_AFRESH = ("home", "focus", "noticed", "fastest", "tally")  # An edit keeps none of these agent by agent.
_LABELLED = ("felt", "shown", "acting.label")
_FARTHEST = 4 * limits.CROWD_METRES  # Beyond it places blur together, which would slow the search for neighbours.
_FASTEST = 2 * TOP_SPEED
_ANY_FINITE = -float(np.finfo(np.float32).max), float(np.finfo(np.float32).max)
_RANGES = {
    **dict.fromkeys(("places", "surveyed"), (-_FARTHEST, _FARTHEST)),
    **dict.fromkeys(("hurry", "fastest"), (0, _FASTEST)),
    "acting.take": (0, TAKES - 1),
}


def dump(state: CrowdState) -> dict[str, Any]:
    arrays = {name: _packed(array) for name, array in _arrays(state).items()}
    return {"labels": state.labels.tolist(), "level": _packed(state.level), "arrays": arrays}


def load(data: dict[str, Any], state: CrowdState, was: Iterable[str], vocabulary: Vocabulary, cast: int) -> None:
    """Fill a fresh state, which keeps whatever has no stored counterpart. `was` names the labels as they were."""
    moves = label_moves(was, vocabulary)
    any_label, anyone = (NEUTRAL_INDEX, len(moves) - 2), (NOBODY, len(state.felt) + cast - 1)
    ranges = _RANGES | dict.fromkeys(_LABELLED, any_label) | dict.fromkeys(("focus", "noticed"), anyone)
    labels = moves[_checked("labels", np.array(data["labels"], int), *any_label)]
    level = _checked("level", _unpacked(data["level"]), 0, 1)
    add_labels(state, labels)
    state.level[:] = 0
    state.level[np.searchsorted(state.labels, labels[labels >= 0])] = level[labels >= 0]
    _unshare(state)
    for name, array in _arrays(state).items():
        if name in data["arrays"] and tuple(data["arrays"][name]["shape"]) == array.shape:
            values = _unpacked(data["arrays"][name])
            if not np.can_cast(values.dtype, array.dtype, "same_kind"):
                raise ValueError(f"its crowd's {name} holds numbers of an impossible type")
            _checked(name, values[~np.isnan(values)] if name == "threat" else values, *ranges.get(name, _ANY_FINITE))
            array[:] = moves[values] if name in _LABELLED else values


def _checked(name: str, values: AnyArray, least: float, most: float) -> AnyArray:
    """Kernels check no index, so everything that one may become is checked here."""
    for part in (values.real, values.imag) if np.iscomplexobj(values) else (values,):
        if part.size and not least <= float(part.min()) <= float(part.max()) <= most:
            raise ValueError(f"its crowd's {name} holds impossible numbers, outside {least:g} to {most:g}")
    return values


def label_moves(was: Iterable[str], vocabulary: Vocabulary) -> Ints:
    return np.array([*(vocabulary.index.get(label, NEUTRAL_INDEX) for label in was), NEUTRAL_INDEX])


def carry_over(old: CrowdState, was: Population, moves: Ints, state: CrowdState, now: Population) -> None:
    """Into a fresh state. Whoever is still in their group keeps their feelings, and their place if its area is kept."""
    labels = moves[old.labels]
    add_labels(state, labels)
    rows = np.searchsorted(state.labels, labels[labels >= 0])
    _unshare(state)
    saved, state.tally = _arrays(old), old.tally
    for group in set(was.group_names) & set(now.group_names):
        before, after = was.group_names.index(group), now.group_names.index(group)
        source, target = np.flatnonzero(was.group == before), np.flatnonzero(now.group == after)
        source, target = source[: len(target)], target[: len(source)]
        state.level[:, target] = 0
        state.level[np.ix_(rows, target)] = old.level[np.ix_(labels >= 0, source)]
        same_ground = (was.bounds == now.bounds).all() and (was.group_bounds[before] == now.group_bounds[after]).all()
        for name, array in _arrays(state).items():
            if name in ("felt", "threat") or (same_ground and name not in _AFRESH):
                values = saved[name][..., source]
                array[..., target] = moves[values] if name in _LABELLED else values


def _arrays(state: CrowdState) -> dict[str, AnyArray]:
    """Those whose shape follows from the head count, which is the last axis of all but `fastest` and `tally`."""
    own = (each.name for each in fields(state) if each.name not in ("labels", "level", "acting", "neighbours"))
    acted = {f"acting.{name}": array for name, array in state.acting._asdict().items()}
    return {name: getattr(state, name) for name in own} | acted


def _unshare(state: CrowdState) -> None:
    """A fresh state's motion uses one array for several fields."""
    state.acting = state.acting.of(np.arange(len(state.felt)))


def _packed(array: AnyArray) -> dict[str, Any]:
    """Little-endian bytes, regrouped by significance, because those compress far better."""
    kind = array.dtype.newbyteorder("<")
    planes = np.ascontiguousarray(array, kind).reshape(-1).view(np.uint8).reshape(-1, array.itemsize).T
    text = base64.b64encode(zlib.compress(planes.tobytes(), 1)).decode()
    return {"type": kind.str, "shape": array.shape, "bytes": text}


def _unpacked(stored: dict[str, Any]) -> AnyArray:
    kind, shape = np.dtype(stored["type"]), tuple(map(int, stored["shape"]))
    size = math.prod(shape) * kind.itemsize
    if kind.kind not in "biufc" or not 0 <= size <= limits.SNAPSHOT_BYTES:
        raise ValueError("its crowd holds an array of an impossible type or size")
    try:
        raw = zlib.decompressobj().decompress(base64.b64decode(stored["bytes"]), size + 1)
    except zlib.error as error:
        raise ValueError(f"its crowd cannot be unpacked ({error})") from None
    planes = np.frombuffer(raw, np.uint8).reshape(kind.itemsize, math.prod(shape))
    return np.frombuffer(planes.T.tobytes(), kind).reshape(shape)
