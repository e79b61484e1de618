"""All that a release offered is still offered. Running this file prints today's surface, to keep at a release."""

import inspect
import json
import os
import re
from importlib import import_module
from pathlib import Path

import pytest
from typer.main import get_command

import greenroom
from greenroom.cli.app import app
from greenroom.view.window import controls
from places import ROOT
from running import invoke

# The manual's games.md offers these beside the package's own exports.
GAME_NAMES = {"greenroom.games.trader.rules": ["Trader"], "greenroom.games.turns": ["NEXT", "Edge", "Game", "Progress"]}
PUBLIC_ROUTES = r'\bget\(f?"(/|/events|/view|/healthz|/director|/static/|/assets/)[{"]'


def commands(command=None, name="greenroom"):
    command = command or get_command(app)
    yield f"command {name}"
    arguments = [each for each in command.params if each.opts[0][0] != "-"]
    yield from (f"command {name}, argument {place + 1}" for place in range(len(arguments)))
    for each in command.params:
        yield from (f"command {name} {flag}" for flag in (*each.opts, *each.secondary_opts) if flag[0] == "-")
    for key, each in getattr(command, "commands", {}).items():
        yield from commands(each, f"{name} {key}")


def keys(schema, definitions, place, inside=()):
    """Every key and fixed choice, by where it is written and not by the name of its model."""
    if (name := schema.get("$ref", "").rpartition("/")[2]) and name not in inside:
        yield from keys(definitions[name], definitions, place, (*inside, name))
    fields = schema.get("properties", {})
    if "const" in fields.get("type", {}):
        place = f"{place} {fields['type']['const']}"
    yield from (f"{place} = {choice}" for choice in schema.get("enum", ()))
    for key, field in fields.items():
        yield f"{place}.{key}"
        yield from keys(field, definitions, f"{place}.{key}", inside)
    for form in (*schema.get("anyOf", ()), *schema.get("oneOf", ())):
        yield from keys(form, definitions, place, inside)
    for part in ("items", "additionalProperties"):
        if isinstance(schema.get(part), dict):
            yield from keys(schema[part], definitions, f"{place}.*", inside)


def python_names():
    for module, names in ({"greenroom": greenroom.__all__} | GAME_NAMES).items():
        for name in names:
            yield f"python {module}.{name}"
            offered = getattr(import_module(module), name)
            if module == "greenroom" and name != "GreenroomError":
                for member in (each for each in dir(offered) if each[0] != "_"):
                    value = getattr(offered, member)
                    arguments = inspect.signature(value).parameters if callable(value) else ()
                    yield f"python {name}.{member}"
                    yield from (f"python {name}.{member} argument {at} {each}" for at, each in enumerate(arguments))


def surface():
    yield from commands()
    for kind in ("events", "scene"):
        schema = json.loads(invoke("schema", kind).stdout)
        yield from keys(schema, schema["$defs"], kind)
    yield from python_names()
    yield from (f"key {key!r} {does}" for key, does in (controls._TYPED | controls._BUTTONS | controls._DRAGS).items())
    for topic in ("scenes", "scenarios", "characters", "sets", "relationships", "roles", "emotions"):
        yield from (f"{topic} {line.split()[0]}" for line in invoke("list", topic).stdout.splitlines() if line.strip())
    source = "".join(path.read_text("utf-8") for path in Path(greenroom.__file__).parent.rglob("*.py"))
    yield from (f"route {route}" for route in re.findall(PUBLIC_ROUTES, source.replace("add_get(", " get(")))
    yield from (f"variable {name}" for name in re.findall(r'"(GREENROOM_[A-Z_]+)"', source))


@pytest.mark.parametrize(
    "release", sorted((ROOT / "tests/fixtures").glob("public-surface-*.txt")), ids=os.path.basename
)
def test_nothing_that_was_released_has_gone(release):
    released = set(release.read_text("utf-8").splitlines())
    assert len(released) > 500
    assert sorted(released - set(surface())) == []


if __name__ == "__main__":
    print(*sorted(set(surface())), sep="\n")
