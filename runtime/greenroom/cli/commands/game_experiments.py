"""The commands `greenroom experiment trader` and `greenroom experiment dragon-protectors`."""

from typing import Annotated

import typer

from greenroom.base import limits
from greenroom.base.option_checks import check_range
from greenroom.cli import terminal
from greenroom.cli.commands.experiment import Folder

FirstSeed = Annotated[int, typer.Option(metavar="N", help="The first; each run takes the next.")]


def trader(
    output: Folder,
    runs: Annotated[int, typer.Option(metavar="N", help="Of each playthrough.")] = 3,
    seed: FirstSeed = 0,
) -> None:
    """Stertz's nine playthroughs of Trader, with her mood over time."""
    _check(runs, seed)
    from greenroom.lab.game_studies import thesis_report

    terminal.note(f"Playing {9 * runs} games")
    terminal.result(thesis_report.write(output, runs, seed))
    terminal.note(f"Wrote mood.png, mood.csv and responses.csv in {output}")


def dragon_protectors(
    output: Folder,
    runs: Annotated[int, typer.Option(metavar="N", help="With contagion, and again without.")] = 100,
    seed: FirstSeed = 0,
) -> None:
    """How much more often Ben's emotion follows Joe's than Ace's does."""
    _check(runs, seed)
    from greenroom.lab.game_studies import following

    terminal.note(f"Playing {2 * runs} games; fewer --runs are quicker")
    terminal.result(following.write(output, runs, seed))
    terminal.note(f"Wrote following.csv in {output}")


def _check(runs: int, seed: int) -> None:
    check_range("--runs", runs, 1, limits.EXPERIMENT_RUNS)
    check_range("--seed", seed, 0, 2**64 - runs)
