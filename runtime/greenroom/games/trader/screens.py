"""Trader in the window. It never shows her prices or her mood as numbers: her body, face and words are the feedback."""

from dataclasses import replace

from greenroom.games.presenter import Presenter
from greenroom.games.trader.content import AMULET, CONTENT, Item, named
from greenroom.games.trader.rules import Trader
from greenroom.view.window.game_screen import Choice, Dial, Framing, Meter, Move, Screen

_PORTRAIT = Framing((0.45, 1.3, 0), (1.5, 1.5))
_STALL = Framing((0.24, 1.36, 0), (2.1, 1.7))
_WILDS = Framing((0, 1.25, 0), (2.9, 2.9))
_BACK = Choice("Esc", "Back", ("open", ""))
_KEYS = "1234567890XYZ"
_STORY = (
    "She has a priceless amulet, and you want it.",
    "Find gold in the wilds, and mind her mood: it sets her prices.",
)
_TRAITS = {
    "agreeableness": "Harsh or kind. It does most to set her mood, and so her prices.",
    "extraversion": "Reserved or outgoing. Outgoing, she cares more for company, and hits back sooner.",
    "neuroticism": "Calm or anxious.",
    "conscientiousness": "Careless or dutiful. Dutiful, she cares more about her job.",
    "openness": "Set in her ways, or curious.",
}
_PRESETS = {
    "even": "The fair game: win her over by kindness or fair deals.",
    "social": "Easy: cheerful from the start.",
    "unselfish": "Easy: hard to upset for long.",
    "unsocial": "Hard: her good moods are short.",
    "selfish": "Hardest: strike while she is smiling.",
}
_ENDINGS = {
    "won": "The amulet is yours. You win!",
    "dead": "You have lost all your health. The game is over.",
    "arrested": "She collapses, and the guards drag you away. The game is over.",
    "broke": "Nothing is left to find, and you can never afford the amulet now. The game is over.",
}


