"""The rules of Dragon Protectors.

Events give Joe emotions. The rules never pass them on to Ben, because the stage's contagion does that.
"""

from typing import Self

from greenroom import GreenroomError, Stage
from greenroom.games.dragon_protectors import formation
from greenroom.games.dragon_protectors.content import ACE, BEN, CONTENT, EMOTIONS, FOLDER, HEROES, JOE, Event, Stat
from greenroom.games.dragon_protectors.progress import Quest
from greenroom.games.turns import NEXT, Edge, Game, Turn, one_of

_CATCHING = 2.6  # seconds that hold one round of contagion
_TAKING_PLACES = 4.0  # seconds
_REVIVED = 6  # health, for a hero who fell in a fight that was won


class DragonProtectors(Game[Quest]):
    """A game in which three heroes explore a map and fight, and their emotions change how well they do."""

    NAME = "dragon-protectors"
    OPENING = "map"
    STAGES = ("party",)
    PROGRESS = Quest

    @classmethod
    def new(cls, seed: int = 0) -> Self:
        stages = {"party": Stage.load(FOLDER / "scene.toml", seed)}
        return cls(Quest(seed=seed, log=[CONTENT.story]), stages, cls.OPENING)

    def _chart(self) -> list[Edge]:
        now = self.progress
        return [
            Edge("travel", "map", "travelling"),
            Edge("approach", "meeting", "acting"),
            Edge("leave", "meeting", "map"),
            Edge("attack", "fight", "striking"),
            Edge("rally", "fight", "striking"),
            Edge(NEXT, "travelling", "fight", lambda: now.monster_health > 0),
            Edge(NEXT, "travelling", "meeting"),
            Edge(NEXT, "acting", "map"),
            Edge(NEXT, "striking", "victory", lambda: now.monster_health == 0),
            Edge(NEXT, "striking", "monsters_turn", lambda: not now.to_act),
            Edge(NEXT, "monsters_turn", "lost", lambda: not self.standing),
            Edge(NEXT, ["striking", "monsters_turn"], "fight"),
            Edge(NEXT, "victory", "won", lambda: not self.unvisited),
            Edge(NEXT, "victory", "map"),
        ]

    def check(self) -> None:
        now = self.progress
        if not {*HEROES, now.visitor or JOE} <= self.stage.state()["characters"].keys():
            raise GreenroomError("its stage lacks some of the cast")
        if self.phase == "fight" and not (now.visited and self.event.monster and now.to_act and now.visitor):
            raise GreenroomError("its fight has no monster or no hero to move")
        if (self.phase == "meeting" and not now.visited) or (self.phase == "map" and not self.unvisited):
            raise GreenroomError("its party is nowhere on the map")

    @property
    def event(self) -> Event:
        """Whichever places are chosen, the events come in one order, as in the paper."""
        return CONTENT.events[len(self.progress.visited) - 1]

    @property
    def unvisited(self) -> list[str]:
        return [place for place in CONTENT.places if place not in self.progress.visited]

    @property
    def standing(self) -> list[str]:
        return [name for name, hero in self.progress.heroes.items() if hero.health]

    def feelings(self, hero: str) -> list[str]:
        """Those that are strong enough to count, the strongest first."""
        felt = self.character(hero)["felt"]
        strong = [emotion for emotion in EMOTIONS if felt.get(emotion, 0) >= CONTENT.least_feeling]
        return sorted(strong, key=felt.get, reverse=True)

    def stats(self, hero: str) -> dict[Stat, int]:
        stats: dict[Stat, int] = {
            "attack": CONTENT.attack,
            "defence": CONTENT.defence,
            "regeneration": CONTENT.regeneration,
        }
        for cause in [*self.feelings(hero), *self.progress.items]:
            for stat, points in CONTENT.modifiers.get(cause, {}).items():
                stats[stat] += points
        return stats

    def attacks(self, hero: str) -> list[str]:
        return [name for name, attack in CONTENT.attacks.items() if attack.needs in (None, *self.feelings(hero))]

    def rallies(self, hero: str) -> list[str]:
        return [name for name in CONTENT.rallies if hero == JOE and name not in self.progress.rallied]

    # On the map

    def _travel(self, place: str) -> Turn:
        now = self.progress
        now.visited.append(one_of("unvisited place", place, self.unvisited))
        self._dismiss_visitor()
        self._regenerate(self.standing, CONTENT.journey_rounds)
        self.stage.step(CONTENT.journey_seconds / 2)
        if visitor := self.event.visitor:
            self.stage.send({"type": "join", "character": visitor, **CONTENT.visitors[visitor]})
            now.visitor = visitor
        self.stage.step(CONTENT.journey_seconds / 2)
        self._tell(f"{place}. {self.event.arrival}")
        if self.event.monster:
            now.monster_health, now.rallied, now.to_act = self.event.monster.health, [], self.standing
            self._act(now.visitor, "flex")
            formation.surround(self.stage, self.standing)
            yield 0.8
            for hero in (BEN, ACE):
                if self._random() < CONTENT.fright_chance:
                    self._feel(hero, "fear")
            yield from self._move_joe(self.event.emotion, self.event.line)

    def _approach(self) -> Turn:
        event = self.event
        if event.greeting:
            yield self._say(event.visitor, event.greeting, to=JOE)
        self._move_ace_at_random()
        yield from self._move_joe(event.emotion, event.line)
        if event.item:
            self.progress.items.append(event.item)
            self._tell(f"The {event.item} gives everyone {CONTENT.effect_of(event.item)}.")

    def _leave(self) -> Turn:
        self._tell("You walk on by.")
        yield 0

    # In a fight

    def _attack(self, name: str = "attack") -> Turn:
        now, attack = self.progress, CONTENT.attacks[one_of("attack", name, list(CONTENT.attacks))]
        hero = now.to_act[0]
        if name not in self.attacks(hero):
            raise GreenroomError(f"{attack.label} needs {attack.needs}, which {hero.title()} does not feel now.")
        points = self.stats(hero)["attack"] + self._roll(-CONTENT.spread, CONTENT.spread)
        damage = round(points * attack.power)
        yield from self._close_and_strike(hero, now.visitor, damage, attack.clip)
        now.monster_health = max(now.monster_health - damage, 0)
        self._tell(f"{hero.title()}'s {attack.label.lower()} does {damage}.")
        yield 0.5
        formation.fall_back(self.stage, hero, now.visitor)
        yield 0.1
        yield from self._end_heros_turn(attack.exposure)

    def _close_and_strike(self, attacker: str, target: str, damage: int, clip: str) -> Turn:
        if formation.is_in_a_row(self.stage):  # as in a fight that the first release saved
            formation.surround(self.stage, self.standing)
            yield _TAKING_PLACES
        formation.close_in(self.stage, attacker, target)
        yield from self._strike(attacker, target, damage, clip)

    def _rally(self, emotion: str) -> Turn:
        self.progress.rallied.append(one_of("rally left for", emotion, self.rallies(self.progress.to_act[0])))
        yield from self._move_joe(emotion, CONTENT.rallies[emotion].line)
        yield from self._end_heros_turn(1.0)

    def _end_heros_turn(self, exposure: float) -> Turn:
        now = self.progress
        now.heroes[now.to_act.pop(0)].exposure = exposure
        if now.to_act == [ACE] and now.monster_health:
            self._move_ace_at_random()
            yield 0.2

    def _during_monsters_turn(self) -> Turn:
        now, monster, unhurt = self.progress, self.event.monster, self.standing
        assert monster is not None
        for _ in range(monster.blows):
            if not self.standing:
                return
            name = self._pick(self.standing)
            hero, points = now.heroes[name], self._roll(*monster.damage) - self.stats(name)["defence"]
            damage = max(round(points * hero.exposure), 1)
            yield from self._close_and_strike(now.visitor, name, damage, "smash")
            hero.health = max(hero.health - damage, 0)
            unhurt = [each for each in unhurt if each != name]
            self._tell(f"The {now.visitor} hits {name.title()} for {damage}." + " He is out of it." * (not hero.health))
            if not hero.health:
                self._feel(name, "sadness")
                formation.fall(self.stage, name)
            elif name == JOE or self._random() < CONTENT.temper_chance:
                self._feel(name, "anger")
            yield 0.4
            formation.fall_back(self.stage, now.visitor, name)
            yield 0.8
        self._regenerate(unhurt, 1)
        now.to_act = self.standing
        if now.to_act == [ACE]:
            self._move_ace_at_random()
        yield 0.6

    def _during_victory(self) -> Turn:
        self._tell(f"The {self.progress.visitor} flees, beaten.")
        self._feel(self.progress.visitor, "fear")
        yield 1.0
        self._dismiss_visitor()
        formation.regroup(self.stage)
        self.progress.to_act = []
        for name, hero in self.progress.heroes.items():
            hero.health, hero.exposure = hero.health or _REVIVED, 1.0
            self._feel(name, "neutral")
        yield 0.1
        if not self.unvisited:
            yield from self._move_joe("joy", "She's safe! The dragons are safe!")

    # Feelings

    def _move_joe(self, emotion: str, line: str) -> Turn:
        self._say(JOE, line)
        self._feel(JOE, emotion)
        yield _CATCHING
        feeling = ((hero, self.feelings(hero)) for hero in HEROES)
        self._tell(" ".join(f"{hero.title()} is {EMOTIONS[felt[0]] if felt else 'calm'}." for hero, felt in feeling))

    def _move_ace_at_random(self) -> None:
        """He is the control: what he feels has nothing to do with Joe."""
        if self._random() < CONTENT.ace_chance:
            self._feel(ACE, self._pick(list(EMOTIONS)))

    def _feel(self, character: str, emotion: str) -> None:
        event = {"type": "emotion", "character": character, "emotion": emotion}
        self.stage.send({**event, "intensity": CONTENT.intensity, "seconds": CONTENT.feeling_seconds})

    def _regenerate(self, names: list[str], rounds: int) -> None:
        for name in names:
            hero = self.progress.heroes[name]
            if gain := min(max(self.stats(name)["regeneration"], 0) * rounds, CONTENT.health - hero.health):
                hero.health += gain
                self._mark(name, gain)

    def _dismiss_visitor(self) -> None:
        if self.progress.visitor:
            self.stage.send({"type": "leave", "character": self.progress.visitor})
            self.progress.visitor = ""
