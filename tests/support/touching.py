"""Setting up two characters who touch."""

from staging import send

PAIR = "[cast.a]\nposition = [-1.5, 0]\n[cast.b]\nposition = [0.5, 0]\n"


def simulation_of(stage):
    return stage._performance.simulation


def interact(stage, action, **fields):
    send(stage, "interact", "a", action=action, **{"with": "b"}, **fields)


def until_touching(stage):
    """To the tick on which the hands set out."""
    for _ in range(200):
        stage.step(0.1)
        if simulation_of(stage).state.acting.touching.touch.any():
            return
    raise AssertionError("they never touched")
