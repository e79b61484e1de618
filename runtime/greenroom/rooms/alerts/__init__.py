"""What a director should look at. These rules assist a teacher and can miss things;

docs/guides/scenarios.md lists them.
"""

from greenroom.rooms.alerts.hints import Hints
from greenroom.rooms.alerts.monitor import Alert, RoomMonitor

__all__ = ["Alert", "Hints", "RoomMonitor"]
