"""Running Alembic's migrations: those of the classes, or those of another kind of store."""

from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.util import CommandError

from greenroom.base.errors import GreenroomError
from greenroom.rooms.errors import StorageError
from greenroom.rooms.storage.database import Database

_MIGRATIONS = Path(__file__).with_name("migrations")
_OF_CLASSES = _MIGRATIONS / "versions"


def upgrade(connection: sa.Connection, revision: str = "head", versions: Path = _OF_CLASSES) -> None:
    """Raises Alembic's `CommandError` for a revision that this release does not know."""
    config = Config(attributes={"connection": connection})
    config.set_main_option("path_separator", "newline")  # A path may hold any of the others.
    for option, path in (("script_location", _MIGRATIONS), ("version_locations", versions)):
        config.set_main_option(option, str(path).replace("%", "%%"))
    command.upgrade(config, revision)


def bring_up_to_date(database: Database, versions: Path = _OF_CLASSES) -> None:
    try:
        with database.opening() as connection:
            upgrade(connection, versions=versions)
    except CommandError:
        raise GreenroomError(f"{database.name}: was made by a later Greenroom; upgrade to open it") from None
    except StorageError as error:
        raise GreenroomError(f"{database.name}: cannot be opened: {error.reason}") from None
