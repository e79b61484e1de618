"""Roles: the parts that the AI actor can play, and its lines in each. docs/guides/actor.md has the format."""

import re
from pathlib import Path
from typing import Literal, Self, get_args

from pydantic import Field, model_validator

from greenroom.base.errors import unknown
from greenroom.base.paths import CHARACTERS
from greenroom.base.schema import FieldError, Flag, Format, Name, Schema, Text, Unit, at_field
from greenroom.base.toml_files import load_toml, located_in
from greenroom.content.psychology.vocabulary import Vocabulary

ROLES = CHARACTERS / "roles"
# From the most urgent to the least.
Move = Literal[
    "protect", "defend", "pick_up", "retort", "calm", "report", "help", "taunt", "reassure", "comfort", "support",
    "accept", "answer", "thank", "reply", "notice", "include", "steer", "press", "stir",
]  # fmt: skip
MOVES: tuple[Move, ...] = get_args(Move)
CRUEL = ("gloating", "threatening", "hate")  # An actor's line with one of these emotions is an attack.
PLACEHOLDER = re.compile(r"\{(\w*)\}")
_PLACEHOLDERS = ("name", "victim", "topic")
_EMOTION_PREFIX = re.compile(r"\(([\w -]+)\) *(?=\S)")


class Repertory(Schema):
    """The lines with which the AI actor makes one move, such as comforting someone, and the emotion that it shows."""

    emotion: Name = "neutral"
    intensity: Unit = 0.6
    readiness: Unit = 1.0  # The chance of speaking when it is sure that the move is called for.
    lines: tuple[Text, ...] = ()


class Repertories(Schema):
    """The AI actor's lines, by move and by cue. Role files and a scenario's role cards share these keys."""

    moves: dict[str, Repertory] = Field(default_factory=dict)
    cues: dict[Text, Text] = Field(
        default_factory=dict
    )  # Words, with commas between them, and the line that they prompt.

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        for move, repertory in self.moves.items():
            if move not in MOVES:
                raise FieldError(("moves", move), str(unknown("move", move, MOVES)))
            for name in {name for line in repertory.lines for name in PLACEHOLDER.findall(line)} - set(_PLACEHOLDERS):
                raise FieldError(("moves", move, "lines"), str(unknown("placeholder", name, _PLACEHOLDERS)))
        for words, line in self.cues.items():
            if not cue_words(words):
                raise FieldError(("cues", words), "has no word to listen for; give some, with commas between them")
            for name in set(PLACEHOLDER.findall(line)) - set(_PLACEHOLDERS):
                raise FieldError(("cues", words), str(unknown("placeholder", name, _PLACEHOLDERS)))
        return self

    def check_emotions(self, vocabulary: Vocabulary) -> None:
        for move, repertory in self.moves.items():
            at_field(("moves", move, "emotion"), vocabulary.label, repertory.emotion)


class Role(Repertories):
    """A role file: a part that the AI actor can play, with its lines and whom it defends."""

    format: Format = 1
    description: Text = ""
    called: tuple[Name, ...] = ()  # Titles that it answers to, beside its name.
    defends: Literal["friends", "anyone"] = "anyone"
    main_part: Flag = False  # It takes turns like a person, and not merely one line in four.

    def repertory(self, move: Move) -> Repertory | None:
        """A cue's line borrows the manner of another move, but never one that would make it an attack."""
        if move == "pick_up" and self.cues and move not in self.moves:
            manners = (self.moves[each] for each in ("press", "answer") if each in self.moves)
            return next((each for each in manners if each.emotion not in CRUEL), Repertory())
        return self.moves.get(move)


def split_emotion_prefix(line: str, vocabulary: Vocabulary) -> tuple[str | None, str]:
    """The emotion in brackets that a line may open with, and its words. Any other brackets are words."""
    found = _EMOTION_PREFIX.match(line)
    if found and (emotion := vocabulary.meaning(found[1])):
        return emotion, line[found.end() :]
    return None, line


def cue_words(key: str) -> list[str]:
    return [word for each in key.split(",") if (word := " ".join(each.casefold().split()))]


def load_role(path: Path, vocabulary: Vocabulary) -> Role:
    role = load_toml(path, Role)
    with located_in(path):
        role.check_emotions(vocabulary)
    return role
