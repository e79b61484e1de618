"""The shapes of the JSON that a stage sends its viewers. scripts/page_types.py makes the page's types from these."""

from collections.abc import Sequence
from typing import NotRequired

from typing_extensions import TypedDict  # Before Python 3.12, pydantic can read no other.

Digest = str | None  # It names an asset, and is null while the stage is making it.


class Rig(TypedDict):
    """What a page must know of the skeleton and the face to read a binary frame."""

    format: int
    parents: list[int]
    head: int
    landmarks: Sequence[int]
    faceChannels: Sequence[str]
    props: Sequence[str]


class Portrait(TypedDict):
    """The colours and the haircut of a flat face."""

    skin: str
    eyes: str
    top: str
    brows: str
    hair: str
    cut: str
    glasses: bool
    lined: bool
    whiskers: str  # "none", "moustache", "sides" or "beard"
    hat: str  # "none", "cap", "brimmed" or "tall"
    hatColour: str


class Colouring(TypedDict):
    """What follows from a look: two shades of its accent colour, and a portrait."""

    bright: str
    deep: str
    portrait: Portrait


class Member(Colouring):
    """One of the cast."""

    name: str
    label: str


class Mood(TypedDict):
    """The emotion that someone shows, as a word and its family's colour."""

    word: str
    colour: str | None


class Line(TypedDict):
    """What someone is saying, and between which seconds of the stage's time."""

    name: str
    text: str
    began: float
    ends: float
    reached: int | None  # For a line that grows, about how many of its characters have been said.


class People(TypedDict):
    """All that the flat view needs."""

    title: str
    cast: list[Member]
    unseen: list[Member]  # Only their lines are shown.
    moods: list[Mood]  # in the order of the cast
    lines: list[Line]


class Reason(Mood):
    """Why someone feels as they do."""

    label: str
    notes: list[str]


class Reasons(TypedDict, total=False):
    """What lies behind the faces. It is never sent to a role-play class."""

    reasons: list[Reason]


class Surroundings(TypedDict):
    """The shaders and the light, with either a set or a backdrop's picture."""

    shaders: Digest
    light: dict[str, list[float]]
    set: NotRequired[Digest]
    picture: NotRequired[Digest]
    props: NotRequired[Digest]  # while anyone holds one


class Piece(TypedDict):
    """A chair or a table."""

    asset: Digest
    disc: list[float]  # x, z and the radius of its shadow


class Meshes(TypedDict, total=False):
    """What is sent only to a page that draws meshes."""

    scene: Surroundings
    bodies: list[Digest]  # in the order of the cast
    furniture: dict[str, Piece]


class CrowdKind(TypedDict):
    """One of the kinds of feeling by which a crowd is counted and coloured."""

    name: str
    colour: str
    smile: int


class CrowdDescription(TypedDict):
    """What lasts about a crowd. Strings are arrays in base 64, over the people who are drawn."""

    count: int
    area: Sequence[float]
    centre: Sequence[float]
    horizon: list[float] | None
    dyes: str
    sizes: str
    uniformed: str
    kinds: list[CrowdKind]
    shades: list[list[float]]
    shaders: dict[str, list[str]]


class CrowdNow(TypedDict):
    """The latest report on a crowd. Strings are arrays in base 64, over the people who are drawn."""

    time: float
    places: str
    shades: str
    counts: list[list[int]]
    history: list[list[list[int]]]
    seconds: float


class CrowdParts(TypedDict):
    """Both reports, which are null in a scene with no crowd."""

    crowd: CrowdDescription | None
    crowdNow: CrowdNow | None


class Sounding(TypedDict):
    """The names of the lines that have sound. One that leaves the list has ended or been cut off."""

    sounding: list[str]


class SoundBlock(TypedDict):
    """Part of a line's sound. It comes in a message of its own, as the field `sound`."""

    line: str
    first: int  # the number of its first sample, at 24,000 a second from the stage's start
    samples: str  # 16-bit little-endian numbers, in base 64


class Description(People, Reasons, Meshes, CrowdParts, Sounding):
    """All that seldom changes, as a page puts it together. Each field is sent by itself when it changes."""

    rig: Rig
    paused: bool
