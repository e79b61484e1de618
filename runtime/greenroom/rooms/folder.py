"""The data folder: the database, the teacher's scenarios, and each class's files."""

import os
import re
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from greenroom.content.errors import GreenroomError, quote, unknown
from greenroom.content.files import is_reserved, read_bytes, replacing
from greenroom.content.paths import SCENARIOS, built_in_names
from greenroom.content.scenarios import Scenario, load_scenario
from greenroom.content.vocabulary import spelling


class DataFolder:
    """Its methods wait for the disk."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.database, self.scenarios = self.path / "rooms.sqlite", self.path / "scenarios"
        self._listed: dict[Path, tuple[int, dict[str, Any]]] = {}

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """One server at a time. The system gives the lock back if the process is killed."""
        try:
            self.path.mkdir(0o700, parents=True, exist_ok=True)
            self.scenarios.mkdir(exist_ok=True)
            for private in (self.path / "lock", self.database):
                os.close(os.open(private, os.O_CREAT | os.O_RDONLY, 0o600))
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", error)
            raise GreenroomError(f"{self.path}: cannot hold the data: {reason}; choose another --data") from None
        with closing(sqlite3.connect(self.path / "lock", timeout=0)) as lock:  # SQLite locks files on every system.
            try:
                lock.execute("BEGIN EXCLUSIVE")
            except sqlite3.Error as error:
                busy = error.sqlite_errorcode == sqlite3.SQLITE_BUSY
                problem = "another `greenroom serve` is using it; stop that" if busy else f"{error}; put that right"
                raise GreenroomError(f"{self.path}: {problem}, or choose another --data") from None
            yield

    def of_class(self, class_id: int) -> Path:
        return self.path / "classes" / str(class_id)

    def delete_class(self, class_id: int) -> None:
        if self.of_class(class_id).exists():
            shutil.rmtree(self.of_class(class_id))

    def tidy(self) -> None:
        """Nothing links to the last run's videos any more."""
        for videos in self.path.glob("classes/*/videos"):
            shutil.rmtree(videos, ignore_errors=True)

    def load(self, name: str) -> Scenario:
        return load_scenario(self._find(name))

    def list_scenarios(self) -> list[dict[str, Any]]:
        """A teacher's own takes the place of the built-in one of the same name."""
        return [self._describe(name, path) for name, path in self._paths().items()]

    def editable(self, name: str, new_name: str | None) -> Path:
        """The teacher's own file, copied first if it is built in or gets a new name."""
        source = self._find(name)
        stem = name if new_name is None else spelling(new_name)
        if new_name is None and source.is_relative_to(self.scenarios):
            return source
        if not re.fullmatch(r"[^\W_]\w*", stem):
            raise GreenroomError(f"{quote(new_name)} cannot name a scenario; use letters, digits and spaces.")
        if is_reserved(stem):
            raise GreenroomError(f"Windows allows no file called {stem}; choose another name.")
        target = self.scenarios / f"{stem}.toml"
        if target.exists() or (self.scenarios / stem).exists():
            raise GreenroomError(f"You have a scenario called {stem} already; choose another name.")
        if source.name == "scene.toml":  # It may name the files beside it.
            try:
                return shutil.copytree(source.parent, self.scenarios / stem) / source.name
            except OSError as error:
                shutil.rmtree(self.scenarios / stem, ignore_errors=True)
                raise GreenroomError(f"{source.parent}: cannot be copied: {error.strerror or error}") from None
        with replacing(target) as draft:
            draft.write_bytes(read_bytes(source))
        return target

    def _paths(self) -> dict[str, Path]:
        own = {name: self.scenarios / f"{name}.toml" for name in built_in_names(self.scenarios) if name[0] != "."}
        own |= {path.parent.name: path for path in sorted(self.scenarios.glob("*/scene.toml"))}
        return {name: SCENARIOS / f"{name}.toml" for name in built_in_names(SCENARIOS)} | own

    def _find(self, name: str) -> Path:
        """A request only chooses from the list, and never becomes a path."""
        if name not in (paths := self._paths()):
            raise unknown("scenario", name, paths)
        return paths[name]

    def _describe(self, name: str, path: Path) -> dict[str, Any]:
        entry: dict[str, Any] = {"name": name, "title": name, "own": path.is_relative_to(self.scenarios)}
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
