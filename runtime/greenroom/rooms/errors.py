"""Refusals after which the same request may yet succeed."""

from greenroom.content.errors import GreenroomError


class TryAgainError(GreenroomError):
    """Nothing has changed, and a page sends the request again."""


class StorageError(TryAgainError):
    def __init__(self, reason: str) -> None:
        self.reason = reason
        is_full = "is full" in reason or "no space" in reason.lower()
        self.problem = "The server's disk is full" if is_full else f"The server cannot save ({reason})"
        super().__init__(f"{self.problem}, so that was not saved. Everything before it is safe.")
