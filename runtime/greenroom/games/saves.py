"""A game as a file: gzipped JSON with a format version, holding its progress and its stages' snapshots."""

import base64
import gzip
import io
import json
import zlib
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

from greenroom import GreenroomError, Stage
from greenroom.base import limits
from greenroom.base.errors import quote
from greenroom.base.files import read_bytes, replacing
from greenroom.base.schema import validate
from greenroom.games.turns import Game

FORMAT = 1
_KIND = "greenroom save"
_FIX = "choose another save, or start a new game"

G = TypeVar("G", bound=Game[Any])


def default_path(name: str) -> Path:
    from platformdirs import user_data_path

    return user_data_path("greenroom") / f"{name}.save"


def autosave_path(path: Path) -> Path:
    """Beside the player's own save, which it never replaces."""
    return path.parent / f"{path.stem.removesuffix('.auto')}.auto{path.suffix}"


def save(game: Game[Any], path: Path) -> Path | None:
    """The file is replaced whole or not at all. One that is not a sound save of this game is kept: returns where."""
    if game.busy:
        raise GreenroomError("A game is saved between turns; wait for this one to end.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise GreenroomError(f"{path.parent}: cannot be made: {error.strerror}") from None
    data = {
        "kind": _KIND,
        "format": FORMAT,
        "game": game.NAME,
        "phase": game.phase,
        "progress": game.progress.model_dump(),
        "stages": {name: base64.b64encode(stage.snapshot()).decode() for name, stage in game.stages.items()},
    }
    with replacing(path) as draft:
        draft.write_bytes(gzip.compress(json.dumps(data).encode(), mtime=0))
        return _keep_if_unreadable(type(game), path)


def load(kind: type[G], path: Path) -> G:
    data = _unpack(path)
    if data.get("format") != FORMAT:
        raise GreenroomError(f"{path}: has format {quote(data.get('format'))}, not {FORMAT}; upgrade Greenroom")
    if data.get("game") != kind.NAME:
        raise GreenroomError(f"{path}: is a save of {quote(data.get('game'))}, not of {kind.NAME}; {_FIX}")
    try:
        stages = {name: Stage.restore(base64.b64decode(data["stages"][name])) for name in kind.STAGES}
        game = kind(validate(kind.PROGRESS, data["progress"]), stages, data["phase"])
        game.check()
    except KeyError as error:
        raise GreenroomError(f"{path}: is damaged: it lacks {error}; {_FIX}") from None
    except (TypeError, ValueError) as error:
        raise GreenroomError(f"{path}: is damaged: {error}; {_FIX}") from None
    return game


def game_in(path: Path) -> object:
    """The name of the game that a file says it is a save of."""
    return _unpack(path).get("game")


def _unpack(path: Path) -> dict[str, Any]:
    stored = read_bytes(path, limits.SAVE_BYTES)
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(stored)) as file:
            text = file.read(limits.SAVE_BYTES + 1)
        data = json.loads(text) if len(text) <= limits.SAVE_BYTES else None
    except (OSError, EOFError, zlib.error, ValueError, RecursionError):
        data = None
    if not isinstance(data, dict) or data.get("kind") != _KIND:
        raise GreenroomError(f"{path}: is not a saved game, or is damaged; {_FIX}")
    return data


def _keep_if_unreadable(kind: type[Game[Any]], path: Path) -> Path | None:
    if not path.is_file():
        return None
    try:
        load(kind, path)
    except GreenroomError:
        names = (path.with_name(f"{path.name}.kept-{number}") for number in count(1))
        return path.rename(next(name for name in names if not name.exists()))
    return None
