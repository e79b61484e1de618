"""A backup: one zip file with the database, as SQLite, and the data folder's scenarios and uploads."""

import json
import os
import shutil
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from greenroom.base.errors import GreenroomError
from greenroom.base.files import replacing
from greenroom.rooms.errors import DamagedError
from greenroom.rooms.storage import database_copies
from greenroom.rooms.storage.data_folder import DataFolder
from greenroom.rooms.storage.store import Store

FORMAT = 1

_HEADER, _DATABASE = "greenroom-backup.json", "rooms.sqlite"
_WHOLE_FOLDERS = "scenarios", "teachers"  # Of `classes`, only uploads are kept, since videos can be made again.
_FOLDERS = *_WHOLE_FOLDERS, "classes"
_HEADER_BYTES = 64 * 1024
_DAMAGE = BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError, LookupError, TypeError


def back_up(folder: DataFolder, database: str | None, file: Path) -> list[str]:
    """A server may be running. Gives the names of files that went missing meanwhile, which are left out."""
    if not folder.path.is_dir() or not (database or folder.database.is_file()):
        raise GreenroomError(f"{folder.path}: no server has used it; give the --data and --database of `serve`")
    if file.resolve().is_relative_to(folder.path.resolve()):
        raise GreenroomError(f"{file}: is inside the data folder, and would be lost with it; choose another place")
    missing = []
    with replacing(file) as draft, TemporaryDirectory(prefix=".backup-", dir=draft.parent) as scratch:
        draft.chmod(0o600)  # It holds pupils' words and the first teacher's link.
        uploads = database_copies.snapshot(database or folder.database, copy := Path(scratch) / _DATABASE)
        with draft.open("wb") as output:
            with ZipFile(output, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
                archive.writestr(_HEADER, json.dumps({"format": FORMAT, "data": str(folder.path)}))
                archive.write(copy, _DATABASE)
                paths = [folder.of_class(class_id) / name for class_id, name in sorted(uploads)]
                for path in [*paths, *(each for name in _WHOLE_FOLDERS for each in _files_in(folder.path / name))]:
                    name = path.relative_to(folder.path).as_posix()
                    try:
                        archive.write(path, name, ZIP_STORED if path in paths else ZIP_DEFLATED)
                    except FileNotFoundError:
                        missing.append(name)
                    except PermissionError as error:
                        raise GreenroomError(f"{path}: cannot be read: {error.strerror}") from None
            output.flush()
            os.fsync(output.fileno())
    return missing


def restore(file: Path, folder: DataFolder, database: str | None) -> None:
    """It overwrites nothing, and restores all or nothing."""
    with _opened(file) as archive, folder.claimed():
        if any(any(_files_in(folder.path / name)) for name in _FOLDERS):
            raise GreenroomError(f"{folder.path}: already holds scenarios or uploads; restore into a new --data")
        with TemporaryDirectory(prefix=".restore-", dir=folder.path) as scratch:
            earlier = _unpack(archive, file, unpacked := Path(scratch))
            relocated = partial(_with_paths_moved, earlier + os.sep, str(folder.path) + os.sep)
            _upgrade(unpacked / _DATABASE, file)
            with database_copies.filling(database or folder.database, unpacked / _DATABASE, relocated):
                for name in (each for each in _FOLDERS if (unpacked / each).exists()):
                    shutil.rmtree(folder.path / name, ignore_errors=True)  # It holds no file.
                    (unpacked / name).rename(folder.path / name)


def _opened(file: Path) -> ZipFile:
    try:
        return ZipFile(file)
    except _DAMAGE:
        raise GreenroomError(f"{file}: is not a backup of Greenroom's, or is cut short") from None


def _unpack(archive: ZipFile, file: Path, into: Path) -> str:
    """Gives the path of the data folder that the backup was made from."""
    if not {_HEADER, _DATABASE} <= set(archive.namelist()):
        raise GreenroomError(f"{file}: is not a backup of Greenroom's")
    if (size := sum(each.file_size for each in archive.infolist())) > shutil.disk_usage(into).free:
        raise GreenroomError(f"{into.parent}: has too little space for the backup's {size / 2**20:,.0f} MiB")
    try:
        with archive.open(_HEADER) as opened:
            header = json.loads(opened.read(_HEADER_BYTES))
        if header["format"] != FORMAT:
            raise GreenroomError(f"{file}: was made by a later Greenroom; upgrade to restore it")
        for name in archive.namelist():
            parts = PurePosixPath(name).parts
            if ".." in parts or parts[0] not in (_HEADER, _DATABASE, *_FOLDERS):
                raise GreenroomError(f"{file}: holds {name}, which no backup of Greenroom's does")
            archive.extract(name, into)  # It checks each file's checksum.
        if not (isinstance(header["data"], str) and (into / _DATABASE).stat().st_size):
            raise ValueError
        return header["data"]
    except GreenroomError:
        raise
    except _DAMAGE:
        raise GreenroomError(f"{file}: is damaged; restore another backup") from None


def _upgrade(unpacked: Path, file: Path) -> None:
    try:
        Store(unpacked).close()
    except DamagedError:
        raise GreenroomError(f"{file}: is damaged; restore another backup") from None
    except GreenroomError as error:
        raise GreenroomError(str(error).replace(str(unpacked), str(file))) from None


def _files_in(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """It follows links, as the server does, but not round in a circle."""
    if folder.is_dir() and (real := folder.resolve()) not in above:
        for path in sorted(folder.iterdir()):
            yield from [path] if path.is_file() else _files_in(path, above | {real})


def _with_paths_moved(old: str, new: str, value: Any) -> Any:
    """A class's copy of its scenario names pictures, avatars and motion by their whole paths."""
    if isinstance(value, dict):
        return {key: _with_paths_moved(old, new, each) for key, each in value.items()}
    if isinstance(value, list):
        return [_with_paths_moved(old, new, each) for each in value]
    return new + value.removeprefix(old) if isinstance(value, str) and value.startswith(old) else value
