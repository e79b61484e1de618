"""A questionnaire and a sweep, checked against each other."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

from greenroom.base import limits
from greenroom.base.errors import GreenroomError, quote, unknown
from greenroom.base.files import replacing
from greenroom.base.paths import STUDIES
from greenroom.base.schema import FieldError, Place, at_field, dotted
from greenroom.base.toml_files import load_toml, located_in, read_toml
from greenroom.lab.studies.questionnaire import Questionnaire
from greenroom.lab.studies.questions import Answer, Question
from greenroom.lab.studies.stimuli import MANIFEST, SEED, Video, other_video, read_sweep

QUESTIONNAIRE = "questionnaire.toml"
Values = dict[str, str]  # by setting
_SHOWS_FEELINGS = "the videos name or colour the characters' feelings, which may give the condition away"


@dataclass(frozen=True)
class Study:
    """Everything that decides what participants are shown."""

    folder: Path
    written: Questionnaire
    levels: Mapping[str, list[str]]  # the values that are shown, by setting, with the seed last
    stimuli: list[Video]  # one for each combination of them
    videos: Mapping[str, Video]  # by path, with those for practice and checks
    warnings: Sequence[str] = ()

    @cached_property
    def questions(self) -> dict[str, Question]:
        return self.written.by_name()

    @cached_property
    def groups(self) -> list[Values]:
        return self._combinations(self.written.design.between)

    @cached_property
    def rotations(self) -> list[Values]:
        return self._combinations(self.written.design.rotate)

    @cached_property
    def trials(self) -> list[Values]:
        """What every participant sees once."""
        design = self.written.design
        return self._combinations([key for key in self.levels if key not in (*design.between, *design.rotate)])

    def stimulus(self, values: Values) -> Video:
        return self._by_values[frozenset(values.items())]

    def right_answers(self, question: Question, path: str | None) -> list[Answer]:
        values = self.videos[path].values if path else {}
        return question.right_answers(values.get(question.correct_by or ""))

    def fixed_part(self) -> dict[str, Any]:
        """What must stay the same for answers to belong in one set of results."""
        videos = {path: video.sha256 for path, video in self.videos.items()}
        return {"questionnaire": self.written.fixed_part(), "levels": self.levels, "videos": videos}

    def change_since(self, earlier: Mapping[str, Any]) -> str | None:
        """Names the first thing in which this study differs from an earlier `fixed_part`."""
        now, path = self.fixed_part(), self.folder / QUESTIONNAIRE
        if place := next(_differences(earlier["questionnaire"], now["questionnaire"]), None):
            try:
                with located_in(path):
                    raise FieldError(place, "has changed")
            except GreenroomError as located:
                return str(located)
        if list(earlier["levels"].items()) != list(now["levels"].items()):
            setting = next(_differences(earlier["levels"], now["levels"]), ("the order of the settings",))[0]
            return f"{self.folder / MANIFEST}: the sweep has changed, in {dotted((setting,))}"
        video = next(_differences(earlier["videos"], now["videos"]), None)
        return f"{self.folder / str(video[0])}: has changed" if video else None

    def describe(self) -> str:
        groups, trials = len(self.groups), len(self.trials)
        shown = f"each person rates {trials} of {len(self.stimuli)} video{'s' * (len(self.stimuli) > 1)}"
        return shown + f", in one of {groups} groups" * (groups > 1)

    @cached_property
    def _by_values(self) -> dict[frozenset[tuple[str, str]], Video]:
        return {frozenset(video.values.items()): video for video in self.stimuli}

    def _combinations(self, settings: Sequence[str]) -> list[Values]:
        return [dict(zip(settings, each, strict=True)) for each in product(*(self.levels[key] for key in settings))]


def write_default(folder: Path) -> bool:
    """Gives a sweep's folder the plain questionnaire, if it has none. A later release then cannot change it."""
    if (folder / QUESTIONNAIRE).exists() or (folder / QUESTIONNAIRE).is_symlink():
        return False
    read_sweep(folder)
    for other in sorted(folder.iterdir()):
        if other.is_file() and _is_a_questionnaire(other):
            raise GreenroomError(f"{other}: seems to be the study's questionnaire; name it {QUESTIONNAIRE}")
    with replacing(folder / QUESTIONNAIRE) as draft:
        draft.write_bytes((STUDIES / QUESTIONNAIRE).read_bytes())
    return True


