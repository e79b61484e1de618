"""The videos of a finished sweep, and how they are sent so that nothing but the picture tells them apart."""

from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from greenroom.base import limits
from greenroom.base.command_lines import command_line
from greenroom.base.errors import GreenroomError, quote
from greenroom.base.files import read_bytes, read_text
from greenroom.web.common.video_formats import check_video

MANIFEST, SEED = "manifest.json", "seed"
_MANIFEST_FORMAT = 1
_BOX_HEADER_BYTES = 8


class _Run(BaseModel):
    run: str
    seed: int
    values: dict[str, str]
    sha256: dict[str, str]


class _Manifest(BaseModel):
    format: int
    sweep: dict[str, Any]
    runs: list[_Run]
    failed: dict[str, str] = {}


@dataclass(frozen=True, slots=True)
class Video:
    """A file that participants may be shown. One from outside the sweep has no run and no values."""

    path: str  # from the study's folder
    sha256: str
    size: int
    run: str | None
    values: Mapping[str, str]  # by setting, with the seed last


@dataclass(frozen=True, slots=True)
class Sweep:
    """What a study needs of a sweep."""

    videos: list[Video]
    shows_feelings: bool  # whether its videos name or colour what the characters feel


def read_sweep(folder: Path) -> Sweep:
    manifest = _read_manifest(folder)
    again = f"run its `{command_line('sweep')}` command again"
    if manifest.failed:
        raise GreenroomError(f"{folder}: the sweep's run {quote(next(iter(manifest.failed)))} failed; {again}")
    options = manifest.sweep.get("video")
    if not isinstance(options, dict) or not manifest.runs:
        raise GreenroomError(f"{folder}: the sweep made no videos; add `video = true` to its file, and {again}")
    if options.get("kind", "mp4") != "mp4":
        raise GreenroomError(f'{folder}: the sweep made GIFs, which cannot be timed; set kind = "mp4", and {again}')
    videos = []
    for run in manifest.runs:
        path = f"videos/{run.run}.mp4"
        try:
            data = read_bytes(folder / path, limits.STUDY_VIDEO_BYTES)
        except GreenroomError as error:
            raise GreenroomError(f"{error}; put that right, and {again}") from None
        if (digest := sha256(data).hexdigest()) != run.sha256.get(path):
            raise GreenroomError(f"{folder / path}: is not the video that {MANIFEST} describes; {again}")
        videos.append(Video(path, digest, len(data), run.run, run.values | {SEED: str(run.seed)}))
    return Sweep(videos, bool(options.get("overlay") or options.get("colours") in ("felt", "shown")))


def other_video(folder: Path, path: str) -> Video:
    """One for practice or for an attention check."""
    data = read_bytes(folder / path, limits.STUDY_VIDEO_BYTES)
    if check_video(folder / path) != ".mp4":
        raise GreenroomError(f"{quote(path)} is not an MP4; make it with `{command_line('render')}`")
    return Video(path, sha256(data).hexdigest(), len(data), None, {})


def padded(folder: Path, video: Video, largest: int) -> bytes:
    """Every video is sent at one length, by ending it with an MP4 box that players skip."""
    data = read_bytes(folder / video.path, limits.STUDY_VIDEO_BYTES)
    if sha256(data).hexdigest() != video.sha256:
        raise GreenroomError(f"{folder / video.path}: has changed since the study started; put it back as it was")
    spare = largest - len(data)
    return data + (_BOX_HEADER_BYTES + spare).to_bytes(4) + b"free" + bytes(spare)


def _read_manifest(folder: Path) -> _Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        fix = f"make its videos with `{command_line('sweep', folder / 'sweep.toml', '-o', folder)}`"
        if not (folder / "sweep.toml").is_file():
            fix = f"give the folder that `{command_line('sweep')}` wrote"
        raise GreenroomError(f"{folder}: has no {MANIFEST}, so it holds no finished sweep; {fix}")
    try:
        manifest = _Manifest.model_validate_json(read_text(path))
    except ValidationError:
        raise GreenroomError(f"{path}: is not a sweep's manifest, or is damaged; run the sweep again") from None
    if manifest.format != _MANIFEST_FORMAT:
        raise GreenroomError(f"{path}: was made by a later Greenroom; upgrade to open it")
    if len({tuple(run.values) for run in manifest.runs}) > 1:
        raise GreenroomError(f"{path}: is damaged, as its runs do not vary the same settings; run the sweep again")
    return manifest
