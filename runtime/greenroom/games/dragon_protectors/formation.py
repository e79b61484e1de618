"""Where the heroes stand in a fight, and their steps in and out for each blow. It only sends `move` and `posture`.

Walking takes none of the rules' time, so it changes neither the feelings nor the result of a fight.
"""

import cmath
import math

from greenroom import Stage
from greenroom.games.dragon_protectors.content import ACE, BEN, JOE

MONSTER_AT = 1.3 + 0j  # x + iz in metres, as in content.toml

_ROUND_MONSTER = {JOE: -1.4 + 0.35j, BEN: -0.85 - 1.1j, ACE: 1.45 + 0.05j}  # Nobody hides another from the audience.
_ON_THE_ROAD = {JOE: (0.1 + 0.1j, 42), BEN: (-0.7 + 0j, 35), ACE: (-1.5 + 0.1j, 35)}  # as in scene.toml
_STRIKES_FROM = 0.95  # metres
_THERE = 0.05
_OPENED = 0.8  # the share of a turn toward a foe that is taken, so that faces stay in view


def surround(stage: Stage, heroes: list[str]) -> None:
    for hero in heroes:
        _move(stage, hero, _station(hero), MONSTER_AT, "run")


def is_in_a_row(stage: Stage) -> bool:
    cast = stage.state()["characters"]
    return all(abs(complex(*cast[hero]["position"]) - place) < _THERE for hero, (place, _) in _ON_THE_ROAD.items())


def close_in(stage: Stage, attacker: str, target: str) -> None:
    start, aim = _station(attacker), _station(target)
    _move(stage, attacker, aim + cmath.rect(_STRIKES_FROM, cmath.phase(start - aim)), aim, "run")
    _move(stage, target, aim, start)


def fall_back(stage: Stage, attacker: str, target: str) -> None:
    _move(stage, attacker, _station(attacker), _station(target))


def fall(stage: Stage, hero: str) -> None:
    stage.send({"type": "posture", "character": hero, "posture": "kneel"})


def regroup(stage: Stage) -> None:
    for hero, (place, facing) in _ON_THE_ROAD.items():
        stage.send({"type": "move", "character": hero, "to": [place.real, place.imag], "facing": facing})


def _station(fighter: str) -> complex:
    return MONSTER_AT + _ROUND_MONSTER.get(fighter, 0j)


def _move(stage: Stage, fighter: str, place: complex, foe: complex, manner: str = "walk") -> None:
    facing = _OPENED * math.degrees(math.atan2((foe - place).real, (foe - place).imag))
    stage.send(
        {"type": "move", "character": fighter, "to": [place.real, place.imag], "facing": facing, "manner": manner}
    )
