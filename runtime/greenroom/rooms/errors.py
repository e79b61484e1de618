"""Refusals by a server that is busy, or whose store is at fault."""

from greenroom.base.errors import GreenroomError


class TryAgainError(GreenroomError):
    """Nothing has changed, and a page sends the request again."""


class StorageError(TryAgainError):
    """The store takes no changes for now. `problem` says why, in words that any page may show."""

    def __init__(self, reason: str, rest_is_safe: bool = True) -> None:
        self.reason = reason
        self.is_full = "is full" in reason or "no space" in reason.lower()
        self.problem = "The server's disk is full" if self.is_full else f"The server cannot save ({reason})"
        super().__init__(f"{self.problem}, so that was not saved." + " Everything before it is safe." * rest_is_safe)


class DamagedError(GreenroomError):
    """What was stored cannot be read back, so trying again is no use. The message gives the way out."""


class HoldLostError(TryAgainError):
    """This server no longer holds the teacher's classes, so it may change nothing of theirs."""

    def __init__(self) -> None:
        super().__init__("This class has moved to another server. Try again in a moment.")


class HeldElsewhereError(Exception):
    """Another server holds the teacher's classes. It is no refusal: the request should go there."""

    def __init__(self, teacher_id: int, address: str) -> None:
        super().__init__(teacher_id, address)
        self.teacher_id, self.address = teacher_id, address
