"""The public `render`. It works in another process, for the reasons that `api.pictures` gives."""

import logging
import os
import re
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from greenroom.base.errors import GreenroomError, unknown
from greenroom.base.progress import ProgressDisplay
from greenroom.base.schema import Flag, Number, Schema, validate
from greenroom.base.worker_pool import WorkerPool
from greenroom.stage.output.render_options import RenderOptions
from greenroom.view.offscreen import render_worker

log = logging.getLogger("greenroom")

_WAKING_SECONDS = 0.1  # On Windows, Ctrl-C interrupts no wait.


def _path_as_text(value: object) -> object:
    text = os.fspath(value) if isinstance(value, os.PathLike) else value
    if isinstance(text, str) and "\0" in text:
        raise ValueError("holds a null character, which no file's name can")
    return text


def _size_as_text(value: object) -> object:
    return "x".join(map(str, value)) if isinstance(value, tuple | list) else value


_Text = Annotated[str, Field(strict=True)]
PathArgument = Annotated[_Text, BeforeValidator(_path_as_text)]


class _Arguments(Schema):
    """The types of the arguments, which for the command its parser checks."""

    input: PathArgument
    output: PathArgument
    script: PathArgument | None = None
    at: Number | None = None
    seconds: Number | None = None
    size: Annotated[_Text, BeforeValidator(_size_as_text)] | None = None
    fps: Number | None = None
    seed: Annotated[int, Field(strict=True)] | None = None
    with_: PathArgument | None = None
    close_gaps: Flag | None = None
    part: _Text | None = None
    camera: _Text | None = None
    voices: Flag | None = None
    captions: PathArgument | None = None
    data: PathArgument | None = None
    subtitles: Flag | None = None
    bubbles: Flag | None = None
    tags: Flag | None = None
    title: Annotated[_Text, BeforeValidator(lambda value: "" if value is False else value)] | None = None
    fade: Flag | None = None
    overlay: Flag | None = None
    colours: _Text | None = None
    chart: Flag | None = None


def render(input: str | os.PathLike[str], output: str | os.PathLike[str], **options: Any) -> Path:
    """Make a picture or a video, as the command `greenroom render` does, and return its path.

    It needs no display. It draws in another process, so any thread of any program may call it. A render that takes
    more than a few seconds shows its progress on standard error, or as a bar in a notebook. Warnings go to the
    logger `greenroom`.

    Args:
        input: A scene, a transcript or a recording, by its path or built-in name.
        output: The `.png`, `.mp4` or `.gif` file to write.
        **options: The command's options, with `_` for `-`, as in `fps=24` or `close_gaps=True`. `--no-tags` is
            `tags=False`, `--no-title` is `title=False` and `--with` is `with_`. `size` may also be a pair of numbers.
            `data` names a CSV file for the measures of each frame.

    Raises:
        GreenroomError: The input or an option is wrong, or the file cannot be written. No file has changed.
    """
    try:
        wanted = _checked(input, output, options)
        _render_elsewhere(wanted)
    except GreenroomError as error:
        raise in_pythons_words(error) from None
    return wanted.output


def in_pythons_words(error: GreenroomError) -> GreenroomError:
    """It names the option at fault as Python spells it."""
    return GreenroomError(re.sub(r"^--([a-z-]+)(?=:)", lambda found: found[1].replace("-", "_"), str(error)))


def _checked(scene: object, output: object, options: dict[str, Any]) -> RenderOptions:
    options = {"with_" if name == "with" else name: value for name, value in options.items()}
    known = [name for name in _Arguments.model_fields if name not in ("input", "output")]
    for name in options:
        if name not in known:
            raise unknown("option", name, known)
    given = validate(_Arguments, {"input": scene, "output": output, **options}).model_dump(exclude_none=True)
    given |= {name: Path(given[name]) for name in ("output", "script", "captions", "data") if name in given}
    return RenderOptions(given.pop("input"), varied=given.pop("with_", None), **given)


def _render_elsewhere(options: RenderOptions) -> None:
    news: SimpleQueue[render_worker.News | None] = SimpleQueue()
    with ProgressDisplay() as progress, WorkerPool("the renderer") as pool:
        rendering = pool.submit(render_worker.render, options, listener=news.put)
        rendering.add_done_callback(lambda _: news.put(None))
        while True:
            try:
                latest = news.get(timeout=_WAKING_SECONDS)
            except Empty:
                continue
            if latest is None:
                return rendering.result()
            if isinstance(latest, str):
                log.warning("%s", latest)
            else:
                progress.show(latest)
