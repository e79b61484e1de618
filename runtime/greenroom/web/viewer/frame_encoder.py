"""From a stage's frames to the bytes that browsers are sent, once for each kind of page that is watching."""

import json
from collections.abc import Mapping, Set
from dataclasses import dataclass
from time import monotonic

from greenroom.bodies.cache import Detail
from greenroom.stage.cameras.shot_chooser import ShotChooser
from greenroom.stage.frames.frame import Frame
from greenroom.stage.frames.furniture_placement import FurniturePlacer
from greenroom.web.viewer.asset_builder import AssetSupply
from greenroom.web.viewer.crowd_reports import CrowdReporter
from greenroom.web.viewer.description import describe_meshes, describe_people, describe_reasons
from greenroom.web.viewer.page_camera import PageCamera
from greenroom.web.viewer.poses import RIG, encode_figures
from greenroom.web.viewer.sound_blocks import SoundBlocks

PageView = tuple[int, Detail | None]  # a page's shape, and the detail of its meshes

_STILL_SECONDS = 0.5  # A still picture is encoded again this often, since a mesh may have become ready.


@dataclass(frozen=True, slots=True)
class FrameUpdate:
    """One encoded frame, with the description that is needed to draw it."""

    parts: dict[str, bytes]  # each a member of a JSON object
    frame: bytes
    sound: SoundBlocks


class FrameEncoder:
    """Give it one stage's consecutive frames."""

    def __init__(
        self, assets: AssetSupply, camera: str | None = None, reasons: bool = False, held: float = 0.0
    ) -> None:
        """A shot may be `held` for some seconds before it is chosen again, which saves time."""
        self._assets, self._reasons, self._held = assets, reasons, held
        self._director, self._furnisher, self._crowd = ShotChooser(camera), FurniturePlacer(), CrowdReporter()
        self._cameras: dict[PageView, PageCamera] = {}
        self._encoded: dict[tuple[str, Detail | None], tuple[object, bytes]] = {}
        self._updates: dict[PageView, FrameUpdate] = {}
        self._still: tuple[Frame, bool] | None = None  # the latest frame and pause, if they changed nothing
        self._encoded_at = monotonic()

    def encode(self, frame: Frame, paused: bool, views: Set[PageView]) -> dict[PageView, FrameUpdate]:
        elapsed = monotonic() - self._encoded_at
        is_same = self._still and self._still[0] is frame and self._still[1] == paused and views == self._updates.keys()
        if not (is_same and elapsed < _STILL_SECONDS):
            self._encoded_at += elapsed
            before, self._updates = self._updates, self._encode_views(frame, paused, views, elapsed)
            self._still = (frame, paused) if paused and before == self._updates else None
        return self._updates

    def _encode_views(
        self, frame: Frame, paused: bool, views: Set[PageView], elapsed: float
    ) -> dict[PageView, FrameUpdate]:
        figures, furniture = encode_figures(frame), self._furnisher.furnish(frame)
        sound = SoundBlocks(() if paused else frame.sounds, frame.time)
        described = {"rig": RIG, "paused": paused, **describe_people(frame), **self._crowd.describe(frame)}
        described |= {**sound.describe(), **(describe_reasons(frame) if self._reasons else {})}
        people = self._as_json(described, None)
        meets_lens = any(figure.eye_contact for figure in frame.figures)
        self._cameras = {view: self._cameras.get(view) or PageCamera(view[0]) for view in views}
        updates = {}
        for detail in {detail for _, detail in views}:
            meshes, scenery = describe_meshes(frame, furniture, detail, self._assets) if detail else ({}, None)
            parts = people | self._as_json(meshes, detail)
            for view in (each for each in views if each[1] == detail):
                page = self._cameras[view]
                camera = page.follow(self._director, frame, scenery, elapsed, self._held)
                own = encode_figures(page.meet_lens(frame)) if meets_lens else figures
                updates[view] = FrameUpdate(parts, own + camera, sound)
        return updates

    def _as_json(self, parts: Mapping[str, object], detail: Detail | None) -> dict[str, bytes]:
        for name, value in parts.items():
            if (name, detail) not in self._encoded or self._encoded[name, detail][0] != value:
                self._encoded[name, detail] = value, json.dumps({name: value}, separators=(",", ":"))[1:-1].encode()
        return {name: self._encoded[name, detail][1] for name in parts}
