"""The assistant's words, from wording.toml, and the passages of a card that it quotes."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[A-Z][a-z]\.)(?<!Mrs\.)\s+(?=[^a-z])|(?<=[\u3002\uff01\uff1f])|\n")
_ENOUGH_CHARACTERS, _MOST_CHARACTERS = 70, 220  # of a passage


@dataclass(frozen=True, slots=True)
class StepWords:
    """The reason for one sort of step, and what is said each time that it is taken."""

    reason: str
    says: list[str]


@dataclass(frozen=True, slots=True)
class Wording:
    """The contents of wording.toml."""

    steps: dict[str, StepWords]
    needs: dict[str, str]  # with the most pressing first


@cache
def wording() -> Wording:
    data = tomllib.loads(Path(__file__).with_name("wording.toml").read_text("utf-8"))
    return Wording({name: StepWords(**each) for name, each in data["steps"].items()}, data["needs"])


def passages(brief: str) -> list[str]:
    """Whole sentences, in runs that are long enough to make sense alone."""
    runs: list[str] = []
    for sentence in filter(None, map(str.strip, _SENTENCE_END.split(brief))):
        if runs and len(runs[-1]) < _ENOUGH_CHARACTERS:
            runs[-1] += f" {sentence}"
        else:
            runs.append(sentence)
    return [run if len(run) <= _MOST_CHARACTERS else f"{run[: _MOST_CHARACTERS - 1]}…" for run in runs]
