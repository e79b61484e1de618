"""Who is on stage at one point of a scene, who sits where, and who holds what."""

import math

from greenroom.content.scenes.places import FLOOR
from greenroom.content.scenes.scene import Scene
from greenroom.content.scenes.sets import load_set
from greenroom.content.transcripts.directions.words import direction_words

OWN_CHAIR, KNEES = "own chair", "knees"  # What someone may rest on, beside a set's places and the floor.
_OFF_STAGE = (-5.0, -1.0)  # Where a voice comes from, in a set with no door.
_UPSTAGE_COST = 0.5  # Of two seats, the one nearer the middle and the audience is the better seen.


class Room:
    """The stage as the directions leave it. It chooses every seat itself, so that it knows which are free."""

    def __init__(self, scene: Scene) -> None:
        self.places = scene.named_places()
        # A set may give the same seats several names, of which the first stands for all.
        first = {place.seats or place.at: name for name, place in reversed(self.places.items())}
        self._same = {name: first[place.seats or place.at] for name, place in self.places.items()} | {FLOOR: FLOOR}
        self.present: dict[str, None] = {}
        self.resting: dict[str, str] = {}  # what each who is not standing is on
        self.holding: dict[str, str] = {}
        self.near: dict[str, str] = {}  # the place or person that each has gone to
        self._chairs = {member.name for member in scene.everyone() if scene.sits(member)}
        self._tables = {name for name, place in self.places.items() if any(seat.at_table for seat in place.seats)}
        self._tables |= {OWN_CHAIR} if self._tables else set()
        self.at_table: set[str] = set()  # Seated or not, they are hemmed in by its chairs.
        self.open_floor = None if scene.backdrop else load_set(scene.set).stand_at
        self._last_seat: dict[str, str] = {}

    def add(self, name: str) -> None:
        self.present[name] = None
        if name in self._chairs:
            self.rest(name, OWN_CHAIR)

    def remove(self, name: str) -> None:
        for table in (self.present, self.resting, self.holding):
            table.pop(name, None)
        self.go(name, None)

    def go(self, name: str, to: str | None) -> None:
        self.near = {who: each for who, each in self.near.items() if name not in (who, each)}
        self.near |= {name: to} if to else {}
        self.at_table.discard(name)

    def places_called(self, thing: str) -> list[str]:
        """Those that some words may mean, the likeliest first."""
        words = thing.replace("-", "_").split()
        noun = thing.rpartition(" ")[2]
        names = ["_".join(words[-2:]), *words[-1:], *direction_words().places.get(noun, ())]
        names += [place for name in names for place in self.places if place.endswith("_" + name)]
        return list(dict.fromkeys(self._same[name] for name in names if name in self._same))

    def seat_for(self, name: str, thing: str, beside: str | None) -> str | None:
        """The one that is named if it is free, or else one nearby. None if there is nothing to sit on."""
        named = self.places_called(thing) if thing else []
        if FLOOR in named:
            return FLOOR
        free = [each for each, place in self.places.items() if len(place.seats) > self._sitters(each, name)]
        free = [each for each in free if self._same[each] == each]
        if name in self._chairs and not set(named) & set(free):
            return OWN_CHAIR
        wanted = [*named, self.resting.get(beside or "")]
        if not thing:
            wanted += [self.near.get(name), self._last_seat.get(name)]
        elif thing.startswith(("his ", "her ")):
            wanted.insert(0, self._last_seat.get(name))
        nearby = next((each for each in (*wanted, self.near.get(name)) if each in self.places), None)
        chosen = next((each for each in wanted if each in free), None)
        return chosen or min(free, key=lambda each: self._distance(each, nearby), default=None)

    def rest(self, name: str, on: str) -> None:
        self.resting[name] = self._last_seat[name] = on
        self.go(name, None)
        self.at_table |= {name} if on in self._tables else set()

    def way_out(self) -> tuple[float, float]:
        at = self.places["door"].at if "door" in self.places else _OFF_STAGE
        return at[0], at[-1]

    def _sitters(self, place: str, apart_from: str) -> int:
        return sum(on == place for name, on in self.resting.items() if name != apart_from)

    def _distance(self, place: str, other: str | None) -> float:
        x, *_, z = self.places[place].at
        if other is None:
            return math.hypot(x, z) - _UPSTAGE_COST * min(z, 0.0)
        return math.dist((x, z), (self.places[other].at[0], self.places[other].at[-1]))
