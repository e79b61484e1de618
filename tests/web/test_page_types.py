"""The pages' generated types, against which `npm run check` checks every request."""

import runpy
import shutil
from pathlib import Path

import pytest

from needs import lacking


@pytest.mark.process
def test_they_are_up_to_date():
    script = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "page_types.py"))
    if not shutil.which("node") or not script["COMPILER"].is_file():
        lacking("Node.js, and `npm install` for json-schema-to-typescript")
    for path, text in script["generate"]().items():
        assert path.read_text("utf-8") == text, f"{path.name} is stale; run `python scripts/page_types.py`"
