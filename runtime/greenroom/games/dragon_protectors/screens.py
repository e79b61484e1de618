"""Dragon Protectors in the window."""

from dataclasses import replace

from greenroom.games.dragon_protectors.content import CONTENT, EMOTIONS, HEROES
from greenroom.games.dragon_protectors.rules import DragonProtectors
from greenroom.games.presenter import Presenter
from greenroom.stage.frames.labels import FAMILY_COLOURS
from greenroom.view.window.game_screen import Choice, Framing, Meter, Screen

_PARTY = Framing((0.05, 1.25, 0), (4.0, 3.0))
_FIGHT = Framing((1.3, 1.25, 0), (4.4, 3.0))
_KEYS = "123456789"
_ENDINGS = {"won": "The dragons are saved. You win!", "lost": "The party has fallen. The game is over."}


class DragonScreens(Presenter[DragonProtectors]):
    """The presenter of Dragon Protectors, which lays out its map, meetings and fights for the window's panel."""

    TO_COME = CONTENT.visitors

    @property
    def set(self) -> str:
        return self.game.event.set if self.game.progress.visited else "market"

    def screen(self) -> Screen:
        game, now = self.game, self.game.progress
        feelings = {name: game.feelings(name) for name in HEROES}
        meters = [self._hero(name, feelings[name]) for name in HEROES]
        if now.monster_health and game.event.monster:
            meters.append(Meter(now.visitor.title(), now.monster_health, game.event.monster.health, "#ff8570"))
        felt = {emotion for hero in feelings.values() for emotion in hero}
        causes = {emotion: word for emotion, word in EMOTIONS.items() if emotion in felt} | {x: x for x in now.items}
        effects = " ".join(f"{word.title()}: {CONTENT.effect_of(cause)}." for cause, word in causes.items())
        facts = (effects or "What they feel changes how they fight.",)
        progress = f"{len(now.visited)}/{len(CONTENT.places)}"
        is_fighting = game.phase in ("fight", "striking", "monsters_turn", "victory", "lost") or now.monster_health > 0
        screen = Screen("Dragon Protectors", _FIGHT if is_fighting else _PARTY, progress, tuple(meters), facts)
        match game.phase:
            case "map":
                hint = "Visit every place to find the monsters. Wounds heal on the way, and feelings fade."
                places = [
                    (key, each) for key, each in zip(_KEYS, CONTENT.places, strict=True) if each in game.unvisited
                ]
                choices = [Choice(key, place, ("travel", place), hint=hint) for key, place in places]
                return replace(screen, prompt="Where next?", choices=tuple(choices))
            case "meeting":
                approach = Choice("1", game.event.action, ("approach",), tone="main", wide=True)
                return replace(screen, choices=(approach, Choice("2", "Walk on by", ("leave",))))
            case "fight":
                return replace(screen, prompt=f"{now.to_act[0].title()}'s turn", choices=self._fight(now.to_act[0]))
        return replace(screen, prompt=_ENDINGS.get(game.phase, ""))

    def _hero(self, name: str, feelings: list[str]) -> Meter:
        game, now = self.game, self.game.progress
        stats = game.stats(name)
        note = "Attack {}  \u00b7  Defence {}  \u00b7  Heals {} a round".format(*stats.values())
        badge = ", ".join(EMOTIONS[each] for each in feelings[:3])
        colour = FAMILY_COLOURS[feelings[0].replace("joy", "happiness")] if feelings else ""
        active = now.to_act[:1] == [name]
        return Meter(name.title(), now.heroes[name].health, CONTENT.health, "#8fe0a8", note, badge, colour, active)

    def _fight(self, hero: str) -> tuple[Choice, ...]:
        """Each keeps its key, because an attack comes and goes with its emotion."""
        keys, points = dict(zip([*CONTENT.attacks, *CONTENT.rallies], _KEYS, strict=False)), self.game.stats(hero)
        choices = []
        for name in self.game.attacks(hero):
            attack = CONTENT.attacks[name]
            note, special = f"about {round(points['attack'] * attack.power)}", attack.needs is not None
            choices.append(
                Choice(
                    keys[name], attack.label, ("attack", name), note, attack.hint, "harsh" if special else "main", True
                )
            )
        for name in self.game.rallies(hero):
            rally = CONTENT.rallies[name]
            choices.append(Choice(keys[name], rally.label, ("rally", name), hint=rally.hint, tone="warm"))
        return tuple(choices)
