"""One teacher's own scenarios, with the built-in ones."""

import os
import re
import shutil
from itertools import chain, count
from pathlib import Path
from typing import Any

import tomlkit

from greenroom.base.errors import GreenroomError, quote, unknown
from greenroom.base.files import is_reserved, read_text, replacing
from greenroom.base.paths import SCENARIOS, built_in_names
from greenroom.base.schema import fold
from greenroom.content.scenes.scenarios import Scenario, load_scenario
from greenroom.content.scenes.scene_files import load_scene

Descriptions = dict[Path, tuple[int, dict[str, Any]]]  # each with the time at which its file was changed

_BLANK = Path(__file__).with_name("blank_scenario.toml")
_STEM_CHARACTERS = 40


class ScenarioFolder:
    """Its methods wait for the disk. A teacher's own takes the place of the built-in one of the same name."""

    def __init__(self, path: Path, described: Descriptions | None = None) -> None:
        """Folders that share `described` read each built-in scenario once between them."""
        self.path = path
        self._listed = {} if described is None else described

    def load(self, name: str) -> Scenario:
        return load_scenario(self.find(name))

    def listing(self) -> list[dict[str, Any]]:
        return [self._describe(name, path) for name, path in self._paths().items()]

    def editable(self, name: str) -> Path:
        """The teacher's own file, copied first if it is built in."""
        source = self.find(name)
        return source if source.is_relative_to(self.path) else self._write(source, name, read_text(source))

    def make(self, title: str, like: Path | None, keep_lines: bool) -> str:
        """A copy of the scenario at `like`, which may be another teacher's, or a blank one. Gives its name."""
        if any(each["own"] and fold(each["title"]) == fold(title) for each in self.listing()):
            raise GreenroomError(f"You have a scenario called {quote(title)} already; choose another name.")
        source = like or _BLANK
        load_scenario(source)  # Its faults are named in the original.
        document = tomlkit.parse(read_text(source))
        document["title"] = title
        if not keep_lines:
            _drop_ai_lines(document)
        name = self._unused_name(title)
        self._write(source, name, tomlkit.dumps(document))
        return name

    def own_file(self, name: str) -> Path:
        if not (path := self.find(name)).is_relative_to(self.path):
            raise GreenroomError("That scenario is built in, so it cannot be deleted or shared.")
        return path

    def delete(self, name: str) -> None:
        path = self.own_file(name)
        try:
            if path.parent == self.path:
                path.unlink()
            elif path.parent.is_symlink():
                path.parent.unlink()
            else:
                shutil.rmtree(path.parent)
        except OSError as error:
            raise GreenroomError(f"{path}: cannot be deleted: {error.strerror or error}") from None

    def _unused_name(self, title: str) -> str:
        stem = "_".join(re.findall(r"[^\W_]+", re.sub("['\u2019]", "", title.lower())))[:_STEM_CHARACTERS] or "scenario"
        taken = {fold(name) for name in self._paths()}
        names = chain([stem], (f"{stem}_{number}" for number in count(2)))
        return next(
            name for name in names if not (fold(name) in taken or is_reserved(name) or (self.path / name).exists())
        )

    def _write(self, source: Path, name: str, text: str) -> Path:
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            has_files = self._copy_files(source, self.path / name)
        except OSError as error:
            shutil.rmtree(self.path / name, ignore_errors=True)
            raise GreenroomError(f"{source.parent}: cannot be copied: {error.strerror or error}") from None
        target = self.path / name / "scene.toml" if has_files else self.path / f"{name}.toml"
        with replacing(target) as draft:
            draft.write_bytes(text.encode())
        return target

    def _copy_files(self, source: Path, folder: Path) -> bool:
        """Whether the copy needs that folder, for the files that `source` names."""
        if source.parent in (self.path, SCENARIOS, _BLANK.parent):
            return False
        if source.is_relative_to(self.path):
            shutil.copytree(source.parent, folder)
            return True
        named = _files_beside(source)  # Nothing else in another teacher's folder was shared.
        for each in named:
            (folder / each).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source.parent / each, folder / each)
        return bool(named)

    def _paths(self) -> dict[str, Path]:
        own = {name: self.path / f"{name}.toml" for name in built_in_names(self.path) if name[0] != "."}
        own |= {path.parent.name: path for path in sorted(self.path.glob("*/scene.toml"))}
        return {name: SCENARIOS / f"{name}.toml" for name in built_in_names(SCENARIOS)} | own

    def find(self, name: str) -> Path:
        """A request only chooses from the list, and never becomes a path."""
        if name not in (paths := self._paths()):
            raise unknown("scenario", name, paths)
        return paths[name]

    def _describe(self, name: str, path: Path) -> dict[str, Any]:
        entry: dict[str, Any] = {"name": name, "title": name, "own": path.is_relative_to(self.path)}
        entry |= {"text": "", "summary": "", "audience": "", "parts": 0, "fault": None}
        try:
            changed = path.stat().st_mtime_ns
            if path not in self._listed or self._listed[path][0] != changed:
                scenario = load_scenario(path)
                entry |= scenario.model_dump(include={"title", "summary", "audience"})
                entry |= {"text": scenario.story, "parts": sum(not each.bit_part for each in scenario.cards.values())}
                self._listed[path] = changed, entry
        except (GreenroomError, OSError) as error:
            return entry | {"fault": str(error)}
        return self._listed[path][1]


def _files_beside(scenario: Path) -> set[Path]:
    """Those that it names, as paths from its folder."""
    opened: list[Path] = []
    script = load_scene(scenario, opened).script
    named = [each for each in (*opened, script) if each and each != scenario and each.is_relative_to(scenario.parent)]
    beside = {Path(os.path.normpath(each.relative_to(scenario.parent))) for each in named if each.is_file()}
    if outside := next((each for each in beside if os.pardir in each.parts), None):
        raise GreenroomError(f"That scenario cannot be copied, because {outside.name} is outside its folder.")
    return beside


def _drop_ai_lines(document: Any) -> None:
    """They tell the old story. Each part keeps its role, whose lines fit any."""
    for key in ("topic", "topic_words"):
        document.pop(key, None)
    for member in document.get("cast", {}).values():
        for key in ("moves", "cues"):
            if key in member.get("card", {}):
                del member["card"][key]
