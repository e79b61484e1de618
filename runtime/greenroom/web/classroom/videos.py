"""Videos of rooms, which `greenroom render` draws one at a time in a process of its own."""

import asyncio
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from subprocess import DEVNULL, PIPE

from greenroom.content import limits
from greenroom.content.errors import GreenroomError
from greenroom.content.processes import python_command
from greenroom.rooms.debrief import Take
from greenroom.rooms.exports import write_recording
from greenroom.rooms.folder import DataFolder
from greenroom.rooms.records import Room
from greenroom.web.classroom.files import Files, Offer
from greenroom.web.classroom.replays import Reviewer

_QUALITY = "--size", "960x540", "--fps", "15"
_NICENESS = 15  # A lesson may be going on.


@dataclass(slots=True)
class Video:
    id: int
    room: Room
    status: str = "working"
    url: str | None = None
    message: str | None = None


class Videos:
    def __init__(self, folder: DataFolder, files: Files, reviewer: Reviewer, changed: Callable[[], None]) -> None:
        self._folder, self._files, self._reviewer, self._changed = folder, files, reviewer, changed
        self._videos: list[tuple[Video, asyncio.Task[None]]] = []
        self._turn = asyncio.Lock()

    def of_class(self, class_id: int) -> list[Video]:
        return [video for video, _ in self._videos if video.room.class_id == class_id]

    def begin(self, video: Video, take: Take) -> None:
        if sum(each.status == "working" for each, _ in self._videos) >= limits.WAITING_VIDEOS:
            raise GreenroomError(f"{limits.WAITING_VIDEOS} videos are being made already; wait for one to finish.")
        self._videos.append((video, asyncio.create_task(self._make(video, take))))
        self._changed()

    async def stop(self, class_id: int | None = None) -> None:
        """Those of one class, or all."""
        tasks = [task for video, task in self._videos if class_id in (None, video.room.class_id)]
        self._videos = [(video, task) for video, task in self._videos if task not in tasks]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _make(self, video: Video, take: Take) -> None:
        recording = self._folder.of_class(video.room.class_id) / "videos" / f"{video.id}.jsonl"
        try:
            async with self._turn:
                review = await self._reviewer.review(take)
                await asyncio.to_thread(recording.parent.mkdir, parents=True, exist_ok=True)
                await asyncio.to_thread(write_recording, review.recording, recording)
                await _render(recording, recording.with_suffix(".mp4"))
        except (GreenroomError, OSError) as error:
            video.status, video.message = "failed", f"The video was not made: {getattr(error, 'strerror', error)}"
        else:
            offer = Offer(
                video.room.class_id, recording.with_suffix(".mp4"), "video/mp4", f"room-{video.room.number}.mp4"
            )
            video.status, video.url = "done", self._files.offer("downloads", video.id, offer)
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
