"""greenroom backup and greenroom restore"""

from pathlib import Path
from typing import Annotated

import typer

from greenroom.cli import options, terminal


def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The zip file to write.")],
    data: options.Data = None,
    database: options.Database = None,
) -> None:
    """Back up the role-play server's classes, even while it runs."""
    from greenroom.rooms.storage import backups
    from greenroom.rooms.storage.data_folder import DataFolder

    terminal.unwind_on_signals()
    for name in backups.back_up(DataFolder(options.data_path(data)), database, file):
        terminal.note(f"warning: {name} is missing from the data folder, so the backup lacks it")
    terminal.result(f"Wrote {file}. It holds all that pupils typed, so keep it private.")


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="What `backup` wrote.")],
    data: options.Data = None,
    database: options.Database = None,
) -> None:
    """Restore a backup into a new data folder and an empty database."""
    from greenroom.rooms.storage import backups
    from greenroom.rooms.storage.data_folder import DataFolder

    terminal.unwind_on_signals()
    backups.restore(file, folder := DataFolder(options.data_path(data)), database)
    terminal.result(f"Restored {file} into {folder.path}{' and the database' if database else ''}.")
    terminal.note("Links are as they were at the backup. Withdraw or replace again any that you have ended since.")
