"""What can happen in the shop. The game says what the player did, and the stage works out what everyone feels."""

import math
import tomllib
from pathlib import Path

from greenroom import Stage

SCENE = Path(__file__).with_name("scene.toml")
FURNITURE = [(each["at"], each["size"]) for each in tomllib.loads(SCENE.read_text("utf-8"))["obstacles"][:4]]
COUNTER, TABLE, COFFEE_STAND, _ = FURNITURE
PLAYER, PEOPLE = "kenji", ("nora", "frank", "rosie")
WARES = {"book": (TABLE, 10), "cup": (COFFEE_STAND, 2)}  # where each is, and its usual price
DOOR_X, BACK_WALL = -2.9, -2.5
SPEED, TURN_RATE = 1.4, 540  # metres and degrees a second
GIRTH, REACH, EARSHOT = 0.28, 0.75, 2.2  # metres
WARM, COLD = 0.2, -0.2  # of liking

REMARKS = {
    "kindness": "It's always good to see you.",
    "insult": "Nobody asked you, you fool.",
    "apology": "I'm sorry. I behaved badly.",
}
# What each says to someone whom they like, hardly know, and dislike.
GREETINGS = {
    "nora": ("My favourite customer!", "Welcome! The books are on the table.", "I'm watching you."),
    "frank": ("You're all right, you are.", "Hm. Don't bend the spines.", "You again."),
    "rosie": ("Oh, hello again!", "It's my birthday. I wish I had a book.", "Please leave me alone."),
}
REPLIES = {
    "kindness": ("You've made my day.", "That's kind of you.", "Flattery won't help."),
    "insult": ("That's not like you.", "I beg your pardon?", "How dare you!"),
    "apology": ("There's nothing to forgive.", "All right. Let's start again.", "It'll take more than that."),
    "gift": ("For me? Thank you!", "Oh! Thank you.", "This doesn't make us friends."),
}
GRUDGES = {"theft": "I haven't forgotten what you took.", "insult": "I remember what you said."}


def gap(point, furniture):
    centre, size = furniture
    return math.hypot(*(max(abs(p - c) - s / 2, 0) for p, c, s in zip(point, centre, size, strict=True)))


