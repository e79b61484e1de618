"""Checks of the options that several commands, and the functions that mirror them, share."""

import os
from collections.abc import Iterable
from pathlib import Path

from greenroom.base import limits
from greenroom.base.errors import GreenroomError


def check_seconds(option: str, seconds: float | None) -> None:
    if seconds is not None and not 0 <= seconds <= limits.SECONDS:
        raise GreenroomError(f"{option}: should be from 0 to {limits.SECONDS:,.0f} seconds, not {seconds:g}")


def check_range(option: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        raise GreenroomError(f"{option}: should be from {least:g} to {most:g}, not {value:g}")


def refuse_to_overwrite(output: Path, inputs: Iterable[Path], fix: str = "write to another") -> None:
    if os.path.realpath(output) in map(os.path.realpath, inputs):
        raise GreenroomError(f"{output}: is a file that this command already uses; {fix}")
