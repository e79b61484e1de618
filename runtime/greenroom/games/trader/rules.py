"""Trader's rules. The game says only what happened; she works out what to feel, and the game reads her mood."""

from collections import Counter
from collections.abc import Mapping
from functools import cache
from typing import Any, Self

from greenroom import GreenroomError, Stage
from greenroom.games.trader import prices
from greenroom.games.trader.content import AMULET, CONTENT, FOLDER, Deed, Replies, named
from greenroom.games.trader.progress import TraderProgress, hand_over
from greenroom.games.turns import NEXT, PLAYER, Edge, Game, Turn, one_of

TRADER, YOU = "trader", PLAYER
WARM, COLD = 0.3, 0.0  # the pleasure above which she is warm, and below which she is cold

_MEEK = -0.1  # the dominance below which she dares not hit back
_DISLIKE = -0.1
_WALK_ON = 6.0
_REACTION = 1.5  # seconds in which a feeling shows, and starts to move her mood
_STALE = 3  # uses of one kindness in a visit, after which she says so


class Trader(Game[TraderProgress]):
    """A game in which the player must win an amulet from a trader whose prices follow her mood."""

    NAME = "trader"
    OPENING = "setup"
    STAGES = ("market", "wilds")
    PROGRESS = TraderProgress
    REAL_TIME = True  # The player must strike while she is smiling.

    @classmethod
    def new(cls, seed: int = 0, personality: Mapping[str, float] = CONTENT.personalities["even"]) -> Self:
        personality = {**dict.fromkeys(CONTENT.personalities["even"], 0.0), **personality}
        stages = {"market": _market(seed, personality), "wilds": Stage.load(FOLDER / "scene.toml", seed)}
        return cls(TraderProgress(seed=seed, personality=personality), stages, cls.OPENING)

    def _chart(self) -> list[Edge]:
        now = self.progress
        return [
            Edge("shape", "setup", "="),
            Edge("begin", "setup", "replying"),
            *(Edge(move, "stall", "replying") for move in ("interact", "buy", "sell")),
            Edge("use", ["stall", "ambush", "clearing"], "="),
            Edge("adventure", ["stall", "clearing"], "travelling"),
            Edge("fight", "ambush", "fighting"),
            Edge("go_back", ["ambush", "clearing"], "replying"),
            Edge(NEXT, ["replying", "fighting"], "dead", lambda: now.health == 0),
            Edge(NEXT, "replying", "arrested", lambda: now.trader_health == 0),
            Edge(NEXT, "replying", "won", lambda: AMULET in now.pack),
            Edge(NEXT, "replying", "broke", now.is_broke),
            Edge(NEXT, "replying", "stall"),
            Edge(NEXT, "travelling", "ambush"),
            Edge(NEXT, "fighting", "clearing"),
        ]

    def check(self) -> None:
        now, cast = self.progress, self.stage.state()["characters"]
        away = {"ambush": now.cleared, "clearing": now.cleared - 1}.get(self.phase)
        if "mood" not in self.stages["market"].state()["characters"].get(TRADER, {}):
            raise GreenroomError("its market has no trader")
        if self.moves and (now.away_at != away or (self.phase != "setup" and YOU not in cast)):
            raise GreenroomError("its player is not where the game says")

    @property
    def stage(self) -> Stage:
        return self.stages["market" if self.progress.away_at is None else "wilds"]

    @property
    def trader(self) -> dict[str, Any]:
        """Her part of the state message."""
        return dict(self.stages["market"].state()["characters"][TRADER])

    @property
    def pleasure(self) -> float:
        return float(self.trader["mood"]["pad"][0])

    @property
    def bears_grudge(self) -> bool:
        """A mood passes in a minute or two, but what she has learned of the player stays."""
        return bool(self.trader["relationships"].get(YOU, {}).get("liking", 0) < _DISLIKE)

    # The personality screen

    def _shape(self, traits: Mapping[str, float]) -> Turn:
        if not isinstance(traits, Mapping):
            raise GreenroomError("Give traits by name, such as {'openness': 0.5}.")
        for trait in traits:
            one_of("trait", trait, list(self.progress.personality))
        personality = {**self.progress.personality, **traits}
        self.stages["market"] = _market(self.progress.seed, personality)
        self.progress.personality = personality
        yield 0

    def _begin(self) -> Turn:
        self._tell("You must have her amulet. She asks more than all the gold in the land, unless she is happy.")
        self.stage.send({"type": "join", "character": YOU, **CONTENT.cast[YOU]})
        yield 2.5
        yield self._say(TRADER, "The amulet? Five hundred gold, to a stranger.", to=YOU)

    # At the stall

    def _interact(self, name: str) -> Turn:
        now, deed = self.progress, CONTENT.interactions[one_of("interaction", name, list(CONTENT.interactions))]
        loose = [item for item in now.stock if item != AMULET]
        if name == "steal" and not loose:
            raise GreenroomError("Only the amulet is left, and it is chained to the stall.")
        if now.health <= deed.toil:
            raise GreenroomError("You are too hurt to lift anything. Heal first.")
        self._act(YOU, *filter(None, [deed.gesture]))
        if name == "steal":
            yield from self._steal(self._pick(loose))
        elif name == "attack":
            yield from self._attack()
        else:
            manner = "joy" if deed.kind else "anger"
            yield self._say(YOU, self._pick(deed.lines), to=TRADER, emotion=manner, intensity=0.3)
            if deed.toil:
                self._heal(-deed.toil)
            yield from self._happen(name, deed)
            yield self._reply(CONTENT.remarks["stale"] if now.said.get(name, 0) > _STALE else deed)

    def _steal(self, item: str) -> Turn:
        self._tell(f"You pocket the {named(item)}.")
        yield 1.0
        yield from self._happen("theft", CONTENT.interactions["steal"])
        if self.pleasure >= WARM:
            hand_over(item, 1, self.progress.stock, self.progress.pack)
        else:
            self._tell("She snatches it back.")
        yield from self._retaliate(CONTENT.interactions["steal"], below=COLD)

    def _attack(self) -> Turn:
        now = self.progress
        damage = CONTENT.fist + sum(CONTENT.items[item].weapon for item in now.pack)
        yield from self._strike(YOU, TRADER, damage)
        now.trader_health = max(now.trader_health - damage, 0)
        self._tell(f"You hit her for {damage}.")
        yield from self._happen("attack", CONTENT.interactions["attack"])
        if now.trader_health:
            yield from self._retaliate(CONTENT.interactions["attack"], below=WARM)

    def _retaliate(self, replies: Replies, below: float) -> Turn:
        """In a mood that is displeased enough, she fights back, or cowers if the mood is also meek."""
        pleasure, _, dominance = self.trader["mood"]["pad"]
        yield self._reply(replies)
        if pleasure < below and dominance >= _MEEK:
            damage = self._roll(*CONTENT.trader_blow)
            yield from self._strike(TRADER, YOU, damage)
            self.progress.health = max(self.progress.health - damage, 0)
            self._tell(f"She hits you for {damage}.")
            yield 1.0
        elif pleasure < below:
            self._act(TRADER, "ward_off", "shrink")
            self._tell("She shrinks away from you.")

    def _buy(self, item: str, offer: int) -> Turn:
        now = self.progress
        one_of("ware", item, list(now.stock))
        if _whole("An offer", offer) > now.gold:
            raise GreenroomError(f"You have only {now.gold} gold.")
        grudge = item == AMULET and self.bears_grudge
        price = prices.asking_price(item, min(self.pleasure, 0) if grudge else self.pleasure)
        yield self._say(YOU, f"{offer} gold for the {named(item)}?", to=TRADER)
        verdict = prices.verdict(offer / price - 1)
        replies: Replies = CONTENT.trades[verdict]
        if offer >= price:
            now.gold -= offer
            hand_over(item, 1, now.stock, now.pack)
            self._tell(f"You buy the {named(item)} for {offer} gold.")
            if item == AMULET:
                self.stage.send({"type": "emotion", "character": YOU, "emotion": "joy", "intensity": 1})
        elif item == AMULET and verdict == "far":
            replies = CONTENT.remarks["grudge" if grudge else "amulet"]
        yield from self._close_trade(verdict, replies)

    def _sell(self, item: str, price: int, count: int = 1) -> Turn:
        now = self.progress
        held = now.pack[one_of("item in your pack called", item, list(now.pack))]
        _whole("A price", price)
        if _whole("A count", count) > held:
            raise GreenroomError(f"You have only {held} to sell.")
        most = prices.bid(item, self.pleasure)
        yield self._say(YOU, f"My {named(item, count)}, for {price} gold{' each' * (count > 1)}?", to=TRADER)
        if price <= most:
            now.gold += price * count
            hand_over(item, count, now.pack, {})  # It never returns to the stall, so gold cannot be farmed.
            self._tell(f"You sell the {named(item, count)} for {price * count} gold.")
        verdict = prices.verdict((int(most) - price) / most if price <= most else 1 - price / most)
        yield from self._close_trade(verdict, CONTENT.trades[verdict])

    def _close_trade(self, verdict: str, replies: Replies) -> Turn:
        agreed = verdict in ("generous", "fair")
        self._act(TRADER, "nod" if agreed else "shake_no")
        yield from self._happen(f"{verdict} deal" if agreed else "poor offer", CONTENT.trades[verdict])
        yield self._reply(replies)

    def _happen(self, name: str, deed: Deed) -> Turn:
        said = self.progress.said
        strength = CONTENT.staleness ** said.get(name, 0)
        if deed.kind:
            said[name] = said.get(name, 0) + 1
        effects = {goal: {"completion": change * strength} for goal, change in deed.effects.items()}
        event, cause = {"type": "happen", "affects": TRADER}, None if deed.cause == "nobody" else deed.cause
        self.stage.send({**event, "name": name, "cause": cause, "effects": effects, "praise": deed.praise * strength})
        if deed.peril:  # With nobody to blame, it is felt as fear and not as anger.
            self.stage.send({**event, "name": "danger", "effects": {"death": deed.peril}})
        yield _REACTION

    def _reply(self, replies: Replies) -> float:
        pleasure = self.pleasure
        lines = replies.warm if pleasure >= WARM else replies.cool if pleasure >= COLD else replies.cold
        return self._say(TRADER, self._pick(lines), to=YOU) / 2  # The player need not wait for her last word.

    # Anywhere

    def _use(self, item: str) -> Turn:
        now = self.progress
        one_of("remedy in your pack called", item, [name for name in now.pack if CONTENT.items[name].heals])
        if now.health == CONTENT.health:
            raise GreenroomError("You are in full health. Keep it for later.")
        hand_over(item, 1, now.pack, {})
        self._tell(f"The {named(item)} restores {self._heal(CONTENT.items[item].heals)} health.")
        yield 0

    def _heal(self, amount: int) -> int:
        change = min(amount, CONTENT.health - self.progress.health)
        self.progress.health += change
        self._mark(YOU, change)
        return change

    # Adventures

    def _adventure(self) -> Turn:
        now, place = self.progress, self.progress.next_place
        if place is None:
            raise GreenroomError("You have been everywhere. There is nothing more to find.")
        self._tell(f"You set out for {place.name}.")
        if now.away_at is None:
            self.stage.send({"type": "leave", "character": YOU})
            yield 1.5
        self.stages["market"].step(CONTENT.journey_seconds)
        self.stages["wilds"] = Stage.restore(_ambush(place.foe))
        now.away_at, now.said = now.cleared, {}
        self._forget_blows()
        self._act(place.foe, "fist_in_palm")
        self._tell(f"A {place.foe} blocks the way.")
        yield 0.5

    def _fight(self) -> Turn:
        now, place = self.progress, CONTENT.places[self.progress.cleared]
        damage = self._roll(*now.danger(place))
        yield from self._strike(place.foe, YOU, damage, "smash")
        now.health = max(now.health - damage, 0)
        self._tell(f"The {place.foe} hits you for {damage}.")
        yield 0.9
        if not now.health:
            self.stage.send({"type": "emotion", "character": YOU, "emotion": "fears_confirmed", "intensity": 1})
            return
        yield from self._strike(YOU, place.foe, place.damage[1])
        self.stage.send({"type": "emotion", "character": place.foe, "emotion": "fear"})
        yield 0.9
        self.stage.send({"type": "leave", "character": place.foe})
        self.stage.send({"type": "emotion", "character": YOU, "emotion": "joy"})
        now.cleared, now.gold = now.cleared + 1, now.gold + place.gold
        now.pack = dict(Counter(now.pack) + Counter(place.finds))
        finds = ", ".join(named(item, count) for item, count in place.finds.items())
        self._tell(f"You drive it off, and find: {place.gold} gold, {finds}.")

    def _go_back(self) -> Turn:
        self.progress.away_at = None
        self._forget_blows()
        self.stage.send({"type": "join", "character": YOU, **CONTENT.cast[YOU]})
        self._tell(f"Back at the stall, she seems {self.trader['mood']['name']}.")
        yield 2.5
        yield self._reply(CONTENT.remarks["greeting"])


def _market(seed: int, personality: Mapping[str, float]) -> Stage:
    stage = Stage.load(FOLDER / "scene.toml", seed)
    her = {**CONTENT.cast[TRADER], "personality": {**personality, "drift": True}}
    stage.send({"type": "join", "character": TRADER, **her})
    stage.step(_WALK_ON)
    return stage


@cache
def _ambush(name: str) -> bytes:
    """A snapshot, so that each kind of foe walks on only once."""
    stage = Stage.load(FOLDER / "scene.toml")
    stage.send({"type": "join", "character": YOU, **CONTENT.cast[YOU], "position": [-0.6, 0], "facing": 62})
    foe = {**CONTENT.foes[name], "position": [0.65, 0], "facing": -62, "base": {"threatening": 0.5}}
    stage.send({"type": "join", "character": name, **foe})
    stage.step(_WALK_ON)
    return stage.snapshot()


def _whole(what: str, number: object) -> int:
    if isinstance(number, bool) or not isinstance(number, int) or not 1 <= number <= 9999:
        raise GreenroomError(f"{what} is a whole number from 1 to 9999, not {number!r}.")
    return number