class TraderScreens(Presenter[Trader]):
    """The presenter of Trader, which lays out its set-up, stall, haggling and wilds for the window's panel."""

    TO_COME = CONTENT.cast | CONTENT.foes

    def __init__(self, game: Trader) -> None:
        super().__init__(game)
        self._list = ""  # "buy", "sell" or "use", while one is open
        self._item, self._held = "", 0  # while haggling. A deal changes how many are held, and ends it.
        self._offers: dict[tuple[str, str], int] = {}

    @property
    def set(self) -> str:
        place = self.game.progress.away_at
        return "market" if place is None else CONTENT.places[place].set

    def choose(self, move: Move) -> None:
        match move:
            case ("open", name):
                self._list, self._item = name, ""
            case ("haggle", item):
                self._item, self._held = item, self._count(item)
            case ("offer", gold):
                self._offers[self._list, self._item] = round(gold)
            case ("trait", name, value):
                if round(value, 2) != self.game.progress.personality[name]:
                    self.game.play("shape", {name: round(value, 2)})
            case ("preset", name):
                self.game.play("shape", CONTENT.personalities[name])
            case _:
                self.game.play(*move)

    def screen(self) -> Screen:
        game, now = self.game, self.game.progress
        if game.phase == "setup":
            return self._setup()
        meters = [Meter("Your health", now.health, CONTENT.health, "#8fe0a8")]
        if now.trader_health < CONTENT.trader_health:
            meters.append(Meter("Her health", now.trader_health, CONTENT.trader_health, "#ff9ec0"))
        pack = ", ".join(named(item, count) for item, count in now.pack.items()) or "nothing"
        screen = Screen("Trader", _STALL if now.away_at is None else _WILDS, f"{now.gold} gold", tuple(meters))
        screen = replace(screen, facts=(f"In your pack: {pack}.",))
        if game.busy or game.over:
            return replace(screen, prompt=_ENDINGS.get(game.phase, ""))
        if self._count(self._item) != self._held:
            self._item = ""
        if self._item:
            return self._haggling(screen)
        if self._list and self._goods():
            return self._listing(screen)
        self._list = ""
        return self._at_the_stall(screen) if game.phase == "stall" else self._in_the_wilds(screen)

    def _setup(self) -> Screen:
        traits = self.game.progress.personality
        dials = [
            Dial(name.title(), ("trait", name), traits[name], -1, 1, 0.05, f"{traits[name]:+.2f}", hint)
            for name, hint in _TRAITS.items()
        ]
        presets = [
            Choice(key, name.title(), ("preset", name), "\u2713" * (traits == CONTENT.personalities[name]), hint)
            for key, (name, hint) in zip(_KEYS, _PRESETS.items(), strict=False)
        ]
        begin = Choice("B", "Begin", ("begin",), hint="Go to her stall.", tone="main")
        prompt = f"Who is she? Left alone, she is {self.game.trader['mood']['name']}."
        return Screen("Trader", _PORTRAIT, facts=_STORY, prompt=prompt, dials=tuple(dials), choices=(*presets, begin))

    def _at_the_stall(self, screen: Screen) -> Screen:
        choices = [
            Choice(key, named(name).capitalize(), ("interact", name), "", deed.hint, "warm" if deed.kind else "harsh")
            for key, (name, deed) in zip(_KEYS, CONTENT.interactions.items(), strict=False)
        ]
        choices.append(Choice("B", "Buy", ("open", "buy"), hint="Equipment, potions and the amulet. Name your price."))
        if self.game.progress.pack:
            choices.append(Choice("S", "Sell", ("open", "sell"), hint="She pays more when she is happy."))
        return replace(screen, choices=(*choices, *self._onward("Adventure"), *self._remedies()))

    def _in_the_wilds(self, screen: Screen) -> Screen:
        game, place = self.game, self.game.progress.next_place
        home = Choice("B", "Back to the stall", ("go_back",), hint="What you have not cleared will wait.")
        if game.phase == "clearing" or place is None:
            prompt = "Press on, or take your finds to the stall?" if place else "You have been everywhere."
            return replace(screen, prompt=prompt, choices=(*self._onward("Press on"), home, *self._remedies()))
        least, most = game.progress.danger(place)
        fatal = " It could kill you." * (most >= game.progress.health)
        fight = Choice("F", "Fight", ("fight",), hint="Weapons, armour and magic all lessen the harm.", tone="main")
        prompt = f"A fight will cost {_span(least, most)} health.{fatal}"
        return replace(screen, prompt=prompt, choices=(fight, home, *self._remedies()))

    def _onward(self, label: str) -> list[Choice]:
        place, cleared = self.game.progress.next_place, self.game.progress.cleared
        if place is None:
            return []
        hint = f"To {place.name}, where a fight costs {_span(*self.game.progress.danger(place))} health."
        return [Choice("A", label, ("adventure",), f"{cleared + 1}/{len(CONTENT.places)}", hint, "main")]

    def _remedies(self) -> list[Choice]:
        return [Choice("U", "Heal", ("open", "use"), hint="Drink a potion or eat an apple.")] * bool(self._goods("use"))

    def _goods(self, kind: str = "") -> dict[str, int]:
        now, kind = self.game.progress, kind or self._list
        goods = now.stock if kind == "buy" else now.pack
        return {item: count for item, count in goods.items() if kind != "use" or CONTENT.items[item].heals}

    def _count(self, item: str) -> int:
        return self._goods().get(item, 0)

    def _listing(self, screen: Screen) -> Screen:
        move = "use" if self._list == "use" else "haggle"
        choices = []
        for key, (item, count) in zip(_KEYS, self._goods().items(), strict=False):
            label = named(item, count) if self._list == "sell" or count == 1 else f"{named(item)} ({count} left)"
            choices.append(Choice(key, label.capitalize(), (move, item), *_about(item), wide=len(self._goods()) <= 7))
        return replace(screen, prompt=f"{self._list.title()} what?", choices=(*choices, _BACK))

    def _haggling(self, screen: Screen) -> Screen:
        item, count, (low, high) = self._item, self._count(self._item), CONTENT.items[self._item].rumour
        buying = self._list == "buy"
        most = max(min(self.game.progress.gold, 2 * high), 1) if buying else 2 * high
        gold = min(self._offers.get((self._list, item), most if item == AMULET else (low + high) // 2), most)
        hint = "Type a number, drag, or use the arrows. A poor offer sours her, and a generous one cheers her."
        label = "Your offer" if buying else "Your price, each"
        dial = Dial(label, ("offer",), gold, 1, most, 1, f"{gold} gold", hint, typed=True)
        deal = ("buy", item, gold) if buying else ("sell", item, gold, count)
        choices = [Choice("Enter", "Offer" if buying else "Sell all" if count > 1 else "Sell", deal, "", hint, "main")]
        if not buying and count > 1:
            choices.append(Choice("S", "Sell one", ("sell", item, gold, 1), hint=hint))
        prompt = f"{named(item).capitalize()}: {low} to {high} gold, people say. "
        prompt += "Find more gold first." if buying and self.game.progress.gold < low else "How does she look?"
        return replace(
            screen, prompt=prompt, dials=(dial,), choices=(*choices, replace(_BACK, move=("open", self._list)))
        )


def _span(least: int, most: int) -> str:
    return str(least) if least == most else f"{least} to {most}"


def _about(name: str) -> tuple[str, str]:
    """A choice's note and hint."""
    item: Item = CONTENT.items[name]
    if name == AMULET:
        return "wins the game", "Only a very good mood brings it within reach."
    if item.heals:
        return f"heals {item.heals}", ""
    if item.protection:
        kind = "weapon" if item.weapon else "armour" if item.armour else "magic"
        return f"{kind} {item.protection}", f"Every fight costs {item.protection} less health."
    return "", "Good only for selling."
