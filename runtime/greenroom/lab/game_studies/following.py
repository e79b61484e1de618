"""How often Ben and Ace show what Joe feels, in whole games of Dragon Protectors."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from greenroom.base.files import make_folder
from greenroom.games.dragon_protectors.content import ACE, BEN, HEROES, JOE
from greenroom.games.dragon_protectors.rules import DragonProtectors
from greenroom.lab.game_studies.tables import aligned, write_csv

_RESAMPLES = 2000


class Observation(NamedTuple):
    """The emotion that each hero shows after one event, taken when the player next has a move."""

    seed: int
    contagion: bool
    event: int  # its number in the paper's Table 1
    fight: bool
    joe: str
    ben: str
    ace: str


def observe(seed: int, contagion: bool = True) -> Iterator[Observation]:
    """One game, up to the last fight's first turn. The party approaches everything, and goes berserk if it can."""
    game = DragonProtectors.new(seed)
    if not contagion:
        for character, to in ((BEN, JOE), (JOE, BEN)):
            game.stage.send({"type": "relate", "character": character, "to": to})
    while game.unvisited and not game.over:
        if game.phase == "fight":
            game.play("attack", "berserk" if "berserk" in game.attacks(game.progress.to_act[0]) else "attack")
            game.finish_turn()
            continue
        game.play("travel", game.unvisited[0])
        game.finish_turn()
        if game.phase == "meeting":
            game.play("approach")
            game.finish_turn()
        cast = game.stage.state()["characters"]
        shown = (cast[hero]["shown"]["emotion"] for hero in HEROES)
        yield Observation(seed, contagion, len(game.progress.visited), game.phase == "fight", *shown)


def write(folder: Path, runs: int, seed: int) -> str:
    """Play `runs` games with contagion and without, write following.csv, and return a summary."""
    make_folder(folder)
    seen = [each for on in (True, False) for number in range(seed, seed + runs) for each in observe(number, on)]
    write_csv(folder / "following.csv", Observation._fields, seen)
    groups = {
        "All nine events": [each for each in seen if each.contagion],
        "The seven without a fight": [each for each in seen if each.contagion and not each.fight],
        "The two fights": [each for each in seen if each.contagion and each.fight],
        "All nine, contagion off": [each for each in seen if not each.contagion],
    }
    heading = "Shows Joe's emotion", "Events", "Ben", "Ace", "Ben minus Ace (95%)", "Ratio"
    return aligned([heading, *((name, *_figures(group)) for name, group in groups.items())])


def _shares(seen: Sequence[Observation]) -> tuple[float, float]:
    """Ben's and Ace's."""
    ben, ace = (float(np.mean([getattr(each, hero) == each.joe for each in seen])) for hero in (BEN, ACE))
    return ben, ace


def _figures(seen: Sequence[Observation]) -> tuple[str, ...]:
    """The interval resamples whole games, because one event's feelings linger into the next."""
    games: dict[int, list[Observation]] = {}
    for each in seen:
        games.setdefault(each.seed, []).append(each)
    gaps = [np.subtract(*_shares(game)) for game in games.values()]
    low, high = np.percentile(np.random.default_rng(0).choice(gaps, (_RESAMPLES, len(gaps))).mean(1), (2.5, 97.5))
    ben, ace = _shares(seen)
    gap = f"{100 * (ben - ace):+.0f} points ({100 * low:+.0f} to {100 * high:+.0f})"
    return str(len(seen)), f"{ben:.0%}", f"{ace:.0%}", gap, f"{ben / ace:.1f}" if ace else "-"
