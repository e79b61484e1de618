"""Whatever is sent, in whatever order: every request is answered, a snapshot continues, and the cast comes to rest."""

import random
from collections import Counter
from contextlib import suppress

import numpy as np
import pytest

from greenroom import GreenroomError, Stage
from greenroom.content.psychology.relationships import built_in_kinds
from staging import cast, path_of, related, stage_of

NAMES = "abcde"
EMOTIONS = "sadness", "joy", "anger", "fear", "gloating", "love", "neutral"


WITH_THE_USER = [
    {"type": "join", "unseen": True},
    {"type": "leave"},
    {"type": "move", "to": "camera"},
    {"type": "activity", "activity": "thinking"},
    {"type": "activity", "activity": "listening"},
]


def any_event(choices, places, has_user):
    who, other = choices.sample(NAMES, 2)
    point, place = [choices.uniform(-3, 3), choices.uniform(-2, 2)], choices.choice(places)
    emotion, kind = choices.choice(EMOTIONS), choices.choice(list(built_in_kinds()))
    touch = choices.choice(["handshake", "high_five", "hug", "comfort", "push", "give"])
    return {"character": who} | choices.choice(
        [
            {"type": "emotion", "emotion": emotion, "intensity": choices.random()},
            {"type": "say", "text": "Well then", "emotion": emotion, "to": other},
            {"type": "move", "to": choices.choice([other, point, place]), "manner": choices.choice(["walk", "run"])},
            {"type": "posture", "posture": choices.choice(["stand", "sit", "kneel"])},
            {"type": "posture", "posture": "sit", "on": choices.choice([place, "floor"])},
            {"type": "interact", "with": other, "action": touch},
            {"type": "hold", "prop": choices.choice(["cup", None])},
            {"type": "place", "position": point},
            {"type": "gesture", "clip": "point", "target": place},
            {"type": "relate", "to": other, "kind": kind},
            {"type": choices.choice(["leave", "join", "join"])},
            *(WITH_THE_USER if has_user else []),
        ]
    )


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
@pytest.mark.thorough
def test_any_events(seed):
    choices = random.Random(seed)
    pairs = [f"{a} {b} {choices.choice(list(built_in_kinds()))}" for a in NAMES for b in NAMES if a != b]
    head = f"staging = '{'tableau' if seed % 4 == 3 else 'natural'}'\ntable = {str(seed % 3 == 2).lower()}\n"
    head += f"set = '{choices.choice(['living_room', 'classroom', 'schoolyard'])}'\n"
    has_user = seed >= 4
    stage = stage_of(head + cast(*NAMES) + "unseen = true\n" * has_user + related(*choices.sample(pairs, 10)), seed)
    places, asked = list(stage._performance.model.scene.named_places()), []
    for number in range(40):
        event = any_event(choices, places, has_user)
        with suppress(GreenroomError):  # It may name someone who has left, or a place with no seats.
            stage.send(event | {"id": number})
            asked += [number] * (event["type"] in ("move", "posture", "interact"))
        stage.step(choices.choice([0, 0.15, 1, 4]))
        assert np.isfinite(stage.pose().positions).all()
    twin = Stage.restore(stage.snapshot())
    stage.step(60)
    twin.step(60)
    assert twin.state() == stage.state()
    ends = [each for each in stage.notices() if each["type"] in ("arrived", "blocked")]
    assert Counter(each["id"] for each in ends if "id" in each) == Counter(asked)
    rest = path_of(stage, 8)
    assert (rest == rest[0]).all()