def load_study(folder: Path) -> Study:
    sweep, path = read_sweep(folder), folder / QUESTIONNAIRE
    written = load_toml(path, Questionnaire)
    every = {key: list(dict.fromkeys(each.values[key] for each in sweep.videos)) for key in sweep.videos[0].values}
    with located_in(path):
        levels = _chosen_levels(written, every)
        stimuli = [each for each in sweep.videos if all(value in levels[key] for key, value in each.values.items())]
        videos = {each.path: each for each in stimuli} | dict(_other_videos(folder, written, sweep.videos))
        study = Study(folder, written, levels, stimuli, videos, [_SHOWS_FEELINGS] * sweep.shows_feelings)
        for index, question in enumerate(written.questions):
            at_field(("questions", index), _check_marking, question, every, levels)
        if len(stimuli) != math.prod(map(len, levels.values())):
            fix = f"list `seeds` in the sweep, so that each has the same {SEED}s, and run it again"
            raise GreenroomError(f"{folder / MANIFEST}: lacks some combinations of its settings; {fix}")
        if len(study.trials) > limits.STUDY_TRIALS:
            problem = f"gives each person {len(study.trials):,} trials, and the limit is {limits.STUDY_TRIALS}"
            raise FieldError(("design",), f"{problem}; name a setting in `between` or `rotate`")
    return study


def describe_questionnaire(path: Path) -> str:
    """For `greenroom check`."""
    if path.name == QUESTIONNAIRE and (path.parent / MANIFEST).exists():
        return f"ok, a study in which {load_study(path.parent).describe()}"
    load_toml(path, Questionnaire)
    return f"ok, a questionnaire; name it {QUESTIONNAIRE} in a finished sweep's folder to check its design too"


def _chosen_levels(written: Questionnaire, every: Mapping[str, list[str]]) -> dict[str, list[str]]:
    design, levels = written.design, dict(every)
    for part in ("between", "rotate", "only"):
        for setting in getattr(design, part):
            at_field(("design", part), _check_known, "setting of the sweep", setting, list(every))
    for setting, values in design.only.items():
        shown = [
            each if isinstance(each, str) else json.dumps(each, ensure_ascii=False, default=str) for each in values
        ]
        for value in shown:
            at_field(("design", "only", setting), _check_known, "value", value, every[setting])
        levels[setting] = [each for each in every[setting] if each in shown]
    return levels


def _other_videos(folder: Path, written: Questionnaire, swept: list[Video]) -> Iterator[tuple[str, Video]]:
    by_path = {each.path: each for each in swept}
    for key in ("practice", "checks"):
        for index, entry in enumerate(getattr(written, key)):
            if path := entry.video:
                yield path, by_path.get(path) or at_field((key, index, "video"), other_video, folder, path)


def _check_marking(question: Question, every: Mapping[str, list[str]], levels: Mapping[str, list[str]]) -> None:
    if (setting := question.correct_by) is None:
        return
    at_field(("correct_by",), _check_known, "setting of the sweep", setting, list(every))
    for value in question.correct if isinstance(question.correct, dict) else ():
        at_field(("correct",), _check_known, f"value of {setting}", value, every[setting])
    for value in levels[setting]:
        if not question.right_answers(value):
            fix = f"give one in a table, like correct = {{ {json.dumps(value)} = {json.dumps(question.options[0])} }}"
            raise FieldError(("correct",), f"has no right option for {quote(value)}; {fix}")


def _check_known(kind: str, name: str, known: list[str]) -> None:
    if name not in known:
        raise unknown(kind, name, known)


def _is_a_questionnaire(path: Path) -> bool:
    if path.name.lower().startswith(QUESTIONNAIRE):  # Notepad adds .txt.
        return True
    with suppress(GreenroomError):
        return path.suffix.lower() == ".toml" and bool(read_toml(path).keys() & {"consent", "questions"})
    return False


def _differences(before: Any, after: Any, place: Place = ()) -> Iterator[Place]:
    if isinstance(before, list) and isinstance(after, list):
        before, after = dict(enumerate(before)), dict(enumerate(after))
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            yield from _differences(before.get(key), after.get(key), (*place, key))
    elif before != after:
        yield place
