"""The state charts of a room, and of a pupil's way from joining to the stage."""

from collections.abc import Sequence
from typing import Any

from transitions import Machine

from greenroom.base.errors import GreenroomError


class StateChart:
    """States are stored in records, so one machine serves them all: it is put in a state and then triggered."""

    def __init__(self, states: dict[str, str], transitions: Sequence[tuple[str, Any, str]]) -> None:
        """`states` says what each means, to explain a refusal."""
        self._meanings = states
        self._machine = Machine(states=list(states), initial=next(iter(states)), auto_transitions=False)
        for transition in transitions:
            self._machine.add_transition(*transition)

    def allows(self, state: str, trigger: str) -> bool:
        return trigger in self._machine.get_triggers(state)

    def after(self, state: str, trigger: str) -> str:
        if not self.allows(state, trigger):
            raise GreenroomError(f"That cannot be done now: {self._meanings[state]}.")
        self._machine.set_state(state)
        self._machine.dispatch(trigger)
        return str(self._machine.state)


ROOM = StateChart(
    {
        "green_room": "the room is warming up, and waits for Action",
        "playing": "the scene is being played",
        "frozen": "the director has frozen the scene",
        "debrief": "the scene is over",
    },
    [
        ("action", ["green_room", "frozen", "debrief"], "playing"),
        ("freeze", "playing", "frozen"),
        ("cut", ["playing", "frozen"], "debrief"),
        ("say", ["green_room", "playing"], "="),
    ],
)
PUPIL = StateChart(
    {
        "choosing": "you have no role yet",
        "briefing": "you have a role, and are reading about it",
        "dressing": "you are in the dressing room",
        "ready": "you are with your group",
        "removed": "the director has removed you",
    },
    [
        ("choose", "choosing", "briefing"),
        ("next", "briefing", "dressing"),
        ("next", "dressing", "ready"),
        ("back", "ready", "dressing"),
        ("back", "dressing", "briefing"),
        ("back", "briefing", "choosing"),
        ("dress", "dressing", "="),
        ("say", "ready", "="),
        ("unseat", ["choosing", "briefing", "dressing", "ready"], "choosing"),
        ("remove", "*", "removed"),
    ],
)
