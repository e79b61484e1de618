"""Logging what clients get wrong, at a rate that a person can read."""

import logging

from greenroom.base import limits

log = logging.getLogger("greenroom")


class FaultLog:
    """Logs the first few faults of each second, and then only how many more there were."""

    def __init__(self, may_quote: bool = True) -> None:
        """Without `may_quote`, a report must repeat nothing from a client's message."""
        self.may_quote, self._count = may_quote, 0

    def report(self, sender: str, message: str) -> None:
        self._count += 1
        if self._count <= limits.LOGGED_FAULTS_PER_SECOND:
            log.warning("%s: %s", sender, "".join(map(_escaped, message)))

    def end_second(self) -> None:
        if (unlogged := self._count - limits.LOGGED_FAULTS_PER_SECOND) > 0:
            log.warning("%d more faults from clients were not logged", unlogged)
        self._count = 0


def _escaped(character: str) -> str:
    """A client must not be able to forge a line of the log, or to command the terminal."""
    return character if character.isprintable() else ascii(character)[1:-1]
