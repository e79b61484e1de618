"""How each prop is held, as animations/props.toml describes it."""

from functools import cache
from typing import Literal, TypeAlias, get_args

from greenroom.base.paths import ANIMATIONS
from greenroom.base.schema import Format, Schema
from greenroom.base.toml_files import load_toml
from greenroom.content.animation.hands import Hand

# Snapshots store a prop by its number here, so a new one goes at the end.
PropName: TypeAlias = Literal["phone", "book", "cup", "bag", "letter"]
PROPS: tuple[PropName, ...] = get_args(PropName)


class Carrying(Schema):
    """The poses of the hand that holds one prop, and where the prop lies in it."""

    carried: Hand
    read: Hand | None = None  # for a prop that is looked at now and then
    at: tuple[float, float, float]
    keeps: Literal["level", "hanging"] | None = None  # With None, it turns with the hand.


class _PropsFile(Schema):
    format: Format = 1
    props: dict[PropName, Carrying]


@cache
def carrying() -> dict[PropName, Carrying]:
    return load_toml(ANIMATIONS / "props.toml", _PropsFile).props
