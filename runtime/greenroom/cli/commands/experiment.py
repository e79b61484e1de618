"""The group of commands `greenroom experiment`, and its masking experiment."""

from pathlib import Path
from typing import Annotated

import typer

from greenroom.base import limits
from greenroom.base.option_checks import check_range
from greenroom.cli import terminal

Folder = Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder for the results.")]

app = typer.Typer(rich_markup_mode=None, no_args_is_help=True, help="Rerun a paper's experiment, and plot it.")


@app.command()
def masking(
    output: Folder,
    runs: Annotated[int, typer.Option(metavar="N", help="For each condition.")] = 50,
    seed: Annotated[int, typer.Option(metavar="N")] = 0,
) -> None:
    """Balint and Allbeck's crowds with and without masks, and the three plots of their Figure 5."""
    check_range("--runs", runs, 1, limits.EXPERIMENT_RUNS)
    check_range("--seed", seed, 0, 2**64 - 1)
    from greenroom.lab.masking import report

    terminal.result(report.write(output, runs, seed))
    terminal.note(f"Wrote figure5.png and counts.csv in {output}")
