"""An installed Greenroom carries everything that it needs."""

import os
import shutil
import subprocess
import sys
import tomllib
import zipfile

import pytest
from packaging.specifiers import SpecifierSet
from PIL import Image

from needs import lacking
from places import ROOT

UV = [sys.executable, "-m", "uv"]


def run(*command, cwd):
    environment = {key: value for key, value in os.environ.items() if key not in ("PYTHONPATH", "DISPLAY")}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr


def wheel(folder):
    """Built from the source distribution, so that is checked too."""
    run(*UV, "build", "--python", sys.executable, "--out-dir", folder / "dist", ROOT, cwd=folder)
    built = next((folder / "dist").glob("*.whl"))
    assert needed() - set(zipfile.ZipFile(built).namelist()) == set()
    return built


def needed():
    """Code, pages, migrations, games and content, by their names in a wheel."""
    places = {"runtime/greenroom": ""} | {name: f"_data/{name}/" for name in ("animations", "characters", "scenes")}
    return {
        f"greenroom/{inside}{path.relative_to(ROOT / place).as_posix()}"
        for place, inside in places.items()
        for path in (ROOT / place).rglob("[!.]*.*")
        if path.is_file() and "__pycache__" not in path.parts
    }


def git_url(_):
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        lacking("a git checkout")
    return f"greenroom @ git+{ROOT.as_uri()}"


@pytest.mark.graphics
@pytest.mark.process
@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_install_renders_outside_the_checkout(tmp_path, source):
    environment = tmp_path / "environment"
    run(*UV, "venv", "--python", sys.executable, environment, cwd=tmp_path)
    pins = ROOT / "constraints.txt"
    run(*UV, "pip", "install", "--python", environment, "--constraint", pins, source(tmp_path), cwd=tmp_path)
    command = environment / ("Scripts" if os.name == "nt" else "bin") / "greenroom"
    run(command, "new", "play", cwd=tmp_path)
    run(command, "check", "play", cwd=tmp_path)
    run(command, "render", "school_gate", "--size", "320x180", "-o", "cast.png", cwd=tmp_path)
    with Image.open(tmp_path / "cast.png") as picture:
        assert picture.size == (320, 180)
        assert len(picture.getcolors(320 * 180)) > 1000


def test_no_python_is_chosen_that_our_dependencies_have_no_wheels_for():
    allowed = SpecifierSet(tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["requires-python"])
    minors = [minor for minor in range(30) if f"3.{minor}" in allowed]
    assert (ROOT / ".python-version").read_text("utf-8").strip() in allowed
    script = (ROOT / "scripts" / "environment.sh").read_text("utf-8")
    assert f"(3, {minors[0]}) <= sys.version_info < (3, {minors[-1] + 1})" in script
    assert f"Python 3.{minors[0]} to 3.{minors[-1]}" in (ROOT / "README.md").read_text("utf-8")
