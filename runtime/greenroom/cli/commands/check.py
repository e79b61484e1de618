"""The command `greenroom check`, which finds faults in files without running them."""

from typing import Annotated

import typer

from greenroom.cli import terminal


def check(
    paths: Annotated[
        list[str],
        typer.Argument(metavar="PATH...", help="Scenes, scripts, recordings, characters, clips, or folders of them."),
    ],
) -> None:
    """Find faults in files; say who responds to whom."""
    from greenroom.games.catalogue import describe_save
    from greenroom.lab.studies.questionnaire import Questionnaire
    from greenroom.lab.studies.study import describe_questionnaire
    from greenroom.lab.sweeps.conditions import describe_sweep
    from greenroom.lab.sweeps.sweep_file import SweepFile
    from greenroom.stage.checking.inspection import inspect
    from greenroom.view.text import missing_letters

    faults: set[str] = set()
    for finding in inspect(
        paths, {SweepFile: describe_sweep, Questionnaire: describe_questionnaire, ".save": describe_save}
    ):
        if finding.fault is None:
            terminal.result(f"{finding.path}: {finding.summary}")
        elif finding.fault not in faults:  # A script's fault is its scene's too.
            faults.add(finding.fault)
            terminal.error(finding.fault)
        for sentence in finding.sentences:
            terminal.paragraph(sentence)
        for warning in (*finding.warnings, *missing_letters.describe(finding.words)):
            terminal.note(f"warning: {finding.path}: {warning}")
    if faults:
        raise typer.Exit(terminal.BAD_INPUT)
