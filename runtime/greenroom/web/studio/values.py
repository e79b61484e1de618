"""What the page's forms show: the shape of the file, with defaults filled in and shorthands written out."""

from typing import Any

from greenroom.base.schema import fold
from greenroom.content.psychology.personality import Disposition
from greenroom.content.psychology.sociability import Sociability
from greenroom.content.scenes.role_cards import CardTable, ScenarioTable
from greenroom.content.scenes.scene import Member, Scene

_OF_SCENE = {"models", "contagion", "mask_weights", "crowd", "default_model", "places", "obstacles"}
_OF_MEMBER = {*Disposition.model_fields, *Sociability.model_fields}


def values(scene: Scene, written: dict[str, Any]) -> dict[str, Any]:
    """`written` is the file that made `scene`."""
    tables = {fold(name): table for name, table in written.get("cast", {}).items()}
    scenario = ScenarioTable(**written["scenario"]).model_dump(mode="json") if "scenario" in written else None
    cast = {member.name: _member(member, tables[fold(member.name)]) for member in scene.cast}
    return scene.model_dump(mode="json", include=_OF_SCENE) | {"scenario": scenario, "cast": cast}


def implied_card(table: dict[str, Any]) -> dict[str, Any]:
    """The card of a cast table that has none."""
    return {"role": table["actor"], "bit_part": True} if "actor" in table else {}


def _member(member: Member, table: dict[str, Any]) -> dict[str, Any]:
    card = CardTable(**table.get("card", implied_card(table)))
    # What a move leaves out comes from the role, and not from a default.
    moves = {name: move.model_dump(mode="json", exclude_unset=True) for name, move in card.moves.items()}
    return member.model_dump(mode="json", include=_OF_MEMBER) | {
        "card": card.model_dump(mode="json") | {"moves": moves},
        "avatar": table.get("avatar"),
    }