class Shop:
    def __init__(self):
        self.stage = Stage.load(SCENE)
        self.cast = self.stage.state()["characters"]
        self.position, self.facing = tuple(self.cast[PLAYER]["position"]), self.cast[PLAYER]["facing"]
        self.coins, self.is_paid, self.is_stolen = 8, False, False
        self.aim = "It is Rosie's birthday. Get her a book."
        self.lines = {}  # what is being said, by speaker
        self.greeted = set()
        self.send("hold", "frank", prop="book")

    def step(self, seconds, across, down):
        """`across` and `down` are the way that the player is steering, each -1, 0 or 1."""
        self.walk(seconds, across, down)
        self.stage.step(seconds)
        self.cast = self.stage.state()["characters"]
        for notice in self.stage.notices():
            self.follow(notice)
        self.greet()

    def walk(self, seconds, across, down):
        was_outside = self.is_outside
        if across or down:
            stride, (x, z) = SPEED * seconds / math.hypot(across, down), self.position
            ways = [(x + across * stride, z + down * stride), (x + across * stride, z), (x, z + down * stride)]
            self.position = next(filter(self.is_free, ways), self.position)
            self.turn_to(math.degrees(math.atan2(across, down)), seconds)
        elif (name := self.nearest()) and self.lines.keys() & {PLAYER, name}:
            x, z = self.cast[name]["position"]
            self.turn_to(math.degrees(math.atan2(x - self.position[0], z - self.position[1])), seconds)
        self.send("place", PLAYER, position=self.position, facing=self.facing)
        if self.is_outside and not was_outside:
            self.go_out()
        elif was_outside and not self.is_outside:
            self.happen("visit")  # It has no numbers, so each judges it by what they remember of the player.

    def turn_to(self, facing, seconds):
        turn = (facing - self.facing + 180) % 360 - 180
        self.facing = (self.facing + max(-TURN_RATE * seconds, min(turn, TURN_RATE * seconds))) % 360

    def is_free(self, point):
        x, z = point
        on_floor = (abs(x) < 3.7 and BACK_WALL + GIRTH < z < 1.45) or (abs(x - DOOR_X) < 0.35 and -3.4 < z < 0)
        others = (self.cast[name]["position"] for name in PEOPLE)
        bumps = any(math.dist(point, at) < min(2 * GIRTH, math.dist(self.position, at)) for at in others)
        return on_floor and not bumps and all(gap(point, each) > GIRTH for each in FURNITURE)

    @property
    def is_outside(self):
        return self.position[1] < BACK_WALL

    def go_out(self):
        self.greeted.clear()
        if self.cast[PLAYER]["holding"] and not (self.is_paid or self.is_stolen):
            self.is_stolen = True
            self.happen("theft", affects="nora", praise=-0.8)
            self.say("nora", "Stop! You haven't paid for that!")
            for name in PEOPLE:
                self.send("look", name, target=PLAYER, seconds=4)

    def action(self):
        """What the action key would do here: its label, and a function. Or None."""
        held, name = self.cast[PLAYER]["holding"], self.nearest()
        if held and not self.is_paid and gap(self.position, COUNTER) < REACH:
            return f"Pay {self.price(held)} for the {held}", lambda: self.pay(held)
        if held and name and (self.is_paid or self.is_stolen) and not self.cast[name]["holding"]:
            return f"Give it to {name.title()}", lambda: self.send(
                "interact", PLAYER, action="give", id=name, **{"with": name}
            )
        for ware, (furniture, _) in WARES.items():
            if gap(self.position, furniture) < REACH and held in (None, ware):
                return (
                    ("Put it back", lambda: self.take(None))
                    if held
                    else (f"Take a {ware}", lambda w=ware: self.take(w))
                )
        return None

    def act(self):
        if action := self.action():
            action[1]()

    def take(self, ware):
        self.is_paid = self.is_stolen = False
        self.send("hold", PLAYER, prop=ware)

    def price(self, ware):
        return round(WARES[ware][1] * (1 - self.liking("nora") / 2))

    def pay(self, ware):
        price = self.price(ware)
        if price > self.coins:
            self.say("nora", f"That's {price} coins. I might do better for a friend.")
            return
        self.coins, self.is_paid, self.is_stolen = self.coins - price, True, False
        self.happen("purchase", affects="nora")
        self.say("nora", f"{price} coins. Thank you!")

    def remark(self, tone):
        """The stage treats a line's tone as something that the speaker has done."""
        if (name := self.nearest()) and PLAYER not in self.lines:
            self.send("say", PLAYER, text=REMARKS[tone], to=name, tone=tone, emotion="neutral", id=tone)

    def follow(self, notice):
        if notice["type"] == "line_began":
            self.lines[notice["character"]] = notice["text"]
        elif notice["type"] == "line_ended":
            self.lines.pop(notice["character"], None)
            if notice.get("id") in REMARKS:
                self.say(notice["to"], self.choose(notice["to"], REPLIES[notice["id"]]))
        elif notice["type"] == "arrived" and notice.get("id") in PEOPLE:
            self.receive(notice["id"])

    def receive(self, name):
        if self.is_stolen:
            self.happen("stolen present", affects=name, gain=-0.4, praise=-0.6)
            self.say(name, "I can't keep this. You stole it!")
            self.send("hold", name, prop=None, after=name)
            return
        self.happen("gift", affects=name)
        self.say(name, self.choose(name, REPLIES["gift"]))
        if name == "rosie" and self.cast[name]["holding"] == "book":
            self.aim = "Rosie has her book. Well done!"
        else:
            self.send("hold", name, prop=None, after=name)

    def greet(self):
        name = self.nearest()
        if name is None or name in self.greeted or self.lines:
            return
        self.greeted.add(name)
        remembered = [each["event"] for each in self.cast[name]["memories"]["strongest"] if each["cause"] == PLAYER]
        grudges = [GRUDGES[event] for event in remembered if event in GRUDGES and self.liking(name) < WARM]
        self.say(name, grudges[0] if grudges else self.choose(name, GREETINGS[name]))

    def nearest(self):
        """Whom the player is near enough to talk to, if anyone."""
        if gap(self.position, COUNTER) < REACH and gap(self.cast["nora"]["position"], COUNTER) < REACH:
            return "nora"
        distance, name = min((math.dist(self.position, self.cast[name]["position"]), name) for name in PEOPLE)
        return name if distance < EARSHOT and not self.is_outside else None

    def liking(self, name):
        return self.cast[name]["relationships"].get(PLAYER, {}).get("liking", 0)

    def choose(self, name, lines):
        return lines[0 if self.liking(name) > WARM else 2 if self.liking(name) < COLD else 1]

    def say(self, name, text):
        self.send("say", name, text=text, to=PLAYER, emotion="neutral", tone="plain", id=name)

    def happen(self, name, **fields):
        self.stage.send({"type": "happen", "name": name, "cause": PLAYER, **fields})

    def send(self, kind, character, **fields):
        self.stage.send({"type": kind, "character": character, **fields})
