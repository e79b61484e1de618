"""What whoever runs a server does about its teachers. Running servers notice each change by themselves."""

import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from time import time

from greenroom.base import limits
from greenroom.base.command_lines import command_line
from greenroom.base.errors import GreenroomError, quote, unknown
from greenroom.base.schema import fold
from greenroom.base.timing import DAY_SECONDS
from greenroom.rooms.records import Alert, SchoolClass, Teacher
from greenroom.rooms.storage.data_folder import DataFolder
from greenroom.rooms.storage.store import Store

ADDRESS_SETTING = "address"  # Each server stores the one that it printed, so that a command can print whole links.


@contextmanager
def administering(folder: DataFolder, database: str | None) -> Iterator["TeacherAdmin"]:
    """It makes no new database, since links from the wrong one would not work."""
    if not (database or (folder.database.is_file() and folder.database.stat().st_size)):
        raise _never_served(str(folder.path))
    with closing(Store(database or folder.database)) as store:
        yield TeacherAdmin(store, folder)


class TeacherAdmin:
    """Teachers are known here by their names, whatever the case."""

    def __init__(self, store: Store, folder: DataFolder) -> None:
        self._store, self._folder = store, folder
        self._contents = store.contents()
        self.teachers = store.teachers.read().teachers

    def address(self) -> str:
        if ADDRESS_SETTING not in self._contents.settings:
            raise _never_served("the database")
        return self._contents.settings[ADDRESS_SETTING]

    def named(self, name: str) -> Teacher:
        if found := next((each for each in self.teachers if fold(each.name) == fold(name)), None):
            return found
        raise unknown("teacher", name, [each.name for each in self.teachers])

    def classes_of(self, teacher: Teacher) -> list[SchoolClass]:
        return [head for head in self._contents.classes if head.teacher_id == teacher.id]

    def class_counts(self) -> Counter[int]:
        return Counter(head.teacher_id for head in self._contents.classes)

    def pressing(self, teacher: Teacher) -> int:
        """How many urgent alerts of theirs have not been dismissed."""
        theirs = {head.id for head in self.classes_of(teacher)}
        alerts = (each for each in self._store.alert_records() if isinstance(each, Alert))
        return sum(each.class_id in theirs and each.is_pressing and not each.dismissed for each in alerts)

    def add(self, name: str) -> str:
        """Gives their token."""
        return self._store.teachers.add(_checked_name(name))

    def rename(self, teacher: Teacher, name: str) -> None:
        self._store.teachers.rename(teacher.id, _checked_name(name))

    def replace_link(self, teacher: Teacher) -> str:
        return self._store.teachers.replace_link(teacher.id)

    def withdraw(self, teacher: Teacher) -> None:
        self._store.teachers.withdraw(teacher.id)

    def hand_over(self, giver: Teacher, taker: Teacher, code: str | None) -> list[SchoolClass]:
        """The class with that join code, or all of the giver's."""
        if giver.id == taker.id:
            raise GreenroomError(f"the classes are {quote(giver.name)}'s already; name another teacher")
        if taker.is_withdrawn:
            raise GreenroomError(f"the link of {quote(taker.name)} is withdrawn; replace it, or name another teacher")
        classes = self.classes_of(giver)
        if code is not None:
            wanted = "".join(filter(str.isalnum, code)).upper()
            if not (chosen := [head for head in classes if head.code == wanted]):
                raise unknown(f"join code of {quote(giver.name)}", code, [head.code for head in classes])
            classes = chosen
        if days := taker.retention_days:
            too_old = set(self._store.unused_since(time() - days * DAY_SECONDS))
            if lost := next((head for head in classes if head.id in too_old), None):
                raise GreenroomError(
                    f"{quote(taker.name)} keeps an unused class for {days} days, so {quote(lost.name)} would be "
                    "deleted; ask them to keep classes for longer first"
                )
        self._store.teachers.hand_over([head.id for head in classes], taker.id)
        return classes

    def copy_scenarios(self, giver: Teacher, taker: Teacher) -> Iterator[tuple[str, str | None]]:
        """Each one's title, and why it was not copied, if it was not."""
        source, target = self._folder.scenarios_of(giver.id), self._folder.scenarios_of(taker.id)
        taken = {fold(each["title"]) for each in target.listing() if each["own"]}
        for entry in (each for each in source.listing() if each["own"]):
            try:
                if fold(entry["title"]) in taken:
                    raise GreenroomError(f"{quote(taker.name)} has one of that title already")
                name = target.make(entry["title"], source.find(entry["name"]), keep_lines=True)
                self._store.teachers.share(taker.id, name, False)
            except GreenroomError as error:
                yield entry["title"], str(error)
            else:
                yield entry["title"], None


def _checked_name(given: str) -> str:
    name = " ".join(given.split())
    if not 0 < len(name) <= limits.NAME_CHARACTERS or any(unicodedata.category(each) in ("Cc", "Cs") for each in name):
        raise GreenroomError(f"NAME: {quote(given)} should be 1 to {limits.NAME_CHARACTERS} printable characters")
    return name


def _never_served(place: str) -> GreenroomError:
    return GreenroomError(
        f"{place}: no server of this version has used it; give the same --data and --database as the server's, "
        f"or start it first with {command_line('serve')}"
    )
