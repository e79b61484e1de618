"""The options of `greenroom render` and `greenroom.render`, and what they mean where they are left out."""

import re
from dataclasses import dataclass
from pathlib import Path

from greenroom.base import limits
from greenroom.base.errors import GreenroomError, quote
from greenroom.base.option_checks import check_range, check_seconds

PNG, MP4, GIF = ".png", ".mp4", ".gif"

_SHAPES = {"wide": (1280, 720), "upright": (720, 1280), "square": (720, 720)}  # A GIF's are half of these.
_FPS = {PNG: 1.0, MP4: 25.0, GIF: 12.0}


@dataclass(frozen=True, slots=True)
class Lettering:
    """Which words are drawn over the stage."""

    subtitles: bool
    bubbles: bool
    tags: bool


@dataclass(frozen=True, slots=True)
class RenderOptions:
    """What to render, and how. Making one checks everything that needs no file."""

    scene: str
    output: Path
    script: Path | None = None
    at: float | None = None
    seconds: float | None = None
    size: str = "wide"
    fps: float | None = None
    seed: int | None = None
    varied: str | None = None
    close_gaps: bool = False
    part: str | None = None
    camera: str | None = None
    voices: bool = False
    captions: Path | None = None
    data: Path | None = None
    subtitles: bool | None = None
    bubbles: bool | None = None
    tags: bool | None = None
    title: str | None = None  # An empty one drops the scene's.
    fade: bool | None = None
    overlay: bool = False
    colours: str = "natural"
    chart: bool = True

    def __post_init__(self) -> None:
        output, kind = self.output, self.kind
        if kind not in _FPS:
            raise GreenroomError(f"{output}: the name's ending chooses the format; end it with .png, .mp4 or .gif")
        check_seconds("--at", self.at)
        check_seconds("--seconds", self.seconds)
        if self.seconds == 0:
            raise GreenroomError("--seconds: should be more than 0; for one moment, write a .png file")
        if self.fps is not None:
            check_range("--fps", self.fps, limits.LEAST_FPS, limits.MOST_GIF_FPS if kind == GIF else limits.MOST_FPS)
        if self.voices and kind != MP4:
            raise GreenroomError(f"--voices: {output} cannot hold sound; write an .mp4 file")
        for option, is_given in (("--captions", self.captions), ("--fade", self.fade)):
            if is_given and kind == PNG:
                raise GreenroomError(f"{option}: {output} is one picture; write an .mp4 or .gif file")
        if self.data and self.data.suffix.lower() != ".csv":
            raise GreenroomError(f"--data: {self.data} would hold a table; end its name with .csv")
        if self.subtitles and self.bubbles:
            raise GreenroomError("--subtitles: they take the place of bubbles; ask for one or the other")
        if self.title and (len(self.title) > limits.TITLE_CHARACTERS or re.search("[\ud800-\udfff]", self.title)):
            raise GreenroomError(
                f"--title: should be text of up to {limits.TITLE_CHARACTERS} characters, not {quote(self.title)}"
            )
        _pixels(self.size, kind)

    @property
    def kind(self) -> str:
        return self.output.suffix.lower()

    @property
    def pixels(self) -> tuple[int, int]:
        return _pixels(self.size, self.kind)

    @property
    def frame_rate(self) -> float:
        return self.fps or _FPS[self.kind]

    @property
    def dictionary(self) -> Path | None:
        """Where the dictionary of the data's columns goes."""
        return self.data.with_suffix(".columns.csv") if self.data else None

    def time_of(self, number: int) -> float:
        """When a frame appears. A GIF counts time in hundredths of a second."""
        return round(number * 100 / self.frame_rate) / 100 if self.kind == GIF else number / self.frame_rate

    def lettering(self, is_film: bool) -> Lettering:
        """A film has subtitles and nothing else. Turning bubbles off also turns off what would replace them."""
        subtitles = is_film and self.bubbles is None if self.subtitles is None else self.subtitles
        is_bare = is_film or subtitles
        bubbles, tags = (not is_bare if wanted is None else wanted for wanted in (self.bubbles, self.tags))
        return Lettering(subtitles, bubbles, tags)

    def title_shown(self, is_film: bool, scene_title: str) -> str:
        if self.title is not None:
            return self.title
        return scene_title if is_film and self.kind != PNG and not self.at else ""

    def fades(self, is_film: bool) -> tuple[bool, bool]:
        """In, and out. An excerpt is left for its editor to join, and a GIF loops."""
        if self.fade is not None:
            return self.fade, self.fade
        is_faded = is_film and self.kind == MP4
        return is_faded and not self.at, is_faded and self.seconds is None


def _pixels(size: str, kind: str) -> tuple[int, int]:
    if shape := _SHAPES.get(size.strip().lower()):
        return (shape[0] // 2, shape[1] // 2) if kind == GIF else shape
    found = re.fullmatch(r"\s*(\d{1,9})\s*[xX\u00d7]\s*(\d{1,9})\s*", size)
    if not found or not all(1 <= int(side) <= limits.PICTURE_SIDE for side in found.groups()):
        raise GreenroomError(
            f"--size: should be like 1280x720, with each side from 1 to {limits.PICTURE_SIDE}, "
            f"or else wide, upright or square, not {quote(size)}"
        )
    width, height = int(found[1]), int(found[2])
    # H.264 keeps one colour for each two by two pixels.
    return (width + width % 2, height + height % 2) if kind == MP4 else (width, height)
