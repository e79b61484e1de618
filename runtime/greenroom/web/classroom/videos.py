"""Videos of rooms, which `greenroom render` draws one at a time in a process of its own."""

import asyncio
import os
import shutil
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from subprocess import DEVNULL, PIPE
from weakref import WeakValueDictionary

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.processes import python_command
from greenroom.rooms.debrief import PlayedScene, is_replayed
from greenroom.rooms.exports import with_ai_marked, write_recording
from greenroom.rooms.lesson import Lesson
from greenroom.rooms.records import Line, Room
from greenroom.rooms.storage.data_folder import DataFolder
from greenroom.web.classroom.files import Files, Offer
from greenroom.web.classroom.replays import Reviewer

_QUALITY = "--size", "960x540", "--fps", "15"
_NICENESS = 15  # A lesson may be going on.


@dataclass(slots=True)
class Video:
    """A video that the director asked for, and how far it has got."""

    id: int
    room: Room
    played: PlayedScene
    status: str = "working"
    url: str | None = None
    message: str | None = None
    task: asyncio.Task[None] | None = None


class Videos:
    """The queue of videos to make, and the finished ones that are offered for download."""

    def __init__(self, folder: DataFolder, files: Files, reviewer: Reviewer, changed: Callable[[], None]) -> None:
        self._folder, self._files, self._reviewer, self._changed = folder, files, reviewer, changed
        self._videos: list[Video] = []
        self._tasks: dict[asyncio.Task[None], int] = {}  # with their classes, until their renderers have ended
        self._turn = asyncio.Lock()
        self._class_turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()  # Classes take turns.

    def of_class(self, class_id: int) -> list[Video]:
        return [video for video in self._videos if video.room.class_id == class_id]

    def begin(self, video: Video) -> None:
        if sum(each.status == "working" for each in self.of_class(video.room.class_id)) >= limits.WAITING_VIDEOS:
            raise GreenroomError(f"{limits.WAITING_VIDEOS} videos are being made already; wait for one to finish.")
        self._videos.append(video)
        self._start(video)
        self._changed()

    def follow(self, lesson: Lesson, changed: Sequence[Line]) -> None:
        """A video with a line that is now hidden is withdrawn, and made again without it."""
        gone = {line.id for line in changed if not is_replayed(lesson.register, line)}
        for video in self.of_class(lesson.register.head.id) if gone else ():
            kept = [line for line in video.played.lines if line.id not in gone]
            if len(kept) < len(video.played.lines) and video.status != "failed":
                self._files.withdraw_address(video.url or "")
                video.played, video.status, video.url = replace(video.played, lines=kept), "working", None
                video.message = "A line was taken out, so it is being made again."
                self._start(video)

    def cancel(self, class_id: int | None) -> list[asyncio.Task[None]]:
        """Those of one class, or all. Their renderers have ended once the tasks have."""
        self._videos = [video for video in self._videos if class_id not in (None, video.room.class_id)]
        tasks = [task for task, of_class in self._tasks.items() if class_id in (None, of_class)]
        for task in tasks:
            task.cancel()
        return tasks

    async def stop(self, class_id: int | None = None) -> None:
        await asyncio.gather(*self.cancel(class_id), return_exceptions=True)

    def _start(self, video: Video) -> None:
        if video.task:
            video.task.cancel()
        video.task = asyncio.create_task(self._make(video))
        self._tasks[video.task] = video.room.class_id
        video.task.add_done_callback(self._tasks.pop)

    async def _make(self, video: Video) -> None:
        folder = self._folder.of_class(video.room.class_id) / "videos" / str(video.id)
        recording, film = folder / "room.jsonl", folder / "room.mp4"
        try:
            async with self._class_turns.setdefault(video.room.class_id, asyncio.Lock()), self._turn:
                await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)  # An earlier attempt's.
                review = await self._reviewer.review(with_ai_marked(video.played))
                await asyncio.to_thread(folder.mkdir, parents=True, exist_ok=True)
                await asyncio.to_thread(write_recording, review.recording, recording)
                await _render(recording, film)
        except (GreenroomError, OSError) as error:
            video.status, video.message = "failed", f"The video was not made: {getattr(error, 'strerror', error)}"
        else:
            offer = Offer(video.room.class_id, film, "video/mp4", f"room-{video.room.number}.mp4")
            address = self._files.offer("downloads", (video.id, len(video.played.lines)), offer)
            video.status, video.url, video.message = "done", address, None
        self._changed()


async def _render(recording: Path, output: Path) -> None:
    command = python_command("greenroom", "render", str(recording), "-o", str(output), *_QUALITY)
    process = await asyncio.create_subprocess_exec(*command, stdin=DEVNULL, stdout=DEVNULL, stderr=PIPE)
    try:
        if sys.platform != "win32":
            os.setpriority(os.PRIO_PROCESS, process.pid, max(_NICENESS, os.nice(0)))
        _, said = await process.communicate()
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()
    if process.returncode:
        raise GreenroomError(said.decode(errors="replace").strip().rpartition("\n")[2].removeprefix("error: "))
