"""The shapes of what the studio tells its page. scripts/page_types.py makes the page's types from these."""

from collections.abc import Sequence
from typing import Any

from typing_extensions import TypedDict  # Before Python 3.12, pydantic can read no other.

from greenroom.content.psychology.relationships import ModelName
from greenroom.simulation.explaining.relationship_review import Concern
from greenroom.web.studio.weight_sources import ActionRule, Cell

Look = dict[str, str | float | bool | None]
Palettes = dict[str, dict[str, str]]  # colours by their names, for each palette
Wardrobe = dict[str, Sequence[str]]  # the choices for each key of a look


class Choices(TypedDict):
    """What the page offers to choose from in every scene."""

    sets: dict[str, str]  # descriptions by name
    characters: list[str]
    roles: dict[str, str]  # descriptions by name
    wardrobe: Wardrobe
    endings: dict[str, tuple[str, ...]]  # of the files that can be uploaded
    happenings: list[str]  # the events whose names alone mean something
    palettes: Palettes
    actions: dict[str, str]  # verbs by name


class Greeting(Choices):
    """The first message on the socket."""

    run: str  # It differs each time that the command is started.
    chartSeconds: int


class Answer(TypedDict):
    """The outcome of one request."""

    refusal: str | None
    script: bool  # whether the script was the reason


class File(TypedDict):
    """Where the document is kept, and how it stands with what is on disk."""

    name: str
    path: str
    builtIn: bool
    dirty: bool
    conflict: str | None
    gone: bool  # whether the conflict is that the file no longer exists
    copyNote: str | None  # where the last copy went
    restored: bool  # whether the scene is just what the last run of the command left unsaved
    recoveryFault: str | None  # why unsaved edits were not brought back, or cannot be kept
    canUndo: bool
    canRedo: bool


class Settings(TypedDict):
    """The keys that a `Setting` edit may change."""

    title: str
    set: str
    camera: str
    staging: str
    seed: str  # It may be too large for a number of JavaScript's.
    default_relationship: str | None
    glances: bool
    table: bool
    take_turns: bool
    detection: bool
    topic: str
    topic_words: tuple[str, ...]


class NewCrowd(TypedDict):
    """The table with which a crowd starts."""

    count: int
    area: list[float]
    centre: list[float]


class CrowdSpace(TypedDict):
    """Where a crowd could stand in the scene's set."""

    start: NewCrowd
    walls: list[tuple[float, float]] | None  # the least and most x and z, in an indoor set


class Emotion(TypedDict):
    """One label of the scene's vocabulary."""

    label: str
    family: str
    head: str


class KindChoice(TypedDict):
    """A kind of relationship that the scene may use."""

    name: str
    description: str


class BaseEmotion(TypedDict):
    """Something that a character always feels."""

    emotion: str
    strength: float
    own: bool  # whether the scene sets it


class Inborn(TypedDict):
    """What only a character's own file gives them."""

    personality: bool
    goals: list[str]
    attitudes: list[str]


class Member(TypedDict):
    """One of the cast."""

    name: str
    character: str | None
    actor: str | None
    look: Look
    restyled: list[str]  # the keys of the look that the scene sets
    base: list[BaseEmotion]
    position: tuple[float, float]
    facing: float
    placed: bool
    seated: bool
    unseen: bool
    mood: str | None  # at rest, if they have a personality
    extroversion: float  # what it is unless the scene says
    inborn: Inborn


class Relationship(TypedDict):
    """How one character responds to another. Many pairs may share one."""

    kind: str | None
    model: ModelName
    intimacy: float | None
    power: float | None
    cells: list[Cell]
    actions: list[ActionRule]
    closeness: tuple[float, float]  # the kind's intimacy and power


class Pair(TypedDict):
    """Two characters, and the index of their relationship."""

    character: str
    to: str
    relationship: int


class Overview(TypedDict):
    """The whole document, which is sent again whenever any of it changes."""

    rehearsing: bool  # whether the AI actor plays every card in the preview
    file: File
    settings: Settings
    acts: bool  # whether feeling leads to action
    values: dict[str, Any]  # what the forms show, in the shape of the file
    files: list[tuple[str, str]]  # the kind and name of each that an edit may name
    script: str | None
    backdrop: str | None
    crowdSpace: CrowdSpace
    emotions: list[Emotion]
    kinds: list[KindChoice]
    cast: list[Member]
    relationships: list[Relationship]  # The first is the default.
    pairs: list[Pair]
    concerns: list[Concern]
