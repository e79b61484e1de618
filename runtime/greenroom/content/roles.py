"""Roles: the parts that the AI actor can play, and its lines in each. docs/actor.md has the format."""

import re
from pathlib import Path
from typing import Literal, Self, get_args

from pydantic import Field, model_validator

from greenroom.content.errors import unknown
from greenroom.content.paths import CHARACTERS
from greenroom.content.schema import FieldError, Format, Name, Schema, Text, Unit, at_field
from greenroom.content.toml_files import load_toml, located_in
from greenroom.content.vocabulary import Vocabulary

ROLES = CHARACTERS / "roles"
# From the most urgent to the least.
Move = Literal[
    "protect", "defend", "retort", "calm", "reassure", "comfort", "answer", "notice", "include", "steer", "stir"
]
MOVES: tuple[Move, ...] = get_args(Move)
PLACEHOLDER = re.compile(r"\{(\w*)\}")
_PLACEHOLDERS = ("name", "victim", "topic")


class Repertory(Schema):
    """What a role says to make one move."""

    emotion: Name = "neutral"
    intensity: Unit = 0.6
    readiness: Unit = 1.0  # The chance of speaking when it is sure that the move is called for.
    lines: tuple[Text, ...] = ()


class Role(Schema):
    format: Format = 1
    description: Text = ""
    defends: Literal["friends", "anyone"] = "anyone"
    moves: dict[str, Repertory] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        for move, repertory in self.moves.items():
            if move not in MOVES:
                raise FieldError(("moves", move), str(unknown("move", move, MOVES)))
            for name in {name for line in repertory.lines for name in PLACEHOLDER.findall(line)} - set(_PLACEHOLDERS):
                raise FieldError(("moves", move, "lines"), str(unknown("placeholder", name, _PLACEHOLDERS)))
        return self


def load_role(path: Path, vocabulary: Vocabulary) -> Role:
    role = load_toml(path, Role)
    with located_in(path):
        for move, repertory in role.moves.items():
            at_field(("moves", move, "emotion"), vocabulary.label, repertory.emotion)
    return role
