"""A video's fade from black, and to it."""

from PIL import Image

_IN_SECONDS, _OUT_SECONDS = 0.6, 0.9
_MOST_SHARE = 0.2  # of a short video, for each


class Fades:
    """Darkens the first and the last frames of a video."""

    def __init__(self, seconds: float, fps: float, fades_in: bool, fades_out: bool) -> None:
        self._in = round(min(_IN_SECONDS, _MOST_SHARE * seconds) * fps) * fades_in  # frames
        self._out = round(min(_OUT_SECONDS, _MOST_SHARE * seconds) * fps) * fades_out
        self._last = round(seconds * fps) - 1

    def fade_in(self, picture: Image.Image, number: int) -> Image.Image:
        return _darkened(picture, number, self._in)

    def fade_out(self, picture: Image.Image, number: int) -> Image.Image:
        return _darkened(picture, self._last - number, self._out)


def eased(share: float) -> float:
    share = min(max(share, 0.0), 1.0)
    return share * share * (3 - 2 * share)


def _darkened(picture: Image.Image, frames_from_black: int, frames: int) -> Image.Image:
    if frames_from_black >= frames:
        return picture
    light = eased(frames_from_black / frames)
    return picture.point([round(level * light) for level in range(256)] * 3)
