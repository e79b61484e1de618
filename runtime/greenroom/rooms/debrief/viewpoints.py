"""Whose side of the scene each pupil is shown. The director may choose, and otherwise the scenario suggests it."""

from dataclasses import replace

from greenroom.content.scenes.scenarios import Scenario
from greenroom.rooms.records import VIEWPOINTS, Room, SchoolClass
from greenroom.rooms.register import Register


def viewpoints(register: Register, room: Room) -> dict[str, str | None]:
    """For each role, the one whose side its pupil is shown, if any. It is always someone who was on the stage."""
    scenario, staged = register.scenario, staged_roles(register, room)
    ranked = [role for role in _most_central_first(scenario) if role in staged]
    chosen = register.head.scenario.get(VIEWPOINTS, {}).get(str(room.number), {})
    return {
        role: chosen[role] if role in chosen and chosen[role] in (None, *ranked) else _usual(scenario, role, ranked)
        for role in scenario.cards
    }


def staged_roles(register: Register, room: Room) -> set[str]:
    """Before Action, any role may yet be."""
    return {role for each in register.stagings.get(room.id, ()) for role in each.looks} or set(register.scenario.cards)


def with_viewpoint(head: SchoolClass, room: Room, role: str, viewpoint: str | None) -> SchoolClass:
    by_room, number = head.scenario.get(VIEWPOINTS, {}), str(room.number)
    chosen = {**by_room, number: {**by_room.get(number, {}), role: viewpoint}}
    return replace(head, scenario={**head.scenario, VIEWPOINTS: chosen})


def _usual(scenario: Scenario, role: str, ranked: list[str]) -> str | None:
    """Whoever played a victim is not put in the bully's place, unless the director chooses that."""
    cards = scenario.cards
    spared = "bully" if cards[role].side == "victim" else ""
    return next((other for other in ranked if other != role and cards[other].side != spared), None)


def _most_central_first(scenario: Scenario) -> list[str]:
    """A victim, and then those toward whom the most relationships are written. Bullies and bit parts come last."""

    def rank(role: str) -> tuple[bool, bool, bool, int]:
        card, written = scenario.cards[role], sum(role in row for row in scenario.scene.relationships.values())
        return card.side != "victim", card.bit_part, card.side == "bully", -written

    return sorted(scenario.cards, key=rank)
