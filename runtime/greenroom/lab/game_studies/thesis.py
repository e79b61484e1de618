"""Plays Trader as chapter 6 of Stertz 2017 describes, and records her moods and responses."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.base.errors import GreenroomError
from greenroom.games.trader.content import CONTENT
from greenroom.games.trader.rules import TRADER, Trader

_DESIGN = tomllib.loads(Path(__file__).with_name("playthroughs.toml").read_text("utf-8"))
PLAYTHROUGHS: dict[str, dict[str, Any]] = _DESIGN["playthroughs"]

_SAMPLE = 0.5  # seconds
_THINKING = 2.0  # before each of the player's moves
_SIGNS = {"You buy": "accepts", "You sell": "accepts", "She hits": "hits back", "She shrinks": "cowers"}


class Response(NamedTuple):
    """How the trader responded to one trade, theft or attack, and her mood when she did."""

    time: float
    move: str
    response: str
    pleasure: float  # when she decided
    dominance: float


@dataclass(slots=True)
class Playthrough:
    """One scripted game of Trader, with the samples of her mood and the responses recorded so far."""

    game: Trader
    samples: list[tuple[float, float, float, float]] = field(default_factory=list)  # time, and mood's PAD
    moods: list[str] = field(default_factory=list)
    responses: list[Response] = field(default_factory=list)

    @property
    def mean(self) -> Floats:
        """Over time. A journey passes in one step, so the samples are not evenly spaced."""
        table = np.array(self.samples)
        return np.asarray(np.trapezoid(table[:, 1:], table[:, 0], axis=0) / np.ptp(table[:, 0]))

    def wait(self, seconds: float) -> None:
        for _ in range(round(seconds / _SAMPLE)):
            self.game.step(_SAMPLE)
            self.sample()

    def sample(self) -> None:
        state = self.game.stages["market"].state()
        mood = state["characters"][TRADER]["mood"]
        pleasure, arousal, dominance = mood["pad"]
        self.samples.append((state["time"], pleasure, arousal, dominance))
        self.moods.append(mood["name"])

    def act(self, *move: Any) -> tuple[float, ...]:
        """Returns the last sample before she replied."""
        game = self.game
        game.progress.health = CONTENT.health  # The thesis drinks potions as needed, and does not list them.
        game.play(*move)
        decided = self.samples[-1]
        while game.busy:
            self.wait(_SAMPLE)
            if not any(line.startswith("Trader:") for line in self.fresh_log):
                decided = self.samples[-1]
        return decided

    @property
    def fresh_log(self) -> list[str]:
        log = self.game.progress.log
        return log[len(log) - self.game.fresh_lines :]


def run(name: str, seed: int) -> Playthrough:
    design = PLAYTHROUGHS[name]
    play = Playthrough(Trader.new(seed, CONTENT.personalities[design["personality"]]))
    play.sample()
    play.act("begin")
    for step in _DESIGN["scripts"][design["script"]]:
        play.wait(_THINKING)
        if step == "adventure":
            play.act("adventure")
            play.act("fight")
            play.wait(design.get("idle_at_finds", 0))
            play.act("go_back")
        elif step in CONTENT.interactions:
            _interact(play, step)
        else:
            _trade(play, step)
        play.wait(design.get("idle", 0))
    return play


def _interact(play: Playthrough, name: str) -> None:
    carried = sum(play.game.progress.pack.values())
    time, pleasure, _, dominance = play.act("interact", name)
    if name in ("steal", "attack"):
        kept = sum(play.game.progress.pack.values()) > carried
        response = _response(play, "lets it go" if kept else "takes it back" if name == "steal" else "only protests")
        play.responses.append(Response(time, name, response, pleasure, dominance))


def _trade(play: Playthrough, step: str) -> None:
    verb, item, gold = step.split()
    count = [play.game.progress.pack.get(item, 0)] if verb == "sell" else []
    time, pleasure, _, dominance = play.samples[-1]
    try:
        play.act(verb.removesuffix("_one"), item, int(gold), *count)
        response = _response(play, "refuses")
    except GreenroomError:
        response = "(not possible)"
    play.responses.append(Response(time, step.replace("_one", ""), response, pleasure, dominance))


def _response(play: Playthrough, otherwise: str) -> str:
    return next((name for line in play.fresh_log for sign, name in _SIGNS.items() if line.startswith(sign)), otherwise)
