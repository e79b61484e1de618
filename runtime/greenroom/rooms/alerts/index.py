"""The alerts of every class, open or not, so that one reaches the teacher whichever class they are looking at."""

from collections.abc import Container, Iterable

from greenroom.rooms.records import Alert, Line, Record, Room


class AlertIndex:
    """Alerts by id, with the lines that they quote and the rooms that they name."""

    def __init__(self, records: Iterable[Record]) -> None:
        self.open: dict[int, Alert] = {}
        self.dismissed: dict[int, Alert] = {}
        self.lines: dict[int | None, Line] = {}
        self.rooms: dict[int | None, Room] = {}
        self.note(list(records))

    def note(self, records: list[Record]) -> None:
        """A line is kept if it comes with its alert."""
        quoted = {each.line_id for each in records if isinstance(each, Alert)}
        for record in records:
            match record:
                case Alert():
                    (self.open if record.dismissed else self.dismissed).pop(record.id, None)
                    (self.dismissed if record.dismissed else self.open)[record.id] = record
                case Line() if record.id in quoted or record.id in self.lines:
                    self.lines[record.id] = record
                case Room():
                    self.rooms[record.id] = record

    def forget(self, class_id: int) -> None:
        for records in (self.open, self.dismissed, self.lines, self.rooms):
            for record in [each for each in records.values() if each.class_id == class_id]:
                del records[record.id]

    def pressing(self, classes: Container[int]) -> int:
        return sum(alert.is_pressing and alert.class_id in classes for alert in self.open.values())
