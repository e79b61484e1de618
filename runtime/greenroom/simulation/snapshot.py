"""A simulation as plain JSON data, and back. Arrays are stored by name, so later versions can add or drop some."""

from typing import Any

import numpy as np

from greenroom.base.schema import validate
from greenroom.content.scenes.scene import Scene
from greenroom.simulation import exact_acting, held_acting, minds, state
from greenroom.simulation.crowd import storage
from greenroom.simulation.gestures import storage as gesture_storage
from greenroom.simulation.model import compile_scene
from greenroom.simulation.movement import movement
from greenroom.simulation.simulation import Simulation
from greenroom.simulation.speech import storage as speech_storage

_LARGEST = 1e15  # No tick makes a larger number, or NaN.


def dump_scene(scene: Scene) -> dict[str, Any]:
    # Defaults are written out, so that a later version's different default cannot change a stored scene.
    return scene.model_dump(mode="json")


def dump(simulation: Simulation, with_sound: bool = False) -> dict[str, Any]:
    model = simulation.model
    return {
        "ticks": simulation.ticks,
        "idle_ticks": simulation.idle_ticks,
        "set_tick": simulation.set_tick,
        "scene": dump_scene(model.scene),
        "authored": None if simulation.authored == model.scene else dump_scene(simulation.authored),
        "exits": dict(model.exits),
        "catalogues": model.catalogues,
        "arrays": {path: array.tolist() for path, array in state.arrays(simulation.state).items()},
        "minds": simulation.minds.dump(),
        "intentions": movement.dump(simulation.errands),
        "crowd": simulation.crowd and storage.dump(simulation.crowd),
        "gestures": gesture_storage.dump(simulation.gestures),
        "held": held_acting.dump(simulation.held),
        "exact": exact_acting.dump(simulation.exact),
        "word_gestures": gesture_storage.dump_plans(simulation.word_gestures),
        **speech_storage.dump(simulation.lines, with_sound),
    }


def load(data: dict[str, Any]) -> Simulation:
    exits = {name: (x, z, facing) for name, (x, z, facing) in data["exits"].items()}
    simulation = Simulation(compile_scene(validate(Scene, data["scene"]), exits))
    simulation.ticks, simulation.idle_ticks = int(data["ticks"]), int(data.get("idle_ticks", 0))
    simulation.set_tick = int(data.get("set_tick", 0))
    if not (0 <= simulation.idle_ticks <= simulation.ticks and 0 <= simulation.set_tick <= simulation.ticks):
        raise ValueError("its counts of ticks disagree")
    if data["authored"] is not None:
        simulation.authored = validate(Scene, data["authored"])
    model = simulation.model
    simulation.state = state.initial(model, simulation.ticks)
    if model.names:
        saved = {path: np.array(values) for path, values in data["arrays"].items()}
        if not all((np.abs(array) < _LARGEST).all() for array in saved.values()):
            raise ValueError("it holds impossible numbers")
        for name in ("label", "intensity"):  # Before masks, what was shown was what was felt.
            saved.setdefault(f"feelings.felt_{name}", saved[f"feelings.{name}"])
        was = {kind: tuple(names) for kind, names in data["catalogues"].items()}
        state.carry_over(saved, was, simulation.state, model.catalogues)
    simulation.minds = minds.load(model, data.get("minds"), simulation.ticks)
    simulation.resume(movement.load(data.get("intentions")))
    if simulation.crowd:
        labels = data["catalogues"]["emotions"]
        storage.load(data["crowd"], simulation.crowd, labels, model.vocabulary, len(model.names))
    simulation.lines = speech_storage.load(data)
    simulation.gestures = gesture_storage.load(data.get("gestures"))
    simulation.held = held_acting.load(data.get("held", []))
    simulation.exact = exact_acting.load(data.get("exact", []))
    simulation.word_gestures = gesture_storage.load_plans(data.get("word_gestures"))
    return simulation
