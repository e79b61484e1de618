"""The format of a sweep file."""

import math
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal

from pydantic import Field, field_validator, model_validator

from greenroom.base import limits
from greenroom.base.schema import Duration, FieldError, Flag, Format, Number, Schema, Text
from greenroom.content.scenes.scene import Seed


class Video(Schema):
    """A sweep's `video` table, which holds the options of `greenroom render` for each run's video."""

    kind: Literal["mp4", "gif"] = "mp4"
    size: Text | None = None
    fps: Number | None = None
    camera: Text | None = None
    bubbles: Flag = True
    tags: Flag = True
    chart: Flag = True
    colours: Literal["natural", "felt", "shown"] | None = None
    overlay: Flag = False
    voices: Flag = False

    def arguments(self) -> list[str]:
        given = self.model_dump(include={"size", "fps", "camera", "colours"}, exclude_none=True)
        valued = [f"--{key}={value}" for key, value in given.items()]
        hidden = [f"--no-{key}" for key in ("bubbles", "tags", "chart") if not getattr(self, key)]
        return [*valued, *hidden, *(f"--{key}" for key in ("overlay", "voices") if getattr(self, key))]


class SweepFile(Schema):
    """A sweep file as it is written: a scene, the seeds, and the settings to vary."""

    format: Format = 1
    scene: Text
    seconds: Duration | None = None
    seeds: Annotated[tuple[Seed, ...], Field(min_length=1)] | None = None
    vary: dict[str, Any] = Field(default_factory=dict)
    video: Video | None = None

    @field_validator("video", mode="before")
    @classmethod
    def _true_for_the_defaults(cls, video: object) -> object:
        return ({} if video else None) if isinstance(video, bool) else video

    @field_validator("seeds")
    @classmethod
    def _distinct(cls, seeds: tuple[int, ...] | None) -> tuple[int, ...] | None:
        if seeds and len(set(seeds)) < len(seeds):
            raise ValueError("gives a seed twice; keep one")
        return seeds

    @field_validator("vary")
    @classmethod
    def _flat(cls, vary: dict[str, Any]) -> dict[str, list[Any]]:
        factors: dict[str, list[Any]] = {}
        for key, values in _factors(vary):
            if len(factors) == limits.SWEEP_KEYS:
                raise ValueError(f"has more than the limit of {limits.SWEEP_KEYS} keys; set the rest in the scene")
            if not isinstance(values, list) or not values:
                raise FieldError((key,), 'should be a list of the values to try, such as ["friend", "rival"]')
            if key.casefold() == "seed":
                raise FieldError((key,), "is varied by `seeds`, above [vary]")
            if len(set(map(repr, values))) < len(values):
                raise FieldError((key,), "gives a value twice; keep one")
            for other in factors:
                shorter, longer = sorted((f"{key}.".casefold(), f"{other}.".casefold()), key=len)
                if longer.startswith(shorter):
                    raise FieldError((key,), f"sets the same thing as {other}; keep one")
            factors[key] = values
        return factors

    @model_validator(mode="after")
    def _within_the_limit(self) -> "SweepFile":
        runs = math.prod(map(len, self.vary.values())) * len(self.seeds or [0])
        if runs > limits.SWEEP_RUNS:
            raise FieldError(("vary",), f"makes {runs:,} runs, and the limit is {limits.SWEEP_RUNS:,}; split the sweep")
        return self


def _factors(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """TOML reads a dotted key with no quotes as tables within tables."""
    for key, value in table.items():
        if isinstance(value, dict) and value:
            yield from _factors(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
