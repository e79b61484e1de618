"""Which server may change a teacher's classes. One server holds all of them, with their pupils, alerts and pages."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import sqlalchemy as sa


@dataclass(eq=False, slots=True)
class Hold:
    """One server's right to change one teacher's classes. Once it is lost it never comes back."""

    teacher_id: int
    mark: str = ""  # It is stored, and so shows whether another server has had the classes since.
    is_lost: bool = False


@dataclass(frozen=True, slots=True)
class Servers:
    """What the database says of the other servers. An address is HOST:PORT."""

    addresses: list[str] = field(default_factory=list)
    taken: dict[int, str] = field(default_factory=dict)  # since the last look: by teacher, the new holder's address


class Holds:
    """The holds of a server that has its database to itself. Call every method from the store's thread."""

    are_shared = False
    id_step, id_remainder = 1, 0  # Each server's ids leave its own remainder, so no two servers make the same one.

    def announce(self, address: str, folder_marks: Sequence[str]) -> list[str]:
        """Tells the other servers where this one listens, and gives their addresses. All must share a data folder."""
        return []

    def take(self, teacher_id: int) -> Hold:
        """Raises `HeldElsewhereError` if another server has the teacher."""
        return Hold(teacher_id)

    def release(self, hold: Hold) -> None:
        hold.is_lost = True

    def confirm(self, connection: sa.Connection, hold: Hold, class_ids: Collection[int]) -> None:
        """Raises `HoldLostError` unless the transaction may change these classes."""

    def renew(self, holds: Sequence[Hold]) -> Servers:
        """Call it every second or so, or the holds run out. It marks those that are lost."""
        return Servers()
