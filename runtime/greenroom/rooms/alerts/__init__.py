"""What a director should look at. These rules assist a teacher and can miss things; docs/scenarios.md lists them."""

from greenroom.rooms.alerts.hints import Hints
from greenroom.rooms.alerts.watch import Alert, Watch

__all__ = ["Alert", "Hints", "Watch"]
