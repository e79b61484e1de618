"""A performance on the wall clock: the one way in which windows, sockets, pages and rooms use a running stage."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Any, TypeVar

from greenroom.base.timing import NANOSECONDS, TICK, TICK_NANOSECONDS
from greenroom.content.protocol.events import Amend, Event, Retract
from greenroom.content.scenes.scene import Roster, Scene
from greenroom.language.reader import warm_up
from greenroom.simulation import contagion_step
from greenroom.simulation.model import Model
from greenroom.simulation.simulation import Simulation
from greenroom.stage import mirror
from greenroom.stage.frames.frame import Frame
from greenroom.stage.frames.line_sound import SoundNow
from greenroom.stage.performance import Performance
from greenroom.stage.recordings.recorder import RecordingWriter, following
from greenroom.stage.reloading import WatchedScene
from greenroom.stage.run import Listener
from greenroom.stage.sources import names_in
from greenroom.stage.voices.live_voices import LiveVoices
from greenroom.stage.voices.synthesiser import SpeechSynthesiser
from greenroom.stage.wall_clock import WallClock

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

    from greenroom.content.bml.blocks import Block
    from greenroom.language.endpoint.adviser import Adviser

T = TypeVar("T")

_HEAVY = 20_000  # So large a crowd falls behind the clock, and nobody waits to draw it while another thread ticks.
_BURST = 500  # events in a tick or two
_WATCHED_SECONDS = 2.0
_EVENTS_READ_AHEAD = 20


class LiveStage:
    """A running stage. Its methods may be called from any thread, unless they say otherwise."""

    def __init__(
        self,
        scene: str | Path | Scene | Performance,
        script: Path | None = None,
        seed: int | None = None,
        demo: bool = False,
        longest_step: float = 1.0,
        part: str | None = None,
    ) -> None:
        """A scene that is given by name or path is reloaded when its files are saved.

        A `Performance` is taken as it is, and gets no threads of its own.
        In a `demo`, the script gives way to the first event that someone sends.
        """
        self.notice: str | None = None  # Why the last save was not applied, or why recording stopped.
        self._files: WatchedScene | None = None
        self._background_jobs: list[Callable[[], None]] = []  # Each gets a thread when the clock starts.
        if isinstance(scene, str | Path):
            self._files = WatchedScene(scene, script, seed, part)
            scene = Performance.of(self._files.scene, self._files.script)
            self._background_jobs += [self._read_script_ahead, self._watch_files]
        elif isinstance(scene, Scene):
            scene = Performance.of(scene)
            self._background_jobs += [self._read_script_ahead]
        self._performance, self._lock = scene, threading.RLock()
        self._clock, self._stop = WallClock(longest_step), threading.Event()
        self._demo, self._script_dropped = demo, False
        self._mirrors: list[Callable[[mirror.Entry], None]] = []
        self._last_frame: Frame | None = None  # What a heavy stage shows while it is busy.
        self._watched_until = 0.0
        self.edits = 0  # Counts the changes that no tick's events tell of.

    # Driving it

    def send(self, message: object, sender: object = None) -> None:
        with self._lock:
            self._performance.send(message, sender)
            if type(message) in (Retract, Amend):
                self._edited()
            self._end_demo()

    def perform(self, block: "Block", tell: Callable[["Element"], None]) -> None:
        """`tell` is given the block's feedback, on whichever thread runs the tick."""
        with self._lock:
            self._end_demo()
            self._performance.realiser.perform(block, tell)

    def end_open_lines(self, sender: object) -> None:
        """For a sender that has gone. What it has sent is still said."""
        with self._lock:
            self._performance.intake.end_open_lines(sender)

    def has_room_for(self, event: Event) -> bool:
        with self._lock:
            return self._performance.has_room_for(event)

    def reader_for(self, event: Event) -> Callable[[], Event] | None:
        with self._lock:
            return self._performance.reader_for(event)

    def revise(self, scene: Scene, new_crowd: bool = False) -> None:
        """Time and feelings carry on. With `new_crowd`, the crowd starts again."""
        with self._lock:
            if scene != self._performance.simulation.authored:
                self._performance.revise(scene)
                if new_crowd:
                    self._performance.simulation.crowd = contagion_step.initial_crowd(self.model)
                self._edited()

    def restart(self, model: Model, script: Iterable[Event] = ()) -> None:
        with self._lock:
            self._performance.restart(model, script)
            self._edited()

    def drop_script(self) -> None:
        with self._lock:
            self._performance.intake.replace_script(())

    # Reading it

    @property
    def model(self) -> Model:
        return self._performance.model

    @property
    def time(self) -> float:
        return self._performance.time

    @property
    def ticks(self) -> int:
        return self._performance.ticks

    @property
    def has_script(self) -> bool:
        return bool(self._performance.script)

    @property
    def in_a_burst(self) -> bool:
        return not self.paused and len(self._performance.timeline.next) + len(self._performance.applied) >= _BURST

    def cast(self) -> Roster:
        """Those whom an event that is sent now may name."""
        with self._lock:
            return Roster(self._performance.cast())

    def everyone(self) -> list[str]:
        """The cast, and those whom the script will bring on."""
        with self._lock:
            return names_in([self.model.scene], self._performance.script)

    def state(self) -> dict[str, Any]:
        with self._lock:
            return self._performance.state()

    def report(self, of: Callable[[Simulation], T]) -> T:
        with self._lock:
            return self._performance.report(of)

    def frame(self) -> Frame:
        self._watched_until = monotonic() + _WATCHED_SECONDS
        with self._turn() as granted:
            if not granted and (last_frame := self._last_frame):
                return last_frame
            with self._lock:
                self._last_frame = self._performance.frame()
                return self._last_frame

    def quick_frame(self) -> Frame:
        with self._lock:
            return self._performance.quick_frame()

    def sound(self) -> SoundNow | None:
        """None unless it is playing."""
        if self._is_heavy() and self._performance.is_quiet:  # Taking the lock could cost it a frame.
            return None
        with self._lock:
            return self._performance.sound(self._clock.unread) if self._clock.playing else None

    # Following it

    def add_listener(self, listener: Listener) -> None:
        """It is called after each tick, on whichever thread ran it."""
        with self._lock:
            self._performance.listeners.append(listener)

    def remove_listener(self, listener: Listener) -> None:
        with self._lock:
            self._performance.listeners.remove(listener)

    @contextmanager
    def mirrored(self, send: Callable[[mirror.Entry], None]) -> Iterator[None]:
        """Gives `send` what a `StageMirror` needs to receive."""

        def after_tick(_: object) -> None:
            send(mirror.tick_entry(self._performance))

        with self._lock:
            send(mirror.snapshot_entry(self._performance, self.paused))
            self._mirrors.append(send)
            self.add_listener(after_tick)
        try:
            yield
        finally:
            with self._lock:
                self._mirrors.remove(send)
                self.remove_listener(after_tick)

    @contextmanager
    def recording(self, path: Path) -> Iterator[RecordingWriter]:
        """Enter it before the clock starts. The stage stops when it ends."""
        writer = RecordingWriter(path, self._performance.simulation.authored, partial(setattr, self, "notice"))
        with closing(writer), following(self._performance, writer.write):
            try:
                yield writer
            finally:
                self.stop()

    # Voices and a language model, which are given before the clock starts

    def give_adviser(self, adviser: "Adviser | None") -> None:
        self._performance.ai_actors.adviser = adviser
        if adviser:
            adviser.warm_up()

    def give_voices(self, synthesiser: SpeechSynthesiser) -> None:
        """It waits for the cast's voices to load."""
        LiveVoices(synthesiser, self._files.path.parent if self._files else Path(), self._performance)

    # Its clock

    @property
    def paused(self) -> bool:
        return self._clock.paused

    @property
    def stopped(self) -> bool:
        return self._stop.is_set()

    def advance(self) -> None:
        """Bring the performance up to the present. The first call starts the clock."""
        with self._turn() as granted:
            while granted and self._background_jobs:
                threading.Thread(target=self._background_jobs.pop(), daemon=True).start()
            if granted and (seconds := self._clock.read()):
                heavy, ticks = self._is_heavy(), self.ticks
                self._performance.step(min(seconds, 2 * TICK) if heavy else seconds)
                if self.ticks != ticks:
                    is_wanted = heavy and monotonic() < self._watched_until
                    self._last_frame = self._performance.frame() if is_wanted else None

    def seconds_to_next_tick(self) -> float:
        with self._lock:
            due = (self.ticks + 1) * TICK_NANOSECONDS - self._performance.nanoseconds
            return TICK if self.paused else max(due / NANOSECONDS - self._clock.unread, 0.0)

    def pause(self, paused: bool) -> None:
        with self._lock:
            if paused != self.paused:
                self._clock.pause(paused)
                self._edited()

    def toggle_pause(self) -> None:
        with self._lock:
            self.advance()
            self.pause(not self.paused)

    def stop(self) -> None:
        with self._lock:
            self._clock.stop()
            self._stop.set()

    def _end_demo(self) -> None:
        if self._demo and not self._script_dropped:
            self._script_dropped = True
            self.drop_script()

    def _watch_files(self) -> None:
        if self._files:
            self._files.watch(self._reloaded, partial(setattr, self, "notice"), self._stop)

    def _read_script_ahead(self) -> None:
        warm_up()
        while not self._stop.wait(TICK):
            with self._lock:
                script = self._performance.script
                readers = [(event, self.reader_for(event)) for event in islice(script, _EVENTS_READ_AHEAD)]
            read = {id(event): reader() for event, reader in readers if reader}
            with self._lock:
                for place in range(min(len(script), _EVENTS_READ_AHEAD)):
                    script[place] = read.get(id(script[place]), script[place])

    def _reloaded(self, scene: Scene, script: list[Event]) -> None:
        with self._lock:
            self._performance.revise(scene, [] if self._script_dropped else script)
            self._edited()
        self.notice = None

    def _edited(self) -> None:
        self.edits += 1
        for send in self._mirrors:
            send(mirror.snapshot_entry(self._performance, self.paused))

    def _is_heavy(self) -> bool:
        return self.model.crowd is not None and self.model.crowd.count >= _HEAVY

    @contextmanager
    def _turn(self) -> Iterator[bool]:
        """Holds the lock, unless the stage is heavy and another thread has it."""
        granted = self._lock.acquire(blocking=not self._is_heavy())
        try:
            yield granted
        finally:
            if granted:
                self._lock.release()
