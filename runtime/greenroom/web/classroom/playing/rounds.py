"""What runs in a stage worker. In each round it plays the stages that it is asked for, and encodes a frame of each."""

import gc
import os
import sys
from collections.abc import Callable, Mapping, Sequence, Set
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from time import monotonic
from typing import NamedTuple, TypeVarTuple

from greenroom.base.compiling import kernel_cache
from greenroom.base.compiling.kernels import CAST
from greenroom.base.private_logs import without_message
from greenroom.rooms.staging.room_stage import Opening, RoomStage
from greenroom.stage.mirror import Entry
from greenroom.web.classroom.playing.sources import StageFrames
from greenroom.web.viewer.asset_builder import Order
from greenroom.web.viewer.assets import Asset
from greenroom.web.viewer.frame_encoder import FrameEncoder, FrameUpdate, PageView

_Arguments = TypeVarTuple("_Arguments")
Command = Callable[[RoomStage], None]

KEPT_SECONDS = 600.0  # A stage or an asset that has not been asked for in this time is forgotten.

_FURTHER_NICENESS = 7  # once it has started. On a core that they share, the server then gets nine tenths.
_HELD_SECONDS = 0.3  # for which a shot is kept. The camera takes five times as long to reach one.
_ASK_UNTIL_MADE_SECONDS = 0.25
_ASK_TO_KEEP_SECONDS = 5.0  # The server drops the assets that were asked for longest ago.


class StageOrder(NamedTuple):
    """What is asked of one stage in one round."""

    opening: Opening | None  # With one, the stage is made anew.
    commands: Sequence[Command]
    advances: bool
    views: Set[PageView]
    mirrors: Set[int]


class StageReport(NamedTuple):
    """What came of it."""

    ticks: int
    ai_lines: list[object]
    updates: dict[PageView, FrameUpdate]
    mirrored: dict[int, list[Entry]]
    fault: str | None


class Round(NamedTuple):
    """All that a worker is told at once. Stages are named by number."""

    orders: Mapping[int, StageOrder]
    in_use: Set[int]
    has_springs: bool
    assets: Mapping[Order, Asset | None]  # Those that it asked for and that are ready, or None for one that is refused.


@dataclass(slots=True)
class _Wanted:
    asset: Asset | None = None
    is_settled: bool = False
    asked_at: float = -KEPT_SECONDS


class _ServersAssets:
    """An `AssetSupply` that passes its questions to the server, and has the answers a round later."""

    def __init__(self) -> None:
        self._wanted: dict[Order, _Wanted] = {}
        self._questions: list[Order] = []

    def want(self, make: Callable[[*_Arguments], Asset], *arguments: *_Arguments) -> Asset | None:
        return self._find((make, *arguments)).asset

    def has_refused(self, make: Callable[[*_Arguments], Asset], *arguments: *_Arguments) -> bool:
        found = self._find((make, *arguments))
        return found.is_settled and found.asset is None

    def learn(self, answers: Mapping[Order, Asset | None]) -> None:
        for order, asset in answers.items():
            self._wanted[order] = _Wanted(asset, True, monotonic())
        if answers:
            for order in [order for order, each in self._wanted.items() if monotonic() - each.asked_at > KEPT_SECONDS]:
                del self._wanted[order]

    def take_questions(self) -> list[Order]:
        taken, self._questions = self._questions, []
        return taken

    def _find(self, order: Order) -> _Wanted:
        found, now = self._wanted.get(order) or self._wanted.setdefault(order, _Wanted()), monotonic()
        if now - found.asked_at > (_ASK_TO_KEEP_SECONDS if found.is_settled else _ASK_UNTIL_MADE_SECONDS):
            found.asked_at = now
            self._questions.append(order)
        return found


@dataclass(slots=True)
class _Played:
    stage: RoomStage
    frames: StageFrames
    encoder: FrameEncoder
    played_at: float = 0.0
    mirrors: dict[int, tuple[ExitStack, list[Entry]]] = field(default_factory=dict)

    def play(self, order: StageOrder, has_springs: bool) -> StageReport:
        stage, updates, fault, self.played_at = self.stage, {}, None, monotonic()
        try:
            self._mirror_to(order.mirrors)
            for command in order.commands:
                command(stage)
            if order.advances:
                stage.advance()
            if order.views:
                updates = self.encoder.encode(self.frames.now(has_springs), stage.live.paused, order.views)
        except Exception as error:  # The other rooms play on.
            fault = without_message(error)
        mirrored = {}
        for number, (_, entries) in self.mirrors.items():
            mirrored[number] = entries.copy()
            entries.clear()
        return StageReport(stage.ticks, stage.take_ai_lines(), updates, mirrored, fault)

    def _mirror_to(self, numbers: Set[int]) -> None:
        for number in self.mirrors.keys() - numbers:
            self.mirrors.pop(number)[0].close()
        for number in numbers - self.mirrors.keys():
            stack, entries = self.mirrors[number] = ExitStack(), list[Entry]()
            stack.enter_context(self.stage.mirrored(entries.append))


_assets = _ServersAssets()
_stages: dict[int, _Played] = {}


def play(asked: Round) -> tuple[dict[int, StageReport], list[Order]]:
    """A report on each stage that it has, and the assets that it wants to hear about."""
    _warm_up()
    _assets.learn(asked.assets)
    for number, played in list(_stages.items()):
        if number not in asked.in_use or monotonic() - played.played_at > KEPT_SECONDS:
            del _stages[number]
    reports = {}
    for number, order in asked.orders.items():
        if order.opening:
            try:
                stage = RoomStage(*order.opening)
            except Exception as error:  # Such as for an avatar's file that has gone. The other rooms play on.
                _stages.pop(number, None)
                reports[number] = StageReport(order.opening.tick, [], {}, {}, without_message(error))
                continue
            _stages[number] = _Played(stage, StageFrames(stage.live), FrameEncoder(_assets, held=_HELD_SECONDS))
        if number in _stages:
            reports[number] = _stages[number].play(order, asked.has_springs)
    return reports, _assets.take_questions()


@cache
def load_route_finder() -> None:
    """Or the first walk round an obstacle would stop every room in the process for half a second."""
    import_module("scipy.sparse.csgraph")


@cache
def _warm_up() -> None:
    kernel_cache.load_groups(CAST)
    load_route_finder()
    gc.freeze()
    if sys.platform != "win32":
        os.nice(_FURTHER_NICENESS)
